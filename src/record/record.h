/* The partial sums of a finished count, as a published record (docs/record-format.md) or a
 * checkpoint file of ColorSplit states them. Part I of M is the sum of the tasks of shard I/M. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "methods/method.h"
#include "system/names.h"
#include "system/text.h"

enum { MOST_PARTS = 4096 };

/* The lines that say how a count came about, in the order of the file. */
enum remark {
    REMARK_PUBLISHED_BY,
    REMARK_COUNTED_BY,
    REMARK_BUILD,
    REMARK_BEGAN,
    REMARK_ENDED,
    REMARK_CORE_HOURS,
    REMARK_CPU,
    REMARK_KERNEL,
    REMARK_AUDITED, /* of format 1 */
    REMARK_COUNTED_TWICE,
    REMARK_DIFFERS,
    REMARK_CHECK,
    REMARK_ERROR,
    REMARK_WARNING,
    REMARKS,
};

extern const char *const remark_names[REMARKS];

struct partial_sum {
    bool listed;
    count128 sum; /* scaled as the method scales it */
};

struct record {
    bool is_checkpoint;
    struct problem problem; /* n is -1 for a checkpoint whose name does not say it */
    uint64_t parts, listed; /* only a checkpoint may leave some out */
    struct partial_sum at[MOST_PARTS];

    /* A checkpoint has none of these. */
    struct plan plan;
    count128 total, unique;
    bool has_unique;
    struct names remarks[REMARKS];
};

/* NULL, with STATUS_USAGE, for a file that is neither kind or has a broken line. The lines of a
 * checkpoint that were cut off are told through note(), and passed over. */
struct record *record_read(const char *path, struct error *error);
void record_free(struct record *record);

/* Whatever the words hold, they become one line of ASCII. */
void record_remark(struct record *record, enum remark kind, const char *words);

void record_write(const struct record *record, struct text *text);

#endif
