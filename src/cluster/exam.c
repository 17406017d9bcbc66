#include "cluster/exam.h"

#include "base/alloc.h"

#include <stdlib.h>

/* One rank's answers to one question. */
struct cell {
    uint64_t first, times;
    double seconds;
};

struct exam {
    struct marks *marks;
    int ranks;
    size_t questions;
    struct cell *cells;
    size_t *questions_answered; /* by rank */
};

struct exam *exam_new(struct marks *marks, int ranks, size_t questions)
{
    struct exam *exam = alloc_zeroed(1, sizeof *exam);
    *exam = (struct exam){
        .marks = marks,
        .ranks = ranks,
        .questions = questions,
        .cells = alloc_zeroed((size_t)ranks * questions, sizeof *exam->cells),
        .questions_answered = alloc_zeroed((size_t)ranks, sizeof *exam->questions_answered),
    };
    return exam;
}

static struct cell *cell_of(const struct exam *exam, int rank, size_t question)
{
    return &exam->cells[(size_t)rank * exam->questions + question];
}

static void blame(struct exam *exam, int rank, enum fault fault)
{
    exam->marks[rank].fault = MAX(exam->marks[rank].fault, fault);
}

void exam_add(struct exam *exam, int rank, size_t question, uint64_t answer, double seconds)
{
    struct cell *cell = cell_of(exam, rank, question);
    if (!cell->times++) {
        cell->first = answer;
        exam->questions_answered[rank]++;
    }
    if (answer != cell->first)
        blame(exam, rank, FAULT_INCONSISTENT);
    cell->seconds += seconds;
    exam->marks[rank].tasks++;
}

bool exam_has_all_answers(const struct exam *exam, int rank)
{
    return exam->questions_answered[rank] == exam->questions;
}

static void check_total(struct exam *exam, int rank, count128 total)
{
    count128 sum = 0;
    for (size_t question = 0; question < exam->questions; question++)
        sum += cell_of(exam, rank, question)->first;
    if (sum != total)
        blame(exam, rank, FAULT_WRONG_TOTAL);
}

/* A rank that is proven wrong by itself or by a published total has no say about others. */
static bool votes(const struct exam *exam, int rank, size_t question)
{
    return cell_of(exam, rank, question)->times && exam->marks[rank].fault < FAULT_INCONSISTENT;
}

static void hold_vote(struct exam *exam, size_t question)
{
    /* Pairs of unlike votes cancel out, which leaves the majority's answer if there is one. */
    uint64_t leader = 0;
    int lead = 0, voters = 0, support = 0;
    for (int rank = 0; rank < exam->ranks; rank++)
        if (votes(exam, rank, question)) {
            uint64_t answer = cell_of(exam, rank, question)->first;
            leader = lead ? leader : answer;
            lead += answer == leader ? 1 : -1;
            voters++;
        }
    for (int rank = 0; rank < exam->ranks; rank++)
        support += votes(exam, rank, question) && cell_of(exam, rank, question)->first == leader;
    for (int rank = 0; rank < exam->ranks; rank++) {
        if (!votes(exam, rank, question))
            continue;
        if (2 * support <= voters)
            blame(exam, rank, FAULT_UNSETTLED);
        else if (cell_of(exam, rank, question)->first != leader)
            blame(exam, rank, FAULT_OUTVOTED);
    }
}

static void compare_times(struct exam *exam, size_t question)
{
    double sum_of_means = 0, takers = 0;
    for (int rank = 0; rank < exam->ranks; rank++) {
        const struct cell *cell = cell_of(exam, rank, question);
        sum_of_means += cell->times ? cell->seconds / (double)cell->times : 0;
        takers += cell->times > 0;
    }
    /* A question that only one rank reached says nothing about how it compares. */
    for (int rank = 0; takers >= MIN(2, exam->ranks) && rank < exam->ranks; rank++) {
        const struct cell *cell = cell_of(exam, rank, question);
        exam->marks[rank].seconds += cell->seconds;
        exam->marks[rank].average_seconds += (double)cell->times * sum_of_means / takers;
    }
}

void exam_end(struct exam *exam, const count128 *total)
{
    for (int rank = 0; total && rank < exam->ranks; rank++)
        if (exam_has_all_answers(exam, rank))
            check_total(exam, rank, *total);
    for (size_t question = 0; question < exam->questions; question++) {
        hold_vote(exam, question);
        compare_times(exam, question);
    }
    free(exam->questions_answered);
    free(exam->cells);
    free(exam);
}
