/* The values that series.html shows. */
#include "report/html/chart.h"
#include "report/html/heading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct view *describe(struct view *view, const struct series_row *row)
{
    struct count_digits solutions = count_in_decimal(row->solutions);
    const char *uncounted = row->solvable ? "at least 1" : "0";
    return VIEW_SET(view, TEXT("board", row->board), NUMBER("n", row->n),
                    NUMBER("diagonals", row->diagonals < 0 ? NAN : (double)row->diagonals),
                    NUMBER("solvable", row->solvable), NUMBER("seconds", row->seconds),
                    TEXT("solutions", row->counted ? solutions.digits : uncounted),
                    NUMBER("nodes", row->nodes));
}

static int by_size_diagonals_and_time(const void *first, const void *second)
{
    const struct series_row *a = first, *b = second;
    return a->n != b->n                   ? a->n - b->n
           : a->diagonals != b->diagonals ? a->diagonals - b->diagonals
                                          : (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

/* `rows` are sorted. There is a curve for each N, with a point for each D. */
static void add_curves(const struct chart *chart, bool of_times, const struct series_row *rows,
                       size_t count)
{
    struct view *curve = NULL;
    for (size_t first = 0, end, curves = 0; first < count; first = end) {
        const struct series_row *row = &rows[first];
        if (!first || row->n != row[-1].n)
            curve = chart_set_style(VIEW_ADD(chart->view, "curve", NUMBER("n", row->n)), curves++);
        double solvable = 0;
        for (end = first;
             end < count && rows[end].n == row->n && rows[end].diagonals == row->diagonals; end++) {
            solvable += rows[end].solvable;
            if (of_times) {
                struct view *dot =
                    chart_point(chart, chart->view, row->diagonals, rows[end].seconds);
                chart_set_style(describe(dot, &rows[end]), curves - 1);
            }
        }
        size_t boards = end - first;
        double median = (row[(boards - 1) / 2].seconds + row[boards / 2].seconds) / 2;
        double height = of_times ? median : 100 * solvable / (double)boards;
        VIEW_SET(chart_point(chart, curve, row->diagonals, height),
                 NUMBER("diagonals", row->diagonals), NUMBER("boards", boards),
                 NUMBER("solvable", solvable), NUMBER("seconds", median));
    }
}

static void add_charts(struct view *page, const struct series_row *rows, size_t count)
{
    struct axis diagonals = {.low = INFINITY};
    double shortest = INFINITY, longest = 0;
    for (const struct series_row *row = rows; row < rows + count; row++) {
        diagonals.low = fmin(diagonals.low, row->diagonals);
        diagonals.high = fmax(diagonals.high, row->diagonals);
        shortest = fmin(shortest, row->seconds);
        longest = fmax(longest, row->seconds);
    }
    struct series_row *sorted =
        memcpy(alloc_zeroed(count, sizeof *rows), rows, count * sizeof *rows);
    qsort(sorted, count, sizeof *sorted, by_size_diagonals_and_time);

    struct chart solvable = chart_new(page, "solvable", 200, diagonals);
    chart_x_round_ticks(&solvable, 1, 1, "");
    chart_y_from_zero(&solvable, 100, "%");
    add_curves(&solvable, false, sorted, count);

    struct chart times = chart_new(page, "times", 260, diagonals);
    chart_x_round_ticks(&times, 1, 1, "");
    chart_y_durations(&times, shortest, longest);
    add_curves(&times, true, sorted, count);
    free(sorted);
}

void page_of_series(struct text *html, const struct page_heading *heading,
                    const struct series_row *rows, size_t count)
{
    struct view *page = heading_view("series.html", heading);
    if (count && rows->diagonals >= 0)
        add_charts(page, rows, count);
    for (size_t i = 0; i < count; i++)
        describe(view_new(page, "row"), &rows[i]);
    view_render(page, html);
}
