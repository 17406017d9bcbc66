/* Turns the lines of a list into entries: boards, whole or broken, and lines that are neither. */
#ifndef FORMATS_SCANNER_H
#define FORMATS_SCANNER_H

#include "formats/line_kind.h"
#include "formats/source.h"

enum entry_kind { ENTRY_NUMBERS, ENTRY_SQUARES, ENTRY_DRAWING, ENTRY_UNREADABLE };

/* It lasts as long as the call that hands it over. */
struct entry {
    enum entry_kind kind;
    uint64_t line;
    size_t count;       /* of queens */
    size_t size;        /* of the board that it seems to be */
    const int *columns; /* as written for ENTRY_NUMBERS, otherwise from 0 */
    const int *rows;    /* likewise; NULL when the queens come in row order */
    char empty;         /* how a drawing shows an empty square */
    const char *fault;  /* what is wrong with its form, or NULL */
};

struct drawn_row {
    struct cells cells;
    uint64_t line, gap; /* the blank lines above it */
};

/* Starts as {.layout, .take, .context}. */
struct scanner {
    struct layout layout;
    void (*take)(void *context, const struct entry *entry);
    void *context;

    /* For the caller to read. Line numbers are 0 where there is no such line. */
    uint64_t text_lines, first_text_line, title_line;
    uint64_t no_solution_line; /* that says the list is empty */
    uint64_t too_large_line;   /* with a board past BOARD_MAX_N */

    struct line_memory memory;
    size_t numbered_fields;
    uint64_t line, gap;
    uint64_t depth, outer_bracket_line;
    bool in_bracket; /* the last square bracket was an opening one */
    bool bracket_is_empty;
    enum line_kind last_kind;

    struct entry list; /* the board being read, unless it is drawn */
    int *columns, *rows;
    size_t column_capacity, row_capacity;
    struct drawn_row row, *drawing; /* the row being read, and those before it */
    size_t drawn_count, drawn_capacity;
    int *drawn_columns;
    size_t drawn_column_capacity;
};

void scanner_line(struct scanner *scanner, const struct line *line);

/* Whether part of a board is waiting for more lines. */
bool scanner_is_in_board(const struct scanner *scanner);

/* Hands over what is left. */
void scanner_finish(struct scanner *scanner);
void scanner_free(struct scanner *scanner);

#endif
