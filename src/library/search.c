/* The public calls that search or check a whole problem. */
#include "library/internal.h"

#include <stdlib.h>
#include <string.h>

static nqueens_status count_any(const nqueens_problem *problem, const nqueens_options *options,
                                enum turn turn, bool unique, nqueens_uint128 *count,
                                nqueens_error *error)
{
    REFUSE_NULL(problem);
    REFUSE_NULL(count);
    const struct problem *board = &problem->problem;
    if ((unique || turn != TURN_NONE) && problem_is_constrained(board))
        return fail_with(NQUEENS_BAD_ARGUMENT, error,
                         "constraints break the symmetry that a %s count needs",
                         unique ? "unique" : "symmetric");
    struct call call;
    struct threads_work all = {.request.fixed_by = turn}, half = {.request.fixed_by = TURN_HALF},
                        quarter = {.request.fixed_by = TURN_QUARTER};
    struct symmetry_classes classes = {0};
    bool counted = call_begin(&call, board, options) && threads_run(&call, &all);
    if (counted && unique)
        counted = threads_run(&call, &half) && threads_run(&call, &quarter) &&
                  unique_total(board, all.total, half.total, quarter.total, &classes, &call.error);
    if (counted && call_end(&call))
        *count = public_count(unique ? classes.unique : all.total);
    return status_of(&call.error, error);
}

nqueens_status nqueens_count(const nqueens_problem *problem, const nqueens_options *options,
                             nqueens_uint128 *count, nqueens_error *error)
{
    return count_any(problem, options, TURN_NONE, false, count, error);
}

nqueens_status nqueens_count_unique(const nqueens_problem *problem, const nqueens_options *options,
                                    nqueens_uint128 *count, nqueens_error *error)
{
    return count_any(problem, options, TURN_NONE, true, count, error);
}

nqueens_status nqueens_count_symmetric(const nqueens_problem *problem,
                                       const nqueens_options *options, nqueens_turn turn,
                                       nqueens_uint128 *count, nqueens_error *error)
{
    if (turn != NQUEENS_HALF_TURN && turn != NQUEENS_QUARTER_TURN)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "there is no turn %d", (int)turn);
    enum turn fixed_by = turn == NQUEENS_HALF_TURN ? TURN_HALF : TURN_QUARTER;
    return count_any(problem, options, fixed_by, false, count, error);
}

nqueens_status nqueens_list(const nqueens_problem *problem, const nqueens_options *options,
                            nqueens_board_callback *callback, void *context, nqueens_error *error)
{
    REFUSE_NULL(problem);
    REFUSE_NULL(callback);
    struct threads_work work = {
        .request.purpose = PURPOSE_LIST, .take_board = callback, .context = context};
    struct nqueens_options in_order = options ? *options : DEFAULT_OPTIONS;
    in_order.threads = 1;
    struct call call;
    if (call_begin(&call, &problem->problem, &in_order) && threads_run(&call, &work) &&
        work.ended_early)
        return fail_with(NQUEENS_CANCELLED, error, "cancelled by the board callback");
    call_end(&call);
    return status_of(&call.error, error);
}

static bool search_tree(void *call, struct completion *completion, struct error *error)
{
    (void)error; /* the call's own */
    struct threads_work work = {.request.purpose = PURPOSE_SOLVE, .completion = completion};
    return threads_run(call, &work);
}

bool call_solve(struct call *call, struct completion_result *result)
{
    const struct completion_request request = {
        .problem = call->problem,
        .seed = call->options.has_seed ? &call->options.seed : NULL,
        .tree_only = call->options.method,
        .control = &call->control,
        .search_tree = search_tree,
        .context = call,
    };
    if (!completion_solve(&request, result, &call->error))
        return false;
    return result->solvability == SOLVABLE || *result->refutation.reason ||
           problem_refute(call->problem, &result->refutation) || OUT_OF_MEMORY(&call->error);
}

nqueens_status nqueens_solve(const nqueens_problem *problem, const nqueens_options *options,
                             int *columns, nqueens_error *error)
{
    REFUSE_NULL(problem);
    if (problem->problem.n > 0)
        REFUSE_NULL(columns);
    struct call call;
    struct completion_result board = {0};
    bool decided = call_begin(&call, &problem->problem, options) && call_solve(&call, &board) &&
                   call_end(&call);
    if (decided && board.solvability == SOLVABLE && columns)
        memcpy(columns, board.columns, (size_t)problem->problem.n * sizeof *columns);
    free(board.columns);
    if (decided && board.solvability == UNSOLVABLE)
        return fail_with(NQUEENS_NO_SOLUTION, error, "%s%sthere is no solution",
                         board.refutation.reason, *board.refutation.reason ? ", so " : "");
    return status_of(&call.error, error);
}

nqueens_status nqueens_validate(const nqueens_problem *problem, const int *columns,
                                nqueens_error *error)
{
    REFUSE_NULL(problem);
    if (problem->problem.n > 0)
        REFUSE_NULL(columns);
    struct error fault = {0};
    problem_check_board(&problem->problem, (const uint32_t *)columns, &fault);
    return fault.status == STATUS_CHECK_FAILED
               ? fail_with(NQUEENS_INVALID_BOARD, error, "%s", fault.message)
               : status_of(&fault, error);
}
