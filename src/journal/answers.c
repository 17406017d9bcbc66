#include "journal/answers.h"

#include "base/random.h"
#include "system/alloc.h"

#include <assert.h>
#include <stdlib.h>

enum { NEIGHBOURS = 256, DENSE_TASKS_PER_ANSWER = 16 };

void answers_free(struct answers *answers)
{
    free(answers->entries);
    free(answers->buckets);
    free(answers->authors);
    free(answers->troubled);
    names_free(&answers->keys);
    names_free(&answers->hosts);
    names_free(&answers->kernels);
    names_free(&answers->distrusted);
    names_free(&answers->rival_totals);
    *answers = (struct answers){0};
}

uint32_t answers_key(struct answers *answers, const struct key *key)
{
    uint32_t index = names_number(&answers->keys, key->digits);
    COVER(answers->authors, answers->author_capacity, index);
    return index;
}

uint32_t answers_author(struct answers *answers, const struct key *key, const char *host,
                        const char *kernel, enum route route)
{
    uint32_t index = answers_key(answers, key);
    struct author *author = &answers->authors[index];
    if (!author->host) {
        author->host_number = names_number(&answers->hosts, host);
        author->host = answers->hosts.strings[author->host_number];
        author->kernel = names_intern(&answers->kernels, kernel);
        author->set = instruction_set_named(kernel);
        author->route = route;
    }
    return index;
}

/* Tasks come nearly in order, so neighbours get neighbouring buckets and stay in the cache. */
static uint32_t *bucket_of(const struct answers *answers, uint64_t task)
{
    if (answers->bucket_count >= answers->tasks)
        return &answers->buckets[task];
    uint64_t group = task / NEIGHBOURS;
    return &answers
                ->buckets[(random_next(&group) + task % NEIGHBOURS) & (answers->bucket_count - 1)];
}

void answers_prefetch(const struct answers *answers, uint64_t task)
{
    if (answers->count)
        __builtin_prefetch(bucket_of(answers, task));
}

/* Once a fair part of the tasks have answers, each task gets a bucket of its own for good. */
static void add_buckets(struct answers *answers)
{
    free(answers->buckets);
    answers->bucket_count = MAX(2 * answers->bucket_count, NEIGHBOURS);
    if (answers->tasks <= DENSE_TASKS_PER_ANSWER * answers->bucket_count)
        answers->bucket_count = answers->tasks;
    answers->buckets = alloc_zeroed(answers->bucket_count, sizeof *answers->buckets);
    for (size_t i = answers->count; i; i--) {
        uint32_t *bucket = bucket_of(answers, answers->entries[i - 1].task);
        answers->entries[i - 1].next = *bucket;
        *bucket = (uint32_t)i;
    }
}

void answers_add(struct answers *answers, const struct entry *entry)
{
    if (answers->count == UINT32_MAX) {
        note("the journal holds too many answers; count in shards, each with its own journal");
        exit(STATUS_SYSTEM);
    }
    assert(entry->task < answers->tasks);
    if (answers->count == answers->bucket_count && answers->bucket_count < answers->tasks)
        add_buckets(answers);
    RESERVE(answers->entries, answers->capacity, answers->count + 1);
    const struct stored_entry *first = NULL;
    bool was_troubled = false;
    uint32_t *link = bucket_of(answers, entry->task);
    for (; *link; link = &answers->entries[*link - 1].next) {
        const struct stored_entry *earlier = &answers->entries[*link - 1];
        if (earlier->task != entry->task)
            continue;
        if (earlier->author == entry->author && earlier->subtotal == entry->subtotal)
            return;
        first = first ? first : earlier;
        was_troubled |= earlier->subtotal != first->subtotal || earlier->subtotal == FAILED_CHECK;
    }
    bool is_trouble =
        entry->subtotal == FAILED_CHECK || (first && entry->subtotal != first->subtotal);
    if (is_trouble && !was_troubled) {
        RESERVE(answers->troubled, answers->troubled_capacity, answers->troubled_count + 1);
        answers->troubled[answers->troubled_count++] = entry->task;
    }
    answers->troubled_answers += is_trouble || was_troubled;
    answers->entries[answers->count++] = (struct stored_entry){
        entry->subtotal, entry->task, entry->milliseconds, entry->author & INT32_MAX, !first, 0};
    *link = (uint32_t)answers->count;
}

const struct stored_entry *answers_next(const struct answers *answers, uint64_t task,
                                        const struct stored_entry *previous)
{
    uint32_t link = previous                                  ? previous->next
                    : answers->count && task < answers->tasks ? *bucket_of(answers, task)
                                                              : 0;
    while (link && answers->entries[link - 1].task != task)
        link = answers->entries[link - 1].next;
    return link ? &answers->entries[link - 1] : NULL;
}
