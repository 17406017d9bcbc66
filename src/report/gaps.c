#include "report/gaps.h"

#include "journal/reputation.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_DISPUTES = 20, MOST_ANSWERS = 8, MOST_RANGES = 10, MOST_SHARDS = 1 << 20 };

static void finish_list(struct fields *fields, const char *name, struct text *items)
{
    if (fields)
        fields_list(fields, name, items);
    text_free(items);
}

void gaps_tell_dispute(const struct answer *answers, size_t count)
{
    struct text line = {0};
    text_printf(&line, "task %" PRIu64 " is disputed:", answers->task);
    for (size_t i = 0; i < count; i++)
        text_printf(&line, "%s %" PRIu64 " from %s (%s)", i ? "," : "", answers[i].subtotal,
                    answers[i].host, answers[i].kernel);
    note("%s", line.data);
    text_free(&line);
}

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
    uint64_t disputed = history_summary(history)->disputed, told = 0;
    struct text disputes = {0};
    for (uint64_t task = 0; told < MIN(disputed, MOST_DISPUTES); task++) {
        if (history_state(history, task) != TASK_DISPUTED)
            continue;
        struct answer answers[MOST_ANSWERS] = {{.task = task}};
        size_t count = history_answers(history, task, answers, MOST_ANSWERS);
        gaps_tell_dispute(answers, count);
        add_dispute(answers, count, &disputes);
        told++;
    }
    if (told < disputed)
        note("%" PRIu64 " more tasks are disputed", disputed - told);
    if (disputed)
        note("resume the count to have them counted again; if the dispute stays, use a third host "
             "and --kernel auto, or --distrust one side");
    finish_list(fields, "disputes", &disputes);
}

void gaps_tell_suspects(const struct history *history)
{
    struct reputations reputations = reputations_of(history);
    for (size_t i = 0; i < reputations.count; i++) {
        const struct reputation *host = &reputations.at[i];
        if (host->wrong && host->unchecked)
            note("warning: %s got %" PRIu64 " task%s wrong, and %" PRIu64
                 " of its answers stand unchecked; --distrust has them counted again",
                 host->host, host->wrong, host->wrong == 1 ? "" : "s", host->unchecked);
    }
    free(reputations.at);
}

static void tell_missing_shards(const struct history *history, struct fields *fields)
{
    const struct history_summary *summary = history_summary(history);
    uint64_t shards = summary->shard.of;
    struct text names = {0}, items = {0};
    for (uint64_t index = 0; shards > 1 && index < MIN(shards, MOST_SHARDS); index++) {
        uint64_t task = index;
        while (task < summary->plan->tasks && history_state(history, task) != TASK_MISSING)
            task += shards;
        if (task >= summary->plan->tasks)
            continue;
        text_printf(fields_next_item(&items), "\"%" PRIu64 "/%" PRIu64 "\"", index, shards);
        if (names.length < 1000)
            text_printf(&names, " %" PRIu64 "/%" PRIu64 "%s", index, shards,
                        names.length >= 980 ? " ..." : "");
    }
    if (names.length)
        note("unfinished shards:%s", names.data);
    text_free(&names);
    finish_list(fields, "missing_shards", &items);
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
    finish_list(fields, "missing_ranges", &ranges);
    tell_missing_shards(history, fields);
}
