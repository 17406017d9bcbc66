#include "base/clock.h"
#include "report/chart.h"
#include "report/page_parts.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_LOST_NAMED = 12, FEWEST_CLASSES = 20 };

static void add_summary(struct text *html, const struct activity *activity, const struct load *all,
                        size_t hosts)
{
    double imbalance = activity_imbalance(activity), idle = activity_idle_share(activity);
    text_puts(html, "<dl id=\"summary\"");
    load_data(html, all);
    text_printf(html,
                " data-hosts=\"%zu\" data-seconds=\"%.9g\" data-imbalance=\"%.9g\" "
                "data-idle-share=\"%.9g\">\n",
                hosts, activity->seconds, imbalance, idle);
    text_printf(html, "<div><dt>Wall time</dt><dd>%s</dd></div>\n",
                DURATION_TEXT(activity->seconds));
    text_printf(html, "<div><dt>Ranks, on %zu host%s</dt><dd>%d</dd></div>\n", hosts,
                plural_s(hosts), activity->ranks);
    text_printf(html, "<div><dt>Tasks</dt><dd>%" PRIu64 "</dd></div>\n", all->tasks);
    text_printf(html, "<div><dt>Idle share</dt><dd>%.1f%%</dd></div>\n", 100 * idle);
    text_printf(html, "<div><dt>Imbalance</dt><dd>%.2f <small>max/mean</small></dd></div>\n</dl>\n",
                imbalance);
}

static void name_lost_ranks(struct text *html, const struct activity *activity, int lost)
{
    text_printf(html, "<p id=\"lost\"><b class=\"lost\">%d rank%s stopped answering:</b>", lost,
                plural_s((uint64_t)lost));
    for (int rank = 0, named = 0; rank < activity->ranks && named < MOST_LOST_NAMED; rank++)
        if (activity->rank_info[rank].lost) {
            text_printf(html, "%s rank %d on ", named++ ? "," : "", rank);
            text_html(html, activity->rank_info[rank].host);
        }
    if (lost > MOST_LOST_NAMED)
        text_printf(html, " and %d more", lost - MOST_LOST_NAMED);
    text_puts(html, ". The charts mark lost ranks with a red triangle.</p>\n");
}

static void draw_class_axis(const struct chart *chart, int first, int end)
{
    static const struct {
        double seconds;
        const char *label;
    } ticks[] = {{1e-6, "1 \xc2\xb5s"}, {1e-5, "10 \xc2\xb5s"}, {1e-4, "0.1 ms"},  {1e-3, "1 ms"},
                 {1e-2, "10 ms"},       {0.1, "0.1 s"},         {1, "1 s"},        {10, "10 s"},
                 {60, "1 min"},         {600, "10 min"},        {3600, "1 h"},     {21600, "6 h"},
                 {86400, "1 d"},        {864000, "10 d"},       {8640000, "100 d"}};
    double low = activity_class_seconds(first), high = activity_class_seconds(end);
    for (size_t i = 0; i < LENGTH_OF(ticks); i++)
        if (ticks[i].seconds >= low && ticks[i].seconds <= high)
            chart_x_tick(chart, log(ticks[i].seconds / low) / log(high / low), ticks[i].label);
    chart_x_title(chart, "time of one task (logarithmic)");
}

static void draw_task_times(struct text *html, const struct activity *activity)
{
    const uint64_t *tasks = activity->tasks_by_time;
    int first = ACTIVITY_TIME_CLASSES, end = 0;
    uint64_t most = 0;
    for (int i = 0; i < ACTIVITY_TIME_CLASSES; i++)
        if (tasks[i]) {
            first = MIN(first, i);
            end = i + 1;
            most = MAX(most, tasks[i]);
        }
    text_puts(html, "<h2>Task times</h2>\n");
    if (!most) {
        text_puts(html, "<p>This run finished no tasks.</p>\n");
        return;
    }
    int margin = MAX(1, (FEWEST_CLASSES - (end - first)) / 2);
    first = MAX(first - margin, 0);
    end = MIN(end + margin, ACTIVITY_TIME_CLASSES);
    text_printf(html, "<p>The longest task took %s, which is %.1f%% of the run.</p>\n",
                DURATION_TEXT(activity->longest_task),
                100 * share_of(activity->longest_task, activity->seconds));
    struct chart chart = chart_begin(html, "task-times", "How long the tasks took", 150);
    double top = chart_y_axis(&chart, (double)most, ""), width = 1.0 / (end - first);
    for (int i = first; i < end; i++) {
        if (!tasks[i])
            continue;
        double from = activity_class_seconds(i), to = activity_class_seconds(i + 1);
        chart_open_column(&chart, (i - first) * width, (i + 1 - first) * width,
                          (double)tasks[i] / top);
        text_printf(html,
                    " class=\"tasks\" data-tasks=\"%" PRIu64 "\" data-from-seconds=\"%.9g\" "
                    "data-to-seconds=\"%.9g\"><title>%" PRIu64 " task%s of %s to %s</title>"
                    "</rect>\n",
                    tasks[i], from, to, tasks[i], plural_s(tasks[i]), DURATION_TEXT(from),
                    DURATION_TEXT(to));
    }
    chart_y_title(&chart, "tasks");
    draw_class_axis(&chart, first, end);
    chart_end(&chart);
}

void page_of_run(struct text *html, const struct page_heading *heading,
                 const struct activity *activity)
{
    size_t host_count;
    struct load *hosts = loads_of_hosts(activity, &host_count);
    struct load all = load_of_ranks(activity, 0, activity->ranks);
    page_begin(html, heading);
    add_summary(html, activity, &all, host_count);
    if (all.lost)
        name_lost_ranks(html, activity, all.lost);
    page_timeline(html, activity);
    page_rank_loads(html, activity);
    page_host_loads(html, activity, hosts, host_count);
    draw_task_times(html, activity);
    page_end(html, heading);
    free(hosts);
}
