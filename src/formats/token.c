#include "formats/token.h"

#include "formats/notation.h"

enum { SEPARATOR = TOKEN_OTHER + 1, QUEEN, EMPTY };

static const unsigned char roles[256] = {
    [' '] = SEPARATOR,   [','] = SEPARATOR,   [';'] = SEPARATOR,   ['|'] = SEPARATOR,
    ['['] = TOKEN_OPEN,  ['('] = TOKEN_OPEN,  ['{'] = TOKEN_OPEN,  [']'] = TOKEN_CLOSE,
    [')'] = TOKEN_CLOSE, ['}'] = TOKEN_CLOSE, ['"'] = TOKEN_QUOTE, ['\''] = TOKEN_QUOTE,
    [':'] = TOKEN_MARK,  ['='] = TOKEN_MARK,  ['Q'] = QUEEN,       ['q'] = QUEEN,
    ['.'] = EMPTY,       ['*'] = EMPTY,       ['-'] = EMPTY,       ['_'] = EMPTY,
    ['+'] = EMPTY,       ['#'] = EMPTY,       ['~'] = EMPTY,       ['`'] = EMPTY,
    ['X'] = EMPTY,       ['x'] = EMPTY,       ['O'] = EMPTY,       ['o'] = EMPTY,
    ['0'] = EMPTY,
};

static unsigned role_of(char character)
{
    return roles[(unsigned char)character];
}

/* The colons of a time of day do not end a label. */
static const char *end_of_token(struct span rest)
{
    const char *at = rest.at + 1;
    while (at < rest.end && (!role_of(*at) || role_of(*at) >= QUEEN ||
                             (*at == ':' && is_digit(at[-1]) && is_digit(at[1]))))
        at++;
    return at;
}

static struct cells cells_of(struct span text)
{
    struct cells cells = {0};
    for (const char *at = text.at; at < text.end; at++, cells.width++) {
        if (role_of(*at) == EMPTY) {
            cells.empty = *at;
        } else if (role_of(*at) == QUEEN) {
            cells.queens++;
            cells.column = cells.width;
        } else {
            return (struct cells){0};
        }
    }
    return cells;
}

/* "8-queens" is a word, but "a2b4c1d3" and "1-3-0-2" are not. */
static bool looks_like_word(struct span text)
{
    bool spelled = text.end - text.at == 1 && is_letter(*text.at);
    size_t numbers = 0;
    for (const char *at = text.at; at < text.end; at++) {
        spelled |= (unsigned char)*at >= 0x80 || (is_letter(at[0]) && is_letter(at[1]));
        numbers += is_digit(at[0]) && !is_digit(at[1]);
    }
    return spelled && numbers < 3;
}

static enum token_kind kind_of(struct token *token)
{
    struct span text = token->text;
    token->cells = cells_of(text);
    if (is_one_of(*text.at, "+-") || is_digit(*text.at))
        if (read_integer(text.at, &token->number) == text.end)
            return TOKEN_NUMBER;
    if (token->cells.width)
        return TOKEN_CELLS;
    if (read_algebraic(text.at, &token->square) == text.end)
        return TOKEN_SQUARE;
    return looks_like_word(text) ? TOKEN_WORD : TOKEN_OTHER;
}

enum token_kind token_next(struct span *rest, struct token *token)
{
    while (rest->at < rest->end && role_of(*rest->at) == SEPARATOR)
        rest->at++;
    token->text = (struct span){rest->at, rest->at};
    if (rest->at >= rest->end)
        return token->kind = TOKEN_END;
    unsigned role = role_of(*rest->at);
    bool punctuation = role && role < SEPARATOR;
    rest->at = token->text.end = punctuation ? rest->at + 1 : end_of_token(*rest);
    return token->kind = punctuation ? (enum token_kind)role : kind_of(token);
}

void cells_append(struct cells *row, const struct cells *more)
{
    if (more->queens)
        row->column = row->width + more->column;
    if (more->empty)
        row->empty = more->empty;
    /* A row may go on over any number of lines. */
    if (row->width < NUMBER_TOO_LARGE) {
        row->queens += more->queens;
        row->width += more->width;
    }
}
