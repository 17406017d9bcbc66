/* For tests that drive a method themselves. */
#ifndef TESTS_METHOD_KIT_H
#define TESTS_METHOD_KIT_H

#include "methods/method.h"

/* For calls that must not fail, or only be stopped. */
#define NO_ERROR (&(struct error){0})

enum instruction_set fastest_kernel(const struct method *method);

/* Steps through the method's kernels that run here. */
#define FOR_EACH_KERNEL_OF(method, kernel)                                                         \
    for (enum instruction_set kernel = 0; (kernel) < INSTRUCTION_SETS; (kernel)++)                 \
        if ((method)->kernels[kernel] && instruction_sets_here() >> (kernel)&1)

void *solver_for(const struct plan *plan, enum instruction_set kernel, size_t memory);

#endif
