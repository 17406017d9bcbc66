#include "methods/colours/table.h"

#include "base/macros.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static uint32_t last_line(int width)
{
    return (uint32_t)(UINT64_C(1) << width >> 1);
}

void table_choose_sets(struct colour_table *table, struct set_list sets, uint32_t flip, int evens,
                       bool copies)
{
    table->copies = copies;
    table->set_count = sets.count;
    table->row_length = table_row_length(sets.count);
    memset(table->place_of_set, 0xff, sizeof *table->place_of_set << evens);
    for (size_t i = 0; i < sets.count; i++) {
        table->sets[i] = (uint16_t)(sets.at[i] ^ flip);
        table->place_of_set[table->sets[i]] = (uint16_t)i;
    }
    table->shifted_count = 0;
    for (size_t i = 0; copies && i < sets.count; i++) {
        uint32_t set = table->sets[i];
        table->mirrored[i] = table->place_of_set[set_reversed(set, evens)];
        assert(table->mirrored[i] != NO_PLACE);
        if (!(set & last_line(evens)))
            table->shifted[table->shifted_count++] =
                (struct entry_copy){(uint16_t)i, table->place_of_set[set << 1]};
    }
}

void table_choose_labels(struct colour_table *table, struct set_list labels, uint32_t flip)
{
    assert(labels.count <= MOST_TABLE_LABELS);
    table->label_count = labels.count;
    for (size_t i = 0; i < labels.count; i++) {
        table->labels[i] = (uint16_t)(labels.at[i] ^ flip);
        table->place_of_label[table->labels[i]] = (uint16_t)i;
    }
}

/* An entry stays the same when its columns are mirrored onto their own colour, or moved by two. So
 * of a label and its mirror image only the larger is computed. If it lacks the last odd column, it
 * needs only the sets with the last even one: the rest can move, which makes the label larger. */
enum label_role { ALL_SETS, SETS_WITH_LAST_COLUMN, MIRROR_IMAGE };

/* On an even board the mirror leaves out the last column, so that it keeps the colours. */
static uint32_t mirror_image(uint32_t label, const struct table_filler *filler)
{
    int width = filler->evens - 1;
    return width < 0 || label >> width ? label : set_reversed(label, width);
}

static enum label_role role_of(const struct colour_table *table, uint32_t label,
                               const struct table_filler *filler)
{
    if (!table->copies || !label)
        return ALL_SETS;
    if (mirror_image(label, filler) > label)
        return MIRROR_IMAGE;
    return label & last_line(filler->odds) ? ALL_SETS : SETS_WITH_LAST_COLUMN;
}

static const uint16_t *completed_row(struct colour_table *table, uint32_t label, bool *complete,
                                     const struct table_filler *filler)
{
    size_t place = table->place_of_label[label];
    assert(place < table->label_count && table->labels[place] == label);
    uint16_t *row = table_row(table, place);
    if (complete[place])
        return row;
    complete[place] = true;
    if (role_of(table, label, filler) == MIRROR_IMAGE) {
        const uint16_t *from = completed_row(table, mirror_image(label, filler), complete, filler);
        for (size_t i = 0; i < table->set_count; i++)
            row[i] = from[table->mirrored[i]];
    } else {
        const uint16_t *from = completed_row(table, label << 1, complete, filler);
        for (size_t i = 0; i < table->shifted_count; i++)
            row[table->shifted[i].to] = from[table->shifted[i].from];
    }
    pace(filler->pacer, table->set_count / 4);
    return row;
}

/* With many queens on one colour, or few rows to list, few members reach a tail and the lanes run
 * nearly empty. The bound is where both routes were measured to cost the same. */
static bool suits_lanes(const struct row_order *order, int n)
{
    int excess = 4 * order->walked - n;
    return order->walked >= TAIL_ROWS && excess <= MAX(n / 2 - 11, 0);
}

void table_fill(struct colour_table *table, struct colour colour, const struct table_filler *filler)
{
    table->colour = colour;
    uint16_t labels[MOST_TABLE_LABELS], *rows[MOST_TABLE_LABELS];
    bool complete[MOST_TABLE_LABELS] = {0};
    size_t count = 0, whole = 0;
    for (enum label_role role = ALL_SETS; role < MIRROR_IMAGE; role++)
        for (size_t i = 0; i < table->label_count; i++)
            if (role_of(table, table->labels[i], filler) == role) {
                labels[count] = table->labels[i];
                rows[count++] = table_row(table, i);
                complete[i] = role == ALL_SETS;
                whole += role == ALL_SETS;
            }

    struct row_order order = colour_row_order(colour);
    struct set_list sets = {table->sets, table->set_count};
    bool in_lanes = suits_lanes(&order, filler->odds + filler->evens);
    /* Lanes that a block has to spare cost nothing, and a short second group saves nothing. */
    size_t lanes = filler->kernel->lanes, at = 0;
    if (in_lanes)
        whole = whole + 2 * lanes > count ? count : whole + -whole % lanes;
    for (size_t done = in_lanes; done && at < count && !filler->pacer->stopped; at += done) {
        struct lane_group group = {
            .order = &order,
            .evens = filler->evens,
            .place_of_set = table->place_of_set,
            .row_length = table->row_length,
            .needed_column = at < whole ? 0 : last_line(filler->evens),
            .labels = labels + at,
            .rows = rows + at,
            .count = (at < whole ? whole : count) - at,
        };
        done = lanes_fill(filler->lanes, filler->search, &group);
    }
    size_t most = backtrack_most_labels(filler->evens);
    struct sampled_loop loop = sampling_begin(filler->sampling, (count - at) / MAX(most, 2));
    for (at += loop.first * most; at < count && !filler->pacer->stopped; at += loop.stride * most)
        backtrack_rows(filler->search, &order,
                       (struct set_list){labels + at, MIN(most, count - at)}, sets,
                       at < whole ? 0 : last_line(filler->evens), rows + at);
    sampling_end(filler->sampling, loop);
    for (size_t i = 0; i < table->label_count && !filler->pacer->stopped; i++)
        completed_row(table, table->labels[i], complete, filler);
}
