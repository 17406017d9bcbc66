/* An entry stays the same when its columns are mirrored onto their own colour, or moved by two, so
 * one search gives the rows of several labels. A wide search has one more even column, and so also
 * gives the row of the label two columns to the left. A placement with both the first and that
 * extra column fits neither label, so it is never made. */
#include "methods/colours/table.h"

#include "base/macros.h"

#include <assert.h>
#include <string.h>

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

void table_choose_sets(struct colour_table *table, struct set_list sets, uint32_t flip, int evens,
                       bool copies)
{
    bool widens = copies && has_room_to_widen(evens);
    size_t count = table->set_count = sets.count;
    for (size_t i = 0; i < sets.count; i++) {
        uint32_t set = sets.at[i] ^ flip;
        table->sets[i] = (uint16_t)set;
        if (widens && set >> (evens - 1))
            table->sets[count++] = (uint16_t)(set << 1);
    }
    table->copies = copies;
    table->wide_set_count = count;
    table->row_length = table_row_length(count);
    memset(table->place_of_set, 0xff, sizeof *table->place_of_set << (evens + widens));
    for (size_t i = 0; i < count; i++)
        table->place_of_set[table->sets[i]] = (uint16_t)i;
    for (int way = 1; copies && way < COPY_WAYS; way++)
        for (size_t i = 0; i < sets.count && (widens || !(way & COPY_SHIFTED)); i++) {
            uint32_t set =
                way & COPY_MIRRORED ? set_reversed(table->sets[i], evens) : table->sets[i];
            table->copied_entry[way][i] = table->place_of_set[set << (way & COPY_SHIFTED)];
            assert(table->copied_entry[way][i] != NO_PLACE);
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

static void choose_for_search(struct colour_table *table, size_t place, int odds, int evens)
{
    table->sources[place] = (struct row_source){.place = (uint16_t)place};
    static const int narrow_first[] = {COPY_MIRRORED, COPY_SHIFTED, COPY_SHIFTED | COPY_MIRRORED};
    size_t ways = !table->copies ? 0 : has_room_to_widen(evens) ? LENGTH_OF(narrow_first) : 1;
    for (const int *way = narrow_first; way < narrow_first + ways; way++) {
        uint32_t label = copy_of(table->labels[place], *way, evens);
        if (label >> odds)
            continue;
        size_t copy = table->place_of_label[label];
        assert(copy < table->label_count && table->labels[copy] == label);
        if (table->sources[copy].place == NO_PLACE) {
            table->sources[copy] = (struct row_source){(uint16_t)place, (uint16_t)*way, false};
            table->sources[place].wide |= *way & COPY_SHIFTED;
        }
    }
}

void table_choose_labels(struct colour_table *table, struct set_list labels, uint32_t flip,
                         int odds, int evens)
{
    assert(labels.count <= MOST_TABLE_LABELS);
    table->label_count = labels.count;
    for (size_t i = 0; i < labels.count; i++) {
        table->labels[i] = (uint16_t)(labels.at[i] ^ flip);
        table->place_of_label[table->labels[i]] = (uint16_t)i;
        table->sources[i].place = NO_PLACE;
    }
    /* Labels that reach furthest come first, so that each has the next one left to pair with. */
    for (int reach = odds; reach >= 0; reach--)
        for (size_t i = 0; i < labels.count; i++)
            if (table->sources[i].place == NO_PLACE && table->labels[i] >= (1U << reach) / 2)
                choose_for_search(table, i, odds, evens);
}

void table_copy_row(const struct colour_table *table, uint16_t *entries, size_t label_place)
{
    struct row_source source = table->sources[label_place];
    if (!source.way)
        return;
    const uint16_t *from = entries + source.place * table->row_length;
    const uint16_t *places = table->copied_entry[source.way];
    uint16_t *row = entries + label_place * table->row_length;
    size_t sets = table->set_count;
#pragma GCC unroll 8
    for (size_t i = 0; i < sets; i++)
        row[i] = from[places[i]];
}
