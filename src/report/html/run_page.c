/* The values that run.html shows. */
#include "cluster/host_groups.h"
#include "report/html/chart.h"
#include "report/html/heading.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LOST_NAMED = 12, MOST_LABELLED = 32, EXTREME_HOSTS = 5, FEWEST_CLASSES = 20 };
enum { MOST_ROWS = 128, SHADES = 10, LABEL_HEIGHT = 13 };

/* The work of a rank or of several. */
struct load {
    int first_rank, ranks, lost;
    uint64_t tasks;
    double busy_seconds, waiting_seconds;
};

static void add_to_load(struct load *load, const struct activity *activity, int rank)
{
    const struct rank_activity *own = &activity->of_rank[rank];
    if (!load->ranks++)
        load->first_rank = rank;
    load->lost += activity->rank_info[rank].lost;
    load->tasks += own->tasks;
    load->busy_seconds += own->busy_seconds;
    load->waiting_seconds += own->waiting_seconds;
}

static struct load load_of_ranks(const struct activity *activity, int first, int count)
{
    struct load load = {0};
    for (int rank = first; rank < first + count; rank++)
        add_to_load(&load, activity, rank);
    return load;
}

static double busy_share(struct load load, const struct activity *activity)
{
    return share_of(load.busy_seconds, activity->seconds * load.ranks);
}

static struct view *describe(struct view *view, struct load load, const struct activity *activity)
{
    const struct rank_info *info = &activity->rank_info[load.first_rank];
    double busy = busy_share(load, activity);
    double waiting = share_of(load.waiting_seconds, activity->seconds * load.ranks);
    return VIEW_SET(view, NUMBER("rank", load.first_rank), TEXT("host", info->host),
                    TEXT("cpu", info->cpu), NUMBER("ranks", load.ranks), NUMBER("lost", load.lost),
                    NUMBER("tasks", load.tasks), NUMBER("busy_seconds", load.busy_seconds),
                    NUMBER("waiting_seconds", load.waiting_seconds), NUMBER("busy_share", busy),
                    NUMBER("busy_percent", 100 * busy), NUMBER("waiting_share", waiting));
}

static int busiest_first(const void *first, const void *second)
{
    const struct load *a = first, *b = second;
    double x = a->busy_seconds / a->ranks, y = b->busy_seconds / b->ranks;
    return x != y ? (x < y) - (x > y) : a->first_rank - b->first_rank;
}

/* One path for each shade, in units of slots, keeps the page small. */
static void add_shades(struct view *row, const char *state, const int shades[ACTIVITY_SLOTS])
{
    struct text paths[SHADES + 1] = {0};
    for (int from = 0, to = 1; to <= ACTIVITY_SLOTS; to++)
        if (to == ACTIVITY_SLOTS || shades[to] != shades[from]) {
            text_printf(&paths[shades[from]], "M%d 0H%dV1H%dz", from, to, from);
            from = to;
        }
    for (int shade = 0; shade <= SHADES; shade++) {
        if (shade && paths[shade].length)
            VIEW_ADD(row, "shade", TEXT("state", state), NUMBER("opacity", (double)shade / SHADES),
                     TEXT("path", paths[shade].data));
        text_free(&paths[shade]);
    }
}

/* Waiting for a core is a part of the busy time, and is painted over it. */
static void shade_row(struct view *row, struct load load, const struct activity *activity,
                      double slots, bool waited)
{
    int busy_shades[ACTIVITY_SLOTS] = {0}, waiting_shades[ACTIVITY_SLOTS] = {0};
    for (int slot = 0; slot < slots; slot++) {
        double busy = 0, waiting = 0;
        double seconds = fmin(slots - slot, 1) * activity->slot_seconds * load.ranks;
        for (int rank = load.first_rank; rank < load.first_rank + load.ranks; rank++) {
            busy += activity->of_rank[rank].busy_in_slot[slot];
            waiting += activity->of_rank[rank].waiting_in_slot[slot];
        }
        /* One straggler in a row of many ranks must still show. */
        busy_shades[slot] = MAX((int)lround(SHADES * share_of(busy, seconds)), busy > 0);
        waiting_shades[slot] = (int)lround(SHADES * share_of(waiting, seconds));
    }
    add_shades(row, "busy", busy_shades);
    if (waited)
        add_shades(row, "waiting", waiting_shades);
}

static void add_time_ticks(const struct chart *chart)
{
    static const struct {
        double from, seconds;
        const char *name;
    } units[] = {{4 * 86400, 86400, " d"},
                 {4 * 3600, 3600, " h"},
                 {4 * 60, 60, " min"},
                 {1, 1, " s"},
                 {0, 1e-3, " ms"}};
    size_t unit = 0;
    while (chart->x.high < units[unit].from)
        unit++;
    chart_x_round_ticks(chart, 1e-3, units[unit].seconds, units[unit].name);
}

/* A row for each rank, or for each run of ranks when there are many. */
static void add_timeline(struct view *page, const struct activity *activity)
{
    int ranks_per_row = (activity->ranks + MOST_ROWS - 1) / MOST_ROWS;
    int rows = (activity->ranks + ranks_per_row - 1) / ranks_per_row;
    int pitch = MAX(4, MIN(32, (rows > 24 ? 448 : 320) / rows));
    int rows_per_label = pitch >= LABEL_HEIGHT ? 1 : pitch < 7 ? 8 : 4;
    double slots = fmin(activity->seconds / activity->slot_seconds, ACTIVITY_SLOTS);
    struct chart chart =
        chart_new(page, "timeline", rows * pitch, (struct axis){.high = activity->seconds});
    VIEW_SET(chart.view, NUMBER("ranks_per_row", ranks_per_row),
             NUMBER("grouped", ranks_per_row > 1), NUMBER("roomy", rows_per_label == 1),
             NUMBER("slots", fmax(slots, 1e-3)),
             NUMBER("height", pitch - (pitch >= 8) - (pitch >= 16)));
    add_time_ticks(&chart);
    bool waited = activity_lacked_cores(activity);
    for (int i = 0; i < rows; i++) {
        int first = i * ranks_per_row, ranks = MIN(ranks_per_row, activity->ranks - first);
        struct load load = load_of_ranks(activity, first, ranks);
        struct view *row = VIEW_ADD(chart.view, "row", NUMBER("last_rank", first + ranks - 1),
                                    NUMBER("y", i * pitch), NUMBER("middle", (i + 0.5) * pitch),
                                    NUMBER("numbered", i % rows_per_label == 0));
        shade_row(describe(row, load, activity), load, activity, slots, waited);
    }
}

static void add_load_chart(struct view *page, const char *name, const struct load *loads, int count,
                           const struct activity *activity)
{
    struct chart chart = chart_new(page, name, 150, (struct axis){.high = count});
    chart_y_from_zero(&chart, 100, "%");
    double mean = busy_share(load_of_ranks(activity, 0, activity->ranks), activity);
    VIEW_SET(chart.view, NUMBER("mean_y", chart_y(&chart, 100 * mean)));
    for (int i = 0; i < count; i++) {
        double busy = 100 * busy_share(loads[i], activity);
        double waiting = busy * share_of(loads[i].waiting_seconds, loads[i].busy_seconds);
        VIEW_SET(describe(chart_column(&chart, i, i + 1, busy), loads[i], activity),
                 NUMBER("waiting_height", chart.height - chart_y(&chart, waiting)));
        int rank = loads[i].first_rank;
        if (count <= MOST_LABELLED)
            chart_x_tick(&chart, i + 0.5, SHORT_TEXT("%d", rank));
        else if (i == 0 || i == count - 1)
            VIEW_ADD(chart.view, "end", NUMBER("x", chart_x(&chart, i ? count : 0)),
                     TEXT("anchor", i ? "end" : "start"), NUMBER("rank", rank),
                     TEXT("short_host", SHORT_TEXT("%.40s", activity->rank_info[rank].host)));
    }
}

static void add_ranks(struct view *page, const struct activity *activity)
{
    int ranks = activity->ranks, lost = 0;
    struct load *loads = alloc_zeroed((size_t)ranks, sizeof *loads);
    for (int rank = 0; rank < ranks; rank++) {
        loads[rank] = load_of_ranks(activity, rank, 1);
        if (loads[rank].lost && lost++ < MOST_LOST_NAMED)
            describe(VIEW_ADD(page, "lost_rank", NUMBER("first", lost == 1)), loads[rank],
                     activity);
    }
    VIEW_SET(page, NUMBER("lost_unnamed", MAX(lost - MOST_LOST_NAMED, 0)));
    qsort(loads, (size_t)ranks, sizeof *loads, busiest_first);
    describe(view_new(page, ranks == 1 ? "only" : "busiest"), loads[0], activity);
    if (ranks > 1)
        describe(view_new(page, "least_busy"), loads[ranks - 1], activity);
    add_load_chart(page, "rank_loads", loads, ranks, activity);
    free(loads);
}

/* Many hosts get a chart, and the table keeps only those at either end of it. */
static void add_hosts(struct view *page, const struct activity *activity)
{
    struct host_groups hosts = host_groups_of(activity->rank_info, activity->ranks);
    int count = (int)hosts.count;
    struct load *loads = alloc_zeroed(hosts.count, sizeof *loads);
    for (int i = 0; i < count; i++)
        for (size_t j = 0; j < hosts.at[i].rank_count; j++)
            add_to_load(&loads[i], activity, hosts.at[i].ranks[j]);
    heading_add_crowding(page, &hosts);
    host_groups_free(&hosts);

    qsort(loads, (size_t)count, sizeof *loads, busiest_first);
    int left_out = count > MOST_LABELLED ? count - 2 * EXTREME_HOSTS : 0;
    VIEW_SET(page, NUMBER("hosts", count), NUMBER("hosts_left_out", left_out));
    if (left_out)
        add_load_chart(page, "host_loads", loads, count, activity);
    for (int i = 0; i < count; i++) {
        int gap = i == EXTREME_HOSTS - 1 ? left_out : 0;
        describe(VIEW_ADD(page, "host_row", NUMBER("gap", gap)), loads[i], activity);
        i += gap;
    }
    free(loads);
}

static void add_task_times(struct view *page, const struct activity *activity)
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
    if (!most)
        return;
    int margin = MAX(1, (FEWEST_CLASSES - (end - first)) / 2);
    struct axis times = {activity_class_seconds(MAX(first - margin, 0)),
                         activity_class_seconds(MIN(end + margin, ACTIVITY_TIME_CLASSES)), true};
    struct chart chart = chart_new(page, "task_times", 150, times);
    chart_x_duration_ticks(&chart);
    chart_y_from_zero(&chart, (double)most, "");
    VIEW_SET(chart.view, NUMBER("longest", activity->longest_task),
             NUMBER("longest_share", share_of(activity->longest_task, activity->seconds)));
    for (int i = first; i < end; i++) {
        double from = activity_class_seconds(i), to = activity_class_seconds(i + 1);
        if (tasks[i])
            VIEW_SET(chart_column(&chart, from, to, (double)tasks[i]), NUMBER("tasks", tasks[i]),
                     NUMBER("from", from), NUMBER("to", to));
    }
}

void page_of_run(struct text *html, const struct page_heading *heading,
                 const struct activity *activity)
{
    struct view *page = heading_view("run.html", heading);
    describe(page, load_of_ranks(activity, 0, activity->ranks), activity);
    VIEW_SET(page, NUMBER("seconds", activity->seconds),
             NUMBER("imbalance", activity_imbalance(activity)),
             NUMBER("idle_share", activity_idle_share(activity)),
             NUMBER("waited", activity_lacked_cores(activity)));
    add_timeline(page, activity);
    add_ranks(page, activity);
    add_hosts(page, activity);
    add_task_times(page, activity);
    view_render(page, html);
}
