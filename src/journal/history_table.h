/* All answers that were ever given, found by task. Memory follows the number of answers, not of
 * tasks, so a thin shard of a huge plan is as cheap as a small plan. */
#ifndef JOURNAL_HISTORY_TABLE_H
#define JOURNAL_HISTORY_TABLE_H

#include "journal/record.h"

struct answer_entry {
    uint64_t subtotal;
    uint32_t task, milliseconds;
    uint32_t worker : 30;
    uint32_t struck : 1;  /* it does not stand: it is void, or its worker is distrusted */
    uint32_t is_void : 1; /* a recount has shown it wrong */
    uint32_t next;        /* in the same bucket: an index plus one */
};

/* A failed self-check is kept as a void answer with this subtotal. */
#define FAILED_CHECK_SUBTOTAL UINT64_MAX

static inline bool entry_is_failed_check(const struct answer_entry *entry)
{
    return entry->is_void && entry->subtotal == FAILED_CHECK_SUBTOTAL;
}

/* Starts as {0}. */
struct answer_table {
    uint64_t tasks; /* of the plan; to be set before the first answer */
    struct answer_entry *entries;
    size_t count, capacity;
    uint32_t *buckets;
    size_t bucket_count;
};

void table_free(struct answer_table *table);

/* Says that the task will be looked up soon. The tasks of a shard lie far apart. */
void table_prefetch(const struct answer_table *table, uint64_t task);

/* Entries may move. */
struct answer_entry *table_add(struct answer_table *table, const struct record *record);

/* The entry with the record's task, worker and subtotal, or NULL. */
struct answer_entry *table_find(const struct answer_table *table, const struct record *record);

/* Steps through a task's entries that are not struck out, oldest first, from NULL to NULL. */
struct answer_entry *table_next_standing(const struct answer_table *table, uint64_t task,
                                         const struct answer_entry *previous);

/* The same for those that are not void and have another subtotal. A distrusted answer is among
 * them: distrust does not prove that the other side of a dispute was right. */
struct answer_entry *table_next_rival(const struct answer_table *table, uint64_t task,
                                      uint64_t subtotal, const struct answer_entry *previous);

/* The same for all of them. */
struct answer_entry *table_next(const struct answer_table *table, uint64_t task,
                                const struct answer_entry *previous);

struct record record_of_entry(const struct answer_entry *entry);

#endif
