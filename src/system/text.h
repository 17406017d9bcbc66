/* A growing string of bytes, and the quoting that keeps users' text plain text. */
#ifndef SYSTEM_TEXT_H
#define SYSTEM_TEXT_H

#include "base/short_text.h"
#include "system/note.h"

#include <stddef.h>

/* Starts as {0}. After any addition, `data` ends with a NUL that `length` does not count. */
struct text {
    char *data;
    size_t length, capacity;
};

void text_free(struct text *text);
void text_clear(struct text *text);

/* Adds `length` bytes for the caller to fill in, and returns the first. */
char *text_extend(struct text *text, size_t length);

void text_add(struct text *text, const void *bytes, size_t length);
void text_puts(struct text *text, const char *string);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);

/* The first three bring their own quotes where they need them. In JSON and HTML a byte that is not
 * UTF-8 becomes U+FFFD. text_html is safe in an element and in a quoted attribute. */
void text_json(struct text *text, const char *string);
void text_csv(struct text *text, const char *string);
void text_shell(struct text *text, const char *string);
void text_html(struct text *text, const char *string);

#endif
