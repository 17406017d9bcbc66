/* The values that scaling.html shows. */
#include "report/html/chart.h"
#include "report/html/heading.h"
#include "system/names.h"

#include <math.h>

/* The time is drawn only to compare depths. */
enum { SPEEDUP, EFFICIENCY, TIMES, CHARTS };

/* A run too short for the clock has no speed-up. */
static bool can_plot(const struct scaling_point *point)
{
    return isfinite(point->speedup) && point->speedup > 0 && isfinite(point->efficiency);
}

static struct view *describe(struct view *view, const struct scaling_point *point, size_t curve)
{
    return VIEW_SET(chart_set_style(view, curve), TEXT("schedule", point->schedule),
                    NUMBER("depth", point->depth), NUMBER("tasks", point->tasks),
                    NUMBER("ranks", point->ranks), NUMBER("seconds", point->seconds),
                    NUMBER("speedup", point->speedup), NUMBER("efficiency", point->efficiency),
                    NUMBER("karp_flatt", point->karp_flatt), NUMBER("plotted", can_plot(point)),
                    NUMBER("has_karp_flatt", isfinite(point->karp_flatt)));
}

/* Ticks at the powers of two and at the highest count; a power gives way if the two collide. */
static struct chart chart_over_ranks(struct view *page, const char *name, double height, int ranks)
{
    struct chart chart = chart_new(page, name, height, (struct axis){1, ranks, true});
    for (int power = 0; power < 0.955 * log2(ranks); power++)
        chart_x_tick(&chart, exp2(power), SHORT_TEXT("%.0f", exp2(power)));
    chart_x_tick(&chart, ranks, SHORT_TEXT("%d", ranks));
    return chart;
}

static void add_ideal(const struct chart *chart, double from, double to)
{
    VIEW_ADD(chart->view, "ideal", NUMBER("from_y", chart_y(chart, from)),
             NUMBER("to_y", chart_y(chart, to)));
}

static void add_charts(struct view *page, const struct scaling_point *points, size_t count,
                       struct chart charts[CHARTS])
{
    bool several_depths = false;
    struct axis speedups = {1, 2, true};
    double efficiency = 1, shortest = INFINITY, longest = 0;
    int ranks = 2;
    for (const struct scaling_point *point = points; point < points + count; point++) {
        ranks = MAX(ranks, point->ranks);
        several_depths |= point->depth != points->depth;
        if (!can_plot(point))
            continue;
        speedups = (struct axis){fmin(speedups.low, point->speedup),
                                 fmax(speedups.high, point->speedup), true};
        efficiency = fmax(efficiency, point->efficiency);
        shortest = fmin(shortest, point->seconds);
        longest = fmax(longest, point->seconds);
    }

    charts[SPEEDUP] = chart_over_ranks(page, "speedup", 380, ranks);
    chart_y_powers(&charts[SPEEDUP], 2, speedups.low, fmax(speedups.high, ranks));
    add_ideal(&charts[SPEEDUP], 1, ranks);
    charts[EFFICIENCY] = chart_over_ranks(page, "efficiency", 170, ranks);
    chart_y_from_zero(&charts[EFFICIENCY], 100 * efficiency, "%");
    add_ideal(&charts[EFFICIENCY], 100, 100);
    if (several_depths) {
        charts[TIMES] = chart_over_ranks(page, "times", 300, ranks);
        chart_y_durations(&charts[TIMES], shortest, longest);
    }
}

static void add_machines(struct view *page, const struct activity *activity)
{
    struct host_groups hosts = host_groups_of(activity->rank_info, activity->ranks);
    struct names cpus = {0};
    for (size_t i = 0; i < hosts.count; i++) {
        VIEW_ADD(page, "host", TEXT("name", hosts.at[i].name), NUMBER("first", i == 0));
        names_number(&cpus, activity->rank_info[hosts.at[i].ranks[0]].cpu);
    }
    for (uint32_t i = 0; i < cpus.count; i++)
        VIEW_ADD(page, "cpu", TEXT("name", cpus.strings[i]));
    VIEW_SET(page, NUMBER("hosts", hosts.count));
    heading_add_crowding(page, &hosts);
    names_free(&cpus);
    host_groups_free(&hosts);
}

void page_of_scaling(struct text *html, const struct page_heading *heading,
                     const struct scaling *study)
{
    struct view *page = heading_view("scaling.html", heading), *curves[CHARTS] = {0};
    add_machines(page, &study->activity);
    struct chart charts[CHARTS] = {0};
    add_charts(page, study->points, study->count, charts);
    VIEW_SET(page, NUMBER("several_depths", charts[TIMES].view != NULL),
             NUMBER("too_short", study->too_short));
    for (size_t i = 0, curve = 0; i < study->count; i++) {
        const struct scaling_point *point = &study->points[i];
        const double heights[] = {point->speedup, 100 * point->efficiency, point->seconds};
        curve += i && point->ranks == 1;
        describe(view_new(page, "run"), point, curve);
        for (size_t c = 0; c < CHARTS && charts[c].view; c++) {
            if (point->ranks == 1)
                curves[c] = describe(view_new(charts[c].view, "curve"), point, curve);
            if (can_plot(point))
                describe(chart_point(&charts[c], curves[c], "point", point->ranks, heights[c]),
                         point, curve);
        }
    }
    view_render(page, html);
}
