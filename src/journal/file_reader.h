/* Finds the files of a journal, and reads their lines. */
#ifndef JOURNAL_FILE_READER_H
#define JOURNAL_FILE_READER_H

#include "journal/header.h"

#include <stdio.h>

struct file_reader {
    const char *path;
    char identity[64];       /* the same for every path to the file */
    uint64_t size, modified; /* when it was opened; the second in seconds since 1970 */
    struct start start;
    char *spelled_plan; /* NULL if the file ends within its header */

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
bool file_reader_next(struct file_reader *file);
void file_reader_rewind(struct file_reader *file);

typedef bool file_visitor(void *context, struct file_reader *file, struct error *error);

/* Visits the journal files of a folder in order of name, each with its header read and before its
 * first line. Fails as history_read does, or when a visit fails. */
bool journal_files_visit(const char *folder, file_visitor *visit, void *context,
                         struct error *error);

/* Fails with the message for a part of a journal that is there, but in a form that hides it. */
bool file_reader_refuse(const char *path, struct error *error);

void path_join(struct text *path, const char *folder, const char *name);

#endif
