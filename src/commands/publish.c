#include "commands/publish.h"

#include "journal/partial_sums.h"
#include "journal/starts.h"
#include "problem/published.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void add_each(struct text *remarks, enum remark kind, const struct names *names)
{
    for (uint32_t i = 0; i < names->count; i++)
        remarks_add(remarks, kind, *names->strings[i] ? names->strings[i] : "unknown");
}

static void add_date(struct text *remarks, enum remark kind, uint64_t seconds)
{
    char date[64];
    struct tm fields;
    bool known = gmtime_r(&(time_t){(time_t)seconds}, &fields) &&
                 strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", &fields);
    remarks_add(remarks, kind, known ? date : "unknown");
}

static void add_provenance(const struct history *history, struct text *remarks)
{
    const struct history_summary *summary = history_summary(history);
    struct provenance provenance = starts_provenance(history);
    remarks_add(remarks, REMARK_PUBLISHED_BY, PACKAGE_VERSION);
    add_each(remarks, REMARK_COUNTED_BY, provenance.versions);
    if (provenance.has_unknown_program)
        remarks_add(remarks, REMARK_COUNTED_BY, "unknown");
    add_date(remarks, REMARK_BEGAN, provenance.first_time);
    add_date(remarks, REMARK_ENDED, provenance.last_time);
    char words[128];
    snprintf(words, sizeof words, "%.6f", summary->core_seconds / 3600);
    remarks_add(remarks, REMARK_CORE_HOURS, words);
    add_each(remarks, REMARK_CPU, provenance.cpus);
    if (provenance.has_unknown_program)
        remarks_add(remarks, REMARK_CPU, "unknown");
    add_each(remarks, REMARK_KERNEL, provenance.kernels);
    snprintf(words, sizeof words, "%" PRIu64 " of %" PRIu64 " tasks (%.2f%%)", summary->checked,
             summary->done, 100 * (double)summary->checked / (double)MAX(summary->done, 1));
    remarks_add(remarks, REMARK_AUDITED, words);
}

/* Those that a complete result has passed. */
static void add_checks(const struct history *history, const struct result *result,
                       struct text *remarks)
{
    const struct plan *plan = result->plan;
    count128 half_turn;
    remarks_add(remarks, REMARK_CHECK, "every task has an answer, and none is disputed");
    remarks_add(remarks, REMARK_CHECK, "no host's work stands that has to be counted again");
    if (history_summary(history)->checked)
        remarks_add(remarks, REMARK_CHECK,
                    "each audited task has the same answer from two hosts or two kernels");
    if (plan->method->scale > 1)
        remarks_add(remarks, REMARK_CHECK, "the scale divides the sum of the parts");
    if (result->is_published)
        remarks_add(remarks, REMARK_CHECK, "the total equals the published count");
    else if (published_fixed_by(plan->problem, TURN_HALF, &half_turn))
        remarks_add(remarks, REMARK_CHECK,
                    "8 divides total + half-turn solutions + 2 x quarter-turn solutions");
    struct names warnings = {0};
    find_suspects(history, &warnings);
    find_damage(history, &warnings);
    add_each(remarks, REMARK_WARNING, &warnings);
    names_free(&warnings);
}

bool publish_record(const struct history *history, const struct result *result, struct text *record,
                    struct error *error)
{
    if (result->state == RESULT_DOUBTFUL)
        return FAIL(error, STATUS_CHECK_FAILED, "no record, because %s; merge says more",
                    result->doubt);
    if (result->state != RESULT_COMPLETE)
        return FAIL(error, STATUS_STOPPED,
                    "no record, because the count is incomplete, with %" PRIu64 " of %" PRIu64
                    " tasks done; merge names the rest",
                    result->tally.done, result->tally.tasks);
    struct partial_sums *sums = alloc_zeroed(1, sizeof *sums);
    sums->plan = *result->plan;
    sums->total = result->solutions;
    sums->parts = MAX(1, MIN(result->plan->tasks, MOST_PARTS));
    struct shard_sum *shards = history_sum_by_shard(history, sums->parts);
    for (uint64_t part = 0; part < sums->parts; part++)
        sums->at[part].sum = shards[part].subtotal;
    free(shards);
    struct text remarks = {0};
    add_provenance(history, &remarks);
    add_checks(history, result, &remarks);
    partial_sums_write(sums, &remarks, record);
    text_free(&remarks);
    partial_sums_free(sums);
    return true;
}
