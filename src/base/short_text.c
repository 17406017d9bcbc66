#include "base/short_text.h"

#include <stdarg.h>
#include <stdio.h>

struct short_text short_printf(const char *format, ...)
{
    struct short_text words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}
