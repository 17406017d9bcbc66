#include "cluster/cross_check.h"

#include "system/alloc.h"

#include <stdlib.h>

/* One rank's answers to one task. */
struct cell {
    struct task_result first;
    uint64_t times;
    double seconds;
};

struct cross_check {
    struct rank_health *health;
    int ranks;
    size_t tasks;
    struct cell *cells;
    size_t *tasks_answered; /* by rank */
};

struct cross_check *cross_check_new(struct rank_health *health, int ranks, size_t tasks)
{
    struct cross_check *check = alloc_zeroed(1, sizeof *check);
    *check = (struct cross_check){
        .health = health,
        .ranks = ranks,
        .tasks = tasks,
        .cells = alloc_zeroed((size_t)ranks * tasks, sizeof *check->cells),
        .tasks_answered = alloc_zeroed((size_t)ranks, sizeof *check->tasks_answered),
    };
    return check;
}

static struct cell *cell_of(const struct cross_check *check, int rank, size_t task)
{
    return &check->cells[(size_t)rank * check->tasks + task];
}

static void blame(struct cross_check *check, int rank, enum fault fault)
{
    check->health[rank].fault = MAX(check->health[rank].fault, fault);
}

void cross_check_add(struct cross_check *check, int rank, size_t task, struct task_result answer,
                     double seconds)
{
    struct cell *cell = cell_of(check, rank, task);
    if (!cell->times++) {
        cell->first = answer;
        check->tasks_answered[rank]++;
    }
    if (answer.subtotal != cell->first.subtotal)
        blame(check, rank, FAULT_INCONSISTENT);
    cell->seconds += seconds;
    check->health[rank].tasks++;
}

bool cross_check_has_all_answers(const struct cross_check *check, int rank)
{
    return check->tasks_answered[rank] == check->tasks;
}

static void check_total(struct cross_check *check, int rank, count128 total)
{
    count128 sum = 0;
    for (size_t task = 0; task < check->tasks; task++)
        sum += cell_of(check, rank, task)->first.subtotal;
    if (sum != total)
        blame(check, rank, FAULT_WRONG_TOTAL);
}

/* A rank that is proven wrong by itself or by a published total has no say about others. */
static bool votes(const struct cross_check *check, int rank, size_t task)
{
    return cell_of(check, rank, task)->times && check->health[rank].fault < FAULT_INCONSISTENT;
}

static void hold_vote(struct cross_check *check, size_t task)
{
    /* Pairs of unlike votes cancel out, which leaves the majority's answer if there is one. */
    uint64_t leader = 0;
    int lead = 0, voters = 0, support = 0;
    for (int rank = 0; rank < check->ranks; rank++)
        if (votes(check, rank, task)) {
            uint64_t answer = cell_of(check, rank, task)->first.subtotal;
            leader = lead ? leader : answer;
            lead += answer == leader ? 1 : -1;
            voters++;
        }
    for (int rank = 0; rank < check->ranks; rank++)
        support += votes(check, rank, task) && cell_of(check, rank, task)->first.subtotal == leader;
    for (int rank = 0; rank < check->ranks; rank++) {
        if (!votes(check, rank, task))
            continue;
        if (2 * support <= voters)
            blame(check, rank, FAULT_UNSETTLED);
        else if (cell_of(check, rank, task)->first.subtotal != leader)
            blame(check, rank, FAULT_OUTVOTED);
    }
}

static void compare_times(struct cross_check *check, size_t task)
{
    double sum_of_means = 0, takers = 0;
    for (int rank = 0; rank < check->ranks; rank++) {
        const struct cell *cell = cell_of(check, rank, task);
        sum_of_means += cell->times ? cell->seconds / (double)cell->times : 0;
        takers += cell->times > 0;
    }
    /* A task that only one rank reached says nothing about how it compares. */
    for (int rank = 0; takers >= MIN(2, check->ranks) && rank < check->ranks; rank++) {
        const struct cell *cell = cell_of(check, rank, task);
        check->health[rank].seconds += cell->seconds;
        check->health[rank].average_seconds += (double)cell->times * sum_of_means / takers;
    }
}

void cross_check_end(struct cross_check *check, const count128 *total)
{
    for (int rank = 0; total && rank < check->ranks; rank++)
        if (cross_check_has_all_answers(check, rank))
            check_total(check, rank, *total);
    for (size_t task = 0; task < check->tasks; task++) {
        hold_vote(check, task);
        compare_times(check, task);
    }
    free(check->tasks_answered);
    free(check->cells);
    free(check);
}
