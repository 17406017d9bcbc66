#include "cli/invocation.h"
#include "commands/merge.h"
#include "report/gaps.h"
#include "report/result.h"

static bool present(struct invocation *invocation, const struct history *history,
                    const struct result *result, struct error *error)
{
    struct text words = {0}, plain = {0};
    struct fields fields = {0};
    result_write_summary(result, &words);
    invocation_tell(invocation, &words);
    result_write_plain(result, "", &plain);
    result_fields(result, &fields);
    gaps_tell_missing(history, &fields);
    gaps_tell_disputes(history, &fields);
    gaps_tell_warnings(history, result, &fields);
    gaps_tell_recount(result);
    invocation->verdict = result_status(result);
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    if (result->state == RESULT_DOUBTFUL)
        return FAIL(error, STATUS_CHECK_FAILED, "check failed: %s", result->doubt);
    return result->state == RESULT_COMPLETE || FAIL(error, STATUS_STOPPED, "%s", "");
}

bool command_merge(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    struct recording recording = {0};
    struct result result;
    bool ok = recording_read(&recording, names_of_words(&options->operands), NULL, error) &&
              merge_run(&invocation->session, &recording, names_of_words(&options->distrusted),
                        options->unique, &result, error) &&
              present(invocation, recording.history, &result, error);
    recording_free(&recording);
    return ok;
}
