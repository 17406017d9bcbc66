#include "methods/colours/filling.h"

#include "base/macros.h"

bool can_use_lanes(struct colour colour)
{
    int walked = set_size(colour_rows_with(colour, EVEN_COLUMNS));
    return walked >= TAIL_ROWS && walked <= TAIL_ROWS + MOST_HEAD_ROWS;
}

bool can_fork(struct colour colour, struct colour next)
{
    return set_size(colour_rows_with(colour, EVEN_COLUMNS)) >= FEWEST_FORKED_ROWS &&
           colours_fork(colour, next);
}

/* Leaves the labels from the first whose members do not fit in memory. */
static void fill_in_lanes(struct lane_group *group, const struct table_filler *filler)
{
    for (size_t done = 1; done && group->count && !filler->pacer->stopped;) {
        done = lanes_fill(filler->lanes, filler->search, group);
        group->labels += done;
        group->rows += done;
        group->count -= done;
    }
}

static void fill_by_backtracking(const struct lane_group *group, struct set_list sets,
                                 ptrdiff_t to_second, const struct table_filler *filler)
{
    size_t most = group->from_edge ? 1 : backtrack_most_labels(group->columns), end = group->count;
    struct sampled_loop loop = sampling_begin(filler->sampling, end / MAX(most, 2));
    for (size_t at = loop.first * most; at < end && !filler->pacer->stopped;
         at += loop.stride * most)
        backtrack_rows(filler->search, group->order, group->columns, group->from_edge,
                       (struct set_list){group->labels + at, MIN(most, end - at)}, sets,
                       group->rows + at, to_second);
    sampling_end(filler->sampling, loop);
}

static void copy_rows(const struct colour_table *table, uint16_t *entries,
                      const struct table_filler *filler)
{
    size_t count = table->copy_count;
    struct sampled_loop loop = sampling_begin(filler->sampling, count / SAMPLED_ROWS);
    for (size_t i = loop.first; i < count && pace(filler->pacer, table->set_count / 4);
         i += loop.stride)
        table_copy_row(table, entries, i);
    sampling_end(filler->sampling, loop);
}

static void fill(const struct colour_table *table, struct table_step step,
                 const struct table_filler *filler)
{
    struct row_order order = step.filling == FILL_FORK
                                 ? colour_forked_order(step.colour, step.next)
                                 : colour_row_order(filler->board, step.colour);
    uint16_t labels[MOST_TABLE_LABELS], *rows[MOST_TABLE_LABELS];
    size_t starts[SEARCH_NONE + 1] = {0}, count = 0, lanes = filler->kernel->lanes;
    for (enum row_search kind = SEARCH_WIDE; kind < SEARCH_NONE; starts[++kind] = count)
        for (size_t i = 0; i < table->label_count; i++)
            if (table->sources[i].search == kind) {
                labels[count] = table->labels[i];
                rows[count++] = table_row(table, i);
            }
    /* Each kind of search can stand in for the later ones. Lanes that a block has to spare cost
     * nothing, and a short second group saves nothing. */
    for (int kind = SEARCH_EDGE; kind > SEARCH_WIDE && step.filling == FILL_LANES; kind--) {
        size_t start = starts[kind], end = starts[kind + 1];
        if (start)
            starts[kind] = start + 2 * lanes > end ? end : start + -start % lanes;
    }
    for (enum row_search kind = SEARCH_WIDE; kind < SEARCH_NONE; kind++) {
        struct set_list sets = {table->sets,
                                kind == SEARCH_WIDE ? table->wide_set_count : table->set_count};
        struct lane_group group = {
            .order = &order,
            .columns = even_columns_of(table->evens, kind == SEARCH_WIDE),
            .from_edge = kind == SEARCH_EDGE,
            .place_of_set = table->place_of_set,
            .row_length = table_row_length(sets.count),
            .labels = labels + starts[kind],
            .rows = rows + starts[kind],
            .count = starts[kind + 1] - starts[kind],
        };
        if (step.filling == FILL_LANES)
            fill_in_lanes(&group, filler);
        fill_by_backtracking(&group, sets, table->next_entries - table->entries, filler);
    }
    copy_rows(table, table->entries, filler);
    if (step.filling == FILL_FORK)
        copy_rows(table, table->next_entries, filler);
}

void table_take_step(struct colour_table *table, struct table_step step,
                     const struct table_filler *filler)
{
    table->colour = step.colour;
    if (filling_searches(step.filling)) {
        fill(table, step, filler);
    } else if (step.filling == FILL_FROM_FORK) {
        uint16_t *entries = table->next_entries;
        table->next_entries = table->entries;
        table->entries = entries;
    }
}
