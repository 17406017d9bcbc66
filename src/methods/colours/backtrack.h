/* Searches the placements on one colour that have given odd columns, a vector of boards at a time.
 */
#ifndef METHODS_COLOURS_BACKTRACK_H
#define METHODS_COLOURS_BACKTRACK_H

#include "base/pool.h"
#include "methods/colours/kernel.h"
#include "methods/pacer.h"

struct backtracker;

/* NULL without memory. The pacer outlives it. */
struct backtracker *backtracker_new(struct pool *pool, const struct colours_kernel *kernel,
                                    int evens, struct pacer *pacer);

/* Puts the placements of the listed rows into `words`, and says how many there are. Past `room` it
 * gives up, having written at most STACK_BOARDS more. */
size_t backtrack_members(struct backtracker *search, const struct row_order *order, uint32_t label,
                         uint64_t *words, size_t room);

/* Counts the placements of all rows that use exactly these odd and even columns. */
uint32_t backtrack_entry(struct backtracker *search, const struct row_order *order, uint32_t label,
                         uint32_t set);

/* A fork needs so many walked rows, for the kernel knows of it only where it has masks. */
enum { FEWEST_FORKED_ROWS = MOST_MASK_ROWS + 1 };

/* How many labels one search can take. Small boards need many to keep the vectors full. */
size_t backtrack_most_labels(struct even_columns columns);

/* Fills a row for each label, with an entry up to ENTRY_TOO_LARGE for each of the `sets`. A forked
 * order also fills a row of the second table, which lies `to_second` entries further on. From
 * the edge, it takes one label and counts only the placements that have column 0. */
void backtrack_rows(struct backtracker *search, const struct row_order *order,
                    struct even_columns columns, bool from_edge, struct set_list labels,
                    struct set_list sets, uint16_t *const *rows, ptrdiff_t to_second);

#endif
