/* Says whether a board of a list is a solution, and if not, why. */
#ifndef CHECK_VALIDATE_H
#define CHECK_VALIDATE_H

#include "readers/assembly.h"
#include "system/text.h"

struct validator;

/* `constraints` may be NULL, and must outlive the validator. */
struct validator *validator_new(const struct layout *layout, const struct problem *constraints);
void validator_free(struct validator *validator);

/* The solution's columns, which last until the next call. Else NULL, with the cause added. */
const uint32_t *validator_check(struct validator *validator, const struct written_board *board,
                                struct text *cause);

#endif
