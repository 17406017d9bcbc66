/* All answers that were ever given, found by task. Memory follows the number of answers, not of
 * tasks, so a thin shard of a huge plan is as cheap as a small plan. */
#ifndef LEDGER_HISTORY_TABLE_H
#define LEDGER_HISTORY_TABLE_H

#include "ledger/record.h"

struct entry {
    uint64_t subtotal;
    uint32_t task, milliseconds;
    uint32_t worker : 31, struck : 1;
    uint32_t next; /* in the same bucket: an index plus one */
};

/* Starts as {0}. */
struct table {
    struct entry *entries;
    size_t count, capacity;
    uint32_t *buckets;
    size_t bucket_count;
};

void table_free(struct table *table);

/* Entries may move. */
struct entry *table_add(struct table *table, const struct record *record);

/* The entry with the record's task, worker and subtotal, or NULL. */
struct entry *table_find(const struct table *table, const struct record *record);

/* Steps through a task's entries that are not struck out, oldest first, from NULL to NULL. */
struct entry *table_next_standing(const struct table *table, uint64_t task,
                                  const struct entry *previous);

struct record record_of_entry(const struct entry *entry);

#endif
