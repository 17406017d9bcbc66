/* For the tests of the colours method. */
#ifndef TESTS_COLOURS_KIT_H
#define TESTS_COLOURS_KIT_H

#include "method_kit.h"
#include "methods/colours/products.h"

enum { TINY_MEMORY = 1 << 16 };

/* At N=32 the white squares have 80,641 placements with these, and the black ones have one. */
#define LARGE_ENTRY_ROWS 0xfe1005afU
#define LARGE_ENTRY_COLUMNS 0xd589b21bU

/* A solver for boards of this size, ready for a sum or a table. */
struct colours_solver *colours_solver_for(int n, enum instruction_set kernel, size_t memory);

/* The placements on the colour that use exactly these columns. It shares no code with the method.
 */
uint64_t plain_entry(struct colour colour, uint32_t columns);
uint64_t plain_entry_on(const struct colours_board *board, struct colour colour, uint32_t columns);

#endif
