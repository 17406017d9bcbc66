#include "methods/halves/tasks.h"

#include "base/memory.h"

#include <stdlib.h>

enum { MAX_LINES = HALVES_MAX_N / 2 };

/* A left pattern, with all the right patterns that it goes with. */
struct bundle {
    uint64_t first; /* the number of pairs in earlier bundles */
    uint32_t left, rights;
};

struct halves_numbering {
    int n;
    /* All patterns, by their number of ones and then by falling rank. */
    uint32_t *patterns, end_of_class[MAX_LINES + 1], class_size[MAX_LINES + 1];
    struct bundle *bundles;
    size_t bundle_count;
    uint64_t pairs;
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

struct halves_numbering *halves_numbering_new(int n)
{
    struct halves_numbering *numbering = memory_zeroed(1, sizeof *numbering);
    if (!numbering)
        return NULL;
    uint32_t count = all_lines(n) + 1, filled[MAX_LINES + 1], *size = numbering->class_size;
    numbering->n = n;
    numbering->patterns = memory_zeroed(count, sizeof *numbering->patterns);
    numbering->bundles = memory_zeroed(count, sizeof *numbering->bundles);
    if (!numbering->patterns || !numbering->bundles) {
        halves_numbering_free(numbering);
        return NULL;
    }
    for (uint32_t pattern = 0; pattern < count; pattern++)
        size[__builtin_popcount(pattern)]++;
    for (uint32_t ones = 0, start = 0; ones <= MAX_LINES; start += size[ones++]) {
        filled[ones] = start;
        numbering->end_of_class[ones] = start + size[ones];
    }

    for (uint32_t rank = count; rank-- > 0;) {
        /* The patterns not yet filed are those whose key is no larger. */
        uint32_t left = pattern_of_rank(n, rank);
        if (n % 2 || rank % 2 == 0) {
            int class = right_class(n, left);
            uint32_t rights = numbering->end_of_class[class] - filled[class];
            numbering->bundles[numbering->bundle_count++] =
                (struct bundle){numbering->pairs, left, rights};
            numbering->pairs += rights;
        }
        for (uint32_t done = rank; rank % 2 == 0 && done < MIN(rank + 2, count); done++) {
            uint32_t pattern = pattern_of_rank(n, count > 1 ? done ^ 1 : done);
            numbering->patterns[filled[__builtin_popcount(pattern)]++] = pattern;
        }
    }
    return numbering;
}

void halves_numbering_free(struct halves_numbering *numbering)
{
    free(numbering->patterns);
    free(numbering->bundles);
    free(numbering);
}

uint64_t halves_task_count(const struct halves_numbering *numbering)
{
    return numbering->pairs << dividing_diagonals(numbering->n);
}

static const struct bundle *bundle_of(const struct halves_numbering *numbering, uint64_t pair)
{
    size_t low = 0, high = numbering->bundle_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(numbering->bundles[middle].first <= pair ? &low : &high) = middle;
    }
    return &numbering->bundles[low];
}

struct halves_task halves_task_at(const struct halves_numbering *numbering, uint64_t number)
{
    int dividers = dividing_diagonals(numbering->n);
    uint64_t pair = number >> dividers;
    const struct bundle *bundle = bundle_of(numbering, pair);
    uint32_t end = numbering->end_of_class[right_class(numbering->n, bundle->left)];
    return (struct halves_task){
        .left = bundle->left,
        .right = numbering->patterns[end - bundle->rights + (pair - bundle->first)],
        .part = (uint32_t)(number - (pair << dividers)),
    };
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
double halves_task_cost(const struct halves_numbering *numbering, uint64_t number)
{
    int n = numbering->n, lines = MAX(n / 2, 1);
    const struct bundle *bundle = bundle_of(numbering, number >> dividing_diagonals(n));
    double share = (double)bundle->rights / numbering->class_size[right_class(n, bundle->left)];
    struct halves_task task = halves_task_at(numbering, number);
    double left = lean_of(lines, task.left), right = lean_of(lines, task.right);
    double leaning = (left + right) * (left + right) + (left - right) * (left - right) / 2;
    double surplus = 2 * __builtin_popcount(task.left) - lines;
    double uneven = 1 + leaning / (lines * lines * lines) + 0.6 * surplus * surplus / lines;
    return (n % 2 ? 0.9 + 0.1 * share : 0.05 + 0.95 * share) / (uneven * uneven);
}
