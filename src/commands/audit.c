#include "commands/audit.h"

#include "commands/agenda.h"
#include "commands/draw.h"
#include "system/alloc.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool check_writable(const struct journal_folders *folders, struct error *error)
{
    for (size_t i = 0; i < folders->count; i++)
        if (access(folders->at[i].path, W_OK) != 0)
            return FAIL(error, STATUS_SYSTEM,
                        "cannot write the journal %s: %s; --journal DIR puts the audit elsewhere",
                        folders->at[i].path, strerror(errno));
    return true;
}

static bool solve_drawn_tasks(const struct session *session, const struct split *split,
                              struct audit *audit, struct error *error)
{
    struct recording *recording = &audit->recording;
    struct counting counting = {.split = split,
                                .ranks = session->cluster->ranks,
                                .recording = recording,
                                .tally.tasks = audit->drawn};
    uint64_t *left = alloc_zeroed(audit->drawn, sizeof *left);
    size_t count = 0;
    for (uint64_t i = 0; i < audit->drawn; i++)
        if (!draw_has_answered(&recording->draw, recording->history, audit->tasks[i])) {
            left[count++] = audit->tasks[i];
            counting.tally.weight_left +=
                tally_weight(&split->plan, split->splitter, audit->tasks[i]);
        }
    counting.tally.done = audit->drawn - count;
    struct agenda agenda;
    agenda_of_audit(session, &split->plan, &recording->verdict, left, count, audit->thorough,
                    &agenda);
    free(left);
    bool ok = counting_run(session, &counting, &agenda.selection, error);
    selection_free(&agenda.selection);
    audit->activity = counting.activity;
    audit->audited = counting.tally.done;
    audit->complete = audit->audited == audit->drawn;
    if (ok && audit->complete)
        recording_finish_draw(recording);
    return ok;
}

static void draw_for_audit(const struct session *session, const struct audit_request *request,
                           struct shard shard, struct audit *audit)
{
    struct recording *recording = &audit->recording;
    bool finished;
    recording->draw = draw_choose(session, recording->history, request->fraction, shard, &finished);
    if (finished && !request->shard.of) {
        recording->draw = draw_anew(session, recording->history, request->fraction, shard);
        finished = false;
    }
    /* A task that this audit has found disputed keeps its place in the draw. */
    audit->drawn = (uint64_t)ceil(request->fraction * (double)(audit->recorded + audit->disputed));
    struct draw_pool pool = {recording->history, &recording->verdict, audit->thorough, !finished};
    audit->tasks = draw_tasks(&recording->draw, pool, &audit->drawn);
}

bool audit_run(const struct session *session, const struct audit_request *request,
               struct audit *audit, struct error *error)
{
    *audit = (struct audit){.recording.one_journal = request->own_journal};
    struct recording *recording = &audit->recording;
    if (!recording_read(recording, request->journals, request->own_journal, error))
        return false;
    const struct history *history = recording->history;
    struct shard shard = request->shard.of ? request->shard : WHOLE_PLAN;
    struct tally tally =
        tally_of(&history->plan, NULL, parts_of_shard(&shard), &recording->verdict);
    audit->recorded = tally.done + tally.unconfirmed;
    audit->disputed = tally.disputed;
    if (!history->answers.count)
        return FAIL(error, STATUS_USAGE, "the journal %s has no finished task to audit",
                    request->journals.at[0]);
    struct split split;
    if ((!request->own_journal && !check_writable(&recording->folders, error)) ||
        !planning_split_again(&history->plan, &split, error))
        return false;
    struct result result = result_of_journals(recording);
    audit->thorough = result.needs_audit;
    audit->symmetric_differs = history->symmetric_count && !result.has_symmetric;
    draw_for_audit(session, request, shard, audit);
    uint64_t wrong = recording->verdict.wrong;
    struct journal_start start = {request->own_journal ? request->own_journal
                                                       : recording->folders.at[0].path,
                                  &split.plan, WHOLE_PLAN, session->cluster->ranks, true};
    bool ok = recording_open(recording, session, &start, error) &&
              recording_close(recording, solve_drawn_tasks(session, &split, audit, error), error);
    audit->outvoted = recording->verdict.wrong - MIN(wrong, recording->verdict.wrong);
    audit->disputed =
        tally_of(&split.plan, NULL, parts_of_shard(&shard), &recording->verdict).disputed;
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
    if (audit->disputed || audit->outvoted || audit->symmetric_differs)
        return STATUS_CHECK_FAILED;
    return audit->complete ? STATUS_OK : STATUS_STOPPED;
}
