/* The file that one start appends to. */
#ifndef JOURNAL_JOURNAL_FILE_H
#define JOURNAL_JOURNAL_FILE_H

#include "journal/record_header.h"

struct journal_file {
    struct key key;
    struct text path;
    uint64_t size;
    char failure[128]; /* why all writing has ended, or empty */
    struct text unsaved;
    struct text vital;          /* one copy of each vital line so far */
    uint64_t saved_since_vital; /* bytes */
};

/* A key that no other file or worker has. */
struct key key_new(void);

/* Makes the folder and the file, and saves the header. Leaves no file behind if it fails. */
bool journal_file_create(struct journal_file *file, const char *folder, const struct start *start,
                         const char *spelled_plan, struct error *error);

void journal_file_add(struct journal_file *file, const struct text *line);

/* For a line whose loss would cost more than counting a few tasks again. It is written twice now,
 * and again as the file grows. */
void journal_file_add_vital(struct journal_file *file, const struct text *line);

bool journal_file_save(struct journal_file *file, struct error *error);

/* Saves first. */
bool journal_file_close(struct journal_file *file, struct error *error);

#endif
