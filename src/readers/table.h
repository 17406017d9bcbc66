/* Tables with a board in each row, as spreadsheets save them. The header tells which fields hold
 * the queens and in which order; the other fields are remarks. */
#ifndef READERS_TABLE_H
#define READERS_TABLE_H

#include "system/text.h"

#include <stdbool.h>

/* Starts as {0}; `queen_of` and `board` are to be freed. */
struct table {
    char separator;
    size_t width, queens; /* fields in a row; how many hold a queen, or 0 before the header */
    int *queen_of;        /* each field, or below 0; NULL if the rows are boards as they stand */
    bool reordered;
    struct text board;
};

/* Takes a line such as "id,q2,q1,q3,q4,note", "a;b;c;d" or "row,col" as the header. */
bool table_read_header(struct table *table, const char *line);

/* The queens of a row, in order, or NULL if the line is no row. Sets `refusal` if it is unclear. */
const char *table_board(struct table *table, const char *line, const char **refusal);

#endif
