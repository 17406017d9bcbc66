#include "system/note.h"

#include <stdarg.h>
#include <stdio.h>

void note(const char *format, ...)
{
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, PROGRAM ": %s\n", line);
}
