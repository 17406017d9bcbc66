#include "methods/choice.h"

/* The first part of the request that the method does not take, or NULL. */
static const char *misfit_of(const struct method *method, const struct plan_request *request)
{
    if (request->purpose != PURPOSE_COUNT && !method->list)
        return "list or solve: it only counts, and never sees a whole board";
    if (method->fixed_by != request->fixed_by)
        return request->fixed_by == TURN_HALF      ? "--symmetric half"
               : request->fixed_by == TURN_QUARTER ? "--symmetric quarter"
                                                   : "a count without --symmetric";
    if (problem_is_constrained(request->problem) && !method->takes_constraints)
        return "constraints";
    if (request->depth != DEPTH_DEFAULT && !method->takes_depth)
        return "-k";
    if (request->no_symmetry && method->symmetry == SYMMETRY_ALWAYS)
        return "--no-symmetry";
    /* Only a method that was asked for by name can contradict a kernel. */
    bool vector_kernel = request->kernel && instruction_set_named(request->kernel) < SIMD_PORTABLE;
    return request->method == method && vector_kernel && !method->kernels[SIMD_PORTABLE]
               ? "a vector --kernel"
               : NULL;
}

bool method_accepts(const struct method *method, const struct plan_request *request,
                    struct error *error)
{
    int n = request->problem->n;
    const char *misfit = misfit_of(method, request);
    if (misfit)
        return FAIL(error, STATUS_USAGE, "the %s method does not take %s", method->name, misfit);
    if (n > method->max_n)
        return FAIL(error, STATUS_USAGE, "the %s method takes N up to %d, not %d", method->name,
                    method->max_n, n);
    if (request->depth > n)
        return FAIL(error, STATUS_USAGE, "the depth -k must be from 0 to N=%d, not %d", n,
                    request->depth);
    return true;
}

/* N is not held against a method here, so that a refusal names the limit of the likely one. */
static const struct method *preferred_method(const struct plan_request *request)
{
    const struct method *best = NULL;
    int most = 0;
    for (const struct method *const *method = methods; *method; method++) {
        bool fits = (*method)->preference && !misfit_of(*method, request);
        int preference = fits ? (*method)->preference(request) : 0;
        if (preference > most) {
            best = *method;
            most = preference;
        }
    }
    return best;
}

bool plan_choose(const struct plan_request *request, struct plan *plan, struct error *error)
{
    const struct method *method = request->method ? request->method : preferred_method(request);
    if (!method)
        return FAIL(error, STATUS_USAGE, "no method takes these options together");
    *plan = (struct plan){
        .problem = request->problem,
        .method = method,
        .symmetry = method->symmetry != SYMMETRY_NEVER && request->purpose == PURPOSE_COUNT &&
                    !request->no_symmetry && !problem_is_constrained(request->problem),
        .depth = request->depth,
    };
    return method_accepts(method, request, error);
}
