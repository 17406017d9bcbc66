/* The grid for boards that can be packed: a copy of the open squares at each depth. A queen keeps
 * her own square open, so a field is empty only at a dead end. */
#include "methods/constrained/packing.h"

#include <string.h>

enum { NODE_WORK = 50, WORD_WORK = 3, SQUARE_WORK = 4 };

/* Below this many rows, weighing the lines takes longer than it saves. */
enum { LEAST_ROWS_TO_WEIGH = 12 };

struct layer {
    union words open;
    union words free_ends; /* the ends of the fields of lines without a queen */
    int rows_left;
};

/* Some lines, marked by the end bits of their fields, and room to list those bits. */
struct marked_lines {
    union words ends;
    uint64_t rests[PACKING_MAX_WORDS + 1];
    uint16_t firsts[PACKING_MAX_WORDS + 1], list[2 * PACKING_MAX_SIZE];
};

struct narrow {
    struct packing packing;
    const struct free_board *board;
    struct layer *top, layers[PACKING_MAX_SIZE + 1];
    struct packed_bit tight[PACKING_MAX_WORDS * 64]; /* the tightest lines' squares, line by line */
    uint16_t *tight_on;                              /* by track */
    struct marked_lines marks;
    size_t work;
};

static void *create(struct pool *pool, const struct free_board *board)
{
    struct narrow *narrow = pool_zeroed(pool, 1, sizeof *narrow);
    if (!narrow || !packing_init(&narrow->packing, pool, board))
        return NULL;
    narrow->board = board;
    narrow->tight_on = pool_zeroed(pool, narrow->packing.tracks + 1, sizeof *narrow->tight_on);
    struct layer *top = narrow->top = narrow->layers;
    top->open = narrow->packing.open;
    top->free_ends = narrow->packing.field_ends;
    top->rows_left = board->size;
    return pool->failed ? NULL : narrow;
}

static size_t lowest(uint64_t bits)
{
    return (size_t)__builtin_ctzll(bits);
}

static inline void add_queen(struct narrow *narrow, const union words *open, size_t number)
{
    struct layer *top = narrow->top;
    size_t pairs = narrow->packing.words / 2;
    const word_pair *spared = narrow->packing.spared + number * pairs;
    for (size_t i = 0; i < pairs; i++)
        top->open.pair[i] = open->pair[i] & spared[i];
    const struct packed_square *square = &narrow->packing.squares[number];
    for (enum axis axis = ROWS; axis <= COLUMNS; axis++)
        top->free_ends.word[square->field_end[axis] / 64] ^= UINT64_C(1)
                                                             << square->field_end[axis] % 64;
    free_board_record(narrow->board, (struct square){square->line[ROWS], square->line[COLUMNS]},
                      --top->rows_left);
}

static void place(void *grid, struct square square)
{
    struct narrow *narrow = grid;
    const struct layer *old = narrow->top++;
    memcpy(&narrow->top->free_ends, &old->free_ends, narrow->packing.words * sizeof(uint64_t));
    narrow->top->rows_left = old->rows_left;
    add_queen(narrow, &old->open, narrow->packing.square_number[square.row][square.column]);
}

static void lift(void *grid, struct square square)
{
    (void)square;
    ((struct narrow *)grid)->top--;
}

/* The end bits of the fields that are not empty. */
static word_pair occupied(word_pair bits, word_pair ends)
{
    return (((bits & ~ends) + ~ends) | bits) & ends;
}

/* Lists the marks in one loop. A loop for each word would end in a mispredicted branch. */
static inline size_t list_marks(struct marked_lines *marks, size_t words)
{
    uint64_t *rests = marks->rests;
    size_t used = 0, count = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t ends = rests[used] = marks->ends.word[word];
        marks->firsts[used] = (uint16_t)(64 * word);
        used += ends != 0;
    }
    rests[used] = 0;
    uint64_t rest = rests[0];
    for (size_t at = 0; at < used;) {
        marks->list[count++] = (uint16_t)(marks->firsts[at] + lowest(rest));
        rest &= rest - 1;
        uint64_t spent = !rest;
        rest |= rests[at + 1] & -spent;
        at += spent;
    }
    return count;
}

/* Fills each line that has one open square, until there is none. False at a dead end. */
static bool add_forced_queens(struct narrow *narrow)
{
    const struct packing *packing = &narrow->packing;
    struct layer *top = narrow->top;
    size_t words = packing->words;
    for (;;) {
        word_pair empty = {0};
        narrow->work += WORD_WORK * words;
        for (size_t i = 0; i < words / 2; i++) {
            word_pair open = top->open.pair[i], less = open - packing->field_starts.pair[i];
            word_pair ends = packing->field_ends.pair[i];
            empty |= less & ~open & ends;
            narrow->marks.ends.pair[i] = top->free_ends.pair[i] & ~occupied(open & less, ends);
        }
        if (empty[0] | empty[1])
            return false;
        size_t count = list_marks(&narrow->marks, words);
        if (!count)
            return true;
        for (size_t i = 0; i < count; i++) {
            size_t end = narrow->marks.list[i], word = end / 64;
            if (!(top->free_ends.word[word] >> end % 64 & 1))
                continue;
            uint64_t open = top->open.word[word] & packing->field_ending_at[end];
            if (!open)
                return false;
            add_queen(narrow, &top->open, packing->bits[64 * word + lowest(open)].square);
        }
    }
}

/* Takes a square from every line until some run out. Lists those, and returns their number. */
static size_t find_tightest_lines(struct narrow *narrow, size_t *size)
{
    const struct packing *packing = &narrow->packing;
    const struct layer *top = narrow->top;
    union words rest, *emptied = &narrow->marks.ends;
    for (size_t i = 0; i < packing->words / 2; i++)
        rest.pair[i] = top->open.pair[i] & (top->open.pair[i] - packing->field_starts.pair[i]);
    for (*size = 2;; ++*size) {
        word_pair any = {0};
        narrow->work += WORD_WORK * packing->words;
        for (size_t i = 0; i < packing->words / 2; i++) {
            word_pair ends = packing->field_ends.pair[i];
            rest.pair[i] &= (rest.pair[i] | ends) - packing->field_starts.pair[i];
            any |= emptied->pair[i] = top->free_ends.pair[i] & ~occupied(rest.pair[i], ends);
        }
        if (any[0] | any[1])
            return list_marks(&narrow->marks, packing->words);
    }
}

/* Of the tightest lines, the first whose squares attack most of the others' squares. Its branches
 * die soonest, which halves the tree of a hard board. */
static const struct packed_bit *heaviest_line(struct narrow *narrow, size_t lines, size_t size)
{
    const struct packed_bit *tight = narrow->tight, *end = tight + lines * size, *heaviest = tight;
    uint16_t *tight_on = narrow->tight_on;
    memset(tight_on, 0, narrow->packing.tracks * sizeof *tight_on);
    for (const struct packed_bit *bit = tight; bit < end; bit++) {
        tight_on[bit->crossing]++;
        tight_on[bit->sum]++;
        tight_on[bit->difference]++;
    }
    int most = 0;
    for (const struct packed_bit *line = tight; line < end; line += size) {
        int weight = 0;
        for (const struct packed_bit *bit = line; bit < line + size; bit++)
            weight += tight_on[bit->crossing] + tight_on[bit->sum] + tight_on[bit->difference];
        heaviest = weight > most ? line : heaviest;
        most = MAX(most, weight);
    }
    return heaviest;
}

static void find_fork(struct narrow *narrow, struct fork *fork)
{
    const struct packing *packing = &narrow->packing;
    const uint16_t *ends = narrow->marks.list;
    size_t size, lines = find_tightest_lines(narrow, &size);
    if (narrow->top->rows_left < LEAST_ROWS_TO_WEIGH)
        lines = 1;
    for (size_t line = 0; line < lines; line++) {
        size_t word = ends[line] / 64;
        uint64_t open = narrow->top->open.word[word] & packing->field_ending_at[ends[line]];
        for (size_t i = 0; i < size; i++, open &= open - 1)
            narrow->tight[line * size + i] = packing->bits[64 * word + lowest(open)];
    }
    narrow->work += SQUARE_WORK * lines * size;
    const struct packed_bit *bits = lines > 1 ? heaviest_line(narrow, lines, size) : narrow->tight;
    const struct packed_square *first = &packing->squares[bits[0].square];
    fork->axis = bits[0].crossing == first->track[COLUMNS] ? ROWS : COLUMNS;
    fork->line = first->line[fork->axis];
    fork->size = (int)size;
    for (size_t i = 0; i < size; i++)
        fork->crossings[i] = packing->squares[bits[i].square].line[!fork->axis];
}

static void choose(void *grid, struct fork *fork)
{
    struct narrow *narrow = grid;
    narrow->work = NODE_WORK;
    fork->size = 0;
    bool alive = add_forced_queens(narrow);
    if (alive && narrow->top->rows_left)
        find_fork(narrow, fork);
    fork->rows_left = narrow->top->rows_left;
    fork->work = (uint32_t)narrow->work;
}

const struct grid_kind narrow_grid = {create, place, choose, lift};
