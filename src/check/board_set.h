/* The boards seen so far, each with its line. They are kept whole, so no answer is a guess. */
#ifndef CHECK_BOARD_SET_H
#define CHECK_BOARD_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Most lists come in order. While one does, a board can only repeat the last, and the table,
 * which costs a cache miss for each board, is not built. */
struct board_set {
    size_t n, bits, key_words;
    uint64_t *items; /* a key, then a line; the item after the last is scratch */
    size_t count, capacity;
    bool in_order;
    size_t cursor;   /* the item after the last one that was found */
    uint32_t *table; /* item numbers from 1 */
    size_t table_size, indexed;
};

struct board_set board_set_of(int n);
void board_set_free(struct board_set *set);

/* Whether the boards fill the 4 GiB that a set may use for them. */
bool board_set_is_full(const struct board_set *set);

/* Lines count from 1. Returns that of an equal board, or else adds this one and returns 0. */
uint64_t board_set_add(struct board_set *set, const uint32_t *columns, uint64_t line);

bool board_set_has(struct board_set *set, const uint32_t *columns);

#endif
