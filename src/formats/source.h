/* Text as editors, shells and spreadsheets save it, turned into one form for the readers.
 * Text with a byte-order mark becomes UTF-8; all other text is taken as bytes. Every line end
 * becomes a newline. Tabs and other blanks become spaces; typographic and full-width marks, queens,
 * crosses and drawn squares become their ASCII counterparts. Terminal colours are dropped. */
#ifndef FORMATS_SOURCE_H
#define FORMATS_SOURCE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

struct source;

/* NULL and "-" are stdin. At most `limit` bytes are held at a time. All errors are STATUS_USAGE. */
struct source *source_open(const char *path, size_t limit, struct error *error);

/* Takes over text such as source_load gives. */
struct source *source_of_text(const char *name, char *text);
void source_close(struct source *source);

/* Returns what follows the character at `at`, and writes its counterpart, which is never longer. */
const char *source_simplify_character(const char *at, char **to);

const char *source_name(const struct source *source);

/* The whole text of a file, for the caller to free; NULL on error. */
char *source_load(const char *path, size_t limit, struct error *error);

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
