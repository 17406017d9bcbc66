#include "flip.h"

#include "methods/colours/filling.h"

static bool is_due;

void flip_table_entry(void)
{
    is_due = true;
}

/* Takes the least white entry that adds to the sum, and clears its lowest set bit. A self-check
 * counts the largest entries again, so it seldom sees this. */
static bool flip(const struct colour_table tables[2])
{
    uint16_t *least = NULL;
    for (size_t label = 0; label < tables->label_count; label++) {
        uint16_t *white = table_row(&tables[WHITE], label),
                 *black = table_row(&tables[BLACK], label);
        for (size_t set = 0; set < tables->set_count; set++)
            if (white[set] && black[set] && (!least || white[set] < *least))
                least = &white[set];
    }
    if (least)
        *least &= (uint16_t)(*least - 1);
    return least;
}

/* The linker chooses these names. */
void real_take_step(struct colour_table *table, struct table_step step,
                    const struct table_filler *filler) __asm__("__real_table_take_step");
void wrap_take_step(struct colour_table *table, struct table_step step,
                    const struct table_filler *filler) __asm__("__wrap_table_take_step");

/* Black's step follows white's, and the two are multiplied next. */
void wrap_take_step(struct colour_table *table, struct table_step step,
                    const struct table_filler *filler)
{
    static const struct colour_table *white;
    real_take_step(table, step, filler);
    if (is_due && white && table == white + 1)
        is_due = !flip(white);
    white = table;
}
