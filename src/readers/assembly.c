#include "readers/assembly_parts.h"

#include "base/random.h"
#include "formats/notation.h"

#include <stdlib.h>
#include <string.h>

void assembly_refuse(struct assembly *assembly, const char *cause)
{
    assembly->refusal = cause;
    assembly->refused_line = assembly->line;
}

/* The same for any base and any order of the queens. Never 0. */
static uint64_t fingerprint_of(const struct written_board *board, int orientation)
{
    uint64_t sum = 0;
    int left = least_of(board->columns, board->count);
    int top = board->rows ? least_of(board->rows, board->count) : 0;
    for (size_t i = 0; i < board->count; i++) {
        uint64_t row = board->rows ? (uint64_t)(board->rows[i] - top) : i;
        uint64_t column = (uint64_t)(board->columns[i] - left);
        row = orientation == 2 ? board->count - 1 - row : row;
        uint64_t seed = orientation == 1 ? column << 32 | row : row << 32 | column;
        sum += random_next(&seed);
    }
    return sum | 1;
}

void assembly_hand_over(struct assembly *assembly, struct written_board *board)
{
    enum board_shape shape = form_shape(board->form);
    if (board->size > 1 && assembly->layout.redrawn) {
        assembly->first_shape = assembly->first_shape ? assembly->first_shape : shape;
        board->follows = assembly->fingerprint && shape != assembly->first_shape;
        for (int i = 0; board->follows && i < ORIENTATIONS; i++)
            board->orientations |= (unsigned)(fingerprint_of(board, i) == assembly->fingerprint)
                                   << i;
        assembly->fingerprint = shape == assembly->first_shape ? fingerprint_of(board, 0) : 0;
    }
    assembly->boards += shape && !board->follows;
    assembly->bracket_is_empty = false;
    if (assembly->take)
        assembly->take(assembly->context, board);
}

void assembly_end(struct assembly *assembly, bool blank)
{
    assembly_end_row(assembly);
    assembly_end_list(assembly);
    assembly_end_queens(assembly);
    if (!blank)
        assembly_end_drawing(assembly, assembly->drawn_count);
}

/* A bracket ends the innermost thing that is being read. */
static void close_bracket(struct assembly *assembly, char bracket)
{
    bool around_rows = assembly->rows_in_bracket > 0;
    assembly_end_row(assembly);
    if (around_rows)
        assembly_end_drawing(assembly, assembly->drawn_count);
    assembly_end_list(assembly);
    assembly->level -= assembly->level > 0;
    if (assembly->level < assembly->queens_level && assembly->columns.count > 1)
        assembly_end_queens(assembly);
    assembly->queens_level = MIN(assembly->queens_level, assembly->level);
    if (bracket != ']')
        return;
    /* An empty pair of brackets is an empty list if it stands alone, and else an empty board. */
    if (assembly->bracket_is_empty && (assembly->depth > 1 || assembly->boards))
        assembly_hand_over(assembly, &(struct written_board){FORM_NUMBERS, .line = assembly->line});
    else if (assembly->bracket_is_empty)
        assembly->empty_list_line = assembly->line;
    assembly->in_bracket = assembly->bracket_is_empty = false;
    assembly->depth -= assembly->depth > 0;
}

static void add_brackets(struct assembly *assembly, const char *at, const char *end)
{
    const char *start = at;
    for (char before = ' '; at < end; at++) {
        if (is_one_of(*at, ")]}")) {
            close_bracket(assembly, *at);
        } else if (is_one_of(*at, "([{")) {
            assembly_end_row(assembly);
            assembly_end_list(assembly);
            assembly->rows_in_bracket = 0;
            assembly->level++;
            assembly->in_bracket |= *at == '[';
            assembly->bracket_is_empty = *at == '[' && !(at > start && is_letter(at[-1]));
            if (*at == '[' && !assembly->depth++)
                assembly->outer_bracket_line = assembly->line;
        } else if (*at != ' ') {
            assembly->bracket_is_empty = false;
            if (assembly->depth && is_one_of(before, ",[") &&
                (strncmp(at, "null", 4) == 0 || strncmp(at, "None", 4) == 0))
                assembly_hand_over(assembly,
                                   &(struct written_board){FORM_NUMBERS, .line = assembly->line});
        }
        if (*at != ' ')
            before = *at;
    }
}

static void add_item(struct assembly *assembly, const struct scan *scan, size_t index,
                     enum form form)
{
    const struct item *item = &scan->items[index];
    assembly->bracket_is_empty = false;
    if (form_shape(form) == SHAPE_GRID) {
        if (item->starts_row)
            assembly_end_row(assembly);
        add_number(assembly, &assembly->marks, item->value);
    } else if (form_shape(form) == SHAPE_COLUMNS || (scan->count == 1 && !item->square)) {
        assembly->list_form = form;
        add_number(assembly, &assembly->list, item->value);
    } else if (item->square || index % 2) {
        int row = item->square ? item->row : item[-1].value;
        if (scan->count == 2U - item->square)
            assembly_end_queens_if_full(assembly, row);
        assembly_add_queen(assembly, item->square ? FORM_SQUARES : form, row, item->value);
        assembly->keyed |= !item->square && item->keyed;
    }
}

/* A board goes on over lines inside square brackets, and after a label and a last comma. */
static void end_line(struct assembly *assembly, const struct scan *scan, enum form form,
                     size_t count)
{
    const char *last = scan->end;
    while (last > scan->line && last[-1] == ' ')
        last--;
    bool comma = last > scan->line && last[-1] == ',', inside = assembly->in_bracket;
    bool wrapped = comma || count <= 1 || (assembly->depth > 1 && is_digit(*scan->items->at));
    if (!inside || !wrapped || form == FORM_BOXES)
        assembly_end_row(assembly);
    if (form == FORM_FEN)
        assembly_end_drawing(assembly, assembly->drawn_count);

    bool full = form == FORM_QUEEN && assembly->list.count == (size_t)assembly->layout.n;
    bool goes_on = is_open_model(&assembly->list) || form == FORM_QUEEN ||
                   (comma && (scan->words || assembly->continued));
    if (full || (!inside && !goes_on))
        assembly_end_list(assembly);
    assembly->continued = !inside && assembly->list.count;

    bool several_queens = count > (count && scan->items->square ? 1U : 2U);
    if (several_queens && !inside && !scan->in_bracket && !(comma && assembly->level))
        assembly_end_queens(assembly);
}

void assembly_add(struct assembly *assembly, const struct scan *scan, enum form form)
{
    bool indented = !scan->words && *scan->line == ' ';
    if (assembly->continued && form != FORM_QUEEN && !indented && !is_open_model(&assembly->list))
        assembly_end_list(assembly);
    if (form_shape(form) == SHAPE_GRID) {
        assembly_end_list(assembly);
        assembly_end_queens(assembly);
    } else if (form != FORM_TEXT) {
        assembly_end_row(assembly);
    }
    /* Brackets inside a box, or around each of the joined numbers, are only decoration. */
    const char *at = scan->line;
    size_t count = form == FORM_TEXT ? 0 : scan->count;
    bool nested = form != FORM_QUEEN && form != FORM_BOXES;
    for (size_t i = 0; i < count; at = scan->items[i++].end) {
        if (nested && (form != FORM_JOINED || !i || scan->items[i].opened))
            add_brackets(assembly, at, scan->items[i].at);
        add_item(assembly, scan, i, form);
    }
    if (nested)
        add_brackets(assembly, at, scan->end);
    end_line(assembly, scan, form, count);
}

bool assembly_is_in_board(const struct assembly *assembly)
{
    return assembly->list.count || assembly->columns.count || assembly->marks.count ||
           assembly->drawn_count;
}

void assembly_free(struct assembly *assembly)
{
    void *arrays[] = {assembly->list.at,    assembly->columns.at,       assembly->rows.at,
                      assembly->marks.at,   assembly->drawn_columns.at, assembly->drawing,
                      assembly->row_pattern};
    for (size_t i = 0; i < LENGTH_OF(arrays); i++)
        free(arrays[i]);
}
