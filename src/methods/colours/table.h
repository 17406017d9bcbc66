/* A table counts the placements on one colour by their columns. The odd columns are a label, and
 * pick a row of the table; the even columns are a set, and pick an entry of that row. */
#ifndef METHODS_COLOURS_TABLE_H
#define METHODS_COLOURS_TABLE_H

#include "methods/colours/lanes.h"

enum { MOST_TABLE_LABELS = 1024 };

struct table_filler {
    int odds, evens;
    const struct colours_kernel *kernel;
    struct backtracker *search;
    struct lane_counter *lanes;
    struct pacer *pacer;
    struct sampling *sampling;
};

struct colour_table {
    struct colour colour;
    bool copies;
    uint16_t labels[MOST_TABLE_LABELS], sets[MOST_SETS_OF_A_SIZE];
    size_t label_count, set_count, row_length;
    uint16_t *entries; /* the caller's; ENTRY_TOO_LARGE stands for any value from there on */

    uint16_t place_of_label[HALF_SETS], place_of_set[HALF_SETS];
    /* For each entry of a row, the place of its set when mirrored, and when shifted. */
    uint16_t mirrored[MOST_SETS_OF_A_SIZE];
    struct entry_copy {
        uint16_t to, from;
    } shifted[MOST_SETS_OF_A_SIZE];
    size_t shifted_count;
};

static inline size_t table_row_length(size_t sets)
{
    return (sets + ENTRY_STEP - 1) / ENTRY_STEP * ENTRY_STEP;
}

static inline uint16_t *table_row(const struct colour_table *table, size_t label_place)
{
    return table->entries + label_place * table->row_length;
}

/* Each half is XORed with `flip`. With `copies`, entries that must be equal are computed once; the
 * sets and the labels must then each hold all rotations and reversals of their members. */
void table_choose_sets(struct colour_table *table, struct set_list sets, uint32_t flip, int evens,
                       bool copies);
void table_choose_labels(struct colour_table *table, struct set_list labels, uint32_t flip);

/* If the pacer stops it, the entries mean nothing. */
void table_fill(struct colour_table *table, struct colour colour,
                const struct table_filler *filler);

#endif
