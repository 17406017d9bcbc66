/* Splits one list on the bit where most pairs clash. Its words with the bit need meet only the
 * other list's words without it. Either way the bit is then dead: no pair can clash on it. The
 * words turn narrow once 32 bits are left alive, and the kernel takes over when a list is short. */
#include "methods/halves/partition.h"

#include "base/macros.h"

#include <assert.h>

enum {
    NARROW_WORDS = 1 << 16, /* longer lists stay wide, which bounds the pairs of a block */
    NARROW_BITS = 32,
    FEW_WORDS = 512, /* not worth splitting, even where they make several blocks */
    ALIGNMENT = 64,
};

/* A sampling walk solves the whole of a node that has no more pairs than this. */
#define SAMPLED_PAIRS 1e11

struct node {
    struct word_list lists[2];
    bool wide;
    uint64_t live;
    char *free; /* the scratch space from here on is this node's */
};

/* Makes an empty list with room for `count` words. False if there is no room. */
static bool new_list(const struct join *join, struct node *node, int side, size_t count)
{
    assert(node->free <= join->scratch_end);
    node->lists[side] = (struct word_list){.words = node->free};
    return count * word_bytes(node->wide) + JOIN_SLACK + ALIGNMENT <=
           (size_t)(join->scratch_end - node->free);
}

static void close_list(struct node *node, int side)
{
    size_t bytes = node->lists[side].count * word_bytes(node->wide) + JOIN_SLACK;
    node->free += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Moves the live high bits to dead low ones: with each shift the lowest, and others that fit. */
static uint32_t plan_folding(uint64_t live, struct folding *folding)
{
    uint32_t taken = (uint32_t)live;
    folding->moves = 0;
    folding->staying = taken;
    for (uint64_t high = live ^ taken; high;) {
        int shift = __builtin_ctzll(high) - __builtin_ctz(~taken);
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
    if (wide[0].count + wide[1].count > NARROW_WORDS ||
        __builtin_popcountll(node->live) > NARROW_BITS)
        return true;
    struct folding folding;
    node->live = plan_folding(node->live, &folding);
    node->wide = false;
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

/* The shorter list makes the blocks, from its end on. */
static bool count_in_blocks(struct join *join, const struct node *node)
{
    int side = node->lists[1].count < node->lists[0].count;
    const struct word_list *others = &node->lists[!side];
    for (struct word_list rest = node->lists[side], block; rest.count; rest.tied -= block.tied) {
        size_t count = MIN(rest.count, join->kernel->block);
        rest.count -= count;
        block =
            (struct word_list){(uint32_t *)rest.words + rest.count, count, MIN(rest.tied, count)};
        join->kernel->count_pairs(&block, others, (uint32_t)node->live, join->tables, join->pairs);
    }
    return pace(&join->walk->pacer, 2 * others->count + join->kernel->block);
}

/* The longer list, unless the other's share is much lower: that makes the branches uneven, and
 * uneven branches cost less. */
static int side_to_split(const struct word_list lists[2], const float share[2])
{
    int lower = share[1] < share[0];
    float favour = 1 + 4 * (share[!lower] - share[lower]);
    bool favoured = (float)lists[lower].count * favour * favour > (float)lists[!lower].count;
    return favoured ? lower : !lower;
}

/* Moves one list's words with the bit to the child, and gives it the other's words without. */
static bool split_off(struct join *join, struct node *node, int side, uint64_t bit,
                      struct node *child)
{
    node->live &= ~bit;
    *child = *node;
    struct word_list *own = &node->lists[side], *other = &node->lists[!side];
    if (!pace(&join->walk->pacer, own->count + other->count) ||
        !new_list(join, child, side, own->count))
        return false;
    join->kernel->split(own, bit, &child->lists[side], own, node->wide);
    close_list(child, side);
    if (!new_list(join, child, !side, other->count))
        return false;
    join->kernel->split(other, bit, NULL, &child->lists[!side], node->wide);
    close_list(child, !side);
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
        if (node->wide && !narrow_if_possible(join, node))
            return false;
        if (!node->live) {
            count_all(join, lists);
            break;
        }
        if (!node->wide && MIN(lists[0].count, lists[1].count) <= FEW_WORDS)
            return count_in_blocks(join, node);
        struct busy_bit busy = join->kernel->busiest(lists, node->live, node->wide);
        int side = side_to_split(lists, busy.share);
        bool large = (double)lists[0].count * (double)lists[1].count > SAMPLED_PAIRS;
        struct node child;
        if (!split_off(join, node, side, busy.bit, &child))
            return false;
        enum branches branches =
            large ? walk_pick(join->walk, busy.share[side], busy.share[!side]) : BOTH_BRANCHES;
        if (branches & FIRST_BRANCH && !join_node(join, &child))
            return false;
        if (!(branches & SECOND_BRANCH))
            break;
    }
    return true;
}

bool halves_join(struct join *join, const struct word_list lists[2])
{
    struct node root = {{lists[0], lists[1]}, true, UINT64_MAX, join->scratch};
    for (int side = 0; side < 2; side++) {
        const uint64_t *words = lists[side].words;
        uint64_t used = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < lists[side].count; i++)
            used |= words[i];
        root.live &= used;
    }
    join->pairs[0] = join->pairs[1] = join->pairs[2] = 0;
    return join_node(join, &root);
}
