#include "commands/estimator.h"

#include <math.h>

void estimator_add(struct estimator *estimator, double value, double weight)
{
    estimator->samples++;
    estimator->values += value;
    estimator->weights += weight;
    estimator->values_squared += value * value;
    estimator->weights_squared += weight * weight;
    estimator->products += value * weight;
}

/* Student's t at 97.5%, to within 3% from two degrees of freedom on. */
static double interval_factor(double freedom)
{
    return freedom < 2 ? 12.7 : 1.96 + 2.4 / freedom + 4.5 / (freedom * freedom);
}

struct estimate estimator_total(const struct estimator *estimator, double total_weight)
{
    if (estimator->weights <= 0)
        return (struct estimate){0, 0};
    double samples = estimator->samples, ratio = estimator->values / estimator->weights;
    double residue = estimator->values_squared - 2 * ratio * estimator->products +
                     ratio * ratio * estimator->weights_squared;
    double spread = samples > 1 ? sqrt(fmax(0, residue) * samples / (samples - 1)) : NAN;
    return (struct estimate){
        .value = ratio * total_weight,
        .error = interval_factor(samples - 1) * spread / estimator->weights * total_weight,
    };
}
