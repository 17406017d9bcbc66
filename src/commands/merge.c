#include "commands/merge.h"

bool merge_run(const struct session *session, struct recording *recording,
               struct name_list distrusted, bool unique, struct result *result, struct error *error)
{
    const struct plan *plan = &recording->history->plan;
    if (unique && problem_is_constrained(plan->problem))
        return FAIL(error, STATUS_USAGE, "--unique does not go with the journal's constraints");
    if (unique && plan->method->fixed_by != TURN_NONE)
        return FAIL(error, STATUS_USAGE,
                    "--unique does not go with a count of symmetric solutions");
    if (!recording_distrust(recording, distrusted, error))
        return false;
    *result = result_of_journals(recording);
    result->wants_unique = unique;
    return counting_add_symmetric(session, result, recording, error);
}
