/* Finds what holds for a whole file from its start: the marks of its drawings, and by a vote among
 * its boards their form, size and base, so that one broken board does not make the others wrong. */
#ifndef READERS_LAYOUT_H
#define READERS_LAYOUT_H

#include "formats/source.h"
#include "readers/form.h"

/* Both complete a layout that holds what the user gave, and go back to the first line. For a
 * puzzle, the first also finds the size. */
bool layout_find_marks(struct source *source, struct layout *layout, struct error *error);

/* Finds the marks too. Where the size is not given, a list without boards is an error. */
bool layout_find(struct source *source, struct layout *layout, struct error *error);

#endif
