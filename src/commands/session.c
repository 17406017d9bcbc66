#include "commands/session.h"

#include "journal/reputation.h"
#include "system/alloc.h"

#include <stdio.h>
#include <stdlib.h>

struct job session_job(const struct session *session, const struct split *split, enum work work)
{
    struct job job = {
        .plan = &split->plan,
        .splitter = split->splitter,
        .settings = {.work = work, .memory = session->memory, .seed = session->seed},
        .ranks = session->cluster->ranks,
    };
    snprintf(job.settings.kernel, sizeof job.settings.kernel, "%s", session->kernel);
    return job;
}

void session_show(const struct session *session, const struct job_state *state)
{
    if (session->observer.on_progress)
        session->observer.on_progress(session->observer.context, state);
}

void session_count_down(const struct session *session, const char *work, double elapsed,
                        double duration)
{
    if (session->observer.on_countdown)
        session->observer.on_countdown(session->observer.context, work, elapsed, duration);
}

void session_pause(const struct session *session)
{
    if (session->observer.on_pause)
        session->observer.on_pause(session->observer.context);
}

enum trust { TRUST_FULL, TRUST_LOST_ONCE, TRUST_BARRED };

static enum trust trust_in(struct reputations reputations, const struct rank_info *rank)
{
    const struct reputation *host = reputation_of(reputations, rank->host);
    return !host              ? TRUST_FULL
           : host->barred     ? TRUST_BARRED
           : host->distrusted ? TRUST_LOST_ONCE
                              : TRUST_FULL;
}

bool *session_last_resort(const struct session *session, const struct history *history,
                          struct error *error)
{
    const struct cluster *cluster = session->cluster;
    struct reputations reputations = reputations_of(history);
    const struct rank_info *best = cluster->rank_info, *passed_over = NULL;
    for (const struct rank_info *rank = best; rank < cluster->rank_info + cluster->ranks; rank++)
        if (!rank->lost && trust_in(reputations, rank) < trust_in(reputations, best))
            best = rank;
    enum trust trust = trust_in(reputations, best);
    bool *last_resort = alloc_zeroed((size_t)cluster->ranks, sizeof *last_resort);
    for (int rank = 0; rank < cluster->ranks; rank++) {
        last_resort[rank] = trust_in(reputations, &cluster->rank_info[rank]) > trust;
        passed_over = last_resort[rank] ? &cluster->rank_info[rank] : passed_over;
    }
    free(reputations.at);
    if (trust == TRUST_BARRED) {
        free(last_resort);
        error_set(error, STATUS_CHECK_FAILED,
                  "other hosts have proven %s wrong more than once, so its work cannot count, and "
                  "the job has no better host; run it elsewhere",
                  best->host);
        return NULL;
    }
    if (trust == TRUST_LOST_ONCE)
        note("warning: %s has been distrusted, but the job has no trusted host to do the work",
             best->host);
    else if (passed_over)
        note("ranks on distrusted hosts, such as %s, get no work", passed_over->host);
    return last_resort;
}
