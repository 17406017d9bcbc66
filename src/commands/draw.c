#include "commands/draw.h"

#include "base/random.h"
#include "system/alloc.h"

#include <math.h>
#include <stdlib.h>

struct draw draw_anew(const struct session *session, const struct history *history, double fraction,
                      struct shard shard)
{
    return (struct draw){starts_sum(&history->starts).next_number, session->seed,
                         (uint64_t)fmax(1, round(fraction * BILLION)), shard};
}

struct draw draw_choose(const struct session *session, const struct history *history,
                        double fraction, struct shard shard, bool *finished)
{
    struct draw draw = draw_anew(session, history, fraction, shard);
    *finished = starts_latest_draw(&history->starts, session->seed_given, &draw);
    return draw;
}

bool draw_has_answered(const struct draw *draw, const struct history *history, uint64_t task)
{
    FOR_EACH_ANSWER (entry, &history->answers, task) {
        uint32_t start = history->answers.authors[entry->author].start;
        if (start && entry->subtotal != FAILED_CHECK &&
            draws_are_equal(&history->starts.at[start - 1].draw, draw))
            return true;
    }
    return false;
}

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

enum candidacy { NO_CANDIDATE, AUDITED, UNAUDITED, ANSWERED };

/* Two counts that did the very same thing are no audit: they would repeat a fault of the program.
 */
static enum candidacy candidacy_of(const struct draw *draw, struct draw_pool pool, uint64_t task)
{
    struct standing standing = verdict_on(pool.verdict, task);
    if (draw_has_answered(draw, pool.history, task))
        return ANSWERED;
    if (standing.state != TASK_DONE)
        return standing.state == TASK_UNCONFIRMED ? UNAUDITED : NO_CANDIDATE;
    const struct side *side = &standing.side;
    bool two_ways = has_two_bits(side->routes) || has_two_bits(side->any_traits & KERNEL_TRAITS) ||
                    !pool.history->plan.method->kernels[SIMD_PORTABLE];
    return standing_is_thorough(&standing) || (side->independent && two_ways && !pool.thorough)
               ? AUDITED
               : UNAUDITED;
}

/* Takes the first candidates in a random order of the shard's tasks. More candidates, as from a
 * count that is still running, then change the choice only a little. */
uint64_t *draw_tasks(const struct draw *draw, struct draw_pool pool, uint64_t *count)
{
    uint64_t size = shard_size(draw->shard, pool.history->plan.tasks), found = 0;
    uint64_t *tasks = alloc_zeroed(*count, sizeof *tasks);
    int half_bits = 1;
    while (UINT64_C(1) << 2 * half_bits < size)
        half_bits++;
    enum candidacy least = pool.again ? AUDITED : UNAUDITED;
    for (uint64_t i = 0; least == AUDITED && i < size; i++)
        if (candidacy_of(draw, pool, draw->shard.index + i * draw->shard.of) == UNAUDITED)
            least = UNAUDITED;
    for (uint64_t i = 0; i < UINT64_C(1) << 2 * half_bits && found < *count; i++) {
        uint64_t place = permuted(i, half_bits, draw->seed);
        uint64_t task = draw->shard.index + place * draw->shard.of;
        if (place < size && candidacy_of(draw, pool, task) >= least)
            tasks[found++] = task;
    }
    qsort(tasks, found, sizeof *tasks, compare_numbers);
    *count = found;
    return tasks;
}

int compare_numbers(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}
