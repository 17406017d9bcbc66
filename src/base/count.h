/* Totals, which pass 2^64 from N=29 on. */
#ifndef BASE_COUNT_H
#define BASE_COUNT_H

#include "base/short_text.h"

__extension__ typedef unsigned __int128 count128;

struct short_text count_in_decimal(count128 count);

/* A string that lives to the end of the expression. */
#define COUNT_TEXT(count) (count_in_decimal(count).text)

#endif
