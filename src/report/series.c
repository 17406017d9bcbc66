#include "report/series.h"

#include <math.h>

void series_take_nodes(struct series_row *row, const struct plan *plan,
                       const struct activity *activity)
{
    row->nodes = plan->method->counts_nodes ? (double)activity->nodes : NAN;
}

void series_fields(const struct series_row *row, struct fields *fields)
{
    fields_string(fields, "board", row->board);
    fields_real(fields, "diagonals", row->diagonals < 0 ? NAN : (double)row->diagonals, 0);
    fields_real(fields, "nodes", row->nodes, 0);
}

void series_write_headline(const struct series_row *rows, size_t done, size_t count,
                           struct text *text)
{
    size_t solvable = 0, unknown = 0;
    for (size_t i = 0; i < done; i++) {
        solvable += rows[i].solvable;
        unknown += rows[i].unknown;
    }
    if (done < count)
        text_printf(text, "incomplete: %zu of %zu problems done, %zu of them solvable", done, count,
                    solvable);
    else
        text_printf(text, "%zu of %zu problem%s solvable", solvable, count, count == 1 ? "" : "s");
    if (unknown)
        text_printf(text, ", %zu unknown at the time limit", unknown);
}
