/* Text as editors, shells and spreadsheets save it, turned into one form for the readers.
 * UTF-16 and UTF-32 become UTF-8, and every line end becomes a newline. Tabs and other blanks
 * become spaces; typographic and full-width marks, chess queens and drawn squares become their
 * ASCII counterparts. Byte-order marks and terminal colours are dropped. */
#ifndef FORMATS_SOURCE_H
#define FORMATS_SOURCE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct source;

/* NULL and "-" are stdin. At most `limit` bytes are held at a time. All errors are STATUS_USAGE. */
struct source *source_open(const char *path, size_t limit, struct error *error);

/* A copy of what source_all gave. */
struct source *source_of_text(const char *name, const char *text);
void source_close(struct source *source);

/* Returns what follows the character at `at`, and writes its counterpart, which is never longer. */
const char *source_simplify_character(const char *at, char **to);

/* For messages. */
const char *source_name(const struct source *source);

/* The whole text, in place of any lines; NULL on error. */
const char *source_all(struct source *source, struct error *error);

struct line {
    const char *text; /* without its newline; NULL after the last line */
    size_t length;
    uint64_t number; /* from 1 */
};

/* The text lasts until the next call. */
bool source_line(struct source *source, struct line *line, struct error *error);

/* Both go back to the first line. Lines stay in memory until the rewind, which comes only once. */
void source_look_again(struct source *source);
void source_rewind(struct source *source);

#endif
