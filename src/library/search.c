/* The public calls that search a whole problem. */
#include "base/memory.h"
#include "library/threads.h"
#include "methods/completion.h"

#include <stdlib.h>
#include <string.h>

static bool count_fixed_by(struct call *call, const struct problem *problem, enum turn turn,
                           count128 *count)
{
    struct threads_work work = {.request = {.problem = problem, .fixed_by = turn}};
    bool counted = threads_run(call, &work);
    *count = work.total;
    return counted;
}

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
    count128 all, half, quarter;
    struct symmetry_classes classes = {0};
    bool counted = call_begin(&call, options) && count_fixed_by(&call, board, turn, &all);
    if (counted && unique)
        counted = count_fixed_by(&call, board, TURN_HALF, &half) &&
                  count_fixed_by(&call, board, TURN_QUARTER, &quarter) &&
                  unique_total(board, all, half, quarter, &classes, &call.error);
    if (!counted || !call_end(&call))
        return status_of(false, &call.error, error);
    *count = public_count(unique ? classes.unique : all);
    return NQUEENS_OK;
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

struct board_taker {
    nqueens_board_callback *callback;
    void *context;
    int n;
};

static bool pass_board(void *context, const uint32_t *columns)
{
    const struct board_taker *taker = context;
    return taker->callback(taker->context, (const int *)columns, taker->n) == 0;
}

nqueens_status nqueens_list(const nqueens_problem *problem, const nqueens_options *options,
                            nqueens_board_callback *callback, void *context, nqueens_error *error)
{
    REFUSE_NULL(problem);
    REFUSE_NULL(callback);
    struct threads_work work = {
        .request = {.problem = &problem->problem, .purpose = PURPOSE_LIST},
        .take_board = pass_board,
        .context = &(struct board_taker){callback, context, problem->problem.n},
    };
    struct nqueens_options in_order = options_or_defaults(options);
    in_order.threads = 1;
    struct call call;
    bool ran = call_begin(&call, &in_order) && threads_run(&call, &work);
    if (ran && work.ended_early)
        return fail_with(NQUEENS_CANCELLED, error, "cancelled by the board callback");
    return status_of(ran && call_end(&call), &call.error, error);
}

static bool offer_board(void *completion, const uint32_t *columns)
{
    completion_offer(completion, columns);
    return false;
}

static bool keep_pace(void *completion, const struct plan *plan)
{
    return completion_keep_pace(completion, plan);
}

struct tree_search {
    struct call *call;
    const struct problem *problem;
};

/* The error is the call's own. */
static bool search_tree(void *context, struct completion *completion, struct error *error)
{
    (void)error;
    const struct tree_search *search = context;
    struct threads_work work = {
        .request = {.problem = search->problem, .purpose = PURPOSE_SOLVE},
        .tick = keep_pace,
        .take_board = offer_board,
        .context = completion,
    };
    return threads_run(search->call, &work);
}

static bool find_board(struct call *call, const struct problem *problem,
                       struct completion_result *result)
{
    const struct completion_request request = {
        .problem = problem,
        .seed = call->options.has_seed ? &call->options.seed : NULL,
        .tree_only = call->options.method,
        .control = &(struct control){.poll = call_poll, .context = call},
        .search_tree = search_tree,
        .context = &(struct tree_search){call, problem},
    };
    if (!completion_solve(&request, result, &call->error))
        return false;
    return result->solvability == SOLVABLE || problem->n > PROBLEM_MAX_CONSTRAINED_N ||
           problem_refute(problem, &result->refutation) || OUT_OF_MEMORY(&call->error);
}

nqueens_status nqueens_solve(const nqueens_problem *problem, const nqueens_options *options,
                             int *columns, nqueens_error *error)
{
    REFUSE_NULL(problem);
    if (problem->problem.n > 0)
        REFUSE_NULL(columns);
    struct call call;
    struct completion_result board = {0};
    bool decided = call_begin(&call, options) && find_board(&call, &problem->problem, &board) &&
                   call_end(&call);
    if (decided && board.solvability == SOLVABLE && columns)
        memcpy(columns, board.columns, (size_t)problem->problem.n * sizeof *columns);
    free(board.columns);
    if (decided && board.solvability == UNSOLVABLE)
        return fail_with(NQUEENS_NO_SOLUTION, error, "%s%sthere is no solution",
                         board.refutation.reason, *board.refutation.reason ? ", so " : "");
    return status_of(decided, &call.error, error);
}
