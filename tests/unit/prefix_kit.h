/* What the tests of the prefix method and the turns share. */
#ifndef TESTS_PREFIX_KIT_H
#define TESTS_PREFIX_KIT_H

#include "method_kit.h"

/* A method at work on one plan. It must not be moved once it has started. */
struct trial {
    struct plan plan;
    void *splitter, *solver;
    struct control control;
    uint64_t polls, stop_at_poll; /* 0 is never */
    uint64_t boards, stop_at_board, digest;
    struct error error;
};

/* The caller has set the plan, and zeroed the rest. False if the splitter refuses. */
bool trial_start(struct trial *trial, enum instruction_set kernel);
void trial_end(struct trial *trial);

struct task trial_task(const struct trial *trial, uint64_t number);
uint64_t trial_count(struct trial *trial, const struct task *task);
uint64_t trial_total(struct trial *trial);

/* The total of a whole trial with the fastest kernel. */
uint64_t total_of(struct plan plan);

/* Lists every task, and asserts that the plain solver gives the same boards in the same order. */
void trial_assert_list(struct trial *trial);

/* Depends on the order of the values. */
uint64_t digest_with(uint64_t digest, uint64_t value);

/* Of all the tasks in their order. */
uint64_t trial_task_digest(const struct trial *trial);

/* Reads a table under $NQUEENS_SHARED/data/oeis. Without it, says so and returns 0. */
struct oeis_row {
    uint64_t values[3];
};
size_t oeis_rows(const char *sequence, struct oeis_row *rows, size_t room);

#endif
