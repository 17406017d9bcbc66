/* Makes a rank misbehave. Linked into nqueens-mpi-faulty with -Wl,--wrap=message_read_job, and
 * steered by NQUEENS_FAULT=KIND:RANK[:ARG], where RANK is a number or "all" and KIND one of:
 *
 *   wrong       every answer is too high by ARG solutions
 *   wrong-once  the ARG-th answer is too high
 *   kernel      the CPU's fastest family of kernels is wrong on one task in ARG, always the same
 *   self-check  the ARG-th task fails a self-check
 *   flip        a table entry of the colours method loses a bit, in or after the ARG-th task
 *   no-memory   no solver can be made
 *   hang        the rank stops itself with SIGSTOP in its ARG-th task
 *   slow        each task takes ARG times as long
 *   delay       each task takes ARG milliseconds more
 *
 * ARG is 1 unless given. Tasks are counted from the start of the process. */
#include "base/clock.h"
#include "base/memory.h"
#include "cluster/message.h"
#include "cluster/transport.h"
#include "flip.h"
#include "system/checksum.h"
#include "system/note.h"
#include "trust/verdict.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum kind { WRONG, WRONG_ONCE, KERNEL, SELF_CHECK, NO_MEMORY, HANG, SLOW, DELAY, FLIP, KINDS };
static const char *const kind_prefixes[KINDS] = {
    "wrong:", "wrong-once:", "kernel:", "self-check:", "no-memory:",
    "hang:",  "slow:",       "delay:",  "flip:"};

static struct {
    enum kind kind;
    long argument, tasks;
    bool on_fastest_kernel;
    struct plan sound;
    struct method faulty;
} fault;

static bool skip(const char **text, const char *prefix)
{
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool skip_number(const char **text, long *number)
{
    char *end;
    *number = strtol(*text, &end, 10);
    bool found = end != *text && *number >= 0;
    *text = end;
    return found;
}

/* True if the fault is meant for this rank. */
static bool read_fault(const char *setting)
{
    const char *rest = setting;
    long rank = transport_rank();
    fault.argument = 1;
    for (fault.kind = 0; fault.kind < KINDS && !skip(&rest, kind_prefixes[fault.kind]);)
        fault.kind++;
    if (fault.kind == KINDS || !(skip(&rest, "all") || skip_number(&rest, &rank)) ||
        (skip(&rest, ":") && !skip_number(&rest, &fault.argument)) || *rest) {
        note("NQUEENS_FAULT needs KIND:RANK[:ARG], not '%s'", setting);
        transport_abort(STATUS_USAGE);
    }
    return rank == transport_rank();
}

static bool dawdle(double seconds, const struct control *control)
{
    double end = clock_now() + seconds;
    while (seconds > 0) {
        clock_sleep(fmin(seconds, 2e-3));
        if (!control->poll(control->context))
            return false;
        seconds = end - clock_now();
    }
    return true;
}

/* A solver may know its method by the address. */
static void *new_sound_solver(const struct plan *plan, const struct solver_settings *settings,
                              struct error *error)
{
    (void)plan;
    fault.on_fastest_kernel =
        family_of(settings->kernel) ==
        family_of(method_kernel(fault.sound.method, instruction_sets_here(), NULL));
    if (fault.kind == NO_MEMORY)
        return null_for_no_memory(error);
    return fault.sound.method->new_solver(&fault.sound, settings, error);
}

static bool count_badly(void *solver, const struct task *task, const struct control *control,
                        struct task_result *result, struct error *error)
{
    double start = clock_now();
    if (fault.kind == FLIP && fault.tasks + 1 == fault.argument)
        flip_table_entry();
    if (!fault.sound.method->count(solver, task, control, result, error))
        return false;
    bool is_chosen = ++fault.tasks == fault.argument;
    /* A whole number of solutions, so that no remainder gives the fault away. */
    if (fault.kind == WRONG)
        result->subtotal += fault.sound.method->scale * (uint64_t)fault.argument;
    if ((fault.kind == WRONG_ONCE && is_chosen) ||
        (fault.kind == KERNEL && fault.on_fastest_kernel &&
         checksum_of(0, task->data, task->size) % fault.argument == 0))
        result->subtotal += fault.sound.method->scale;
    if (fault.kind == SELF_CHECK && is_chosen)
        return FAIL(error, STATUS_CHECK_FAILED, "an injected self-check does not hold");
    if (fault.kind == HANG && is_chosen)
        raise(SIGSTOP);
    if (fault.kind == SLOW)
        return dawdle((clock_now() - start) * (double)(fault.argument - 1), control);
    return fault.kind != DELAY || dawdle((double)fault.argument * 1e-3, control);
}

static bool list_slowly(void *solver, const struct task *task, const struct control *control,
                        struct task_result *result, struct error *error)
{
    return fault.sound.method->list(solver, task, control, result, error) &&
           dawdle((double)fault.argument * 1e-3, control);
}

/* The linker chooses these names. */
void real_read_job(const struct packet *packet,
                   struct assignment *assignment) __asm__("__real_message_read_job");
void wrap_read_job(const struct packet *packet,
                   struct assignment *assignment) __asm__("__wrap_message_read_job");

void wrap_read_job(const struct packet *packet, struct assignment *assignment)
{
    real_read_job(packet, assignment);
    const char *setting = getenv("NQUEENS_FAULT");
    if (!setting || !*setting || !read_fault(setting))
        return;
    fault.sound = assignment->plan;
    fault.faulty = *fault.sound.method;
    fault.faulty.new_solver = new_sound_solver;
    fault.faulty.count = count_badly;
    if (fault.kind == DELAY)
        fault.faulty.list = list_slowly;
    assignment->plan.method = &fault.faulty;
}
