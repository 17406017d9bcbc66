/* The tables hold a range of labels at a time, and each range goes through all the row sets. A
 * colour that is only shifted from one row set to the next keeps its table. */
#include "methods/colours/solver.h"

#include "base/macros.h"
#include "methods/colours/recount.h"
#include "methods/colours/schedule.h"

#include <assert.h>

/* The first two are the largest entry of each colour, whose tables may be filled in different ways.
 */
enum { RANDOM_ENTRY = BLACK + 1, ENTRY_CLAIMS, BOARD_CLAIMS = 2 };

/* One sum in progress, with the entries that will be counted again at its end. */
struct summation {
    struct colours_solver *solver;
    const struct product_sum *sum;
    uint64_t total, random;
    bool products_differ;
    uint64_t rows_done, random_row, rows_with_boards;
    struct claim entries[ENTRY_CLAIMS], boards[BOARD_CLAIMS];
};

/* Entries have 16 bits, which keeps the lanes narrow. The rare larger one is counted by itself. */
static uint64_t exact_entry(struct colours_solver *solver, int colour, size_t label, size_t set)
{
    const struct colour_table *table = &solver->tables[colour];
    uint16_t entry = table_row(table, label)[set];
    if (entry != ENTRY_TOO_LARGE)
        return entry;
    struct row_order order = colour_row_order(table->colour);
    return backtrack_entry(solver->filler.search, &order, table->labels[label], table->sets[set]);
}

static struct claim claim_of(struct colours_solver *solver, struct colour white, int colour,
                             size_t label, size_t set)
{
    const struct colour_table *table = &solver->tables[colour];
    return (struct claim){colour_of(solver->n, white, colour),
                          set_of_halves(table->labels[label], table->sets[set]),
                          exact_entry(solver, colour, label, set)};
}

/* The row's last place if the entry is not in it, which only a faulty kernel can say. */
static size_t place_of(const struct colour_table *table, size_t label, uint16_t entry)
{
    size_t place = 0;
    while (place + 1 < table->set_count && table_row(table, label)[place] != entry)
        place++;
    return place;
}

static void choose_entries(struct summation *work, struct colour white, size_t label,
                           struct row_product product, bool is_random_row)
{
    struct colours_solver *solver = work->solver;
    for (int colour = WHITE; colour <= BLACK; colour++)
        if (product.largest[colour] > work->entries[colour].count)
            work->entries[colour] =
                claim_of(solver, white, colour, label,
                         place_of(&solver->tables[colour], label, product.largest[colour]));
    if (is_random_row) {
        int colour = (int)random_below(&work->random, 2);
        size_t set = random_below(&work->random, work->sum->sets.count);
        work->entries[RANDOM_ENTRY] = claim_of(solver, white, colour, label, set);
    }
}

/* Keeps random rows that have boards. Of each it takes the entry with fewest, for the time's sake.
 */
static void choose_boards(struct summation *work, struct colour white, size_t label)
{
    struct colours_solver *solver = work->solver;
    uint64_t place = work->rows_with_boards++;
    if (place >= BOARD_CLAIMS)
        place = random_below(&work->random, work->rows_with_boards);
    if (place >= BOARD_CLAIMS)
        return;
    work->boards[place].count = UINT64_MAX;
    for (size_t set = 0; set < work->sum->sets.count; set++) {
        struct claim claim = claim_of(solver, white, WHITE, label, set);
        claim.count *= exact_entry(solver, BLACK, label, set);
        if (claim.count && claim.count < work->boards[place].count)
            work->boards[place] = claim;
    }
}

static uint64_t exact_product(struct colours_solver *solver, size_t label, const uint8_t *weights)
{
    const uint16_t *white = table_row(&solver->tables[WHITE], label);
    const uint16_t *black = table_row(&solver->tables[BLACK], label);
    uint64_t sum = 0;
    for (size_t set = 0; set < solver->tables[WHITE].set_count; set++)
        if (weights[set] && white[set] && black[set])
            sum += weights[set] * exact_entry(solver, WHITE, label, set) *
                   exact_entry(solver, BLACK, label, set);
    return sum;
}

static void multiply_tables(struct summation *work, struct row_set row_set)
{
    struct colours_solver *solver = work->solver;
    const struct colour_table *tables = solver->tables;
    size_t sets = work->sum->sets.count;
    struct sampled_loop loop =
        sampling_begin(&solver->sampling, tables->label_count / SAMPLED_ROWS);
    for (size_t label = loop.first; label < tables->label_count && pace(&solver->pacer, sets / 8);
         label += loop.stride) {
        const uint8_t *weights = work->sum->weights(solver, work->sum, tables->labels[label]);
        struct row_product product = solver->filler.kernel->multiply(
            table_row(&tables[WHITE], label), table_row(&tables[BLACK], label), weights, sets);
        if (solver->sampling.on)
            continue;
        if (MAX(product.largest[WHITE], product.largest[BLACK]) == ENTRY_TOO_LARGE)
            product.sum = exact_product(solver, label, weights);
        /* Random rows are often empty, so the kernel's product is also checked where it is not. */
        bool is_random_row = work->rows_done++ == work->random_row;
        if (is_random_row || (product.sum && !work->total))
            work->products_differ |= product.sum != exact_product(solver, label, weights);
        work->total += row_set.weight * product.sum;
        choose_entries(work, row_set.white, label, product, is_random_row);
        if (solver->audit && product.sum)
            choose_boards(work, row_set.white, label);
    }
    sampling_end(&solver->sampling, loop);
}

static void choose_sets(struct colours_solver *solver, const struct product_sum *sum)
{
    int evens = solver->catalogue->evens;
    for (int colour = WHITE; colour <= BLACK; colour++)
        table_choose_sets(&solver->tables[colour], sum->sets, colour ? set_of_all(evens) : 0, evens,
                          sum->whole_keys && !solver->audit);
}

/* The ranges are about equal, and each ends where the key changes. */
static struct set_list next_labels(const struct colours_solver *solver, struct set_list *rest)
{
    const uint16_t *key = solver->catalogue->key, *at = rest->at;
    size_t most = solver->most_labels, ranges = (rest->count + most - 1) / most;
    size_t count = MIN(rest->count / ranges + 2 * HALF_MAX_LINES, MIN(rest->count, most));
    while (count < rest->count && key[at[count]] == key[at[count - 1]])
        count--;
    assert(count);
    *rest = (struct set_list){at + count, rest->count - count};
    return (struct set_list){at, count};
}

/* An audit shares no table and copies no entry, so it does not rest on the reasons for either. */
static void begin_range(struct colours_solver *solver, const struct product_sum *sum,
                        struct set_list labels, struct schedule *schedule)
{
    int odds = solver->catalogue->odds;
    for (int colour = WHITE; colour <= BLACK; colour++)
        table_choose_labels(&solver->tables[colour], labels, colour ? set_of_all(odds) : 0, odds,
                            solver->catalogue->evens);
    schedule_plan(schedule, sum->row_sets, sum->row_set_count, !solver->audit, solver->tables,
                  &solver->filler);
}

bool sum_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *total,
                  struct error *error)
{
    if (!pace(&solver->pacer, 1) || !sum->row_set_count || !sum->labels.count)
        return !solver->pacer.stopped;
    struct summation work = {.solver = solver, .sum = sum};
    work.random = (uint64_t)sum->row_sets->white.rows << 17 | (uint64_t)sum->labels.at[0] << 1 |
                  solver->audit;
    work.random_row = random_below(&work.random, sum->row_set_count * sum->labels.count);
    choose_sets(solver, sum);
    for (struct set_list rest = sum->labels; rest.count && !solver->pacer.stopped;) {
        struct schedule schedule;
        begin_range(solver, sum, next_labels(solver, &rest), &schedule);
        for (size_t i = 0; i < sum->row_set_count && !solver->pacer.stopped; i++) {
            for (int colour = WHITE; colour <= BLACK; colour++)
                table_take_step(&solver->tables[colour], schedule.steps[i][colour],
                                &solver->filler);
            multiply_tables(&work, schedule.row_sets[i]);
        }
    }
    if (work.products_differ && !solver->pacer.stopped)
        return FAIL(error, STATUS_CHECK_FAILED,
                    "the kernel and a plain loop multiply two rows differently");
    /* Where every entry is 0, none is the largest. */
    for (int i = 0; i < ENTRY_CLAIMS; i++)
        if ((work.entries[i].count || i == RANDOM_ENTRY) &&
            !recount_placements(work.entries[i], &solver->pacer, error))
            return false;
    for (uint64_t i = 0; i < MIN(work.rows_with_boards, BOARD_CLAIMS); i++)
        if (!recount_boards(solver->n, work.boards[i], &solver->pacer, error))
            return false;
    *total += work.total;
    return !solver->pacer.stopped;
}

/* ---- Estimates */

/* Up to here a whole task is as quick as a sample of a larger one. */
enum { LARGEST_N_SAMPLED_WHOLE = 22, SAMPLED_ENTRIES = 24 };

static double sampled_count(struct colours_solver *solver, const struct product_sum *sum,
                            uint64_t *random)
{
    double count = 0;
    for (int i = 0; i < SAMPLED_ENTRIES; i++) {
        struct row_set row_set = sum->row_sets[random_below(random, sum->row_set_count)];
        uint32_t label = sum->labels.at[random_below(random, sum->labels.count)];
        size_t place = random_below(random, sum->sets.count);
        uint32_t set = sum->sets.at[place];
        double product = row_set.weight * sum->weights(solver, sum, label)[place];
        for (int colour = WHITE; colour <= BLACK && product > 0; colour++) {
            struct row_order order = colour_row_order(colour_of(solver->n, row_set.white, colour));
            product *= backtrack_entry(solver->filler.search, &order, label, set);
            label ^= set_of_all(solver->catalogue->odds);
            set ^= set_of_all(solver->catalogue->evens);
        }
        count += product;
    }
    return count / SAMPLED_ENTRIES * (double)(sum->row_set_count * sum->labels.count) *
           (double)sum->sets.count;
}

/* Fills one of each colour's tables, for one range of labels, and skips most of that. */
static double sampled_seconds(struct colours_solver *solver, const struct product_sum *sum)
{
    struct sampling *sampling = &solver->sampling;
    double start = sampling_clock(sampling);
    choose_sets(solver, sum);
    double once = sampling_clock(sampling) - start, for_range = 0;

    const uint16_t *chosen = sum->labels.at + random_below(&sampling->random, sum->labels.count);
    struct set_list rest = sum->labels, range = next_labels(solver, &rest);
    while (rest.at <= chosen)
        range = next_labels(solver, &rest);
    struct schedule schedule;
    begin_range(solver, sum, range, &schedule);
    for (int colour = WHITE; colour <= BLACK; colour++) {
        size_t tables = 0, row_set = 0;
        for (size_t i = 0; i < sum->row_set_count; i++)
            if (route_searches(schedule.steps[i][colour].route) &&
                !random_below(&sampling->random, ++tables))
                row_set = i;
        start = sampling_clock(sampling);
        table_take_step(&solver->tables[colour], schedule.steps[row_set][colour], &solver->filler);
        for_range += (sampling_clock(sampling) - start) * (double)tables;
    }
    start = sampling_clock(sampling);
    multiply_tables(&(struct summation){.solver = solver, .sum = sum}, sum->row_sets[0]);
    for_range += (sampling_clock(sampling) - start) * (double)sum->row_set_count;
    return once + for_range * (double)sum->labels.count / (double)range.count;
}

bool sample_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *random,
                     struct sample *sample, struct error *error)
{
    if (solver->n <= LARGEST_N_SAMPLED_WHOLE || !sum->row_set_count || !sum->labels.count) {
        uint64_t total = 0;
        double start = clock_now();
        bool whole = sum_products(solver, sum, &total, error);
        sample->count += (double)total;
        sample->seconds += clock_now() - start;
        return whole;
    }
    sample->count += sampled_count(solver, sum, random);
    solver->sampling = (struct sampling){.on = true, .random = random_next(random)};
    sample->seconds += sampled_seconds(solver, sum);
    solver->sampling.on = false;
    return !solver->pacer.stopped;
}
