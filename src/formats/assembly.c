#include "formats/assembly.h"

#include "base/random.h"
#include "formats/notation.h"
#include "problem/construct.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAULT_SIZE = 200 };

void assembly_refuse(struct assembly *assembly, const char *cause)
{
    assembly->refusal = cause;
    assembly->refused_line = assembly->line;
}

static inline void add(struct assembly *assembly, struct numbers *numbers, int number)
{
    if (!numbers->count)
        numbers->line = assembly->line;
    if (numbers->count == numbers->capacity)
        RESERVE(numbers->at, numbers->capacity, numbers->count + 1);
    if (numbers->count < BOARD_MAX_N)
        numbers->at[numbers->count++] = number;
    else
        assembly_refuse(assembly, "the board passes the limit of N=10000000");
}

static int least_of(const int *numbers, size_t count)
{
    int least = count ? numbers[0] : 0;
    for (size_t i = 1; i < count; i++)
        least = MIN(least, numbers[i]);
    return least;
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

/* Makes a board of the first `count` rows. */
static void end_drawing(struct assembly *assembly, size_t count)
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
        end_drawing(assembly, end);
    }
    if (assembly->drawn_count == assembly->drawn_capacity)
        RESERVE(assembly->drawing, assembly->drawn_capacity, assembly->drawn_count + 1);
    assembly->drawing[assembly->drawn_count++] = row;
}

static void end_row(struct assembly *assembly)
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

static void end_queens(struct assembly *assembly)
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
    end_drawing(assembly, assembly->drawn_count);
    assembly_hand_over(assembly, &board);
}

static inline void add_queen(struct assembly *assembly, enum form form, int row, int column)
{
    if (!assembly->columns.count) {
        assembly->queens_form = form;
        assembly->queens_level = assembly->level;
        assembly->keyed = false;
    }
    add(assembly, &assembly->rows, row);
    add(assembly, &assembly->columns, column);
}

/* With one queen to a line, nothing else need mark the end of a board. */
static void end_queens_if_full(struct assembly *assembly, int row)
{
    size_t count = assembly->columns.count;
    int n = assembly->layout.n;
    if (n < 0 ? count >= FEWEST_QUEENS && row == assembly->rows.at[0] : count == (size_t)n)
        end_queens(assembly);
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
            add_queen(assembly, FORM_PAIRS, square / n + base, square % n + base);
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

static void end_list(struct assembly *assembly)
{
    const struct layout *layout = &assembly->layout;
    struct numbers list = assembly->list;
    assembly->list.count = 0;
    assembly->continued = false;
    if (!list.count || is_ruler(assembly, &list))
        return;
    if (list.count == 2 && layout->n != 2 && layout->shape != SHAPE_COLUMNS) {
        end_queens_if_full(assembly, list.at[0]);
        add_queen(assembly, FORM_PAIRS, list.at[0], list.at[1]);
        return;
    }
    end_queens(assembly);
    end_drawing(assembly, assembly->drawn_count);
    size_t variables = list.count - !list.at[list.count - 1];
    size_t skipped = layout->numbered && (layout->n < 0 || list.count == (size_t)layout->n + 1);
    if (is_model(&list, variables)) {
        add_model(assembly, &list, (int)variables);
    } else if (layout->shape == SHAPE_PAIRS && list.count % 2 == 0) {
        for (size_t i = 0; i < list.count; i += 2)
            add_queen(assembly, FORM_PAIRS, list.at[i], list.at[i + 1]);
        end_queens(assembly);
    } else {
        list.count -= skipped;
        assembly_hand_over(
            assembly, &(struct written_board){assembly->list_form, list.line, list.count,
                                              list.count, list.at + skipped, .base = layout->base});
    }
}

void assembly_end(struct assembly *assembly, bool blank)
{
    end_row(assembly);
    end_list(assembly);
    end_queens(assembly);
    if (!blank)
        end_drawing(assembly, assembly->drawn_count);
}

/* A bracket ends the innermost thing that is being read. */
static void close_bracket(struct assembly *assembly, char bracket)
{
    bool around_rows = assembly->rows_in_bracket > 0;
    end_row(assembly);
    if (around_rows)
        end_drawing(assembly, assembly->drawn_count);
    end_list(assembly);
    assembly->level -= assembly->level > 0;
    if (assembly->level < assembly->queens_level && assembly->columns.count > 1)
        end_queens(assembly);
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

static bool is_missing_value(const char *at)
{
    return strncmp(at, "null", 4) == 0 || strncmp(at, "None", 4) == 0;
}

static void add_brackets(struct assembly *assembly, const char *at, const char *end)
{
    const char *start = at;
    for (char before = ' '; at < end; at++) {
        if (is_one_of(*at, ")]}")) {
            close_bracket(assembly, *at);
        } else if (is_one_of(*at, "([{")) {
            end_row(assembly);
            end_list(assembly);
            assembly->rows_in_bracket = 0;
            assembly->level++;
            assembly->in_bracket |= *at == '[';
            assembly->bracket_is_empty = *at == '[' && !(at > start && is_letter(at[-1]));
            if (*at == '[' && !assembly->depth++)
                assembly->outer_bracket_line = assembly->line;
        } else if (*at != ' ') {
            assembly->bracket_is_empty = false;
            if (is_missing_value(at) && assembly->depth && is_one_of(before, ",["))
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
            end_row(assembly);
        add(assembly, &assembly->marks, item->value);
    } else if (form_shape(form) == SHAPE_COLUMNS || (scan->count == 1 && !item->square)) {
        assembly->list_form = form;
        add(assembly, &assembly->list, item->value);
    } else if (item->square || index % 2) {
        int row = item->square ? item->row : item[-1].value;
        if (scan->count == 2U - item->square)
            end_queens_if_full(assembly, row);
        add_queen(assembly, item->square ? FORM_SQUARES : form, row, item->value);
        assembly->keyed |= !item->square && item->keyed;
    }
}

/* Whether the list so far is a model that has not reached its final 0. Its start is enough. */
static bool is_open_model(const struct numbers *list)
{
    enum { ENOUGH = 64 };
    return list->count && list->at[list->count - 1] && is_model(list, MIN(list->count, ENOUGH));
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
        end_row(assembly);
    if (form == FORM_FEN)
        end_drawing(assembly, assembly->drawn_count);

    bool full = form == FORM_QUEEN && assembly->list.count == (size_t)assembly->layout.n;
    bool goes_on = is_open_model(&assembly->list) || form == FORM_QUEEN ||
                   (comma && (scan->words || assembly->continued));
    if (full || (!inside && !goes_on))
        end_list(assembly);
    assembly->continued = !inside && assembly->list.count;

    bool several_queens = count > (count && scan->items->square ? 1U : 2U);
    if (several_queens && !inside && !scan->in_bracket && !(comma && assembly->level))
        end_queens(assembly);
}

void assembly_add(struct assembly *assembly, const struct scan *scan, enum form form)
{
    bool indented = !scan->words && *scan->line == ' ';
    if (assembly->continued && form != FORM_QUEEN && !indented && !is_open_model(&assembly->list))
        end_list(assembly);
    if (form_shape(form) == SHAPE_GRID) {
        end_list(assembly);
        end_queens(assembly);
    } else if (form != FORM_TEXT) {
        end_row(assembly);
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
