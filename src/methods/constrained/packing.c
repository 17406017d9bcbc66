#include "methods/constrained/packing.h"

static void set_bit(uint64_t *words, size_t bit)
{
    words[bit / 64] |= UINT64_C(1) << bit % 64;
}

/* Only tracks with an open square get a number, since a large board may have few of them.
 * `numbers` has room for each track's number plus 1. */
static size_t number_squares(struct packing *packing, const struct free_board *board,
                             uint16_t *numbers)
{
    int n = board->n;
    uint16_t count = 0;
    for (int row = 0; row < board->size; row++)
        for (int column = 0; column < board->size; column++) {
            if (!free_board_is_open(board, row, column))
                continue;
            struct packed_square *square = &packing->squares[count];
            packing->square_number[row][column] = count++;
            *square = (struct packed_square){.line = {(uint8_t)row, (uint8_t)column}};
            int y = board->position[ROWS][row], x = board->position[COLUMNS][column];
            int names[TRACKS_PER_SQUARE] = {y, n + x, 2 * n + y + x, 5 * n + y - x};
            for (int i = 0; i < TRACKS_PER_SQUARE; i++) {
                if (!numbers[names[i]])
                    numbers[names[i]] = (uint16_t)++packing->tracks;
                square->track[i] = (uint16_t)(numbers[names[i]] - 1);
            }
        }
    return count;
}

struct bit_field {
    size_t start, width;
};

/* A line without open squares gets one bit, which stays clear. */
static struct bit_field field_after(struct bit_field last, int open_squares)
{
    struct bit_field field = {last.start + last.width, (size_t)MAX(open_squares, 1)};
    if (field.start % 64 + field.width > 64)
        field.start += 64 - field.start % 64;
    return field;
}

bool packing_fits(const struct free_board *board)
{
    struct bit_field field = {0};
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++)
        for (int line = 0; line < board->size; line++) {
            field = field_after(field, board->open_on[axis][line]);
            if (field.width > 64)
                return false;
        }
    return board->size <= PACKING_MAX_SIZE && field.start / 64 < PACKING_MAX_WORDS;
}

static void add_field(struct packing *packing, const struct free_board *board, enum axis axis,
                      int line, struct bit_field field)
{
    size_t bit = field.start, end = bit + field.width - 1;
    set_bit(packing->field_starts.word, bit);
    set_bit(packing->field_ends.word, end);
    packing->field_ending_at[end] = UINT64_MAX >> (64 - field.width) << bit % 64;
    for (int crossing = 0; crossing < board->size; crossing++) {
        struct square square = square_on(axis, line, crossing);
        if (!free_board_is_open(board, square.row, square.column))
            continue;
        uint16_t number = packing->square_number[square.row][square.column];
        packing->squares[number].field_end[axis] = (uint16_t)end;
        const uint16_t *track = packing->squares[number].track;
        packing->bits[bit] =
            (struct packed_bit){number, track[!axis], track[SUM_TRACK], track[DIFFERENCE_TRACK]};
        set_bit(packing->open.word, bit++);
    }
}

static void find_spared_squares(struct packing *packing, size_t squares, uint64_t *on_track)
{
    size_t words = packing->words;
    for (size_t bit = 0; bit < 64 * words; bit++)
        for (int i = 0; i < TRACKS_PER_SQUARE && packing->open.word[bit / 64] >> bit % 64 & 1; i++)
            set_bit(on_track + packing->squares[packing->bits[bit].square].track[i] * words, bit);
    for (size_t square = 0; square < squares; square++)
        for (size_t word = 0; word < words; word++) {
            uint64_t on_any = 0, on_all = UINT64_MAX;
            for (int i = 0; i < TRACKS_PER_SQUARE; i++) {
                on_any |= on_track[packing->squares[square].track[i] * words + word];
                on_all &= on_track[packing->squares[square].track[i] * words + word];
            }
            packing->spared[(square * words + word) / 2][word % 2] = ~on_any | on_all;
        }
}

bool packing_init(struct packing *packing, struct pool *pool, const struct free_board *board)
{
    uint16_t *numbers = pool_zeroed(pool, 6 * (size_t)board->n + 1, sizeof *numbers);
    if (pool->failed)
        return false;
    size_t squares = number_squares(packing, board, numbers);
    struct bit_field field = {0};
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++)
        for (int line = 0; line < board->size; line++) {
            field = field_after(field, board->open_on[axis][line]);
            add_field(packing, board, axis, line, field);
        }
    packing->words = (field.start + field.width + 127) / 128 * 2;
    packing->spared = pool_aligned(pool, squares * packing->words / 2 * sizeof *packing->spared);
    uint64_t *on_track = pool_zeroed(pool, packing->tracks * packing->words, sizeof *on_track);
    if (!pool->failed)
        find_spared_squares(packing, squares, on_track);
    return !pool->failed;
}
