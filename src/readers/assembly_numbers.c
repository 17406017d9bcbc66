/* Makes boards of numbers: a list of columns, a queen at a time, or a SAT model. */
#include "readers/assembly_parts.h"

#include <stdlib.h>

void assembly_end_queens(struct assembly *assembly)
{
    size_t count = assembly->columns.count;
    if (!count)
        return;
    int base = assembly->queens_form == FORM_SQUARES ? 0 : assembly->layout.base;
    struct written_board board = {
        assembly->queens_form, assembly->columns.line, count, count,
        assembly->columns.at,  assembly->rows.at,      base,  .row_base = base};
    /* In "Q_0=1" the rows are names, which need not start where the columns do. */
    if (assembly->keyed)
        board.row_base = least_of(board.rows, count) > 0;
    assembly->columns.count = assembly->rows.count = 0;
    assembly_end_drawing(assembly, assembly->drawn_count);
    assembly_hand_over(assembly, &board);
}

void assembly_add_queen(struct assembly *assembly, enum form form, int row, int column)
{
    if (!assembly->columns.count) {
        assembly->queens_form = form;
        assembly->queens_level = assembly->level;
        assembly->keyed = false;
    }
    add_number(assembly, &assembly->rows, row);
    add_number(assembly, &assembly->columns, column);
}

void assembly_end_queens_if_full(struct assembly *assembly, int row)
{
    size_t count = assembly->columns.count;
    int n = assembly->layout.n;
    if (n < 0 ? count >= FEWEST_QUEENS && row == assembly->rows.at[0] : count == (size_t)n)
        assembly_end_queens(assembly);
}

/* A SAT solver's model gives variable i as i or -i. The first N^2 are the squares, row by row. */
static bool is_model(const struct numbers *list, size_t count)
{
    bool negative = false;
    for (size_t i = 0; i < count; i++) {
        if ((size_t)abs(list->at[i]) != i + 1)
            return false;
        negative |= list->at[i] < 0;
    }
    return negative && count >= FEWEST_QUEENS;
}

static void add_model(struct assembly *assembly, const struct numbers *list, int variables)
{
    int n = assembly->layout.n, base = assembly->layout.base;
    for (n = MAX(n, 1); assembly->layout.n < 0 && n * n < variables;)
        n++;
    if ((int64_t)n * n > variables) {
        assembly_refuse(assembly,
                        "this SAT model has no variable for each square of a board; if it has "
                        "others too, give the size with -n N");
        return;
    }
    for (int square = 0; square < n * n; square++)
        if (list->at[square] > 0)
            assembly_add_queen(assembly, FORM_PAIRS, square / n + base, square % n + base);
    size_t count = assembly->columns.count;
    assembly->columns.count = assembly->rows.count = 0;
    assembly_hand_over(assembly, &(struct written_board){FORM_PAIRS, list->line, count, (size_t)n,
                                                         assembly->columns.at, assembly->rows.at,
                                                         base, .row_base = base});
}

static bool is_ruler(const struct assembly *assembly, const struct numbers *list)
{
    bool ruler = assembly->layout.rulers && !(assembly->layout.numbered && assembly->boards);
    for (size_t i = 0; ruler && i < list->count; i++)
        ruler = list->at[i] == (int)i + (list->at[0] == 1);
    return ruler && (assembly->layout.n < 0 || list->count == (size_t)assembly->layout.n);
}

void assembly_end_list(struct assembly *assembly)
{
    const struct layout *layout = &assembly->layout;
    struct numbers list = assembly->list;
    assembly->list.count = 0;
    assembly->continued = false;
    if (!list.count || is_ruler(assembly, &list))
        return;
    if (list.count == 2 && layout->n != 2 && layout->shape != SHAPE_COLUMNS) {
        assembly_end_queens_if_full(assembly, list.at[0]);
        assembly_add_queen(assembly, FORM_PAIRS, list.at[0], list.at[1]);
        return;
    }
    assembly_end_queens(assembly);
    assembly_end_drawing(assembly, assembly->drawn_count);
    size_t variables = list.count - !list.at[list.count - 1];
    size_t skipped = layout->numbered && (layout->n < 0 || list.count == (size_t)layout->n + 1);
    if (is_model(&list, variables)) {
        add_model(assembly, &list, (int)variables);
    } else if (layout->shape == SHAPE_PAIRS && list.count % 2 == 0) {
        for (size_t i = 0; i < list.count; i += 2)
            assembly_add_queen(assembly, FORM_PAIRS, list.at[i], list.at[i + 1]);
        assembly_end_queens(assembly);
    } else {
        list.count -= skipped;
        assembly_hand_over(
            assembly, &(struct written_board){assembly->list_form, list.line, list.count,
                                              list.count, list.at + skipped, .base = layout->base});
    }
}

/* The start of a model is enough to know it. */
bool is_open_model(const struct numbers *list)
{
    enum { ENOUGH = 64 };
    return list->count && list->at[list->count - 1] && is_model(list, MIN(list->count, ENOUGH));
}
