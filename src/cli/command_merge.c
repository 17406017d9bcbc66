#include "cli/counting.h"
#include "cli/journals.h"
#include "report/gaps.h"

static bool merge(struct invocation *invocation, struct history *history, struct error *error)
{
    const struct history_summary *summary = history_summary(history);
    struct result result = {
        .plan = summary->plan,
        .shard = {0, 1},
        .wants_unique = invocation->options->unique,
        .ranks = summary->ranks,
    };
    if (result.wants_unique && problem_is_constrained(result.plan->problem))
        return FAIL(error, STATUS_USAGE, "--unique does not go with the journal's constraints");
    result_take_history(&result, history, NULL);
    if (!counting_add_symmetric(invocation, &result, error))
        return false;
    result_judge(&result);

    struct text words = {0}, plain = {0};
    struct fields fields = {0};
    result_write_summary(&result, &words);
    invocation_tell(invocation, &words);
    result_write_plain(&result, false, &plain);
    result_fields(&result, &fields);
    gaps_tell_missing(history, &fields);
    gaps_tell_disputes(history, &fields);
    gaps_tell_suspects(history);
    invocation->verdict = result_status(&result);
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    if (result.state == RESULT_DOUBTFUL)
        return FAIL(error, STATUS_CHECK_FAILED, "check failed: %s", result.doubt);
    return result.state == RESULT_COMPLETE || FAIL(error, STATUS_STOPPED, "%s", "");
}

bool command_merge(struct invocation *invocation, struct error *error)
{
    return journals_run(invocation, merge, error);
}
