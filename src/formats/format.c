#include "formats/format.h"

#include "formats/notation.h"

#include "system/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PICTURE_MAX_N = 1000, SVG_MAX_BOARDS = 1000 };

/* Up to here a number and its separator are one store. */
enum { SMALL_MAX_N = 999, SMALL_PIECE_SIZE = 4 };

const char *const format_names[FORMAT_COUNT + 1] = {
    "columns", "board", "json", "csv", "algebraic", "svg", "tutorial", NULL,
};

struct shape {
    int max_n;
    const char *between; /* two rows */
    /* Only where every square is drawn; the other boards end with a newline. */
    const char *open, *row_open, *empty_cell, *row_close, *close;
};

/* The first byte of a board in the formats board and json parts it from the one before. One in svg
 * has the columns, from which the writer draws. */
static const struct shape shapes[FORMAT_COUNT] = {
    [FORMAT_COLUMNS] = {.max_n = BOARD_MAX_N, .between = " "},
    [FORMAT_CSV] = {.max_n = BOARD_MAX_N, .between = ","},
    [FORMAT_ALGEBRAIC] = {.max_n = ALGEBRAIC_MAX_N, .between = " "},
    [FORMAT_SVG] = {.max_n = PICTURE_MAX_N, .between = " "},
    [FORMAT_BOARD] = {PROBLEM_MAX_CONSTRAINED_N, "", "\n", "", ".", "\n", ""},
    [FORMAT_JSON] = {PROBLEM_MAX_CONSTRAINED_N, ",", ",\n[", "\"", ".", "\"", "]"},
    [FORMAT_TUTORIAL] = {PICTURE_MAX_N, "", "", "", "*     ", " \n\n", "\n\n"},
};

/* Copied at a fixed size, so that writing one takes no branch; the next one covers its tail. */
struct piece {
    char bytes[15];
    uint8_t length;
};

/* A board is a drawing with the queens put in, or a piece for each column and perhaps each row,
 * or, for boards too large for a table, digits worked out one number at a time. */
struct formatter {
    size_t n, board_size;
    uint32_t base;
    char between;
    struct text drawing;
    size_t first_cell, row_size, cell_size;
    struct piece *column_pieces, *row_pieces;
};

int format_max_n(enum format format)
{
    return shapes[format].max_n;
}

uint64_t format_max_boards(enum format format)
{
    return format == FORMAT_SVG ? SVG_MAX_BOARDS : UINT64_MAX;
}

static void prepare_drawing(struct formatter *formatter, const struct shape *shape)
{
    struct text row = {0};
    text_puts(&row, shape->row_open);
    for (size_t column = 0; column < formatter->n; column++)
        text_puts(&row, shape->empty_cell);
    text_puts(&row, shape->row_close);

    text_puts(&formatter->drawing, shape->open);
    for (size_t i = 0; i < formatter->n; i++) {
        text_puts(&formatter->drawing, i ? shape->between : "");
        text_add(&formatter->drawing, row.data, row.length);
    }
    text_puts(&formatter->drawing, shape->close);

    formatter->first_cell = strlen(shape->open) + strlen(shape->row_open);
    formatter->row_size = row.length + strlen(shape->between);
    formatter->cell_size = strlen(shape->empty_cell);
    formatter->board_size = formatter->drawing.length;
    text_free(&row);
}

static void prepare_pieces(struct formatter *formatter, bool algebraic)
{
    formatter->column_pieces = alloc_zeroed(formatter->n, sizeof(struct piece));
    formatter->row_pieces = algebraic ? alloc_zeroed(formatter->n, sizeof(struct piece)) : NULL;
    size_t size = 0;
    for (size_t i = 0; i < formatter->n; i++) {
        struct piece *column = &formatter->column_pieces[i];
        struct piece *number = algebraic ? &formatter->row_pieces[i] : column;
        uint16_t value = (uint16_t)(i + (algebraic ? 1 : formatter->base));
        size += number->length = (uint8_t)sprintf(number->bytes, "%d%c", value, formatter->between);
        if (algebraic)
            size += column->length =
                (uint8_t)sprintf(column->bytes, "%.2s", column_letters((int)i).text);
    }
    formatter->board_size = MAX(size, 1);
}

/* Each number has a digit and a separator, and a digit more for each power of ten it reaches. */
static size_t size_of_numbers(size_t n, size_t base)
{
    size_t size = 2 * n;
    for (size_t power = 10; power < n + base; power *= 10)
        size += n + base - power;
    return size;
}

struct formatter *formatter_new(struct style style, int n)
{
    const struct shape *shape = &shapes[style.format];
    struct formatter *formatter = alloc_zeroed(1, sizeof *formatter);
    formatter->n = (size_t)n;
    formatter->base = style.one_based && style.format != FORMAT_SVG;
    formatter->between = shape->between[0];
    if (shape->empty_cell)
        prepare_drawing(formatter, shape);
    else if (n <= SMALL_MAX_N)
        prepare_pieces(formatter, style.format == FORMAT_ALGEBRAIC);
    else
        formatter->board_size = size_of_numbers(formatter->n, formatter->base);
    return formatter;
}

void formatter_free(struct formatter *formatter)
{
    if (!formatter)
        return;
    text_free(&formatter->drawing);
    free(formatter->column_pieces);
    free(formatter->row_pieces);
    free(formatter);
}

size_t formatter_board_size(const struct formatter *formatter)
{
    return formatter->board_size;
}

static inline char *put_piece(char *at, const struct piece *piece)
{
    size_t length = piece->length;
    memcpy(at, piece, SMALL_PIECE_SIZE);
    return at + length;
}

static void write_drawing(const struct formatter *formatter, const uint32_t *columns, char *bytes)
{
    memcpy(bytes, formatter->drawing.data, formatter->board_size);
    char *cells = bytes + formatter->first_cell;
    size_t n = formatter->n, row_size = formatter->row_size, cell_size = formatter->cell_size;
    for (size_t row = 0; row < n; row++)
        cells[row * row_size + columns[row] * cell_size] = 'Q';
}

/* Without `rows`, which the compiler knows at each call, the pieces are numbers alone. */
static inline void write_pieces(const struct piece *pieces, const struct piece *rows, size_t n,
                                const uint32_t *columns, char *at)
{
#pragma GCC unroll 4
    for (size_t row = 0; row < n; row++) {
        at = put_piece(at, &pieces[columns[row]]);
        at = rows ? put_piece(at, &rows[row]) : at;
    }
}

/* From the end, since digits come out last first. */
static void write_large_numbers(const struct formatter *formatter, const uint32_t *columns,
                                char *bytes)
{
    char *at = bytes + formatter->board_size;
    for (size_t row = formatter->n; row--;) {
        *--at = formatter->between;
        at = write_digits_before(at, columns[row] + formatter->base);
    }
}

void formatter_write(const struct formatter *formatter, const uint32_t *columns, char *bytes)
{
    if (formatter->drawing.data) {
        write_drawing(formatter, columns, bytes);
        return;
    }
    if (formatter->row_pieces)
        write_pieces(formatter->column_pieces, formatter->row_pieces, formatter->n, columns, bytes);
    else if (formatter->column_pieces)
        write_pieces(formatter->column_pieces, NULL, formatter->n, columns, bytes);
    else
        write_large_numbers(formatter, columns, bytes);
    bytes[formatter->board_size - 1] = '\n';
}
