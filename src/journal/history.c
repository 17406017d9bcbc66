#include "journal/history_facts.h"

#include "system/alloc.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void index_list_add(struct index_list *list, uint32_t index)
{
    RESERVE(list->at, list->capacity, list->count + 1);
    list->at[list->count++] = index;
}

struct history *history_new(void)
{
    struct history *history = alloc_zeroed(1, sizeof *history);
    history->summary.shard = WHOLE_PLAN;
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
    free(history->once_disputed.at);
    for (size_t i = 0; i < history->symmetric_count; i++)
        free(history->symmetric[i].workers.at);
    free(history->symmetric);
    for (uint32_t i = 0; i < history->start_keys.count; i++)
        free(history->starts[i].distrusted.at);
    free(history->starts);
    free(history->workers);
    free(history->files);
    struct names *const names[] = {
        &history->worker_keys, &history->start_keys, &history->file_identities, &history->hosts,
        &history->kernels,     &history->folders,    &history->versions,        &history->cpus,
    };
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        names_free(names[i]);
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
    history->table.tasks = history->plan.tasks;
    return true;
}

uint32_t history_take_key(struct history *history, const struct key *key)
{
    uint32_t index = names_number(&history->worker_keys, key->digits);
    COVER(history->workers, history->worker_capacity, index);
    return index;
}

uint32_t history_take_worker(struct history *history, uint32_t start, const struct key *key,
                             const char *host, const char *kernel)
{
    uint32_t index = history_take_key(history, key);
    struct recorded_worker *worker = &history->workers[index];
    if (!worker->host) {
        worker->kernel = names_intern(&history->kernels, kernel);
        worker->host_number = names_number(&history->hosts, host);
        worker->host = history->hosts.strings[worker->host_number];
        worker->start = start;
    }
    if (start_is_later(&history->starts[worker->start].start, &history->starts[start].start))
        worker->start = start;
    return index;
}

static bool are_independent(const struct history *history, const struct answer_entry *first,
                            const struct answer_entry *second)
{
    const struct recorded_worker *a = &history->workers[first->worker],
                                 *b = &history->workers[second->worker];
    return a->host != b->host || a->kernel != b->kernel;
}

struct task_standing {
    enum task_state state;
    bool checked;
    const struct answer_entry *first;
};

static struct task_standing standing_of(const struct history *history, uint64_t task)
{
    const struct answer_entry *first = table_next_standing(&history->table, task, NULL);
    if (!first)
        return (struct task_standing){.state = TASK_MISSING};
    bool checked = false;
    for (const struct answer_entry *entry = NULL;
         (entry = table_next(&history->table, task, entry));) {
        if (!entry->is_void && entry->subtotal != first->subtotal)
            return (struct task_standing){.state = TASK_DISPUTED};
        checked |= !entry->struck && are_independent(history, first, entry);
    }
    return (struct task_standing){TASK_DONE, checked, first};
}

static bool another_host_contradicts(const struct history *history,
                                     const struct answer_entry *wrong)
{
    for (const struct answer_entry *other = NULL;
         (other = table_next(&history->table, wrong->task, other));)
        if (other->subtotal != wrong->subtotal &&
            history->workers[other->worker].host != history->workers[wrong->worker].host)
            return true;
    return false;
}

/* Adds a task's part of all running sums (+1), or takes it out (-1) before the task changes. */
static void account_for(struct history *history, uint32_t task, int sign)
{
    struct history_summary *summary = &history->summary;
    struct task_standing standing = standing_of(history, task);
    uint64_t one = (uint64_t)sign;
    for (const struct answer_entry *entry = NULL;
         (entry = table_next(&history->table, task, entry));) {
        struct recorded_worker *worker = &history->workers[entry->worker];
        worker->standing += one * !entry->struck;
        worker->unchecked += one * (!entry->struck && !standing.checked);
        worker->wrong += one * entry->is_void;
        worker->refuted += one * (entry->is_void && another_host_contradicts(history, entry));
    }
    if (standing.state == TASK_DISPUTED) {
        summary->disputed += one;
        if (sign > 0)
            index_list_add(&history->once_disputed, task);
    } else if (standing.state == TASK_DONE) {
        summary->done += one;
        summary->checked += one * standing.checked;
        summary->subtotal += (count128)sign * standing.first->subtotal;
        history->task_milliseconds += one * standing.first->milliseconds;
        summary->task_seconds = (double)history->task_milliseconds / 1000;
    }
    assert(summary->checked <= summary->done &&
           summary->done + summary->disputed <= history->plan.tasks);
}

void history_take_answer(struct history *history, const struct record *record, bool is_void)
{
    struct answer_entry *entry = NULL;
    if (table_next(&history->table, record->task, NULL)) {
        account_for(history, record->task, -1);
        entry = table_find(&history->table, record);
    }
    if (!entry)
        entry = table_add(&history->table, record);
    if (is_void)
        entry->is_void = true;
    if (is_void || history->workers[record->worker].distrusted)
        entry->struck = true;
    account_for(history, record->task, +1);
}

void history_take_distrust(struct history *history, uint32_t start, uint32_t worker)
{
    index_list_add(&history->starts[start].distrusted, worker);
    history->strike_pending |= history->workers[worker].standing > 0;
    history->workers[worker].distrusted = history->has_distrust = true;
}

void history_take_symmetric(struct history *history, struct symmetric_record record)
{
    RESERVE(history->symmetric, history->symmetric_capacity, history->symmetric_count + 1);
    history->symmetric[history->symmetric_count++] = record;
}

/* A record that names no worker may be the work of any host. */
static bool symmetric_stands(const struct history *history, const struct symmetric_record *record)
{
    for (size_t i = 0; i < record->workers.count; i++)
        if (history->workers[record->workers.at[i]].distrusted)
            return false;
    return record->workers.count || !history->has_distrust;
}

static void sum_symmetric(struct history *history)
{
    struct history_summary *summary = &history->summary;
    const struct symmetric_counts *first = NULL;
    bool agree = true, audited = false;
    for (size_t i = 0; i < history->symmetric_count; i++) {
        const struct symmetric_record *record = &history->symmetric[i];
        if (!symmetric_stands(history, record))
            continue;
        first = first ? first : &record->counts;
        agree &= symmetric_counts_agree(*first, record->counts);
        audited |= history->starts[record->start].start.audit;
    }
    summary->has_symmetric = first && agree;
    summary->symmetric_audited = summary->has_symmetric && audited;
    summary->symmetric = summary->has_symmetric ? *first : (struct symmetric_counts){0};
}

void history_apply_distrust(struct history *history)
{
    for (size_t i = 0; history->strike_pending && i < history->table.count; i++) {
        struct answer_entry *entry = &history->table.entries[i];
        if (entry->struck || !history->workers[entry->worker].distrusted)
            continue;
        account_for(history, entry->task, -1);
        entry->struck = true;
        account_for(history, entry->task, +1);
    }
    history->strike_pending = false;
    sum_symmetric(history);
}

const struct history_summary *history_summary(const struct history *history)
{
    return &history->summary;
}

enum task_state history_state(const struct history *history, uint64_t task)
{
    return standing_of(history, task).state;
}

static const struct recorded_start *start_of(const struct history *history,
                                             const struct answer_entry *entry)
{
    return &history->starts[history->workers[entry->worker].start];
}

bool history_is_checked_without(const struct history *history, uint64_t task,
                                const struct draw *draw)
{
    const struct answer_entry *first = NULL;
    for (const struct answer_entry *entry = NULL;
         (entry = table_next_standing(&history->table, task, entry));) {
        if (draws_are_equal(&start_of(history, entry)->draw, draw))
            continue;
        first = first ? first : entry;
        if (are_independent(history, first, entry))
            return true;
    }
    return false;
}

bool history_answered_in(const struct history *history, uint64_t task, const struct draw *draw)
{
    const struct answer_entry *entry = NULL;
    do
        entry = table_next(&history->table, task, entry);
    while (entry && (entry_is_failed_check(entry) ||
                     !draws_are_equal(&start_of(history, entry)->draw, draw)));
    return entry;
}

size_t history_answers(const struct history *history, uint64_t task, struct answer *answers,
                       size_t room)
{
    const struct answer_table *table = &history->table;
    const struct answer_entry *first = table_next_standing(table, task, NULL);
    size_t count = 0;
    for (const struct answer_entry *entry = NULL;
         first && count < room && (entry = table_next(table, task, entry));) {
        const struct recorded_worker *worker = &history->workers[entry->worker];
        if (!entry->struck || (!entry->is_void && entry->subtotal != first->subtotal))
            answers[count++] = (struct answer){task,
                                               {.subtotal = entry->subtotal},
                                               worker->host,
                                               worker->kernel,
                                               entry->milliseconds / 1000.0};
    }
    return count;
}

struct shard_sum *history_sum_by_shard(const struct history *history, uint64_t shards)
{
    struct shard_sum *sums = alloc_zeroed(shards, sizeof *sums);
    for (size_t i = 0; i < history->table.count; i++) {
        const struct answer_entry *entry = &history->table.entries[i];
        /* Each task is taken at its last entry. */
        if (table_next(&history->table, entry->task, entry))
            continue;
        struct task_standing standing = standing_of(history, entry->task);
        struct shard_sum *sum = &sums[entry->task % shards];
        sum->disputed += standing.state == TASK_DISPUTED;
        sum->done += standing.state == TASK_DONE;
        sum->subtotal += standing.state == TASK_DONE ? standing.first->subtotal : 0;
    }
    return sums;
}

int compare_tasks(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

uint64_t *history_disputed_tasks(const struct history *history)
{
    const struct index_list *candidates = &history->once_disputed;
    uint64_t *tasks = alloc_zeroed(candidates->count, sizeof *tasks);
    for (size_t i = 0; i < candidates->count; i++)
        tasks[i] = candidates->at[i];
    qsort(tasks, candidates->count, sizeof *tasks, compare_tasks);
    size_t count = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if ((!count || tasks[i] != tasks[count - 1]) &&
            history_state(history, tasks[i]) == TASK_DISPUTED)
            tasks[count++] = tasks[i];
    assert(count == history->summary.disputed);
    return tasks;
}

const char *history_folder_of(const struct history *history, uint64_t task)
{
    const struct answer_entry *entry = table_next(&history->table, task, NULL);
    return entry ? start_of(history, entry)->folder : NULL;
}
