/* The tables of the colours method under the weights of the ColorSplit paper (section 5), whose
 * partial sums are published. Its chunk I is shard I/4096 here. See docs/methods.md. */
#include "base/memory.h"
#include "methods/colours/products.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BITS = 12, MOST_TASK_BITS = 8 };

/* A task is this many consecutive row sets, read as numbers. */
static int task_bits(int n)
{
    return MIN(MAX(n - CHUNK_BITS, 0), MOST_TASK_BITS);
}

static int chunk_bits(int n)
{
    return MIN(n, CHUNK_BITS);
}

static void *new_splitter(struct plan *plan, const struct control *control, struct error *error)
{
    (void)control;
    int *n = memory_zeroed(1, sizeof *n);
    if (!n)
        return null_for_no_memory(error);
    *n = plan->problem->n;
    plan->depth = *n / 2;
    plan->tasks = UINT64_C(1) << (*n - task_bits(*n));
    return n;
}

static void seek(void *splitter, uint64_t number, struct task *task)
{
    int n = *(int *)splitter;
    uint64_t chunk = number & set_of_all(chunk_bits(n)), slice = number >> chunk_bits(n);
    uint32_t first = (uint32_t)(chunk << (n - chunk_bits(n)) | slice << task_bits(n));
    task->size = sizeof first;
    memcpy(task->data, &first, sizeof first);
}

static uint32_t least_half(int n, uint32_t half)
{
    uint32_t image = n % 2 ? set_reversed(half, n / 2) : half ^ set_of_all(n / 2);
    return MIN(half, image);
}

/* The same for a set and for its images under the flips of the board. Its upper 32 bits are the
 * least_half of a half. */
static uint64_t key_of(int n, uint32_t odd, uint32_t even)
{
    uint64_t mirrored = set_reversed(even, n - n / 2), one, other;
    if (n % 2) {
        one = (uint64_t)odd << 32 | even;
        other = (uint64_t)set_reversed(odd, n / 2) << 32 | mirrored;
    } else {
        one = (uint64_t)least_half(n, odd) << 32 | least_half(n, (uint32_t)mirrored);
        other = one << 32 | one >> 32;
    }
    return MIN(one, other);
}

static const uint8_t *weights(struct colours_solver *solver, const struct product_sum *sum,
                              uint32_t label)
{
    for (size_t i = 0; i < sum->sets.count; i++) {
        uint64_t key = key_of(solver->n, label, sum->sets.at[i]);
        solver->weights[0][i] = (uint8_t)((key >= sum->own_key) + (key > sum->own_key));
    }
    return solver->weights[0];
}

/* How many row sets this one stands for: 0 unless it is balanced and the least of its images. */
static unsigned weight_of_rows(int n, uint32_t rows)
{
    if (set_size(set_even_half(rows)) != set_size(set_odd_half(rows)) + n % 2)
        return 0;
    uint32_t reversed = set_reversed(rows, n), all = set_of_all(n);
    uint32_t images[] = {reversed, rows ^ all, reversed ^ all};
    unsigned flips = n % 2 ? 2 : 4, equal = 1;
    for (unsigned i = 0; i + 1 < flips; i++) {
        if (images[i] < rows)
            return 0;
        equal += images[i] == rows;
    }
    return flips / equal;
}

static struct product_sum sum_of_rows(struct colours_solver *solver, uint32_t rows)
{
    int n = solver->n;
    uint32_t odd = set_odd_half(rows), even = set_even_half(rows);
    solver->row_sets[0] = (struct row_set){{rows, 0}, weight_of_rows(n, rows)};
    struct product_sum sum = {
        .row_sets = solver->row_sets,
        .row_set_count = 1,
        .labels = {solver->labels, 0},
        .sets = {solver->sets, 0},
        .weights = weights,
        .own_key = key_of(n, odd, even),
    };
    struct set_list labels = solver->catalogue.odd[set_size(odd)];
    for (size_t i = 0; i < labels.count; i++)
        if (least_half(n, labels.at[i]) >= sum.own_key >> 32)
            solver->labels[sum.labels.count++] = labels.at[i];
    struct set_list sets = solver->catalogue.even[set_size(even)];
    for (size_t i = 0; i < sets.count; i++)
        if (n % 2 || least_half(n, set_reversed(sets.at[i], n / 2)) >= sum.own_key >> 32)
            solver->sets[sum.sets.count++] = sets.at[i];
    solver_turn_sum(solver, 1, sum.labels.count);
    return sum;
}

/* Says how many of the task's row sets count. */
static size_t rows_of_task(int n, const struct task *task, uint32_t *rows)
{
    uint32_t first;
    memcpy(&first, task->data, sizeof first);
    size_t count = 0;
    for (uint32_t i = 0; i < 1U << task_bits(n); i++)
        if (weight_of_rows(n, first + i))
            rows[count++] = first + i;
    return count;
}

static bool count(void *opaque, const struct task *task, const struct control *control,
                  struct task_result *result, struct error *error)
{
    struct colours_solver *solver = opaque;
    colours_solver_begin(solver, control);
    uint32_t rows[1 << MOST_TASK_BITS];
    *result = (struct task_result){0};
    for (size_t i = rows_of_task(solver->n, task, rows); i--;) {
        struct product_sum sum = sum_of_rows(solver, rows[i]);
        if (!sum_products(solver, &sum, &result->subtotal, error))
            return false;
    }
    return pace(&solver->pacer, 1);
}

static bool sample(void *opaque, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *guess, struct error *error)
{
    struct colours_solver *solver = opaque;
    colours_solver_begin(solver, control);
    uint32_t rows[1 << MOST_TASK_BITS];
    size_t choices = rows_of_task(solver->n, task, rows);
    *guess = (struct sample){0};
    if (!choices)
        return pace(&solver->pacer, 1);
    struct product_sum sum = sum_of_rows(solver, rows[random_below(&seed, choices)]);
    bool whole = sample_products(solver, &sum, &seed, guess, error);
    guess->count *= (double)choices;
    guess->seconds *= (double)choices;
    return whole;
}

const struct method colorsplit_method = {
    .name = "colorsplit",
    .numbering = 1,
    .scale = 1,
    .max_n = COLOURS_MAX_N,
    .symmetry = SYMMETRY_ALWAYS,
    .kernels = COLOURS_KERNELS,
    .has_routes = true,
    .new_splitter = new_splitter,
    .free_splitter = free,
    .seek = seek,
    .new_solver = colours_solver_new,
    .free_solver = colours_solver_free,
    .count = count,
    .sample = sample,
};
