#include "journal/history_facts.h"

#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { RUNNING_SECONDS = 60 };

struct history *history_new(void)
{
    struct history *history = alloc_zeroed(1, sizeof *history);
    history->summary.shard = (struct shard){0, 1};
    return history;
}

void history_free(struct history *history)
{
    if (!history)
        return;
    problem_free(&history->problem);
    free(history->spelled_plan);
    free(history->plan_source);
    table_free(&history->table);
    names_free(&history->worker_keys);
    names_free(&history->start_keys);
    names_free(&history->hosts);
    names_free(&history->files);
    names_free(&history->kernels);
    free(history->workers);
    free(history->starts);
    free(history->damage_of_file);
    free(history);
}

bool history_take_plan(struct history *history, const char *spelled, const char *source,
                       struct error *error)
{
    if (history->spelled_plan)
        return header_same_plan(spelled, source, history->spelled_plan, history->plan_source,
                                error);
    problem_free(&history->problem);
    if (!header_read_plan(spelled, source, &history->plan, &history->problem, error))
        return false;
    history->spelled_plan = alloc_string(spelled);
    history->plan_source = alloc_string(source);
    history->summary.plan = &history->plan;
    return true;
}

uint32_t history_take_start(struct history *history, const struct start *start)
{
    uint32_t index = names_number(&history->start_keys, start->key.digits);
    COVER(history->starts, history->start_capacity, index);
    history->starts[index].start = *start;
    history_take_clock(history, index, 0, start->time, false);
    return index;
}

void history_take_clock(struct history *history, uint32_t start, uint64_t milliseconds,
                        uint64_t time, bool signed_off)
{
    struct start_progress *progress = &history->starts[start];
    progress->milliseconds = MAX(progress->milliseconds, milliseconds);
    progress->last_time = MAX(progress->last_time, time);
    progress->signed_off |= signed_off;
}

static bool is_later(const struct start *a, const struct start *b)
{
    if (a->number != b->number)
        return a->number > b->number;
    return a->time != b->time ? a->time > b->time : strcmp(a->key.digits, b->key.digits) > 0;
}

void history_sum_starts(struct history *history)
{
    struct history_summary *summary = &history->summary;
    const struct start_progress *latest = NULL;
    count128 elapsed = 0, core = 0;
    summary->starts = 0;
    for (uint32_t i = 0; i < history->start_keys.count; i++) {
        const struct start_progress *progress = &history->starts[i];
        core += (count128)progress->milliseconds * (unsigned)progress->start.ranks;
        if (progress->start.audit)
            continue;
        summary->starts++;
        elapsed += progress->milliseconds;
        if (!latest || is_later(&progress->start, &latest->start))
            latest = progress;
    }
    summary->elapsed_seconds = (double)elapsed / 1000;
    summary->core_seconds = (double)core / 1000;
    if (latest) {
        summary->shard = latest->start.shard;
        summary->ranks = latest->start.ranks;
        summary->running =
            !latest->signed_off && latest->last_time + RUNNING_SECONDS >= (uint64_t)time(NULL);
    }
}

uint32_t history_take_worker(struct history *history, const struct key *key, const char *host,
                             const char *kernel)
{
    uint32_t index = names_number(&history->worker_keys, key->digits);
    COVER(history->workers, history->worker_capacity, index);
    struct recorded_worker *worker = &history->workers[index];
    if (host && !worker->host) {
        uint32_t kernel_number = names_number(&history->kernels, kernel);
        worker->kernel = history->kernels.strings[kernel_number];
        worker->host_number = names_number(&history->hosts, host);
        worker->host = history->hosts.strings[worker->host_number];
    }
    return index;
}

struct verdict {
    enum task_state state;
    bool checked;
    const struct entry *first;
};

static struct verdict verdict_on(const struct table *table, uint64_t task)
{
    const struct entry *first = table_next_standing(table, task, NULL);
    if (!first)
        return (struct verdict){.state = TASK_MISSING};
    if (table_next_rival(table, task, first->subtotal, NULL))
        return (struct verdict){.state = TASK_DISPUTED};
    return (struct verdict){TASK_DONE, table_next_standing(table, task, first), first};
}

/* Adds a task's part of the summary (+1), or takes it out (-1) before the task changes. */
static void tally(struct history *history, uint64_t task, int sign)
{
    struct history_summary *summary = &history->summary;
    struct verdict verdict = verdict_on(&history->table, task);
    uint64_t one = (uint64_t)sign;
    if (verdict.state == TASK_DISPUTED)
        summary->disputed += one;
    if (verdict.state != TASK_DONE)
        return;
    summary->done += one;
    summary->checked += one * verdict.checked;
    summary->subtotal += (count128)sign * verdict.first->subtotal;
    history->task_milliseconds += one * verdict.first->milliseconds;
    summary->task_seconds = (double)history->task_milliseconds / 1000;
}

static void strike(struct history *history, struct entry *entry, bool is_void)
{
    tally(history, entry->task, -1);
    entry->struck = true;
    if (is_void)
        entry->is_void = true;
    tally(history, entry->task, +1);
}

void history_take_answer(struct history *history, const struct record *record, bool is_void)
{
    const struct recorded_worker *worker = &history->workers[record->worker];
    struct entry *entry = table_find(&history->table, record);
    if (!entry) {
        tally(history, record->task, -1);
        entry = table_add(&history->table, record);
        tally(history, record->task, +1);
    }
    if (is_void || worker->distrusted)
        strike(history, entry, is_void);
}

void history_strike_distrusted(struct history *history)
{
    for (size_t i = 0; i < history->table.count; i++)
        if (history->workers[history->table.entries[i].worker].distrusted)
            strike(history, &history->table.entries[i], false);
}

void history_take_symmetric(struct history *history, struct symmetric_counts counts)
{
    struct history_summary *summary = &history->summary;
    if (!history->symmetric_seen) {
        history->symmetric_seen = summary->has_symmetric = true;
        summary->symmetric = counts;
    } else if (counts.half_turn != summary->symmetric.half_turn ||
               counts.quarter_turn != summary->symmetric.quarter_turn) {
        summary->has_symmetric = false;
        summary->symmetric = (struct symmetric_counts){0};
    }
}

const struct history_summary *history_summary(const struct history *history)
{
    return &history->summary;
}

enum task_state history_state(const struct history *history, uint64_t task)
{
    return verdict_on(&history->table, task).state;
}

bool history_is_checked(const struct history *history, uint64_t task)
{
    return verdict_on(&history->table, task).checked;
}

static struct answer answer_of(const struct history *history, const struct entry *entry)
{
    const struct recorded_worker *worker = &history->workers[entry->worker];
    return (struct answer){entry->task, entry->subtotal, worker->host, worker->kernel,
                           entry->milliseconds / 1000.0};
}

size_t history_answers(const struct history *history, uint64_t task, struct answer *answers,
                       size_t room)
{
    const struct table *table = &history->table;
    const struct entry *first = table_next_standing(table, task, NULL);
    size_t count = 0;
    for (const struct entry *entry = NULL;
         first && count < room && (entry = table_next(table, task, entry));)
        if (!entry->struck || (!entry->is_void && entry->subtotal != first->subtotal))
            answers[count++] = answer_of(history, entry);
    return count;
}
