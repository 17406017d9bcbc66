/* The values that series.html shows. */
#include "report/html/chart.h"
#include "report/html/heading.h"

#include <math.h>
#include <stdlib.h>

static struct view *describe(struct view *view, const struct series_row *row)
{
    struct short_text solutions = count_in_decimal(row->solutions);
    const char *uncounted = row->unknown ? "UNKNOWN" : row->solvable ? "at least 1" : "0";
    return VIEW_SET(view, TEXT("board", row->board), NUMBER("n", row->n),
                    NUMBER("diagonals", row->diagonals < 0 ? NAN : (double)row->diagonals),
                    NUMBER("solvable", row->solvable), NUMBER("seconds", row->seconds),
                    TEXT("solutions", row->counted && !row->unknown ? solutions.text : uncounted),
                    NUMBER("nodes", row->nodes));
}

/* What one chart shows of a row; INFINITY if the row has no such value. */
struct series_sample {
    const struct series_row *row;
    double value;
};

enum measure { MEASURE_SOLVABLE, MEASURE_SECONDS, MEASURE_NODES, MEASURES };

static int by_size_diagonals_and_value(const void *first, const void *second)
{
    const struct series_sample *a = first, *b = second;
    return a->row->n != b->row->n                   ? a->row->n - b->row->n
           : a->row->diagonals != b->row->diagonals ? a->row->diagonals - b->row->diagonals
                                                    : (a->value > b->value) - (a->value < b->value);
}

/* One point for the boards of one N and D: the share that is solvable, or the median. */
static void add_group(const struct chart *chart, struct view *curve, enum measure measure,
                      const struct series_sample *samples, size_t count)
{
    int diagonals = samples->row->diagonals;
    double solvable = 0;
    for (size_t i = 0; i < count; i++) {
        solvable += samples[i].row->solvable;
        if (measure != MEASURE_SOLVABLE)
            describe(chart_point(chart, curve, "dot", diagonals, samples[i].value), samples[i].row);
    }
    double value = measure == MEASURE_SOLVABLE
                       ? 100 * solvable / (double)count
                       : (samples[(count - 1) / 2].value + samples[count / 2].value) / 2;
    VIEW_SET(chart_point(chart, curve, "point", diagonals, value), NUMBER("diagonals", diagonals),
             NUMBER("boards", count), NUMBER("solvable", solvable), NUMBER("value", value));
}

/* A curve for each N. An N with no values still takes its colour, so that all charts agree. */
static void add_curves(const struct chart *chart, enum measure measure,
                       struct series_sample *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, by_size_diagonals_and_value);
    struct view *curve = NULL;
    for (size_t first = 0, end, curves = 0; first < count; first = end) {
        const struct series_row *row = samples[first].row;
        if (!first || row->n != samples[first - 1].row->n)
            curve = chart_set_style(VIEW_ADD(chart->view, "curve", NUMBER("n", row->n)), curves++);
        size_t known = 0;
        for (end = first; end < count && samples[end].row->n == row->n &&
                          samples[end].row->diagonals == row->diagonals;
             end++)
            known += samples[end].value < INFINITY;
        /* A median of only some of the boards would mislead. */
        if (known == end - first)
            add_group(chart, curve, measure, &samples[first], known);
    }
}

static void add_chart(struct view *page, enum measure measure, const struct series_row *rows,
                      size_t count)
{
    static const char *const names[] = {"shares", "times", "searches"};
    struct series_sample *samples = alloc_zeroed(count, sizeof *samples);
    struct axis diagonals = {.low = INFINITY};
    double least = INFINITY, most = -1;
    for (size_t i = 0; i < count; i++) {
        double value = measure == MEASURE_NODES ? rows[i].nodes : rows[i].seconds;
        value = rows[i].unknown ? NAN : value;
        samples[i] = (struct series_sample){&rows[i], isnan(value) ? INFINITY : value};
        diagonals.low = fmin(diagonals.low, rows[i].diagonals);
        diagonals.high = fmax(diagonals.high, rows[i].diagonals);
        least = fmin(least, value);
        most = fmax(most, value);
    }
    if (most >= 0) {
        struct chart chart = chart_new(page, names[measure], 220, diagonals);
        chart_x_round_ticks(&chart, 1, 1, "");
        if (measure == MEASURE_SOLVABLE)
            chart_y_from_zero(&chart, 100, "%");
        else if (measure == MEASURE_SECONDS)
            chart_y_durations(&chart, least, most);
        else
            chart_y_powers(&chart, 10, 1, pow(10, ceil(log10(fmax(most, 10)))));
        add_curves(&chart, measure, samples, count);
    }
    free(samples);
}

void page_of_series(struct text *html, const struct page_heading *heading,
                    const struct series_row *rows, size_t count)
{
    struct view *page = heading_view("series.html", heading);
    for (enum measure measure = 0; count && rows->diagonals >= 0 && measure < MEASURES; measure++)
        add_chart(page, measure, rows, count);
    for (size_t i = 0; i < count; i++)
        describe(view_new(page, "row"), &rows[i]);
    view_render(page, html);
}
