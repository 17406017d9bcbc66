/* Guesses at a sum of products from a few of its entries and a part of its work. */
#include "methods/colours/products.h"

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
            struct row_order order =
                colour_row_order(&solver->board, colour_of(solver->n, row_set.white, colour));
            product *= backtrack_entry(solver->filler.search, &order, label, set);
            label ^= set_of_all(solver->catalogue.odds);
            set ^= set_of_all(solver->catalogue.evens);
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
    products_begin(solver, sum);
    double once = sampling_clock(sampling) - start, for_range = 0;

    const uint16_t *chosen = sum->labels.at + random_below(&sampling->random, sum->labels.count);
    struct set_list rest = sum->labels, range = products_next_range(solver, &rest);
    while (rest.at <= chosen)
        range = products_next_range(solver, &rest);
    struct itinerary itinerary;
    products_begin_range(solver, sum, range, &itinerary);
    for (int colour = WHITE; colour <= BLACK; colour++) {
        size_t tables = 0, row_set = 0;
        for (size_t i = 0; i < sum->row_set_count; i++)
            if (filling_searches(itinerary.steps[i][colour].filling) &&
                !random_below(&sampling->random, ++tables))
                row_set = i;
        start = sampling_clock(sampling);
        table_take_step(&solver->tables[colour], itinerary.steps[row_set][colour], &solver->filler);
        for_range += (sampling_clock(sampling) - start) * (double)tables;
    }
    start = sampling_clock(sampling);
    products_of_tables(solver, sum, NULL);
    for_range += (sampling_clock(sampling) - start) * (double)sum->row_set_count;
    return once + for_range * (double)sum->labels.count / (double)range.count;
}

bool sample_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *random,
                     struct sample *sample, struct error *error)
{
    if (solver->n <= LARGEST_N_SAMPLED_WHOLE || product_sum_is_empty(sum)) {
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
