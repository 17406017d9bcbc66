/* The colours method: queens on white and on black squares never share a diagonal, so the count is
 * a sum of products of two tables. See docs/methods.md. */
#include "base/memory.h"
#include "methods/colours/solver.h"

#include <string.h>

/* Shards of large boards have always printed their subtotals in thirds. */
enum { THIRDS = 3 };

enum { SMALLEST_N_PREFERRED = 19 };

static int preference(const struct plan_request *request)
{
    return request->problem->n >= SMALLEST_N_PREFERRED ? 4 : 0;
}

static void *new_splitter(struct plan *plan, const struct control *control, struct error *error)
{
    struct pacer pacer = {.control = control};
    struct colours_numbering *numbering = colours_numbering_new(plan->problem->n, &pacer);
    if (!numbering && pacer.stopped)
        error_set(error, STATUS_STOPPED, "stopped");
    if (!numbering)
        return pacer.stopped ? NULL : null_for_no_memory(error);
    plan->depth = plan->problem->n / 2;
    plan->tasks = colours_task_count(numbering);
    return numbering;
}

static void free_splitter(void *splitter)
{
    colours_numbering_free(splitter);
}

static void seek(void *splitter, uint64_t number, struct task *task)
{
    struct colours_task colours = colours_task_at(splitter, number);
    task->size = sizeof colours;
    memcpy(task->data, &colours, sizeof colours);
}

static double weight(const void *splitter, uint64_t number)
{
    return colours_task_cost(splitter, number);
}

/* The transpose of a board swaps its rows and columns. So an entry counts twice if the key of its
 * columns is above that of the rows, once if they tie, and is left out if it is below. */
enum { LABEL_TIES, LABEL_ABOVE };

static const uint8_t *weights(struct colours_solver *solver, const struct product_sum *sum,
                              uint32_t label)
{
    return solver->weights[solver->catalogue->key[label] > sum->own_key ? LABEL_ABOVE : LABEL_TIES];
}

static struct product_sum sum_of_task(struct colours_solver *solver, const struct task *task)
{
    const struct set_catalogue *catalogue = solver->catalogue;
    struct colours_task own;
    memcpy(&own, task->data, sizeof own);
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
    return (struct product_sum){
        .row_sets = solver->row_sets,
        .row_set_count = colours_row_sets(solver->n, own, solver->row_sets),
        .labels = colours_labels(catalogue, own, solver->labels),
        .sets = {solver->sets, count},
        .whole_keys = true,
        .weights = weights,
        .own_key = own.key,
    };
}

static bool count(void *solver, const struct task *task, const struct control *control,
                  struct task_result *result, struct error *error)
{
    colours_solver_begin(solver, control);
    struct product_sum sum = sum_of_task(solver, task);
    uint64_t solutions = 0;
    if (!sum_products(solver, &sum, &solutions, error))
        return false;
    *result = (struct task_result){.subtotal = THIRDS * solutions};
    return true;
}

static bool sample(void *solver, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *guess, struct error *error)
{
    colours_solver_begin(solver, control);
    struct product_sum sum = sum_of_task(solver, task);
    *guess = (struct sample){0};
    bool whole = sample_products(solver, &sum, &seed, guess, error);
    guess->count *= THIRDS;
    return whole;
}

const struct method colours_method = {
    .name = "colours",
    .numbering = 1,
    .scale = THIRDS,
    .max_n = COLOURS_MAX_N,
    .symmetry = SYMMETRY_ALWAYS,
    .preference = preference,
    .kernels = COLOURS_KERNELS,
    .burn_in = {.n = 22, .n_if_long = 25, .tasks = 64, .repeats = 2},
    .new_splitter = new_splitter,
    .free_splitter = free_splitter,
    .seek = seek,
    .weight = weight,
    .new_solver = colours_solver_new,
    .free_solver = colours_solver_free,
    .count = count,
    .sample = sample,
};
