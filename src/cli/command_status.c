#include "base/clock.h"
#include "cli/invocation.h"
#include "commands/overview.h"
#include "report/gaps.h"
#include "report/result.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
        text_printf(plain, "shards:   %zu of %zu %s: %s%s\n", count, shards->count,
                    shard_states[state], ranges.data,
                    state >= SHARD_STALLED ? " (not running now, but maybe waiting in a queue)"
                                           : "");
    text_free(&ranges);
}

static void add_shards(const struct shard_table *shards, struct fields *fields, struct text *plain)
{
    for (enum shard_state state = 0; state < SHARD_STATES; state++)
        write_shards_in(shards, state, plain);
    struct text *items = fields_add(fields, "shards", FIELD_LIST);
    for (size_t i = 0; i < shards->count; i++) {
        struct fields shard = {0};
        fields_string(&shard, "shard", SHARD_TEXT(((struct shard){i, shards->of})));
        fields_string(&shard, "state", shard_states[shards->at[i].state]);
        fields_integer(&shard, "tasks", shards->at[i].tasks);
        fields_integer(&shard, "tasks_done", shards->at[i].done);
        fields_integer(&shard, "tasks_disputed", shards->at[i].disputed);
        fields_write_json(&shard, fields_next_item(items));
    }
}

struct host_row {
    const char *name;
    struct host_verdict verdict;
    uint64_t answers, unchecked;
};

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct host_row *)a)->name, ((const struct host_row *)b)->name);
}

/* In order of name, for the caller to free. An answer that was outvoted counts only as wrong. */
static struct host_row *host_rows_of(const struct verdict *verdict)
{
    const struct answers *answers = verdict->answers;
    struct host_row *rows = alloc_zeroed(answers->hosts.count, sizeof *rows);
    for (uint32_t i = 0; i < answers->hosts.count; i++)
        rows[i] = (struct host_row){answers->hosts.strings[i], verdict->hosts[i],
                                    -verdict->hosts[i].wrong, 0};
    uint64_t task;
    struct standing standing;
    for (size_t cursor = 0; verdict_next(verdict, &cursor, &task, &standing);)
        FOR_EACH_ANSWER (entry, answers, task) {
            struct host_row *row = &rows[answers->authors[entry->author].host_number];
            row->answers++;
            row->unchecked += !standing.side.independent && entry->subtotal != FAILED_CHECK;
        }
    qsort(rows, answers->hosts.count, sizeof *rows, by_name);
    return rows;
}

static void add_hosts(const struct verdict *verdict, struct fields *fields, struct text *plain)
{
    struct text *hosts = fields_add(fields, "hosts", FIELD_LIST);
    struct host_row *rows = host_rows_of(verdict);
    for (const struct host_row *row = rows; row < rows + verdict->answers->hosts.count; row++) {
        struct fields host = {0};
        fields_string(&host, "host", row->name);
        fields_integer(&host, "tasks", row->answers);
        fields_integer(&host, "wrong", row->verdict.wrong);
        fields_flag(&host, "distrusted", row->verdict.distrusted);
        fields_integer(&host, "unchecked", row->unchecked);
        fields_flag(&host, "suspect", row->verdict.suspect);
        fields_write_json(&host, fields_next_item(hosts));
        text_printf(plain, "host:     %s, %" PRIu64 " tasks", row->name, row->answers);
        if (row->verdict.wrong)
            text_printf(plain, ", %" PRIu64 " wrong", row->verdict.wrong);
        text_printf(plain, "%s%s\n", row->verdict.distrusted ? ", distrusted" : "",
                    row->verdict.suspect ? ", a suspect" : "");
    }
    free(rows);
    struct text *kernels = fields_add(fields, "suspect_kernels", FIELD_LIST);
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        if (verdict->suspect_kernels & family_of(set)) {
            text_json(fields_next_item(kernels), instruction_set_names[set]);
            text_printf(plain, "kernel:   %s, a suspect\n", instruction_set_names[set]);
        }
}

static void write_plain(const struct overview *overview, uint64_t starts, struct text *plain)
{
    const struct result *result = &overview->result;
    const struct plan *plan = result->plan;
    text_printf(plain, "problem:  N=%d%s, method %s, depth %d", plan->problem->n,
                problem_is_constrained(plan->problem) ? " with constraints" : "",
                plan->method->name, plan->depth);
    if (result->sharded)
        text_printf(plain, ", shard %s", SHARD_TEXT(result->shard));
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
    text_puts(plain, "\n");
    result_write_twice(result, "twice:    ", plain);
    text_printf(plain, "time:     %s in %" PRIu64 " start%s, %.2f core-hours\n",
                DURATION_TEXT(result->seconds), starts, starts == 1 ? "" : "s",
                result->core_seconds / 3600);
    if (overview->seconds_left > 0)
        text_printf(plain, "left:     about %s on %d rank%s\n",
                    DURATION_TEXT(overview->seconds_left), overview->ranks,
                    overview->ranks == 1 ? "" : "s");
}

static bool present(struct invocation *invocation, const struct journals *journals,
                    const struct overview *overview, struct error *error)
{
    const struct history *history = journals->history;
    uint64_t starts = starts_sum(&history->starts).counting;
    const struct result *result = &overview->result;
    struct text plain = {0};
    struct fields fields = {0};
    write_plain(overview, starts, &plain);
    result_fields(result, &fields);
    fields_flag(&fields, "running", overview->running);
    fields_real(&fields, "share_done", tally_share_done(&result->tally), 4);
    fields_real(&fields, "seconds_left", overview->seconds_left, 3);
    fields_integer(&fields, "starts", starts);
    result_twice_fields(result, &fields);
    fields_integer(&fields, "damaged_lines", history->damaged_lines);
    fields_real(&fields, "work_done", tally_work_done(&result->tally), 4);
    add_shards(&overview->shards, &fields, &plain);
    add_hosts(&journals->verdict, &fields, &plain);
    gaps_tell_disputes(journals, &fields);
    gaps_tell_warnings(history, result, &fields);
    gaps_tell_doubt(result);
    if (result->state == RESULT_DOUBTFUL)
        invocation->status = STATUS_CHECK_FAILED;
    return invocation_print(invocation, &fields, &plain, error);
}

bool command_status(struct invocation *invocation, struct journals *journals, struct error *error)
{
    struct overview overview = {0};
    bool ok =
        overview_of(journals, &overview, error) && present(invocation, journals, &overview, error);
    free(overview.shards.at);
    return ok;
}
