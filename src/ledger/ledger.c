#include "ledger/ledger.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOBODY = -1, ALL_WISHES = 2 };
enum { LARGEST_BATCH = 4096, SMALLEST_BATCH_LIMIT = 64, ALL_BATCHES_LIMIT = 1 << 19 };

/* A position that is out. It lives while a worker holds it or it is listed as spare. */
struct item {
    uint64_t position;
    size_t queue;
    struct first_reply first;
    int holders, live_holders;
    double dealt;
    bool listed;
};

struct item_list {
    struct item **at;
    size_t count, capacity;
};

/* What a worker has been dealt and has not answered: the items from `head` on. */
struct hand {
    struct item_list items;
    size_t head, last_batch;
    double heard, head_since;
    bool lost;
};

struct ledger {
    struct ledger_setup setup;
    struct hand *hands;
    struct queue *queues;
    int *strictness; /* by queue: how many of its wishes some live worker meets */
    bool needs_shunned;
    size_t queue_count, first_shared_queue;
    struct item_list spare; /* items that another worker may take over */
    uint64_t waiting, answered;
    double typical_seconds, longest_seconds;
    uint64_t positions[LARGEST_BATCH];
};

static void append(struct item_list *list, struct item *item)
{
    list->at = alloc_grown(list->at, &list->capacity, list->count + 1, sizeof(struct item *));
    list->at[list->count++] = item;
}

static void free_if_unused(struct item *item)
{
    if (!item->holders && !item->listed)
        free(item);
}

static bool is_answered(const struct item *item)
{
    return item->first.worker != NOBODY;
}

static size_t load_of(const struct hand *hand)
{
    return hand->items.count - hand->head;
}

/* A queue wishes to stay with its owner, or else to avoid one host and then another. */
static int wishes_met(const struct ledger *ledger, const struct queue *queue, int worker)
{
    if (queue->owner != ANY_WORKER)
        return queue->owner == worker ? ALL_WISHES : 0;
    int met = 0;
    while (met < ALL_WISHES && (!queue->avoid.hosts[met] ||
                                strcmp(queue->avoid.hosts[met], ledger->setup.hosts[worker]) != 0))
        met++;
    return met;
}

static bool may_take(const struct ledger *ledger, size_t queue, int worker)
{
    return wishes_met(ledger, &ledger->queues[queue], worker) >= ledger->strictness[queue];
}

static bool can_work(const struct ledger *ledger, int worker)
{
    const bool *shunned = ledger->setup.shunned;
    return !ledger->hands[worker].lost && (!shunned || !shunned[worker] || ledger->needs_shunned);
}

static void set_strictness(struct ledger *ledger)
{
    ledger->needs_shunned = false;
    int able = 0;
    while (able < ledger->setup.workers && !can_work(ledger, able))
        able++;
    ledger->needs_shunned = able == ledger->setup.workers;
    ledger->first_shared_queue = ledger->queue_count;
    for (size_t i = ledger->queue_count; i--;) {
        const struct queue *queue = &ledger->queues[i];
        bool kept = queue->owner != ANY_WORKER && can_work(ledger, queue->owner);
        int best = kept ? ALL_WISHES : 0;
        for (int worker = 0; best < ALL_WISHES && worker < ledger->setup.workers; worker++)
            if (can_work(ledger, worker))
                best = MAX(best, wishes_met(ledger, queue, worker));
        ledger->strictness[i] = best;
        if (!kept)
            ledger->first_shared_queue = i;
    }
}

struct ledger *ledger_new(const struct ledger_setup *setup)
{
    struct ledger *ledger = alloc_zeroed(1, sizeof *ledger);
    ledger->setup = *setup;
    ledger->hands = alloc_zeroed((size_t)setup->workers, sizeof *ledger->hands);
    ledger->queues =
        selection_queues(setup->selection, setup->schedule, setup->workers, &ledger->queue_count);
    ledger->strictness = alloc_zeroed(ledger->queue_count, sizeof *ledger->strictness);
    ledger->waiting = setup->selection->size;
    set_strictness(ledger);
    return ledger;
}

static void release_head(struct hand *hand)
{
    struct item *item = hand->items.at[hand->head++];
    item->holders--;
    item->live_holders -= !hand->lost;
    free_if_unused(item);
}

static void unlist(struct item *item)
{
    item->listed = false;
    free_if_unused(item);
}

void ledger_free(struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->spare.count; i++)
        unlist(ledger->spare.at[i]);
    for (int worker = 0; worker < ledger->setup.workers; worker++) {
        struct hand *hand = &ledger->hands[worker];
        while (load_of(hand))
            release_head(hand);
        free(hand->items.at);
    }
    free(ledger->spare.at);
    free(ledger->strictness);
    free(ledger->queues);
    free(ledger->hands);
    free(ledger);
}

double ledger_batch_seconds(int workers)
{
    return fmax(0.02, workers * 1e-4);
}

/* A static schedule has nothing to balance, so it need not hold back near the end. */
static uint64_t left_to_share(const struct ledger *ledger)
{
    return ledger->setup.schedule == SCHEDULE_DYNAMIC ? ledger->waiting : UINT64_MAX;
}

/* Batches grow as task times become known, and shrink with what is left. */
static size_t batch_limit(const struct ledger *ledger, const struct hand *hand, uint64_t left)
{
    int workers = ledger->setup.workers;
    double by_time = ledger_batch_seconds(workers) / fmax(ledger->typical_seconds, 1e-9);
    double by_memory =
        fmin(LARGEST_BATCH, fmax(SMALLEST_BATCH_LIMIT, ALL_BATCHES_LIMIT / (double)workers));
    double by_growth = ledger->answered ? 2 * (double)hand->last_batch : 1;
    double by_share = (double)left / (4.0 * workers);
    return (size_t)fmax(1, fmin(fmin(by_time, by_memory), fmin(by_growth, by_share)));
}

static void give(struct ledger *ledger, struct hand *hand, struct item *item, double now,
                 struct batch *batch)
{
    if (!load_of(hand))
        hand->heard = hand->head_since = now;
    item->holders++;
    item->live_holders++;
    item->dealt = now;
    append(&hand->items, item);
    ledger->positions[batch->size++] = item->position;
    batch->avoid_kernel = ledger->queues[item->queue].avoid.kernel;
}

/* From the back, because the first holder works from the front. */
static void deal_spare(struct ledger *ledger, int worker, double now, struct batch *batch)
{
    struct hand *hand = &ledger->hands[worker];
    struct item_list *spare = &ledger->spare;
    size_t limit = batch_limit(ledger, hand, spare->count), queue = 0;
    int most_holders = load_of(hand) ? 0 : 1;
    for (size_t i = spare->count; i-- && batch->size < limit;) {
        struct item *item = spare->at[i];
        if (!is_answered(item)) {
            if (item->live_holders > most_holders || !may_take(ledger, item->queue, worker) ||
                (batch->size && item->queue != queue))
                continue;
            queue = item->queue;
            give(ledger, hand, item, now, batch);
        }
        spare->at[i] = spare->at[--spare->count];
        unlist(item);
    }
}

static uint64_t span_of(const struct queue *queue)
{
    return queue->next < queue->end ? queue->end - queue->next : 0;
}

/* The worker's own, or else the longest that it may take. */
static struct queue *queue_for(const struct ledger *ledger, int worker)
{
    if (ledger->setup.schedule != SCHEDULE_DYNAMIC && span_of(&ledger->queues[worker]))
        return &ledger->queues[worker];
    struct queue *best = NULL;
    for (size_t i = ledger->first_shared_queue; i < ledger->queue_count; i++)
        if (span_of(&ledger->queues[i]) > (best ? span_of(best) : 0) && may_take(ledger, i, worker))
            best = &ledger->queues[i];
    return best;
}

static void deal_waiting(struct ledger *ledger, int worker, double now, struct batch *batch)
{
    struct hand *hand = &ledger->hands[worker];
    size_t limit = batch_limit(ledger, hand, left_to_share(ledger));
    for (struct queue *queue;
         !batch->size && ledger->waiting && (queue = queue_for(ledger, worker));)
        for (; queue->next < queue->end && batch->size < limit; queue->next += queue->step) {
            if (!selection_wants(ledger->setup.selection, queue->next))
                continue;
            struct item *item = alloc_zeroed(1, sizeof *item);
            item->position = queue->next;
            item->queue = (size_t)(queue - ledger->queues);
            item->first.worker = NOBODY;
            ledger->waiting--;
            give(ledger, hand, item, now, batch);
        }
}

bool ledger_deal(struct ledger *ledger, int worker, double now, struct batch *batch)
{
    struct hand *hand = &ledger->hands[worker];
    /* A second batch waits behind the first, except when it could keep a task from an idle rank. */
    size_t load = load_of(hand);
    bool plenty = left_to_share(ledger) >= (uint64_t)ledger->setup.workers;
    if (!can_work(ledger, worker) || load > (plenty ? hand->last_batch : 0))
        return false;
    if (hand->head) {
        memmove(hand->items.at, hand->items.at + hand->head, load * sizeof(struct item *));
        hand->items.count = load;
        hand->head = 0;
    }
    *batch = (struct batch){.positions = ledger->positions};
    deal_spare(ledger, worker, now, batch);
    deal_waiting(ledger, worker, now, batch);
    if (batch->size)
        hand->last_batch = batch->size;
    return batch->size > 0;
}

static void set_lost(struct ledger *ledger, struct hand *hand, bool lost)
{
    if (hand->lost == lost)
        return;
    hand->lost = lost;
    for (size_t i = hand->head; i < hand->items.count; i++)
        hand->items.at[i]->live_holders += lost ? -1 : 1;
    set_strictness(ledger);
}

void ledger_hear(struct ledger *ledger, int worker, double now)
{
    ledger->hands[worker].heard = now;
    set_lost(ledger, &ledger->hands[worker], false);
}

static void offer(struct ledger *ledger, struct item *item)
{
    if (!item->listed && !is_answered(item)) {
        item->listed = true;
        append(&ledger->spare, item);
    }
}

enum reply_kind ledger_accept(struct ledger *ledger, int worker, const struct reply *reply,
                              double now, struct first_reply *first)
{
    struct hand *hand = &ledger->hands[worker];
    size_t at = hand->head;
    while (at < hand->items.count && hand->items.at[at]->position != reply->position)
        at++;
    if (at == hand->items.count)
        return REPLY_IGNORED;
    /* Replies come in order, so those that this one has overtaken are lost. */
    for (; hand->head < at; release_head(hand))
        offer(ledger, hand->items.at[hand->head]);

    struct item *item = hand->items.at[at];
    enum reply_kind kind = item->first.count == reply->count ? REPLY_AGREES : REPLY_DIFFERS;
    if (!is_answered(item)) {
        kind = REPLY_FIRST;
        item->first = (struct first_reply){worker, reply->count};
        double memory = fmin((double)++ledger->answered, 32);
        ledger->typical_seconds += (reply->seconds - ledger->typical_seconds) / memory;
        ledger->longest_seconds = fmax(ledger->longest_seconds, reply->seconds);
    }
    *first = item->first;
    release_head(hand);
    hand->head_since = now;
    return kind;
}

/* Once nothing waits, idle workers help with tasks that are stuck behind a long one, and with a
 * task that takes far longer than any has before. */
static bool is_overdue(const struct ledger *ledger, const struct hand *hand, size_t at, double now)
{
    const struct item *item = hand->items.at[at];
    if (item->live_holders != 1 || ledger->queues[item->queue].owner != ANY_WORKER)
        return !item->live_holders;
    if (at > hand->head)
        return now - item->dealt > 2 * ledger_batch_seconds(ledger->setup.workers);
    return ledger->answered && now - hand->head_since > fmax(1, 3 * ledger->longest_seconds);
}

void ledger_review(struct ledger *ledger, double now)
{
    size_t kept = 0;
    for (size_t i = 0; i < ledger->spare.count; i++) {
        struct item *item = ledger->spare.at[i];
        if (!is_answered(item) && !item->live_holders)
            ledger->spare.at[kept++] = item;
        else
            unlist(item);
    }
    ledger->spare.count = kept;
    for (int worker = 0; worker < ledger->setup.workers; worker++) {
        struct hand *hand = &ledger->hands[worker];
        if (load_of(hand) && now - hand->heard > LEDGER_SILENCE_SECONDS)
            set_lost(ledger, hand, true);
        if (!ledger->setup.reissue || (ledger->waiting && !hand->lost))
            continue;
        for (size_t at = hand->head; at < hand->items.count; at++)
            if (is_overdue(ledger, hand, at, now))
                offer(ledger, hand->items.at[at]);
    }
}

void ledger_give_up_on(struct ledger *ledger, int worker)
{
    set_lost(ledger, &ledger->hands[worker], true);
}

bool ledger_is_lost(const struct ledger *ledger, int worker)
{
    return ledger->hands[worker].lost;
}

bool ledger_is_complete(const struct ledger *ledger)
{
    return ledger->answered == ledger->setup.selection->size;
}
