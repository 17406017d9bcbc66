/* Chooses a method for a request, from what each says it can do. */
#ifndef METHODS_CHOICE_H
#define METHODS_CHOICE_H

#include "methods/method.h"

/* Makes a plan that is not yet split, or fails with STATUS_USAGE. It allocates nothing, and depends
 * on the request alone, never on the CPU. A plan for boards never uses symmetry. */
bool plan_choose(const struct plan_request *request, struct plan *plan, struct error *error);

/* Fails with STATUS_USAGE, naming the part of the request that the method does not take. */
bool method_accepts(const struct method *method, const struct plan_request *request,
                    struct error *error);

#endif
