#include "simd/kernel.h"

#include "methods/halves/join.h"
#include "methods/prefix/backtrack.h"

#include <string.h>

static bool always(void)
{
    return true;
}

/* The builtin also asks whether the operating system saves the wide registers. */
#ifdef HAVE_AVX2_KERNEL
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}
#endif

#ifdef HAVE_AVX512_KERNEL
static bool has_avx512(void)
{
#ifdef EMULATED_AVX512
    return true;
#else
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
#endif
}
#endif

const struct kernel kernels[] = {
#ifdef HAVE_AVX512_KERNEL
    {"avx512", has_avx512, &backtrack_avx512, &join_avx512},
#endif
#ifdef HAVE_AVX2_KERNEL
    {"avx2", has_avx2, &backtrack_avx2, &join_avx2},
#endif
#ifdef HAVE_NEON_KERNEL
    {"neon", always, &backtrack_neon, &join_neon},
#endif
    {"portable", always, &backtrack_portable, &join_portable},
    {0},
};

const struct kernel *kernel_named(const char *name)
{
    for (const struct kernel *kernel = kernels; kernel->name; kernel++)
        if ((strcmp(name, "auto") == 0 || strcmp(name, kernel->name) == 0) && kernel->runs_here())
            return kernel;
    return NULL;
}

const struct kernel *kernel_other_than(const char *name)
{
    for (const struct kernel *kernel = kernels; kernel->name; kernel++)
        if (strcmp(name, kernel->name) != 0 && kernel->runs_here())
            return kernel;
    return kernel_named("auto");
}
