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

/* A poll whose context, if any, is the number of polls left before a stop. */
bool count_down(void *context);

extern const struct control endless;

/* A method on the plain board or on a copy of a problem, with a solver on its fastest kernel. */
struct method_run {
    struct problem problem;
    struct plan plan;
    void *splitter, *solver;
};

void run_start(struct method_run *run, const struct method *method, int n);
void run_start_on(struct method_run *run, const struct method *method,
                  const struct problem *problem);
void run_change_solver(struct method_run *run, enum instruction_set kernel, size_t memory,
                       enum route route);
void run_finish(struct method_run *run);

struct task run_task(const struct method_run *run, uint64_t number);
uint64_t run_solve(const struct method_run *run, struct task task);

#endif
