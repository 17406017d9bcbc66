/* Says whether a board of a list is a solution, and if not, why. */
#ifndef CHECK_VALIDATE_H
#define CHECK_VALIDATE_H

#include "readers/assembly.h"
#include "system/text.h"

struct validator {
    int n, base;
    const struct problem *constraints; /* or NULL */
    uint32_t *columns;
    bool *attacked; /* for each line of the board */
};

struct validator validator_of(const struct layout *layout, const struct problem *constraints);
void validator_free(struct validator *validator);

/* The solution's columns, which last until the next call. Else NULL, with the cause added. */
const uint32_t *validator_check(struct validator *validator, const struct written_board *board,
                                struct text *cause);

#endif
