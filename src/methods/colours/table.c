/* An entry stays the same when its columns are mirrored onto their own colour, or moved by two, so
 * one search gives the rows of several labels. A wide search has one more even column, and so also
 * gives the row of the label two columns to the left. A placement with both the first and that
 * extra column fits neither label, so it is never made.
 *
 * A label that has moved further has a copy for each entry without column 0. So an edge search is
 * enough for it, which makes only the placements that have a queen in that column. */
#include "methods/colours/table.h"

#include "base/macros.h"

#include <assert.h>
#include <string.h>

/* On smaller boards, the many short searches of an edge cost more than they save. So they do where
 * a colour is so crowded that most members die at once. */
enum { FEWEST_EVENS_FOR_EDGES = 14, MOST_ROWS_FOR_EDGES = 10 };

static bool has_room_to_widen(int evens)
{
    return evens > 0 && evens < HALF_MAX_LINES;
}

size_t table_longest_row(const struct set_catalogue *catalogue)
{
    size_t longest = 0, evens = (size_t)catalogue->evens;
    for (size_t size = 0; size <= evens; size++) {
        size_t sets = catalogue->even[size].count;
        size_t wide = has_room_to_widen(catalogue->evens) ? sets * size / evens : 0;
        longest = MAX(longest, sets + wide);
    }
    return table_row_length(longest);
}

void table_choose_sets(struct colour_table *table, struct set_list sets, bool flipped, bool copies)
{
    int evens = table->evens;
    bool widens = copies && has_room_to_widen(evens);
    size_t count = table->set_count = sets.count;
    for (size_t i = 0; i < sets.count; i++) {
        uint32_t set = sets.at[i] ^ set_of_all(flipped ? evens : 0);
        table->sets[i] = (uint16_t)set;
        if (widens && set >> (evens - 1))
            table->sets[count++] = (uint16_t)(set << 1);
    }
    table->copies = copies;
    int walked = set_size(table->sets[0]);
    table->edges = copies && evens >= FEWEST_EVENS_FOR_EDGES && walked > FEWEST_FORKED_ROWS &&
                   walked <= MOST_ROWS_FOR_EDGES;
    table->wide_set_count = count;
    table->row_length = table_row_length(count);
    memset(table->place_of_set, 0xff, sizeof *table->place_of_set << (evens + widens));
    for (size_t i = 0; i < count; i++)
        table->place_of_set[table->sets[i]] = (uint16_t)i;
    table->inner_count = 0;
    for (size_t i = 0; copies && i < sets.count; i++) {
        uint32_t set = table->sets[i], mirrored = set_reversed(set, evens);
        table->copied_entry[COPY_MIRRORED][i] = table->place_of_set[mirrored];
        if (widens)
            table->copied_entry[COPY_SHIFTED][i] = table->place_of_set[set << 1];
        if (widens || set % 2 == 0)
            table->copied_entry[COPY_BOTH][i] = table->place_of_set[mirrored << 1];
        table->inner_places[table->inner_count] = (uint16_t)i;
        table->inner_count += set % 2 == 0;
    }
}

/* The label whose row is a copy of this one's in that way, or a number past all labels. On the way
 * it has a bit for column -1, which on an even board the mirror swaps with the last. */
static uint32_t copy_of(uint32_t label, int way, int evens)
{
    uint32_t lines = label << !(way & COPY_SHIFTED);
    if (way & COPY_MIRRORED)
        lines = set_reversed(lines, evens + 1);
    return lines & 1 ? UINT32_MAX : lines >> 1;
}

/* Gives the copy its source, and says where it is: NO_PLACE if there is none or it has one. */
static size_t add_copy(struct colour_table *table, size_t place, int way, enum row_search search)
{
    uint32_t label =
        place == NO_PLACE ? UINT32_MAX : copy_of(table->labels[place], way, table->evens);
    if (label >> table->odds)
        return NO_PLACE;
    size_t copy = table->place_of_label[label];
    assert(copy < table->label_count && table->labels[copy] == label);
    if (table->sources[copy].place != NO_PLACE)
        return NO_PLACE;
    table->sources[copy] = (struct row_source){(uint16_t)place, (uint16_t)way, search};
    table->copied_rows[table->copy_count++] = (uint16_t)copy;
    return copy;
}

static void choose_for_search(struct colour_table *table, size_t place)
{
    table->sources[place] = (struct row_source){(uint16_t)place, 0, SEARCH_NARROW};
    if (!table->copies)
        return;
    add_copy(table, place, COPY_MIRRORED, SEARCH_NONE);
    if (has_room_to_widen(table->evens)) {
        size_t shifted = add_copy(table, place, COPY_SHIFTED, SEARCH_NONE);
        if (add_copy(table, place, COPY_BOTH, SEARCH_NONE) != NO_PLACE || shifted != NO_PLACE)
            table->sources[place].search = SEARCH_WIDE;
        place = shifted;
    }
    /* These two steps move a label two columns to the left. */
    while (table->edges && place != NO_PLACE)
        place = add_copy(table, add_copy(table, place, COPY_BOTH, SEARCH_EDGE), COPY_MIRRORED,
                         SEARCH_NONE);
}

void table_choose_labels(struct colour_table *table, struct set_list labels, bool flipped)
{
    assert(labels.count <= MOST_TABLE_LABELS);
    int odds = table->odds;
    table->label_count = labels.count;
    table->copy_count = 0;
    for (size_t i = 0; i < labels.count; i++) {
        table->labels[i] = (uint16_t)(labels.at[i] ^ set_of_all(flipped ? odds : 0));
        table->place_of_label[table->labels[i]] = (uint16_t)i;
        table->sources[i].place = NO_PLACE;
    }
    /* Labels that reach furthest come first, so that each has the next one left to pair with. */
    for (int reach = odds; reach >= 0; reach--)
        for (size_t i = 0; i < labels.count; i++)
            if (table->sources[i].place == NO_PLACE && table->labels[i] >= (1U << reach) / 2)
                choose_for_search(table, i);
}

void table_copy_row(const struct colour_table *table, uint16_t *entries, size_t copy)
{
    struct row_source source = table->sources[table->copied_rows[copy]];
    const uint16_t *from = entries + source.place * table->row_length;
    const uint16_t *places = table->copied_entry[source.way], *inner = table->inner_places;
    uint16_t *row = entries + table->copied_rows[copy] * table->row_length;
    if (source.search != SEARCH_EDGE)
        gather_entries(row, from, (struct set_list){places, table->set_count}, 0, 0);
    for (size_t i = 0; source.search == SEARCH_EDGE && i < table->inner_count; i++)
        row[inner[i]] = from[places[inner[i]]];
}
