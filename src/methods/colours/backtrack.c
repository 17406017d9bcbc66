/* Each row has a stack of boards that wait for a queen there. A step takes the newest boards of one
 * stack, tries one more square on each, and packs the survivors onto the next stack. */
#include "methods/colours/backtrack.h"

#include <assert.h>
#include <string.h>

/* More labels at a time would push their counts out of the cache. */
enum { CACHED_SETS = 1 << 15 };

/* A search from the edge lists about so many members at a time, and walks on from them. */
enum { EDGE_MEMBERS = 1 << 14 };

struct backtracker {
    const struct colours_kernel *kernel;
    struct pacer *pacer;
    int evens;
    int last_row; /* or the first of the two that end a forked search */
    int table;    /* that the last row adds to */
    bool forked;
    uint64_t *words; /* NULL for a tally */
    size_t found, most;
    struct board_stack stacks[COLOURS_MAX_N + 1];
    uint64_t members[EDGE_MEMBERS + STACK_BOARDS];
    uint16_t counts[2][COUNT_INDEX(HALF_SETS)]; /* by table, tag and the even columns left free */
};

struct backtracker *backtracker_new(struct pool *pool, const struct colours_kernel *kernel,
                                    int evens, struct pacer *pacer)
{
    struct backtracker *search = pool_aligned(pool, sizeof *search);
    if (search) {
        memset(search, 0, sizeof *search);
        search->kernel = kernel;
        search->evens = evens;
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
        if (depth < search->last_row) {
            search->kernel->step(stack);
            drain(search, depth + 1, STEP_BOARDS);
            if (search->forked && depth + 1 == search->last_row)
                drain(search, depth + 2, STEP_BOARDS);
        } else if (search->words) {
            search->found += search->kernel->list(stack, search->words + search->found);
        } else {
            search->found += search->kernel->tally(
                stack, search->counts[search->table + depth - search->last_row]);
        }
    }
}

static enum step_kind kind_of_step(const struct row_order *order, int depth)
{
    if (depth < order->listed)
        return depth + 1 < order->listed ? STEP_BY_DIAGONALS : STEP_TO_WALKED_ROWS;
    int first_with_masks =
        order->listed + MAX(order->walked + order->forked - 1 - MOST_MASK_ROWS, 1);
    return depth >= first_with_masks       ? STEP_BY_MASKS
           : depth + 1 == first_with_masks ? STEP_TO_MASKS
                                           : STEP_BY_DIAGONALS;
}

/* Sets up the stacks from that depth on: for a list of the members into `words`, or for a tally. */
static void prepare(struct backtracker *search, const struct row_order *order, int depth,
                    struct even_columns columns, uint32_t walked_columns, bool lists)
{
    search->forked = order->forked && !lists;
    search->last_row = order->listed + (lists ? 0 : order->walked) - 1;
    for (int rows = search->last_row + 1 + search->forked; depth < rows; depth++) {
        struct board_stack *stack = &search->stacks[depth];
        int last = (depth + 1 < order->listed ? order->listed : rows) - 1;
        stack->count = 0;
        stack->later_rows = last - depth;
        stack->kind = kind_of_step(order, depth);
        for (int ahead = 0; ahead < (int)LENGTH_OF(stack->rows); ahead++)
            stack->rows[ahead] = order->row[MIN(depth + ahead, last)];
        stack->forked = search->forked;
        stack->columns =
            depth + 1 < order->listed ? even_columns_of(search->evens, false) : columns;
        stack->walked_columns = walked_columns;
    }
}

static void drain_from(struct backtracker *search, int depth)
{
    for (; depth <= search->last_row + search->forked; depth++)
        drain(search, depth, 1);
}

static void run(struct backtracker *search, const struct row_order *order, struct set_list labels,
                struct even_columns columns, uint32_t walked_columns)
{
    prepare(search, order, 0, columns, walked_columns, search->words);
    search->found = 0;
    search->table = 0;
    struct board_stack *first = search->stacks;
    for (size_t i = 0; i < labels.count && search->last_row >= 0; i++) {
        uint32_t free = order->listed ? labels.at[i] : walked_columns;
        uint32_t open = free & ~order->row[0].closed;
        first->words[0][first->count] = first->words[1][first->count] = 0;
        first->choices[first->count] = ((uint32_t)i * (columns.all + 1) | free) << 16 | open;
        first->count += open != 0;
    }
    drain_from(search, 0);
}

size_t backtrack_members(struct backtracker *search, const struct row_order *order, uint32_t label,
                         uint64_t *words, size_t room)
{
    words[0] = 0;
    if (!order->listed)
        return 1;
    search->words = words;
    search->most = room;
    run(search, order, (struct set_list){&(uint16_t){(uint16_t)label}, 1},
        even_columns_of(search->evens, false), 0);
    return search->found;
}

static void run_tally(struct backtracker *search, const struct row_order *order,
                      struct set_list labels, struct even_columns columns, uint32_t walked_columns)
{
    search->words = NULL;
    search->most = SIZE_MAX;
    run(search, order, labels, columns, walked_columns);
    if (search->last_row < 0)
        search->found = search->counts[0][0] = 1;
}

/* The row at the edge has one square, as the last listed row has, and takes the same step. */
static void tally_from_edge(struct backtracker *search, const struct row_order *order, int row,
                            size_t members)
{
    struct row_order part = colour_edge_order(order, row);
    struct even_columns columns = even_columns_of(search->evens, false);
    int depth = part.listed++;
    part.walked--;
    search->words = NULL;
    search->most = SIZE_MAX;
    search->table = row == order->walked;
    prepare(search, &part, depth, columns, columns.all - 1, false);
    struct board_stack *stack = &search->stacks[depth];
    uint64_t edge = diagonals_of(part.row[depth], 0);
    for (size_t i = 0; i < members;) {
        size_t count = 0;
        for (; i < members && count < STEP_BOARDS; i++) {
            uint64_t member = search->members[i];
            stack->words[0][count] = (uint32_t)member;
            stack->words[1][count] = (uint32_t)(member >> 32);
            count += !(member & edge);
        }
        for (stack->count = count; count--;)
            stack->choices[count] = 1 << 16 | 1;
        drain(search, depth, 1);
    }
    drain_from(search, depth);
}

/* A listing that has run out of room leaves its stacks as they are, so it can go on. */
static void run_from_edge(struct backtracker *search, const struct row_order *order, uint32_t label)
{
    size_t members = backtrack_members(search, order, label, search->members, EDGE_MEMBERS),
           found = 0;
    for (; members; members = search->found) {
        search->found = 0;
        for (int row = 0; row < order->walked + order->forked; row++)
            tally_from_edge(search, order, row, members);
        found += search->found;
        search->words = search->members;
        search->most = EDGE_MEMBERS;
        search->found = search->forked = false;
        search->last_row = order->listed - 1;
        for (int depth = search->last_row; depth > 0; depth--)
            drain(search, depth, STEP_BOARDS);
        drain_from(search, 0);
    }
    search->found = found;
}

uint32_t backtrack_entry(struct backtracker *search, const struct row_order *order, uint32_t label,
                         uint32_t set)
{
    run_tally(search, order, (struct set_list){&(uint16_t){(uint16_t)label}, 1},
              even_columns_of(search->evens, false), set);
    search->counts[0][0] = 0;
    assert(search->found <= UINT32_MAX);
    return (uint32_t)search->found;
}

size_t backtrack_most_labels(struct even_columns columns)
{
    size_t labels = CACHED_SETS / (columns.all + 1);
    return MIN(MAX(labels, 1), STEP_BOARDS);
}

void backtrack_rows(struct backtracker *search, const struct row_order *order,
                    struct even_columns columns, bool from_edge, struct set_list labels,
                    struct set_list sets, uint16_t *const *rows, ptrdiff_t to_second)
{
    assert(labels.count <= backtrack_most_labels(columns));
    assert(!order->forked || order->walked >= FEWEST_FORKED_ROWS);
    uint32_t all = order->walked ? columns.all : 0;
    size_t of_label = columns.all + 1;
    if (from_edge)
        run_from_edge(search, order, labels.at[0]);
    else
        run_tally(search, order, labels, columns, all);
    for (int table = 0; table <= order->forked; table++) {
        for (size_t label = 0; label < labels.count; label++) {
            const uint16_t *counts = search->counts[table] + COUNT_INDEX(label * of_label);
            uint16_t *row = rows[label] + table * to_second;
            if (search->found)
                gather_entries(row, counts, sets, all, 1);
            else
                memset(row, 0, sets.count * sizeof *row);
        }
        if (search->found)
            memset(search->counts[table], 0,
                   COUNT_INDEX(labels.count * of_label + 1) * sizeof(uint16_t));
    }
}
