/* A set of squares in memory linear in N and in their number, for boards too large for a bit a
 * square. Each row is a binary trie on the bits of the column, from the highest down, in which a
 * node holds the least column under it. So no path has more than 25 nodes, whatever the input. */
#ifndef PROBLEM_SPARSE_SET_H
#define PROBLEM_SPARSE_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sparse_node {
    uint32_t key;      /* the column plus 1, or 0 in an empty row */
    uint32_t child[2]; /* 0 for none */
};

/* Starts as {0}. */
struct sparse_set {
    struct sparse_node *nodes; /* the first n are the roots of the rows; NULL while it is empty */
    size_t count, capacity;
};

/* False if memory ran out. */
bool sparse_set_add(struct sparse_set *set, int n, int row, int column);

/* The row's first column from `column` on, or -1. */
int sparse_set_next(const struct sparse_set *set, int row, int column);

#endif
