/* The public calls that search a whole problem. */
#include "base/memory.h"
#include "library/threads.h"
#include "problem/construct.h"
#include "problem/refuter.h"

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

static nqueens_status count_once(const struct problem *problem, const nqueens_options *options,
                                 enum turn turn, nqueens_uint128 *count, nqueens_error *error)
{
    struct call call;
    count128 total;
    bool counted = call_begin(&call, options) && count_fixed_by(&call, problem, turn, &total) &&
                   call_end(&call);
    if (counted)
        *count = public_count(total);
    return status_of(counted, &call.error, error);
}

static nqueens_status refuse_constraints(const char *kind, nqueens_error *error)
{
    return fail_with(
        NQUEENS_BAD_ARGUMENT, error,
        "a %s count does not go with constraints, since they break the board's symmetry", kind);
}

nqueens_status nqueens_count(const nqueens_problem *problem, const nqueens_options *options,
                             nqueens_uint128 *count, nqueens_error *error)
{
    REFUSE_NULL(problem);
    REFUSE_NULL(count);
    return count_once(&problem->problem, options, TURN_NONE, count, error);
}

nqueens_status nqueens_count_symmetric(const nqueens_problem *problem,
                                       const nqueens_options *options, nqueens_turn turn,
                                       nqueens_uint128 *count, nqueens_error *error)
{
    REFUSE_NULL(problem);
    REFUSE_NULL(count);
    if (turn != NQUEENS_HALF_TURN && turn != NQUEENS_QUARTER_TURN)
        return fail_with(NQUEENS_BAD_ARGUMENT, error, "there is no turn %d", (int)turn);
    if (problem_is_constrained(&problem->problem))
        return refuse_constraints("symmetric", error);
    return count_once(&problem->problem, options,
                      turn == NQUEENS_HALF_TURN ? TURN_HALF : TURN_QUARTER, count, error);
}

nqueens_status nqueens_count_unique(const nqueens_problem *problem, const nqueens_options *options,
                                    nqueens_uint128 *count, nqueens_error *error)
{
    REFUSE_NULL(problem);
    REFUSE_NULL(count);
    const struct problem *board = &problem->problem;
    if (problem_is_constrained(board))
        return refuse_constraints("unique", error);
    struct call call;
    count128 all, half, quarter;
    struct symmetry_classes classes;
    bool counted = call_begin(&call, options) && count_fixed_by(&call, board, TURN_NONE, &all) &&
                   count_fixed_by(&call, board, TURN_HALF, &half) &&
                   count_fixed_by(&call, board, TURN_QUARTER, &quarter) &&
                   unique_total(board, all, half, quarter, &classes, &call.error) &&
                   call_end(&call);
    if (counted)
        *count = public_count(classes.unique);
    return status_of(counted, &call.error, error);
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
    if (ran && work.ended_by_taker)
        return fail_with(NQUEENS_CANCELLED, error, "cancelled by the board callback");
    return status_of(ran && call_end(&call), &call.error, error);
}

struct found_board {
    uint32_t *columns;
    size_t bytes;
    bool exists;
    struct refutation refutation; /* if it does not */
};

static bool keep_board(void *context, const uint32_t *columns)
{
    struct found_board *board = context;
    memcpy(board->columns, columns, board->bytes);
    board->exists = true;
    return false;
}

static bool find_board(struct call *call, const struct problem *problem, struct found_board *board)
{
    board->bytes = (size_t)problem->n * sizeof *board->columns;
    board->columns = memory_aligned(board->bytes);
    if (!board->columns)
        return OUT_OF_MEMORY(&call->error);
    if (!problem_is_constrained(problem) && !call->options.method) {
        board->exists = construct_solution(problem->n, board->columns);
        return true;
    }
    struct threads_work work = {
        .request = {.problem = problem, .purpose = PURPOSE_SOLVE},
        .take_board = keep_board,
        .context = board,
    };
    if (!threads_run(call, &work))
        return false;
    return board->exists || problem_refute(problem, &board->refutation) ||
           OUT_OF_MEMORY(&call->error);
}

nqueens_status nqueens_solve(const nqueens_problem *problem, const nqueens_options *options,
                             int *columns, nqueens_error *error)
{
    REFUSE_NULL(problem);
    if (problem->problem.n > 0)
        REFUSE_NULL(columns);
    struct call call;
    struct found_board board = {0};
    bool decided = call_begin(&call, options) && find_board(&call, &problem->problem, &board) &&
                   call_end(&call);
    if (decided && board.exists && columns)
        memcpy(columns, board.columns, board.bytes);
    free(board.columns);
    if (decided && !board.exists)
        return fail_with(NQUEENS_NO_SOLUTION, error, "%s%sthere is no solution",
                         board.refutation.reason, *board.refutation.reason ? ", so " : "");
    return status_of(decided, &call.error, error);
}
