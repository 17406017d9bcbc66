#include "cli/invocation.h"
#include "commands/publish.h"
#include "report/gaps.h"
#include "report/result.h"

static bool publish(struct invocation *invocation, const struct history *history,
                    struct error *error)
{
    struct result result = result_of_history(history);
    struct text record = {0}, summary = {0};
    if (!publish_record(history, &result, &record, error))
        return false;
    result_write_summary(&result, &summary);
    invocation_tell(invocation, &summary);
    struct fields fields = {0};
    gaps_tell_warnings(history, &result, &fields);
    return invocation_print(invocation, &fields, &record, error);
}

bool command_publish(struct invocation *invocation, struct error *error)
{
    struct recording recording = {0};
    bool ok =
        recording_read(&recording, names_of_words(&invocation->options->operands), NULL, error) &&
        publish(invocation, recording.history, error);
    recording_free(&recording);
    return ok;
}
