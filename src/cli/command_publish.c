#include "cli/invocation.h"
#include "commands/publish.h"
#include "report/gaps.h"
#include "report/result.h"

#include <inttypes.h>

bool command_publish(struct invocation *invocation, struct journals *journals, struct error *error)
{
    struct result result = result_of_journals(journals);
    result.wants_unique = result.has_symmetric;
    result_decide(&result);
    if (result.state == RESULT_DOUBTFUL)
        return gaps_refuse_total(&result, "no record, because", error);
    if (result.state != RESULT_COMPLETE)
        return FAIL(error, STATUS_STOPPED,
                    "no record, because the count is incomplete, with %" PRIu64 " of %" PRIu64
                    " tasks done; merge names the rest",
                    result.tally.done, result.tally.tasks);
    struct text record = {0}, summary = {0};
    publish_record(&result, &record);
    result_write_summary(&result, &summary);
    invocation_tell(invocation, &summary);
    struct fields fields = {0};
    gaps_tell_warnings(journals->history, &result, &fields);
    return invocation_print(invocation, &fields, &record, error);
}
