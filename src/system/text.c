#include "system/text.h"

#include "system/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

void text_clear(struct text *text)
{
    text->length = 0;
    text_extend(text, 0);
}

char *text_extend(struct text *text, size_t length)
{
    RESERVE(text->data, text->capacity, text->length + length + 1);
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void text_add(struct text *text, const void *bytes, size_t length)
{
    char *to = text_extend(text, length);
    if (length)
        memcpy(to, bytes, length);
}

void text_puts(struct text *text, const char *string)
{
    text_add(text, string, strlen(string));
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    va_start(arguments, format);
    vsnprintf(text_extend(text, (size_t)length), (size_t)length + 1, format, arguments);
    va_end(arguments);
}

/* The bytes of the UTF-8 character at `at`, or 0 if there is none. */
static size_t character_length(const unsigned char *at)
{
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xc2 || at[0] > 0xf4)
        return 0;
    size_t length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xf0 && at[1] < 0x90);
    bool unassignable = (at[0] == 0xed && at[1] > 0x9f) || (at[0] == 0xf4 && at[1] > 0x8f);
    return overlong || unassignable ? 0 : length;
}

static void add_escaped(struct text *text, const char *string, const char *special, bool json)
{
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = character_length(at);
        if (!length)
            text_puts(text, REPLACEMENT_CHARACTER);
        else if (*at < ' ' || strchr(special, *at))
            text_printf(text, json ? "\\u%04x" : "&#%u;", (unsigned)*at);
        else
            text_add(text, at, length);
        at += MAX(length, 1);
    }
}

void text_json(struct text *text, const char *string)
{
    text_puts(text, "\"");
    add_escaped(text, string, "\"\\", true);
    text_puts(text, "\"");
}

void text_html(struct text *text, const char *string)
{
    add_escaped(text, string, "<>&\"'", false);
}

/* The first character of `opening` is the quote. */
static void add_quoted(struct text *text, const char *opening, const char *string,
                       const char *inner_quote)
{
    text_puts(text, opening);
    for (; *string; string++)
        if (*string == *opening)
            text_puts(text, inner_quote);
        else
            text_add(text, string, 1);
    text_add(text, opening, 1);
}

void text_csv(struct text *text, const char *string)
{
    /* A spreadsheet would run a field that starts like a formula. */
    bool formula = *string && strchr("=+-@\t\r", *string);
    if (!formula && !strpbrk(string, ",\"\r\n"))
        text_puts(text, string);
    else
        add_quoted(text, formula ? "\"'" : "\"", string, "\"\"");
}

void text_shell(struct text *text, const char *string)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*string && !string[strspn(string, plain)])
        text_puts(text, string);
    else
        add_quoted(text, "'", string, "'\\''");
}
