#include "problem/sparse_set.h"

#include "base/memory.h"

enum { HIGHEST_BIT = 23 };

bool sparse_set_add(struct sparse_set *set, int n, int row, int column)
{
    if (!set->nodes) {
        set->count = set->capacity = (size_t)n;
        set->nodes = memory_zeroed(set->count, sizeof *set->nodes);
    }
    if (!set->nodes || set->count == UINT32_MAX ||
        (set->nodes[row].key && !TRY_RESERVE(set->nodes, set->capacity, set->count + 1)))
        return false;
    uint32_t key = (uint32_t)column + 1;
    struct sparse_node *node = &set->nodes[row];
    for (int bit = HIGHEST_BIT; node->key && node->key != key; bit--) {
        uint32_t larger = MAX(key, node->key), *child = &node->child[larger >> bit & 1];
        node->key = MIN(key, node->key);
        key = larger;
        if (!*child) {
            *child = (uint32_t)set->count++;
            set->nodes[*child] = (struct sparse_node){0};
        }
        node = &set->nodes[*child];
    }
    node->key = key;
    return true;
}

int sparse_set_next(const struct sparse_set *set, int row, int column)
{
    if (!set->nodes)
        return -1;
    uint32_t key = (uint32_t)column + 1, larger = 0;
    const struct sparse_node *node = &set->nodes[row];
    for (int bit = HIGHEST_BIT; node->key < key; bit--) {
        uint32_t side = key >> bit & 1;
        larger = !side && node->child[1] ? node->child[1] : larger;
        if (!node->child[side])
            return larger ? (int)set->nodes[larger].key - 1 : -1;
        node = &set->nodes[node->child[side]];
    }
    return (int)node->key - 1;
}
