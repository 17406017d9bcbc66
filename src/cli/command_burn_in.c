#include "base/clock.h"
#include "base/random.h"
#include "cli/invocation.h"
#include "problem/published.h"
#include "report/hosts.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_PHASE_SECONDS = 30, LONG_PHASE_SECONDS = 10, OVERTIME_SECONDS = 60 };

struct burn_in {
    struct invocation *invocation;
    struct rank_health *health;
    struct progress progress;
    double start;
    uint64_t seed;

    /* The phase under way. */
    const struct method *method;
    struct selection selection;
    struct cross_check *check;
    double phase_seconds;
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct burn_in *burn_in = context;
    const struct selection *selection = &burn_in->selection;
    cross_check_add(burn_in->check, answer->rank,
                    answer->position / selection->repeat % selection->period, answer->result,
                    answer->answer.seconds);
    return true;
}

static void note_silent_ranks(struct burn_in *burn_in)
{
    const struct cluster *cluster = burn_in->invocation->cluster;
    for (int rank = 0; rank < cluster->ranks; rank++)
        burn_in->health[rank].silent |= cluster->rank_info[rank].lost;
}

/* Whether to wait for a rank's first whole count. One that overruns that far is stuck. */
static bool awaits_a_total(struct burn_in *burn_in, double seconds)
{
    const struct cluster *cluster = burn_in->invocation->cluster;
    bool awaited = false, overrun = seconds > burn_in->phase_seconds + OVERTIME_SECONDS;
    for (int rank = 0; !burn_in->method->burn_in.tasks && rank < cluster->ranks; rank++)
        if (!cluster->rank_info[rank].lost && !cross_check_has_all_answers(burn_in->check, rank)) {
            burn_in->health[rank].silent |= overrun;
            awaited = !overrun;
        }
    return awaited;
}

static bool on_tick(void *context, double seconds)
{
    struct burn_in *burn_in = context;
    note_silent_ranks(burn_in);
    double elapsed = clock_now() - burn_in->start,
           duration = burn_in->invocation->options->duration;
    if (progress_is_due(&burn_in->progress, elapsed)) {
        struct text words = {0};
        text_printf(&words, "%s of burn-in left", DURATION_TEXT(fmax(0, duration - elapsed)));
        progress_show(&burn_in->progress, fmin(1, elapsed / duration), words.data);
        text_free(&words);
    }
    return seconds < burn_in->phase_seconds || awaits_a_total(burn_in, seconds);
}

static bool run_phase(struct burn_in *burn_in, bool is_long, struct error *error)
{
    struct cluster *cluster = burn_in->invocation->cluster;
    const struct burn_in_phase *kind = &burn_in->method->burn_in;
    const struct problem problem = {.n = is_long ? kind->n_if_long : kind->n};
    /* The least depth makes the fewest answers for the master to take in. */
    struct split split = {.plan = {&problem, burn_in->method, .symmetry = true, .depth = 0}};
    if (!planning_split(&split, error))
        return error->status == STATUS_STOPPED;
    uint64_t questions = kind->tasks ? kind->tasks : split.plan.tasks;
    burn_in->selection =
        selection_of_spread(split.plan.tasks, questions, kind->repeats * (uint64_t)cluster->ranks,
                            random_next(&burn_in->seed));
    burn_in->check = cross_check_new(burn_in->health, cluster->ranks, questions);
    struct job job = session_job(&burn_in->invocation->session, &split, WORK_COUNT);
    job.selection = &burn_in->selection;
    job.schedule = SCHEDULE_CYCLIC;
    job.on_answer = on_answer;
    job.on_tick = on_tick;
    job.context = burn_in;
    struct activity activity;
    bool ok = master_run(cluster, &job, &activity, error);
    note_silent_ranks(burn_in);

    count128 total = 0;
    bool has_total = !kind->tasks && published_solutions(&problem, &total);
    total *= burn_in->method->scale;
    cross_check_end(burn_in->check, has_total ? &total : NULL);
    activity_free(&activity);
    selection_free(&burn_in->selection);
    planning_free(&split);
    return ok;
}

static bool run_phases(struct burn_in *burn_in, struct error *error)
{
    const struct method *with_phase[METHODS];
    size_t kinds = 0;
    for (const struct method *const *method = methods; *method; method++)
        if ((*method)->burn_in.n)
            with_phase[kinds++] = *method;
    double duration = burn_in->invocation->options->duration, left = duration;
    double seconds = fmin(LONGEST_PHASE_SECONDS, duration / (double)kinds);
    for (size_t phase = 0; (phase < kinds || left > seconds / 10) && !stop_requested(); phase++) {
        burn_in->method = with_phase[phase % kinds];
        burn_in->phase_seconds = fmin(seconds, fmax(left, seconds / 10));
        if (!run_phase(burn_in, seconds >= LONG_PHASE_SECONDS, error))
            return false;
        left = burn_in->start + duration - clock_now();
    }
    return true;
}

static bool print(struct burn_in *burn_in, struct host_table *table, const char *verdict,
                  struct error *error)
{
    struct invocation *invocation = burn_in->invocation;
    if (invocation->options->csv) {
        for (size_t i = 0; i < table->count; i++)
            fields_string(&table->rows[i], "verdict", verdict);
        return invocation_print_rows(invocation, table->rows, table->count, error);
    }
    struct text plain = {0}, hosts = {0};
    fields_write_table(table->rows, table->count, &plain);
    text_printf(&plain, "%s%s\n", table->findings.data, verdict);
    for (size_t i = 0; i < table->count; i++)
        fields_write_json(&table->rows[i], fields_next_item(&hosts));
    struct fields fields = {0};
    fields_string(&fields, "verdict", verdict);
    fields_integer(&fields, "ranks", (uint64_t)invocation->cluster->ranks);
    fields_real(&fields, "seconds", clock_now() - burn_in->start, 3);
    fields_integer(&fields, "seed", invocation->options->seed);
    fields_list(&fields, "hosts", &hosts);
    fields_string(&fields, "version", PACKAGE_VERSION);
    return invocation_print(invocation, &fields, &plain, error);
}

static bool present(struct burn_in *burn_in, struct error *error)
{
    struct invocation *invocation = burn_in->invocation;
    const struct options *options = invocation->options;
    const struct cluster *cluster = invocation->cluster;
    struct host_table table =
        hosts_summarize(cluster->rank_info, burn_in->health, cluster->ranks, options->slow_percent);
    bool stopped = stop_requested() && !table.failed;
    const char *verdict = table.failed ? "FAIL" : stopped ? "STOPPED" : "PASS";
    invocation->verdict = table.failed ? STATUS_CHECK_FAILED : STATUS_OK;
    if (options->json || options->csv || options->output) {
        struct text summary = {0};
        text_printf(&summary, "%sburn-in: %s\n", table.findings.data, verdict);
        invocation_tell(invocation, &summary);
    }
    bool ok = print(burn_in, &table, verdict, error);
    hosts_free(&table);
    return ok && (!stopped || FAIL(error, STATUS_STOPPED,
                                   "stopped by %s with no fault found so far", stop_cause()));
}

bool command_burn_in(struct invocation *invocation, struct error *error)
{
    cluster_warn_if_crowded(invocation->cluster);
    struct burn_in burn_in = {
        .invocation = invocation,
        .health = alloc_zeroed((size_t)invocation->cluster->ranks, sizeof *burn_in.health),
        .progress = {.mode = invocation->options->progress},
        .start = clock_now(),
        .seed = invocation->options->seed,
    };
    bool ok = run_phases(&burn_in, error);
    progress_clear(&burn_in.progress);
    ok = ok && present(&burn_in, error);
    free(burn_in.health);
    return ok;
}
