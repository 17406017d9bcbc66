/* Busy and idle time: a row for each rank, or for each run of ranks when there are many. */
#include "report/chart.h"
#include "report/page_parts.h"
#include "system/alloc.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ROWS = 128, SHADES = 10, LABEL_HEIGHT = 13 };

struct timeline {
    const struct activity *activity;
    struct chart chart;
    int ranks_per_row, rows, row_height;
    int rows_per_label;
    double slots; /* the run ends within the last one */
};

static void shade_slots(const struct timeline *timeline, const struct load *load,
                        int shades[ACTIVITY_SLOTS])
{
    const struct activity *activity = timeline->activity;
    for (int slot = 0; slot < timeline->slots; slot++) {
        double busy = 0, seconds = fmin(timeline->slots - slot, 1) * activity->slot_seconds;
        for (int i = 0; i < load->ranks; i++)
            busy += activity->of_rank[load->first_rank + i].busy_in_slot[slot];
        /* One straggler in a row of many ranks must still show. */
        shades[slot] = MAX((int)lround(SHADES * share_of(busy, seconds * load->ranks)), busy > 0);
    }
}

/* One path for each shade, in units of slots, keeps the page small. */
static void draw_shade(struct text *html, const int shades[ACTIVITY_SLOTS], int shade)
{
    bool begun = false;
    for (int from = 0, to; from < ACTIVITY_SLOTS; from = to) {
        for (to = from + 1; to < ACTIVITY_SLOTS && shades[to] == shades[from];)
            to++;
        if (shades[from] != shade)
            continue;
        if (!begun)
            text_printf(html, "<path class=\"busy\" opacity=\"%g\" d=\"", (double)shade / SHADES);
        begun = true;
        text_printf(html, "M%d 0H%dV1H%dz", from, to, from);
    }
    if (begun)
        text_puts(html, "\"/>");
}

static void draw_band(const struct timeline *timeline, const struct load *load, double top)
{
    struct text *html = timeline->chart.html;
    double height = timeline->row_height - (timeline->row_height >= 8 ? 1 : 0) -
                    (timeline->row_height >= 16 ? 1 : 0);
    text_printf(html,
                "<svg x=\"%d\" y=\"%g\" width=\"%d\" height=\"%g\" viewBox=\"0 0 %g 1\" "
                "preserveAspectRatio=\"none\" shape-rendering=\"crispEdges\">"
                "<rect class=\"idle\" width=\"100%%\" height=\"1\"/>",
                CHART_LEFT, top, CHART_WIDTH, height, fmax(timeline->slots, 1e-3));
    int shades[ACTIVITY_SLOTS] = {0};
    shade_slots(timeline, load, shades);
    for (int shade = 1; shade <= SHADES; shade++)
        draw_shade(html, shades, shade);
    text_puts(html, "</svg>");
}

static void open_row(struct text *html, const struct load *load, double percent)
{
    int last = load->first_rank + load->ranks - 1;
    text_printf(html, "<g class=\"row\" data-first-rank=\"%d\" data-last-rank=\"%d\"",
                load->first_rank, last);
    load_data(html, load);
    if (load->ranks > 1) {
        text_printf(html, "><title>Ranks %d to %d", load->first_rank, last);
    } else {
        text_printf(html, "><title>Rank %d on ", last);
        text_html(html, load->info->host);
    }
    text_printf(html, ": %.1f%% busy%s</title>", percent, load->lost ? ", lost" : "");
}

static void draw_row(const struct timeline *timeline, int row)
{
    const struct chart *chart = &timeline->chart;
    const struct activity *activity = timeline->activity;
    int first = row * timeline->ranks_per_row;
    struct load load =
        load_of_ranks(activity, first, MIN(timeline->ranks_per_row, activity->ranks - first));
    double top = chart->top + row * timeline->row_height, middle = top + timeline->row_height / 2.0;
    double percent = 100 * load_share(&load, activity);
    open_row(chart->html, &load, percent);
    draw_band(timeline, &load, top);
    char label[32];
    if (row % timeline->rows_per_label == 0) {
        snprintf(label, sizeof label, "%d", first);
        chart_text(chart, CHART_LEFT - 14, middle, load.lost ? "end lost" : "end", label);
    }
    if (timeline->rows_per_label == 1) {
        snprintf(label, sizeof label, load.lost ? "%.0f%%, lost" : "%.0f%% busy", percent);
        chart_text(chart, chart_x(1) + 76, middle, load.lost ? "end lost" : "end", label);
    }
    if (load.lost)
        text_printf(chart->html, "<path class=\"lost\" d=\"M%d %.1fl-9 -5v10z\"/>", CHART_LEFT - 1,
                    middle);
    text_puts(chart->html, "</g>\n");
}

void page_timeline(struct text *html, const struct activity *activity)
{
    struct timeline timeline = {
        .activity = activity,
        .ranks_per_row = (activity->ranks + MOST_ROWS - 1) / MOST_ROWS,
        .rows_per_label = 1,
        .slots = fmin(activity->seconds / activity->slot_seconds, ACTIVITY_SLOTS),
    };
    timeline.rows = (activity->ranks + timeline.ranks_per_row - 1) / timeline.ranks_per_row;
    timeline.row_height = MAX(4, MIN(32, (timeline.rows > 24 ? 448 : 320) / timeline.rows));
    if (timeline.row_height < LABEL_HEIGHT)
        timeline.rows_per_label = timeline.row_height < 7 ? 8 : 4;

    text_puts(html, "<h2>Timeline</h2>\n<p><span class=\"legend\"><span class=\"key busy\"></span>"
                    "busy</span> <span class=\"legend\"><span class=\"key idle\"></span>idle</span>"
                    " Shades between them are partly busy.");
    if (timeline.ranks_per_row > 1)
        text_printf(html, " A row is the mean of %d ranks.", timeline.ranks_per_row);
    text_puts(html, "</p>\n");
    timeline.chart = chart_begin(html, "timeline", "Busy and idle time of the ranks",
                                 timeline.rows * timeline.row_height);
    for (int row = 0; row < timeline.rows; row++)
        draw_row(&timeline, row);
    chart_y_title(&timeline.chart, "rank");
    chart_time_axis(&timeline.chart, activity->seconds);
    chart_x_title(&timeline.chart, "time since the start");
    chart_end(&timeline.chart);
}
