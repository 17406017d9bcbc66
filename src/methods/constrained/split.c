#include "methods/constrained/split.h"

#include "base/random.h"
#include "system/alloc.h"

#include <stdlib.h>

/* Task numbers depend on everything here. Work is in rough nanoseconds. */
enum {
    DEFAULT_TASK_WORK_BITS = 22,
    LEAST_TASK_WORK_BITS = 8,
    MAX_DEFAULT_DEPTH = 20,
    MOST_PROBING = 1000000,
    LEAST_PROBES = 32,
    PROBING_PART = 128,
};

/* A span of the node at `depth` on the tree's path, and its `tasks` numbers from `first` on. */
struct portion {
    int depth;
    struct span span;
    uint64_t first, tasks;
    uint64_t share; /* how many of them go to the span's first half; 0 until that is known */
};

/* More work than any cluster can do. */
static const uint64_t endless = UINT64_C(1) << 62;

/* Knuth's estimate: the work under a span if all nodes of a level were like one on a random path.
 * A huge tree shows itself within a few levels, which keeps this cheap on large boards. */
static uint64_t probe(struct tree *tree, struct span span, uint64_t *seed)
{
    int top = tree->depth;
    count128 nodes = 1, work = 0;
    while (span.size && work < endless && !tree->stopped) {
        uint64_t before = tree->work;
        nodes *= (unsigned)span.size;
        span = tree_descend_at_random(tree, span, seed);
        work += nodes * (tree->work - before);
    }
    tree_climb_to(tree, top);
    return (uint64_t)MIN(work, endless);
}

/* Probes for a small part of the time that the span seems to need, and a millisecond at most. */
static uint64_t estimate_work(struct tree *tree, struct span span, uint64_t seed)
{
    uint64_t start = tree->work, probes = 0, mean = 0, spent = 0;
    count128 sum = 0;
    while (span.size && mean < endless && !tree->stopped && spent < MOST_PROBING &&
           (probes < LEAST_PROBES || spent < mean / PROBING_PART)) {
        sum += probe(tree, span, &seed);
        mean = (uint64_t)(sum / ++probes);
        spent = tree->work - start;
    }
    return mean;
}

int split_choose_depth(struct tree *tree, int wish)
{
    int bits = 63 - __builtin_clzll(estimate_work(tree, tree_branches(tree), 0) | 1);
    int depth = wish == DEPTH_DEFAULT ? MIN(bits - DEFAULT_TASK_WORK_BITS, MAX_DEFAULT_DEPTH)
                                      : MIN(bits - LEAST_TASK_WORK_BITS, wish);
    return MAX(MIN(depth, tree->board.n), 0);
}

static struct span half_of(struct span span, bool second)
{
    int size = span.size / 2;
    return second ? (struct span){span.first + size, span.size - size}
                  : (struct span){span.first, size};
}

static uint64_t first_share(struct tree *tree, struct portion whole)
{
    if (whole.tasks == 2)
        return 1;
    uint64_t seed = random_next(&whole.first) + whole.tasks, work[2];
    for (int half = 0; half < 2; half++)
        work[half] = estimate_work(tree, half_of(whole.span, half), random_next(&seed));
    count128 both = (count128)work[0] + work[1] + 1;
    uint64_t share = (uint64_t)(((count128)whole.tasks * work[0] + both / 2) / both);
    return MAX(MIN(share, whole.tasks - 1), 1);
}

static struct portion half_with(struct portion whole, uint64_t number)
{
    bool second = number - whole.first >= whole.share;
    return (struct portion){.depth = whole.depth,
                            .span = half_of(whole.span, second),
                            .first = whole.first + (second ? whole.share : 0),
                            .tasks = second ? whole.tasks - whole.share : whole.share};
}

static struct portion *push(struct split *split, struct portion portion)
{
    RESERVE(split->portions, split->capacity, split->count + 1);
    split->portions[split->count] = portion;
    return &split->portions[split->count++];
}

bool split_find_task(struct split *split, struct tree *tree, uint64_t number, struct span *span)
{
    if (!split->count)
        push(split,
             (struct portion){.span = tree_branches(tree), .tasks = UINT64_C(1) << split->depth});
    struct portion *portion = &split->portions[split->count - 1];
    for (; split->count > 1 && number - portion->first >= portion->tasks; portion--)
        split->count--;
    tree_climb_to(tree, portion->depth);
    while (portion->tasks > 1 && portion->span.size && !tree->stopped)
        if (portion->span.size == 1) {
            tree_descend(tree, portion->span.first);
            portion->depth++;
            portion->span = tree_branches(tree);
        } else if (portion->share) {
            portion = push(split, half_with(*portion, number));
        } else {
            uint64_t share = first_share(tree, *portion);
            portion->share = tree->stopped ? 0 : share;
        }
    *span = portion->span;
    return number == portion->first && !tree->stopped;
}

void split_release(struct split *split)
{
    free(split->portions);
}
