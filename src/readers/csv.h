/* Tables with a board in each row, as spreadsheets save them. The header tells which fields hold
 * the queens and in which order; the other fields are remarks. */
#ifndef READERS_CSV_H
#define READERS_CSV_H

#include "system/text.h"

#include <stdbool.h>
#include <stdint.h>

/* Starts as {0}. */
struct csv {
    char separator;
    size_t width, queens;  /* fields in a row; how many hold a queen, or 0 before the header */
    size_t *field_of;      /* each queen */
    bool plain, reordered; /* its rows are boards as they stand; its names are out of order */
    struct field_text *fields;
    size_t count, capacity;
    struct text header, row, board;
    uint64_t open_line; /* where a row starts whose quoted remark is not closed yet, or 0 */
};

/* Takes a line such as "id,q2,q1,q3,q4,note", "a;b;c;d" or "row,col" as the header. */
bool csv_read_header(struct csv *csv, const char *line);

/* Without a header, a first row such as "1,3,0,2" or "1,3,0,2,fine" gives the fields. */
bool csv_read_first_row(struct csv *csv, const char *line);

/* Whether the line is the table's header, or that of a further table, which it then takes. */
bool csv_is_header(struct csv *csv, const char *line);

/* Whether most of the fields for queens hold numbers. */
bool csv_has_row(struct csv *csv, const char *line);

/* Returns the queens of a row, in order, and any other line as it is. Returns NULL if a quoted
 * remark goes on in the next line, or with `refusal` set if it is ambiguous. */
const char *csv_board(struct csv *csv, const char *line, uint64_t number, const char **refusal);
void csv_free(struct csv *csv);

#endif
