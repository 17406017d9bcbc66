#include "cli/invocation.h"

#include "report/run.h"

bool invocation_with_journals(struct invocation *invocation, journals_step *step,
                              struct error *error)
{
    struct journals journals = {.takes_second = true};
    bool ok =
        journals_read(&journals, names_of_words(&invocation->options->operands), NULL, error) &&
        step(invocation, &journals, error);
    journals_free(&journals);
    return ok;
}

bool invocation_print(struct invocation *invocation, struct fields *fields, struct text *plain,
                      struct error *error)
{
    const struct options *options = invocation->options;
    bool has_copy = invocation->json_copy.name;
    struct text json = {0};
    if (options->csv) {
        text_clear(plain);
        if (!invocation->header_written)
            fields_write_csv(fields, true, plain);
        fields_write_csv(fields, false, plain);
        invocation->header_written = true;
    }
    if (options->json || has_copy) {
        fields_write_json(fields, &json);
        text_puts(&json, "\n");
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

bool invocation_print_rows(struct invocation *invocation, struct fields *fields, const char *name,
                           struct fields *rows, size_t count, const char *footer,
                           struct error *error)
{
    bool printed = true, csv = invocation->options->csv;
    struct text table = {0}, *items = fields_add(fields, name, FIELD_LIST);
    fields_write_table(rows, count, &table);
    text_puts(&table, footer);
    for (size_t i = 0; i < count; i++) {
        printed = printed && (!csv || invocation_print(invocation, &rows[i], &table, error));
        fields_write_json(&rows[i], fields_next_item(items));
    }
    fields_string(fields, "version", PACKAGE_VERSION);
    printed = printed && (csv || invocation_print(invocation, fields, &table, error));
    fields_free(fields);
    return printed;
}

bool invocation_save_report(struct invocation *invocation, struct text *html, struct error *error)
{
    return output_flush(&invocation->report, html, error) &&
           output_commit(&invocation->report, error);
}

void invocation_tell(const struct invocation *invocation, struct text *summary)
{
    if (!invocation->options->quiet && summary->length)
        note_plain("%s", summary->data);
    text_free(summary);
}

void invocation_tell_run(const struct invocation *invocation, const struct plan *plan,
                         const struct activity *activity, struct text *summary)
{
    run_write_summary(plan, activity, activity->seconds, activity->seconds * activity->ranks,
                      summary);
    invocation_tell(invocation, summary);
}
