#include "formats/notation.h"

#include "system/alloc.h"

#include <string.h>
#include <strings.h>

enum { LETTERS = 26, EXCERPT_LENGTH = 48 };

static const char *read_signed(const char *at, int *number)
{
    const char *end = read_digits(at + is_one_of(*at, "+-"), number);
    if (end && *at == '-')
        *number = -*number;
    return end;
}

/* The digits from `at` to `end` as a number with `places` digits before its point. */
static bool is_whole(const char *at, const char *end, ptrdiff_t places, int *number)
{
    for (*number = 0; at < end; at++)
        if (is_digit(*at) && places-- > 0)
            *number = with_digit(*number, *at);
        else if (is_digit(*at) && *at != '0')
            return false;
    for (; places > 0 && *number && *number < NUMBER_TOO_LARGE; places--)
        *number = with_digit(*number, '0');
    return true;
}

const char *read_integer(const char *at, int *number)
{
    const char *point = read_signed(at, number);
    if (!point || !is_one_of(*point, ".eE"))
        return point && !is_letter(*point) ? point : NULL;
    const char *digits = at + !is_digit(*at);
    const char *digits_end = skip_any(point + (*point == '.'), DIGITS), *end = digits_end;
    int exponent = 0;
    if (is_one_of(*end, "eE"))
        end = is_one_of(end[1], "+-") ? read_signed(end + 1, &exponent) : NULL;
    if (!end || is_letter(*end) || *end == '.' ||
        !is_whole(digits, digits_end, point - digits + exponent, number))
        return NULL;
    *number = *at == '-' ? -*number : *number;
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

bool is_word(const char *at, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(at, word, length) == 0;
}

struct short_text column_letters(int column)
{
    struct short_text letters = {{0}};
    char *at = letters.text;
    if (column >= LETTERS)
        *at++ = (char)('a' + column / LETTERS - 1);
    *at = (char)('a' + column % LETTERS);
    return letters;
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
