/* The partial sums of a finished count, as a published record (docs/record-format.md) or a
 * checkpoint file of ColorSplit states them. Part I of M is the sum of the tasks of shard I/M. */
#ifndef JOURNAL_PARTIAL_SUMS_H
#define JOURNAL_PARTIAL_SUMS_H

#include "base/count.h"
#include "methods/method.h"
#include "system/text.h"

enum { MOST_PARTS = 4096 };

struct partial_sum {
    bool listed;
    count128 sum; /* scaled as the method scales it */
};

struct partial_sums {
    bool is_record;
    struct problem problem; /* n is -1 for a checkpoint whose name does not say it */
    struct plan plan;       /* of a record only */
    count128 total;         /* of a record only */
    uint64_t parts, listed; /* a record lists all its parts */
    struct partial_sum at[MOST_PARTS];
};

/* NULL, with STATUS_USAGE, for a file that is neither kind or has a broken line. */
struct partial_sums *partial_sums_read(const char *path, struct error *error);
void partial_sums_free(struct partial_sums *sums);

/* `remarks` are the lines that say how the count came about, made with remarks_add. */
void partial_sums_write(const struct partial_sums *sums, const struct text *remarks,
                        struct text *text);

enum remark {
    REMARK_PUBLISHED_BY,
    REMARK_COUNTED_BY,
    REMARK_BEGAN,
    REMARK_ENDED,
    REMARK_CORE_HOURS,
    REMARK_CPU,
    REMARK_KERNEL,
    REMARK_AUDITED,
    REMARK_CHECK,
    REMARK_WARNING,
    REMARKS,
};

void remarks_add(struct text *remarks, enum remark kind, const char *words);

#endif
