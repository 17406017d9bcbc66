#include "cli/invocation.h"
#include "commands/confirm.h"
#include "report/gaps.h"
#include "report/result.h"
#include "report/run.h"
#include "system/stop.h"

#include <inttypes.h>

/* What a referee should weigh. */
static const struct {
    enum remark kind;
    const char *field;
} shown_remarks[] = {
    {REMARK_BUILD, "builds"}, {REMARK_COUNTED_TWICE, "counted_twice"}, {REMARK_DIFFERS, "differs"},
    {REMARK_ERROR, "errors"}, {REMARK_WARNING, "record_warnings"},
};

static void tell_summary(const struct invocation *invocation,
                         const struct confirmation *confirmation)
{
    const struct record *record = confirmation->record;
    struct text words = {0};
    text_printf(&words, "N=%d: %s with %" PRIu64 " of %" PRIu64 " parts", record->problem.n,
                record->is_checkpoint ? "a ColorSplit checkpoint" : "a record", record->listed,
                record->parts);
    if (invocation->options->fraction > 0)
        text_printf(&words, "; seed %" PRIu64, confirmation->seed);
    text_puts(&words, "\n");
    if (record->has_unique)
        text_printf(&words, "  it states: unique %s\n", COUNT_TEXT(record->unique));
    for (size_t i = 0; i < LENGTH_OF(shown_remarks); i++) {
        const struct names *lines = &record->remarks[shown_remarks[i].kind];
        for (uint32_t j = 0; j < lines->count; j++)
            text_printf(&words, "  it states: %s %s\n", remark_names[shown_remarks[i].kind],
                        lines->strings[j]);
    }
    invocation_tell_run(invocation, &confirmation->split.plan, &confirmation->activity, &words);
}

static size_t count_parts_with_work(const struct record *record)
{
    size_t count = 0;
    for (uint64_t part = 0; part < record->parts; part++)
        count += !record->is_checkpoint || record->at[part].sum;
    return count;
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
    const struct record *record = confirmation->record;
    size_t empty = confirmation->empty_chunks;
    text_printf(plain, "%s: %zu of %zu %s computed again, ", passed ? "OK" : "FAILED",
                in_state[PART_AGREES] + in_state[PART_DIFFERS] - empty,
                count_parts_with_work(record), record->is_checkpoint ? "listed chunks" : "parts");
    if (passed)
        text_puts(plain, in_state[PART_AGREES] > empty ? "all agree" : "so this shows nothing");
    else
        text_printf(plain, "%zu differ", in_state[PART_DIFFERS]);
    if (empty)
        text_printf(plain, "; %zu more %s empty, as stated", empty, empty == 1 ? "is" : "are");
    if (confirmation->disputed)
        text_printf(plain, "; %" PRIu64 " of its own tasks are disputed", confirmation->disputed);
    if (confirmation->arithmetic.status != STATUS_OK) {
        text_printf(plain, "; %s", confirmation->arithmetic.message);
    } else if (confirmation->has_total) {
        text_puts(plain, "; the stated parts add up to ");
        result_write_solutions(&confirmation->split.plan, confirmation->total, plain);
        text_puts(plain, confirmation->differs_from_published ? ", not the published count" : "");
    }
    text_puts(plain, "\n");
}

static void add_parts(const struct confirmation *confirmation, struct fields *fields)
{
    struct text *items = fields_add(fields, "results", FIELD_LIST);
    for (size_t i = 0; i < confirmation->part_count; i++) {
        const struct confirmed_part *part = &confirmation->parts[i];
        struct fields item = {0};
        fields_integer(&item, "part", part->index);
        fields_count(&item, "stated", true, part->stated);
        fields_count(&item, "computed", part->state != PART_UNFINISHED, part->computed);
        fields_write_json(&item, fields_next_item(items));
    }
}

static void add_fields(const struct confirmation *confirmation, struct fields *fields)
{
    const struct record *record = confirmation->record;
    bool adds_up = confirmation->arithmetic.status == STATUS_OK;
    fields_integer(fields, "n", (uint64_t)record->problem.n);
    fields_string(fields, "kind", record->is_checkpoint ? "colorsplit" : "record");
    fields_flag(fields, "constrained", problem_is_constrained(&record->problem));
    fields_flag(fields, "confirmed", confirmation_status(confirmation) == STATUS_OK);
    fields_flag(fields, "complete", !confirmation->parts_in_state[PART_UNFINISHED]);
    fields_count(fields, "total", confirmation->has_total, confirmation->total);
    fields_string(fields, "total_error", adds_up ? NULL : confirmation->arithmetic.message);
    fields_integer(fields, "parts", record->parts);
    fields_integer(fields, "parts_listed", record->listed);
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
    gaps_tell_warnings(confirmation->journals.history, NULL, fields);
    add_parts(confirmation, fields);
    fields_integer(fields, "parts_empty", confirmation->empty_chunks);
    fields_flag(fields, "matches_published", !confirmation->differs_from_published);
    fields_null_unless(fields, confirmation->is_published);
    fields_count(fields, "unique", record->has_unique, record->unique);
    for (size_t i = 0; i < LENGTH_OF(shown_remarks); i++)
        fields_strings(fields, shown_remarks[i].field, &record->remarks[shown_remarks[i].kind]);
}

static bool present(struct invocation *invocation, const struct confirmation *confirmation,
                    struct error *error)
{
    struct text plain = {0};
    struct fields fields = {0};
    tell_summary(invocation, confirmation);
    invocation->status = confirmation_status(confirmation);
    if (invocation->status != STATUS_STOPPED)
        write_plain(confirmation, &plain);
    if (confirmation->journals.history)
        gaps_tell_disputes(&confirmation->journals, NULL);
    if (confirmation->disputed && confirmation->journals.history)
        note("to settle that, give the same command with another host");
    add_fields(confirmation, &fields);
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    size_t agreeing = confirmation->parts_in_state[PART_AGREES] - confirmation->empty_chunks;
    return invocation->status != STATUS_STOPPED ||
           FAIL(error, STATUS_STOPPED, "stopped by %s with %zu of %zu parts computed%s; %s",
                stop_cause(), agreeing, confirmation->part_count - confirmation->empty_chunks,
                agreeing ? ", and none differs" : "",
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
        .shard = options->shard,
        .journal = options->journal,
    };
    struct confirmation confirmation;
    bool ok = confirm_run(&invocation->session, &request, &confirmation, error) &&
              present(invocation, &confirmation, error);
    confirmation_free(&confirmation);
    return ok;
}
