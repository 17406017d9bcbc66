#include "report/task_table.h"

#include "commands/draw.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 16 };

struct task_row {
    uint64_t task, subtotal; /* the task comes first, for compare_numbers */
    double seconds;
    int rank;
};

void task_table_add(void *context, const struct job_answer *answer)
{
    struct task_table *table = context;
    RESERVE(table->rows, table->capacity, table->count + 1);
    table->rows[table->count++] = (struct task_row){
        answer->answer.task, answer->answer.result.subtotal, answer->answer.seconds, answer->rank};
}

static void write_row(const struct task_row *row, const struct split *split, int base,
                      struct square *queens, struct text *csv)
{
    struct task task;
    unsigned weight;
    split->plan.method->seek(split->splitter, row->task, &task);
    int count = split->plan.method->task_queens(&task, queens, &weight);
    text_printf(csv, "%" PRIu64 ",\"", row->task);
    for (int i = 0; i < count; i++)
        text_printf(csv, "%s%d,%d", i ? " " : "", queens[i].row + base, queens[i].column + base);
    text_printf(csv, "\",%" PRIu64 ",%u,%d,%.6f\n", row->subtotal, weight, row->rank, row->seconds);
}

bool task_table_write(struct task_table *table, const struct split *split, int base,
                      struct output *output, struct error *error)
{
    if (table->count)
        qsort(table->rows, table->count, sizeof *table->rows, compare_numbers);
    struct square *queens = alloc_zeroed((size_t)split->plan.problem->n, sizeof *queens);
    struct text csv = {0};
    text_puts(&csv, "task,queens,count,weight,rank,seconds\n");
    bool ok = true;
    for (size_t i = 0; ok && i < table->count; i++) {
        write_row(&table->rows[i], split, base, queens, &csv);
        if (csv.length > CHUNK_BYTES)
            ok = output_flush(output, &csv, error);
    }
    free(queens);
    return ok && output_flush(output, &csv, error) && output_commit(output, error);
}
