/* libnqueens: counts, lists and checks solutions of the N-Queens problem. See nqueens(3).
 *
 * Rows and columns count from 0, and a board is an array with the column of each row's queen.
 * The library keeps no state of its own: threads may share any object that none of them changes. */
#ifndef NQUEENS_H
#define NQUEENS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Later releases may add to these. */
typedef enum nqueens_status {
    NQUEENS_OK = 0,
    NQUEENS_NO_SOLUTION = 1,   /* only from nqueens_solve */
    NQUEENS_INVALID_BOARD = 2, /* only from nqueens_validate */
    NQUEENS_CANCELLED = 3,     /* by a callback */
    NQUEENS_BAD_ARGUMENT = 4,
    NQUEENS_OUT_OF_MEMORY = 5,  /* or out of threads */
    NQUEENS_CHECK_FAILED = 6,   /* the library has caught a wrong result, and withholds it */
    NQUEENS_TOO_FEW_SAMPLES = 7 /* only from nqueens_estimate */
} nqueens_status;

/* Says why a call did not return NQUEENS_OK. A pointer to one may always be NULL. */
typedef struct nqueens_error {
    char message[256];
} nqueens_error;

/* high * 2^64 + low. Counts pass 2^64 from N=29 on. */
typedef struct nqueens_uint128 {
    uint64_t low, high;
} nqueens_uint128;

#define NQUEENS_DECIMAL_SIZE 40

/* Writes the number into `text`, which has room for NQUEENS_DECIMAL_SIZE bytes, and returns it. */
char *nqueens_decimal(nqueens_uint128 number, char *text);

const char *nqueens_version(void);

/* A problem: a board size, with any given queens and blocked squares. */
typedef struct nqueens_problem nqueens_problem;

nqueens_status nqueens_problem_new(int n, nqueens_problem **problem, nqueens_error *error);
void nqueens_problem_free(nqueens_problem *problem);
nqueens_status nqueens_problem_add_queen(nqueens_problem *problem, int row, int column,
                                         nqueens_error *error);
nqueens_status nqueens_problem_block(nqueens_problem *problem, int row, int column,
                                     nqueens_error *error);

/* Options: how to search. Wherever a search takes them, NULL gives the defaults. */
typedef struct nqueens_options nqueens_options;

/* Callbacks run on the thread that called the library, and must return to it: no exception or
 * longjmp may leave one. Any result but 0 cancels the call. */
typedef int nqueens_progress_callback(void *context, double share_done);
typedef int nqueens_board_callback(void *context, const int *columns, int n);

nqueens_status nqueens_options_new(nqueens_options **options, nqueens_error *error);
void nqueens_options_free(nqueens_options *options);
/* "auto", the default, or a name that nqueens-mpi takes for --method. */
nqueens_status nqueens_options_set_method(nqueens_options *options, const char *name,
                                          nqueens_error *error);
/* 1 by default; 0 for one on each processor that the calling thread may use. */
nqueens_status nqueens_options_set_threads(nqueens_options *options, int threads,
                                           nqueens_error *error);
/* The cap for each thread: 1 GiB by default, and at least 64 MiB. */
nqueens_status nqueens_options_set_memory(nqueens_options *options, size_t bytes,
                                          nqueens_error *error);
/* With a seed, nqueens_solve gives a random solution, and the same for the same seed. */
nqueens_status nqueens_options_set_seed(nqueens_options *options, uint64_t seed,
                                        nqueens_error *error);
/* Called as a search begins and ends, and about ten times a second between. NULL for none. */
nqueens_status nqueens_options_set_progress(nqueens_options *options,
                                            nqueens_progress_callback *callback, void *context,
                                            nqueens_error *error);

/* These write their result only if they return NQUEENS_OK. */
nqueens_status nqueens_count(const nqueens_problem *problem, const nqueens_options *options,
                             nqueens_uint128 *count, nqueens_error *error);
/* Up to rotation and reflection, for a problem without constraints. */
nqueens_status nqueens_count_unique(const nqueens_problem *problem, const nqueens_options *options,
                                    nqueens_uint128 *count, nqueens_error *error);
/* Those that the turn leaves unchanged, for a problem without constraints. */
typedef enum nqueens_turn { NQUEENS_HALF_TURN = 1, NQUEENS_QUARTER_TURN = 2 } nqueens_turn;
nqueens_status nqueens_count_symmetric(const nqueens_problem *problem,
                                       const nqueens_options *options, nqueens_turn turn,
                                       nqueens_uint128 *count, nqueens_error *error);
/* `columns` has room for N numbers. */
nqueens_status nqueens_solve(const nqueens_problem *problem, const nqueens_options *options,
                             int *columns, nqueens_error *error);

/* A number of any size, whose 95% interval is log10 +/- log10_error. For 0, log10 is -INFINITY. */
typedef struct nqueens_magnitude {
    double log10, log10_error;
} nqueens_magnitude;

/* Samples for so many seconds; or, given 0, for a few and up to a minute if a figure needs that. */
nqueens_status nqueens_estimate(const nqueens_problem *problem, const nqueens_options *options,
                                double seconds, nqueens_magnitude *solutions, nqueens_error *error);

/* Passes each solution to the callback, in the order of `nqueens-mpi list`, on one thread. */
nqueens_status nqueens_list(const nqueens_problem *problem, const nqueens_options *options,
                            nqueens_board_callback *callback, void *context, nqueens_error *error);

/* NQUEENS_OK if the N columns solve the problem, or else NQUEENS_INVALID_BOARD. */
nqueens_status nqueens_validate(const nqueens_problem *problem, const int *columns,
                                nqueens_error *error);

/* Tasks: the numbered parts of a count, for callers with their own MPI or OpenMP. Equal problems
 * and methods give equal tasks on every machine and in every release, whatever the other options.
 * A later release may choose another method for "auto". */
typedef struct nqueens_tasks nqueens_tasks;

/* The results of some tasks, and a checksum of which. It starts as all zero. Two of them may be
 * added word by word, as MPI_SUM does. */
#define NQUEENS_TALLY_WORDS 4
typedef struct nqueens_tally {
    uint64_t words[NQUEENS_TALLY_WORDS];
} nqueens_tally;

/* Copies the problem and the options. */
nqueens_status nqueens_tasks_new(const nqueens_problem *problem, const nqueens_options *options,
                                 nqueens_tasks **tasks, nqueens_error *error);
void nqueens_tasks_free(nqueens_tasks *tasks);
uint64_t nqueens_tasks_count(const nqueens_tasks *tasks);
/* Adds a task's result to the tally. Threads may share `tasks`, each with a tally of its own. */
nqueens_status nqueens_tasks_solve(nqueens_tasks *tasks, uint64_t number, nqueens_tally *tally,
                                   nqueens_error *error);
/* NQUEENS_BAD_ARGUMENT unless the tallies together hold each of these tasks exactly once. */
nqueens_status nqueens_tasks_combine(const nqueens_tasks *tasks, const nqueens_tally *tallies,
                                     size_t tally_count, nqueens_uint128 *count,
                                     nqueens_error *error);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
