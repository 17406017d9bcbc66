/* The boards seen so far, each with its line. They are kept whole, so an answer is never a guess.
 */
#ifndef CHECK_BOARD_SET_H
#define CHECK_BOARD_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct board_set;
struct board_set *board_set_new(int n);
void board_set_free(struct board_set *set);

uint64_t board_set_size(const struct board_set *set);

/* How many boards fit in the 4 GiB that a set may use for them. */
uint64_t board_set_capacity(const struct board_set *set);

/* Lines count from 1. Returns that of an equal board, or else adds this one and returns 0. */
uint64_t board_set_add(struct board_set *set, const uint32_t *columns, uint64_t line);

bool board_set_has(struct board_set *set, const uint32_t *columns);

#endif
