/* A kernel is the hot loops of both vector methods, built for one instruction set. */
#ifndef SIMD_KERNEL_H
#define SIMD_KERNEL_H

#include <stdbool.h>

struct backtrack_kernel;
struct join_kernel;

struct kernel {
    const char *name;
    bool (*runs_here)(void);
    const struct backtrack_kernel *backtrack; /* for the prefix method */
    const struct join_kernel *join;           /* for the halves method */
};

/* Those in this build, fastest first; the portable one is last, and then a NULL name. */
extern const struct kernel kernels[];

/* "auto" is the fastest that runs here. NULL if this build or this CPU lacks the kernel. */
const struct kernel *kernel_named(const char *name);

/* The fastest that runs here and has another name, or the only one. */
const struct kernel *kernel_other_than(const char *name);

#endif
