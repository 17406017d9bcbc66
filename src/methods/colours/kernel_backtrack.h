/* The loops of a kernel that backtrack many boards at once: see backtrack.c. A board's `choices`
 * always hold a square to try, so the lowest bit is one. */

struct boards {
    vector32 choices, words[2];
};

INLINE struct boards boards_at(const struct board_stack *stack, size_t index)
{
    return (struct boards){*(const vector32 *)(stack->choices + index),
                           {*(const vector32 *)(stack->words[0] + index),
                            *(const vector32 *)(stack->words[1] + index)}};
}

/* A load that came after the stores of the boards before it would wait for their addresses. */
struct read_ahead {
    struct boards first, second;
};

INLINE struct read_ahead read_ahead_from(const struct board_stack *stack, size_t index)
{
    return (struct read_ahead){boards_at(stack, index), boards_at(stack, index + BOARDS)};
}

INLINE struct boards next_boards(struct read_ahead *ahead, const struct board_stack *stack,
                                 size_t index)
{
    struct boards boards = ahead->first;
    *ahead = (struct read_ahead){ahead->second, boards_at(stack, index + 2 * BOARDS)};
    return boards;
}

/* Returns the new count. */
INLINE size_t push(struct board_stack *stack, size_t count, struct boards boards, const int words,
                   unsigned chosen)
{
    store_chosen_boards(stack->choices + count, boards.choices, chosen);
    UNROLLED
    for (int word = 0; word < words; word++)
        store_chosen_boards(stack->words[word] + count, boards.words[word], chosen);
    return count + count_chosen(chosen);
}

/* Puts back the boards that have more to try. */
INLINE size_t push_rest(struct board_stack *stack, size_t count, struct boards boards,
                        const int words, vector32 square)
{
    boards.choices ^= square;
    return push(stack, count, boards, words, boards_not_zero(boards.choices << 16));
}

INLINE size_t push_last(struct board_stack *stack, size_t count, vector32 columns, vector32 open)
{
    return push(stack, count, (struct boards){.choices = columns | open}, 0, boards_not_zero(open));
}

/* Says where a step begins. Past the top of the stack it puts boards that have no open square. */
INLINE size_t begin_step(struct board_stack *stack)
{
    *(vector32 *)(stack->choices + stack->count) = (vector32){0};
    *(vector32 *)(stack->words[0] + stack->count) = (vector32){0};
    size_t left = stack->count - MIN(stack->count, STEP_BOARDS);
    return left + -left % BOARDS;
}

INLINE void step_by_diagonals(struct board_stack *stack, const enum step_kind kind,
                              const int rows_ahead, const bool forked)
{
    struct board_stack *next = stack + 1;
    size_t kept = begin_step(stack), end = stack->count, made = next->count;
    vector32 rising_shift[2 + MOST_MASK_ROWS], falling_shift[2 + MOST_MASK_ROWS];
    uint32_t closed[2 + MOST_MASK_ROWS];
    UNROLLED
    for (int row = 0; row <= rows_ahead; row++) {
        rising_shift[row] = spread((uint32_t)stack->rows[row].rising);
        falling_shift[row] = spread((uint32_t)stack->rows[row].falling);
        closed[row] = stack->rows[row].closed;
    }
    const uint32_t edges = stack->columns.edges, inner = stack->columns.all & ~edges;
    const uint32_t walked_columns = stack->walked_columns;

    struct read_ahead ahead = read_ahead_from(stack, kept);
    for (size_t i = kept; i < end; i += BOARDS) {
        struct boards boards = next_boards(&ahead, stack, i);
        vector32 square = boards.choices & -boards.choices, tagged = boards.choices >> 16 ^ square;
        if (kind == STEP_TO_WALKED_ROWS)
            tagged |= walked_columns & (vector32)(square != 0);
        else
            kept = push_rest(stack, kept, boards, 2, square);

        vector32 rising = boards.words[0] |= square << rising_shift[0];
        vector32 falling = boards.words[1] |= square << falling_shift[0];
        vector32 free = tagged & edges, open[2 + MOST_MASK_ROWS];
        free = (tagged & inner) | (free & (vector32)(free == edges));
        UNROLLED
        for (int row = 1; row <= rows_ahead; row++) {
            open[row] = but_not(free & ~closed[row], rising >> rising_shift[row],
                                falling >> falling_shift[row]);
        }
        vector32 fewest = open[1];
        UNROLLED
        for (int row = 2; row <= rows_ahead - 2 * forked; row++)
            fewest = lesser(fewest, open[row]);
        if (forked)
            fewest = lesser(fewest, open[rows_ahead - 1] | open[rows_ahead]);
        boards.choices = tagged << 16 | open[1];
        int words = kind == STEP_TO_MASKS ? rows_ahead / 2 : 2;
        int mask_words = kind == STEP_TO_MASKS ? words : 0;
        UNROLLED
        for (int word = 0; word < mask_words; word++) {
            int later = rows_ahead - 2 * word;
            boards.words[word] = open[later];
            if (later > 2)
                boards.words[word] = open[later] << 16 | open[later - 1];
        }
        made = push(next, made, boards, words, boards_not_zero(fewest));
    }
    stack->count = kept;
    next->count = made;
}

INLINE void step_by_masks(struct board_stack *stack, const int later_rows, const bool forked)
{
    struct board_stack *next = stack + 1;
    size_t kept = begin_step(stack), end = stack->count, made = next->count;
    const int words = (later_rows + 1) / 2, front = words - 1;
    size_t made_in_fork = forked ? next[1].count : 0;

    /* A product shifts each half of a word by the distance of its own row. The one to the left
     * also keeps the queen's column, and both take a queen at one edge to the other. */
    uint32_t far_edge = stack->columns.edges & ~1U;
    uint32_t to_near_edge = far_edge ? 0x10000U >> __builtin_ctz(far_edge) : 0;
    vector16 left[2], right[2];
    UNROLLED
    for (int word = 0; word < words; word++) {
        int later = later_rows - 2 * word;
        int upper = abs(stack->rows[later].rising - stack->rows[0].rising);
        int lower = abs(stack->rows[MAX(later - 1, 1)].rising - stack->rows[0].rising);
        left[word] = (vector16)spread(0x10000U << upper | 1U << lower | 0x10001 * (far_edge | 1));
        right[word] = (vector16)spread(0x80000000U >> (upper - 1) | 0x10000U >> lower |
                                       0x10001 * to_near_edge);
    }

    struct read_ahead ahead = read_ahead_from(stack, kept);
    for (size_t i = kept; i < end; i += BOARDS) {
        struct boards boards = next_boards(&ahead, stack, i);
        vector32 square = boards.choices & -boards.choices, dead = {0};
        kept = push_rest(stack, kept, boards, words, square);

        vector32 columns = (boards.choices ^ square << 16) & 0xffff0000;
        UNROLLED
        for (int word = 0; word < words; word++) {
            bool has_two_rows = word < later_rows / 2;
            vector16 queen = (vector16)(square | square << 16 * has_two_rows);
            vector32 open = boards.words[word] =
                but_not(boards.words[word], (vector32)(queen * left[word]),
                        (vector32)high_product(queen, right[word]));
            if (has_two_rows && (word || !forked))
                dead |= (vector32)((vector16)open == 0);
            else
                dead |= (vector32)(open == 0);
        }
        if (forked && later_rows == 2) {
            made = push_last(next, made, columns, boards.words[0] & 0xffff);
            made_in_fork = push_last(next + 1, made_in_fork, columns, boards.words[0] >> 16);
            continue;
        }
        boards.choices = columns | (boards.words[front] & (later_rows % 2 ? UINT32_MAX : 0xffff));
        boards.words[front] >>= 16;
        made = push(next, made, boards, later_rows / 2, boards_not_zero(dead) ^ ALL_BOARDS);
    }
    stack->count = kept;
    next->count = made;
    if (forked)
        next[1].count = made_in_fork;
}

/* A copy of a loop for each number of rows keeps its constants in registers. */
#define FOR_LATER_ROWS(count)                                                                      \
    case count:                                                                                    \
        if (stack->kind == STEP_TO_MASKS)                                                          \
            step_by_diagonals(stack, STEP_TO_MASKS, count, false);                                 \
        else                                                                                       \
            step_by_masks(stack, count, false);                                                    \
        break

static void step_before_fork(struct board_stack *stack)
{
    if (stack->kind == STEP_TO_MASKS)
        step_by_diagonals(stack, STEP_TO_MASKS, MOST_MASK_ROWS + 1, true);
    else if (stack->later_rows == 4)
        step_by_masks(stack, 4, true);
    else if (stack->later_rows == 3)
        step_by_masks(stack, 3, true);
    else
        step_by_masks(stack, 2, true);
}

static void step(struct board_stack *stack)
{
    if (stack->kind == STEP_BY_DIAGONALS)
        step_by_diagonals(stack, STEP_BY_DIAGONALS, DIAGONAL_ROWS_AHEAD, false);
    else if (stack->kind == STEP_TO_WALKED_ROWS)
        step_by_diagonals(stack, STEP_TO_WALKED_ROWS, DIAGONAL_ROWS_AHEAD, false);
    else if (stack->forked)
        step_before_fork(stack);
    else
        switch (stack->later_rows) {
            FOR_LATER_ROWS(1);
            FOR_LATER_ROWS(2);
            FOR_LATER_ROWS(3);
            FOR_LATER_ROWS(4);
        default:
            step_by_diagonals(stack, STEP_TO_MASKS, MOST_MASK_ROWS + 1, false);
        }
}

INLINE void count_one(uint16_t *count)
{
    if (__builtin_expect(!++*count, 0))
        *(volatile uint16_t *)count = ENTRY_TOO_LARGE;
}

static size_t tally(struct board_stack *stack, uint16_t *counts)
{
    size_t end = stack->count, kept = 0, counted = 0;
    uint32_t left_free[STACK_BOARDS];
    begin_step(stack);
    struct read_ahead ahead = read_ahead_from(stack, 0);
    for (size_t i = 0; i < end; i += BOARDS) {
        struct boards boards = next_boards(&ahead, stack, i);
        vector32 square = boards.choices & -boards.choices;
        *(vector32 *)(left_free + i) = COUNT_INDEX(boards.choices >> 16 ^ square);
        kept = push_rest(stack, kept, boards, 0, square);
        /* Scalar work on earlier boards runs beside the vector work. */
        if (i >= 8 * BOARDS) {
            UNROLLED
            for (size_t board = 0; board < BOARDS; board++)
                count_one(&counts[left_free[counted++]]);
        }
    }
    stack->count = kept;
#pragma GCC unroll 4
    for (; counted < end; counted++)
        count_one(&counts[left_free[counted]]);
    return end;
}

/* The listed rows use up their columns, so the last has one square. */
static size_t list(struct board_stack *stack, uint64_t *restrict words)
{
    size_t count = stack->count;
    struct colour_row row = stack->rows[0];
    for (size_t i = 0; i < count; i++) {
        uint32_t square = stack->choices[i] >> 16;
        words[i] = (uint64_t)(stack->words[1][i] | square << row.falling) << 32 |
                   (stack->words[0][i] | square << row.rising);
    }
    stack->count = 0;
    return count;
}
