/* The rule of trust. An answer from a suspect counts only when an independent answer agrees with
 * it. Where answers differ, none counts until two independent ones agree.
 *
 * The verdict is a pure function of the answers. docs/journal-format.md spells the rule out. */
#ifndef TRUST_VERDICT_H
#define TRUST_VERDICT_H

#include "journal/answers.h"

/* Answers that share a trait may share a fault. A trait is a family of kernels, which has the bit
 * of its plainest instruction set, or one of these two kinds of route. */
enum {
    TRAIT_PORTABLE = 1 << SIMD_PORTABLE,
    TRAIT_SHORTCUTS = 2 << INSTRUCTION_SETS,
    TRAIT_PLAIN = 2 * TRAIT_SHORTCUTS,
    KERNEL_TRAITS = TRAIT_SHORTCUTS - 1,
};

unsigned family_of(enum instruction_set set);
unsigned traits_of(const struct author *author);

struct host_verdict {
    uint64_t wrong; /* its answers that were outvoted, and its failed self-checks */
    bool distrusted, suspect;
};

/* It holds until the answers change. */
struct verdict {
    const struct answers *answers;
    struct host_verdict *hosts; /* by their numbers */
    struct names suspect_hosts; /* also those that are distrusted and have no answer here */
    unsigned suspect_kernels;   /* families */
    unsigned failing_kernels;   /* those of them that have never got some task right */
    uint64_t wrong;             /* of all hosts */
};

struct verdict verdict_of(const struct answers *answers);
void verdict_free(struct verdict *verdict);

enum task_state {
    TASK_MISSING,
    TASK_DONE,
    TASK_DISPUTED,    /* answers differ, and no side has won */
    TASK_UNCONFIRMED, /* its answer rests on a suspect */
};

/* The answers for a task that have the same subtotal. */
struct side {
    uint64_t subtotal;
    double seconds; /* of the first */
    unsigned hosts;
    unsigned any_traits, shared_traits, routes; /* the last has a bit for each */
    bool independent;                           /* two of them are */
    bool unsuspected;                           /* one of them is free of all suspects */
};

struct standing {
    enum task_state state;
    bool troubled;
    struct side side; /* the one that prevails, unless the task is missing or disputed */
};

struct standing verdict_on(const struct verdict *verdict, uint64_t task);

/* Steps through the tasks that have an answer, in no fixed order. `*cursor` starts at 0. */
bool verdict_next(const struct verdict *verdict, size_t *cursor, uint64_t *task,
                  struct standing *standing);

static inline bool has_two_bits(unsigned mask)
{
    return mask & (mask - 1);
}

/* What it takes to stand against a total from elsewhere: neither a host nor a kernel is alone
 * behind the task, or a dispute has tried it on all. */
static inline bool standing_is_thorough(const struct standing *standing)
{
    return standing->side.hosts > 1 &&
           (standing->troubled || has_two_bits(standing->side.any_traits & KERNEL_TRAITS));
}

#endif
