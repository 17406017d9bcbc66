#include "cli/invocation.h"
#include "commands/confirm.h"
#include "report/gaps.h"
#include "report/run.h"
#include "system/stop.h"

#include <inttypes.h>

static void tell_summary(const struct invocation *invocation,
                         const struct confirmation *confirmation)
{
    const struct partial_sums *sums = confirmation->sums;
    const struct activity *activity = &confirmation->activity;
    struct text words = {0};
    text_printf(&words, "N=%d: %s with %" PRIu64 " of %" PRIu64 " parts", sums->problem.n,
                sums->is_record ? "a record" : "a ColorSplit checkpoint", sums->listed,
                sums->parts);
    if (invocation->options->fraction > 0)
        text_printf(&words, "; seed %" PRIu64, confirmation->seed);
    text_puts(&words, "\n");
    run_write_summary(&confirmation->split.plan, activity, activity->seconds,
                      activity->seconds * activity->ranks, &words);
    invocation_tell(invocation, &words);
}

/* Or the record of another problem could pass for one of Q(N). */
static void write_total(const struct confirmation *confirmation, struct text *plain)
{
    static const char *const kinds[] = {[TURN_NONE] = "",
                                        [TURN_HALF] = " that a half turn leaves unchanged",
                                        [TURN_QUARTER] = " that a quarter turn leaves unchanged"};
    const struct plan *plan = &confirmation->split.plan;
    text_printf(plain, "; the stated parts add up to %s solutions%s%s",
                COUNT_TEXT(confirmation->total), kinds[plan->method->fixed_by],
                problem_is_constrained(plan->problem) ? " of a board with constraints" : "");
}

static void write_plain(const struct confirmation *confirmation, struct text *plain)
{
    const size_t *in_state = confirmation->parts_in_state;
    for (size_t i = 0; i < confirmation->part_count; i++) {
        const struct confirmed_part *part = &confirmation->parts[i];
        if (part->state == PART_DIFFERS)
            text_printf(plain, "part %" PRIu64 " differs: stated %s, computed %s\n", part->index,
                        COUNT_TEXT(part->stated), COUNT_TEXT(part->computed));
    }
    bool passed = confirmation_status(confirmation) == STATUS_OK;
    text_printf(plain, "%s: %zu of %" PRIu64 " parts computed again, ", passed ? "OK" : "FAILED",
                in_state[PART_AGREES] + in_state[PART_DIFFERS], confirmation->sums->parts);
    if (passed)
        text_puts(plain, "all agree");
    else
        text_printf(plain, "%zu differ", in_state[PART_DIFFERS]);
    if (confirmation->disputed)
        text_printf(plain, "; %" PRIu64 " of its own tasks are disputed", confirmation->disputed);
    if (confirmation->arithmetic.status != STATUS_OK)
        text_printf(plain, "; %s", confirmation->arithmetic.message);
    else if (confirmation->has_total)
        write_total(confirmation, plain);
    text_puts(plain, "\n");
}

static void add_parts(const struct confirmation *confirmation, struct fields *fields)
{
    struct text items = {0};
    for (size_t i = 0; i < confirmation->part_count; i++) {
        const struct confirmed_part *part = &confirmation->parts[i];
        struct fields item = {0};
        fields_integer(&item, "part", part->index);
        fields_count(&item, "stated", true, part->stated);
        fields_count(&item, "computed", part->state != PART_UNFINISHED, part->computed);
        fields_write_json(&item, fields_next_item(&items));
        fields_free(&item);
    }
    fields_list(fields, "results", &items);
}

static void add_fields(const struct confirmation *confirmation, struct fields *fields)
{
    const struct partial_sums *sums = confirmation->sums;
    bool adds_up = confirmation->arithmetic.status == STATUS_OK;
    fields_integer(fields, "n", (uint64_t)sums->problem.n);
    fields_string(fields, "kind", sums->is_record ? "record" : "colorsplit");
    fields_flag(fields, "constrained", problem_is_constrained(&sums->problem));
    fields_flag(fields, "confirmed", confirmation_status(confirmation) == STATUS_OK);
    fields_flag(fields, "complete", !confirmation->parts_in_state[PART_UNFINISHED]);
    fields_count(fields, "total", confirmation->has_total, confirmation->total);
    fields_string(fields, "total_error", adds_up ? NULL : confirmation->arithmetic.message);
    fields_integer(fields, "parts", sums->parts);
    fields_integer(fields, "parts_listed", sums->listed);
    fields_integer(fields, "parts_chosen", confirmation->part_count);
    fields_integer(fields, "parts_agreeing", confirmation->parts_in_state[PART_AGREES]);
    fields_integer(fields, "parts_differing", confirmation->parts_in_state[PART_DIFFERS]);
    fields_integer(fields, "tasks_disputed", confirmation->disputed);
    fields_integer(fields, "seed", confirmation->seed);
    run_plan_fields(&confirmation->split.plan, fields);
    fields_integer(fields, "ranks", (uint64_t)confirmation->activity.ranks);
    fields_real(fields, "seconds", confirmation->activity.seconds, 6);
    run_activity_fields(&confirmation->activity, fields);
    fields_string(fields, "version", PACKAGE_VERSION);
    gaps_tell_warnings(confirmation->recording.history, NULL, fields);
    add_parts(confirmation, fields);
}

static bool present(struct invocation *invocation, const struct confirmation *confirmation,
                    struct error *error)
{
    struct text plain = {0};
    struct fields fields = {0};
    tell_summary(invocation, confirmation);
    invocation->verdict = confirmation_status(confirmation);
    if (invocation->verdict != STATUS_STOPPED)
        write_plain(confirmation, &plain);
    if (confirmation->recording.history)
        gaps_tell_disputes(confirmation->recording.history, NULL);
    add_fields(confirmation, &fields);
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    return invocation->verdict != STATUS_STOPPED ||
           FAIL(error, STATUS_STOPPED, "stopped by %s after %zu of %zu parts, which all agree; %s",
                stop_cause(), confirmation->parts_in_state[PART_AGREES], confirmation->part_count,
                invocation->options->journal ? "the same command goes on"
                                             : "with --journal DIR confirm can resume");
}

bool command_confirm(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    struct confirm_request request = {
        .path = options->operands.at[0],
        .n = options->size,
        .parts = options->parts.at,
        .part_count = options->parts.count,
        .fraction = options->fraction > 0 ? options->fraction : 1,
        .journal = options->journal,
    };
    struct confirmation confirmation;
    bool ok = confirm_run(&invocation->session, &request, &confirmation, error) &&
              present(invocation, &confirmation, error);
    confirmation_free(&confirmation);
    return ok;
}
