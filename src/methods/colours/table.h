/* A table counts the placements on one colour by their columns. The odd columns are a label, and
 * pick a row of the table; the even columns are a set, and pick an entry of that row. */
#ifndef METHODS_COLOURS_TABLE_H
#define METHODS_COLOURS_TABLE_H

#include "methods/colours/lanes.h"

enum { MOST_TABLE_LABELS = 2048, SAMPLED_ROWS = 64 };

/* How a row is copied from that of another label, and what is left to search: see table.c. */
enum { COPY_SHIFTED = 1, COPY_MIRRORED = 2, COPY_BOTH = 3, COPY_WAYS };
enum row_search { SEARCH_WIDE, SEARCH_NARROW, SEARCH_EDGE, SEARCH_NONE };

struct colour_table {
    int odds, evens; /* the board's columns */
    struct colour colour;
    uint16_t labels[MOST_TABLE_LABELS], sets[MOST_SETS_OF_A_SIZE];
    size_t label_count, set_count, row_length;

    /* Both lie in one array of the caller's; a forked search fills the second too.
     * ENTRY_TOO_LARGE stands for any value from there on. */
    uint16_t *entries, *next_entries;

    bool copies, edges;
    size_t wide_set_count; /* with the sets that only a wide search has, which come last */
    uint16_t place_of_label[HALF_SETS], place_of_set[HALF_SETS];
    uint16_t copied_entry[COPY_WAYS][MOST_SETS_OF_A_SIZE];
    uint16_t inner_places[MOST_SETS_OF_A_SIZE]; /* of the sets without column 0 */
    uint16_t copied_rows[MOST_TABLE_LABELS];    /* each after its source */
    size_t inner_count, copy_count;
    struct row_source {
        uint16_t place, way; /* its own and 0, if nothing is copied */
        enum row_search search;
    } sources[MOST_TABLE_LABELS];
};

static inline size_t table_row_length(size_t sets)
{
    return (sets + ENTRY_STEP - 1) / ENTRY_STEP * ENTRY_STEP;
}

size_t table_longest_row(const struct set_catalogue *catalogue);

static inline uint16_t *table_row(const struct colour_table *table, size_t label_place)
{
    return table->entries + label_place * table->row_length;
}

/* If `flipped`, it takes their complements. With `copies`, entries that must be equal are computed
 * once; the sets and the labels must then each hold all rotations and reversals of their members.
 */
void table_choose_sets(struct colour_table *table, struct set_list sets, bool flipped, bool copies);
void table_choose_labels(struct colour_table *table, struct set_list labels, bool flipped);

/* Makes one of the `copy_count` copies in the table's `entries` or `next_entries`, once the
 * searches and the copies before it are done. */
void table_copy_row(const struct colour_table *table, uint16_t *entries, size_t copy);

#endif
