/* One core's tables and working memory, and the sums that it is asked for. */
#ifndef METHODS_COLOURS_SOLVER_H
#define METHODS_COLOURS_SOLVER_H

#include "methods/colours/filling.h"
#include "methods/colours/tasks.h"
#include "problem/refuter.h"

struct colours_solver {
    struct pool pool; /* has the solver too */
    int n;
    enum route route;
    struct refutation refutation;
    struct colours_board board;
    struct set_catalogue catalogue;
    struct pacer pacer;
    struct sampling sampling;
    struct table_filler filler;
    size_t most_labels; /* that the tables hold at a time */
    struct colour_table tables[2];

    /* For the caller, to build a sum in. */
    struct row_set row_sets[MOST_ROW_SETS];
    uint16_t labels[MOST_SETS_OF_A_SIZE], sets[MOST_SETS_OF_A_SIZE];
    uint8_t weights[2][MOST_SETS_OF_A_SIZE];
};

/* The labels and sets are white's. They must be of the sizes that the rows need. */
struct product_sum {
    const struct row_set *row_sets;
    size_t row_set_count;
    struct set_list labels, sets;
    bool whole_keys; /* both lists hold all halves with each of their keys, and labels in order */

    /* How often each entry of the label counts. */
    const uint8_t *(*weights)(struct colours_solver *solver, const struct product_sum *sum,
                              uint32_t label);
    uint64_t own_key;
};

static inline bool product_sum_is_empty(const struct product_sum *sum)
{
    return !sum->row_set_count || !sum->labels.count || !sum->sets.count;
}

/* These two and the kernels are a method's. */
void *colours_solver_new(const struct plan *plan, const struct solver_settings *settings,
                         struct error *error);
void colours_solver_free(void *solver);

#define COLOURS_KERNELS                                                                            \
    {                                                                                              \
        [SIMD_AVX512BITALG] = IF_AVX512BITALG(&colours_avx512bitalg),                              \
        [SIMD_AVX512] = IF_AVX512(&colours_avx512), [SIMD_AVX2] = IF_AVX2(&colours_avx2),          \
        [SIMD_NEON] = IF_NEON(&colours_neon), [SIMD_PORTABLE] = &colours_portable,                 \
    }

/* Before each task. */
static inline void colours_solver_begin(struct colours_solver *solver,
                                        const struct control *control)
{
    solver->pacer = (struct pacer){.control = control, .work = WORK_PER_POLL};
}

/* Moves the row sets and labels that the caller has built to the solver's image of the board. */
void solver_turn_sum(struct colours_solver *solver, size_t row_sets, size_t labels);

/* An entry of a table at its full width, and the weighted product of two rows by a plain loop. */
uint64_t solver_entry(struct colours_solver *solver, int colour, size_t label, size_t set);
uint64_t solver_plain_product(struct colours_solver *solver, size_t label, const uint8_t *weights);

#endif
