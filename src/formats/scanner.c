#include "formats/scanner.h"

#include "formats/notation.h"
#include "problem/construct.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAULT_SIZE = 200 };

static void hand_over(struct scanner *scanner, const struct entry *entry)
{
    scanner->memory.after_board |= entry->kind != ENTRY_UNREADABLE;
    scanner->take(scanner->context, entry);
}

static size_t rows_in_board(const struct scanner *scanner)
{
    int n = scanner->layout.n < 0 ? scanner->drawing[0].cells.width : scanner->layout.n;
    return (size_t)MAX(n, 1);
}

static bool describe_bad_row(const struct drawn_row *row, size_t n, char *fault)
{
    if ((size_t)row->cells.width != n)
        snprintf(fault, FAULT_SIZE, "the width of the row on line %" PRIu64 " is %d, not %zu",
                 row->line, row->cells.width, n);
    else if (row->cells.queens > 1)
        snprintf(fault, FAULT_SIZE, "%d queens attack each other along the row on line %" PRIu64,
                 row->cells.queens, row->line);
    else if (!row->cells.queens)
        snprintf(fault, FAULT_SIZE, "the row on line %" PRIu64 " has no queen", row->line);
    return *fault;
}

/* Makes a board of the first `count` rows. */
static void end_drawing(struct scanner *scanner, size_t count)
{
    if (!count)
        return;
    const struct drawn_row *rows = scanner->drawing;
    char fault[FAULT_SIZE];
    *fault = '\0';
    struct entry entry = {.kind = ENTRY_DRAWING,
                          .line = rows->line,
                          .count = count,
                          .size = (size_t)rows->cells.width};
    RESERVE(scanner->drawn_columns, scanner->drawn_column_capacity, count);
    for (size_t i = 0, n = rows_in_board(scanner); i < count; i++) {
        scanner->drawn_columns[i] = rows[i].cells.column;
        if (rows[i].cells.queens)
            entry.empty = rows[i].cells.empty;
        if (!entry.fault && describe_bad_row(&rows[i], n, fault))
            entry.fault = fault;
    }
    entry.columns = scanner->drawn_columns;
    hand_over(scanner, &entry);
    scanner->drawn_count -= count;
    memmove(scanner->drawing, rows + count, scanner->drawn_count * sizeof *rows);
}

/* Blank lines may stand between rows as well as between boards. When a row comes after a full
 * board, that board ends at its widest gap, so a lost row spoils one board and not all the rest. */
static void end_row(struct scanner *scanner)
{
    struct drawn_row row = scanner->row;
    if (!row.cells.width)
        return;
    scanner->row = (struct drawn_row){0};
    row.gap = scanner->gap;
    scanner->gap = 0;
    if (scanner->drawn_count && scanner->drawn_count >= rows_in_board(scanner)) {
        size_t end = scanner->drawn_count;
        uint64_t widest = row.gap;
        for (size_t i = end - 1; i; i--)
            if (scanner->drawing[i].gap > widest)
                widest = scanner->drawing[end = i].gap;
        end_drawing(scanner, end);
    }
    if (row.cells.width > BOARD_MAX_N)
        scanner->too_large_line = row.line;
    RESERVE(scanner->drawing, scanner->drawn_capacity, scanner->drawn_count + 1);
    scanner->drawing[scanner->drawn_count++] = row;
}

static void add_cells(struct scanner *scanner, const struct cells *cells)
{
    if (!scanner->row.cells.width)
        scanner->row.line = scanner->line;
    cells_append(&scanner->row.cells, cells);
}

static bool take_as_matrix_row(struct scanner *scanner, const struct entry *list)
{
    struct cells row = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (list->columns[i] != 0 && list->columns[i] != 1)
            return false;
        cells_append(&row, &(struct cells){.width = 1, .queens = list->columns[i]});
    }
    scanner->row = (struct drawn_row){.cells = row, .line = list->line};
    end_row(scanner);
    return true;
}

static void end_list(struct scanner *scanner)
{
    struct entry list = scanner->list;
    if (!list.count)
        return;
    scanner->list = (struct entry){0};
    list.columns = scanner->columns;
    if (list.kind == ENTRY_NUMBERS && !list.rows) {
        if (list.count == scanner->numbered_fields) {
            list.columns++;
            list.count--;
        }
        if (scanner->layout.matrix && take_as_matrix_row(scanner, &list))
            return;
    }
    end_drawing(scanner, scanner->drawn_count);
    list.size = list.count;
    hand_over(scanner, &list);
}

static void end_board(struct scanner *scanner)
{
    end_row(scanner);
    end_list(scanner);
    end_drawing(scanner, scanner->drawn_count);
}

static inline void add_column(struct scanner *scanner, int column)
{
    struct entry *list = &scanner->list;
    if (!list->count)
        list->line = scanner->line;
    if (list->count >= scanner->column_capacity)
        RESERVE(scanner->columns, scanner->column_capacity, list->count + 1);
    if (list->count < BOARD_MAX_N)
        scanner->columns[list->count++] = column;
    else
        scanner->too_large_line = list->line;
}

static void add_square(struct scanner *scanner, enum entry_kind kind, struct square square)
{
    add_column(scanner, square.column);
    RESERVE(scanner->rows, scanner->row_capacity, scanner->list.count);
    scanner->rows[scanner->list.count - 1] = square.row;
    scanner->list.rows = scanner->rows;
    scanner->list.kind = kind;
}

static void open_bracket(struct scanner *scanner, char bracket)
{
    if (bracket != '[')
        return;
    scanner->in_bracket = scanner->bracket_is_empty = true;
    if (!scanner->depth++)
        scanner->outer_bracket_line = scanner->line;
}

static void close_bracket(struct scanner *scanner, char bracket)
{
    if (bracket != ']')
        return;
    /* An empty pair of brackets is an empty list if it stands alone, and else an empty board. */
    if (scanner->bracket_is_empty && (scanner->depth > 1 || scanner->memory.after_board))
        hand_over(scanner, &(struct entry){.kind = ENTRY_NUMBERS, .line = scanner->line});
    else if (scanner->bracket_is_empty)
        scanner->no_solution_line = scanner->line;
    scanner->in_bracket = scanner->bracket_is_empty = false;
    scanner->depth -= scanner->depth > 0;
}

/* A bracket ends the innermost thing that is being read. */
static void end_group(struct scanner *scanner, bool closing)
{
    if (scanner->row.cells.width || scanner->list.count) {
        end_row(scanner);
        end_list(scanner);
    } else if (closing) {
        end_drawing(scanner, scanner->drawn_count);
    }
}

static void take_item(struct scanner *scanner, enum line_kind kind, const struct token *token)
{
    scanner->bracket_is_empty = false;
    if (kind == LINE_CELLS) {
        bool whole_row = token->cells.width > 1;
        if (whole_row)
            end_row(scanner);
        add_cells(scanner, &token->cells);
        if (whole_row)
            end_row(scanner);
    } else if (kind == LINE_SQUARES) {
        add_square(scanner, ENTRY_SQUARES, token->square);
    } else if (kind == LINE_DIGITS && !scanner->in_bracket) {
        for (const char *at = token->text.at; at < token->text.end; at++)
            add_column(scanner, *at - '0');
    } else {
        add_column(scanner, token->number);
    }
}

static void read_body(struct scanner *scanner, enum line_kind kind, struct span body)
{
    struct token token;
    int pair[2] = {0};
    size_t items = 0, in_pair = 0;
    while (token_next(&body, &token)) {
        bool closing = token.kind == TOKEN_CLOSE;
        if (closing || token.kind == TOKEN_OPEN) {
            if (in_pair)
                add_square(scanner, ENTRY_NUMBERS, (struct square){pair[0], pair[1]});
            else if (closing || kind != LINE_PAIRS)
                end_group(scanner, closing);
            in_pair = 0;
            (closing ? close_bracket : open_bracket)(scanner, *token.text.at);
        } else if (token.kind == TOKEN_QUOTE) {
            if (scanner->row.cells.width > 1 && scanner->row.cells.width == (int)items)
                end_row(scanner);
            items = 0;
        } else if (kind == LINE_PAIRS) {
            pair[in_pair++ % 2] = token.number;
            scanner->bracket_is_empty = false;
        } else if (kind != LINE_BLANK) {
            take_item(scanner, kind, &token);
            items++;
        }
    }
    /* Inside brackets a board may go on over lines, and so may a row of quoted squares. */
    if (!scanner->in_bracket || items > 1)
        end_row(scanner);
    if (!scanner->in_bracket || kind == LINE_PAIRS)
        end_list(scanner);
}

/* Nearly every line of a long list is a board of plain numbers, perhaps in brackets. */
static bool read_plain_numbers(struct scanner *scanner, const char *at)
{
    at = skip_any(at, " ");
    bool bracketed = *at == '[';
    at += bracketed;
    int number;
    for (const char *next; (next = read_digits(at, &number));) {
        add_column(scanner, number);
        for (at = next; *at == ' ' || *at == ',';)
            at++;
    }
    bool closed = bracketed && *at == ']';
    if (closed)
        at = skip_any(at + 1, " ,");
    if (*at || bracketed != closed || scanner->list.count < 2) {
        scanner->list.count = 0;
        return false;
    }
    scanner->in_bracket = scanner->bracket_is_empty = false;
    end_list(scanner);
    return true;
}

static void pass_over(struct scanner *scanner, enum line_kind kind, const char *text)
{
    if (kind == LINE_UNREADABLE) {
        char fault[FAULT_SIZE];
        text = skip_any(text, " ");
        snprintf(fault, sizeof fault, "'%s' is not a board", excerpt_of(text, strlen(text)).text);
        hand_over(scanner, &(struct entry){ENTRY_UNREADABLE, scanner->line, .fault = fault});
        scanner->bracket_is_empty = false;
    } else if (kind == LINE_NO_SOLUTION) {
        scanner->no_solution_line = scanner->line;
    } else {
        if (!scanner->text_lines++)
            scanner->first_text_line = scanner->line;
        if (kind == LINE_TITLE && !scanner->title_line)
            scanner->title_line = scanner->line;
    }
    if (!scanner->memory.after_board && !scanner->numbered_fields)
        scanner->numbered_fields = numbered_header_fields(text);
}

void scanner_line(struct scanner *scanner, const struct line *line)
{
    scanner->line = line->number;
    bool continued = scanner->list.count || scanner->row.cells.width;
    if (!continued && (!scanner->in_bracket || *skip_any(line->text, " ") == '[') &&
        read_plain_numbers(scanner, line->text))
        return;

    struct span body;
    enum line_kind kind = line_kind_of(line->text, &scanner->layout, &scanner->memory, &body);
    if (kind >= LINE_TEXT) {
        end_board(scanner);
        pass_over(scanner, kind, line->text);
        return;
    }
    if (kind == LINE_BLANK) {
        scanner->gap++;
    } else if (kind != scanner->last_kind) {
        bool both_numbers = MAX(kind, scanner->last_kind) <= LINE_DIGITS;
        if (!both_numbers)
            end_group(scanner, false);
        scanner->last_kind = kind;
    }
    read_body(scanner, kind, body);
}

bool scanner_is_in_board(const struct scanner *scanner)
{
    return scanner->list.count || scanner->row.cells.width || scanner->drawn_count;
}

void scanner_finish(struct scanner *scanner)
{
    end_board(scanner);
    if (scanner->depth)
        hand_over(scanner, &(struct entry){ENTRY_UNREADABLE, scanner->outer_bracket_line,
                                           .fault = "a '[' is never closed; is the list cut off?"});
}

void scanner_free(struct scanner *scanner)
{
    free(scanner->columns);
    free(scanner->rows);
    free(scanner->drawing);
    free(scanner->drawn_columns);
}
