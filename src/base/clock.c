#include "base/clock.h"

#include <stdio.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, YEAR = 365 * DAY + DAY / 4 };

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void clock_sleep(double seconds)
{
    struct timespec span = {.tv_sec = (time_t)seconds};
    span.tv_nsec = (long)((seconds - (double)span.tv_sec) * 1e9);
    nanosleep(&span, NULL);
}

struct duration_words duration_in_words(double seconds)
{
    struct duration_words text;
    size_t size = sizeof text.words;
    long whole = seconds < YEAR ? (long)seconds : 0;
    if (seconds < 0.1)
        snprintf(text.words, size, "%.*f ms", seconds < 1e-3 ? 3 : 1, seconds * 1e3);
    else if (seconds < MINUTE)
        snprintf(text.words, size, "%.*f s", seconds < 10 ? 2 : 1, seconds);
    else if (seconds < HOUR)
        snprintf(text.words, size, "%ld min %ld s", whole / MINUTE, whole % MINUTE);
    else if (seconds < DAY)
        snprintf(text.words, size, "%ld h %ld min", whole / HOUR, whole % HOUR / MINUTE);
    else if (seconds < YEAR)
        snprintf(text.words, size, "%ld d %ld h", whole / DAY, whole % DAY / HOUR);
    else
        snprintf(text.words, size, "%.3g years", seconds / YEAR);
    return text;
}
