/* What the files behind assembly.h share. assembly.c follows the lines and brackets, and tells the
 * other two where a row, a list or a board ends. */
#ifndef READERS_ASSEMBLY_PARTS_H
#define READERS_ASSEMBLY_PARTS_H

#include "problem/construct.h"
#include "readers/assembly.h"
#include "system/alloc.h"

static inline void add_number(struct assembly *assembly, struct numbers *numbers, int number)
{
    if (!numbers->count)
        numbers->line = assembly->line;
    if (numbers->count == numbers->capacity)
        RESERVE(numbers->at, numbers->capacity, numbers->count + 1);
    if (numbers->count < BOARD_MAX_N)
        numbers->at[numbers->count++] = number;
    else
        assembly_refuse(assembly, "the board passes the limit of N=10000000");
}

static inline int least_of(const int *numbers, size_t count)
{
    int least = count ? numbers[0] : 0;
    for (size_t i = 1; i < count; i++)
        least = MIN(least, numbers[i]);
    return least;
}

void assembly_add_row(struct assembly *assembly, struct drawn_row row);
void assembly_end_row(struct assembly *assembly);

/* Makes a board of the first `count` rows. */
void assembly_end_drawing(struct assembly *assembly, size_t count);

void assembly_add_queen(struct assembly *assembly, enum form form, int row, int column);
void assembly_end_queens(struct assembly *assembly);
void assembly_end_list(struct assembly *assembly);

/* With one queen to a line, nothing else need mark the end of a board. */
void assembly_end_queens_if_full(struct assembly *assembly, int row);

/* Whether the list so far is a model that has not reached its final 0. */
bool is_open_model(const struct numbers *list);

#endif
