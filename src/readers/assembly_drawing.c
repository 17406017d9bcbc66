/* Makes rows of marks, and boards of rows. */
#include "readers/assembly_parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { FAULT_SIZE = 200 };

static size_t rows_in_board(const struct assembly *assembly)
{
    int n = assembly->layout.n < 0 ? assembly->drawing[0].width : assembly->layout.n;
    return (size_t)MAX(n, 1);
}

static bool describe_bad_row(const struct drawn_row *row, size_t n, char *fault)
{
    if ((size_t)row->width != n)
        snprintf(fault, FAULT_SIZE, "the width of the row on line %" PRIu64 " is %d, not %zu",
                 row->line, row->width, n);
    else if (row->queens > 1)
        snprintf(fault, FAULT_SIZE, "%d queens attack each other along the row on line %" PRIu64,
                 row->queens, row->line);
    else if (!row->queens)
        snprintf(fault, FAULT_SIZE, "the row on line %" PRIu64 " has no queen", row->line);
    return (size_t)row->width != n || row->queens != 1;
}

void assembly_end_drawing(struct assembly *assembly, size_t count)
{
    if (!count)
        return;
    const struct drawn_row *rows = assembly->drawing;
    char fault[FAULT_SIZE];
    struct written_board board = {FORM_MARKS, rows->line, count, .size = (size_t)rows->width};
    RESERVE(assembly->drawn_columns.at, assembly->drawn_columns.capacity, count);
    board.columns = assembly->drawn_columns.at;
    for (size_t i = 0, n = rows_in_board(assembly); i < count; i++) {
        assembly->drawn_columns.at[i] = rows[i].column;
        if (!board.fault && describe_bad_row(&rows[i], n, fault))
            board.fault = fault;
    }
    assembly_hand_over(assembly, &board);
    assembly->drawn_count -= count;
    memmove(assembly->drawing, rows + count, assembly->drawn_count * sizeof *rows);
}

/* Blank lines may stand between rows as well as between boards. When a row comes after a full
 * board, that board ends at its widest gap, so a lost row spoils one board and not all the rest. */
void assembly_add_row(struct assembly *assembly, struct drawn_row row)
{
    row.gap = assembly->gap;
    assembly->gap = 0;
    if (assembly->drawn_count && assembly->drawn_count >= rows_in_board(assembly)) {
        size_t end = assembly->drawn_count;
        uint64_t widest = row.gap;
        for (size_t i = end - 1; i; i--)
            if (assembly->drawing[i].gap > widest)
                widest = assembly->drawing[end = i].gap;
        assembly_end_drawing(assembly, end);
    }
    if (assembly->drawn_count == assembly->drawn_capacity)
        RESERVE(assembly->drawing, assembly->drawn_capacity, assembly->drawn_count + 1);
    assembly->drawing[assembly->drawn_count++] = row;
}

void assembly_end_row(struct assembly *assembly)
{
    struct numbers *marks = &assembly->marks;
    struct drawn_row row = {.width = (int)marks->count, .line = marks->line};
    for (int column = 0; column < row.width; column++)
        if (is_queen_mark(marks->at[column], &assembly->layout)) {
            row.queens++;
            row.column = column;
        }
    if (row.width && assembly->take_row)
        assembly->take_row(assembly->context, marks);
    else if (row.width)
        assembly_add_row(assembly, row);
    assembly->rows_in_bracket += row.width > 0;
    marks->count = 0;
}
