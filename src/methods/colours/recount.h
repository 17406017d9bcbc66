/* Counts a table's entries again by routes that share no code with the tables and kernels. */
#ifndef METHODS_COLOURS_RECOUNT_H
#define METHODS_COLOURS_RECOUNT_H

#include "methods/colours/colour.h"
#include "methods/pacer.h"

/* What a table said of these rows and columns: a count of placements on the colour, or of boards
 * whose queens on that colour have exactly those rows and columns. */
struct claim {
    struct colour colour;
    uint32_t columns;
    uint64_t count;
};

/* Each fails with STATUS_CHECK_FAILED on another count. A stop by the pacer is no failure. */
bool recount_placements(const struct colours_board *board, struct claim claim, struct pacer *pacer,
                        struct error *error);
bool recount_boards(const struct colours_board *board, struct claim claim, struct pacer *pacer,
                    struct error *error);

#endif
