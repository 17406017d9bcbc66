#include "cli/invocation.h"

#include "report/run.h"

bool invocation_print(struct invocation *invocation, struct fields *fields, struct text *plain,
                      struct error *error)
{
    const struct options *options = invocation->options;
    bool has_copy = invocation->json_copy.name;
    struct text json = {0};
    if (options->json || has_copy) {
        fields_write_json(fields, &json);
        text_puts(&json, "\n");
    }
    if (options->csv) {
        text_clear(plain);
        fields_write_csv(fields, !invocation->header_written, plain);
        invocation->header_written = true;
    }
    const struct text *shown = options->json ? &json : plain;
    bool written =
        (!has_copy || output_write(&invocation->json_copy, json.data, json.length, error)) &&
        output_write(&invocation->output, shown->data, shown->length, error);
    fields_free(fields);
    text_free(&json);
    text_free(plain);
    return written;
}

bool invocation_print_rows(struct invocation *invocation, struct fields *rows, size_t count,
                           struct error *error)
{
    bool printed = true;
    for (size_t i = 0; i < count; i++) {
        printed = printed && invocation_print(invocation, &rows[i], &(struct text){0}, error);
        fields_free(&rows[i]);
    }
    return printed;
}

bool invocation_save_report(struct invocation *invocation, struct text *html, struct error *error)
{
    bool written = output_write(&invocation->report, html->data, html->length, error);
    text_free(html);
    return written && output_commit(&invocation->report, error);
}

void invocation_tell(const struct invocation *invocation, struct text *summary)
{
    if (!invocation->options->quiet && summary->length)
        note_plain("%s", summary->data);
    text_free(summary);
}

void invocation_tell_listing(const struct invocation *invocation, const struct listing *listing,
                             const char *outcome)
{
    const struct activity *activity = &listing->activity;
    struct text summary = {0};
    text_printf(&summary, "N=%d: %s\n", listing->plan.problem->n, outcome);
    run_write_summary(&listing->split.plan, activity, activity->seconds,
                      activity->seconds * activity->ranks, &summary);
    invocation_tell(invocation, &summary);
}
