#include "colours_kit.h"

#include "suite.h"

struct colours_solver *colours_solver_for(int n, enum instruction_set kernel, size_t memory)
{
    static struct problem problems[COLOURS_MAX_N + 1];
    static struct plan plans[COLOURS_MAX_N + 1];
    problems[n].n = n;
    plans[n] = (struct plan){.problem = &problems[n], .method = &colours_method, .symmetry = true};
    struct colours_solver *solver = solver_for(&plans[n], kernel, memory);
    colours_solver_begin(solver, NULL);
    return solver;
}

/* The even rows go first, since they share their columns: that keeps the search small. */
static uint64_t completions(const struct colours_board *board, struct colour colour,
                            uint32_t columns, uint64_t sums, uint64_t differences)
{
    if (!colour.rows)
        return !columns;
    uint32_t even_rows = colour.rows & 0x55555555;
    int row = __builtin_ctz(even_rows ? even_rows : colour.rows);
    colour.rows ^= 1U << row;
    uint64_t count = 0;
    for (uint32_t rest = columns & 0x55555555U << (row + colour.parity) % 2; rest;
         rest &= rest - 1) {
        int column = __builtin_ctz(rest);
        uint64_t sum = UINT64_C(1) << (row + column);
        uint64_t difference = UINT64_C(1) << (32 + row - column);
        if (!(sums & sum) && !(differences & difference) && !(board->closed[row] >> column & 1))
            count += completions(board, colour, columns ^ 1U << column, sums | sum,
                                 differences | difference);
    }
    return count;
}

uint64_t plain_entry(struct colour colour, uint32_t columns)
{
    return plain_entry_on(&(struct colours_board){0}, colour, columns);
}

uint64_t plain_entry_on(const struct colours_board *board, struct colour colour, uint32_t columns)
{
    return completions(board, colour, columns, 0, 0);
}
