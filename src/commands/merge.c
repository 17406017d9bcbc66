#include "commands/merge.h"

static bool record_distrust(const struct session *session, struct recording *recording,
                            struct name_list hosts, struct error *error)
{
    /* Marked as an audit, since it counts nothing and must not show as a shard's latest start. */
    struct journal_start start = {recording->folders.at[0].path,
                                  history_summary(recording->history)->plan, WHOLE_PLAN, 1, true};
    if (!recording_check_hosts(recording, hosts, error) ||
        !recording_open(recording, session, &start, error))
        return false;
    recording_distrust(recording, hosts);
    return recording_close(recording, true, error);
}

bool merge_run(const struct session *session, struct recording *recording,
               struct name_list distrusted, bool unique, struct result *result, struct error *error)
{
    const struct plan *plan = history_summary(recording->history)->plan;
    if (unique && problem_is_constrained(plan->problem))
        return FAIL(error, STATUS_USAGE, "--unique does not go with the journal's constraints");
    if (unique && plan->method->fixed_by != TURN_NONE)
        return FAIL(error, STATUS_USAGE,
                    "--unique does not go with a count of symmetric solutions");
    if (distrusted.count && !record_distrust(session, recording, distrusted, error))
        return false;
    *result = result_of_history(recording->history);
    result->wants_unique = unique;
    return counting_add_symmetric(session, result, recording, error);
}
