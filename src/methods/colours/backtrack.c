/* Each row has a stack of boards that wait for a queen there. A step takes the newest boards of one
 * stack, tries one more square on each, and packs the survivors onto the next stack. */
#include "methods/colours/backtrack.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

struct backtracker {
    const struct colours_kernel *kernel;
    struct pacer *pacer;
    int rows;
    uint64_t *words; /* NULL for a tally */
    size_t found, most;
    struct board_stack stacks[COLOURS_MAX_N + 1];
    uint32_t counts[HALF_SETS]; /* by the even columns left free */
};

struct backtracker *backtracker_new(const struct colours_kernel *kernel, struct pacer *pacer)
{
    struct backtracker *search = memory_zeroed(1, sizeof *search);
    if (search) {
        search->kernel = kernel;
        search->pacer = pacer;
    }
    return search;
}

/* Works until the stack holds fewer than `enough` boards, so that the one before it finds room. */
static void drain(struct backtracker *search, int depth, size_t enough)
{
    struct board_stack *stack = &search->stacks[depth];
    while (stack->count >= enough && search->found <= search->most &&
           pace(search->pacer, stack->count / 4 + 8)) {
        assert(stack->count < 2 * STEP_BOARDS);
        if (depth + 1 < search->rows) {
            search->kernel->step(stack);
            drain(search, depth + 1, STEP_BOARDS);
        } else if (search->words) {
            search->found += search->kernel->list(stack, search->words + search->found);
        } else {
            search->found += search->kernel->tally(stack, search->counts);
        }
    }
}

static void run(struct backtracker *search, const struct row_order *order, uint32_t label,
                uint32_t even_columns)
{
    int rows = search->rows = order->listed + (search->words ? 0 : order->walked);
    for (int depth = 0; depth < rows; depth++) {
        struct board_stack *stack = &search->stacks[depth];
        bool lists_on = depth + 1 < order->listed;
        stack->count = 0;
        stack->row = &order->row[depth];
        stack->rows_ahead = MIN((lists_on ? order->listed : rows) - depth - 1, MOST_ROWS_AHEAD);
        stack->new_columns = depth + 1 == order->listed ? even_columns : 0;
        stack->only_columns = depth + 1 == rows && !search->words;
    }
    search->found = !rows;
    if (!rows)
        return;
    struct board_stack *first = search->stacks;
    first->rising[0] = first->falling[0] = 0;
    first->choices[0] = (order->listed ? label : even_columns) * 0x10001;
    first->count = 1;
    for (int depth = 0; depth < rows; depth++)
        drain(search, depth, 1);
}

size_t backtrack_members(struct backtracker *search, const struct row_order *order, uint32_t label,
                         uint64_t *words, size_t room)
{
    search->words = words;
    search->most = room;
    words[0] = 0; /* the one placement of no rows */
    run(search, order, label, 0);
    return search->found;
}

/* A label has a few hundred million placements at most, so no count wraps. */
static void run_tally(struct backtracker *search, const struct row_order *order, uint32_t label,
                      uint32_t even_columns)
{
    search->words = NULL;
    search->most = SIZE_MAX;
    run(search, order, label, even_columns);
    assert(search->found <= UINT32_MAX);
}

uint32_t backtrack_entry(struct backtracker *search, const struct row_order *order, uint32_t label,
                         uint32_t set)
{
    run_tally(search, order, label, set);
    search->counts[0] = 0;
    return (uint32_t)search->found;
}

void backtrack_row(struct backtracker *search, const struct row_order *order, uint32_t label,
                   struct set_list sets, int evens, uint16_t *entries)
{
    uint32_t all = set_of_all(evens);
    run_tally(search, order, label, order->walked ? all : 0);
    if (!order->walked || !search->found) {
        for (size_t i = 0; i < sets.count; i++)
            entries[i] = (uint16_t)MIN(search->found, ENTRY_TOO_LARGE);
        search->counts[0] = 0;
        return;
    }
    for (size_t i = 0; i < sets.count; i++)
        entries[i] = (uint16_t)MIN(search->counts[sets.at[i] ^ all], ENTRY_TOO_LARGE);
    memset(search->counts, 0, ((size_t)all + 1) * sizeof *search->counts);
}
