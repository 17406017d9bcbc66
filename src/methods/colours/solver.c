/* Shares a solver's memory out among its tables and its lanes. */
#include "methods/colours/solver.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    OTHER_BYTES = 32 << 20, /* of the cap: the rest of the process, and our parts of fixed size */
    MOST_LABELS_OF_A_KEY = 4 * HALF_MAX_LINES,
    TABLES = 4, /* for each colour, one in use and one that a fork fills */
};

void *colours_solver_new(const struct plan *plan, const struct solver_settings *settings,
                         struct error *error)
{
    struct colours_solver *solver = memory_zeroed(1, sizeof *solver);
    struct set_catalogue *catalogue = solver ? set_catalogue_new(plan->problem->n) : NULL;
    if (!catalogue) {
        free(solver);
        return null_for_no_memory(error);
    }
    solver->n = catalogue->n;
    solver->catalogue = catalogue;
    solver->audit = settings->route == ROUTE_PLAIN;

    size_t row_length = table_longest_row(catalogue);
    size_t label_bytes = TABLES * row_length * sizeof(uint16_t);
    size_t bytes = settings->memory - MIN(settings->memory / 2, OTHER_BYTES);
    solver->most_labels =
        MIN(MAX(bytes / 3 / label_bytes, MOST_LABELS_OF_A_KEY), MOST_TABLE_LABELS);
    bytes -= MIN(bytes, solver->most_labels * label_bytes);

    const struct colours_kernel *kernel = plan->method->kernels[settings->kernel];
    solver->filler = (struct table_filler){
        .odds = catalogue->odds,
        .evens = catalogue->evens,
        .kernel = kernel,
        .search = backtracker_new(kernel, catalogue->evens, &solver->pacer),
        .lanes = lane_counter_new(kernel, row_length, bytes, &solver->pacer, &solver->sampling),
        .pacer = &solver->pacer,
        .sampling = &solver->sampling,
    };
    size_t entries =
        MIN(solver->most_labels, catalogue->odd[catalogue->odds / 2].count) * row_length;
    solver->entries = memory_zeroed(TABLES * entries, sizeof *solver->entries);
    if (solver->filler.search && solver->filler.lanes && solver->entries) {
        for (size_t colour = WHITE; colour <= BLACK; colour++) {
            solver->tables[colour].entries = solver->entries + 2 * colour * entries;
            solver->tables[colour].next_entries = solver->tables[colour].entries + entries;
        }
        return solver;
    }
    colours_solver_free(solver);
    return null_for_no_memory(error);
}

void colours_solver_free(void *opaque)
{
    struct colours_solver *solver = opaque;
    if (!solver)
        return;
    free(solver->catalogue);
    free(solver->filler.search);
    lane_counter_free(solver->filler.lanes);
    free(solver->entries);
    free(solver);
}
