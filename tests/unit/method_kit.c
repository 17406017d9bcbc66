#include "method_kit.h"

#include "suite.h"

enum instruction_set fastest_kernel(const struct method *method)
{
    return method_kernel(method, instruction_sets_here(), NULL, NULL);
}

void *solver_for(const struct plan *plan, enum instruction_set kernel, size_t memory)
{
    struct solver_settings settings = {.kernel = kernel, .memory = memory};
    void *solver = plan->method->new_solver(plan, &settings, NO_ERROR);
    ck_assert_ptr_nonnull(solver);
    return solver;
}
