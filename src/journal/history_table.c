#include "journal/history_table.h"

#include "base/random.h"
#include "system/alloc.h"

#include <stdlib.h>

enum { NEIGHBOURS = 256 };

void table_free(struct table *table)
{
    free(table->entries);
    free(table->buckets);
    *table = (struct table){0};
}

/* Tasks come nearly in order, so neighbours get neighbouring buckets and stay in the cache. */
static uint32_t *bucket_of(const struct table *table, uint64_t task)
{
    uint64_t group = task / NEIGHBOURS;
    return &table->buckets[(random_next(&group) + task % NEIGHBOURS) & (table->bucket_count - 1)];
}

static void double_buckets(struct table *table)
{
    free(table->buckets);
    table->bucket_count = MAX(2 * table->bucket_count, NEIGHBOURS);
    table->buckets = alloc_zeroed(table->bucket_count, sizeof *table->buckets);
    for (size_t i = table->count; i; i--) {
        uint32_t *bucket = bucket_of(table, table->entries[i - 1].task);
        table->entries[i - 1].next = *bucket;
        *bucket = (uint32_t)i;
    }
}

struct entry *table_add(struct table *table, const struct record *record)
{
    if (table->count == UINT32_MAX) {
        note("the journal holds too many answers; count in shards, each with its own journal");
        exit(STATUS_SYSTEM);
    }
    if (table->count == table->bucket_count)
        double_buckets(table);
    RESERVE(table->entries, table->capacity, table->count + 1);
    uint32_t *link = bucket_of(table, record->task);
    while (*link)
        link = &table->entries[*link - 1].next;
    struct entry *entry = &table->entries[table->count++];
    *entry = (struct entry){.subtotal = record->subtotal,
                            .task = record->task,
                            .milliseconds = record->milliseconds,
                            .worker = record->worker & (INT32_MAX >> 1)};
    *link = (uint32_t)table->count;
    return entry;
}

struct entry *table_next(const struct table *table, uint64_t task, const struct entry *previous)
{
    uint32_t link = previous ? previous->next : table->count ? *bucket_of(table, task) : 0;
    while (link && table->entries[link - 1].task != task)
        link = table->entries[link - 1].next;
    return link ? &table->entries[link - 1] : NULL;
}

struct entry *table_find(const struct table *table, const struct record *record)
{
    struct entry *entry = NULL;
    do
        entry = table_next(table, record->task, entry);
    while (entry && (entry->worker != record->worker || entry->subtotal != record->subtotal));
    return entry;
}

struct entry *table_next_standing(const struct table *table, uint64_t task,
                                  const struct entry *previous)
{
    struct entry *entry = table_next(table, task, previous);
    while (entry && entry->struck)
        entry = table_next(table, task, entry);
    return entry;
}

struct entry *table_next_rival(const struct table *table, uint64_t task, uint64_t subtotal,
                               const struct entry *previous)
{
    struct entry *entry = table_next(table, task, previous);
    while (entry && (entry->is_void || entry->subtotal == subtotal))
        entry = table_next(table, task, entry);
    return entry;
}

struct record record_of_entry(const struct entry *entry)
{
    return (struct record){entry->subtotal, entry->task, entry->worker, entry->milliseconds};
}
