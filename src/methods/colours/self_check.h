/* Picks a few entries while a sum goes through its tables, and has them counted again at its end.
 */
#ifndef METHODS_COLOURS_SELF_CHECK_H
#define METHODS_COLOURS_SELF_CHECK_H

#include "methods/colours/recount.h"
#include "methods/colours/solver.h"

/* The first two are the largest entry of each colour, whose tables may be filled differently. */
enum { RANDOM_ENTRY = BLACK + 1, ENTRY_CLAIMS, BOARD_CLAIMS = 2 };

struct self_check {
    struct colours_solver *solver;
    uint64_t random;
    bool products_differ, product_checked;
    uint64_t rows_done, random_row, rows_with_boards;
    struct claim entries[ENTRY_CLAIMS], boards[BOARD_CLAIMS];
};

struct self_check self_check_begin(struct colours_solver *solver, const struct product_sum *sum);

/* To be called for each row of the tables, with its product. */
void self_check_row(struct self_check *check, size_t label, const uint8_t *weights,
                    struct row_product product);

/* Fails with STATUS_CHECK_FAILED. A stop by the pacer is no failure. */
bool self_check_end(const struct self_check *check, struct error *error);

#endif
