#include "commands/session.h"

#include <stdio.h>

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
