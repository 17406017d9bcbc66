/* A method turns a problem into numbered tasks, and solves one. It knows nothing of MPI, files or
 * the terminal. Only the master holds a splitter; every rank holds a solver. */
#ifndef METHODS_METHOD_H
#define METHODS_METHOD_H

#include "base/count.h"
#include "base/error.h"
#include "problem/problem.h"
#include "problem/symmetry.h"
#include "simd/instruction_set.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct method;

enum { DEPTH_DEFAULT = -1, TASK_BYTES = 127 };

enum purpose { PURPOSE_COUNT, PURPOSE_LIST, PURPOSE_SOLVE };

/* What a caller asks for. methods/choice.h makes a plan of it. */
struct plan_request {
    const struct problem *problem;
    enum purpose purpose;
    const struct method *method; /* NULL for auto */
    int depth;                   /* or DEPTH_DEFAULT */
    bool no_symmetry;
    enum turn fixed_by; /* count only the solutions that this turn leaves unchanged */
    const char *kernel; /* NULL or "auto" for the fastest */
};

/* Whether it names a method or a depth, and so asks for numbered tasks. */
static inline bool plan_request_is_specific(const struct plan_request *request)
{
    return request->method || request->depth != DEPTH_DEFAULT;
}

/* Everything that fixes what a task number means. */
struct plan {
    const struct problem *problem;
    const struct method *method;
    bool symmetry;
    int depth;      /* the splitter sets the depth it used; asking for that gives the same tasks */
    uint64_t tasks; /* set by the splitter */

    /* If it used another depth than was asked for: words to follow "-k was", with why and what to
     * do about it. They are no part of what a task number means. */
    const char *depth_change;
};

static inline bool plan_is_split(const struct plan *plan)
{
    return plan->depth != DEPTH_DEFAULT;
}

/* What a worker needs to solve a task, in the method's own terms. */
struct task {
    uint8_t size;
    uint8_t data[TASK_BYTES];
};

/* A method's `seek`, where a task is just its number. */
static inline void seek_by_number(void *splitter, uint64_t number, struct task *task)
{
    (void)splitter;
    task->size = sizeof number;
    memcpy(task->data, &number, sizeof number);
}

/* Nodes are a cost, like time, and no part of the answer. */
struct task_result {
    uint64_t subtotal; /* solutions, times the method's scale */
    uint64_t nodes;    /* searched, or 0 if the method does not count them */
};

/* Either callback ends the work at once by returning false. */
struct control {
    bool (*poll)(void *context); /* to be called about every millisecond: see methods/pacer.h */
    bool (*emit)(void *context, const uint32_t *columns);
    void *context;
};

/* Unbiased guesses at a task's subtotal and how long it would take. */
struct sample {
    double count, seconds;
    double log_count; /* in place of both, from methods/swaps/annealing.h */
};

enum { SMALLEST_MEMORY = 64 << 20, DEFAULT_MEMORY = 1 << 30 };

/* The ways to a task's subtotal. A method without `has_routes` takes the same way for all three. */
enum route {
    ROUTE_USUAL,
    ROUTE_MIRRORED, /* as fast, on the task's mirror image: no intermediate value repeats */
    ROUTE_PLAIN,    /* slower, without the shortcuts, so that it does not rest on their reasons */
    ROUTES,
};

/* No result depends on these. */
struct solver_settings {
    enum instruction_set kernel; /* one that the method has: see method_kernel */
    size_t memory;               /* the cap in bytes */
    enum route route;
};

enum symmetry_use { SYMMETRY_NEVER, SYMMETRY_OPTIONAL, SYMMETRY_ALWAYS };

struct burn_in_phase {
    int n, n_if_long; /* 0 for a method that has no phase */
    uint64_t tasks;   /* spread over the count; 0 for all, whose total must be published */
    uint64_t repeats; /* by each rank, so that a rank can contradict itself */
};

struct method {
    const char *name;
    int numbering;  /* goes up if a task number ever changes its meaning */
    unsigned scale; /* subtotals add up to this many times the number of solutions */

    /* The plans that it accepts. It takes those for boards if it has `list`. */
    int max_n;
    bool takes_constraints, takes_depth;
    enum symmetry_use symmetry;
    enum turn fixed_by; /* it counts only the solutions that this turn leaves unchanged */

    /* Of the methods that accept a request, `auto` takes the one that gives the most. It never
     * takes one that gives 0, or lacks this. */
    int (*preference)(const struct plan_request *request);

    /* By instruction set, in the method's own type. All are NULL for a method in plain C. */
    const void *kernels[INSTRUCTION_SETS];
    struct burn_in_phase burn_in;
    bool counts_nodes, has_routes;

    /* NULL on failure; STATUS_STOPPED if poll ended it. */
    void *(*new_splitter)(struct plan *plan, const struct control *control, struct error *error);
    void (*free_splitter)(void *splitter);
    /* In any order, but fastest for rising numbers. It cannot fail. */
    void (*seek)(void *splitter, uint64_t number, struct task *task);
    /* Optional: a task's expected cost beside the others, where cost drifts with the number. */
    double (*weight)(const void *splitter, uint64_t number);
    /* Optional, where a task is a placement: writes its queens, N at most, and returns how many.
     * Each way to complete them adds `*weight` to the task's subtotal. */
    int (*task_queens)(const struct task *task, struct square *queens, unsigned *weight);

    /* NULL on failure. The plan outlives the solver, and solvers share nothing else. */
    void *(*new_solver)(const struct plan *plan, const struct solver_settings *settings,
                        struct error *error);
    void (*free_solver)(void *solver);

    /* These three return false in two cases. If a callback ended them, they leave the error alone
     * and the solver fit for more. If the task failed, for lack of memory or in a self-check
     * (STATUS_CHECK_FAILED), they set the error, and the solver is only to be freed. */
    bool (*count)(void *solver, const struct task *task, const struct control *control,
                  struct task_result *result, struct error *error);
    /* Optional. Emits in an order that, task after task, does not depend on the depth. Of the
     * result it sets at most the nodes, also when a callback ends it. */
    bool (*list)(void *solver, const struct task *task, const struct control *control,
                 struct task_result *result, struct error *error);
    /* Solves a random part of the task, in tens of milliseconds where it can. A method with
     * `fixed_by` may lack it, since `estimate` takes no --symmetric. */
    bool (*sample)(void *solver, const struct task *task, const struct control *control,
                   uint64_t seed, struct sample *sample, struct error *error);
};

/* The table of methods: a line X(NAME) for each NAME_method, in the order of the help. */
/* clang-format off */
#define FOR_EACH_METHOD(X) \
    X(prefix) \
    X(halves) \
    X(colours) \
    X(colorsplit) \
    X(constrained) \
    X(half_turn) \
    X(quarter_turn)
/* clang-format on */

#define DECLARE_METHOD(name) extern const struct method name##_method;
FOR_EACH_METHOD(DECLARE_METHOD)

#define NUMBER_METHOD(name) METHOD_NUMBER_##name,
enum { FOR_EACH_METHOD(NUMBER_METHOD) METHODS };

/* Ends with NULL. */
extern const struct method *const methods[METHODS + 1];

/* NULL if there is none. */
const struct method *method_named(const char *name);

/* The number of solutions from the sum of all the plan's subtotals. Fails with STATUS_CHECK_FAILED
 * if that is not a whole number, or contradicts what is published. */
bool plan_total(const struct plan *plan, count128 sum, count128 *total, struct error *error);

/* The solutions up to rotation and reflection. */
struct symmetry_classes {
    count128 unique;
    count128 by_size[4]; /* the classes of 1, 2, 4 and 8 boards */
};

/* The classes from the number of all solutions, and of those that a half and a quarter turn leave
 * unchanged. Fails with STATUS_CHECK_FAILED if they are not whole, or contradict what is published.
 */
bool unique_total(const struct problem *problem, count128 all, count128 half, count128 quarter,
                  struct symmetry_classes *classes, struct error *error);

/* The method's fastest kernel in the mask `usable`. `wanted`, unless NULL or "auto", names the
 * fastest to consider. */
enum instruction_set method_kernel(const struct method *method, unsigned usable,
                                   const char *wanted);

#endif
