#include "commands/audit.h"

#include "journal/starts.h"
#include "schedule/draw.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct draw draw_choose(const struct session *session, const struct history *history,
                        double fraction, bool again)
{
    uint64_t billionths = (uint64_t)fmax(1, round(fraction * BILLION));
    struct draw draw;
    bool finished;
    if (starts_latest_draw(history, billionths, session->seed_given ? &session->seed : NULL, &draw,
                           &finished) &&
        !(finished && again))
        return draw;
    return (struct draw){starts_next_number(history), session->seed, billionths};
}

static bool check_writable(const struct journal_folders *folders, struct error *error)
{
    for (size_t i = 0; i < folders->count; i++)
        if (access(folders->at[i].path, W_OK) != 0)
            return FAIL(error, STATUS_SYSTEM,
                        "cannot write the journal %s: %s; --journal DIR puts the audit elsewhere",
                        folders->at[i].path, strerror(errno));
    return true;
}

/* They are cheap beside the count, so the first audit to meet them takes them whole. */
static bool audit_symmetric(const struct session *session, struct audit *audit, struct error *error)
{
    struct recording *recording = &audit->recording;
    const struct history_summary *summary = history_summary(recording->history);
    if (!summary->has_symmetric || summary->symmetric_audited)
        return true;
    struct symmetric_count count = {0};
    bool ran =
        counting_run_symmetric(session, summary->plan->problem, recording->history, &count, error);
    audit->complete = ran && count.complete;
    if (audit->complete) {
        audit->symmetric_differs = !symmetric_counts_agree(count.counts, summary->symmetric);
        journal_add_symmetric(recording->files[0], count.counts, &count.hosts);
    }
    names_free(&count.hosts);
    return ran;
}

static bool solve_drawn_tasks(const struct session *session, const struct split *split,
                              struct audit *audit, struct error *error)
{
    struct recording *recording = &audit->recording;
    struct selection selection =
        selection_of_audit(recording->history, &recording->draw, audit->tasks, audit->drawn);
    struct counting counting = {
        .split = split,
        .ranks = session->cluster->ranks,
        .other_route = true,
        .recording = recording,
        .tally = {.tasks = audit->drawn, .done = audit->drawn - selection.size},
    };
    for (size_t i = 0; i < selection.recheck_count; i++)
        counting.tally.weight_left +=
            tally_weight(&split->plan, split->splitter, selection.rechecks[i].task);
    bool ok = counting_run(session, &counting, &selection, error);
    selection_free(&selection);
    audit->activity = counting.activity;
    audit->audited = counting.tally.done;
    audit->complete = audit->audited == audit->drawn;
    ok = ok && (!audit->complete || audit_symmetric(session, audit, error));
    if (ok && audit->complete)
        recording_finish_draw(recording);
    return ok;
}

bool audit_run(const struct session *session, const struct audit_request *request,
               struct audit *audit, struct error *error)
{
    *audit = (struct audit){.recording.one_journal = request->own_journal};
    struct recording *recording = &audit->recording;
    if (!recording_read(recording, request->journals, request->own_journal, error))
        return false;
    const struct history_summary *summary = history_summary(recording->history);
    audit->recorded = summary->done;
    if (!summary->done && !summary->disputed)
        return FAIL(error, STATUS_USAGE, "the journal %s has no finished task to audit",
                    request->journals.at[0]);
    struct split split;
    if ((!request->own_journal && !check_writable(&recording->folders, error)) ||
        !planning_split_again(summary->plan, &split, error))
        return false;
    recording->draw = draw_choose(session, recording->history, request->fraction, true);
    audit->drawn = (uint64_t)ceil(request->fraction * (double)audit->recorded);
    audit->tasks = draw_tasks(recording->history, &recording->draw, &audit->drawn);
    struct journal_start start = {request->own_journal ? request->own_journal
                                                       : recording->folders.at[0].path,
                                  &split.plan, WHOLE_PLAN, session->cluster->ranks, true};
    bool ok = recording_open(recording, session, &start, error) &&
              recording_close(recording, solve_drawn_tasks(session, &split, audit, error), error);
    planning_free(&split);
    return ok;
}

void audit_free(struct audit *audit)
{
    activity_free(&audit->activity);
    recording_free(&audit->recording);
    free(audit->tasks);
}

enum status audit_status(const struct audit *audit)
{
    if (history_summary(audit->recording.history)->disputed || audit->symmetric_differs)
        return STATUS_CHECK_FAILED;
    return audit->complete ? STATUS_OK : STATUS_STOPPED;
}
