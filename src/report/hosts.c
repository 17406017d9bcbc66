#include "report/hosts.h"

#include "system/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct seat {
    int rank;
    const struct rank_info *info;
    const struct rank_health *health;
    double speed; /* NAN if it finished nothing */
};

struct host {
    const struct seat *seats, *slowest;
    size_t ranks;
};

static int by_host(const void *first, const void *second)
{
    const struct seat *a = first, *b = second;
    int order = strcmp(a->info->host, b->info->host);
    return order ? order : a->rank - b->rank;
}

static int by_value(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static size_t group_by_host(struct seat *seats, size_t ranks, struct host *hosts)
{
    qsort(seats, ranks, sizeof *seats, by_host);
    size_t count = 0;
    for (const struct seat *seat = seats; seat < seats + ranks; seat++) {
        if (!count || strcmp(seat->info->host, seat[-1].info->host) != 0)
            hosts[count++] = (struct host){seat, seat, 0};
        struct host *host = &hosts[count - 1];
        host->ranks++;
        if (seat->speed < host->slowest->speed || isnan(host->slowest->speed))
            host->slowest = seat;
    }
    return count;
}

/* Of the hosts with the same CPU; for a host that is alone of its kind, of its own ranks. */
static double median_speed(const struct host *hosts, size_t count, const struct host *host)
{
    double *speeds = alloc_zeroed(MAX(count, host->ranks), sizeof *speeds);
    size_t found = 0;
    for (const struct host *other = hosts; other < hosts + count; other++)
        if (strcmp(other->seats->info->cpu, host->seats->info->cpu) == 0 &&
            !isnan(other->slowest->speed))
            speeds[found++] = other->slowest->speed;
    if (found < 2) {
        found = 0;
        for (size_t i = 0; i < host->ranks; i++)
            if (!isnan(host->seats[i].speed))
                speeds[found++] = host->seats[i].speed;
    }
    qsort(speeds, found, sizeof *speeds, by_value);
    double median = found ? (speeds[(found - 1) / 2] + speeds[found / 2]) / 2 : NAN;
    free(speeds);
    return median;
}

static void accuse(struct host_table *table, const struct seat *seat, const char *charge,
                   struct text *ranks)
{
    text_printf(&table->findings, "rank %d on %s %s\n", seat->rank, seat->info->host, charge);
    text_printf(fields_next_item(ranks), "%d", seat->rank);
    table->failed = true;
}

static void add_row(struct host_table *table, const struct host *host, double median,
                    double slow_percent)
{
    static const char *const charges[] = {
        [FAULT_UNSETTLED] = "may have computed a wrong answer: as many ranks gave another",
        [FAULT_OUTVOTED] = "computed a wrong answer: the other ranks agree on another",
        [FAULT_INCONSISTENT] = "computed a wrong answer: it gave two for one task",
        [FAULT_WRONG_TOTAL] = "computed a wrong answer: its total differs from the published one",
    };
    struct text wrong = {0}, silent = {0};
    uint64_t tasks = 0;
    for (const struct seat *seat = host->seats; seat < host->seats + host->ranks; seat++) {
        tasks += seat->health->tasks;
        if (seat->health->fault != FAULT_NONE)
            accuse(table, seat, charges[seat->health->fault], &wrong);
        if (seat->health->silent)
            accuse(table, seat, "stopped answering", &silent);
    }
    const struct rank_info *info = host->slowest->info;
    double percent = 100 * host->slowest->speed / median;
    bool slow = percent < 100 - slow_percent;
    if (slow)
        text_printf(&table->findings, "%s is slow: its rank %d is %.0f%% behind the median\n",
                    info->host, host->slowest->rank, 100 - percent);

    struct fields *row = &table->rows[table->count++];
    fields_string(row, "host", info->host);
    fields_string(row, "status",
                  wrong.length    ? "wrong"
                  : silent.length ? "silent"
                  : slow          ? "slow"
                                  : "ok");
    fields_integer(row, "ranks", host->ranks);
    fields_integer(row, "tasks", tasks);
    fields_real(row, "speed_percent", percent, 1);
    fields_integer(row, "slowest_rank", (uint64_t)host->slowest->rank);
    fields_flag(row, "slow", slow);
    fields_string(row, "kernel", info->kernel);
    fields_string(row, "cpu", info->cpu);
    fields_list(row, "wrong_ranks", &wrong);
    fields_list(row, "silent_ranks", &silent);
}

struct host_table hosts_summarize(const struct rank_info *rank_info,
                                  const struct rank_health *health, int ranks, double slow_percent)
{
    struct seat *seats = alloc_zeroed((size_t)ranks, sizeof *seats);
    struct host *hosts = alloc_zeroed((size_t)ranks, sizeof *hosts);
    for (int rank = 0; rank < ranks; rank++) {
        const struct rank_health *own = &health[rank];
        double speed = own->seconds > 0 ? own->average_seconds / own->seconds : NAN;
        seats[rank] = (struct seat){rank, &rank_info[rank], own, speed};
    }
    size_t count = group_by_host(seats, (size_t)ranks, hosts);
    struct host_table table = {.rows = alloc_zeroed(count, sizeof *table.rows)};
    text_clear(&table.findings);
    for (size_t i = 0; i < count; i++)
        add_row(&table, &hosts[i], median_speed(hosts, count, &hosts[i]), slow_percent);
    free(hosts);
    free(seats);
    return table;
}

void hosts_free(struct host_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        fields_free(&table->rows[i]);
    free(table->rows);
    text_free(&table->findings);
}
