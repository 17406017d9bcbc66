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

/* Labels that are searched alike. */
struct search {
    const struct colour_table *table;
    const struct table_filler *filler;
    struct row_order order;
    struct even_columns columns;
    bool from_edge;
    struct set_list sets;
    uint16_t labels[MOST_TABLE_LABELS], *rows[MOST_TABLE_LABELS];
};

/* Says where it had to end: at a label whose members do not fit in memory. */
static size_t fill_in_lanes(const struct search *search, size_t at, size_t end)
{
    const struct table_filler *filler = search->filler;
    for (size_t done = 1; done && at < end && !filler->pacer->stopped; at += done) {
        struct lane_group group = {
            .order = &search->order,
            .columns = search->columns,
            .from_edge = search->from_edge,
            .place_of_set = search->table->place_of_set,
            .row_length = table_row_length(search->sets.count),
            .labels = search->labels + at,
            .rows = search->rows + at,
            .count = end - at,
        };
        done = lanes_fill(filler->lanes, filler->search, &group);
    }
    return at;
}

static void fill_by_backtracking(const struct search *search, size_t at, size_t end)
{
    const struct table_filler *filler = search->filler;
    size_t most = search->from_edge ? 1 : backtrack_most_labels(search->columns);
    struct sampled_loop loop = sampling_begin(filler->sampling, (end - at) / MAX(most, 2));
    for (at += loop.first * most; at < end && !filler->pacer->stopped; at += loop.stride * most)
        backtrack_rows(filler->search, &search->order, search->columns, search->from_edge,
                       (struct set_list){search->labels + at, MIN(most, end - at)}, search->sets,
                       search->rows + at, search->table->next_entries - search->table->entries);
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

/* Appends those of one kind, and returns the new count. */
static size_t add_labels(struct search *search, size_t count, enum row_search kind)
{
    const struct colour_table *table = search->table;
    for (size_t i = 0; i < table->label_count; i++)
        if (table->sources[i].search == kind) {
            search->labels[count] = table->labels[i];
            search->rows[count++] = table_row(table, i);
        }
    return count;
}

static void fill(const struct colour_table *table, struct table_step step,
                 const struct table_filler *filler)
{
    struct search search; /* too large to clear for each table of a small board */
    search.table = table;
    search.filler = filler;
    search.order = step.filling == FILL_FORK ? colour_forked_order(step.colour, step.next)
                                             : colour_row_order(filler->board, step.colour);
    size_t starts[SEARCH_NONE + 1] = {0}, lanes = filler->kernel->lanes;
    for (enum row_search kind = SEARCH_WIDE; kind < SEARCH_NONE; kind++)
        starts[kind + 1] = add_labels(&search, starts[kind], kind);
    /* Each kind of search can stand in for the later ones. Lanes that a block has to spare cost
     * nothing, and a short second group saves nothing. */
    for (int kind = SEARCH_EDGE; kind > SEARCH_WIDE && step.filling == FILL_LANES; kind--) {
        size_t start = starts[kind], end = starts[kind + 1];
        if (start)
            starts[kind] = start + 2 * lanes > end ? end : start + -start % lanes;
    }
    for (enum row_search kind = SEARCH_WIDE; kind < SEARCH_NONE; kind++) {
        size_t at = starts[kind], end = starts[kind + 1];
        search.columns = even_columns_of(table->evens, kind == SEARCH_WIDE);
        search.from_edge = kind == SEARCH_EDGE;
        search.sets = (struct set_list){table->sets, kind == SEARCH_WIDE ? table->wide_set_count
                                                                         : table->set_count};
        if (step.filling == FILL_LANES)
            at = fill_in_lanes(&search, at, end);
        fill_by_backtracking(&search, at, end);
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
