#include "schedule/scheduler.h"

#include "system/alloc.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOBODY = -1, FITTEST = 2 * MOST_AVOIDED_HOSTS + 1, OWNER };
enum { LARGEST_BATCH = 4096, SMALLEST_BATCH_LIMIT = 64, ALL_BATCHES_LIMIT = 1 << 19 };

/* A position that has been dealt. It lives while a worker holds it or it is listed as spare. */
struct in_flight {
    uint64_t position;
    size_t queue;
    struct first_reply first;
    int holders, live_holders;
    double dealt;
    bool listed;
};

struct in_flight_list {
    struct in_flight **at;
    size_t count, capacity;
};

/* What a worker has been dealt and has not answered: the items from `head` on. */
struct backlog {
    struct in_flight_list items;
    size_t head, last_batch;
    double heard, head_since;
    bool lost;
};

struct scheduler {
    struct scheduler_setup setup;
    struct backlog *backlogs;
    struct queue *queues;
    int *strictness; /* by queue: the best fitness among the live workers */
    size_t queue_count, first_shared_queue;
    struct in_flight_list spare; /* items that another worker may take over */
    uint64_t waiting, answered;
    double typical_seconds, longest_seconds;
    uint64_t positions[LARGEST_BATCH];
};

static void append(struct in_flight_list *list, struct in_flight *item)
{
    alloc_require(
        memory_reserve(&list->at, &list->capacity, list->count + 1, sizeof(struct in_flight *)));
    list->at[list->count++] = item;
}

static void free_if_unused(struct in_flight *item)
{
    assert(0 <= item->live_holders && item->live_holders <= item->holders);
    if (!item->holders && !item->listed)
        free(item);
}

static bool is_answered(const struct in_flight *item)
{
    return item->first.worker != NOBODY;
}

static size_t load_of(const struct backlog *backlog)
{
    assert(backlog->head <= backlog->items.count);
    return backlog->items.count - backlog->head;
}

/* A queue stays with its owner, unless that is a suspect. Otherwise it avoids as many of its
 * errand's hosts as it can, and then suspects. */
static int fitness(const struct scheduler *scheduler, const struct queue *queue, int worker)
{
    bool sound = !scheduler->setup.suspect || !scheduler->setup.suspect[worker];
    if (queue->owner == worker && sound)
        return OWNER;
    const char *const *hosts = queue->errand.avoided_hosts;
    for (int avoided = 0; avoided < MOST_AVOIDED_HOSTS && hosts[avoided]; avoided++)
        if (strcmp(hosts[avoided], scheduler->setup.hosts[worker]) == 0)
            return 2 * avoided + sound;
    return FITTEST - !sound;
}

static bool may_take(const struct scheduler *scheduler, size_t queue, int worker)
{
    return fitness(scheduler, &scheduler->queues[queue], worker) >= scheduler->strictness[queue];
}

static void set_strictness(struct scheduler *scheduler)
{
    scheduler->first_shared_queue = scheduler->queue_count;
    for (size_t i = scheduler->queue_count; i--;) {
        const struct queue *queue = &scheduler->queues[i];
        bool has_owner = queue->owner != ANY_WORKER && !scheduler->backlogs[queue->owner].lost;
        int best = has_owner ? fitness(scheduler, queue, queue->owner) : 0;
        for (int worker = 0; best < FITTEST && worker < scheduler->setup.workers; worker++)
            if (!scheduler->backlogs[worker].lost)
                best = MAX(best, fitness(scheduler, queue, worker));
        scheduler->strictness[i] = best;
        if (best < OWNER)
            scheduler->first_shared_queue = i;
    }
}

struct scheduler *scheduler_new(const struct scheduler_setup *setup)
{
    struct scheduler *scheduler = alloc_zeroed(1, sizeof *scheduler);
    scheduler->setup = *setup;
    scheduler->backlogs = alloc_zeroed((size_t)setup->workers, sizeof *scheduler->backlogs);
    scheduler->queues = selection_queues(setup->selection, setup->schedule, setup->workers,
                                         &scheduler->queue_count);
    scheduler->strictness = alloc_zeroed(scheduler->queue_count, sizeof *scheduler->strictness);
    scheduler->waiting = setup->selection->size;
    set_strictness(scheduler);
    return scheduler;
}

static void release_head(struct backlog *backlog)
{
    assert(load_of(backlog) > 0);
    struct in_flight *item = backlog->items.at[backlog->head++];
    item->holders--;
    item->live_holders -= !backlog->lost;
    free_if_unused(item);
}

static void unlist(struct in_flight *item)
{
    item->listed = false;
    free_if_unused(item);
}

void scheduler_free(struct scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->spare.count; i++)
        unlist(scheduler->spare.at[i]);
    for (int worker = 0; worker < scheduler->setup.workers; worker++) {
        struct backlog *backlog = &scheduler->backlogs[worker];
        while (load_of(backlog))
            release_head(backlog);
        free(backlog->items.at);
    }
    free(scheduler->spare.at);
    free(scheduler->strictness);
    free(scheduler->queues);
    free(scheduler->backlogs);
    free(scheduler);
}

double scheduler_batch_seconds(int workers)
{
    return fmax(0.02, workers * 1e-4);
}

/* A static schedule has nothing to balance, so it need not hold back near the end. */
static uint64_t left_to_share(const struct scheduler *scheduler)
{
    return scheduler->setup.schedule == SCHEDULE_DYNAMIC ? scheduler->waiting : UINT64_MAX;
}

/* Batches grow as task times become known, and shrink with what is left. */
static size_t batch_limit(const struct scheduler *scheduler, const struct backlog *backlog,
                          uint64_t left)
{
    int workers = scheduler->setup.workers;
    double by_time = scheduler_batch_seconds(workers) / fmax(scheduler->typical_seconds, 1e-9);
    double by_memory =
        fmin(LARGEST_BATCH, fmax(SMALLEST_BATCH_LIMIT, ALL_BATCHES_LIMIT / (double)workers));
    double by_growth = scheduler->answered ? 2 * (double)backlog->last_batch : 1;
    double by_share = (double)left / (4.0 * workers);
    return (size_t)fmax(1, fmin(fmin(by_time, by_memory), fmin(by_growth, by_share)));
}

static void give(struct scheduler *scheduler, struct backlog *backlog, struct in_flight *item,
                 double now, struct batch *batch)
{
    assert(!backlog->lost && !is_answered(item) && batch->size < LARGEST_BATCH);
    if (!load_of(backlog))
        backlog->heard = backlog->head_since = now;
    item->holders++;
    item->live_holders++;
    item->dealt = now;
    append(&backlog->items, item);
    scheduler->positions[batch->size++] = item->position;
    batch->errand = &scheduler->queues[item->queue].errand;
}

/* From the back, because the first holder works from the front. */
static void deal_spare(struct scheduler *scheduler, int worker, double now, struct batch *batch)
{
    struct backlog *backlog = &scheduler->backlogs[worker];
    struct in_flight_list *spare = &scheduler->spare;
    size_t limit = batch_limit(scheduler, backlog, spare->count), queue = 0;
    int most_holders = load_of(backlog) ? 0 : 1;
    for (size_t i = spare->count; i-- && batch->size < limit;) {
        struct in_flight *item = spare->at[i];
        if (!is_answered(item)) {
            if (item->live_holders > most_holders || !may_take(scheduler, item->queue, worker) ||
                (batch->size && item->queue != queue))
                continue;
            queue = item->queue;
            give(scheduler, backlog, item, now, batch);
        }
        spare->at[i] = spare->at[--spare->count];
        unlist(item);
    }
}

static uint64_t span_of(const struct queue *queue)
{
    return queue->next < queue->end ? queue->end - queue->next : 0;
}

static int slowness(const struct queue *queue)
{
    return 2 * (queue->errand.route == ROUTE_PLAIN) + (queue->errand.avoided_kernels != 0);
}

/* Tasks that take many times as long must not be left for the end. */
static bool goes_before(const struct queue *queue, const struct queue *other)
{
    int order = slowness(queue) - slowness(other);
    return order ? order > 0 : span_of(queue) > span_of(other);
}

/* The worker's own, or else the most pressing that it may take. */
static struct queue *queue_for(const struct scheduler *scheduler, int worker)
{
    if (scheduler->setup.schedule != SCHEDULE_DYNAMIC && span_of(&scheduler->queues[worker]) &&
        may_take(scheduler, (size_t)worker, worker))
        return &scheduler->queues[worker];
    struct queue *best = NULL;
    for (size_t i = scheduler->first_shared_queue; i < scheduler->queue_count; i++) {
        struct queue *queue = &scheduler->queues[i];
        if (span_of(queue) && (!best || goes_before(queue, best)) && may_take(scheduler, i, worker))
            best = queue;
    }
    return best;
}

static void deal_waiting(struct scheduler *scheduler, int worker, double now, struct batch *batch)
{
    struct backlog *backlog = &scheduler->backlogs[worker];
    size_t limit = batch_limit(scheduler, backlog, left_to_share(scheduler));
    for (struct queue *queue;
         !batch->size && scheduler->waiting && (queue = queue_for(scheduler, worker));)
        for (; queue->next < queue->end && batch->size < limit; queue->next += queue->step) {
            if (!selection_wants(scheduler->setup.selection, queue->next))
                continue;
            struct in_flight *item = alloc_zeroed(1, sizeof *item);
            item->position = queue->next;
            item->queue = (size_t)(queue - scheduler->queues);
            item->first.worker = NOBODY;
            assert(scheduler->waiting > 0);
            scheduler->waiting--;
            give(scheduler, backlog, item, now, batch);
        }
}

bool scheduler_deal(struct scheduler *scheduler, int worker, double now, struct batch *batch)
{
    struct backlog *backlog = &scheduler->backlogs[worker];
    /* A second batch waits behind the first, except when it could keep a task from an idle rank. */
    size_t load = load_of(backlog);
    bool plenty = left_to_share(scheduler) >= (uint64_t)scheduler->setup.workers;
    if (backlog->lost || load > (plenty ? backlog->last_batch : 0))
        return false;
    if (backlog->head) {
        memmove(backlog->items.at, backlog->items.at + backlog->head,
                load * sizeof(struct in_flight *));
        backlog->items.count = load;
        backlog->head = 0;
    }
    *batch = (struct batch){.positions = scheduler->positions};
    deal_spare(scheduler, worker, now, batch);
    deal_waiting(scheduler, worker, now, batch);
    if (batch->size)
        backlog->last_batch = batch->size;
    return batch->size > 0;
}

static void set_lost(struct scheduler *scheduler, struct backlog *backlog, bool lost)
{
    if (backlog->lost == lost)
        return;
    backlog->lost = lost;
    for (size_t i = backlog->head; i < backlog->items.count; i++)
        backlog->items.at[i]->live_holders += lost ? -1 : 1;
    set_strictness(scheduler);
}

void scheduler_hear(struct scheduler *scheduler, int worker, double now)
{
    scheduler->backlogs[worker].heard = now;
    set_lost(scheduler, &scheduler->backlogs[worker], false);
}

static void offer(struct scheduler *scheduler, struct in_flight *item)
{
    if (!item->listed && !is_answered(item)) {
        item->listed = true;
        append(&scheduler->spare, item);
    }
}

enum reply_kind scheduler_accept(struct scheduler *scheduler, int worker, const struct reply *reply,
                                 double now, struct first_reply *first)
{
    struct backlog *backlog = &scheduler->backlogs[worker];
    size_t at = backlog->head;
    while (at < backlog->items.count && backlog->items.at[at]->position != reply->position)
        at++;
    if (at == backlog->items.count)
        return REPLY_IGNORED;
    /* Replies come in order, so those that this one has overtaken are lost. */
    for (; backlog->head < at; release_head(backlog))
        offer(scheduler, backlog->items.at[backlog->head]);

    struct in_flight *item = backlog->items.at[at];
    enum reply_kind kind =
        item->first.result.subtotal == reply->result.subtotal ? REPLY_AGREES : REPLY_DIFFERS;
    if (!is_answered(item)) {
        kind = REPLY_FIRST;
        item->first = (struct first_reply){worker, reply->result};
        double memory = fmin((double)++scheduler->answered, 32);
        assert(scheduler->answered + scheduler->waiting <= scheduler->setup.selection->size);
        scheduler->typical_seconds += (reply->seconds - scheduler->typical_seconds) / memory;
        scheduler->longest_seconds = fmax(scheduler->longest_seconds, reply->seconds);
    }
    *first = item->first;
    release_head(backlog);
    backlog->head_since = now;
    return kind;
}

/* Once nothing waits, idle workers help with tasks that are stuck behind a long one, and with a
 * task that takes far longer than any has before. */
static bool is_overdue(const struct scheduler *scheduler, const struct backlog *backlog, size_t at,
                       double now)
{
    const struct in_flight *item = backlog->items.at[at];
    if (item->live_holders != 1 || scheduler->queues[item->queue].owner != ANY_WORKER)
        return !item->live_holders;
    if (at > backlog->head)
        return now - item->dealt > 2 * scheduler_batch_seconds(scheduler->setup.workers);
    return scheduler->answered &&
           now - backlog->head_since > fmax(1, 3 * scheduler->longest_seconds);
}

void scheduler_review(struct scheduler *scheduler, double now)
{
    size_t kept = 0;
    for (size_t i = 0; i < scheduler->spare.count; i++) {
        struct in_flight *item = scheduler->spare.at[i];
        if (!is_answered(item) && !item->live_holders)
            scheduler->spare.at[kept++] = item;
        else
            unlist(item);
    }
    scheduler->spare.count = kept;
    for (int worker = 0; worker < scheduler->setup.workers; worker++) {
        struct backlog *backlog = &scheduler->backlogs[worker];
        if (load_of(backlog) && now - backlog->heard > SCHEDULER_SILENCE_SECONDS)
            set_lost(scheduler, backlog, true);
        if (!scheduler->setup.reissue || (scheduler->waiting && !backlog->lost))
            continue;
        for (size_t at = backlog->head; at < backlog->items.count; at++)
            if (is_overdue(scheduler, backlog, at, now))
                offer(scheduler, backlog->items.at[at]);
    }
}

void scheduler_give_up_on(struct scheduler *scheduler, int worker)
{
    set_lost(scheduler, &scheduler->backlogs[worker], true);
}

bool scheduler_is_lost(const struct scheduler *scheduler, int worker)
{
    return scheduler->backlogs[worker].lost;
}

bool scheduler_is_complete(const struct scheduler *scheduler)
{
    return scheduler->answered == scheduler->setup.selection->size;
}
