/* What is to be solved: a board size, with any given queens and blocked squares.
 * Rows and columns count from 0. A whole board is `uint32_t columns[n]`, a column for each row. */
#ifndef PROBLEM_PROBLEM_H
#define PROBLEM_PROBLEM_H

#include "base/error.h"
#include "problem/sparse_set.h"

enum {
    BOARD_MAX_N = 10000000,           /* the largest board that is solved, written or checked */
    PROBLEM_MAX_CONSTRAINED_N = 4096, /* the largest that is drawn, or searched whole */
};

struct square {
    int row, column;
};

/* Starts as {.n = size}. */
struct problem {
    int n;
    /* Up to PROBLEM_MAX_CONSTRAINED_N, a bit for each square; NULL while none is set. */
    uint64_t *queens, *blocked;
    struct sparse_set sparse_queens, sparse_blocked; /* for larger boards */
};

/* The word of `queens` or `blocked` whose bit column % 64 stands for the square. */
static inline size_t problem_word_of(int n, struct square square)
{
    return (size_t)square.row * (((size_t)n + 63) / 64) + (size_t)square.column / 64;
}

static inline size_t problem_words(int n)
{
    return problem_word_of(n, (struct square){n, 0});
}

void problem_free(struct problem *problem);

/* False if memory ran out. The copy is to be freed either way. */
bool problem_copy(struct problem *to, const struct problem *from);

/* The square must be on the board. Repeats are fine. False if memory ran out. */
bool problem_add_queen(struct problem *problem, struct square square);
bool problem_block(struct problem *problem, struct square square);

bool problem_is_blocked(const struct problem *problem, struct square square);
bool problem_is_constrained(const struct problem *problem);
bool problem_equals(const struct problem *a, const struct problem *b);

/* These step through the squares in reading order, starting from {0, -1}. */
bool problem_next_queen(const struct problem *problem, struct square *square);
bool problem_next_blocked(const struct problem *problem, struct square *square);

/* Two given queens that attack each other, or (first = second) one on a blocked square. */
struct conflict {
    bool exists;
    struct square first, second;
};

/* False if memory ran out. */
bool problem_find_conflict(const struct problem *problem, struct conflict *conflict);

/* Fails with STATUS_CHECK_FAILED and the cause unless the board solves the problem, or for lack of
 * memory. */
bool problem_check_board(const struct problem *problem, const uint32_t *columns,
                         struct error *error);

#endif
