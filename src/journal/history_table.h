/* All answers that were ever given, found by task. Memory follows the number of answers, not of
 * tasks, so a thin shard of a huge plan is as cheap as a small plan. */
#ifndef JOURNAL_HISTORY_TABLE_H
#define JOURNAL_HISTORY_TABLE_H

#include "journal/record.h"

struct entry {
    uint64_t subtotal;
    uint32_t task, milliseconds;
    uint32_t worker : 30;
    uint32_t struck : 1;  /* it does not stand: it is void, or its worker is distrusted */
    uint32_t is_void : 1; /* a recount has shown it wrong */
    uint32_t next;        /* in the same bucket: an index plus one */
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

/* The same for those that are not void and have another subtotal. A distrusted answer is among
 * them: distrust does not prove that the other side of a dispute was right. */
struct entry *table_next_rival(const struct table *table, uint64_t task, uint64_t subtotal,
                               const struct entry *previous);

/* The same for all of them. */
struct entry *table_next(const struct table *table, uint64_t task, const struct entry *previous);

struct record record_of_entry(const struct entry *entry);

#endif
