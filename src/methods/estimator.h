/* Turns samples into a figure with its 95% interval. */
#ifndef METHODS_ESTIMATOR_H
#define METHODS_ESTIMATOR_H

#include <stdbool.h>

enum { DEFAULT_SAMPLING_SECONDS = 3 };

/* Scales a sample of tasks up to the whole. Tasks are known by weight, which need only be roughly
 * in proportion to the value: the closer it is, the smaller the error. Starts as {0}. */
struct estimator {
    double samples, values, weights, values_squared, weights_squared, products;
};

struct estimate {
    double value;
    double error; /* half the 95% interval; NAN for a single sample */
};

void estimator_add(struct estimator *estimator, double value, double weight);
struct estimate estimator_total(const struct estimator *estimator, double total_weight);

/* The same for samples that may be too large for a double. Starts as {0}. */
struct log_mean {
    double log_unit; /* of the values in `sums` */
    struct estimator sums;
};

/* Takes a sample's natural logarithm, which is -INFINITY for 0. */
void log_mean_add(struct log_mean *mean, double log_value, double weight);

/* A number of any size. Unless it is known, both figures are NAN. */
struct magnitude {
    bool known;
    double log10;       /* -INFINITY for 0 */
    double log10_error; /* half the 95% interval */
};

/* Of the whole. It is known only with enough samples for the interval to be trusted. */
struct magnitude log_mean_magnitude(const struct log_mean *mean, double total_weight);

/* How many times as many samples that takes: at most 1 if there are enough. */
double estimator_shortfall(const struct estimator *estimator);

#endif
