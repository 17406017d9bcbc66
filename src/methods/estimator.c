#include "methods/estimator.h"

#include <math.h>

/* Samples are skewed, and the interval of fewer than so many is too narrow too often. */
enum { FEWEST_EFFECTIVE_SAMPLES = 30 };

/* Even with so many it holds only 93 times in 100, unless it is this much wider. */
static const double SKEW_ALLOWANCE = 0.08;

/* While nothing has been found, this is a guess at how much longer the search for it is worth. */
enum { SHORTFALL_OF_NOTHING = 30 };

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

/* Where a few samples hold most of the sum, only those few count (Kish's effective number). */
double estimator_shortfall(const struct estimator *estimator)
{
    return estimator->values > 0 ? FEWEST_EFFECTIVE_SAMPLES * estimator->values_squared /
                                       (estimator->values * estimator->values)
                                 : SHORTFALL_OF_NOTHING;
}

struct magnitude log_mean_magnitude(const struct log_mean *mean, double total_weight)
{
    struct estimate total = estimator_total(&mean->sums, total_weight);
    double shortfall = estimator_shortfall(&mean->sums);
    double share = (1 + SKEW_ALLOWANCE * shortfall) * total.error / total.value;
    if (shortfall <= 1 && isfinite(share))
        return (struct magnitude){true, log10(total.value) + mean->log_unit / log(10),
                                  share / log(10)};
    return (struct magnitude){false, NAN, NAN};
}

void log_mean_add(struct log_mean *mean, double log_value, double weight)
{
    struct estimator *sums = &mean->sums;
    /* The unit is the largest value so far, so no sum can overflow. */
    if (isfinite(log_value) && (sums->values == 0 || log_value > mean->log_unit)) {
        double factor = sums->values > 0 ? exp(mean->log_unit - log_value) : 0;
        sums->values *= factor;
        sums->products *= factor;
        sums->values_squared *= factor * factor;
        mean->log_unit = log_value;
    }
    estimator_add(sums, exp(log_value - mean->log_unit), weight);
}
