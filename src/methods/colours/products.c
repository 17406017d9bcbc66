/* The tables hold a range of labels at a time, and each range goes through all the row sets. A
 * colour that is only shifted from one row set to the next keeps its table. */
#include "methods/colours/products.h"

#include "base/macros.h"

#include <assert.h>

uint64_t products_of_tables(struct colours_solver *solver, const struct product_sum *sum,
                            struct self_check *check)
{
    const struct colour_table *tables = solver->tables;
    size_t sets = sum->sets.count;
    uint64_t total = 0;
    struct sampled_loop loop =
        sampling_begin(&solver->sampling, tables->label_count / SAMPLED_ROWS);
    for (size_t label = loop.first; label < tables->label_count && pace(&solver->pacer, sets / 8);
         label += loop.stride) {
        const uint8_t *weights = sum->weights(solver, sum, tables->labels[label]);
        struct row_product product = solver->filler.kernel->multiply(
            table_row(&tables[WHITE], label), table_row(&tables[BLACK], label), weights, sets);
        if (!check)
            continue;
        if (MAX(product.largest[WHITE], product.largest[BLACK]) == ENTRY_TOO_LARGE)
            product.sum = solver_plain_product(solver, label, weights);
        self_check_row(check, label, weights, product);
        total += product.sum;
    }
    sampling_end(&solver->sampling, loop);
    return total;
}

/* The plain route copies no entry and shares no table, so it rests on the reasons for neither. */
void products_begin(struct colours_solver *solver, const struct product_sum *sum)
{
    for (int which = WHITE; which <= BLACK; which++) {
        struct colour squares = {set_of_all(solver->n), sum->row_sets->white.parity ^ which};
        bool copies = sum->whole_keys && solver->route != ROUTE_PLAIN &&
                      colour_is_open(&solver->board, squares);
        table_choose_sets(&solver->tables[which], sum->sets, which == BLACK, copies);
    }
}

/* The ranges are about equal, and each ends where the key changes. */
struct set_list products_next_range(const struct colours_solver *solver, struct set_list *rest)
{
    const uint16_t *key = solver->catalogue.key, *at = rest->at;
    size_t most = solver->most_labels, ranges = (rest->count + most - 1) / most;
    size_t count = MIN(rest->count / ranges + 2 * HALF_MAX_LINES, MIN(rest->count, most));
    while (count < rest->count && key[at[count]] == key[at[count - 1]])
        count--;
    assert(count);
    *rest = (struct set_list){at + count, rest->count - count};
    return (struct set_list){at, count};
}

void products_begin_range(struct colours_solver *solver, const struct product_sum *sum,
                          struct set_list labels, struct itinerary *itinerary)
{
    for (int colour = WHITE; colour <= BLACK; colour++)
        table_choose_labels(&solver->tables[colour], labels, colour == BLACK);
    itinerary_plan(itinerary, sum->row_sets, sum->row_set_count, solver->route != ROUTE_PLAIN,
                   solver->tables, &solver->filler);
}

bool sum_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *total,
                  struct error *error)
{
    if (!pace(&solver->pacer, 1) || product_sum_is_empty(sum))
        return !solver->pacer.stopped;
    struct self_check check = self_check_begin(solver, sum);
    uint64_t own = 0;
    products_begin(solver, sum);
    for (struct set_list rest = sum->labels; rest.count && !solver->pacer.stopped;) {
        struct itinerary itinerary;
        products_begin_range(solver, sum, products_next_range(solver, &rest), &itinerary);
        for (size_t i = 0; i < sum->row_set_count && !solver->pacer.stopped; i++) {
            for (int colour = WHITE; colour <= BLACK; colour++)
                table_take_step(&solver->tables[colour], itinerary.steps[i][colour],
                                &solver->filler);
            own += itinerary.row_sets[i].weight * products_of_tables(solver, sum, &check);
        }
    }
    if (!self_check_end(&check, error))
        return false;
    *total += own;
    return !solver->pacer.stopped;
}
