#include "base/clock.h"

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

struct short_text duration_in_words(double seconds)
{
    long whole = seconds < YEAR ? (long)seconds : 0;
    if (seconds < 0.1)
        return short_printf("%.*f ms", seconds < 1e-3 ? 3 : 1, seconds * 1e3);
    if (seconds < MINUTE)
        return short_printf("%.*f s", seconds < 10 ? 2 : 1, seconds);
    if (seconds < HOUR)
        return short_printf("%ld min %ld s", whole / MINUTE, whole % MINUTE);
    if (seconds < DAY)
        return short_printf("%ld h %ld min", whole / HOUR, whole % HOUR / MINUTE);
    if (seconds < YEAR)
        return short_printf("%ld d %ld h", whole / DAY, whole % DAY / HOUR);
    return short_printf("%.3g years", seconds / YEAR);
}
