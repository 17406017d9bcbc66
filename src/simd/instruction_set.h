/* The instruction sets that kernels are built for, and which of them this CPU runs. */
#ifndef SIMD_INSTRUCTION_SET_H
#define SIMD_INSTRUCTION_SET_H

/* Fastest first. A mask of them has bit 1 << set. */
enum instruction_set {
    SIMD_AVX512BITALG,
    SIMD_AVX512,
    SIMD_AVX2,
    SIMD_NEON,
    SIMD_PORTABLE,
    INSTRUCTION_SETS,
};

/* A kernel goes by the name of its set. Ends with NULL. */
extern const char *const instruction_set_names[INSTRUCTION_SETS + 1];

/* INSTRUCTION_SETS if there is none. */
enum instruction_set instruction_set_named(const char *name);

/* Masks of the sets in this build, and of those among them that this CPU runs. */
unsigned instruction_sets_built(void);
unsigned instruction_sets_here(void);

/* For masks and tables of kernels: the value if this build has the set, or else 0. */
#ifdef HAVE_AVX512BITALG_KERNEL
#define IF_AVX512BITALG(value) (value)
#else
#define IF_AVX512BITALG(value) 0
#endif

#ifdef HAVE_AVX512_KERNEL
#define IF_AVX512(value) (value)
#else
#define IF_AVX512(value) 0
#endif

#ifdef HAVE_AVX2_KERNEL
#define IF_AVX2(value) (value)
#else
#define IF_AVX2(value) 0
#endif

#ifdef HAVE_NEON_KERNEL
#define IF_NEON(value) (value)
#else
#define IF_NEON(value) 0
#endif

#endif
