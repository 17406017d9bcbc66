/* The line that opens a journal file: which start wrote it, and for which plan. */
#ifndef JOURNAL_HEADER_H
#define JOURNAL_HEADER_H

#include "base/shard.h"
#include "journal/line.h"
#include "methods/method.h"

#define JOURNAL_MAGIC "nqueens-mpi-journal"
#define JOURNAL_MAX_TASKS (UINT64_C(1) << 32)

enum { JOURNAL_FORMAT = 3 };

struct start {
    struct key key;
    uint64_t number, time; /* one more than any start it had read; seconds since 1970 */
    struct shard shard;
    int ranks; /* 0 in a file of evidence, which is the work of no job */
    bool audit;
};

/* A plan as the header spells it, so that equal plans are equal text. */
void header_spell_plan(struct text *spelled, const struct plan *plan);

/* The part of that which says what is counted, but not how. The caller frees it. */
char *header_spell_problem(const struct problem *problem);

/* Each is a spelled plan or a spelled problem. */
bool header_same_problem(const char *spelled, const char *other);

/* Fills in the plan and the problem that it points to, which the caller frees in any case. */
bool header_read_plan(const char *spelled, const char *path, struct plan *plan,
                      struct problem *problem, struct error *error);

/* Fails with a message that names the first difference. */
bool header_same_plan(const char *spelled, const char *path, const char *other_spelled,
                      const char *other, struct error *error);

/* As the format spells them. Ends with NULL. */
extern const char *const route_names[ROUTES + 1];

void header_write(struct text *line, const struct start *start, const char *spelled_plan);

/* Reads an unsealed header of this or an earlier format. The plan points into the line. */
bool header_read(const char *line, struct start *start, const char **spelled_plan);

#endif
