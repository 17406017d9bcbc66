#include "methods/completion.h"

#include "base/clock.h"
#include "methods/constrained/learner.h"
#include "methods/swaps/cooling.h"
#include "methods/swaps/repair.h"
#include "problem/construct.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TREE_ROWS = 64,    /* with so few free rows, the tree needs no head start from others */
    MOST_COOLED_ROWS = 300, /* with more, a seeded board takes too long to cool */
    COOLING_TRIES_SWAPS = 1 << 18,
    HEAD_START_SWAPS = 1 << 20,
    ROUND_SWAPS = 1 << 13, /* a round takes about a millisecond, most of it for the learner */
    ROUND_WORK = 1 << 20,
};

/* Beside the tree, the others get a small share of the time that it takes on one core. Unless it is
 * done within its lead, they may have their share of its expected time early, at half of a core. */
static const double SHARE = 0.025, EARLY_SHARE = 0.5, LEAD_SECONDS = 0.1, TASK_SECONDS = 0.004;
static const double ROUND_SECONDS = 1e-3, LONGEST_TURN_SECONDS = 0.01;

struct completion {
    const struct problem *problem;
    struct completion_result *result;
    struct error *error;
    bool failed; /* and the error is set */
    struct pool pool;
    struct pacer pacer;
    struct repair repair;
    struct learner learner;
    bool is_filled;

    double tree_start, seconds_beside_tree;
    uint32_t *spare; /* for the formula's board, and then for the tree's */
    bool tree_has_board;
};

static bool is_open(const struct completion *search)
{
    return search->result->solvability == SOLVABILITY_UNKNOWN && !search->failed &&
           !search->pacer.stopped;
}

/* Passes on whether an allocation worked. */
static bool has_memory(struct completion *search, bool allocated)
{
    search->failed |= !allocated && !OUT_OF_MEMORY(search->error);
    return allocated;
}

static void decide(struct completion *search, enum solvability solvability, const char *method)
{
    search->result->solvability = solvability;
    search->result->method = method;
}

static void take_board(struct completion *search, const uint32_t *columns, const char *method)
{
    memcpy(search->result->columns, columns, (size_t)search->problem->n * sizeof *columns);
    decide(search, SOLVABLE, method);
}

/* Queens taken from the formula's solution can leave no other, which no search would find. */
static void try_formula(struct completion *search)
{
    const struct problem *problem = search->problem;
    struct error fault = {0};
    if (!construct_solution(problem->n, search->spare))
        decide(search, UNSOLVABLE, "construction");
    for (int symmetry = 0; symmetry < BOARD_SYMMETRIES && is_open(search); symmetry++) {
        board_image(problem->n, search->spare, symmetry, search->result->columns);
        if (problem_check_board(problem, search->result->columns, &fault))
            decide(search, SOLVABLE, "construction");
        has_memory(search, fault.status != STATUS_SYSTEM);
        pace(&search->pacer, (size_t)problem->n);
    }
}

static void take_arrangement(struct completion *search, const char *method)
{
    arrangement_write(&search->repair.board, search->result->columns);
    decide(search, SOLVABLE, method);
}

/* Where a run of cooling ends on a solution, all are about as likely. */
static void try_cooling(struct completion *search)
{
    struct repair *repair = &search->repair;
    uint64_t run = cooling_swaps(repair->board.size);
    for (uint64_t swaps = 0; swaps < COOLING_TRIES_SWAPS && is_open(search); swaps += run)
        if (isfinite(cooling_run(&repair->board, &repair->seed, &search->pacer)))
            take_arrangement(search, "annealing");
}

static void try_repair(struct completion *search, uint64_t swaps)
{
    if (!is_open(search))
        return;
    if (!search->is_filled)
        repair_fill(&search->repair, &search->pacer);
    search->is_filled = true;
    if (!search->pacer.stopped && repair_run(&search->repair, swaps, &search->pacer))
        take_arrangement(search, "local-search");
}

static void start_learner(struct completion *search)
{
    struct refutation *refutation = &search->result->refutation;
    if (has_memory(search, learner_init(&search->learner, search->problem, search->repair.seed)) &&
        has_memory(search, search->problem->n > PROBLEM_MAX_CONSTRAINED_N
                               ? learner_refute(&search->learner, refutation)
                               : problem_refute(search->problem, refutation)) &&
        *refutation->reason)
        decide(search, UNSOLVABLE, "counting");
}

/* A fixed amount of work, so that a seed's board does not depend on the clock. */
static void run_round(struct completion *search)
{
    try_repair(search, ROUND_SWAPS);
    if (search->repair.board.size > PROBLEM_MAX_CONSTRAINED_N)
        return;
    if (!search->learner.tree.grid && is_open(search))
        start_learner(search);
    if (!is_open(search) || !learner_run(&search->learner, ROUND_WORK))
        pace(&search->pacer, ROUND_WORK);
    else if (tree_fork(&search->learner.tree)->rows_left)
        decide(search, UNSOLVABLE, "learning");
    else
        take_board(search, search->learner.tree.board.columns, "learning");
}

bool completion_keep_pace(struct completion *search, const struct plan *plan)
{
    if (!search->repair.board.problem)
        return true;
    double start = clock_now(), now = start;
    double elapsed = start - search->tree_start, expected = TASK_SECONDS * (double)plan->tasks;
    double due = fmin(SHARE * fmax(elapsed, expected), EARLY_SHARE * (elapsed - LEAD_SECONDS)) -
                 search->seconds_beside_tree;
    while (is_open(search) && now - start + ROUND_SECONDS < fmin(due, LONGEST_TURN_SECONDS)) {
        run_round(search);
        now = clock_now();
    }
    search->seconds_beside_tree += now - start;
    return is_open(search);
}

void completion_offer(struct completion *search, const uint32_t *columns)
{
    memcpy(search->spare, columns, (size_t)search->problem->n * sizeof *columns);
    search->tree_has_board = true;
}

/* The tree's board depends on which core is first, so under a seed it only shows that one exists.
 */
static void run_tree(struct completion *search, const struct completion_request *request)
{
    search->pacer.control = NULL;
    search->tree_start = clock_now();
    search->failed |= !request->search_tree(request->context, search, search->error);
    search->pacer.control = request->control;
    if (is_open(search) && !search->tree_has_board)
        decide(search, UNSOLVABLE, NULL);
    else if (is_open(search) && !request->seed)
        take_board(search, search->spare, NULL);
}

static void run_quick_searches(struct completion *search, bool seeded, bool has_tree)
{
    struct conflict conflict;
    if (!has_memory(search, problem_find_conflict(search->problem, &conflict)))
        return;
    /* The tree sees a conflict at once, and a journal is to hear of it. */
    if (conflict.exists && !has_tree)
        decide(search, UNSOLVABLE, "counting");
    if (conflict.exists || !has_memory(search, arrangement_init(&search->repair.board,
                                                                &search->pool, search->problem)))
        return;
    int free_rows = search->repair.board.size;
    if (!seeded && has_tree && free_rows <= MOST_TREE_ROWS)
        return;
    if (!seeded)
        try_formula(search);
    else if (free_rows <= MOST_COOLED_ROWS)
        try_cooling(search);
    try_repair(search, HEAD_START_SWAPS);
    if (seeded && free_rows > MOST_COOLED_ROWS && is_open(search))
        try_formula(search);
}

static void run_searches(struct completion *search, const struct completion_request *request)
{
    bool constrained = problem_is_constrained(search->problem);
    bool has_tree = constrained && search->problem->n <= PROBLEM_MAX_CONSTRAINED_N;
    bool tree_only = request->tree_only && !request->seed;
    if (!tree_only && !constrained && !request->seed)
        try_formula(search);
    else if (!tree_only)
        run_quick_searches(search, request->seed, has_tree);
    if ((tree_only || has_tree) && is_open(search))
        run_tree(search, request);
    while (is_open(search))
        run_round(search);
}

bool completion_solve(const struct completion_request *request, struct completion_result *result,
                      struct error *error)
{
    const struct problem *problem = request->problem;
    *result =
        (struct completion_result){.columns = memory_zeroed((size_t)problem->n, sizeof(uint32_t))};
    struct completion search = {problem, result, error, .pacer.control = request->control,
                                .repair.seed = request->seed ? *request->seed : 0};
    search.spare = pool_zeroed(&search.pool, (size_t)problem->n, sizeof *search.spare);
    if (has_memory(&search, result->columns && search.spare))
        run_searches(&search, request);
    pool_free(search.learner.tree.pool);
    pool_free(search.pool);
    struct error fault;
    if (!search.failed && result->solvability == SOLVABLE &&
        !problem_check_board(problem, result->columns, &fault)) {
        error_set(error, fault.status, "check of the board failed: %s", fault.message);
        search.failed = true;
    }
    if (!search.failed && result->solvability != SOLVABILITY_UNKNOWN)
        return true;
    result->solvability = SOLVABILITY_UNKNOWN;
    return !search.failed && FAIL(error, STATUS_STOPPED, "stopped before the board was decided");
}
