#include "base/clock.h"
#include "report/chart.h"
#include "report/page_parts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COLOURS = 4 };

struct study {
    const struct scaling_point *points;
    size_t count;
    double most_ranks;
};

/* One of the two charts. Speed-up has a logarithmic axis, and efficiency a linear one. */
struct plot {
    struct chart chart;
    const struct study *study;
    bool of_speedup;
    double low, high;
};

static bool begins_curve(const struct study *study, size_t i)
{
    return !i || strcmp(study->points[i].schedule, study->points[i - 1].schedule) != 0;
}

static int colour_of(const struct study *study, size_t point)
{
    int curve = 0;
    for (size_t i = 1; i <= point; i++)
        curve += begins_curve(study, i);
    return curve % COLOURS;
}

/* A run too short for the clock has no speed-up. */
static bool can_plot(const struct scaling_point *point)
{
    return isfinite(point->speedup) && point->speedup > 0 && isfinite(point->efficiency);
}

static double across(const struct study *study, double ranks)
{
    return log2(ranks) / log2(study->most_ranks);
}

static double up(const struct plot *plot, double value)
{
    return ((plot->of_speedup ? log2(value) : 100 * value) - plot->low) / (plot->high - plot->low);
}

static double y_of(const struct plot *plot, const struct scaling_point *point)
{
    return chart_y(&plot->chart, up(plot, plot->of_speedup ? point->speedup : point->efficiency));
}

static void point_data(struct text *html, const struct scaling_point *point)
{
    page_data(html, "schedule", point->schedule);
    text_printf(html, " data-ranks=\"%d\" data-seconds=\"%.9g\"", point->ranks, point->seconds);
    if (can_plot(point))
        text_printf(html, " data-speedup=\"%.9g\" data-efficiency=\"%.9g\"", point->speedup,
                    point->efficiency);
    if (isfinite(point->karp_flatt))
        text_printf(html, " data-karp-flatt=\"%.9g\"", point->karp_flatt);
}

static void draw_curve(const struct plot *plot, size_t first, size_t end)
{
    struct text *html = plot->chart.html;
    const struct study *study = plot->study;
    const struct scaling_point *points = study->points;
    text_printf(html, "<g class=\"c%d\"><polyline class=\"curve\"", colour_of(study, first));
    page_data(html, "schedule", points[first].schedule);
    text_puts(html, " points=\"");
    for (size_t i = first; i < end; i++)
        if (can_plot(&points[i]))
            text_printf(html, "%.1f,%.1f ", chart_x(across(study, points[i].ranks)),
                        y_of(plot, &points[i]));
    text_puts(html, "\"/>\n");
    for (size_t i = first; i < end; i++) {
        if (!can_plot(&points[i]))
            continue;
        text_printf(html, "<circle class=\"point\" cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\"",
                    chart_x(across(study, points[i].ranks)), y_of(plot, &points[i]));
        point_data(html, &points[i]);
        text_puts(html, "><title>");
        text_html(html, points[i].schedule);
        text_printf(html, " on %d: speed-up %.2f, efficiency %.1f%%</title></circle>\n",
                    points[i].ranks, points[i].speedup, 100 * points[i].efficiency);
    }
    text_puts(html, "</g>\n");
}

/* The powers of two, and the highest count; a power gives way where the two would collide. */
static void draw_rank_axis(const struct plot *plot)
{
    const struct study *study = plot->study;
    char label[32];
    for (int power = 0; across(study, exp2(power)) < 0.955; power++) {
        snprintf(label, sizeof label, "%.0f", exp2(power));
        chart_x_tick(&plot->chart, across(study, exp2(power)), label);
    }
    snprintf(label, sizeof label, "%.0f", study->most_ranks);
    chart_x_tick(&plot->chart, 1, label);
    chart_x_title(&plot->chart, "ranks");
}

static void finish_plot(const struct plot *plot, double ideal_at_most_ranks)
{
    const struct chart *chart = &plot->chart;
    const struct study *study = plot->study;
    double end_y = chart_y(chart, up(plot, ideal_at_most_ranks));
    text_printf(chart->html, "<path class=\"guide ideal\" d=\"M%d %.1fL%.1f %.1f\"/>", CHART_LEFT,
                chart_y(chart, up(plot, 1)), chart_x(1), end_y);
    chart_text(chart, chart_x(1) + 10, end_y, "start", "ideal");
    for (size_t first = 0, end = 1; end <= study->count; end++)
        if (end == study->count || begins_curve(study, end)) {
            draw_curve(plot, first, end);
            first = end;
        }
    chart_y_title(chart, plot->of_speedup ? "speed-up" : "efficiency");
    draw_rank_axis(plot);
    chart_end(chart);
}

static void add_schedule(struct text *html, const struct study *study, size_t point)
{
    text_printf(html, "<span class=\"legend\"><span class=\"key c%d\"></span>",
                colour_of(study, point));
    text_html(html, study->points[point].schedule);
    text_puts(html, "</span> ");
}

static void draw_speedup(struct text *html, const struct study *study)
{
    text_puts(html, "<h2>Speed-up</h2>\n<p>");
    struct plot plot = {.study = study, .of_speedup = true, .high = log2(study->most_ranks)};
    for (size_t i = 0; i < study->count; i++) {
        if (begins_curve(study, i))
            add_schedule(html, study, i);
        if (can_plot(&study->points[i])) {
            plot.low = fmin(plot.low, log2(study->points[i].speedup));
            plot.high = fmax(plot.high, log2(study->points[i].speedup));
        }
    }
    text_puts(html, "Both axes are logarithmic.</p>\n");
    plot.chart = chart_begin(html, "speedup", "Speed-up against the number of ranks", 380);
    for (int power = (int)ceil(plot.low); power <= plot.high; power++) {
        char label[32];
        snprintf(label, sizeof label, "%g", exp2(power));
        chart_y_tick(&plot.chart, up(&plot, exp2(power)), label);
    }
    finish_plot(&plot, study->most_ranks);
}

static void draw_efficiency(struct text *html, const struct study *study)
{
    text_puts(html, "<h2>Efficiency</h2>\n<p>The speed-up divided by the number of ranks.</p>\n");
    struct plot plot = {.study = study, .high = 100};
    for (size_t i = 0; i < study->count; i++)
        if (can_plot(&study->points[i]))
            plot.high = fmax(plot.high, 100 * study->points[i].efficiency);
    plot.chart = chart_begin(html, "efficiency", "Efficiency against the number of ranks", 170);
    plot.high = chart_y_axis(&plot.chart, plot.high, "%");
    finish_plot(&plot, 1);
}

static void add_cell(struct text *html, double value, int decimals, const char *unit)
{
    if (isfinite(value))
        text_printf(html, "<td>%.*f%s</td>", decimals, value, unit);
    else
        text_puts(html, "<td>&ndash;</td>");
}

static void add_table(struct text *html, const struct study *study)
{
    text_puts(html, "<h2>Runs</h2>\n<p>The Karp-Flatt fraction is the serial part of the work that "
                    "would explain the speed-up.</p>\n<div class=\"wide\"><table id=\"runs\">"
                    "<tr><th class=\"words\">Schedule</th><th>Ranks</th><th>Time</th>"
                    "<th>Speed-up</th><th>Efficiency</th><th>Karp-Flatt</th></tr>\n");
    for (size_t i = 0; i < study->count; i++) {
        const struct scaling_point *point = &study->points[i];
        text_puts(html, "<tr");
        point_data(html, point);
        text_puts(html, "><td class=\"words\">");
        add_schedule(html, study, i);
        text_printf(html, "</td><td>%d</td><td>%s</td>", point->ranks,
                    DURATION_TEXT(point->seconds));
        add_cell(html, point->speedup, 2, "");
        add_cell(html, 100 * point->efficiency, 1, "%");
        add_cell(html, point->karp_flatt, 4, "");
        text_puts(html, "</tr>\n");
    }
    text_puts(html, "</table></div>\n");
}

void page_of_scaling(struct text *html, const struct page_heading *heading,
                     const struct scaling_point *points, size_t count)
{
    struct study study = {points, count, 2};
    for (size_t i = 0; i < count; i++)
        study.most_ranks = fmax(study.most_ranks, points[i].ranks);
    page_begin(html, heading);
    draw_speedup(html, &study);
    draw_efficiency(html, &study);
    add_table(html, &study);
    page_end(html, heading);
}
