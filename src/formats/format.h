/* The ways to write boards. Workers turn boards into bytes, which have one size for a given N and
 * do not depend on their place in the list. The master's writer adds what goes around them. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include "system/output.h"

#include <stdint.h>

enum format {
    FORMAT_COLUMNS,
    FORMAT_BOARD,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_ALGEBRAIC,
    FORMAT_SVG,
    FORMAT_TUTORIAL,
    FORMAT_COUNT,
};

struct style {
    enum format format;
    bool one_based;
};

/* In the order of the enum, then NULL. */
extern const char *const format_names[FORMAT_COUNT + 1];

int format_max_n(enum format format);
uint64_t format_max_boards(enum format format); /* UINT64_MAX where there is no limit */

/* n is at most format_max_n. A board has at least one byte, even for N=0. */
struct formatter;
struct formatter *formatter_new(struct style style, int n);
void formatter_free(struct formatter *formatter);
size_t formatter_board_size(const struct formatter *formatter);

/* `columns` is a permutation. May scribble on up to FORMATTER_SLACK bytes after the board. */
enum { FORMATTER_SLACK = 64 };
void formatter_write(const struct formatter *formatter, const uint32_t *columns, char *bytes);

struct board_writer;
struct board_writer *board_writer_new(struct style style, int n, struct output *output);
void board_writer_free(struct board_writer *writer);

/* Writes at once. STATUS_USAGE, with nothing written, when the boards pass format_max_boards. */
bool board_writer_put(struct board_writer *writer, const char *bytes, uint64_t count,
                      struct error *error);

/* Writes what follows the last board. The caller commits the output. */
bool board_writer_finish(struct board_writer *writer, struct error *error);

#endif
