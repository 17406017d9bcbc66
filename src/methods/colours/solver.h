/* Adds up white entries times black ones, for some row sets and some sets of columns. */
#ifndef METHODS_COLOURS_SOLVER_H
#define METHODS_COLOURS_SOLVER_H

#include "methods/colours/filling.h"
#include "methods/colours/tasks.h"

struct colours_solver {
    int n;
    bool audit;
    struct set_catalogue *catalogue;
    struct pacer pacer;
    struct sampling sampling;
    struct table_filler filler;
    size_t most_labels; /* that the tables hold at a time */
    struct colour_table tables[2];
    uint16_t *entries; /* of both */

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

/* These two and the kernels are a method's. */
void *colours_solver_new(const struct plan *plan, const struct solver_settings *settings,
                         struct error *error);
void colours_solver_free(void *opaque);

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

/* Adds to the total, and checks a few of the entries. False as a method's `count` is. */
bool sum_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *total,
                  struct error *error);

/* Adds guesses at what that would add and how long it would take. */
bool sample_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *random,
                     struct sample *sample, struct error *error);

#endif
