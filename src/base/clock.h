#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include "base/short_text.h"

/* Seconds on a clock that never jumps. */
double clock_now(void);

/* A signal cuts the sleep short. */
void clock_sleep(double seconds);

/* Such as "0.42 s", "3 min 20 s" or "12 d 4 h". */
struct short_text duration_in_words(double seconds);

/* A string that lives to the end of the expression. */
#define DURATION_TEXT(seconds) (duration_in_words(seconds).text)

#endif
