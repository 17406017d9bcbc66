#include "cli/invocation.h"
#include "commands/audit.h"
#include "report/gaps.h"
#include "report/run.h"
#include "system/stop.h"

#include <inttypes.h>

enum { MOST_TASKS_TOLD = 40 };

static void tell_summary(const struct invocation *invocation, const struct audit *audit)
{
    const struct plan *plan = &audit->journals.history->plan;
    struct text words = {0};
    text_printf(&words, "N=%d: audit with seed %" PRIu64 "\n  drew task%s", plan->problem->n,
                audit->journals.draw.seed, audit->drawn == 1 ? "" : "s");
    for (uint64_t i = 0; i < MIN(audit->drawn, MOST_TASKS_TOLD); i++)
        text_printf(&words, "%s %" PRIu64, i ? "," : "", audit->tasks[i]);
    if (audit->drawn > MOST_TASKS_TOLD)
        text_printf(&words, " and %" PRIu64 " more, which --json lists",
                    audit->drawn - MOST_TASKS_TOLD);
    text_puts(&words, audit->drawn ? "\n" : ": none\n");
    invocation_tell_run(invocation, plan, &audit->activity, &words);
}

static void add_fields(const struct audit *audit, struct fields *fields)
{
    const struct history *history = audit->journals.history;
    fields_integer(fields, "n", (uint64_t)history->plan.problem->n);
    fields_flag(fields, "complete", audit->complete);
    fields_integer(fields, "tasks_recorded", audit->recorded);
    fields_integer(fields, "tasks_audited", audit->audited);
    fields_integer(fields, "tasks_disputed", audit->disputed);
    fields_integer(fields, "seed", audit->journals.draw.seed);
    run_plan_fields(&history->plan, fields);
    fields_integer(fields, "ranks", (uint64_t)audit->activity.ranks);
    fields_real(fields, "seconds", audit->activity.seconds, 6);
    run_activity_fields(&audit->activity, fields);
    fields_string(fields, "version", PACKAGE_VERSION);
    gaps_tell_disputes(&audit->journals, fields);
    fields_flag(fields, "symmetric_disputed", audit->symmetric_differs);
    struct result result = result_of_journals(&audit->journals);
    gaps_tell_doubt(&result);
    gaps_tell_warnings(history, &result, fields);
    struct text *tasks = fields_add(fields, "tasks_drawn", FIELD_LIST);
    for (uint64_t i = 0; i < audit->drawn; i++)
        text_printf(fields_next_item(tasks), "%" PRIu64, audit->tasks[i]);
    fields_integer(fields, "answers_outvoted", audit->outvoted);
}

static bool present(struct invocation *invocation, const struct audit *audit, struct error *error)
{
    enum status status = invocation->status = audit_status(audit);
    tell_summary(invocation, audit);
    struct text plain = {0};
    if (status != STATUS_STOPPED) {
        text_printf(&plain, "audited %" PRIu64 " of %" PRIu64 " recorded tasks: ", audit->audited,
                    audit->recorded);
        if (status == STATUS_OK)
            text_puts(&plain, audit->audited ? "all agree" : "there were none to take");
        else
            text_printf(&plain, "%" PRIu64 " disputed", audit->disputed);
        if (audit->outvoted)
            text_printf(&plain, ", and %" PRIu64 " outvoted", audit->outvoted);
        text_puts(&plain, audit->symmetric_differs ? ", and the symmetric counts differ\n" : "\n");
    }
    struct fields fields = {0};
    add_fields(audit, &fields);
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    return status != STATUS_STOPPED || FAIL(error, STATUS_STOPPED,
                                            "stopped by %s with %" PRIu64 " of the audit's %" PRIu64
                                            " tasks solved%s; the same command goes on",
                                            stop_cause(), audit->audited, audit->drawn,
                                            audit->audited ? ", and none differs" : "");
}

bool command_audit(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    struct audit_request request = {
        .paths = names_of_words(&options->operands),
        .own_journal = options->journal,
        .fraction = options->fraction,
        .shard = options->shard,
    };
    struct audit audit;
    bool ok = audit_run(&invocation->session, &request, &audit, error);
    /* A mismatch must be heard of even if the disk had no room for it. */
    if (!ok && audit.activity.ranks)
        gaps_tell_disputes(&audit.journals, NULL);
    ok = ok && present(invocation, &audit, error);
    audit_free(&audit);
    return ok;
}
