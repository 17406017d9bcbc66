/* Finds the files of a journal, and hands out their lines. */
#ifndef JOURNAL_RECORD_FILE_H
#define JOURNAL_RECORD_FILE_H

#include "journal/record_header.h"

#include <stdio.h>

struct record_file {
    const char *path;
    char identity[48]; /* the same for every path to the file */
    struct start start;
    char *spelled_plan; /* NULL if the file has no whole header */

    char *line; /* without the blanks around it; it may hold NULs */
    size_t length;
    uint64_t line_number;
    bool cut_off; /* the file ends before the line's end */

    FILE *stream;
    char *buffer;
    size_t capacity, filled, used;
    int failure; /* an errno */
};

/* Moves to the next line that is not blank. False at the end, or if reading fails. */
bool record_file_next(struct record_file *file);
void record_file_rewind(struct record_file *file);

/* Visits the journal files of a folder in order of name, each with its header read and before its
 * first line. Fails as history_read does, or when a visit fails. */
bool record_files_visit(const char *folder,
                        bool (*visit)(void *context, struct record_file *file, struct error *error),
                        void *context, struct error *error);

#endif
