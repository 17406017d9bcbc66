#include "report/gaps.h"

#include "commands/overview.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_DISPUTES = 20, MOST_ANSWERS = 8, MOST_RANGES = 10 };

static void add_dispute(const struct answer *answers, size_t count, struct text *disputes)
{
    struct text hosts = {0};
    for (size_t i = 0; i < count; i++)
        text_json(fields_next_item(&hosts), answers[i].host);
    struct fields dispute = {0};
    fields_integer(&dispute, "task", answers->task);
    fields_list(&dispute, "hosts", &hosts);
    fields_write_json(&dispute, fields_next_item(disputes));
    fields_free(&dispute);
}

void gaps_tell_disputes(const struct history *history, struct fields *fields)
{
    uint64_t disputed = history_summary(history)->disputed, told = MIN(disputed, MOST_DISPUTES);
    uint64_t *tasks = history_disputed_tasks(history);
    struct text disputes = {0};
    for (uint64_t i = 0; i < told; i++) {
        struct answer answers[MOST_ANSWERS] = {{.task = tasks[i]}};
        size_t count = history_answers(history, tasks[i], answers, MOST_ANSWERS);
        note_dispute(answers, count);
        add_dispute(answers, count, &disputes);
    }
    free(tasks);
    if (told < disputed)
        note("%" PRIu64 " more tasks are disputed", disputed - told);
    if (disputed)
        note("resume the count to have them counted again; if the dispute stays, use a third host "
             "and --kernel auto, or --distrust one side");
    if (fields) {
        fields_list(fields, "disputes", &disputes);
        fields_flag(fields, "disputes_truncated", told < disputed);
    }
    text_free(&disputes);
}

void gaps_tell_warnings(const struct history *history, const struct result *result,
                        struct fields *fields)
{
    struct names warnings = {0};
    if (history) {
        find_suspects(history, &warnings);
        for (uint32_t i = 0; i < warnings.count; i++)
            note("warning: %s", warnings.strings[i]);
        find_damage(history, &warnings);
    }
    if (result && result->state == RESULT_DOUBTFUL)
        names_number(&warnings, result->doubt);
    struct text items = {0};
    for (uint32_t i = 0; i < warnings.count; i++)
        text_json(fields_next_item(&items), warnings.strings[i]);
    names_free(&warnings);
    fields_list(fields, "warnings", &items);
}

void gaps_tell_recount(const struct result *result)
{
    if (!result->condemned_host)
        return;
    struct text host = {0};
    text_shell(&host, result->condemned_host);
    note("resume the count with --journal naming the folder that holds all these journals, and "
         "without --shard; or give merge --distrust %s, and then resume each shard",
         host.data);
    text_free(&host);
}

static void tell_missing_shards(const struct history *history, struct fields *fields)
{
    const struct history_summary *summary = history_summary(history);
    struct shard_table table = {0};
    if (summary->done + summary->disputed < summary->plan->tasks)
        table = overview_shards(history);
    uint64_t shards = table.of;
    struct text names = {0}, items = {0};
    for (uint64_t index = 0; index < table.count; index++) {
        if (table.at[index].done + table.at[index].disputed == table.at[index].tasks)
            continue;
        text_printf(fields_next_item(&items), "\"%" PRIu64 "/%" PRIu64 "\"", index, shards);
        if (names.length < 1000)
            text_printf(&names, " %" PRIu64 "/%" PRIu64 "%s", index, shards,
                        names.length >= 980 ? " ..." : "");
    }
    if (names.length)
        note("unfinished shards:%s", names.data);
    text_free(&names);
    free(table.at);
    fields_list(fields, "missing_shards", &items);
}

void gaps_tell_missing(const struct history *history, struct fields *fields)
{
    const struct history_summary *summary = history_summary(history);
    uint64_t tasks = summary->plan->tasks, missing = tasks - summary->done - summary->disputed;
    uint64_t told = 0;
    struct text names = {0}, ranges = {0};
    for (uint64_t task = 0, left = MOST_RANGES; left && told < missing; left--) {
        while (history_state(history, task) != TASK_MISSING)
            task++;
        uint64_t first = task;
        while (task < tasks && history_state(history, task) == TASK_MISSING)
            task++;
        told += task - first;
        text_printf(fields_next_item(&ranges), "[%" PRIu64 ", %" PRIu64 "]", first, task - 1);
        text_printf(fields_next_item(&names), "%" PRIu64, first);
        if (task - first > 1)
            text_printf(&names, "-%" PRIu64, task - 1);
    }
    if (missing)
        note("%" PRIu64 " of %" PRIu64 " tasks are missing: %s%s", missing, tasks, names.data,
             told < missing ? ", ..." : "");
    text_free(&names);
    fields_list(fields, "missing_ranges", &ranges);
    fields_flag(fields, "missing_ranges_truncated", told < missing);
    tell_missing_shards(history, fields);
}
