/* The prefix method: a task is a placement of some queens, and the vector solver completes it. */
#include "base/clock.h"
#include "base/memory.h"
#include "methods/prefix/backtrack.h"
#include "methods/prefix/cross.h"
#include "methods/prefix/sort.h"
#include "problem/refuter.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLE_PROBES = 16, WORK_PER_START = 500, WORK_PER_BOARD = 50 };

/* With this many empty rows, a task takes far longer than a try at refuting it. */
enum { ROWS_WORTH_REFUTING = 14 };

struct prefix_solver {
    struct rules rules;
    enum backtrack_mode count_mode;
    const struct backtrack_kernel *kernel;
    struct pool pool;
    struct refuter *refuter; /* NULL without constraints */
    bool is_impossible;
    struct backtrack search; /* last, so that the levels need not be cleared */
};

static struct rules rules_of(const struct problem *problem)
{
    struct rules rules = {.n = problem->n, .copies = 1};
    for (int row = 0; row < rules.n; row++)
        for (int column = 0; column < rules.n; column++)
            if (!problem_is_blocked(problem, (struct square){row, column}))
                rules.allowed[row] |= UINT32_C(1) << column;
    return rules;
}

/* False if they rule out every solution. */
static bool place_given_queens(const struct problem *problem, struct placement *placement)
{
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);) {
        if (!is_safe(placement, queen) || problem_is_blocked(problem, queen))
            return false;
        place_queen(placement, queen);
    }
    return true;
}

/* Given queens only make the search smaller. Blocked squares make it uneven, and then it pays to
 * choose each row with care: from about 2 in 5 of them, or when one line has few squares left. */
static bool suits_constraints(const struct problem *problem)
{
    int n = problem->n;
    if (n > WALK_MAX_N)
        return false;
    struct placement given = {0};
    if (!place_given_queens(problem, &given))
        return true;
    int board_excess = 0;
    for (int line = 0; line < 2 * n; line++) {
        int squares = 0, blocked = 0; /* of those that no given queen attacks */
        for (int i = 0; i < n; i++) {
            struct square square =
                line < n ? (struct square){line, i} : (struct square){i, line - n};
            squares += is_safe(&given, square);
            blocked += is_safe(&given, square) && problem_is_blocked(problem, square);
        }
        if (4 * blocked > 3 * squares)
            return false;
        board_excess += 5 * blocked - 2 * squares;
    }
    return board_excess <= 0;
}

/* The vector solver is quick to find all boards, but slow to find the first. The choice also fixes
 * the order in which `list` prints a constrained board, so it never changes. */
static int preference(const struct plan_request *request)
{
    bool suits = !problem_is_constrained(request->problem) ||
                 (request->purpose != PURPOSE_SOLVE && suits_constraints(request->problem));
    return suits ? 2 : 0;
}

static bool uses_symmetry(const struct plan *plan)
{
    return plan->symmetry && plan->problem->n > 0 && !problem_is_constrained(plan->problem);
}

/* With fewer rows left than this, a task is too short to fill the solver's lanes. */
static int least_default_rows(int n)
{
    return n <= 18 ? 14 : 15;
}

static uint32_t all_but_last_rows(int n, const struct placement *placement, int last)
{
    uint32_t empty = empty_rows(n, placement);
    return lowest_bits(empty, __builtin_popcount(empty) - last);
}

static void plant_given_queens(struct forest *forest, const struct problem *problem)
{
    int n = problem->n;
    struct root root = {.weight = 1};
    if (place_given_queens(problem, &root.placement))
        forest_plant_one(forest, root);
    forest->goal = leading_rows;
    forest->first_default = MIN(n, 2);
    uint32_t spare = all_but_last_rows(n, &root.placement, least_default_rows(n));
    forest->last_default = spare ? WALK_MAX_N - __builtin_clz(spare) : 0;
}

static void *new_splitter(struct plan *plan, const struct control *control, struct error *error)
{
    int n = plan->problem->n;
    struct forest forest = {.rules = rules_of(plan->problem)};
    if (uses_symmetry(plan)) {
        plant_crosses(&forest, plan->depth);
        forest.last_default = n - least_default_rows(n);
    } else {
        plant_given_queens(&forest, plan->problem);
    }
    return forest_splitter(&forest, plan, control, error);
}

static int task_queens(const struct task *task, struct square *queens, unsigned *weight)
{
    struct root root = root_of_task(task);
    int count = 0;
    for (int row = 0; row < WALK_MAX_N; row++)
        if (root.placement.rows >> row & 1)
            queens[count++] = (struct square){row, root.placement.column[row]};
    *weight = root.weight;
    return count;
}

static bool is_refuted(const struct prefix_solver *solver, const struct placement *placement)
{
    if (solver->is_impossible)
        return true;
    if (!solver->refuter ||
        __builtin_popcount(empty_rows(solver->rules.n, placement)) < ROWS_WORTH_REFUTING)
        return false;
    for (uint32_t rows = placement->rows; rows; rows &= rows - 1) {
        int row = __builtin_ctz(rows);
        refuter_add_queen(solver->refuter, (struct square){row, placement->column[row]});
    }
    return refuter_run(solver->refuter, &(uint64_t){0});
}

static void free_solver(void *opaque)
{
    struct prefix_solver *solver = opaque;
    free(solver->search.paths);
    pool_free(solver->pool);
    free(solver);
}

static void *new_solver(const struct plan *plan, const struct solver_settings *settings,
                        struct error *error)
{
    struct prefix_solver *solver = memory_aligned(sizeof *solver);
    if (!solver)
        return null_for_no_memory(error);
    memset(solver, 0, offsetof(struct prefix_solver, search.levels));
    if (problem_is_constrained(plan->problem))
        solver->refuter = refuter_new(&solver->pool, plan->problem);
    if (solver->pool.failed) {
        free_solver(solver);
        return null_for_no_memory(error);
    }
    solver->rules = rules_of(plan->problem);
    bool top_last = uses_symmetry(plan) && plan->problem->n <= CROSS_TOP_LAST_MAX_N;
    solver->count_mode = top_last ? BACKTRACK_COUNT_TOP_LAST : BACKTRACK_COUNT;
    solver->kernel = prefix_method.kernels[settings->kernel];
    struct placement given = {0};
    solver->is_impossible = place_given_queens(plan->problem, &given) && is_refuted(solver, &given);
    return solver;
}

/* Leaves the completions in solver->search. */
static bool complete(struct prefix_solver *solver, const struct placement *placement,
                     enum backtrack_mode mode, struct pacer *pacer, struct error *error)
{
    int n = solver->rules.n;
    uint32_t open[WALK_MAX_N];
    for (int row = 0; row < n; row++)
        open[row] = open_squares(&solver->rules, placement, row);
    backtrack_start(&solver->search, mode, empty_rows(n, placement),
                    first_lines(n) & ~placement->columns, open);
    size_t work = WORK_PER_START;
    while (work && pace(pacer, work))
        work = backtrack_run(&solver->search, solver->kernel, WORK_PER_POLL);
    return solver->search.out_of_memory ? OUT_OF_MEMORY(error) : !pacer->stopped;
}

static bool count_task(void *opaque, const struct task *task, const struct control *control,
                       struct task_result *result, struct error *error)
{
    struct prefix_solver *solver = opaque;
    struct root root = root_of_task(task);
    struct pacer pacer = {.control = control};
    *result = (struct task_result){0};
    if (is_refuted(solver, &root.placement))
        return true;
    if (!complete(solver, &root.placement, solver->count_mode, &pacer, error))
        return false;
    result->subtotal = root.weight * solver->search.found;
    return true;
}

static bool emit_completions(struct prefix_solver *solver, const struct placement *placement,
                             struct pacer *pacer, struct error *error)
{
    if (!complete(solver, placement, BACKTRACK_LIST, pacer, error))
        return false;
    const struct backtrack *search = &solver->search;
    const uint64_t *paths = sort_paths(search->paths, search->found);
    uint32_t columns[WALK_MAX_N];
    for (int row = 0; row < WALK_MAX_N; row++)
        columns[row] = placement->column[row];
    for (size_t i = 0; i < search->found; i++) {
        backtrack_follow_path(search, paths[i], columns);
        if (!pacer->control->emit(pacer->control->context, columns) || !pace(pacer, WORK_PER_BOARD))
            return false;
    }
    return true;
}

/* The solver finds boards in no useful order, so it gets parts that are small enough to sort. */
static bool list_task(void *opaque, const struct task *task, const struct control *control,
                      struct task_result *result, struct error *error)
{
    (void)result;
    struct prefix_solver *solver = opaque;
    struct root root = root_of_task(task);
    struct pacer pacer = {.control = control};
    if (is_refuted(solver, &root.placement))
        return true;
    struct walk parts;
    walk_start(&parts, &solver->rules, &root.placement,
               all_but_last_rows(solver->rules.n, &root.placement, BACKTRACK_PATH_ROWS));
    while (walk_next(&parts, &pacer))
        if (!emit_completions(solver, walk_placement(&parts), &pacer, error))
            return false;
    return !pacer.stopped;
}

/* Completes random parts of up to a few milliseconds each. The more queens are placed, the more
 * rows fit in that time. */
static bool sample_task(void *opaque, const struct task *task, const struct control *control,
                        uint64_t seed, struct sample *sample, struct error *error)
{
    struct prefix_solver *solver = opaque;
    struct root root = root_of_task(task);
    struct pacer pacer = {.control = control};
    int n = solver->rules.n;
    uint32_t goal = all_but_last_rows(n, &root.placement, 11 + n / 5);
    int probes = goal ? SAMPLE_PROBES : 1;
    *sample = (struct sample){0};
    if (is_refuted(solver, &root.placement))
        return true;
    for (int probe = 0; probe < probes; probe++) {
        struct placement part = root.placement;
        double parts = fill_at_random(&solver->rules, &part, goal, &seed) / probes;
        if (parts == 0)
            continue;
        double start = clock_now();
        if (!complete(solver, &part, solver->count_mode, &pacer, error))
            return false;
        sample->seconds += parts * (clock_now() - start);
        sample->count += parts * root.weight * (double)solver->search.found;
    }
    return true;
}

const struct method prefix_method = {
    .name = "prefix",
    .numbering = 1,
    .scale = 1,
    .max_n = WALK_MAX_N,
    .takes_constraints = true,
    .takes_depth = true,
    .symmetry = SYMMETRY_OPTIONAL,
    .preference = preference,
    .kernels = {[SIMD_AVX512] = IF_AVX512(&backtrack_avx512),
                [SIMD_AVX2] = IF_AVX2(&backtrack_avx2),
                [SIMD_NEON] = IF_NEON(&backtrack_neon),
                [SIMD_PORTABLE] = &backtrack_portable},
    /* A whole count keeps the vector units busy. */
    .burn_in = {.n = 15, .n_if_long = 17, .repeats = 1},
    .new_splitter = new_splitter,
    .free_splitter = forest_splitter_free,
    .seek = forest_seek,
    .task_queens = task_queens,
    .new_solver = new_solver,
    .free_solver = free_solver,
    .count = count_task,
    .list = list_task,
    .sample = sample_task,
};
