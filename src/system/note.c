#include "system/note.h"

#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* The launcher reads stdout from a terminal, which passes on this much in one piece. */
enum { UNBROKEN_BYTES = 1792 };

/* The watchdog's thread writes notes too, so the stream is never closed. */
static FILE *_Atomic held;
static _Atomic bool released;
static char *held_text;
static size_t held_length, stdout_bytes;

bool launcher_mixes_streams(void)
{
    return getenv("PRTE_LAUNCHED");
}

void note_before_stdout(size_t length)
{
    stdout_bytes += length;
    if (stdout_bytes > UNBROKEN_BYTES && !held && launcher_mixes_streams())
        held = open_memstream(&held_text, &held_length);
}

void note_release_held(void)
{
    if (held && !released && fflush(held) == 0)
        fputs(held_text, stderr);
    released = true;
}

/* The launcher takes PIPE_BUF bytes of stderr at a time, so it gets no more before it has read. */
static void write_whole_lines(const char *text)
{
    struct stat stream;
    bool is_pipe = fstat(STDERR_FILENO, &stream) == 0 && S_ISFIFO(stream.st_mode);
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        int unread;
        /* The poll is a short sleep, which also tells if the reader has gone. */
        while (is_pipe && ioctl(STDERR_FILENO, FIONREAD, &unread) == 0 && unread &&
               (size_t)unread + length > PIPE_BUF &&
               poll(&(struct pollfd){.fd = STDERR_FILENO}, 1, 1) <= 0)
            continue;
        fwrite(text, 1, length, stderr);
    }
}

void note_plain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    FILE *keeper = released ? NULL : held;
    char *text;
    if (keeper || !launcher_mixes_streams()) {
        vfprintf(keeper ? keeper : stderr, format, arguments);
    } else if (vasprintf(&text, format, arguments) >= 0) {
        write_whole_lines(text);
        free(text);
    }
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
