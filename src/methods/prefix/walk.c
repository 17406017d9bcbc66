#include "methods/prefix/walk.h"

#include "base/random.h"

uint32_t lowest_bits(uint32_t bits, int count)
{
    uint32_t rest = bits;
    for (int i = 0; i < count; i++)
        rest &= rest - 1;
    return bits ^ rest;
}

static inline void place_copies(const struct rules *rules, struct placement *placement,
                                struct square square)
{
    place_queen(placement, square);
    for (int copy = 1; copy < rules->copies; copy++) {
        square = turned(rules, square);
        place_queen(placement, square);
    }
}

static uint32_t rows_to_fill(const struct walk *walk, const struct walk_step *step)
{
    return walk->goal & ~step->placement.rows;
}

/* True if the step has reached the goal. */
static inline bool enter(const struct walk *walk, struct walk_step *step)
{
    uint32_t rows = rows_to_fill(walk, step);
    step->untried = rows ? open_squares(walk->rules, &step->placement, __builtin_ctz(rows)) : 0;
    return !rows;
}

void walk_start(struct walk *walk, const struct rules *rules, const struct placement *from,
                uint32_t goal)
{
    walk->rules = rules;
    walk->goal = goal;
    walk->height = 1;
    walk->begun = false;
    walk->path[0].placement = *from;
}

bool walk_next(struct walk *walk, struct pacer *pacer)
{
    bool reached = !walk->begun && enter(walk, walk->path);
    walk->begun = true;
    while (pace(pacer, WORK_PER_PLACEMENT) && !reached) {
        while (walk->height && !walk->path[walk->height - 1].untried)
            walk->height--;
        if (!walk->height)
            return false;
        struct walk_step *next = &walk->path[walk->height++], *step = next - 1;
        struct square square = {__builtin_ctz(rows_to_fill(walk, step)),
                                __builtin_ctz(step->untried)};
        step->untried &= step->untried - 1;
        next->placement = step->placement;
        place_copies(walk->rules, &next->placement, square);
        reached = enter(walk, next);
    }
    return !pacer->stopped;
}

uint64_t walk_skip(struct walk *walk, uint64_t most)
{
    if (walk->height < 2)
        return 0;
    struct walk_step *parent = &walk->path[walk->height - 2];
    uint32_t rows = rows_to_fill(walk, parent);
    uint64_t siblings = (uint64_t)__builtin_popcount(parent->untried);
    /* With more rows to fill, it takes a queen's copies to reach the goal, and some fall short. */
    if (rows & (rows - 1) || siblings > most)
        return 0;
    parent->untried = 0;
    return siblings;
}

double fill_at_random(const struct rules *rules, struct placement *placement, uint32_t goal,
                      uint64_t *random)
{
    double ways = 1;
    while (goal & ~placement->rows) {
        int row = __builtin_ctz(goal & ~placement->rows);
        uint32_t open = open_squares(rules, placement, row);
        if (!open)
            return 0;
        int choices = __builtin_popcount(open);
        open ^= lowest_bits(open, (int)random_below(random, (uint64_t)choices));
        place_copies(rules, placement, (struct square){row, __builtin_ctz(open)});
        ways *= choices;
    }
    return ways;
}
