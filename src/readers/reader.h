/* Reads a list of boards line by line, and accounts for every line that is not part of a board. */
#ifndef READERS_READER_H
#define READERS_READER_H

#include "readers/assembly.h"
#include "readers/lines.h"
#include "readers/prose.h"
#include "readers/table.h"

/* A number on a line of its own, and how many boards came before it. */
struct lone_number {
    int value;
    uint64_t line, boards;
};

/* Starts as {.lines, .assembly}. Line numbers are 0 where there is no such line. */
struct reader {
    struct lines lines;
    struct assembly assembly;
    uint64_t first_line;
    uint64_t total, sum_of_totals, total_line; /* that the file itself gives */
    bool says_empty, ended;
    int64_t tail_lead; /* lines of boards that have a tail, less those that have none */

    struct scan scan;
    struct table table;
    struct prose prose;
    struct lone_number count, index;
    uint64_t no_solution_line;
    int row_index; /* the next one, with NUMBERED_LINES */

    /* What the text since the last board leaves open. */
    uint64_t names_line;              /* a header or ruler, which needs rows */
    uint64_t title_line, title_label; /* a title, which needs a board */
    uint64_t stray_line;              /* unknown words, which need statistics */

    bool statistics, titled; /* the second: boards of this file have titles */
    int title_number;
    size_t bare_rows, bare_width; /* like lines of marks with no queen */
};

/* Reads a line, or at the end of the file sets `ended` and hands over what is left. False if the
 * file cannot be read. `assembly.refusal` says if the line, `assembly.line`, is ambiguous. */
bool reader_step(struct reader *reader, struct error *error);

void reader_free(struct reader *reader);

#endif
