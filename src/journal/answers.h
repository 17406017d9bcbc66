/* All that is known about the tasks of one plan: every answer that was ever given, who gave it, and
 * whom the user distrusts. Neither the order of these facts nor a repeat makes a difference. Memory
 * follows the number of answers, so a thin shard of a huge plan is as cheap as a small plan. */
#ifndef JOURNAL_ANSWERS_H
#define JOURNAL_ANSWERS_H

#include "journal/line.h"
#include "methods/method.h"
#include "system/names.h"

/* A failed self-check is kept as an answer with this subtotal, which no task can reach. */
#define FAILED_CHECK UINT64_MAX

struct answer {
    uint64_t task;
    struct task_result result; /* a journal keeps the subtotal alone */
    const char *host, *kernel;
    double seconds;
    enum route route;
};

/* One host with one kernel and one route, in one file. The format calls it a worker. */
struct author {
    const char *host, *kernel; /* NULL while only its key is known; equal names are one string */
    uint32_t host_number;
    enum instruction_set set; /* of the kernel */
    enum route route;
    uint32_t folder, start; /* where it is declared: a start's index plus one, or 0 for none */
    bool distrusted;        /* by its key, as formats 1 and 2 say it */
    bool own;               /* it works for this process */
};

struct stored_entry {
    uint64_t subtotal;
    uint32_t task, milliseconds;
    uint32_t author : 31;
    uint32_t is_first : 1; /* of its task */
    uint32_t next;         /* in the same bucket: an index plus one */
};

/* Starts as {0}. */
struct answers {
    uint64_t tasks; /* of the plan; to be set before the first answer */
    struct stored_entry *entries;
    size_t count, capacity;
    uint32_t *buckets;
    size_t bucket_count;

    struct names keys, hosts, kernels;
    struct author *authors; /* by the numbers of their keys */
    size_t author_capacity;

    /* The signs of error. */
    uint32_t *troubled; /* the tasks that have failed a self-check or have answers that differ */
    size_t troubled_count, troubled_capacity;
    struct names distrusted;   /* hosts */
    struct names rival_totals; /* of other methods, in decimal, that once differed from this one */
    uint64_t troubled_answers; /* goes up with each answer for a troubled task */
};

void answers_free(struct answers *answers);

/* Each returns the index of the author. The second keeps the names that a key was first given. */
uint32_t answers_key(struct answers *answers, const struct key *key);
uint32_t answers_author(struct answers *answers, const struct key *key, const char *host,
                        const char *kernel, enum route route);

/* Says that the task will be looked up soon. The tasks of a shard lie far apart. */
void answers_prefetch(const struct answers *answers, uint64_t task);

/* Stored entries may move. */
void answers_add(struct answers *answers, const struct entry *entry);

/* Steps through a task's answers, from NULL to NULL. */
const struct stored_entry *answers_next(const struct answers *answers, uint64_t task,
                                        const struct stored_entry *previous);

#define FOR_EACH_ANSWER(entry, answers, task)                                                      \
    for (const struct stored_entry *(entry) = answers_next(answers, task, NULL); entry;            \
         (entry) = answers_next(answers, task, entry))

#endif
