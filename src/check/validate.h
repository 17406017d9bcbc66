/* Says whether an entry of a list is a solution, and if not, why. */
#ifndef CHECK_VALIDATE_H
#define CHECK_VALIDATE_H

#include "formats/scanner.h"
#include "system/text.h"

struct judge;

/* `constraints` may be NULL, and must outlive the judge. */
struct judge *judge_new(const struct layout *layout, const struct problem *constraints);
void judge_free(struct judge *judge);

/* The solution's columns, which last until the next call. Else NULL, with the cause added. */
const uint32_t *judge_board(struct judge *judge, const struct entry *entry, struct text *cause);

#endif
