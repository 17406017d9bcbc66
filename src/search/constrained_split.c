#include "search/constrained_split.h"

#include "base/alloc.h"
#include "base/random.h"

/* Task numbers depend on everything here. Work is in rough nanoseconds. */
enum {
    DEFAULT_TASK_WORK_BITS = 22,
    LEAST_TASK_WORK_BITS = 8,
    MAX_DEFAULT_DEPTH = 20,
    MOST_PROBING = 300000,
    LEAST_PROBES = 16,
    PROBING_PART = 256,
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

/* Probes for a small part of the time that the span seems to need. */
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

static uint64_t first_share(struct tree *tree, const struct span halves[2], struct cut cut)
{
    if (cut.tasks == 2)
        return 1;
    uint64_t seed = random_next(&cut.first) + cut.tasks, work[2];
    for (int half = 0; half < 2; half++)
        work[half] = estimate_work(tree, halves[half], random_next(&seed));
    count128 both = (count128)work[0] + work[1] + 1;
    uint64_t share = (uint64_t)(((count128)cut.tasks * work[0] + both / 2) / both);
    return MAX(MIN(share, cut.tasks - 1), 1);
}

bool split_find_task(struct split *split, struct tree *tree, uint64_t number, struct span *span)
{
    struct cut cut = {.tasks = UINT64_C(1) << split->depth};
    *span = tree_branches(tree);
    for (int step = 0; cut.tasks > 1; step++) {
        for (; span->size == 1 && !tree->stopped; *span = tree_branches(tree))
            tree_descend(tree, span->first);
        if (span->size < 2)
            break;
        int size = span->size / 2;
        struct span halves[2] = {{span->first, size}, {span->first + size, span->size - size}};
        struct cut *kept = &split->cuts[step % SPLIT_CUTS_KEPT];
        bool known = kept->first == cut.first && kept->tasks == cut.tasks;
        cut.share = known ? kept->share : first_share(tree, halves, cut);
        if (tree->stopped)
            break;
        *kept = cut;
        bool second = number - cut.first >= cut.share;
        *span = halves[second];
        cut.first += second ? cut.share : 0;
        cut.tasks = second ? cut.tasks - cut.share : cut.share;
    }
    return number == cut.first && !tree->stopped;
}
