/* Where a result goes: stdout, a device or pipe, or a file that appears only when complete. */
#ifndef SYSTEM_OUTPUT_H
#define SYSTEM_OUTPUT_H

#include "system/text.h"

struct output {
    int fd;           /* -1 while a file is not yet begun */
    const char *name; /* for messages */
    char *target;     /* the file to replace; NULL when writing directly */
    char *draft;      /* its temporary name, once begun */
};

/* Keeps files that are opened later from becoming a stdin, stdout or stderr that was closed. */
void output_reserve_standard_streams(void);

/* NULL and "-" mean stdout. Fails now if the place cannot be written. */
bool output_open(struct output *output, const char *path, struct error *error);

/* Unbuffered. When the reader of a pipe has gone, the error is STATUS_OK with no message. */
bool output_write(struct output *output, const void *bytes, size_t length, struct error *error);

/* Writes the text, if there is any, and frees it. */
bool output_flush(struct output *output, struct text *text, struct error *error);

/* Each of these ends the output; a discard does nothing after a commit, or to {0}. */
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

/* Writes everything, across signals and short writes. On failure errno says why. */
bool write_fully(int fd, const void *bytes, size_t length);

#endif
