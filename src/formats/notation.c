#include "formats/notation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LETTERS = 26, EXCERPT_LENGTH = 48 };

const char *read_integer(const char *at, int *number)
{
    const char *end = read_digits(at + is_one_of(*at, "+-"), number);
    if (end && (*end == '.' || (is_one_of(*end, "eE") && is_one_of(end[1], "+-")))) {
        char *real_end;
        double real = fmin(fabs(strtod(at, &real_end)), NUMBER_TOO_LARGE);
        *number = (int)real;
        end = *number == real && *real_end != '.' ? real_end : NULL;
    }
    if (end && *at == '-')
        *number = -*number;
    return end && !is_letter(*end) ? end : NULL;
}

const char *read_whole_number(const char *at, uint64_t *number)
{
    char *end = NULL;
    *number = is_digit(*at) ? strtoull(at, &end, 10) : 0;
    return end;
}

const char *read_algebraic(const char *at, struct square *square)
{
    if (at[0] == 'Q' && at[1] >= 'a' && at[1] <= 'z')
        at++;
    int column = 0, rank;
    for (int letters = 0; letters < 2 && is_letter(*at); letters++)
        column = column * LETTERS + (*at++ | 0x20) - 'a' + 1;
    at = column ? read_digits(at, &rank) : NULL;
    if (!at || is_letter(*at))
        return NULL;
    *square = (struct square){rank - 1, column - 1};
    return at;
}

size_t count_numbers(const char *at, const char *end)
{
    size_t count = 0;
    for (; at < end; at++)
        count += is_digit(at[0]) && !is_digit(at[1]);
    return count;
}

bool is_word(const char *at, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(at, word, length) == 0;
}

struct short_text column_letters(int column)
{
    int first = 'a' + column / LETTERS - 1, last = 'a' + column % LETTERS;
    return column < LETTERS ? short_printf("%c", last) : short_printf("%c%c", first, last);
}

struct short_text excerpt_of(const char *at, size_t length)
{
    struct short_text excerpt = {{0}};
    size_t shown = 0;
    for (size_t size;
         shown < length && shown + (size = character_size(at + shown)) <= EXCERPT_LENGTH;
         shown += size)
        memcpy(excerpt.text + shown,
               size > 1 || (at[shown] >= ' ' && at[shown] <= '~') ? at + shown : "?", size);
    if (shown < length)
        memcpy(excerpt.text + shown, "...", sizeof "...");
    return excerpt;
}
