#include "commands/confirm.h"

#include "base/random.h"
#include "commands/draw.h"
#include "problem/published.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A chunk is a choice among 12 rows. */
enum { SMALLEST_CHUNKED_N = 12 };

static bool plan_for_checkpoint(const struct confirm_request *request,
                                struct confirmation *confirmation, struct error *error)
{
    struct problem *problem = &confirmation->record->problem;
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
    const struct record *record = confirmation->record = record_read(request->path, error);
    stop_enforce(false);
    if (!record)
        return false;
    if (record->is_checkpoint)
        return plan_for_checkpoint(request, confirmation, error);
    confirmation->split.plan = record->plan;
    return request->n < 0 || request->n == record->problem.n ||
           FAIL(error, STATUS_USAGE, "N is %d on the command line but %d in %s", request->n,
                record->problem.n, request->path);
}

/* A record may say that its total differs from the published one. */
static bool check_total(struct confirmation *confirmation, count128 sum, struct error *error)
{
    const struct record *record = confirmation->record;
    const struct problem *problem = &record->problem;
    const struct method *method = confirmation->split.plan.method;
    count128 total = confirmation->total, published, half, quarter;
    confirmation->is_published = published_fixed_by(problem, method->fixed_by, &published);
    confirmation->differs_from_published = confirmation->is_published && total != published;
    if (sum != total * method->scale)
        return FAIL(error, STATUS_CHECK_FAILED,
                    "the parts add up to %s, but the total of %s needs %s", COUNT_TEXT(sum),
                    COUNT_TEXT(total), COUNT_TEXT(total * method->scale));
    if (!(record->remarks[REMARK_DIFFERS].count ? published_check_classes : published_check_total)(
            problem, method->fixed_by, total, error))
        return false;
    struct symmetry_classes classes;
    return !record->has_unique ||
           (method->fixed_by == TURN_NONE && published_fixed_by(problem, TURN_HALF, &half) &&
            published_fixed_by(problem, TURN_QUARTER, &quarter) &&
            unique_total(problem, total, half, quarter, &classes, error) &&
            classes.unique == record->unique) ||
           FAIL(error, STATUS_CHECK_FAILED, "the unique count %s does not follow from the total",
                COUNT_TEXT(record->unique));
}

/* Format 1 allowed a total that rests on a suspect, with a warning. No sample can confirm that. */
static bool check_trust(const struct confirm_request *request, const struct record *record,
                        struct error *error)
{
    const struct names *warnings = &record->remarks[REMARK_WARNING];
    for (uint32_t i = 0; i < warnings->count; i++)
        if (strstr(warnings->strings[i], "stand unchecked") &&
            (request->fraction < 1 || request->part_count))
            return FAIL(error, STATUS_CHECK_FAILED,
                        "the total rests on the word of a suspect host; give confirm without "
                        "--fraction and --part, or resume the count and publish it again");
    return true;
}

static void check_statements(const struct confirm_request *request,
                             struct confirmation *confirmation)
{
    const struct record *record = confirmation->record;
    count128 sum = 0;
    for (uint64_t part = 0; part < record->parts; part++)
        sum += record->at[part].sum;
    confirmation->has_total = record->listed == record->parts;
    confirmation->total =
        record->is_checkpoint ? sum / confirmation->split.plan.method->scale : record->total;
    struct error failure;
    if (!confirmation->has_total ||
        (check_total(confirmation, sum, &failure) && check_trust(request, record, &failure)))
        return;
    confirmation->arithmetic = failure;
    note("check failed: %s", failure.message);
}

static bool is_empty_chunk(const struct record *record, uint64_t part)
{
    return record->is_checkpoint && !record->at[part].sum;
}

/* Sets `indices`, which has room for every part, and the number of them. Most chunks of a
 * checkpoint can be empty, so those are drawn apart, and the share holds for the work too. */
static bool choose_parts(const struct confirm_request *request, struct confirmation *confirmation,
                         uint64_t *indices, struct error *error)
{
    const struct record *record = confirmation->record;
    bool asked_for[MOST_PARTS] = {false};
    for (size_t i = 0; i < request->part_count; i++) {
        uint64_t part = request->parts[i];
        if (part >= record->parts || !record->at[part].listed)
            return FAIL(error, STATUS_USAGE, "%s does not list a part %" PRIu64, request->path,
                        part);
        asked_for[part] = true;
    }
    size_t drawn = 0;
    for (int empty = 0; empty < 2; empty++) {
        size_t count = 0;
        for (uint64_t part = 0; part < record->parts; part++)
            if ((request->part_count ? asked_for[part] : record->at[part].listed) &&
                is_empty_chunk(record, part) == empty)
                indices[drawn + count++] = part;
        size_t kept = (size_t)ceil(request->fraction * (double)count);
        uint64_t seed = confirmation->seed;
        for (const uint64_t *candidate = indices + drawn; kept; candidate++)
            if (random_below(&seed, count--) < kept) {
                indices[drawn++] = *candidate;
                kept--;
            }
    }
    qsort(indices, drawn, sizeof *indices, compare_numbers);
    for (size_t i = 0; i < drawn; i++)
        if (!request->shard.of || shard_holds(request->shard, indices[i]))
            indices[confirmation->part_count++] = indices[i];
    return true;
}

/* The answers of the count itself would confirm it without any work. */
static bool read_own_journal(const struct session *session, const struct confirm_request *request,
                             struct confirmation *confirmation, struct error *error)
{
    struct journals *journals = &confirmation->journals;
    if (!journals_read_own(journals, request->journal, &confirmation->record->problem, error))
        return false;
    if (starts_sum(&journals->history->starts).counting)
        return FAIL(error, STATUS_USAGE,
                    "%s is the journal of a count; confirm needs a folder of its own",
                    request->journal);
    journals->draw =
        draw_choose(session, journals->history, request->fraction, WHOLE_PLAN, &(bool){false});
    confirmation->seed = journals->draw.seed;
    return true;
}

struct part_sums {
    struct tally *at;
    uint64_t parts;
};

static void add_to_part(void *context, const struct job_answer *answer)
{
    const struct part_sums *sums = context;
    tally_add(&sums->at[answer->answer.task % sums->parts], answer->answer.result.subtotal, 0, 0);
}

static void compare(struct confirmation *confirmation, struct parts parts,
                    const struct tally *computed)
{
    assert(parts.of > 0);
    confirmation->parts = alloc_zeroed(parts.count, sizeof *confirmation->parts);
    for (size_t i = 0; i < parts.count; i++) {
        uint64_t index = parts.indices[i];
        struct confirmed_part *part = &confirmation->parts[i];
        *part = (struct confirmed_part){index, PART_UNFINISHED, confirmation->record->at[index].sum,
                                        computed[index].subtotal};
        if (computed[index].done ==
            shard_size((struct shard){index, parts.of}, confirmation->split.plan.tasks))
            part->state = part->computed == part->stated ? PART_AGREES : PART_DIFFERS;
        confirmation->parts_in_state[part->state]++;
        confirmation->empty_chunks +=
            part->state == PART_AGREES && is_empty_chunk(confirmation->record, index);
    }
}

static bool compute(const struct session *session, struct confirmation *confirmation,
                    struct parts parts, struct error *error)
{
    struct journals *journals = confirmation->journals.history ? &confirmation->journals : NULL;
    struct part_sums sums = {alloc_zeroed(parts.of, sizeof *sums.at), parts.of};
    struct dispatch dispatch = {
        .split = &confirmation->split,
        .ranks = session->cluster->ranks,
        .confirming = true,
        .journals = journals,
        .listener = {add_to_part, &sums},
    };
    struct journal_start start = {confirmation->journals.own_journal.data,
                                  &confirmation->split.plan, WHOLE_PLAN, dispatch.ranks, true};
    bool ok = !journals || journals_open(journals, session, &start, error);
    if (ok) {
        ok = dispatch_run_parts(session, &dispatch, parts, error);
        ok = journals ? journals_close(journals, ok, error) : ok;
    }
    if (ok && journals) {
        free(sums.at);
        sums.at = tally_by_shard(&journals->verdict, parts.of);
    }
    confirmation->activity = dispatch.activity;
    /* A stop leaves to the next start what a journal can still settle. */
    if (!journals || !stop_requested())
        confirmation->disputed = dispatch.tally.disputed + dispatch.tally.unconfirmed;
    compare(confirmation, parts, sums.at);
    free(sums.at);
    return ok;
}

bool confirm_run(const struct session *session, const struct confirm_request *request,
                 struct confirmation *confirmation, struct error *error)
{
    *confirmation = (struct confirmation){.seed = session->seed};
    uint64_t indices[MOST_PARTS] = {0};
    if (!read_file(request, confirmation, error) ||
        (request->journal && !read_own_journal(session, request, confirmation, error)) ||
        !choose_parts(request, confirmation, indices, error))
        return false;
    const struct record *record = confirmation->record;
    if (!(!record->is_checkpoint ? planning_split_again(&record->plan, &confirmation->split, error)
                                 : planning_split(&confirmation->split, error)))
        return false;
    check_statements(request, confirmation);
    return compute(session, confirmation,
                   (struct parts){indices, confirmation->part_count, record->parts}, error);
}

void confirmation_free(struct confirmation *confirmation)
{
    activity_free(&confirmation->activity);
    planning_free(&confirmation->split);
    journals_free(&confirmation->journals);
    record_free(confirmation->record);
    free(confirmation->parts);
}

enum status confirmation_status(const struct confirmation *confirmation)
{
    if (confirmation->arithmetic.status != STATUS_OK || confirmation->disputed ||
        confirmation->parts_in_state[PART_DIFFERS])
        return STATUS_CHECK_FAILED;
    return confirmation->parts_in_state[PART_UNFINISHED] ? STATUS_STOPPED : STATUS_OK;
}
