#include "report/hosts.h"

static const char *const fault_words[] = {
    [FAULT_UNSETTLED] = "may have computed a wrong answer: as many ranks gave another",
    [FAULT_OUTVOTED] = "computed a wrong answer: the other ranks agree on another",
    [FAULT_INCONSISTENT] = "computed a wrong answer: it gave two for one task",
    [FAULT_WRONG_TOTAL] = "computed a wrong answer: its total differs from the published one",
    [FAULT_SELF_CHECK] = "computed a wrong answer: it failed a method's check of its own work",
};

static void add_finding(int rank, const char *host, const char *words, struct text *findings,
                        struct text *ranks)
{
    text_printf(findings, "rank %d on %s %s\n", rank, host, words);
    text_printf(fields_next_item(ranks), "%d", rank);
}

void host_fields(const struct host_health *host, const struct rank_health *of_rank,
                 const struct rank_info *rank_info, struct fields *row, struct text *findings)
{
    const struct host_group *group = host->group;
    struct text wrong = {0}, silent = {0};
    for (size_t i = 0; i < group->rank_count; i++) {
        int rank = group->ranks[i];
        if (of_rank[rank].fault != FAULT_NONE)
            add_finding(rank, group->name, fault_words[of_rank[rank].fault], findings, &wrong);
        if (of_rank[rank].silent)
            add_finding(rank, group->name, "stopped answering", findings, &silent);
    }
    if (host->slow)
        text_printf(findings, "%s is slow: its rank %d is %.0f%% behind the median\n", group->name,
                    host->slowest_rank, 100 - host->speed_percent);

    fields_string(row, "host", group->name);
    fields_string(row, "status",
                  host->wrong    ? "wrong"
                  : host->silent ? "silent"
                  : host->slow   ? "slow"
                                 : "ok");
    fields_integer(row, "ranks", group->rank_count);
    fields_integer(row, "tasks", host->tasks);
    fields_real(row, "speed_percent", host->speed_percent, 1);
    fields_integer(row, "slowest_rank", (uint64_t)host->slowest_rank);
    fields_flag(row, "slow", host->slow);
    fields_string(row, "kernel", rank_info[host->slowest_rank].kernel);
    fields_string(row, "cpu", rank_info[host->slowest_rank].cpu);
    fields_list(row, "wrong_ranks", &wrong);
    fields_list(row, "silent_ranks", &silent);
}
