/* Totals, which pass 2^64 from N=29 on. */
#ifndef BASE_COUNT_H
#define BASE_COUNT_H

__extension__ typedef unsigned __int128 count128;

struct count_digits {
    char digits[40];
};

struct count_digits count_in_decimal(count128 count);

/* A string that lives to the end of the expression. */
#define COUNT_TEXT(count) (count_in_decimal(count).digits)

#endif
