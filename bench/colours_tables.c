/* Samples the tables of random tasks of the colours method, and prints a line for each:
 *   QUEENS FILLING TIMES SECONDS TERM...
 * The whole count has about TIMES such tables, over the number of tasks drawn, which the last line
 * gives. The terms are those of colours/cost.h. The last argument forces a filling on every table
 * that can take it; `both` prints a line for each, of the tables that can take both. */
#include "methods/colours/cost.h"
#include "methods/colours/products.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum choice { BY_MODEL, ALL_LANES, ALL_BACKTRACK, BOTH, CHOICES };
static const char *const choice_names[CHOICES] = {"model", "lanes", "backtrack", "both"};
static const char *const filling_names[] = {
    [FILL_BACKTRACK] = "backtrack", [FILL_LANES] = "lanes", [FILL_FORK] = "fork"};

static enum choice choice;
static double tasks, times[2];
static struct colour_table *tables;

/* The linker chooses these names. */
void real_begin_range(struct colours_solver *solver, const struct product_sum *sum,
                      struct set_list labels,
                      struct itinerary *itinerary) __asm__("__real_products_begin_range");
void wrap_begin_range(struct colours_solver *solver, const struct product_sum *sum,
                      struct set_list labels,
                      struct itinerary *itinerary) __asm__("__wrap_products_begin_range");
void real_take_step(struct colour_table *table, struct table_step step,
                    const struct table_filler *filler) __asm__("__real_table_take_step");
void wrap_take_step(struct colour_table *table, struct table_step step,
                    const struct table_filler *filler) __asm__("__wrap_table_take_step");

void wrap_begin_range(struct colours_solver *solver, const struct product_sum *sum,
                      struct set_list labels, struct itinerary *itinerary)
{
    real_begin_range(solver, sum, labels, itinerary);
    tables = solver->tables;
    for (int colour = WHITE; colour <= BLACK; colour++) {
        times[colour] = 0;
        for (size_t i = 0; i < itinerary->count; i++) {
            struct table_step *step = &itinerary->steps[i][colour];
            if (choice != BY_MODEL && step->filling != FILL_KEPT)
                step->filling = choice != ALL_BACKTRACK && can_use_lanes(step->colour)
                                    ? FILL_LANES
                                    : FILL_BACKTRACK;
            if (filling_searches(step->filling))
                times[colour] += tasks * (double)sum->labels.count / (double)labels.count;
        }
    }
}

static void print_step(struct colour_table *table, struct table_step step,
                       const struct table_filler *filler)
{
    double start = sampling_clock(filler->sampling), terms[COST_TERMS];
    real_take_step(table, step, filler);
    printf("%d %s %g %g", set_size(step.colour.rows), filling_names[step.filling],
           times[table - tables], sampling_clock(filler->sampling) - start);
    cost_terms(filler->board, table_shape_of(table, filler), step.colour, terms);
    for (int term = 0; term < COST_TERMS; term++)
        printf(" %g", terms[term]);
    putchar('\n');
}

void wrap_take_step(struct colour_table *table, struct table_step step,
                    const struct table_filler *filler)
{
    if (choice == BOTH && step.filling != FILL_LANES)
        return;
    print_step(table, step, filler);
    step.filling = FILL_BACKTRACK;
    if (choice == BOTH)
        print_step(table, step, filler);
}

int main(int argc, char **argv)
{
    const struct method *method = &colours_method;
    long n = argc == 5 ? strtol(argv[1], NULL, 10) : 0;
    while (n && choice < CHOICES && strcmp(argv[4], choice_names[choice]) != 0)
        choice++;
    if (n < 23 || n > method->max_n || choice == CHOICES) {
        fputs("usage: colours_tables N SECONDS KERNEL model|lanes|backtrack|both\n"
              "N is from 23 to 32, since smaller boards are not sampled.\n",
              stderr);
        return STATUS_USAGE;
    }
    struct problem problem = {.n = (int)n};
    struct plan plan = {&problem, method, true, .depth = DEPTH_DEFAULT};
    struct solver_settings settings = {
        .kernel = method_kernel(method, instruction_sets_here(), argv[3]),
        .memory = DEFAULT_MEMORY,
    };
    struct error error = {0};
    void *splitter = method->new_splitter(&plan, NULL, &error);
    void *solver = splitter ? method->new_solver(&plan, &settings, &error) : NULL;
    tasks = (double)plan.tasks;
    uint64_t seed = 1;
    long drawn = 0;
    bool ok = solver;
    for (double end = clock_now() + strtod(argv[2], NULL); ok && clock_now() < end; drawn++) {
        struct task task;
        method->seek(splitter, random_below(&seed, plan.tasks), &task);
        ok = method->sample(solver, &task, NULL, random_next(&seed), &(struct sample){0}, &error);
    }
    if (ok)
        printf("%ld\n", drawn);
    else
        fprintf(stderr, "colours_tables: %s\n", error.message);
    method->free_solver(solver);
    method->free_splitter(splitter);
    return ok ? STATUS_OK : STATUS_SYSTEM;
}
