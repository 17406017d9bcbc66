#include "methods/colours/solver.h"

enum {
    OTHER_BYTES = 32 << 20, /* of the cap: the rest of the process, and our parts of fixed size */
    MOST_LABELS_OF_A_KEY = 4 * HALF_MAX_LINES,
    TABLES = 4, /* for each colour, one in use and one that a fork fills */
};

/* Shares the memory out among the tables and the lanes. */
void *colours_solver_new(const struct plan *plan, const struct solver_settings *settings,
                         struct error *error)
{
    struct pool pool = {0};
    struct colours_solver *solver = pool_zeroed(&pool, 1, sizeof *solver);
    if (!solver)
        return null_for_no_memory(error);
    struct set_catalogue *catalogue = &solver->catalogue;
    solver->n = plan->problem->n;
    set_catalogue_init(catalogue, solver->n);
    solver->route = settings->route;
    solver->board = colours_board_of(plan->problem, settings->route == ROUTE_MIRRORED);

    size_t row_length = table_longest_row(catalogue);
    size_t label_bytes = TABLES * row_length * sizeof(uint16_t);
    size_t bytes = settings->memory - MIN(settings->memory / 2, OTHER_BYTES);
    solver->most_labels =
        MIN(MAX(bytes / 3 / label_bytes, MOST_LABELS_OF_A_KEY), MOST_TABLE_LABELS);
    bytes -= MIN(bytes, solver->most_labels * label_bytes);

    const struct colours_kernel *kernel = plan->method->kernels[settings->kernel];
    solver->filler = (struct table_filler){
        .board = &solver->board,
        .kernel = kernel,
        .search = backtracker_new(&pool, kernel, catalogue->evens, &solver->pacer),
        .lanes =
            lane_counter_new(&pool, kernel, row_length, bytes, &solver->pacer, &solver->sampling),
        .pacer = &solver->pacer,
        .sampling = &solver->sampling,
    };
    size_t entries =
        MIN(solver->most_labels, catalogue->odd[catalogue->odds / 2].count) * row_length;
    uint16_t *room = pool_zeroed(&pool, TABLES * entries, sizeof *room);
    if (pool.failed ||
        (solver->board.constrained && !problem_refute(plan->problem, &solver->refutation))) {
        pool_free(pool);
        return null_for_no_memory(error);
    }
    for (size_t colour = WHITE; colour <= BLACK; colour++) {
        solver->tables[colour].odds = catalogue->odds;
        solver->tables[colour].evens = catalogue->evens;
        solver->tables[colour].entries = room + 2 * colour * entries;
        solver->tables[colour].next_entries = solver->tables[colour].entries + entries;
    }
    solver->pool = pool;
    return solver;
}

void colours_solver_free(void *solver)
{
    pool_free(((struct colours_solver *)solver)->pool);
}

/* The labels and sets of a sum are their own mirror images, with the same weights. Upside down, a
 * chain runs backwards. So do the labels, which puts each in another lane and searches others. */
void solver_turn_sum(struct colours_solver *solver, size_t row_sets, size_t labels)
{
    for (size_t i = 0; i < row_sets; i++)
        solver->row_sets[i].white = colour_in_image(&solver->board, solver->row_sets[i].white);
    if (solver->board.image != BOARD_UPSIDE_DOWN)
        return;
    for (size_t i = 0; i < row_sets / 2; i++) {
        struct row_set first = solver->row_sets[i];
        solver->row_sets[i] = solver->row_sets[row_sets - 1 - i];
        solver->row_sets[row_sets - 1 - i] = first;
    }
    for (size_t i = 0; i < labels / 2; i++) {
        uint16_t first = solver->labels[i];
        solver->labels[i] = solver->labels[labels - 1 - i];
        solver->labels[labels - 1 - i] = first;
    }
}

/* Entries have 16 bits, which keeps the lanes narrow. The rare larger one is counted by itself. */
uint64_t solver_entry(struct colours_solver *solver, int colour, size_t label, size_t set)
{
    const struct colour_table *table = &solver->tables[colour];
    uint16_t entry = table_row(table, label)[set];
    if (entry != ENTRY_TOO_LARGE)
        return entry;
    struct row_order order = colour_row_order(&solver->board, table->colour);
    return backtrack_entry(solver->filler.search, &order, table->labels[label], table->sets[set]);
}

uint64_t solver_plain_product(struct colours_solver *solver, size_t label, const uint8_t *weights)
{
    const uint16_t *white = table_row(&solver->tables[WHITE], label);
    const uint16_t *black = table_row(&solver->tables[BLACK], label);
    uint64_t sum = 0;
    for (size_t set = 0; set < solver->tables[WHITE].set_count; set++)
        if (weights[set] && white[set] && black[set])
            sum += weights[set] * solver_entry(solver, WHITE, label, set) *
                   solver_entry(solver, BLACK, label, set);
    return sum;
}
