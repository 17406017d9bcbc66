/* How the work was shared among the ranks, and among the hosts. */
#include "base/clock.h"
#include "report/chart.h"
#include "report/page_parts.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LABELLED_COLUMNS = 32, MOST_HOST_ROWS = 32, EXTREME_HOSTS = 5 };

static void load_add(struct load *sum, const struct load *part)
{
    sum->ranks += part->ranks;
    sum->lost += part->lost;
    sum->tasks += part->tasks;
    sum->busy_seconds += part->busy_seconds;
}

struct load load_of_ranks(const struct activity *activity, int first, int count)
{
    struct load load = {.info = &activity->rank_info[first], .first_rank = first};
    for (int rank = first; rank < first + count; rank++)
        load_add(&load, &(struct load){.ranks = 1,
                                       .lost = activity->rank_info[rank].lost,
                                       .tasks = activity->of_rank[rank].tasks,
                                       .busy_seconds = activity->of_rank[rank].busy_seconds});
    return load;
}

double load_share(const struct load *load, const struct activity *activity)
{
    return share_of(load->busy_seconds, activity->seconds * load->ranks);
}

void load_data(struct text *html, const struct load *load)
{
    text_printf(html,
                " data-ranks=\"%d\" data-lost=\"%d\" data-tasks=\"%" PRIu64
                "\" data-busy-seconds=\"%.9g\"",
                load->ranks, load->lost, load->tasks, load->busy_seconds);
}

static int by_host(const void *first, const void *second)
{
    const struct load *a = first, *b = second;
    int order = strcmp(a->info->host, b->info->host);
    return order ? order : a->first_rank - b->first_rank;
}

static int busiest_first(const void *first, const void *second)
{
    const struct load *a = first, *b = second;
    double x = a->busy_seconds / a->ranks, y = b->busy_seconds / b->ranks;
    return x != y ? (x < y) - (x > y) : a->first_rank - b->first_rank;
}

static struct load *sorted_ranks(const struct activity *activity,
                                 int (*order)(const void *, const void *))
{
    struct load *loads = alloc_zeroed((size_t)activity->ranks, sizeof *loads);
    for (int rank = 0; rank < activity->ranks; rank++)
        loads[rank] = load_of_ranks(activity, rank, 1);
    qsort(loads, (size_t)activity->ranks, sizeof *loads, order);
    return loads;
}

struct load *loads_of_hosts(const struct activity *activity, size_t *count)
{
    struct load *loads = sorted_ranks(activity, by_host);
    *count = 1;
    for (int i = 1; i < activity->ranks; i++)
        if (strcmp(loads[i].info->host, loads[*count - 1].info->host) == 0)
            load_add(&loads[*count - 1], &loads[i]);
        else
            loads[(*count)++] = loads[i];
    qsort(loads, *count, sizeof *loads, busiest_first);
    return loads;
}

static void draw_column(const struct chart *chart, const struct load *load, double share,
                        bool is_rank, double from, double to)
{
    struct text *html = chart->html;
    chart_open_column(chart, from, to, share);
    text_printf(html, " class=\"%s%s\"", is_rank ? "rank" : "host", load->lost ? " lost" : "");
    if (is_rank)
        text_printf(html, " data-rank=\"%d\"", load->first_rank);
    page_data(html, "host", load->info->host);
    load_data(html, load);
    text_puts(html, "><title>");
    if (is_rank)
        text_printf(html, "Rank %d", load->first_rank);
    else
        text_html(html, load->info->host);
    text_printf(html, ": %.1f%% busy, %" PRIu64 " task%s</title></rect>\n", 100 * share,
                load->tasks, plural_s(load->tasks));
}

static void label_end(const struct chart *chart, const struct load *load, bool is_rank, int end)
{
    char label[48];
    if (is_rank)
        snprintf(label, sizeof label, "rank %d", load->first_rank);
    else
        snprintf(label, sizeof label, "%.40s", load->info->host);
    chart_text(chart, chart_x(end), chart_y(chart, 0) + 15, end ? "end" : "start", label);
}

static void draw_loads(struct text *html, const struct activity *activity, const struct load *loads,
                       size_t count, bool are_ranks)
{
    const char *title = are_ranks ? "ranks, busiest first" : "hosts, busiest first";
    struct chart chart = chart_begin(html, are_ranks ? "rank-loads" : "host-loads", title, 150);
    chart_y_axis(&chart, 100, "%");
    double width = 1 / (double)count;
    for (size_t i = 0; i < count; i++)
        draw_column(&chart, &loads[i], load_share(&loads[i], activity), are_ranks,
                    (double)i * width, (double)(i + 1) * width);
    for (size_t i = 0; i < count; i++) {
        double middle = ((double)i + 0.5) * width;
        if (loads[i].lost)
            text_printf(html, "<path class=\"lost\" d=\"M%.1f %.1fl-5 -9h10z\"/>", chart_x(middle),
                        chart_y(&chart, load_share(&loads[i], activity)) - 2);
        if (count <= MOST_LABELLED_COLUMNS) {
            char label[16];
            snprintf(label, sizeof label, "%d", loads[i].first_rank);
            chart_x_label(&chart, middle, label);
        }
    }
    if (count > MOST_LABELLED_COLUMNS) {
        label_end(&chart, &loads[0], are_ranks, 0);
        label_end(&chart, &loads[count - 1], are_ranks, 1);
    }
    struct load all = load_of_ranks(activity, 0, activity->ranks);
    double mean = load_share(&all, activity);
    text_printf(html, "<path class=\"guide\" d=\"M%d %.1fh%d\"/>", CHART_LEFT,
                chart_y(&chart, mean), CHART_WIDTH + 4);
    char label[32];
    snprintf(label, sizeof label, "mean %.0f%%", 100 * mean);
    chart_text(&chart, chart_x(1) + 10, chart_y(&chart, mean), "start", label);
    chart_y_title(&chart, "busy");
    chart_x_title(&chart, title);
    chart_end(&chart);
}

static void tell_of_rank(struct text *html, const char *which, const struct load *load)
{
    text_printf(html, "%s is %d on ", which, load->first_rank);
    text_html(html, load->info->host);
    text_printf(html, " (%s of work).", DURATION_TEXT(load->busy_seconds));
}

void page_rank_loads(struct text *html, const struct activity *activity)
{
    struct load *loads = sorted_ranks(activity, busiest_first);
    text_puts(html, "<h2>Load per rank</h2>\n<p>");
    if (activity->ranks == 1) {
        tell_of_rank(html, "The only rank", &loads[0]);
    } else {
        tell_of_rank(html, "The busiest rank", &loads[0]);
        tell_of_rank(html, " The least busy", &loads[activity->ranks - 1]);
    }
    text_puts(html, "</p>\n");
    draw_loads(html, activity, loads, (size_t)activity->ranks, true);
    free(loads);
}

static void add_host_row(struct text *html, const struct load *host, double share, bool with_data)
{
    text_puts(html, with_data ? "<tr class=\"host\"" : "<tr");
    if (with_data) {
        page_data(html, "host", host->info->host);
        load_data(html, host);
    }
    text_puts(html, "><td class=\"words\">");
    text_html(html, host->info->host);
    text_puts(html, "</td><td class=\"words\">");
    text_html(html, host->info->cpu);
    text_printf(html, "</td><td>%d", host->ranks);
    if (host->lost)
        text_printf(html, " <span class=\"lost\">(%d lost)</span>", host->lost);
    text_printf(html,
                "</td><td>%" PRIu64 "</td><td>%.1f%%</td><td><svg aria-hidden=\"true\">"
                "<rect class=\"idle\" width=\"100%%\" height=\"12\"/>"
                "<rect class=\"busy\" width=\"%.2f%%\" height=\"12\"/></svg></td></tr>\n",
                host->tasks, 100 * share, 100 * share);
}

void page_host_loads(struct text *html, const struct activity *activity, const struct load *hosts,
                     size_t count)
{
    bool all_listed = count <= MOST_HOST_ROWS;
    text_puts(html, "<h2>Load per host</h2>\n");
    if (!all_listed)
        draw_loads(html, activity, hosts, count, false);
    text_puts(html, "<div class=\"wide\"><table id=\"hosts\"><tr><th class=\"words\">Host</th>"
                    "<th class=\"words\">CPU</th><th>Ranks</th><th>Tasks</th><th>Busy</th>"
                    "<th></th></tr>\n");
    for (size_t i = 0; i < count; i++)
        if (all_listed || i < EXTREME_HOSTS || i >= count - EXTREME_HOSTS)
            add_host_row(html, &hosts[i], load_share(&hosts[i], activity), all_listed);
        else if (i == EXTREME_HOSTS)
            text_printf(html,
                        "<tr><th class=\"words\" colspan=\"6\">%zu hosts in between</th></tr>\n",
                        count - 2 * EXTREME_HOSTS);
    text_puts(html, "</table></div>\n");
}
