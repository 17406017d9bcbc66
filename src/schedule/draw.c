#include "schedule/draw.h"

#include "base/random.h"
#include "system/alloc.h"

#include <stdlib.h>

/* A seeded permutation of the numbers below 2^(2 * half_bits): a Feistel network. */
static uint64_t permuted(uint64_t number, int half_bits, uint64_t seed)
{
    uint64_t mask = (UINT64_C(1) << half_bits) - 1, left = number >> half_bits;
    uint64_t right = number & mask;
    for (int round = 0; round < 4; round++) {
        uint64_t state = random_next(&seed) + right;
        uint64_t mixed = left ^ (random_next(&state) & mask);
        left = right;
        right = mixed;
    }
    return left << half_bits | right;
}

static bool is_candidate(const struct history *history, const struct draw *draw, uint64_t task,
                         bool checked_too)
{
    enum task_state state = history_state(history, task);
    if (state == TASK_DISPUTED)
        return history_answered_in(history, task, draw);
    return state == TASK_DONE && (checked_too || !history_is_checked_without(history, task, draw));
}

/* Takes the first candidates in a random order of all tasks. More candidates, as from a count that
 * is still running, then change the choice only a little. */
uint64_t *draw_tasks(const struct history *history, const struct draw *draw, uint64_t *count)
{
    int half_bits = 1;
    while (UINT64_C(1) << 2 * half_bits < history_summary(history)->plan->tasks)
        half_bits++;
    uint64_t *tasks = alloc_zeroed(*count, sizeof *tasks), found = 0;
    for (int pass = 0; pass < 2 && !found; pass++)
        for (uint64_t i = 0; i < UINT64_C(1) << 2 * half_bits && found < *count; i++) {
            uint64_t task = permuted(i, half_bits, draw->seed);
            if (is_candidate(history, draw, task, pass > 0))
                tasks[found++] = task;
        }
    qsort(tasks, found, sizeof *tasks, compare_tasks);
    *count = found;
    return tasks;
}

void draw_numbers(uint64_t *numbers, size_t count, size_t kept, uint64_t seed)
{
    for (size_t i = 0, taken = 0; taken < kept; i++)
        if (random_below(&seed, count - i) < kept - taken)
            numbers[taken++] = numbers[i];
}
