/* Prints the page of a run that never happened, at sizes that no test machine has. The ranks get
 * uneven blocks of work, one host is slow, and from 16 ranks on one rank is lost. */
#include "base/random.h"
#include "report/page.h"
#include "system/alloc.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RANKS = 65536, TASKS_PER_RANK = 200 };

static void make_up_rank(struct activity *activity, int rank, double until, uint64_t *seed)
{
    double weights[TASKS_PER_RANK], sum = 0, now = 0;
    for (int i = 0; i < TASKS_PER_RANK; i++) {
        double spread = random_fraction(seed) + random_fraction(seed) + random_fraction(seed);
        sum += weights[i] = exp(2 * spread);
    }
    for (int i = 0; i < TASKS_PER_RANK; i++) {
        double span = until * weights[i] / sum;
        double busy = span * (random_below(seed, 50) ? 0.99 : 0.5);
        activity_add_work(activity, rank, now, fmin(now + span, until), busy, 0);
        activity_add_task(activity, rank, busy);
        now += span;
    }
}

static void print_page(int ranks, double seconds)
{
    int ranks_per_host = ranks >= 1024 ? 32 : 4, lost = ranks >= 16 ? ranks * 2 / 3 : -1;
    struct rank_info *rank_info = alloc_zeroed((size_t)ranks, sizeof *rank_info);
    struct activity activity;
    activity_init(&activity, ranks, rank_info);
    free(rank_info);
    rank_info = activity.rank_info;
    uint64_t seed = 1;
    for (int rank = 0; rank < ranks; rank++) {
        int host = rank / ranks_per_host;
        snprintf(rank_info[rank].host, sizeof rank_info[rank].host, "node%03d", host);
        snprintf(rank_info[rank].cpu, sizeof rank_info[rank].cpu, "Made-up CPU");
        rank_info[rank].lost = rank == lost;
        double share = 0.45 + 0.35 * sin(3.0 * rank / ranks) + 0.08 * random_fraction(&seed);
        if (rank == lost)
            share = 0.2;
        else if (ranks <= ranks_per_host ? rank == 0 : host == ranks / ranks_per_host / 3)
            share = rank % ranks_per_host ? fmin(1.2 * share, 1) : 1;
        make_up_rank(&activity, rank, share * seconds, &seed);
    }
    activity_end(&activity, seconds);

    struct page_heading heading = {&(struct problem){.n = 30}, "Made-up records", {0}};
    struct text html = {0};
    page_of_run(&html, &heading, &activity);
    fwrite(html.data, 1, html.length, stdout);
    text_free(&html);
    activity_free(&activity);
}

int main(int argc, char **argv)
{
    if (argc == 3) {
        char *after_ranks, *after_seconds;
        long ranks = strtol(argv[1], &after_ranks, 10);
        double seconds = strtod(argv[2], &after_seconds);
        if (!*after_ranks && !*after_seconds && ranks >= 1 && ranks <= MOST_RANKS && seconds > 0 &&
            seconds <= 1e9) {
            print_page((int)ranks, seconds);
            return fflush(stdout) == 0 && !ferror(stdout) ? STATUS_OK : STATUS_SYSTEM;
        }
    }
    fprintf(stderr, "usage: made_up_report RANKS SECONDS (at most %d and 1e9)\n", MOST_RANKS);
    return STATUS_USAGE;
}
