/* The lines of a journal file, and the fields on them: see docs/journal-format.md. */
#ifndef JOURNAL_LINE_H
#define JOURNAL_LINE_H

#include "system/text.h"

#include <stdint.h>

#define JOURNAL_SUFFIX ".nqj"

enum { ENTRIES_PER_LINE = 16, WORKERS_PER_FILE = 1 << 22, KEY_DIGITS = 16 };

/* One answer. In a file, `author` is that file's short number; in memory, an index. */
struct entry {
    uint64_t subtotal;
    uint32_t task, author, milliseconds;
};

/* Names one file or one author among all journals. */
struct key {
    char digits[KEY_DIGITS + 1];
};

void replace_all(char *string, char from, char to);

/* Adds the line to a file's text, with its checksum and line end. */
void line_seal(struct text *file, const struct key *file_key, const struct text *line);

/* If the line ends with the right checksum, cuts that off. It has then no NUL but at its end. */
bool line_unseal(char *line, size_t length, const struct key *file_key);

/* Both start with a space. */
void line_add_name(struct text *line, const char *name);
void line_add_entry(struct text *line, const struct entry *entry);

/* Each of these reads from a string and, if it succeeds, moves past what it has read.
 * Those that take `before` expect that text first. */
bool scan_text(const char **at, const char *text);
bool scan_number(const char **at, const char *before, uint64_t most, uint64_t *number);
bool scan_key(const char **at, struct key *key);
bool scan_name(const char **at, struct text *name);
bool scan_entry(const char **at, struct entry *entry);

#endif
