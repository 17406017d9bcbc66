/* Completes a partial board by backtracking many boards at once: see docs/methods.md.
 * Each empty row has a stack of boards that wait for a queen there. A step takes the newest boards
 * of one stack, tries one more square on each, and packs the survivors onto the next stack. */
#ifndef METHODS_PREFIX_BACKTRACK_H
#define METHODS_PREFIX_BACKTRACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BACKTRACK_MAX_N = 32,
    BACKTRACK_MAX_LANES = 16,
    BACKTRACK_BATCH = 256,
    BACKTRACK_STACK = 2 * BACKTRACK_BATCH + BACKTRACK_MAX_LANES,
    BACKTRACK_TAIL_ROWS = 3,  /* a count finishes this many rows without a stack */
    BACKTRACK_PATH_BITS = 5,  /* for each column in a path */
    BACKTRACK_PATH_ROWS = 13, /* the most that can be listed: the last column is left out */
};

enum backtrack_mode {
    BACKTRACK_COUNT,
    /* Leaves the first three rows for last, if the diagonals then fit a word. Rows on both edges
     * share fewer of the free columns than rows on one do, so dead ends show sooner. */
    BACKTRACK_COUNT_TOP_LAST,
    BACKTRACK_LIST,
};

/* The words of a waiting board, a bit for each column of the stack's row. */
enum backtrack_word {
    WORD_UNTRIED,
    WORD_COLUMNS, /* still free */
    WORD_RISING,  /* diagonals that move to higher columns on the way down */
    WORD_FALLING, /* and to lower ones */
    WORDS_TO_COUNT,
    WORD_PATH_LOW = WORDS_TO_COUNT,
    WORD_PATH_HIGH,
    WORDS_TO_LIST,
};

struct backtrack_level {
    _Alignas(64) uint32_t stack[WORDS_TO_LIST][BACKTRACK_STACK];
    size_t height;
    uint32_t row;
    uint32_t open; /* the squares that the board had open at the start */
};

/* Starts as zeros, but for the levels. Its owner frees `paths`. */
struct backtrack {
    enum backtrack_mode mode;
    uint32_t columns; /* that were free */
    int rows;         /* that were empty; each has a level */
    int last;         /* the last level that takes steps */
    int top, here;    /* the first level that may hold boards, and the one at work */
    uint64_t found;
    /* A list leaves `found` paths here, in any order: the columns, the first row's highest.
     * There is room for as many again, to sort them. */
    uint64_t *paths;
    size_t path_capacity;
    bool out_of_memory; /* for the paths, which ends the search early */
    struct backtrack_level levels[BACKTRACK_MAX_N];
};

struct backtrack_kernel {
    void (*step)(struct backtrack *search);
};

extern const struct backtrack_kernel backtrack_avx512, backtrack_avx2, backtrack_neon,
    backtrack_portable;

/* `rows` and `columns` have a bit for each empty one, and equally many. `open` has each row's open
 * squares, all in those columns. */
void backtrack_start(struct backtrack *search, enum backtrack_mode mode, uint32_t rows,
                     uint32_t columns, const uint32_t *open);

/* Goes on until it has tried about `tries` squares. Returns how many it tried: 0 at the end. */
size_t backtrack_run(struct backtrack *search, const struct backtrack_kernel *kernel, size_t tries);

/* Sets the columns of the rows that were empty. */
void backtrack_follow_path(const struct backtrack *search, uint64_t path, uint32_t *columns);

#endif
