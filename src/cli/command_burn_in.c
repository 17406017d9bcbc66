#include "cli/invocation.h"
#include "report/hosts.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdlib.h>

static const char *const verdict_names[] = {
    [BURN_IN_PASS] = "PASS", [BURN_IN_FAIL] = "FAIL", [BURN_IN_STOPPED] = "STOPPED"};

static bool present(struct invocation *invocation, const struct burn_in *burn_in,
                    struct error *error)
{
    const struct options *options = invocation->options;
    const char *verdict = verdict_names[burn_in->verdict];
    size_t count = burn_in->groups.count;
    struct fields fields = {0}, *rows = alloc_zeroed(count, sizeof *rows);
    struct text findings = {0}, summary = {0};
    text_clear(&findings);
    for (size_t i = 0; i < count; i++) {
        host_fields(&burn_in->of_host[i], burn_in->of_rank, invocation->cluster->rank_info,
                    &rows[i], &findings);
        if (options->csv)
            fields_string(&rows[i], "verdict", verdict);
    }
    invocation->status = burn_in->verdict == BURN_IN_FAIL ? STATUS_CHECK_FAILED : STATUS_OK;
    if (options->json || options->csv || options->output)
        text_printf(&summary, "%sburn-in: %s\n", findings.data, verdict);
    invocation_tell(invocation, &summary);
    text_printf(&findings, "%s\n", verdict);
    fields_string(&fields, "verdict", verdict);
    fields_integer(&fields, "ranks", (uint64_t)invocation->cluster->ranks);
    fields_real(&fields, "seconds", burn_in->seconds, 3);
    fields_integer(&fields, "seed", options->seed);
    bool ok =
        invocation_print_rows(invocation, &fields, "hosts", rows, count, findings.data, error);
    text_free(&findings);
    free(rows);
    return ok &&
           (burn_in->verdict != BURN_IN_STOPPED ||
            FAIL(error, STATUS_STOPPED, "stopped by %s with no fault found so far", stop_cause()));
}

bool command_burn_in(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    cluster_warn_if_crowded(invocation->cluster);
    struct burn_in burn_in;
    bool ok = burn_in_run(&invocation->session, options->duration, options->slow_percent, &burn_in,
                          error) &&
              present(invocation, &burn_in, error);
    burn_in_free(&burn_in);
    return ok;
}
