#include "board/notation.h"

#include "base/alloc.h"

#include <string.h>

enum { LETTERS = 26, EXCERPT_LENGTH = 48 };

const char *read_integer(const char *at, int *number)
{
    bool negative = *at == '-';
    at = read_digits(at + (negative || *at == '+'), number);
    if (!at)
        return NULL;
    if (negative)
        *number = -*number;
    if (*at == '.')
        at = skip_any(at + 1, "0");
    return is_digit(*at) || is_letter(*at) || *at == '.' ? NULL : at;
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
    if (strlen(word) != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if ((is_letter(at[i]) ? at[i] | 0x20 : at[i]) != word[i])
            return false;
    return true;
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
    size_t shown = MIN(length, EXCERPT_LENGTH);
    while (shown && shown < length && (at[shown] & 0xc0) == 0x80)
        shown--; /* not in the middle of a character */
    for (size_t i = 0; i < shown; i++)
        excerpt.text[i] = (char)((unsigned char)at[i] < ' ' || at[i] == 0x7f ? '?' : at[i]);
    if (shown < length)
        memcpy(excerpt.text + shown, "...", sizeof "...");
    return excerpt;
}
