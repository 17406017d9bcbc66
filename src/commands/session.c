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
