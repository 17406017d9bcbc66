#include "readers/assembly.h"

#include "base/random.h"
#include "formats/notation.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The same for any base and any order of the queens. Never 0. */
static uint64_t fingerprint_of(const struct written_board *board, int orientation)
{
    uint64_t sum = 0;
    int left = INT32_MAX, top = INT32_MAX;
    for (size_t i = 0; i < board->count; i++) {
        left = MIN(left, board->columns[i]);
        top = MIN(top, board->rows ? board->rows[i] : 0);
    }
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
    if (board->size > 1 && assembly->layout.redrawn) {
        enum board_shape shape = form_shapes[board->form];
        assembly->first_shape = assembly->first_shape ? assembly->first_shape : shape;
        board->follows = assembly->fingerprint && shape != assembly->first_shape;
        for (int i = 0; board->follows && i < ORIENTATIONS; i++)
            board->orientations |= (unsigned)(fingerprint_of(board, i) == assembly->fingerprint)
                                   << i;
        assembly->fingerprint = shape == assembly->first_shape ? fingerprint_of(board, 0) : 0;
    }
    assembly->boards += board->form != FORM_TEXT && !board->follows;
    assembly->take(assembly->context, board);
}

void assembly_skip_text(struct assembly *assembly, uint64_t line)
{
    if (!assembly->text_lines++)
        assembly->first_text_line = line;
}

/* A SAT solver's model gives variable i as i or -i. Looks at the first `count`. */
static bool is_model(const struct assembly *assembly, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if ((size_t)abs(assembly->columns[i]) != i + 1)
            return false;
    return assembly->board.form == FORM_NUMBERS && assembly->least < 0 && count >= FEWEST_QUEENS;
}

/* The first N^2 variables are the squares, row by row. */
static void read_model(struct assembly *assembly, int variables)
{
    struct written_board *board = &assembly->board;
    int n = MAX(assembly->layout.n, 1);
    while (assembly->layout.n < 0 && n * n < variables)
        n++;
    if ((int64_t)n * n > variables)
        assembly->refusal = "this SAT model has no variable for each square of a board; if it has "
                            "others too, give the size with -n N";
    board->form = FORM_PAIRS;
    board->size = (size_t)n;
    board->rows = assembly->rows;
    board->count = 0;
    for (int square = 0; square < variables && square / n < n; square++)
        if (assembly->columns[square] > 0) {
            assembly->rows[board->count] = square / n + board->base;
            assembly->columns[board->count++] = square % n + board->base;
        }
}

void assembly_end(struct assembly *assembly)
{
    const struct layout *layout = &assembly->layout;
    struct written_board *board = &assembly->board;
    if (board->form == FORM_TEXT)
        return;
    board->size = board->size ? board->size : board->count;
    board->columns = assembly->columns;
    board->rows = form_shapes[board->form] == SHAPE_PAIRS ? assembly->rows : NULL;
    size_t variables = board->count - !board->columns[board->count - 1];
    if (is_model(assembly, variables))
        read_model(assembly, (int)variables);
    /* One sentence about a queen is a remark, unless the boards are written so. */
    if (assembly->worded && board->count == 1 && form_shapes[layout->form] != SHAPE_PAIRS &&
        layout->n != 1)
        assembly_skip_text(assembly, board->line);
    else
        assembly_hand_over(assembly, board);
    *board = (struct written_board){.form = FORM_TEXT};
    assembly->parts = 0;
    assembly->worded = false;
}

void assembly_reserve(struct assembly *assembly, size_t count)
{
    size_t capacity = assembly->capacity;
    if (count <= capacity)
        return;
    RESERVE(assembly->rows, capacity, count);
    RESERVE(assembly->columns, assembly->capacity, count);
}

static void add_queen(struct assembly *assembly, int row, int column)
{
    size_t count = assembly->board.count;
    if (count == BOARD_MAX_N) {
        assembly->refusal = "the board passes the limit of N=10000000";
        return;
    }
    assembly_reserve(assembly, ++assembly->board.count);
    assembly->least = count ? MIN(assembly->least, column) : column;
    assembly->most = count ? MAX(assembly->most, column) : column;
    assembly->rows[count] = row;
    assembly->columns[count] = column;
}

/* Besides when it is `full`, a board ends where more brackets close, or more blank lines stand,
 * than between its first two parts. So a lost row spoils one board and not all the rest. */
static void start_part(struct assembly *assembly, enum form form, bool full)
{
    bool apart = assembly->lowest < assembly->inner_level ||
                 assembly->blank_lines > assembly->inner_blank_lines;
    if (full || form != assembly->board.form || (assembly->parts > 1 && apart)) {
        int base = form >= FORM_SQUARES ? 0 : assembly->layout.base;
        assembly_end(assembly);
        assembly->board = (struct written_board){form, assembly->line, .base = base, base};
    }
    if (++assembly->parts == 2) {
        assembly->inner_level = assembly->lowest;
        assembly->inner_blank_lines = assembly->blank_lines;
    }
    assembly->lowest = assembly->level;
    assembly->blank_lines = 0;
}

void assembly_add_row(struct assembly *assembly, size_t width, int queens, int column)
{
    struct written_board *board = &assembly->board;
    size_t n = assembly->layout.n < 0 ? board->size : (size_t)assembly->layout.n;
    start_part(assembly, FORM_MARKS, board->count >= n);
    board->size = board->count ? board->size : width;
    add_queen(assembly, 0, column);
    if (board->fault || (width == n && queens == 1))
        return;
    char *fault = assembly->fault;
    if (width != n)
        snprintf(fault, FAULT_SIZE, "the width of the row on line %" PRIu64 " is %zu, not %zu",
                 assembly->line, width, n);
    else if (queens)
        snprintf(fault, FAULT_SIZE, "%d queens attack each other along the row on line %" PRIu64,
                 queens, assembly->line);
    else
        snprintf(fault, FAULT_SIZE, "the row on line %" PRIu64 " has no queen", assembly->line);
    board->fault = fault;
}

/* While the size is unknown, a board is full when its first row comes again. */
static void add_pair(struct assembly *assembly, const struct item *item, bool new_line)
{
    struct written_board *board = &assembly->board;
    int n = assembly->layout.n, row = item->square ? item->row : item->value;
    bool full = n < 0 ? board->count >= FEWEST_QUEENS && row == assembly->rows[0]
                      : board->count >= (size_t)n;
    start_part(assembly, item->square ? FORM_SQUARES : FORM_PAIRS, new_line && full);
    /* In "Q_0=1" the rows are names, which need not start where the columns do. */
    if (!item->square && item[1].keyed)
        board->row_base = row > 0 && (!board->count || board->row_base);
    add_queen(assembly, row, item[!item->square].value);
}

/* While the size is unknown, a board goes on until its columns leave no room for the next. */
bool assembly_awaits(const struct assembly *assembly, int number)
{
    enum { MODEL_START = 64 };
    int n = assembly->layout.n, count = (int)assembly->board.count, least = assembly->least,
        most = assembly->most;
    if (assembly->board.form != FORM_NUMBERS)
        return false;
    bool room = count < MAX(most + !least, FEWEST_QUEENS) || number < least || number > most;
    return (assembly->layout.arrangement >= WRAPPED && (n < 0 ? room : count < n)) ||
           (assembly->columns[count - 1] && is_model(assembly, (size_t)MIN(count, MODEL_START)));
}

/* An empty pair of brackets is an empty list if it stands alone, and else an empty board. So is a
 * list of things that are no queens, such as "[NaN, NaN]". */
static void add_brackets(struct assembly *assembly, const char *at, const char *end)
{
    for (char before = ' '; at < end; before = (char)(*at == ' ' ? before : *at), at++) {
        bool empty = at[0] == '[' && at[1] == ']' && !is_letter(before);
        const char *close = is_one_of(*at, "[(") ? at + 1 + strcspn(at + 1, "[]()") : end;
        bool hollow =
            close < end && is_one_of(*close, "])") && memchr(at, ',', (size_t)(close - at));
        bool null = is_one_of(before, ",[") &&
                    (hollow || !strncmp(at, "null", 4) || !strncmp(at, "None", 4));
        if ((empty || null) && assembly->depth) {
            assembly_end(assembly);
            assembly_hand_over(assembly,
                               &(struct written_board){FORM_NUMBERS, .line = assembly->line});
        } else if (empty) {
            assembly->empty_list_line = assembly->line;
        }
        if (*at == '[' && !assembly->depth++)
            assembly->outer_bracket_line = assembly->line;
        assembly->depth -= *at == ']' && assembly->depth;
        assembly->level += is_one_of(*at, "([{") - is_one_of(*at, ")]}");
        assembly->lowest = MIN(assembly->lowest, assembly->level);
    }
}

/* Returns how many parts the list made. */
static size_t add_list(struct assembly *assembly, const struct scan *scan, const struct item *items,
                       size_t count, enum form form, bool new_line)
{
    enum board_shape shape = assembly->layout.shape;
    bool goes_on =
        items->at == skip_any(scan->line, " ") && assembly_awaits(assembly, items->value);
    bool pairs = shape == SHAPE_PAIRS ? count % 2 == 0 : count == 2 && shape != SHAPE_COLUMNS;
    if (form == FORM_MARKS) {
        int queens = 0, column = 0;
        for (size_t i = 0; i < count; i++)
            if (is_queen_mark(items[i].value, &assembly->layout) && !queens++)
                column = (int)i;
        assembly_add_row(assembly, count, queens, column);
    } else if (items->square || (pairs && !goes_on)) {
        size_t step = items->square ? 1 : 2;
        for (size_t i = 0; i < count; i += step)
            add_pair(assembly, &items[i], new_line && !i);
        assembly->worded |= scan->words > 0;
        return count / step;
    } else {
        start_part(assembly, form, !goes_on);
        for (size_t i = 0; i < count; i++)
            add_queen(assembly, 0, items[i].value);
    }
    return 1;
}

void assembly_add(struct assembly *assembly, const struct scan *scan, enum form form)
{
    const char *at = scan->line;
    size_t parts = 0;
    for (size_t i = 0, count; form != FORM_TEXT && i < scan->count; i += count) {
        const struct item *items = &scan->items[i];
        count = items->used ? list_length(scan, i) : 1;
        if (!items->used)
            continue;
        add_brackets(assembly, at, items->at);
        parts += add_list(assembly, scan, items, count, form, !parts);
        /* Brackets inside a list, as in "x[0] = 1" or "[ ][Q]", end nothing. */
        add_brackets(assembly, items->at, at = items[count - 1].at);
        assembly->lowest = assembly->level;
    }
    add_brackets(assembly, at, at + strlen(at));
    bool own_line = parts > 1 && !assembly->depth && assembly->layout.arrangement != WRAPPED;
    if (form_shapes[assembly->board.form] == SHAPE_COLUMNS ? !assembly_awaits(assembly, -1)
                                                           : own_line)
        assembly_end(assembly);
}
