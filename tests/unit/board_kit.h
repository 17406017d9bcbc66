/* What the tests of board formats and readers share. */
#ifndef TESTS_BOARD_KIT_H
#define TESTS_BOARD_KIT_H

#include "formats/format.h"
#include "problem/problem.h"
#include "suite.h"

#include <stdio.h>

/* A file without a name, which goes when it is closed. `path` opens it from its start. */
struct scratch {
    FILE *file;
    char path[32];
    struct output output;
};

struct scratch scratch_holding(const void *bytes, size_t length);
struct text scratch_close(struct scratch *scratch);

struct board_list {
    int n;
    size_t count, capacity;
    uint32_t *columns;
};

/* From the plain solver, in lexicographic order. */
struct board_list board_list_of(const struct problem *problem);
void board_list_add(struct board_list *list, const uint32_t *columns);
uint32_t *board_list_at(const struct board_list *list, size_t index);

/* The writer gets the records `run` at a time. */
struct text board_list_text(const struct board_list *list, struct style style, size_t run);

void shuffle_columns(uint64_t *seed, int n, uint32_t *columns);
bool queens_are_peaceful(int n, const uint32_t *columns);

/* One of the ways in which systems save UTF-8 text of the basic plane; way 0 changes nothing. */
enum { SAVE_WAYS = 5 * 2 * 3 * 2 };
struct text text_saved_as(const char *text, int way);

/* Loads and parses a constrained board. */
bool read_board_file(const char *path, int diagonals, struct problem *problem, struct error *error);

/* Opens a file under $NQUEENS_SHARED/data, or says that the test is skipped and returns NULL. */
FILE *shared_data_open(const char *name, struct text *path);

#define ASSERT_CONTAINS(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "'%.1500s' lacks '%s'", text, part)

#endif
