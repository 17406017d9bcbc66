#include "methods/method.h"

#include "problem/published.h"

#include <string.h>

#define ADDRESS_OF_METHOD(name) &name##_method,
const struct method *const methods[METHODS + 1] = {FOR_EACH_METHOD(ADDRESS_OF_METHOD) NULL};

const struct method *method_named(const char *name)
{
    const struct method *const *method = methods;
    while (*method && strcmp(name, (*method)->name) != 0)
        method++;
    return *method;
}

bool plan_total(const struct plan *plan, count128 sum, count128 *total, struct error *error)
{
    if (sum % plan->method->scale)
        return FAIL(error, STATUS_CHECK_FAILED,
                    "the subtotals do not add up to a whole number of solutions");
    *total = sum / plan->method->scale;
    return published_check_total(plan->problem, plan->method->fixed_by, *total, error);
}

bool unique_total(const struct problem *problem, count128 all, count128 half, count128 quarter,
                  struct symmetry_classes *classes, struct error *error)
{
    /* From N=2 on no solution is its own mirror image, so only turns can make a class smaller. */
    if (problem->n < 2) {
        *classes = (struct symmetry_classes){.unique = all, .by_size = {all}};
        return true;
    }
    if (quarter > half || half > all || quarter % 2 || (half - quarter) % 4 || (all - half) % 8)
        return FAIL(error, STATUS_CHECK_FAILED,
                    "the solutions do not fall into whole symmetry classes");
    count128 twos = quarter / 2, fours = (half - quarter) / 4, eights = (all - half) / 8, published;
    *classes = (struct symmetry_classes){twos + fours + eights, {0, twos, fours, eights}};
    /* A total that differs from the published one has been counted twice to get this far. */
    if (published_solutions(problem, &published) && all == published &&
        published_unique(problem, &published) && classes->unique != published)
        return FAIL(error, STATUS_CHECK_FAILED, "the computed %s differs from the published %s",
                    COUNT_TEXT(classes->unique), COUNT_TEXT(published));
    return true;
}

enum instruction_set method_kernel(const struct method *method, unsigned usable, const char *wanted)
{
    enum instruction_set fastest = wanted ? instruction_set_named(wanted) : INSTRUCTION_SETS;
    unsigned choices = 1U << SIMD_PORTABLE;
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        if (method->kernels[set] && (fastest == INSTRUCTION_SETS || set >= fastest))
            choices |= usable & 1U << set;
    return (enum instruction_set)__builtin_ctz(choices);
}
