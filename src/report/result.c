#include "report/result.h"

#include "base/clock.h"
#include "problem/published.h"
#include "report/page.h"
#include "report/run.h"
#include "system/alloc.h"

#include <inttypes.h>

static void write_shard(struct shard shard, struct text *text)
{
    text_printf(text, "%" PRIu64 "/%" PRIu64, shard.index, shard.of);
}

static void write_subtotal(const struct result *result, struct text *text)
{
    text_puts(text, "subtotal ");
    write_shard(result->shard, text);
    text_printf(text, " %s", COUNT_TEXT(result->tally.subtotal));
}

void result_write_plain(const struct result *result, const char *label, struct text *text)
{
    if (result_status(result) != STATUS_OK)
        return;
    text_puts(text, label);
    if (result->sharded)
        write_subtotal(result, text);
    else
        text_puts(text, COUNT_TEXT(result->wants_unique ? result->unique : result->solutions));
    text_puts(text, "\n");
}

void result_write_headline(const struct result *result, struct text *text)
{
    if (result->state == RESULT_DOUBTFUL) {
        text_printf(text, "no total, because %s", result->doubt);
    } else if (result->journal_unread) {
        text_puts(text, "incomplete: its journal is not read to the end");
    } else if (!plan_is_split(result->plan)) {
        text_puts(text, "incomplete: its tasks are not numbered yet");
    } else if (result->state == RESULT_INCOMPLETE) {
        text_puts(text, "incomplete: ");
        tally_write_share(&result->tally, text);
        if (result->tally.done == result->tally.tasks)
            text_puts(text, ", but not yet the symmetric solutions");
    } else if (result->sharded) {
        write_subtotal(result, text);
        if (result->plan->method->scale > 1)
            text_printf(text, ", in units of 1/%u solution", result->plan->method->scale);
    } else {
        text_printf(text, "%s solution%s", COUNT_TEXT(result->solutions),
                    result->solutions == 1 ? "" : "s");
        if (result->wants_unique)
            text_printf(text, ", %s unique", COUNT_TEXT(result->unique));
    }
}

static void write_verification(const struct result *result, struct text *text)
{
    if (result->is_published)
        text_printf(text, "agrees with the published count (%s%s)",
                    published_source(result->plan->problem, result->plan->method->fixed_by),
                    result->wants_unique && published_unique(result->plan->problem, &(count128){0})
                        ? ", A002562"
                        : "");
    else
        text_puts(text, "no published count to compare with");
}

void result_write_summary(const struct result *result, struct text *text)
{
    text_printf(text, "N=%d: ", result->plan->problem->n);
    result_write_headline(result, text);
    if (result->state == RESULT_COMPLETE) {
        text_puts(text, "; ");
        write_verification(result, text);
    }
    text_puts(text, "\n");
    if (plan_is_split(result->plan))
        run_write_summary(result->plan, result->activity, result->seconds, result->core_seconds,
                          text);
}

static void add_classes(const struct result *result, bool complete, struct fields *fields)
{
    static const char *const sizes[] = {"1", "2", "4", "8"};
    fields_count(fields, "unique", complete, result->unique);
    struct fields classes = {0};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++)
        fields_count(&classes, sizes[i], complete, result->classes[i]);
    fields_object(fields, "classes", &classes);
}

void result_fields(const struct result *result, struct fields *fields)
{
    static const char *const states[] = {"incomplete", "doubtful", "shard-complete", "complete"};
    bool complete = result->state == RESULT_COMPLETE;
    struct text shard = {0};
    if (result->sharded)
        write_shard(result->shard, &shard);
    fields_integer(fields, "n", (uint64_t)result->plan->problem->n);
    fields_count(fields, "solutions", complete, result->solutions);
    if (result->wants_unique)
        add_classes(result, complete, fields);
    fields_flag(fields, "complete", complete);
    fields_string(fields, "state", states[result->state]);
    if (complete && result->is_published)
        fields_flag(fields, "matches_published", true);
    else
        fields_null(fields, "matches_published");
    fields_string(fields, "shard", shard.data);
    fields_count(fields, "subtotal", !complete, result->tally.subtotal);
    fields_integer(fields, "subtotal_scale", result->plan->method->scale);
    run_plan_fields(result->plan, fields);
    fields_integer(fields, "tasks_done", result->tally.done);
    fields_integer(fields, "tasks_missing",
                   result->tally.tasks - result->tally.done - result->tally.disputed);
    fields_integer(fields, "tasks_disputed", result->tally.disputed);
    fields_integer(fields, "ranks", (uint64_t)result->ranks);
    fields_real(fields, "seconds", result->seconds, 6);
    fields_real(fields, "core_seconds", result->core_seconds, 6);
    if (result->activity) {
        fields_string(fields, "schedule", schedule_names[result->schedule]);
        run_activity_fields(result->activity, fields);
    }
    fields_string(fields, "version", PACKAGE_VERSION);
    text_free(&shard);
}

void result_write_page(const struct result *result, struct text *html)
{
    struct text headline = {0}, verification = {0};
    result_write_headline(result, &headline);
    struct fields facts = {0};
    if (result->state == RESULT_COMPLETE) {
        write_verification(result, &verification);
        fields_string(&facts, "check", verification.data);
    }
    run_plan_fields(result->plan, &facts);
    run_kernel_field(result->activity, &facts);
    fields_string(&facts, "schedule", schedule_names[result->schedule]);
    fields_integer(&facts, "ranks", (uint64_t)result->ranks);
    fields_string(&facts, "time", DURATION_TEXT(result->seconds));
    struct run_heading heading;
    run_heading_init(&heading, result->plan, headline.data, &facts);
    page_of_run(html, &heading.page, result->activity);
    run_heading_free(&heading);
    text_free(&headline);
    text_free(&verification);
}
