/* Numbers and algebraic squares as they are read and written. */
#ifndef FORMATS_NOTATION_H
#define FORMATS_NOTATION_H

#include "base/short_text.h"
#include "problem/problem.h"

/* Columns are a to z, then aa to zz. */
enum { ALGEBRAIC_MAX_N = 26 + 26 * 26 };

/* Larger numbers read as this one, which is off every board. */
enum { NUMBER_TOO_LARGE = 100000000 };

#define DIGITS "0123456789"

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool is_letter(char character)
{
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

static inline bool is_word_character(char character)
{
    return is_letter(character) || (unsigned char)character >= 0x80;
}

/* Unlike strchr, false for the NUL that ends a string. A literal set becomes a few comparisons. */
static inline __attribute__((always_inline)) bool is_one_of(char character, const char *set)
{
    bool found = false;
#pragma GCC unroll 16
    for (size_t i = 0, size = __builtin_strlen(set); i < size; i++)
        found |= set[i] == character;
    return found;
}

static inline __attribute__((always_inline)) const char *skip_any(const char *at, const char *set)
{
    while (is_one_of(*at, set))
        at++;
    return at;
}

/* The bytes of the character at `at`, in UTF-8 or else in an encoding of single bytes. */
static inline size_t character_size(const char *at)
{
    size_t size = 1;
    while ((unsigned char)*at >= 0xc2 && size < 4 && (at[size] & 0xc0) == 0x80)
        size++;
    return size;
}

/* The readers return what follows, or NULL when no such thing starts at `at`. */
static inline const char *read_digits(const char *at, int *number)
{
    if (!is_digit(*at))
        return NULL;
    int value = 0;
    for (; is_digit(*at); at++)
        value = value < NUMBER_TOO_LARGE / 10 ? value * 10 + (*at - '0') : NUMBER_TOO_LARGE;
    *number = value;
    return at;
}

/* With a sign, and also as "12.0" or "1.2e+01", which numerical libraries write. */
const char *read_integer(const char *at, int *number);

/* Digits alone. A number too large to hold reads as UINT64_MAX, and sets errno to ERANGE. */
const char *read_whole_number(const char *at, uint64_t *number);

/* "b4", "B4" or "Qb4". Rank 0 gives row -1. */
const char *read_algebraic(const char *at, struct square *square);

/* How many runs of digits stand between the two. */
size_t count_numbers(const char *at, const char *end);

/* Whether `word`, which is in lower case, is all of the `length` bytes at `at`, in either case. */
bool is_word(const char *at, size_t length, const char *word);

/* Writes a number that ends just before `end`, and returns its first digit. */
static inline char *write_digits_before(char *end, uint32_t number)
{
    do {
        *--end = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    return end;
}

/* The column must be below ALGEBRAIC_MAX_N. */
struct short_text column_letters(int column);

/* The start of a piece of input, fit to show in a message. */
struct short_text excerpt_of(const char *at, size_t length);

#endif
