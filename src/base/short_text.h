/* A few words or numbers, returned by value so that nothing is to be freed. */
#ifndef BASE_SHORT_TEXT_H
#define BASE_SHORT_TEXT_H

#include "base/error.h"

struct short_text {
    char text[64];
};

struct short_text short_printf(const char *format, ...) PRINTF_LIKE(1);

/* A string that lives to the end of the expression. */
#define SHORT_TEXT(...) (short_printf(__VA_ARGS__).text)

#endif
