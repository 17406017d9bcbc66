#include "system/note.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The launcher reads stdout from a terminal, which passes on this much in one piece. */
enum { UNBROKEN_BYTES = 2048 };
static const double CATCH_UP_SECONDS = 0.25;

/* Timer threads write notes too. */
static _Atomic size_t unread_bytes;
static _Atomic double read_by;

bool launcher_mixes_streams(void)
{
    return getenv("PRTE_LAUNCHED");
}

void note_stdout_written(size_t length)
{
    double now = clock_now();
    unread_bytes = length + (now < read_by ? unread_bytes : 0);
    read_by = now + CATCH_UP_SECONDS;
}

/* Nothing tells how far the launcher has read, so it is given time. */
static void let_launcher_catch_up(void)
{
    double left;
    while (unread_bytes > UNBROKEN_BYTES && (left = read_by - clock_now()) > 0)
        clock_sleep(left);
}

void note_plain(const char *format, ...)
{
    if (launcher_mixes_streams())
        let_launcher_catch_up();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void note(const char *format, ...)
{
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    note_plain(PROGRAM ": %s\n", line);
}
