/* One step of the search, written once for every instruction set. No branch depends on a board.
 * The file that includes this one defines:
 *
 *   LANES, lanes         that many 32-bit words, on which C's operators work lane by lane
 *   lane_flags           a yes or no for each lane
 *   nonzero(a)           yes where a is not 0
 *   and_meet(v, a, b)    yes where v is yes and a shares a bit with b
 *   and_apart(v, a, b)   yes where v is yes and a shares no bit with b
 *   bits_of(v)           a bit for each yes
 *   pack(a, bits)        the lanes with those bits first, then anything */
#ifndef METHODS_PREFIX_BACKTRACK_STEP_H
#define METHODS_PREFIX_BACKTRACK_STEP_H

#include "methods/prefix/backtrack.h"

#include <string.h>

/* Each use gets a copy with its constant arguments folded in. */
#define INLINE static inline __attribute__((always_inline))

/* Clang does better by itself, and sanitizers are slow to compile long loops. */
#if defined(__clang__) || defined(NO_UNROLLING)
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 8")
#endif

/* AVX-512 has shorter ways to these two, which the compiler does not find. */
#ifndef HAS_OWN_LOGIC
INLINE lanes but_not(lanes a, lanes b, lanes c)
{
    return a & ~(b | c);
}

/* a & b, but a where b is 0. */
INLINE lanes narrowed(lanes a, lanes b)
{
    return a & (b | (lanes)(b == 0));
}
#endif

/* On x86 it hides that the lanes are equal, or the compiler would shift by one count: slower. */
INLINE lanes spread(uint32_t word)
{
    lanes words = (lanes){0} + word;
#if defined(__AVX2__) && !defined(EMULATED_AVX512)
    __asm__("" : "+v"(words));
#endif
    return words;
}

INLINE lanes lowest_bit(lanes words)
{
    return words & -words;
}

/* The CPUs with four lanes count bits slowly, so they read a table of 16 digits. */
INLINE size_t count_bits(unsigned bits)
{
    return LANES == 4 ? UINT64_C(0x4332322132212110) >> 4 * bits & 15
                      : (size_t)__builtin_popcount(bits);
}

INLINE size_t push(struct backtrack_level *level, size_t height, lane_flags chosen,
                   const lanes *board, int words)
{
    unsigned bits = bits_of(chosen);
    lanes packed[WORDS_TO_LIST];
    UNROLLED
    for (int word = 0; word < words; word++)
        packed[word] = pack(board[word], bits);
    UNROLLED
    for (int word = 0; word < words; word++)
        memcpy(&level->stack[word][height], &packed[word], sizeof(lanes));
    return height + count_bits(bits);
}

/* How a later row looks from the row at work. */
struct stack_view {
    lanes open, rising_shift, falling_shift;
};

/* When the top rows come last, the falling diagonals stay as the first level sees them: moving
 * them down row by row would drop bits that the top rows need. */
INLINE struct stack_view view_of(const struct backtrack *search,
                                 const struct backtrack_level *later, enum backtrack_mode mode,
                                 bool above)
{
    uint32_t row = search->levels[search->here].row;
    uint32_t falling_row = mode == BACKTRACK_COUNT_TOP_LAST ? search->levels[0].row : row;
    return (struct stack_view){spread(later->open),
                               spread(above ? row - later->row : later->row - row),
                               spread(above ? falling_row - later->row : later->row - falling_row)};
}

INLINE bool is_above(enum backtrack_mode mode, int later, int later_rows)
{
    return mode == BACKTRACK_COUNT_TOP_LAST && later >= later_rows - BACKTRACK_TAIL_ROWS;
}

/* The squares that no diagonal attacks, in used columns too. */
INLINE lanes unattacked(const lanes *board, const struct stack_view *view, bool above)
{
    lanes rising = board[WORD_RISING], falling = board[WORD_FALLING];
    if (above)
        return but_not(view->open, rising >> view->rising_shift, falling << view->falling_shift);
    return but_not(view->open, rising << view->rising_shift, falling >> view->falling_shift);
}

/* Sets the squares to try in the next row. A board survives if every later row has an open square
 * and every free column can be reached. A column that only the next row reaches is its only try. */
INLINE lane_flags look_ahead(lanes *board, const struct stack_view *views, enum backtrack_mode mode,
                             int later_rows)
{
    lanes columns = board[WORD_COLUMNS], unreached = columns;
    lane_flags alive = nonzero(spread(UINT32_MAX));
    UNROLLED
    for (int later = 1; later < later_rows; later++) {
        lanes open = unattacked(board, &views[later], is_above(mode, later, later_rows));
        alive = and_meet(alive, open, columns);
        unreached &= ~open;
    }
    lanes untried = narrowed(unattacked(board, &views[0], false) & columns, unreached);
    board[WORD_UNTRIED] = untried;
    return and_meet(and_apart(alive, unreached, unreached - 1), untried, untried);
}

INLINE lanes off_diagonals(lanes open, lanes queen, lanes distance)
{
    return but_not(open, queen << distance, queen >> distance);
}

/* Three rows and three columns are left: tries all six ways. `gaps` are the distances from the
 * first row to the second, from the second to the third, and from the first to the third. */
INLINE size_t count_tail(const lanes *board, const struct stack_view *views, bool above,
                         const lanes *gaps)
{
    lanes columns = board[WORD_COLUMNS], open[BACKTRACK_TAIL_ROWS], column[BACKTRACK_TAIL_ROWS];
    UNROLLED
    for (int i = 0; i < BACKTRACK_TAIL_ROWS; i++) {
        open[i] = unattacked(board, &views[i], above);
        column[i] = lowest_bit(columns);
        columns ^= column[i];
    }
    size_t found = 0;
    UNROLLED
    for (int i = 0; i < BACKTRACK_TAIL_ROWS; i++) {
        lanes low = column[i == 0], high = column[i == 2 ? 1 : 2];
        lanes first = off_diagonals(open[0], column[i], gaps[0]);
        lanes third = off_diagonals(open[2], column[i], gaps[1]);
        lane_flags fits = and_meet(nonzero(low << gaps[2] ^ high), open[1], column[i]);
        found += count_bits(bits_of(and_meet(and_meet(fits, first, low), third, high)));
        found += count_bits(bits_of(and_meet(and_meet(fits, first, high), third, low)));
    }
    return found;
}

/* The exponent of a power of two, as a float, is 127 plus the number of its bit. */
INLINE void extend_path(lanes *board, lanes queen)
{
    typedef int32_t integers __attribute__((vector_size(sizeof(lanes))));
    typedef float floats __attribute__((vector_size(sizeof(lanes))));
    floats power;
    for (int lane = 0; lane < LANES; lane++)
        power[lane] = (float)((integers)queen)[lane];
    lanes column = (((lanes)power >> 23) - 127) % BACKTRACK_MAX_N;
    board[WORD_PATH_HIGH] = board[WORD_PATH_HIGH] << BACKTRACK_PATH_BITS |
                            board[WORD_PATH_LOW] >> (32 - BACKTRACK_PATH_BITS);
    board[WORD_PATH_LOW] = board[WORD_PATH_LOW] << BACKTRACK_PATH_BITS | column;
}

INLINE void step_with(struct backtrack *search, enum backtrack_mode mode, int later_rows)
{
    struct backtrack_level *here = &search->levels[search->here], *next = here + 1;
    const int words = mode == BACKTRACK_LIST ? WORDS_TO_LIST : WORDS_TO_COUNT;
    const bool top_last = mode == BACKTRACK_COUNT_TOP_LAST;
    const bool at_tail = mode != BACKTRACK_LIST && later_rows == BACKTRACK_TAIL_ROWS;
    struct stack_view views[BACKTRACK_MAX_N];
    views[0] = view_of(search, next, mode, top_last && at_tail);
    UNROLLED
    for (int later = 1; later < later_rows; later++)
        views[later] = view_of(search, next + later, mode, is_above(mode, later, later_rows));
    const lanes descent = spread(top_last ? here->row - search->levels[0].row : 0);
    lanes gaps[BACKTRACK_TAIL_ROWS] = {0};
    if (at_tail) {
        gaps[0] = spread(next[1].row - next[0].row);
        gaps[1] = spread(next[2].row - next[1].row);
        gaps[2] = gaps[0] + gaps[1];
    }

    size_t end = here->height, kept = end > BACKTRACK_BATCH ? end - BACKTRACK_BATCH : 0;
    size_t pushed = next->height, found = 0;
    /* Lanes past the end get a board with nothing to try and no free column. */
    for (int word = 0; word < words; word++)
        memset(&here->stack[word][end], 0, sizeof(lanes));
    /* Survivors are pushed one turn late, so the CPU has other work while their flags are due. */
    lanes child[WORDS_TO_LIST] = {0};
    lane_flags alive = nonzero(spread(0));
    for (size_t at = kept; at < end; at += LANES) {
        lanes board[WORDS_TO_LIST];
        UNROLLED
        for (int word = 0; word < words; word++)
            memcpy(&board[word], &here->stack[word][at], sizeof(lanes));
        lanes queen = lowest_bit(board[WORD_UNTRIED]);
        board[WORD_UNTRIED] ^= queen;
        kept = push(here, kept, nonzero(board[WORD_UNTRIED]), board, words);

        board[WORD_COLUMNS] ^= queen;
        board[WORD_RISING] |= queen;
        board[WORD_FALLING] |= queen << descent;
        if (at_tail) {
            found += count_tail(board, views, top_last, gaps);
            continue;
        }
        lane_flags survives = look_ahead(board, views, mode, later_rows);
        board[WORD_RISING] <<= views[0].rising_shift;
        if (!top_last)
            board[WORD_FALLING] >>= views[0].falling_shift;
        if (mode == BACKTRACK_LIST)
            extend_path(board, queen);
        pushed = push(next, pushed, alive, child, words);
        alive = survives;
        UNROLLED
        for (int word = 0; word < words; word++)
            child[word] = board[word];
    }
    if (!at_tail)
        pushed = push(next, pushed, alive, child, words);
    here->height = kept;
    next->height = pushed;
    search->found += found;
}

/* Nearly all boards have few rows left, so those cases get loops of a fixed length. */
INLINE void step_in_mode(struct backtrack *search, enum backtrack_mode mode)
{
    int later_rows = search->rows - 1 - search->here;
    switch (later_rows) {
    case 3:
        step_with(search, mode, 3);
        break;
    case 4:
        step_with(search, mode, 4);
        break;
    case 5:
        step_with(search, mode, 5);
        break;
    case 6:
        step_with(search, mode, 6);
        break;
    case 7:
        step_with(search, mode, 7);
        break;
    default:
        step_with(search, mode, later_rows);
    }
}

static void step(struct backtrack *search)
{
    if (search->mode == BACKTRACK_COUNT)
        step_in_mode(search, BACKTRACK_COUNT);
    else if (search->mode == BACKTRACK_COUNT_TOP_LAST)
        step_in_mode(search, BACKTRACK_COUNT_TOP_LAST);
    else
        step_in_mode(search, BACKTRACK_LIST);
}

#endif
