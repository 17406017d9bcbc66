/* The pieces that a line of a list of boards is made of. */
#ifndef FORMATS_TOKEN_H
#define FORMATS_TOKEN_H

#include "problem/problem.h"

struct span {
    const char *at, *end;
};

enum token_kind {
    TOKEN_END,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_QUOTE,
    TOKEN_MARK, /* the ':' or '=' after a label */
    TOKEN_NUMBER,
    TOKEN_SQUARE,
    TOKEN_CELLS, /* drawn squares, or a ruled line */
    TOKEN_WORD,
    TOKEN_OTHER,
};

/* Squares of a drawing, side by side. */
struct cells {
    int width, queens;
    int column; /* of a queen */
    char empty; /* how a square without a queen is drawn */
};

struct token {
    enum token_kind kind;
    struct span text;
    int number;
    struct square square;
    struct cells cells; /* also of a number that is all zeros; otherwise its width is 0 */
};

/* Takes the next token off the front of `rest`, which must not end in the middle of one. */
enum token_kind token_next(struct span *rest, struct token *token);

void cells_append(struct cells *row, const struct cells *more);

#endif
