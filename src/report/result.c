#include "report/result.h"

#include "base/clock.h"
#include "problem/published.h"
#include "report/page.h"
#include "report/run.h"

static void write_subtotal(const struct result *result, struct text *text)
{
    text_printf(text, "subtotal %s %s", SHARD_TEXT(result->shard),
                COUNT_TEXT(result->tally.subtotal));
}

void result_write_plain(const struct result *result, const char *label, struct text *text)
{
    if (result_status(result) != STATUS_OK)
        return;
    text_puts(text, label);
    if (result->sharded)
        write_subtotal(result, text);
    else
        text_puts(text,
                  COUNT_TEXT(result->wants_unique ? result->classes.unique : result->solutions));
    text_puts(text, "\n");
}

void result_write_solutions(const struct plan *plan, count128 solutions, struct text *text)
{
    static const char *const kinds[] = {[TURN_NONE] = "",
                                        [TURN_HALF] = " that a half turn leaves unchanged",
                                        [TURN_QUARTER] = " that a quarter turn leaves unchanged"};
    text_printf(text, "%s solution%s%s%s", COUNT_TEXT(solutions), solutions == 1 ? "" : "s",
                kinds[plan->method->fixed_by],
                problem_is_constrained(plan->problem) ? " of a board with constraints" : "");
}

void result_write_headline(const struct result *result, struct text *text)
{
    if (result->state == RESULT_DOUBTFUL) {
        text_printf(text, "no total, because %s", result->doubt.message);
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
        result_write_solutions(result->plan, result->solutions, text);
        if (result->wants_unique)
            text_printf(text, ", %s unique", COUNT_TEXT(result->classes.unique));
    }
}

void result_write_twice(const struct result *result, const char *label, struct text *text)
{
    struct names phrases = result_twice_in_words(result);
    for (uint32_t i = 0; i < phrases.count; i++)
        text_printf(text, "%s%s\n", label, phrases.strings[i]);
    names_free(&phrases);
}

void result_twice_fields(const struct result *result, struct fields *fields)
{
    static const char *const names[WAYS_TWICE] = {
        "twice_on_another_host", "twice_with_another_kernel", "twice_by_another_route"};
    const struct plan *second = result_second_plan(result);
    fields_integer(fields, "tasks_unconfirmed", result->tally.unconfirmed);
    fields_integer(fields, "tasks_checked", result->tally.checked);
    for (enum twice way = 0; way < WAYS_TWICE; way++)
        fields_integer(fields, names[way], result->tally.twice[way]);
    fields_string(fields, "twice_by_another_method", second ? second->method->name : NULL);
}

static void write_verification(const struct result *result, struct text *text)
{
    const struct problem *problem = result->plan->problem;
    if (!result->is_published) {
        text_puts(text, "no published count to compare with");
    } else if (result->differs_from_published) {
        result_write_difference(result, text);
    } else {
        text_printf(text, "agrees with the published count (%s%s)",
                    published_source(problem, result->plan->method->fixed_by),
                    result->wants_unique && published_unique(problem, &(count128){0}) ? ", A002562"
                                                                                      : "");
    }
}

void result_write_summary(const struct result *result, struct text *text)
{
    bool complete = result->state == RESULT_COMPLETE;
    text_printf(text, "N=%d: ", result->plan->problem->n);
    result_write_headline(result, text);
    if (complete) {
        text_puts(text, "; ");
        write_verification(result, text);
    }
    text_puts(text, "\n");
    if (complete && (!result->is_published || result->differs_from_published))
        result_write_twice(result, "  counted twice: ", text);
    if (plan_is_split(result->plan))
        run_write_summary(result->plan, result->activity, result->seconds, result->core_seconds,
                          text);
}

static void add_classes(const struct result *result, bool complete, struct fields *fields)
{
    static const char *const sizes[] = {"1", "2", "4", "8"};
    fields_count(fields, "unique", complete, result->classes.unique);
    struct fields classes = {0};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++)
        fields_count(&classes, sizes[i], complete, result->classes.by_size[i]);
    fields_write_json(&classes, fields_add(fields, "classes", FIELD_OBJECT));
}

void result_fields(const struct result *result, struct fields *fields)
{
    static const char *const states[] = {"incomplete", "doubtful", "shard-complete", "complete"};
    bool complete = result->state == RESULT_COMPLETE;
    fields_integer(fields, "n", (uint64_t)result->plan->problem->n);
    fields_count(fields, "solutions", complete, result->solutions);
    if (result->wants_unique)
        add_classes(result, complete, fields);
    fields_flag(fields, "complete", complete);
    fields_string(fields, "state", states[result->state]);
    fields_flag(fields, "matches_published", !result->differs_from_published);
    fields_null_unless(fields, complete && result->is_published);
    fields_string(fields, "shard", SHARD_TEXT(result->shard));
    fields_null_unless(fields, result->sharded);
    fields_count(fields, "subtotal", !complete, result->tally.subtotal);
    fields_integer(fields, "subtotal_scale", result->plan->method->scale);
    run_plan_fields(result->plan, fields);
    fields_integer(fields, "tasks_done", result->tally.done);
    fields_integer(fields, "tasks_missing", tally_missing(&result->tally));
    fields_integer(fields, "tasks_disputed", result->tally.disputed);
    fields_integer(fields, "ranks", (uint64_t)result->ranks);
    fields_real(fields, "seconds", result->seconds, 6);
    fields_real(fields, "core_seconds", result->core_seconds, 6);
    if (result->activity) {
        fields_string(fields, "schedule", schedule_names[result->schedule]);
        run_activity_fields(result->activity, fields);
    }
    fields_string(fields, "version", PACKAGE_VERSION);
}

void result_write_page(const struct result *result, struct text *html)
{
    struct text headline = {0};
    result_write_headline(result, &headline);
    struct fields facts = {0};
    if (result->state == RESULT_COMPLETE)
        write_verification(result, fields_add(&facts, "check", FIELD_STRING));
    run_plan_fields(result->plan, &facts);
    run_kernel_field(result->activity, &facts);
    fields_string(&facts, "schedule", schedule_names[result->schedule]);
    fields_integer(&facts, "ranks", (uint64_t)result->ranks);
    fields_string(&facts, "time", DURATION_TEXT(result->seconds));
    page_of_run(html, &(struct page_heading){result->plan->problem, headline.data, facts},
                result->activity);
    fields_free(&facts);
    text_free(&headline);
}
