/* Flips a bit in a table of the colours method, as a fault of a memory cell would. Linked with
 * -Wl,--wrap=table_take_step. */
#ifndef TESTS_TOOLS_FLIP_H
#define TESTS_TOOLS_FLIP_H

/* Spoils one entry that counts, in the next table that has one. */
void flip_table_entry(void);

#endif
