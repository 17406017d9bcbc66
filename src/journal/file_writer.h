/* Makes one file of a journal, and appends to it. */
#ifndef JOURNAL_FILE_WRITER_H
#define JOURNAL_FILE_WRITER_H

#include "journal/header.h"

struct file_writer {
    struct key key;
    struct text path;
    uint64_t size;
    char failure[128]; /* why all writing has ended, or empty */
    struct text unsaved;
    struct text vital;          /* one copy of each vital line so far */
    uint64_t saved_since_vital; /* bytes */
};

/* A key that no other file or author has. */
struct key key_new(void);

/* Makes the folder and the file, and saves the header. Leaves no file behind if it fails. */
bool file_writer_create(struct file_writer *file, const char *folder, const struct start *start,
                        const char *spelled_plan, struct error *error);

/* Removes the file again. */
void file_writer_abandon(struct file_writer *file);

/* Makes an empty journal file, which a full disk still has room for. */
bool file_writer_touch(const char *folder, const char *name);

void file_writer_add(struct file_writer *file, const struct text *line);

/* For a line whose loss would cost more than counting a few tasks again. It is written twice now,
 * and again as the file grows. */
void file_writer_add_vital(struct file_writer *file, const struct text *line);

bool file_writer_save(struct file_writer *file, struct error *error);

/* Saves first. */
bool file_writer_close(struct file_writer *file, struct error *error);

#endif
