/* The halves method: lists the top and the bottom halves of a task, and counts the pairs that share
 * no diagonal. See docs/methods.md. */
#include "base/clock.h"
#include "methods/halves/lists.h"
#include "methods/halves/partition.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { THIRDS = 3, SYMMETRIES = 8 };

enum {
    OTHER_BYTES = 27 << 20, /* of the cap, for the rest of the process */
    FEWEST_BYTES = 1 << 18, /* enough to join any two words */
    SLAB_SHARE = 5,         /* slabs get one part in so many of the memory */
    MOST_SLAB_WORDS = 1 << 20,
    MOST_LIST_WORDS = 1 << 24,  /* more of either gains nothing */
    LONG_LIST_WORDS = 1 << 19,  /* beyond the caches */
    ARENA_WORDS_PER_WORD = 3,   /* a word of a list, and scratch space for two */
    LINE_WORDS = JOIN_SLACK / 8 /* lists start on multiples of this */
};

struct halves_solver {
    struct pool pool;
    int n;
    const struct join_kernel *kernel;
    struct half_lister *lister;
    void *tables;
    uint64_t *arena; /* both lists of a chunk, then the join's scratch space */
    size_t arena_words, list_words;
    bool probes_first; /* most tasks would overflow the arena */
    bool has_sampled;

    struct halves_walk walk;
    uint64_t thirds;
    double scaled_thirds;
};

/* Roughly, for both lists together. */
static double words_in_heavy_task(int n)
{
    double words = n % 2 ? 8 : 4;
    for (int row = 1; row <= n / 2; row++)
        words *= row * 0.62;
    return words / (1 << dividing_diagonals(n));
}

static void free_solver(void *solver)
{
    pool_free(((struct halves_solver *)solver)->pool);
}

static void *new_solver(const struct plan *plan, const struct solver_settings *settings,
                        struct error *error)
{
    size_t memory = settings->memory;
    struct pool pool = {0};
    struct halves_solver *solver = pool_zeroed(&pool, 1, sizeof *solver);
    if (!solver)
        return null_for_no_memory(error);
    solver->n = plan->problem->n;
    solver->kernel = halves_method.kernels[settings->kernel];
    size_t bytes = MAX(memory - MIN(memory / 2, OTHER_BYTES), FEWEST_BYTES);
    size_t slab_words = MIN(bytes / SLAB_SHARE / LISTER_BYTES_PER_WORD, MOST_SLAB_WORDS);
    bytes -= slab_words * LISTER_BYTES_PER_WORD;
    solver->lister = lister_new(&pool, plan->problem, solver->kernel, slab_words);
    solver->tables = pool_aligned(&pool, JOIN_TABLE_BYTES);

    double heavy = words_in_heavy_task(solver->n);
    size_t useful = (size_t)MIN(16 * heavy + FEWEST_BYTES, MOST_LIST_WORDS);
    solver->list_words = MIN(bytes / sizeof(uint64_t) / ARENA_WORDS_PER_WORD, useful);
    solver->arena_words = solver->list_words * ARENA_WORDS_PER_WORD;
    solver->arena = room_for_words(&pool, solver->arena_words * sizeof(uint64_t));
    solver->probes_first = heavy > (double)solver->list_words;
    solver->pool = pool;
    if (!pool.failed)
        return solver;
    pool_free(pool);
    return null_for_no_memory(error);
}

static uint64_t *after(const struct word_list *list)
{
    return (uint64_t *)list->words + (list->count / LINE_WORDS + 2) * LINE_WORDS;
}

/* For the top list, or for the bottom one once the top is made. */
static struct list_space space_for(const struct halves_solver *solver,
                                   const struct word_list lists[2], enum half half)
{
    uint64_t *spare = solver->arena + solver->list_words + 4 * LINE_WORDS;
    assert(lists[TOP].count <= solver->list_words);
    assert(spare + solver->list_words + LINE_WORDS <= solver->arena + solver->arena_words);
    if (half == TOP)
        return (struct list_space){solver->arena, spare, solver->list_words};
    return (struct list_space){after(&lists[TOP]), spare, solver->list_words - lists[TOP].count};
}

/* A board stands for its class of 8, shared out among the spokes that tie for the largest key. */
static void add_pairs(struct halves_solver *solver, const struct chunk *chunk,
                      const uint64_t pairs[3])
{
    int n = solver->n;
    unsigned tied = 1U + (spoke_key(n, chunk->task.right) == spoke_key(n, chunk->task.left));
    /* Spokes that cross no line have no bit 0 to tell a board from its reflection. */
    unsigned whole = THIRDS * (n < 2 ? SYMMETRIES / 2 : SYMMETRIES);
    for (unsigned more = 0; more < 3; more++) {
        uint64_t thirds = pairs[more] * (whole / (tied + more));
        solver->thirds += thirds;
        solver->scaled_thirds += (double)thirds * solver->walk.scale;
    }
}

/* False if the walk stopped or memory ran out. Raises `sizes` to the lengths reached. */
static bool solve_at_once(struct halves_solver *solver, const struct chunk *chunk, double sizes[2])
{
    struct word_list lists[2] = {{0}};
    for (enum half half = TOP; half <= BOTTOM; half++) {
        bool whole = list_halves(solver->lister, chunk, half, space_for(solver, lists, half),
                                 &solver->walk, &lists[half]);
        sizes[half] = MAX(sizes[half], (double)lists[half].count);
        if (!whole || !lists[half].count)
            return whole;
    }
    struct join join = {
        .kernel = solver->kernel,
        .walk = &solver->walk,
        .tables = solver->tables,
        .scratch = (char *)after(&lists[BOTTOM]),
        .scratch_end = (char *)(solver->arena + solver->arena_words),
    };
    assert(join.scratch <= join.scratch_end);
    double scale = solver->walk.scale;
    if (!halves_join(&join, lists)) {
        solver->walk.scale = scale;
        return false;
    }
    add_pairs(solver, chunk, join.pairs);
    return true;
}

/* Guesses the lengths of the lists, and finds for each the best diagonal to split it on. */
static void probe(struct halves_solver *solver, const struct chunk *chunk, double sizes[2],
                  struct busy_bit busiest[2])
{
    struct word_list lists[2] = {{0}};
    for (enum half half = TOP; half <= BOTTOM; half++) {
        double guess = probe_halves(solver->lister, chunk, half, space_for(solver, lists, half),
                                    &solver->walk, &lists[half]);
        sizes[half] = MAX(sizes[half], guess);
    }
    for (enum half half = TOP; half <= BOTTOM; half++) {
        uint64_t open = ~(chunk->needed[half] | chunk->banned[half]);
        busiest[half] = (struct busy_bit){open & -open, {0.5F, 0.5F}};
        if (open && lists[TOP].count && lists[BOTTOM].count)
            busiest[half] = solver->kernel->busiest(lists, open, true);
    }
}

static struct chunk branch_of(struct chunk chunk, enum half half, uint64_t diagonal, bool used)
{
    if (used)
        chunk.needed[half] |= diagonal;
    chunk.banned[used ? !half : half] |= diagonal;
    return chunk;
}

/* A chunk too large for memory is split as the join would split it, so little speed is lost. */
static void solve_chunk(struct halves_solver *solver, const struct chunk *chunk)
{
    double sizes[2] = {0};
    struct busy_bit busiest[2] = {{0}};
    if (solver->probes_first)
        probe(solver, chunk, sizes, busiest);
    if (sizes[TOP] + sizes[BOTTOM] < 0.85 * (double)solver->list_words &&
        solve_at_once(solver, chunk, sizes))
        return;
    if (!solver->probes_first)
        probe(solver, chunk, sizes, busiest);
    if (solver->walk.pacer.stopped)
        return;

    enum half half = !busiest[TOP].bit || (busiest[BOTTOM].bit && sizes[BOTTOM] > sizes[TOP]);
    const struct busy_bit *busy = &busiest[half];
    assert(busy->bit); /* else only equal words are left, and too few of those to fill memory */
    enum branches branches = walk_pick(&solver->walk, busy->share[half], busy->share[!half]);
    for (enum branches branch = FIRST_BRANCH; branch <= SECOND_BRANCH; branch++)
        if (branches & branch) {
            struct chunk smaller = branch_of(*chunk, half, busy->bit, branch == FIRST_BRANCH);
            solve_chunk(solver, &smaller);
        }
}

static bool solve(struct halves_solver *solver, const struct task *task, struct halves_walk walk)
{
    int n = solver->n;
    struct chunk chunk = {0};
    memcpy(&chunk.task, task->data, sizeof chunk.task);
    for (int i = 0; i < dividing_diagonals(n); i++)
        chunk = branch_of(chunk, TOP, dividing_diagonal(n, i), chunk.task.part >> i & 1);
    solver->thirds = 0;
    solver->scaled_thirds = 0;
    solver->walk = walk;
    solver->walk.scale = 1;
    solver->walk.mark = clock_now();
    solver->walk.pacer.work = WORK_PER_POLL; /* even a run of tiny tasks polls */
    for (int cross = 0; cross <= n % 2 && pace(&solver->walk.pacer, 0); cross++) {
        chunk.cross = cross;
        if (cross || chunk.task.left % 2 == 0)
            solve_chunk(solver, &chunk);
        walk_rescale(&solver->walk, 1);
    }
    return !solver->walk.pacer.stopped;
}

static bool count(void *opaque, const struct task *task, const struct control *control,
                  struct task_result *result, struct error *error)
{
    (void)error;
    struct halves_solver *solver = opaque;
    if (!solve(solver, task, (struct halves_walk){.pacer.control = control}))
        return false;
    *result = (struct task_result){.subtotal = solver->thirds};
    return true;
}

static bool sample(void *opaque, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *guess, struct error *error)
{
    (void)error;
    struct halves_solver *solver = opaque;
    struct halves_walk walk = {.pacer.control = control, .sampling = true, .random = seed};
    /* In a run, a task finds the pages that earlier ones have touched, and a short one gains by the
     * slabs that they have made. So those samples are timed on a second pass. */
    if (!solver->has_sampled || words_in_heavy_task(solver->n) <= LONG_LIST_WORDS) {
        if (!solve(solver, task, walk))
            return false;
        solver->has_sampled = true;
        lister_forget(solver->lister, RIGHT);
    }
    if (!solve(solver, task, walk))
        return false;
    *guess = (struct sample){.count = solver->scaled_thirds, .seconds = solver->walk.seconds};
    return true;
}

const struct method halves_method = {
    .name = "halves",
    .numbering = 1,
    .scale = THIRDS,
    .max_n = HALVES_MAX_N,
    .symmetry = SYMMETRY_ALWAYS,
    .kernels = {[SIMD_AVX512] = IF_AVX512(&join_avx512),
                [SIMD_AVX2] = IF_AVX2(&join_avx2),
                [SIMD_NEON] = IF_NEON(&join_neon),
                [SIMD_PORTABLE] = &join_portable},
    /* Tasks of a large count fill the caches and memory. */
    .burn_in = {.n = 22, .n_if_long = 25, .tasks = 64, .repeats = 2},
    .new_splitter = halves_splitter,
    .free_splitter = free,
    .seek = halves_seek,
    .weight = halves_task_cost,
    .new_solver = new_solver,
    .free_solver = free_solver,
    .count = count,
    .sample = sample,
};
