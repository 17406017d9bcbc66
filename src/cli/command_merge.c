#include "cli/invocation.h"
#include "commands/count.h"
#include "report/gaps.h"
#include "report/result.h"

bool command_merge(struct invocation *invocation, struct journals *journals, struct error *error)
{
    const struct options *options = invocation->options;
    struct result result;
    if (!journals_distrust(journals, names_of_words(&options->distrusted), error) ||
        !count_merge(&invocation->session, journals, options->unique, &result, error))
        return false;
    struct text words = {0}, plain = {0};
    struct fields fields = {0};
    result_write_summary(&result, &words);
    invocation_tell(invocation, &words);
    result_write_plain(&result, "", &plain);
    result_fields(&result, &fields);
    gaps_tell_missing(&result, &fields);
    gaps_tell_disputes(journals, &fields);
    gaps_tell_warnings(journals->history, &result, &fields);
    result_twice_fields(&result, &fields);
    invocation->status = result_status(&result);
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    if (result.state == RESULT_DOUBTFUL)
        return gaps_refuse_total(&result, "check failed:", error);
    return result.state == RESULT_COMPLETE || FAIL(error, STATUS_STOPPED, "%s", "");
}
