#include "cli/invocation.h"
#include "commands/count.h"
#include "report/gaps.h"
#include "report/result.h"

static bool present(struct invocation *invocation, const struct result *result, struct error *error)
{
    struct text words = {0}, plain = {0};
    struct fields fields = {0};
    result_write_summary(result, &words);
    invocation_tell(invocation, &words);
    result_write_plain(result, "", &plain);
    result_fields(result, &fields);
    gaps_tell_missing(result, &fields);
    gaps_tell_disputes(result->journals, &fields);
    gaps_tell_warnings(result->journals->history, result, &fields);
    result_twice_fields(result, &fields);
    invocation->status = result_status(result);
    if (!invocation_print(invocation, &fields, &plain, error))
        return false;
    if (result->state == RESULT_DOUBTFUL)
        return gaps_refuse_total(result, "check failed:", error);
    return result->state == RESULT_COMPLETE || FAIL(error, STATUS_STOPPED, "%s", "");
}

bool command_merge(struct invocation *invocation, struct error *error)
{
    const struct options *options = invocation->options;
    struct journals journals = {.takes_second = true};
    struct result result;
    bool ok = journals_read(&journals, names_of_words(&options->operands), NULL, error) &&
              journals_distrust(&journals, names_of_words(&options->distrusted), error) &&
              count_merge(&invocation->session, &journals, options->unique, &result, error) &&
              present(invocation, &result, error);
    journals_free(&journals);
    return ok;
}
