/* Scales a sample of tasks up to the whole. Tasks are known by weight, which need only be roughly
 * in proportion to the value: the closer it is, the smaller the error. */
#ifndef COMMANDS_ESTIMATOR_H
#define COMMANDS_ESTIMATOR_H

/* Starts as {0}. */
struct estimator {
    double samples, values, weights, values_squared, weights_squared, products;
};

struct estimate {
    double value;
    double error; /* half the 95% interval; NAN for a single sample */
};

void estimator_add(struct estimator *estimator, double value, double weight);
struct estimate estimator_total(const struct estimator *estimator, double total_weight);

#endif
