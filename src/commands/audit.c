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
    struct journals *journals = &audit->journals;
    struct dispatch dispatch = {.split = split,
                                .ranks = session->cluster->ranks,
                                .journals = journals,
                                .tally.tasks = audit->drawn};
    uint64_t *left = alloc_zeroed(audit->drawn, sizeof *left);
    size_t count = 0;
    for (uint64_t i = 0; i < audit->drawn; i++)
        if (!draw_has_answered(&journals->draw, journals->history, audit->tasks[i])) {
            left[count++] = audit->tasks[i];
            dispatch.tally.weight_left +=
                tally_weight(&split->plan, split->splitter, audit->tasks[i]);
        }
    dispatch.tally.done = audit->drawn - count;
    struct agenda agenda;
    agenda_of_audit(session, &split->plan, &journals->verdict, left, count, audit->thorough,
                    &agenda);
    free(left);
    bool ok = dispatch_run(session, &dispatch, &agenda.selection, error);
    selection_free(&agenda.selection);
    audit->activity = dispatch.activity;
    audit->audited = dispatch.tally.done;
    audit->complete = audit->audited == audit->drawn;
    if (ok && audit->complete)
        journals_finish_draw(journals);
    return ok;
}

static void draw_for_audit(const struct session *session, const struct audit_request *request,
                           struct shard shard, struct audit *audit)
{
    struct journals *journals = &audit->journals;
    bool finished;
    journals->draw = draw_choose(session, journals->history, request->fraction, shard, &finished);
    if (finished && !request->shard.of) {
        journals->draw = draw_anew(session, journals->history, request->fraction, shard);
        finished = false;
    }
    /* A task that this audit has found disputed keeps its place in the draw. */
    audit->drawn = (uint64_t)ceil(request->fraction * (double)(audit->recorded + audit->disputed));
    struct draw_pool pool = {journals->history, &journals->verdict, audit->thorough, !finished};
    audit->tasks = draw_tasks(&journals->draw, pool, &audit->drawn);
}

bool audit_run(const struct session *session, const struct audit_request *request,
               struct audit *audit, struct error *error)
{
    *audit = (struct audit){.journals.one_journal = request->own_journal};
    struct journals *journals = &audit->journals;
    if (!journals_read(journals, request->paths, request->own_journal, error))
        return false;
    const struct history *history = journals->history;
    struct shard shard = request->shard.of ? request->shard : WHOLE_PLAN;
    struct tally tally = tally_of(&history->plan, NULL, parts_of_shard(&shard), &journals->verdict);
    audit->recorded = tally.done + tally.unconfirmed;
    audit->disputed = tally.disputed;
    if (!history->answers.count)
        return FAIL(error, STATUS_USAGE, "the journal %s has no finished task to audit",
                    request->paths.at[0]);
    struct split split;
    if ((!request->own_journal && !check_writable(&journals->folders, error)) ||
        !planning_split_again(&history->plan, &split, error))
        return false;
    struct result result = result_of_journals(journals);
    audit->thorough = result.needs_audit;
    audit->symmetric_differs = history->symmetric_count && !result.has_symmetric;
    draw_for_audit(session, request, shard, audit);
    uint64_t wrong = journals->verdict.wrong;
    struct journal_start start = {request->own_journal ? request->own_journal
                                                       : journals->folders.at[0].path,
                                  &split.plan, WHOLE_PLAN, session->cluster->ranks, true};
    bool ok = journals_open(journals, session, &start, error) &&
              journals_close(journals, solve_drawn_tasks(session, &split, audit, error), error);
    audit->outvoted = journals->verdict.wrong - MIN(wrong, journals->verdict.wrong);
    audit->disputed =
        tally_of(&split.plan, NULL, parts_of_shard(&shard), &journals->verdict).disputed;
    planning_free(&split);
    return ok;
}

void audit_free(struct audit *audit)
{
    activity_free(&audit->activity);
    journals_free(&audit->journals);
    free(audit->tasks);
}

enum status audit_status(const struct audit *audit)
{
    if (audit->disputed || audit->outvoted || audit->symmetric_differs)
        return STATUS_CHECK_FAILED;
    return audit->complete ? STATUS_OK : STATUS_STOPPED;
}
