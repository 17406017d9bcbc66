/* Which answers a verdict still lacks, and which of them the hosts of a job can give. */
#ifndef TRUST_LACKING_H
#define TRUST_LACKING_H

#include "trust/errand.h"
#include "trust/verdict.h"

/* What a job has to offer. */
struct crew {
    struct names hosts;
    unsigned families; /* of its kernels; the portable one is always among them */
    bool has_routes;
    bool tests_kernels; /* every second answer is to take another one */
};

/* For a task that has no answer. The verdict may be NULL. */
struct errand errand_for_first_answer(const struct verdict *verdict);

/* The same where the first count is not at hand, but is likely to have taken the fastest kernel. */
struct errand errand_for_confirming(const struct verdict *verdict, const struct crew *crew,
                                    bool plain_check);

/* For a task that is done or unconfirmed: on another host the mirror image, which is as cheap as
 * the first count, and otherwise another kernel. False if an answer that agrees would not make an
 * unconfirmed task count. One that is troubled takes the next function instead. */
bool errand_for_second_answer(const struct verdict *verdict, const struct crew *crew, uint64_t task,
                              bool plain_check, struct errand *errand);

/* For a troubled task. One that is done may still want a kernel to be tried on a second host,
 * which can clear it. False if this process has nothing left to try. */
bool errand_for_dispute(const struct verdict *verdict, const struct crew *crew, uint64_t task,
                        struct errand *errand);

#endif
