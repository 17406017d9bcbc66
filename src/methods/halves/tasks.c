#include "methods/halves/tasks.h"

#include "base/memory.h"

#include <string.h>

enum { MAX_LINES = HALVES_MAX_N / 2, MAX_CLASS = 12870 /* 16 choose 8 */ };

/* A left pattern, with all the right patterns that it goes with. */
struct bundle {
    uint64_t first; /* the number of pairs in earlier bundles */
    uint32_t left, rights;
};

struct numbering {
    int n;
    /* The patterns with each number of ones, by rising rank. */
    uint16_t classes[MAX_LINES + 1][MAX_CLASS];
    uint32_t class_size[MAX_LINES + 1];
    struct bundle bundles[1 << MAX_LINES];
    size_t bundle_count;
};

/* The patterns in rising order of key, each key followed by its complement. */
static uint32_t pattern_of_rank(int n, uint32_t rank)
{
    return rank & 1 ? (rank - 1) ^ all_lines(n) : rank;
}

static int right_class(int n, uint32_t left)
{
    return n / 2 - __builtin_popcount(left);
}

void *halves_splitter(struct plan *plan, const struct control *control, struct error *error)
{
    (void)control;
    struct numbering *numbering = memory_zeroed(1, sizeof *numbering);
    if (!numbering)
        return null_for_no_memory(error);
    int n = numbering->n = plan->problem->n;
    for (uint32_t rank = 0; rank <= all_lines(n); rank++) {
        uint32_t pattern = pattern_of_rank(n, rank);
        int ones = __builtin_popcount(pattern);
        numbering->classes[ones][numbering->class_size[ones]++] = (uint16_t)pattern;
    }
    uint32_t rights[MAX_LINES + 1]; /* of each class: those whose key is not above the left one's */
    memcpy(rights, numbering->class_size, sizeof rights);
    uint64_t pairs = 0;
    for (uint32_t rank = all_lines(n) + 1; rank-- > 0;) {
        uint32_t left = pattern_of_rank(n, rank);
        int class = right_class(n, left);
        while (spoke_key(n, numbering->classes[class][rights[class] - 1]) > spoke_key(n, left))
            rights[class]--;
        if (n % 2 || rank % 2 == 0) {
            numbering->bundles[numbering->bundle_count++] =
                (struct bundle){pairs, left, rights[class]};
            pairs += rights[class];
        }
    }
    plan->depth = n / 2;
    plan->tasks = pairs << dividing_diagonals(n);
    return numbering;
}

static const struct bundle *bundle_of(const struct numbering *numbering, uint64_t pair)
{
    size_t low = 0, high = numbering->bundle_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(numbering->bundles[middle].first <= pair ? &low : &high) = middle;
    }
    return &numbering->bundles[low];
}

static struct halves_task task_at(const struct numbering *numbering, uint64_t number)
{
    int dividers = dividing_diagonals(numbering->n);
    uint64_t pair = number >> dividers;
    const struct bundle *bundle = bundle_of(numbering, pair);
    const uint16_t *rights = numbering->classes[right_class(numbering->n, bundle->left)];
    return (struct halves_task){
        .left = bundle->left,
        .right = rights[bundle->rights - 1 - (pair - bundle->first)],
        .part = (uint32_t)(number - (pair << dividers)),
    };
}

void halves_seek(void *splitter, uint64_t number, struct task *task)
{
    struct halves_task halves = task_at(splitter, number);
    task->size = sizeof halves;
    memcpy(task->data, &halves, sizeof halves);
}

/* How far a pattern's ones lie outwards of the middle of the spoke, in half lines. */
static int lean_of(int lines, uint32_t pattern)
{
    int lean = 0;
    for (; pattern; pattern &= pattern - 1)
        lean += 2 * __builtin_ctz(pattern) + 1 - lines;
    return lean;
}

/* Fitted to timings at N = 20 to 24. Tasks are cheaper when their columns are unevenly spread, and
 * when a small left key rules out most upper and lower spokes, as it does right ones. */
double halves_task_cost(const void *splitter, uint64_t number)
{
    const struct numbering *numbering = splitter;
    int n = numbering->n, lines = MAX(n / 2, 1);
    const struct bundle *bundle = bundle_of(numbering, number >> dividing_diagonals(n));
    double share = (double)bundle->rights / numbering->class_size[right_class(n, bundle->left)];
    struct halves_task task = task_at(numbering, number);
    double left = lean_of(lines, task.left), right = lean_of(lines, task.right);
    double leaning = (left + right) * (left + right) + (left - right) * (left - right) / 2;
    double surplus = 2 * __builtin_popcount(task.left) - lines;
    double uneven = 1 + leaning / (lines * lines * lines) + 0.6 * surplus * surplus / lines;
    return (n % 2 ? 0.9 + 0.1 * share : 0.05 + 0.95 * share) / (uneven * uneven);
}
