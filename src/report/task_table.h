/* The CSV file of --tasks: a row for each task of a count. */
#ifndef REPORT_TASK_TABLE_H
#define REPORT_TASK_TABLE_H

#include "commands/dispatch.h"
#include "system/output.h"

/* The rows wait in memory, since answers arrive in any order. */
enum { TASK_TABLE_MOST_TASKS = 10000000 };

/* Starts as {0}. The owner frees the rows. */
struct task_table {
    struct task_row *rows;
    size_t count, capacity;
};

/* A task_listener, whose context is the table. */
void task_table_add(void *context, const struct job_answer *answer);

/* In the order of the tasks, with squares that count from `base`. */
bool task_table_write(struct task_table *table, const struct split *split, int base,
                      struct output *output, struct error *error);

#endif
