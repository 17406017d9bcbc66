#include "simd/instruction_set.h"

#include <string.h>

const char *const instruction_set_names[INSTRUCTION_SETS + 1] = {
    [SIMD_AVX512BITALG] = "avx512bitalg",
    [SIMD_AVX512] = "avx512",
    [SIMD_AVX2] = "avx2",
    [SIMD_NEON] = "neon",
    [SIMD_PORTABLE] = "portable",
};

enum instruction_set instruction_set_named(const char *name)
{
    enum instruction_set set = 0;
    while (set < INSTRUCTION_SETS && strcmp(name, instruction_set_names[set]) != 0)
        set++;
    return set;
}

unsigned instruction_sets_built(void)
{
    return IF_AVX512BITALG(1U << SIMD_AVX512BITALG) | IF_AVX512(1U << SIMD_AVX512) |
           IF_AVX2(1U << SIMD_AVX2) | IF_NEON(1U << SIMD_NEON) | 1U << SIMD_PORTABLE;
}

/* The builtin also asks whether the operating system saves the wide registers. An old compiler
 * does not know the names of the sets that it cannot build. */
unsigned instruction_sets_here(void)
{
    unsigned sets = 1U << SIMD_PORTABLE | 1U << SIMD_NEON;
#ifdef HAVE_AVX2_KERNEL
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        sets |= 1U << SIMD_AVX2;
#endif
#ifdef HAVE_AVX512_KERNEL
    if (sets >> SIMD_AVX2 & 1 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw"))
        sets |= 1U << SIMD_AVX512;
#endif
#ifdef HAVE_AVX512BITALG_KERNEL
    if (sets >> SIMD_AVX512 & 1 && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
        __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vpopcntdq"))
        sets |= 1U << SIMD_AVX512BITALG;
#endif
#ifdef EMULATED_AVX512
    sets |= 1U << SIMD_AVX512 | 1U << SIMD_AVX512BITALG;
#endif
    return sets & instruction_sets_built();
}
