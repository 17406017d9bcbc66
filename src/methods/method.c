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

enum instruction_set method_kernel(const struct method *method, unsigned usable, const char *wanted,
                                   const char *avoided)
{
    enum instruction_set fastest = wanted ? instruction_set_named(wanted) : INSTRUCTION_SETS;
    unsigned choices = 1U << SIMD_PORTABLE;
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        if (method->kernels[set] && (fastest == INSTRUCTION_SETS || set >= fastest))
            choices |= usable & 1U << set;
    if (avoided && fastest == INSTRUCTION_SETS) {
        unsigned others = choices & ~(1U << instruction_set_named(avoided));
        choices = others ? others : choices;
    }
    return (enum instruction_set)__builtin_ctz(choices);
}
