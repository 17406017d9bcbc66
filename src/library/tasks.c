/* The tasks of a count, for callers who share them out themselves. */
#include "base/random.h"
#include "library/internal.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

/* The words of a tally. A subtotal is cut in two, so that sums of 2^32 of them need no carry. */
enum { SUM_OF_LOW_HALVES, SUM_OF_HIGH_HALVES, TASKS_SOLVED, CHECKSUM };

struct nqueens_tasks {
    struct problem problem;
    struct nqueens_options options;
    struct plan plan;
    uint64_t fingerprint;

    pthread_mutex_t lock; /* of what follows */
    void *splitter;
    void **solvers; /* the idle ones, as many as there have been callers at once */
    size_t idle, capacity;
};

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    hash ^= value;
    return random_next(&hash);
}

/* Of everything that fixes what a task number means. */
static uint64_t fingerprint_of(const struct plan *plan)
{
    const struct problem *problem = plan->problem;
    uint64_t hash = mixed(mixed((uint64_t)plan->method->numbering, (uint64_t)problem->n),
                          (uint64_t)plan->depth);
    for (const char *letter = plan->method->name; *letter; letter++)
        hash = mixed(hash, (unsigned char)*letter);
    for (size_t word = 0; word < problem_words(problem->n); word++) {
        hash = mixed(hash, problem->queens ? problem->queens[word] : 0);
        hash = mixed(hash, problem->blocked ? problem->blocked[word] : 0);
    }
    return hash;
}

nqueens_status nqueens_tasks_new(const nqueens_problem *problem, const nqueens_options *options,
                                 nqueens_tasks **tasks, nqueens_error *error)
{
    REFUSE_NULL(tasks);
    *tasks = NULL;
    REFUSE_NULL(problem);
    nqueens_tasks *made = memory_zeroed(1, sizeof *made);
    if (!made || pthread_mutex_init(&made->lock, NULL) != 0) {
        free(made);
        return fail_with(NQUEENS_OUT_OF_MEMORY, error, "out of memory");
    }
    struct call call;
    if (call_begin(&call, &made->problem, options) &&
        (problem_copy(&made->problem, &problem->problem) || OUT_OF_MEMORY(&call.error)))
        made->splitter = call_split(&call, (struct plan_request){0}, &made->plan);
    if (made->splitter && call_end(&call)) {
        made->options = call.options;
        made->fingerprint = fingerprint_of(&made->plan);
        *tasks = made;
    } else {
        nqueens_tasks_free(made);
    }
    return status_of(&call.error, error);
}

void nqueens_tasks_free(nqueens_tasks *tasks)
{
    if (!tasks)
        return;
    while (tasks->idle)
        tasks->plan.method->free_solver(tasks->solvers[--tasks->idle]);
    free(tasks->solvers);
    if (tasks->splitter)
        tasks->plan.method->free_splitter(tasks->splitter);
    problem_free(&tasks->problem);
    pthread_mutex_destroy(&tasks->lock);
    free(tasks);
}

uint64_t nqueens_tasks_count(const nqueens_tasks *tasks)
{
    return tasks ? tasks->plan.tasks : 0;
}

static bool solve_task(struct call *call, nqueens_tasks *tasks, uint64_t number,
                       struct task_result *result)
{
    const struct method *method = tasks->plan.method;
    struct task task;
    pthread_mutex_lock(&tasks->lock);
    method->seek(tasks->splitter, number, &task);
    void *solver = tasks->idle ? tasks->solvers[--tasks->idle] : NULL;
    pthread_mutex_unlock(&tasks->lock);
    if (!solver && !(solver = solver_new(&tasks->plan, call, &call->error)))
        return false;
    bool solved = method->count(solver, &task, &call->control, result, &call->error);
    pthread_mutex_lock(&tasks->lock);
    solved = solved && (TRY_RESERVE(tasks->solvers, tasks->capacity, tasks->idle + 1) ||
                        OUT_OF_MEMORY(&call->error));
    if (solved)
        tasks->solvers[tasks->idle++] = solver;
    else
        method->free_solver(solver);
    pthread_mutex_unlock(&tasks->lock);
    return solved;
}

nqueens_status nqueens_tasks_solve(nqueens_tasks *tasks, uint64_t number, nqueens_tally *tally,
                                   nqueens_error *error)
{
    REFUSE_NULL(tasks);
    REFUSE_NULL(tally);
    if (number >= tasks->plan.tasks)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "there is no task %" PRIu64 " among %" PRIu64,
                         number, tasks->plan.tasks);
    struct call call;
    struct task_result result;
    if (call_begin(&call, &tasks->problem, &tasks->options) &&
        solve_task(&call, tasks, number, &result) && call_end(&call)) {
        tally->words[SUM_OF_LOW_HALVES] += (uint32_t)result.subtotal;
        tally->words[SUM_OF_HIGH_HALVES] += result.subtotal >> 32;
        tally->words[TASKS_SOLVED]++;
        tally->words[CHECKSUM] += mixed(tasks->fingerprint, number);
    }
    return status_of(&call.error, error);
}

nqueens_status nqueens_tasks_combine(const nqueens_tasks *tasks, const nqueens_tally *tallies,
                                     size_t tally_count, nqueens_uint128 *count,
                                     nqueens_error *error)
{
    REFUSE_NULL(tasks);
    REFUSE_NULL(count);
    if (tally_count > 0)
        REFUSE_NULL(tallies);
    count128 sum = 0, total;
    uint64_t solved = 0, checksum = 0;
    for (size_t i = 0; i < tally_count; i++) {
        const uint64_t *words = tallies[i].words;
        sum += ((count128)words[SUM_OF_HIGH_HALVES] << 32) + words[SUM_OF_LOW_HALVES];
        solved += words[TASKS_SOLVED];
        checksum += words[CHECKSUM];
    }
    if (solved != tasks->plan.tasks)
        return fail_with(NQUEENS_BAD_ARGUMENT, error,
                         "the tallies hold %" PRIu64 " tasks, not %" PRIu64, solved,
                         tasks->plan.tasks);
    for (uint64_t number = 0; number < solved; number++)
        checksum -= mixed(tasks->fingerprint, number);
    if (checksum)
        return fail_with(NQUEENS_BAD_ARGUMENT, error,
                         "the tallies hold some task twice, or tasks of another problem or method");
    struct error cause = {0};
    if (plan_total(&tasks->plan, sum, &total, &cause))
        *count = public_count(total);
    return status_of(&cause, error);
}
