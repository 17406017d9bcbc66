/* Where and how a task is to be solved, so that its answer tells something new. */
#ifndef TRUST_ERRAND_H
#define TRUST_ERRAND_H

#include "methods/method.h"

enum { MOST_AVOIDED_HOSTS = 6 };

/* Of the tasks that are counted a second time, one in so many takes the plain route and a kernel of
 * another family. That can be 14 times as slow, and still adds no more than a fifth. */
enum { TASKS_PER_PLAIN_CHECK = 64 };

/* Both kinds of avoidance give way where there is nothing else. A first count has {0}. */
struct errand {
    const char *avoided_hosts[MOST_AVOIDED_HOSTS]; /* the first matters most; then NULLs */
    unsigned avoided_kernels;                      /* a bit for each instruction set */
    enum route route;
};

#endif
