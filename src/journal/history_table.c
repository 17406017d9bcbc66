#include "journal/history_table.h"

#include "base/random.h"
#include "system/alloc.h"

#include <assert.h>
#include <stdlib.h>

enum { NEIGHBOURS = 256, DENSE_TASKS_PER_ANSWER = 16 };

void table_free(struct answer_table *table)
{
    free(table->entries);
    free(table->buckets);
    *table = (struct answer_table){0};
}

/* Tasks come nearly in order, so neighbours get neighbouring buckets and stay in the cache. */
static uint32_t *bucket_of(const struct answer_table *table, uint64_t task)
{
    if (table->bucket_count >= table->tasks)
        return &table->buckets[task];
    uint64_t group = task / NEIGHBOURS;
    return &table->buckets[(random_next(&group) + task % NEIGHBOURS) & (table->bucket_count - 1)];
}

void table_prefetch(const struct answer_table *table, uint64_t task)
{
    if (table->count)
        __builtin_prefetch(bucket_of(table, task));
}

/* Once a fair part of the tasks have answers, each task gets a bucket of its own for good. */
static void add_buckets(struct answer_table *table)
{
    free(table->buckets);
    table->bucket_count = MAX(2 * table->bucket_count, NEIGHBOURS);
    if (table->tasks <= DENSE_TASKS_PER_ANSWER * table->bucket_count)
        table->bucket_count = table->tasks;
    table->buckets = alloc_zeroed(table->bucket_count, sizeof *table->buckets);
    for (size_t i = table->count; i; i--) {
        uint32_t *bucket = bucket_of(table, table->entries[i - 1].task);
        table->entries[i - 1].next = *bucket;
        *bucket = (uint32_t)i;
    }
}

struct answer_entry *table_add(struct answer_table *table, const struct record *record)
{
    if (table->count == UINT32_MAX) {
        note("the journal holds too many answers; count in shards, each with its own journal");
        exit(STATUS_SYSTEM);
    }
    assert(record->task < table->tasks);
    if (table->count == table->bucket_count && table->bucket_count < table->tasks)
        add_buckets(table);
    RESERVE(table->entries, table->capacity, table->count + 1);
    uint32_t *link = bucket_of(table, record->task);
    while (*link)
        link = &table->entries[*link - 1].next;
    struct answer_entry *entry = &table->entries[table->count++];
    *entry = (struct answer_entry){.subtotal = record->subtotal,
                                   .task = record->task,
                                   .milliseconds = record->milliseconds,
                                   .worker = record->worker & (INT32_MAX >> 1)};
    *link = (uint32_t)table->count;
    return entry;
}

static uint32_t first_link(const struct answer_table *table, uint64_t task)
{
    return table->count && task < table->tasks ? *bucket_of(table, task) : 0;
}

struct answer_entry *table_next(const struct answer_table *table, uint64_t task,
                                const struct answer_entry *previous)
{
    uint32_t link = previous ? previous->next : first_link(table, task);
    while (link && table->entries[link - 1].task != task)
        link = table->entries[link - 1].next;
    return link ? &table->entries[link - 1] : NULL;
}

struct answer_entry *table_find(const struct answer_table *table, const struct record *record)
{
    struct answer_entry *entry = NULL;
    do
        entry = table_next(table, record->task, entry);
    while (entry && (entry->worker != record->worker || entry->subtotal != record->subtotal));
    return entry;
}

struct answer_entry *table_next_standing(const struct answer_table *table, uint64_t task,
                                         const struct answer_entry *previous)
{
    struct answer_entry *entry = table_next(table, task, previous);
    while (entry && entry->struck)
        entry = table_next(table, task, entry);
    return entry;
}

struct answer_entry *table_next_rival(const struct answer_table *table, uint64_t task,
                                      uint64_t subtotal, const struct answer_entry *previous)
{
    struct answer_entry *entry = table_next(table, task, previous);
    while (entry && (entry->is_void || entry->subtotal == subtotal))
        entry = table_next(table, task, entry);
    return entry;
}

struct record record_of_entry(const struct answer_entry *entry)
{
    return (struct record){entry->subtotal, entry->task, entry->worker, entry->milliseconds};
}
