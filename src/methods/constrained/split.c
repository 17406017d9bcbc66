#include "methods/constrained/split.h"

#include "base/random.h"

/* Task numbers depend on everything here. Work is in rough nanoseconds. */
enum {
    DEFAULT_TASK_WORK_BITS = 22,
    LEAST_TASK_WORK_BITS = 8,
    MAX_DEFAULT_DEPTH = 20,
    MOST_PROBING = 1000000,
    LEAST_PROBES = 32,
    PROBING_PART = 128,
};

/* A node with so many tasks is worth trying to refute before it is cut up. */
enum { TASKS_WORTH_REFUTING = 32 };

/* A span of the node at `depth` on the tree's path, and its `tasks` numbers from `first` on. */
struct portion {
    int depth;
    struct branch_span span;
    uint64_t first, tasks;
    uint64_t share; /* how many of them go to the span's first half; 0 until that is known */
};

/* More work than any cluster can do. */
static const uint64_t endless = UINT64_C(1) << 62;

/* Knuth's estimate: the work under a span if all nodes of a level were like one on a random path.
 * A huge tree shows itself within a few levels, which keeps this cheap on large boards. */
static uint64_t probe(struct tree *tree, struct branch_span span, uint64_t *seed)
{
    int top = tree->depth;
    count128 nodes = 1, work = 0;
    while (span.size && work < endless && !tree->pacer.stopped) {
        uint64_t before = tree->work;
        nodes *= (unsigned)span.size;
        span = tree_descend_at_random(tree, span, seed);
        work += nodes * (tree->work - before);
    }
    tree_climb_to(tree, top);
    return (uint64_t)MIN(work, endless);
}

/* Probes for a small part of the time that the span seems to need, and a millisecond at most. */
static uint64_t estimate_work(struct tree *tree, struct branch_span span, uint64_t seed)
{
    uint64_t start = tree->work, probes = 0, mean = 0, spent = 0;
    count128 sum = 0;
    while (span.size && mean < endless && !tree->pacer.stopped && spent < MOST_PROBING &&
           (probes < LEAST_PROBES || spent < mean / PROBING_PART)) {
        sum += probe(tree, span, &seed);
        mean = (uint64_t)(sum / ++probes);
        spent = tree->work - start;
    }
    return mean;
}

int split_choose_depth(struct tree *tree, int wanted)
{
    int bits = 63 - __builtin_clzll(estimate_work(tree, tree_branches(tree), 0) | 1);
    int depth = wanted == DEPTH_DEFAULT ? MIN(bits - DEFAULT_TASK_WORK_BITS, MAX_DEFAULT_DEPTH)
                                        : MIN(bits - LEAST_TASK_WORK_BITS, wanted);
    return MAX(MIN(depth, tree->board.n), 0);
}

static struct branch_span half_of(struct branch_span span, bool second)
{
    int size = span.size / 2;
    return second ? (struct branch_span){span.first + size, span.size - size}
                  : (struct branch_span){span.first, size};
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

static bool is_refuted(struct tree *tree, const struct portion *portion)
{
    bool is_whole_node = portion->span.size == tree_branches(tree).size;
    return is_whole_node && portion->tasks >= TASKS_WORTH_REFUTING && tree_is_refuted(tree);
}

bool split_init(struct tree_split *split, struct tree *tree, int depth)
{
    /* Each portion has at most half the branches of the one before, or is at a deeper node. */
    size_t size = (size_t)tree->board.size, halvings = (size_t)(64 - __builtin_clzll(size | 1));
    *split = (struct tree_split){
        .portions = pool_aligned(&tree->pool, (size * halvings + 1) * sizeof *split->portions),
        .count = 1,
    };
    if (split->portions)
        *split->portions =
            (struct portion){.span = tree_branches(tree), .tasks = UINT64_C(1) << depth};
    return split->portions;
}

bool split_find_task(struct tree_split *split, struct tree *tree, uint64_t number,
                     struct branch_span *span)
{
    struct portion *portion = &split->portions[split->count - 1];
    for (; split->count > 1 && number - portion->first >= portion->tasks; portion--)
        split->count--;
    tree_climb_to(tree, portion->depth);
    while (portion->tasks > 1 && portion->span.size && !tree->pacer.stopped)
        if (portion->span.size == 1) {
            tree_descend(tree, portion->span.first);
            portion->depth++;
            portion->span = tree_branches(tree);
        } else if (portion->share) {
            portion[1] = half_with(*portion, number);
            portion = &split->portions[split->count++];
        } else if (is_refuted(tree, portion)) {
            portion->span.size = 0;
        } else {
            uint64_t share = first_share(tree, *portion);
            portion->share = tree->pacer.stopped ? 0 : share;
        }
    *span = portion->span;
    return number == portion->first && !tree->pacer.stopped;
}
