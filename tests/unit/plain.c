#include "plain.h"

#include "system/alloc.h"

#include <stdlib.h>

struct plain {
    int n;
    bool *open, *column_used, *sum_used, *difference_used;
    uint32_t *columns;
    void (*found)(void *, const uint32_t *);
    void *context;
};

static uint64_t fill_from(struct plain *plain, int row)
{
    int n = plain->n;
    if (row == n) {
        if (plain->found)
            plain->found(plain->context, plain->columns);
        return 1;
    }
    uint64_t count = 0;
    for (int column = 0; column < n; column++) {
        bool *in_column = &plain->column_used[column], *in_sum = &plain->sum_used[row + column];
        bool *in_difference = &plain->difference_used[row - column + n];
        if (!plain->open[row * n + column] || *in_column || *in_sum || *in_difference)
            continue;
        *in_column = *in_sum = *in_difference = true;
        plain->columns[row] = (uint32_t)column;
        count += fill_from(plain, row + 1);
        *in_column = *in_sum = *in_difference = false;
    }
    return count;
}

bool problem_has_queen(const struct problem *problem, struct square square)
{
    if (problem->queens)
        return problem->queens[problem_word_of(problem->n, square)] >> square.column % 64 & 1;
    return sparse_set_next(&problem->sparse_queens, square.row, square.column) == square.column;
}

uint64_t plain_solve(const struct problem *problem, void (*found)(void *, const uint32_t *),
                     void *context)
{
    int n = problem->n;
    size_t size = (size_t)n;
    bool *flags = alloc_zeroed(size * size + 5 * size, sizeof *flags);
    struct plain plain = {
        .n = n,
        .column_used = flags,
        .sum_used = flags + size,
        .difference_used = flags + 3 * size,
        .open = flags + 5 * size,
        .columns = alloc_zeroed(size, sizeof *plain.columns),
        .found = found,
        .context = context,
    };
    for (int i = 0; i < n * n; i++)
        plain.open[i] = !problem_is_blocked(problem, (struct square){i / n, i % n});
    for (int given = 0; given < n * n; given++) {
        if (!problem_has_queen(problem, (struct square){given / n, given % n}))
            continue;
        for (int i = 0; i < n * n; i++) {
            int down = abs(i / n - given / n), across = abs(i % n - given % n);
            if (i != given && (!down || !across || down == across))
                plain.open[i] = false;
        }
    }
    uint64_t count = fill_from(&plain, 0);
    free(plain.columns);
    free(flags);
    return count;
}
