/* The loops of a kernel that backtrack many boards at once: see backtrack.c. A board's `choices`
 * always hold a square to try, so the lowest bit is one. Past the top of a stack they are 0. */

INLINE vector32 boards_at(const uint32_t *array, size_t index)
{
    return *(const vector32 *)(array + index);
}

INLINE void step_with(struct board_stack *stack, const enum step_kind kind, const int rows_ahead)
{
    struct board_stack *next = stack + 1;
    size_t end = stack->count, kept = end - MIN(end, STEP_BOARDS), made = next->count;
    vector32 rising_shift[1 + MOST_ROWS_AHEAD], falling_shift[1 + MOST_ROWS_AHEAD];
    UNROLLED
    for (int row = 0; row <= rows_ahead; row++) {
        rising_shift[row] = shift_count(stack->rows[row].rising);
        falling_shift[row] = shift_count(stack->rows[row].falling);
    }
    const uint32_t all_columns = stack->all_columns, even_columns = stack->even_columns;
    *(vector32 *)(stack->choices + end) = (vector32){0};

    for (size_t i = kept; i < end; i += BOARDS) {
        vector32 rising = boards_at(stack->rising, i), falling = boards_at(stack->falling, i);
        vector32 choices = boards_at(stack->choices, i), square = choices & -choices;
        vector32 tagged = choices >> 16 ^ square;
        unsigned chosen;
        if (kind == STEP_TO_WALKED_ROWS) {
            tagged |= even_columns & (vector32)(square != 0);
        } else {
            choices ^= square;
            chosen = boards_not_zero(choices << 16);
            store_chosen_boards(stack->rising + kept, rising, chosen);
            store_chosen_boards(stack->falling + kept, falling, chosen);
            store_chosen_boards(stack->choices + kept, choices, chosen);
            kept += count_chosen(chosen);
        }

        rising |= square << rising_shift[0];
        falling |= square << falling_shift[0];
        vector32 free = tagged & all_columns;
        vector32 open = free & ~(rising >> rising_shift[1] | falling >> falling_shift[1]);
        vector32 fewest = open;
        UNROLLED
        for (int row = 2; row <= rows_ahead; row++)
            fewest = lesser(fewest,
                            free & ~(rising >> rising_shift[row] | falling >> falling_shift[row]));
        chosen = boards_not_zero(fewest);
        if (kind != STEP_TO_TALLY) {
            store_chosen_boards(next->rising + made, rising, chosen);
            store_chosen_boards(next->falling + made, falling, chosen);
        }
        store_chosen_boards(next->choices + made, tagged << 16 | open, chosen);
        made += count_chosen(chosen);
    }
    stack->count = kept;
    next->count = made;
}

static void step(struct board_stack *stack)
{
    if (stack->kind == STEP_TO_WALKED_ROWS)
        step_with(stack, STEP_TO_WALKED_ROWS, MOST_ROWS_AHEAD);
    else if (stack->kind == STEP_TO_TALLY)
        step_with(stack, STEP_TO_TALLY, 1);
    else if (stack->rows_ahead == 1)
        step_with(stack, STEP_ON, 1);
    else if (stack->rows_ahead == 2)
        step_with(stack, STEP_ON, 2);
    else if (stack->rows_ahead == 3)
        step_with(stack, STEP_ON, 3);
    else
        step_with(stack, STEP_ON, MOST_ROWS_AHEAD);
}

static size_t tally(struct board_stack *stack, uint32_t *counts)
{
    size_t end = stack->count, kept = 0;
    uint32_t left_free[STACK_BOARDS];
    *(vector32 *)(stack->choices + end) = (vector32){0};
    for (size_t i = 0; i < end; i += BOARDS) {
        vector32 choices = boards_at(stack->choices, i), square = choices & -choices;
        *(vector32 *)(left_free + i) = choices >> 16 ^ square;
        choices ^= square;
        unsigned chosen = boards_not_zero(choices << 16);
        store_chosen_boards(stack->choices + kept, choices, chosen);
        kept += count_chosen(chosen);
    }
    stack->count = kept;
#pragma GCC unroll 4
    for (size_t i = 0; i < end; i++)
        counts[left_free[i]]++;
    return end;
}

/* The listed rows use up their columns, so the last has one square. */
static size_t list(struct board_stack *stack, uint64_t *restrict words)
{
    size_t count = stack->count;
    struct colour_row row = stack->rows[0];
    for (size_t i = 0; i < count; i++) {
        uint32_t square = stack->choices[i] >> 16;
        words[i] = (uint64_t)(stack->falling[i] | square << row.falling) << 32 |
                   (stack->rising[i] | square << row.rising);
    }
    stack->count = 0;
    return count;
}
