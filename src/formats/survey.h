/* Finds the size and the base of a list by a vote among its first boards, so that one broken
 * board at the top does not make all the others wrong. */
#ifndef FORMATS_SURVEY_H
#define FORMATS_SURVEY_H

#include "formats/scanner.h"

/* `n` is -1 where it is not given, and then a list without boards is an error. Rewinds the source.
 */
bool survey_layout(struct source *source, int n, struct layout *layout, struct error *error);

#endif
