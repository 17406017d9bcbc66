/* The colours method: queens on white and on black squares never share a diagonal, so the count is
 * a sum of products of two tables. See docs/methods.md. */
#include "methods/colours/products.h"

#include <stdlib.h>
#include <string.h>

/* Shards of large boards have always printed their subtotals in thirds. */
enum { THIRDS = 3 };

enum { SMALLEST_N_PREFERRED = 19 };

static int preference(const struct plan_request *request)
{
    const struct problem *problem = request->problem;
    bool suits = !problem_is_constrained(problem) ||
                 (problem->n <= COLOURS_MAX_N && colours_beat_a_search(problem));
    return suits && problem->n >= SMALLEST_N_PREFERRED ? 4 : 0;
}

static void *new_splitter(struct plan *plan, const struct control *control, struct error *error)
{
    struct pacer pacer = {.control = control};
    struct colours_numbering *numbering =
        colours_numbering_new(plan->problem->n, problem_is_constrained(plan->problem), &pacer);
    if (!numbering && pacer.stopped)
        error_set(error, STATUS_STOPPED, "stopped");
    if (!numbering)
        return pacer.stopped ? NULL : null_for_no_memory(error);
    plan->depth = plan->problem->n / 2;
    plan->tasks = colours_task_count(numbering);
    return numbering;
}

static void seek(void *splitter, uint64_t number, struct task *task)
{
    struct colours_task colours = colours_task_at(splitter, number);
    task->size = sizeof colours;
    memcpy(task->data, &colours, sizeof colours);
}

/* The transpose of a board swaps its rows and columns. So an entry counts twice if the key of its
 * columns is above that of the rows, once if they tie, and is left out if it is below. */
enum { LABEL_TIES, LABEL_ABOVE };

static const uint8_t *weights(struct colours_solver *solver, const struct product_sum *sum,
                              uint32_t label)
{
    return solver->weights[solver->catalogue.key[label] > sum->own_key ? LABEL_ABOVE : LABEL_TIES];
}

static struct product_sum sum_of_open_board(struct colours_solver *solver, struct colours_task own)
{
    const struct set_catalogue *catalogue = &solver->catalogue;
    /* On an even board the key of a set is the lesser of those of its halves. */
    bool sets_have_keys = solver->n % 2 == 0;
    struct set_list all = catalogue->even[set_size(own.even_rows)];
    size_t count = 0;
    for (const uint16_t *set = all.at; set < all.at + all.count; set++)
        if (!sets_have_keys || catalogue->key[*set] >= own.key) {
            solver->weights[LABEL_TIES][count] = 1;
            solver->weights[LABEL_ABOVE][count] =
                sets_have_keys && catalogue->key[*set] == own.key ? 1 : 2;
            solver->sets[count++] = *set;
        }
    struct product_sum sum = {
        .row_sets = solver->row_sets,
        .row_set_count = colours_row_sets(solver->n, false, own, solver->row_sets),
        .labels = colours_labels(catalogue, own, own.key, solver->labels),
        .sets = {solver->sets, count},
        .whole_keys = true,
        .weights = weights,
        .own_key = own.key,
    };
    solver_turn_sum(solver, sum.row_set_count, sum.labels.count);
    return sum;
}

/* Keeps the halves that give each colour only columns where it has an open square. */
static struct set_list possible_halves(struct set_list all, uint32_t white, uint32_t black,
                                       uint16_t *room)
{
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++)
        if (!(all.at[i] & ~white) && (all.at[i] | black) == (white | black))
            room[count++] = all.at[i];
    return (struct set_list){room, count};
}

/* No symmetry is left, so every entry counts once: no key is above `own_key`. */
static struct product_sum sum_of_constrained_board(struct colours_solver *solver,
                                                   struct colours_task own)
{
    const struct colours_board *board = &solver->board;
    size_t row_sets = colours_row_sets(solver->n, true, own, solver->row_sets), possible = 0;
    struct set_list labels = colours_labels(&solver->catalogue, own, 0, solver->labels);
    struct set_list sets = solver->catalogue.even[set_size(own.even_rows)];
    solver_turn_sum(solver, row_sets, labels.count);
    uint32_t white = 0, black = 0;
    for (size_t i = 0; i < row_sets; i++) {
        struct colour colour = solver->row_sets[i].white;
        struct colour other = colour_of(solver->n, colour, BLACK);
        if (colour_tight_rows(board, colour, 0) || colour_tight_rows(board, other, 0))
            continue;
        solver->row_sets[possible++] = solver->row_sets[i];
        white |= colour_open_columns(board, colour);
        black |= colour_open_columns(board, other);
    }
    memset(solver->weights[LABEL_TIES], 1, sets.count);
    struct product_sum sum = {
        .row_sets = solver->row_sets,
        .row_set_count = possible,
        .labels = possible_halves(labels, set_odd_half(white), set_odd_half(black), solver->labels),
        .sets = possible_halves(sets, set_even_half(white), set_even_half(black), solver->sets),
        .weights = weights,
        .own_key = UINT64_MAX,
    };
    sum.whole_keys = sum.labels.count == labels.count && sum.sets.count == sets.count;
    return sum;
}

/* Adds to the total or, with a seed, to the guess. */
static bool add_task(struct colours_solver *solver, const struct task *task, uint64_t *total,
                     uint64_t *seed, struct sample *guess, struct error *error)
{
    struct colours_task own;
    memcpy(&own, task->data, sizeof own);
    bool constrained = solver->board.constrained, whole = true;
    for (int sums = 0; whole && sums < 2 && !*solver->refutation.reason; sums++) {
        struct product_sum sum =
            constrained ? sum_of_constrained_board(solver, own) : sum_of_open_board(solver, own);
        whole = seed ? sample_products(solver, &sum, seed, guess, error)
                     : sum_products(solver, &sum, total, error);
        if (!constrained || !colours_complement(solver->n, &own))
            break;
    }
    return whole;
}

static bool count(void *solver, const struct task *task, const struct control *control,
                  struct task_result *result, struct error *error)
{
    colours_solver_begin(solver, control);
    uint64_t solutions = 0;
    if (!add_task(solver, task, &solutions, NULL, NULL, error))
        return false;
    *result = (struct task_result){.subtotal = THIRDS * solutions};
    return true;
}

static bool sample(void *solver, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *guess, struct error *error)
{
    colours_solver_begin(solver, control);
    *guess = (struct sample){0};
    bool whole = add_task(solver, task, NULL, &seed, guess, error);
    guess->count *= THIRDS;
    return whole;
}

const struct method colours_method = {
    .name = "colours",
    .numbering = 1,
    .scale = THIRDS,
    .max_n = COLOURS_MAX_N,
    .takes_constraints = true,
    .symmetry = SYMMETRY_ALWAYS,
    .preference = preference,
    .kernels = COLOURS_KERNELS,
    .burn_in = {.n = 22, .n_if_long = 25, .tasks = 64, .repeats = 2},
    .has_routes = true,
    .new_splitter = new_splitter,
    .free_splitter = free,
    .seek = seek,
    .weight = colours_task_cost,
    .new_solver = colours_solver_new,
    .free_solver = colours_solver_free,
    .count = count,
    .sample = sample,
};
