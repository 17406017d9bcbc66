#include "method_kit.h"

#include "suite.h"

enum instruction_set fastest_kernel(const struct method *method)
{
    return method_kernel(method, instruction_sets_here(), NULL);
}

static void *new_solver(const struct plan *plan, struct solver_settings settings)
{
    void *solver = plan->method->new_solver(plan, &settings, NO_ERROR);
    ck_assert_ptr_nonnull(solver);
    return solver;
}

void *solver_for(const struct plan *plan, enum instruction_set kernel, size_t memory)
{
    return new_solver(plan, (struct solver_settings){.kernel = kernel, .memory = memory});
}

bool count_down(void *context)
{
    return !context || (*(int *)context)-- > 0;
}

const struct control endless = {.poll = count_down};

void run_start(struct method_run *run, const struct method *method, int n)
{
    run_start_on(run, method, &(struct problem){.n = n});
}

void run_start_on(struct method_run *run, const struct method *method,
                  const struct problem *problem)
{
    *run = (struct method_run){0};
    ck_assert(problem_copy(&run->problem, problem));
    run->plan = (struct plan){&run->problem, method, !problem_is_constrained(problem),
                              .depth = DEPTH_DEFAULT};
    run->splitter = method->new_splitter(&run->plan, &endless, NO_ERROR);
    ck_assert_ptr_nonnull(run->splitter);
    run->solver = solver_for(&run->plan, fastest_kernel(method), DEFAULT_MEMORY);
}

void run_change_solver(struct method_run *run, enum instruction_set kernel, size_t memory,
                       enum route route)
{
    run->plan.method->free_solver(run->solver);
    run->solver = new_solver(&run->plan, (struct solver_settings){kernel, memory, route});
}

void run_finish(struct method_run *run)
{
    run->plan.method->free_solver(run->solver);
    run->plan.method->free_splitter(run->splitter);
    problem_free(&run->problem);
}

struct task run_task(const struct method_run *run, uint64_t number)
{
    struct task task;
    run->plan.method->seek(run->splitter, number, &task);
    return task;
}

uint64_t run_solve(const struct method_run *run, struct task task)
{
    struct task_result result = {0};
    struct error error = {0};
    if (!run->plan.method->count(run->solver, &task, &endless, &result, &error))
        ck_abort_msg("N=%d: %s", run->problem.n, error.message);
    return result.subtotal;
}
