/* The numbered tasks of the colours method: see docs/methods.md. They never change. */
#ifndef METHODS_COLOURS_TASKS_H
#define METHODS_COLOURS_TASKS_H

#include "methods/colours/colour.h"
#include "methods/pacer.h"

struct colours_task {
    uint16_t key, even_rows;
    uint16_t part;
};

/* The rows of the white queens, counted so many times. Black has the other rows and squares. */
struct row_set {
    struct colour white;
    unsigned weight;
};

enum { MOST_ROW_SETS = 2 * HALF_MAX_LINES * HALF_MAX_LINES };

/* The chains of a task, one after another. Returns the number of row sets. On a constrained board
 * no set stands for its reversal, so both are there, and sets with a table alike are neighbours. */
size_t colours_row_sets(int n, bool constrained, struct colours_task task,
                        struct row_set *row_sets);

/* Nor does a set stand for its complement there. This turns a task into the rest of its class,
 * which has labels of another size, or is false if there is no rest. */
bool colours_complement(int n, struct colours_task *task);

/* The task's part of the labels whose key is at least `key`, in the catalogue's order, into an
 * array with room for all of a size. */
struct set_list colours_labels(const struct set_catalogue *catalogue, struct colours_task task,
                               uint32_t key, uint16_t *labels);

struct colours_numbering;

/* NULL without memory, or if the pacer stopped it. Released with free(). */
struct colours_numbering *colours_numbering_new(int n, bool constrained, struct pacer *pacer);

uint64_t colours_task_count(const struct colours_numbering *numbering);
struct colours_task colours_task_at(const struct colours_numbering *numbering, uint64_t number);

/* The method's `weight`: roughly in proportion to the task's time. */
double colours_task_cost(const void *numbering, uint64_t number);

#endif
