/* The open squares of a board, packed into a few words. Each row and each column has a field with
 * a bit for each of its open squares, and no field spans two words. So one subtraction examines
 * many lines, and a queen is one mask. */
#ifndef METHODS_CONSTRAINED_PACKING_H
#define METHODS_CONSTRAINED_PACKING_H

#include "methods/constrained/grid.h"

enum { PACKING_MAX_SIZE = 256, PACKING_MAX_WORDS = 128 };

typedef uint64_t word_pair __attribute__((vector_size(16)));

union words {
    uint64_t word[PACKING_MAX_WORDS];
    word_pair pair[PACKING_MAX_WORDS / 2];
};

/* A track is a row, a column or a diagonal; all have numbers in one series. */
enum { SUM_TRACK = 2, DIFFERENCE_TRACK, TRACKS_PER_SQUARE };

struct packed_square {
    uint8_t line[2];
    uint16_t track[TRACKS_PER_SQUARE];
    uint16_t field_end[2]; /* the highest bit of the fields of its row and its column */
};

/* A square as seen from one of its two fields. */
struct packed_bit {
    uint16_t square;
    uint16_t crossing, sum, difference; /* its other three tracks */
};

struct packing {
    size_t words; /* even, for pairs that fill a vector register */
    size_t tracks;
    union words open, field_starts, field_ends;
    uint64_t field_ending_at[PACKING_MAX_WORDS * 64]; /* by bit: a field's mask in its word */
    struct packed_bit bits[PACKING_MAX_WORDS * 64];
    uint16_t square_number[PACKING_MAX_SIZE][PACKING_MAX_SIZE]; /* by row and column */
    struct packed_square squares[PACKING_MAX_WORDS * 64 / 2];
    word_pair *spared; /* `words / 2` for each square: all but the other squares on its tracks */
};

/* True of every board with up to 64 free rows, and of larger ones with few open squares. */
bool packing_fits(const struct free_board *board);

/* The packing starts as all zero. False without memory. */
bool packing_init(struct packing *packing, struct pool *pool, const struct free_board *board);

#endif
