/* Splits one list on the bit where most pairs clash. Its words with the bit need meet only the
 * other list's words without it. Either way the bit is then dead: no pair can clash on it. The
 * words turn narrow once 32 bits are left alive, and the kernel takes over when a list is short. */
#include "methods/halves/partition.h"

#include "base/macros.h"

#include <assert.h>

enum {
    SLICE = 1 << 16,        /* words between polls; a multiple of every vector's length */
    NARROW_WORDS = 1 << 16, /* longer lists stay wide, so that narrow ones need no slices */
    NARROW_BITS = 32,
    FEW_BLOCKS = 3, /* up to here, a split is judged by the blocks that it leaves */
    ALIGNMENT = 64,
};

/* A sampling walk solves the whole of a node that has no more pairs than this. */
#define SAMPLED_PAIRS 1e11

/* Costs, in the time that one word takes to meet a block. */
#define BLOCK_COST 250.0F
#define SPLIT_COST 80.0F
#define SPLIT_WORD_COST 0.12F

struct node {
    struct word_list lists[2];
    const struct list_loops *loops;
    uint64_t live;
    char *free; /* the scratch space from here on is this node's */
};

/* Makes an empty list with room for `count` words. False if there is no room. */
static bool new_list(const struct join *join, struct node *node, int side, size_t count)
{
    assert(node->free <= join->scratch_end);
    node->lists[side] = (struct word_list){.words = node->free};
    return count * node->loops->word_bytes + JOIN_SLACK + ALIGNMENT <=
           (size_t)(join->scratch_end - node->free);
}

static void close_list(struct node *node, int side)
{
    size_t bytes = node->lists[side].count * node->loops->word_bytes + JOIN_SLACK;
    node->free += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static struct word_list slice_of(const struct node *node, int side, size_t start, size_t most)
{
    const struct word_list *list = &node->lists[side];
    size_t count = MIN(most, list->count - start), after = list->count - start - count;
    return (struct word_list){(char *)list->words + start * node->loops->word_bytes, count,
                              list->tied > after ? MIN(list->tied - after, count) : 0};
}

/* Moves the live high bits to dead low ones, taking as many as possible with each shift. */
static uint32_t plan_folding(uint64_t live, struct folding *folding)
{
    uint32_t taken = (uint32_t)live;
    folding->moves = 0;
    folding->staying = taken;
    for (uint64_t high = live ^ taken; high;) {
        int best = 0;
        for (uint32_t holes = ~taken; holes; holes &= holes - 1) {
            int shift = __builtin_ctzll(high) - __builtin_ctz(holes);
            best = MAX(best, __builtin_popcount((uint32_t)(high >> shift) & ~taken) << 6 | shift);
        }
        int shift = best % 64;
        uint32_t moved = (uint32_t)(high >> shift) & ~taken;
        folding->shift[folding->moves] = (uint64_t)shift;
        folding->mask[folding->moves++] = moved;
        taken |= moved;
        high ^= (uint64_t)moved << shift;
    }
    return taken;
}

/* False if there is no room. */
static bool narrow_if_possible(struct join *join, struct node *node)
{
    const struct word_list wide[2] = {node->lists[0], node->lists[1]};
    if (wide[0].count + wide[1].count > NARROW_WORDS)
        return true;
    /* Bits also die when one list no longer has them, but finding those costs a pass. */
    int excess = __builtin_popcountll(node->live) - NARROW_BITS;
    bool few = MIN(wide[0].count, wide[1].count) <= join->kernel->block;
    if (excess == 1 || (excess > 1 && few))
        node->live &= node->loops->bits_in_use(&wide[0]) & node->loops->bits_in_use(&wide[1]);
    if (__builtin_popcountll(node->live) > NARROW_BITS)
        return true;
    struct folding folding;
    node->live = plan_folding(node->live, &folding);
    node->loops = &join->kernel->narrow;
    for (int side = 0; side < 2; side++) {
        if (!new_list(join, node, side, wide[side].count))
            return false;
        join->kernel->fold(node->lists[side].words, wide[side].words, wide[side].count, &folding);
        node->lists[side].count = wide[side].count;
        node->lists[side].tied = wide[side].tied;
        close_list(node, side);
    }
    return true;
}

static float cost_in_blocks(const struct join *join, float blocked, float scanned)
{
    int blocks = (int)(blocked / (float)join->kernel->block + 0.999F);
    return (float)blocks * (BLOCK_COST + scanned);
}

static float cost_unsplit(const struct join *join, float a, float b)
{
    float one_way = cost_in_blocks(join, a, b), other_way = cost_in_blocks(join, b, a);
    return MIN(one_way, other_way);
}

static bool count_in_blocks(struct join *join, const struct node *node)
{
    float a = (float)node->lists[0].count, b = (float)node->lists[1].count;
    int side = cost_in_blocks(join, b, a) < cost_in_blocks(join, a, b);
    const struct word_list *others = &node->lists[!side];
    uint32_t live = (uint32_t)node->live;
    for (size_t start = 0; start < node->lists[side].count; start += join->kernel->block) {
        struct word_list block = slice_of(node, side, start, join->kernel->block);
        join->kernel->count_pairs(&block, others, live, join->tables, join->pairs);
        if (!pace(&join->walk->pacer, 2 * others->count + join->kernel->block))
            return false;
    }
    return true;
}

/* The list to split, or -1 if the node is cheaper left whole. */
static int side_to_split(const struct join *join, const struct node *node,
                         const struct busy_bit *busy)
{
    float count[2] = {(float)node->lists[0].count, (float)node->lists[1].count};
    const float *share = busy->share;
    if (node->loops == &join->kernel->wide ||
        MIN(count[0], count[1]) > (float)(FEW_BLOCKS * join->kernel->block)) {
        /* The longer list, unless the other's share is much lower: that makes the branches uneven,
         * and uneven branches cost less. */
        int lower = share[1] < share[0];
        float favour = 1 + 4 * (share[!lower] - share[lower]);
        return count[lower] * favour * favour > count[!lower] ? lower : !lower;
    }
    float best = cost_unsplit(join, count[0], count[1]) - SPLIT_COST -
                 SPLIT_WORD_COST * (count[0] + count[1]);
    int choice = -1;
    for (int side = 0; side < 2; side++) {
        float with = count[side] * share[side], other = count[!side];
        float cost = cost_unsplit(join, with, other * (1 - share[!side])) +
                     cost_unsplit(join, count[side] - with, other);
        if (cost < best) {
            best = cost;
            choice = side;
        }
    }
    return choice;
}

/* Moves one list's words with the bit to the child, and gives it the other's words without. */
static bool split_off(struct join *join, struct node *node, int side, uint64_t bit,
                      struct node *child)
{
    node->live &= ~bit;
    *child = *node;
    struct word_list rest = {.words = node->lists[side].words};
    for (int turn = 0; turn < 2; turn++) {
        int from = side ^ turn;
        if (!new_list(join, child, from, node->lists[from].count))
            return false;
        for (size_t start = 0; start < node->lists[from].count; start += SLICE) {
            struct word_list slice = slice_of(node, from, start, SLICE);
            if (from == side)
                node->loops->split(&slice, bit, &child->lists[from], &rest);
            else
                node->loops->filter(&slice, bit, &child->lists[from]);
            if (!pace(&join->walk->pacer, slice.count))
                return false;
        }
        close_list(child, from);
    }
    node->lists[side] = rest;
    return true;
}

/* With no bit alive, every pair fits. */
static void count_all(struct join *join, const struct word_list lists[2])
{
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            join->pairs[i + j] += (uint64_t)(i ? lists[0].tied : lists[0].count - lists[0].tied) *
                                  (j ? lists[1].tied : lists[1].count - lists[1].tied);
}

static bool join_node(struct join *join, struct node *node)
{
    const struct word_list *lists = node->lists;
    while (lists[0].count && lists[1].count) {
        if (!node->live) {
            count_all(join, lists);
            break;
        }
        if (node->loops == &join->kernel->wide && !narrow_if_possible(join, node))
            return false;
        if (node->loops == &join->kernel->narrow &&
            (!node->live || MIN(lists[0].count, lists[1].count) <= join->kernel->block))
            return count_in_blocks(join, node);
        struct busy_bit busy = node->loops->busiest(lists, node->live);
        int side = side_to_split(join, node, &busy);
        if (side < 0)
            return count_in_blocks(join, node);

        bool large = (double)lists[0].count * (double)lists[1].count > SAMPLED_PAIRS;
        struct node child;
        if (!split_off(join, node, side, busy.bit, &child))
            return false;
        enum branches branches = BOTH_BRANCHES;
        if (large && join->walk->sampling)
            branches = walk_pick(join->walk, busy.share[side], busy.share[!side]);
        if (branches & FIRST_BRANCH && !join_node(join, &child))
            return false;
        if (!(branches & SECOND_BRANCH))
            break;
    }
    return true;
}

bool halves_join(struct join *join, const struct word_list lists[2])
{
    struct node root = {{lists[0], lists[1]}, &join->kernel->wide, UINT64_MAX, join->scratch};
    for (int side = 0; side < 2; side++) {
        uint64_t used = 0;
        for (size_t start = 0; start < lists[side].count; start += SLICE) {
            struct word_list slice = slice_of(&root, side, start, SLICE);
            used |= root.loops->bits_in_use(&slice);
            if (!pace(&join->walk->pacer, slice.count))
                return false;
        }
        root.live &= used;
    }
    join->pairs[0] = join->pairs[1] = join->pairs[2] = 0;
    return join_node(join, &root);
}
