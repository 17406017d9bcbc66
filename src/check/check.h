/* Checks a list of boards that any program or person wrote: see docs/boards.md. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "readers/form.h"
#include "system/output.h"

/* Without constraints. */
enum { CHECK_COMPLETE_MAX_N = 16 };

struct check_request {
    const char *path;                  /* NULL or "-" is stdin */
    int n;                             /* that of the constraints; -1: from the input */
    const struct problem *constraints; /* or NULL; must outlive the checker */
    bool unique;                       /* two boards of one symmetry class are repeats */
    bool one_based;                    /* false: the base is recognised */
    enum board_shape shape;
    int queen_mark;   /* from mark_named, or 0 */
    bool json, named; /* named: each line of the report starts with the path */
    uint64_t limit;   /* of findings shown */
};

struct checker;

/* Reads and checks every board, and writes findings to the output as it goes, except in JSON.
 * NULL on error (STATUS_USAGE when the input cannot be read or gives no size). */
struct checker *checker_run(const struct check_request *request, struct output *findings,
                            struct error *error);

int checker_n(const struct checker *checker);

/* For --complete: the caller lists every solution (with `unique`, the smallest of each class)
 * through this. It counts those that the input lacked and keeps the first few. */
void checker_expect(struct checker *checker, const uint32_t *columns);

/* Writes the missing boards (if `complete`) and a one-line verdict. */
bool checker_finish(struct checker *checker, bool complete, bool *passed, struct error *error);

void checker_free(struct checker *checker);

#endif
