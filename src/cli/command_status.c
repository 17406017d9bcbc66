#include "base/clock.h"
#include "cli/invocation.h"
#include "commands/overview.h"
#include "journal/reputation.h"
#include "report/gaps.h"
#include "report/result.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const shard_states[SHARD_STATES] = {"finished", "running", "stalled",
                                                       "not begun"};

/* Such as "3 stalled: 0-1, 7". */
static void write_shards_in(const struct shard_table *shards, enum shard_state state,
                            struct text *plain)
{
    struct text ranges = {0};
    size_t count = 0;
    for (size_t first = 0, end; first < shards->count; first = end) {
        for (end = first + 1;
             end < shards->count && shards->at[end].state == shards->at[first].state;)
            end++;
        if (shards->at[first].state != state)
            continue;
        count += end - first;
        text_printf(fields_next_item(&ranges), "%zu", first);
        if (end - first > 1)
            text_printf(&ranges, "-%zu", end - 1);
    }
    if (count)
        text_printf(plain, "shards:   %zu of %zu %s: %s\n", count, shards->count,
                    shard_states[state], ranges.data);
    text_free(&ranges);
}

static void add_shards(const struct shard_table *shards, struct fields *fields, struct text *plain)
{
    for (enum shard_state state = 0; state < SHARD_STATES; state++)
        write_shards_in(shards, state, plain);
    struct text items = {0}, name = {0};
    for (size_t i = 0; i < shards->count; i++) {
        struct fields shard = {0};
        text_clear(&name);
        text_printf(&name, "%zu/%zu", i, shards->count);
        fields_string(&shard, "shard", name.data);
        fields_string(&shard, "state", shard_states[shards->at[i].state]);
        fields_integer(&shard, "tasks", shards->at[i].tasks);
        fields_integer(&shard, "tasks_done", shards->at[i].done);
        fields_integer(&shard, "tasks_disputed", shards->at[i].disputed);
        fields_write_json(&shard, fields_next_item(&items));
        fields_free(&shard);
    }
    text_free(&name);
    fields_list(fields, "shards", &items);
}

static void add_hosts(const struct history *history, struct fields *fields, struct text *plain)
{
    struct text hosts = {0};
    struct reputations reputations = reputations_of(history);
    for (size_t i = 0; i < reputations.count; i++) {
        const struct reputation *own = &reputations.at[i];
        struct fields host = {0};
        fields_string(&host, "host", own->host);
        fields_integer(&host, "tasks", own->standing);
        fields_integer(&host, "wrong", own->wrong);
        fields_flag(&host, "distrusted", own->distrusted);
        fields_integer(&host, "unchecked", own->unchecked);
        fields_flag(&host, "barred", own->barred);
        fields_write_json(&host, fields_next_item(&hosts));
        fields_free(&host);
        text_printf(plain, "host:     %s, %" PRIu64 " tasks", own->host, own->standing);
        if (own->wrong)
            text_printf(plain, ", %" PRIu64 " wrong", own->wrong);
        text_puts(plain, own->barred       ? ", barred\n"
                         : own->distrusted ? ", once distrusted\n"
                                           : "\n");
    }
    free(reputations.at);
    fields_list(fields, "hosts", &hosts);
}

static void write_plain(const struct overview *overview, const struct history_summary *summary,
                        struct text *plain)
{
    const struct result *result = &overview->result;
    const struct plan *plan = result->plan;
    text_printf(plain, "problem:  N=%d%s, method %s, depth %d", plan->problem->n,
                problem_is_constrained(plan->problem) ? " with constraints" : "",
                plan->method->name, plan->depth);
    if (result->sharded)
        text_printf(plain, ", shard %" PRIu64 "/%" PRIu64, result->shard.index, result->shard.of);
    text_puts(plain, "\nstate:    ");
    if (result->state == RESULT_INCOMPLETE) {
        text_puts(plain, overview->running ? "running" : "stopped");
    } else {
        text_puts(plain, result->state == RESULT_DOUBTFUL ? "doubtful"
                         : result->sharded                ? "this shard is finished"
                                                          : "finished");
        text_puts(plain, "\nresult:   ");
        result_write_headline(result, plain);
    }
    text_puts(plain, "\nprogress: ");
    tally_write_share(&result->tally, plain);
    text_printf(plain, ", %" PRIu64 " of them checked\n", summary->checked);
    text_printf(plain, "time:     %s in %" PRIu64 " start%s, %.2f core-hours\n",
                DURATION_TEXT(result->seconds), summary->starts, summary->starts == 1 ? "" : "s",
                result->core_seconds / 3600);
    if (overview->seconds_left > 0)
        text_printf(plain, "left:     about %s on %d rank%s\n",
                    DURATION_TEXT(overview->seconds_left), overview->ranks,
                    overview->ranks == 1 ? "" : "s");
}

static bool present(struct invocation *invocation, const struct history *history,
                    const struct overview *overview, struct error *error)
{
    const struct history_summary *summary = history_summary(history);
    const struct result *result = &overview->result;
    struct text plain = {0};
    struct fields fields = {0};
    write_plain(overview, summary, &plain);
    result_fields(result, &fields);
    fields_flag(&fields, "running", overview->running);
    fields_real(&fields, "share_done", tally_share_done(&result->tally), 4);
    fields_real(&fields, "seconds_left", overview->seconds_left, 3);
    fields_integer(&fields, "starts", summary->starts);
    fields_integer(&fields, "tasks_checked", summary->checked);
    fields_integer(&fields, "damaged_lines", summary->damaged_lines);
    fields_real(&fields, "work_done", tally_work_done(&result->tally), 4);
    add_shards(&overview->shards, &fields, &plain);
    add_hosts(history, &fields, &plain);
    gaps_tell_disputes(history, &fields);
    gaps_tell_warnings(history, result, &fields);
    gaps_tell_recount(result);
    if (result->state == RESULT_DOUBTFUL)
        invocation->verdict = STATUS_CHECK_FAILED;
    return invocation_print(invocation, &fields, &plain, error);
}

bool command_status(struct invocation *invocation, struct error *error)
{
    struct recording recording = {0};
    struct overview overview = {0};
    bool ok =
        recording_read(&recording, names_of_words(&invocation->options->operands), NULL, error) &&
        overview_of(&recording, &overview, error) &&
        present(invocation, recording.history, &overview, error);
    free(overview.shards.at);
    recording_free(&recording);
    return ok;
}
