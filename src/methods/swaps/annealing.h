/* Estimates the number of solutions from runs of cooling.h. It shares nothing with any count. */
#ifndef METHODS_SWAPS_ANNEALING_H
#define METHODS_SWAPS_ANNEALING_H

#include "methods/estimator.h"
#include "methods/method.h"

enum { ANNEALING_MAX_N = 10000 };

/* It has no count and so no place in the table of methods. All its tasks are alike, and `sample`
 * sets only `log_count`, for log_mean_add. Samples of different seeds are independent, and each is
 * a fixed amount of work: from 2 ms to a minute, by N. Solver settings and tasks may be NULL. */
extern const struct method annealing_method;

/* Fails with STATUS_USAGE if N is too large. The plan is split, and needs no splitter. */
bool annealing_plan(const struct problem *problem, struct plan *plan, struct error *error);

/* How long sampling on so many cores must last in all before there is a figure; 0 once there is. */
double annealing_seconds_needed(const struct plan *plan, const struct log_mean *samples,
                                double elapsed, int cores);

/* When sampling ends, as things stand: at the limit if that is above 0. Otherwise after a few
 * seconds, or within a minute (any time, for an infinite limit) if that brings a figure. */
double annealing_duration(const struct plan *plan, const struct log_mean *samples, double elapsed,
                          int cores, double limit);

#endif
