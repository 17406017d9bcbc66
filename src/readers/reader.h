/* Reads a list of boards line by line, and accounts for every line that is not part of a board. */
#ifndef READERS_READER_H
#define READERS_READER_H

#include "formats/notation.h"
#include "formats/source.h"
#include "readers/assembly.h"
#include "readers/csv.h"
#include "readers/prose.h"

enum { BARE_WIDTHS = 64 };

/* A number on a line of its own, and how many boards came before it. */
struct lone_number {
    int value;
    uint64_t line, boards;
};

/* Starts as {.assembly}. Line numbers are 0 where there is no such line. */
struct reader {
    struct assembly assembly;
    struct scan scan;
    uint64_t text_lines, first_text_line, first_line;
    uint64_t total, sum_of_totals, total_line; /* that the file itself gives */
    bool says_empty;

    struct csv csv;
    struct prose prose;
    struct lone_number count, first_index;
    uint64_t indices, no_solution_line, stray_line, alphabet_line;
    struct short_text stray;
    uint64_t title_line, title_label; /* of a title that has no board yet */
    int title_number;
    uint64_t first_bare_row;    /* of a run of lines that have few marks and no queen */
    int bare_rows[BARE_WIDTHS]; /* how many of them have each width */
    bool statistics;            /* the text since the last board has a "name: number" */
};

/* Returns the form of the line. Unless `assembly_add_listed` took it, `scan` describes it. */
enum form reader_line(struct reader *reader, const struct line *line);

/* Hands over what is left. */
void reader_finish(struct reader *reader);
void reader_free(struct reader *reader);

#endif
