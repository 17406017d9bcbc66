#include "commands/confirm.h"

#include "commands/audit.h"
#include "problem/published.h"
#include "schedule/draw.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A chunk is a choice among 12 rows. */
enum { SMALLEST_CHUNKED_N = 12 };

static bool plan_for_checkpoint(const struct confirm_request *request,
                                struct confirmation *confirmation, struct error *error)
{
    struct problem *problem = &confirmation->sums->problem;
    problem->n = request->n >= 0 ? request->n : problem->n;
    if (problem->n < 0)
        return FAIL(error, STATUS_USAGE,
                    "the name of %s does not say its size, as colorsplit_n28.ckpt would; give -n N",
                    request->path);
    if (problem->n < SMALLEST_CHUNKED_N)
        return FAIL(error, STATUS_USAGE, "ColorSplit's chunks need N of %d or more, not %d",
                    SMALLEST_CHUNKED_N, problem->n);
    struct plan_request plan = {
        .problem = problem, .method = &colorsplit_method, .depth = DEPTH_DEFAULT};
    return planning_choose(&plan, &confirmation->split, error);
}

static bool read_file(const struct confirm_request *request, struct confirmation *confirmation,
                      struct error *error)
{
    stop_enforce(true);
    const struct partial_sums *sums = confirmation->sums = partial_sums_read(request->path, error);
    stop_enforce(false);
    if (!sums)
        return false;
    if (!sums->is_record)
        return plan_for_checkpoint(request, confirmation, error);
    confirmation->split.plan = sums->plan;
    return request->n < 0 || request->n == sums->problem.n ||
           FAIL(error, STATUS_USAGE, "N is %d on the command line but %d in %s", request->n,
                sums->problem.n, request->path);
}

static void check_arithmetic(struct confirmation *confirmation)
{
    const struct partial_sums *sums = confirmation->sums;
    const struct method *method = confirmation->split.plan.method;
    count128 sum = 0;
    for (uint64_t part = 0; part < sums->parts; part++)
        sum += sums->at[part].sum;
    confirmation->has_total = sums->listed == sums->parts;
    confirmation->total = sums->is_record ? sums->total : sum / method->scale;
    if (!confirmation->has_total)
        return;
    if (sum != confirmation->total * method->scale)
        error_set(&confirmation->arithmetic, STATUS_CHECK_FAILED,
                  "the parts add up to %s, but the total of %s needs %s", COUNT_TEXT(sum),
                  COUNT_TEXT(confirmation->total), COUNT_TEXT(confirmation->total * method->scale));
    else if (published_check_total(&sums->problem, method->fixed_by, confirmation->total,
                                   &confirmation->arithmetic))
        return;
    note("check failed: %s", confirmation->arithmetic.message);
}

/* Sets `indices`, which has room for every part, and the number of them. */
static bool choose_parts(const struct confirm_request *request, struct confirmation *confirmation,
                         uint64_t *indices, struct error *error)
{
    const struct partial_sums *sums = confirmation->sums;
    bool asked_for[MOST_PARTS] = {false};
    for (size_t i = 0; i < request->part_count; i++) {
        uint64_t part = request->parts[i];
        if (part >= sums->parts || !sums->at[part].listed)
            return FAIL(error, STATUS_USAGE, "%s does not list a part %" PRIu64, request->path,
                        part);
        asked_for[part] = true;
    }
    size_t count = 0;
    for (uint64_t part = 0; part < sums->parts; part++)
        if (request->part_count ? asked_for[part] : sums->at[part].listed)
            indices[count++] = part;
    confirmation->part_count = (size_t)ceil(request->fraction * (double)count);
    draw_numbers(indices, count, confirmation->part_count, confirmation->seed);
    return true;
}

/* The answers of the count itself would confirm it without any work. */
static bool read_own_journal(const struct session *session, const struct confirm_request *request,
                             struct confirmation *confirmation, struct error *error)
{
    struct recording *recording = &confirmation->recording;
    if (!recording_read_own(recording, request->journal, &confirmation->sums->problem, error))
        return false;
    if (history_summary(recording->history)->starts)
        return FAIL(error, STATUS_USAGE,
                    "%s is the journal of a count; confirm needs a folder of its own",
                    request->journal);
    recording->draw = draw_choose(session, recording->history, request->fraction, false);
    confirmation->seed = recording->draw.seed;
    return true;
}

struct part_sums {
    struct shard_sum *at;
    uint64_t parts;
};

static void add_to_part(void *context, const struct job_answer *answer)
{
    const struct part_sums *sums = context;
    struct shard_sum *sum = &sums->at[answer->answer.task % sums->parts];
    sum->done++;
    sum->subtotal += answer->answer.result.subtotal;
}

static void compare(struct confirmation *confirmation, struct parts parts,
                    const struct shard_sum *computed)
{
    assert(parts.of > 0);
    confirmation->parts = alloc_zeroed(parts.count, sizeof *confirmation->parts);
    for (size_t i = 0; i < parts.count; i++) {
        uint64_t index = parts.indices[i];
        struct confirmed_part *part = &confirmation->parts[i];
        *part = (struct confirmed_part){index, PART_UNFINISHED, confirmation->sums->at[index].sum,
                                        computed[index].subtotal};
        if (computed[index].done ==
            shard_size((struct shard){index, parts.of}, confirmation->split.plan.tasks))
            part->state = part->computed == part->stated ? PART_AGREES : PART_DIFFERS;
        confirmation->parts_in_state[part->state]++;
    }
}

static bool compute(const struct session *session, struct confirmation *confirmation,
                    struct parts parts, struct error *error)
{
    struct recording *recording = confirmation->recording.history ? &confirmation->recording : NULL;
    struct part_sums sums = {alloc_zeroed(parts.of, sizeof *sums.at), parts.of};
    struct counting counting = {
        .split = &confirmation->split,
        .ranks = session->cluster->ranks,
        .other_route = true,
        .recording = recording,
        .listener = {add_to_part, &sums},
    };
    struct journal_start start = {confirmation->recording.own_journal.data,
                                  &confirmation->split.plan, WHOLE_PLAN, counting.ranks, true};
    bool ok = !recording || recording_open(recording, session, &start, error);
    if (ok) {
        ok = counting_run_parts(session, &counting, parts, error);
        ok = recording ? recording_close(recording, ok, error) : ok;
    }
    if (ok && recording) {
        free(sums.at);
        sums.at = history_sum_by_shard(recording->history, parts.of);
    }
    confirmation->activity = counting.activity;
    confirmation->disputed = counting.tally.disputed;
    compare(confirmation, parts, sums.at);
    free(sums.at);
    return ok;
}

bool confirm_run(const struct session *session, const struct confirm_request *request,
                 struct confirmation *confirmation, struct error *error)
{
    *confirmation = (struct confirmation){.seed = session->seed};
    uint64_t indices[MOST_PARTS];
    if (!read_file(request, confirmation, error) ||
        (request->journal && !read_own_journal(session, request, confirmation, error)) ||
        !choose_parts(request, confirmation, indices, error))
        return false;
    const struct partial_sums *sums = confirmation->sums;
    if (!(sums->is_record ? planning_split_again(&sums->plan, &confirmation->split, error)
                          : planning_split(&confirmation->split, error)))
        return false;
    check_arithmetic(confirmation);
    return compute(session, confirmation,
                   (struct parts){indices, confirmation->part_count, sums->parts}, error);
}

void confirmation_free(struct confirmation *confirmation)
{
    activity_free(&confirmation->activity);
    planning_free(&confirmation->split);
    recording_free(&confirmation->recording);
    partial_sums_free(confirmation->sums);
    free(confirmation->parts);
}

enum status confirmation_status(const struct confirmation *confirmation)
{
    if (confirmation->arithmetic.status != STATUS_OK || confirmation->disputed ||
        confirmation->parts_in_state[PART_DIFFERS])
        return STATUS_CHECK_FAILED;
    return confirmation->parts_in_state[PART_UNFINISHED] ? STATUS_STOPPED : STATUS_OK;
}
