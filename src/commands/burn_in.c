#include "commands/burn_in.h"

#include "base/clock.h"
#include "base/random.h"
#include "problem/published.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PHASE_SECONDS = 30, OVERTIME_SECONDS = 60 };

/* From this duration on, the phases use their larger boards. */
enum { LONG_BURN_IN_SECONDS = 20 };

/* A stretch of time in which all ranks solve the same tasks of one method. */
struct phase {
    const struct session *session;
    struct rank_health *health;
    double start, duration; /* of the whole burn-in */
    uint64_t seed;

    const struct method *method;
    double seconds;
    struct selection selection;
    struct cross_check *check;
};

static bool on_answer(void *context, const struct job_answer *answer)
{
    struct phase *phase = context;
    const struct selection *selection = &phase->selection;
    cross_check_add(phase->check, answer->rank,
                    answer->position / selection->repeat % selection->period, answer->answer.result,
                    answer->answer.seconds);
    return true;
}

static void note_silent_ranks(struct phase *phase)
{
    const struct cluster *cluster = phase->session->cluster;
    for (int rank = 0; rank < cluster->ranks; rank++)
        phase->health[rank].silent |= cluster->rank_info[rank].lost;
}

/* A phase that counts a whole board goes on until each rank has done so once. A rank that needs
 * more than the overtime for that is taken to hang. */
static bool awaits_a_total(struct phase *phase, double seconds)
{
    const struct cluster *cluster = phase->session->cluster;
    bool awaited = false, overrun = seconds > phase->seconds + OVERTIME_SECONDS;
    for (int rank = 0; !phase->method->burn_in.tasks && rank < cluster->ranks; rank++)
        if (!cluster->rank_info[rank].lost && !cross_check_has_all_answers(phase->check, rank)) {
            phase->health[rank].silent |= overrun;
            awaited = !overrun;
        }
    return awaited;
}

static bool on_tick(void *context, double seconds)
{
    struct phase *phase = context;
    note_silent_ranks(phase);
    progress_count_down(phase->session->progress, "burn-in", clock_now() - phase->start,
                        phase->duration);
    return seconds < phase->seconds || awaits_a_total(phase, seconds);
}

/* A rank that fails the method's own check ends the phase, but not the burn-in. */
static bool run_job(struct phase *phase, const struct split *split, struct error *error)
{
    struct job job = session_job(phase->session, split, WORK_COUNT);
    job.selection = &phase->selection;
    job.schedule = SCHEDULE_CYCLIC;
    job.on_answer = on_answer;
    job.on_tick = on_tick;
    job.context = phase;
    struct activity activity;
    bool ran = master_run(phase->session->cluster, &job, &activity, error);
    for (int rank = 0; rank < activity.ranks; rank++)
        if (activity.of_rank[rank].failed_check)
            phase->health[rank].fault = FAULT_SELF_CHECK;
    activity_free(&activity);
    note_silent_ranks(phase);
    return ran || error->status == STATUS_CHECK_FAILED;
}

static bool run_phase(struct phase *phase, struct error *error)
{
    const struct method *method = phase->method;
    const struct burn_in_phase *work = &method->burn_in;
    const struct problem problem = {.n = phase->duration < LONG_BURN_IN_SECONDS ? work->n
                                                                                : work->n_if_long};
    /* The least depth makes the fewest answers for the master to take in. */
    struct plan_request request = {
        .problem = &problem, .method = method, .depth = method->takes_depth ? 0 : DEPTH_DEFAULT};
    struct split split;
    if (!planning_choose(&request, &split, error) || !planning_split(&split, error))
        return error->status == STATUS_STOPPED;
    int ranks = phase->session->cluster->ranks;
    uint64_t tasks = work->tasks ? MIN(work->tasks, split.plan.tasks) : split.plan.tasks;
    phase->selection = selection_of_spread(split.plan.tasks, tasks, work->repeats * (uint64_t)ranks,
                                           random_next(&phase->seed));
    phase->check = cross_check_new(phase->health, ranks, tasks);
    bool ran = run_job(phase, &split, error);

    count128 total = 0;
    bool has_total = !work->tasks && published_solutions(&problem, &total);
    total *= method->scale;
    cross_check_end(phase->check, has_total ? &total : NULL);
    selection_free(&phase->selection);
    planning_free(&split);
    return ran;
}

/* The methods that ask for a phase take turns, and each gets one however short the burn-in is. */
static bool run_phases(struct phase *phase, struct error *error)
{
    const struct method *with_phase[METHODS];
    size_t count = 0;
    for (const struct method *const *method = methods; *method; method++)
        if ((*method)->burn_in.n)
            with_phase[count++] = *method;
    double left = phase->duration, seconds = fmin(LONGEST_PHASE_SECONDS, left / (double)count);
    for (size_t i = 0; count && (i < count || left > seconds / 10) && !stop_requested(); i++) {
        phase->method = with_phase[i % count];
        phase->seconds = fmin(seconds, fmax(left, seconds / 10));
        if (!run_phase(phase, error))
            return false;
        left = phase->start + phase->duration - clock_now();
    }
    return true;
}

/* 1 for a rank as fast as the mean; NAN if it finished nothing. */
static double speed_of(const struct rank_health *rank)
{
    return rank->seconds > 0 ? rank->average_seconds / rank->seconds : NAN;
}

static struct host_health sum_up(const struct host_group *group, const struct rank_health *of_rank)
{
    struct host_health host = {.group = group, .slowest_rank = group->ranks[0]};
    for (size_t i = 0; i < group->rank_count; i++) {
        const struct rank_health *rank = &of_rank[group->ranks[i]];
        double slowest = speed_of(&of_rank[host.slowest_rank]);
        if (isnan(slowest) || speed_of(rank) < slowest)
            host.slowest_rank = group->ranks[i];
        host.tasks += rank->tasks;
        host.wrong |= rank->fault != FAULT_NONE;
        host.silent |= rank->silent;
    }
    return host;
}

static int by_value(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Of the hosts with the same CPU; for a host that is alone of its kind, of its own ranks. */
static double median_speed(const struct burn_in *burn_in, const struct rank_info *rank_info,
                           const struct host_group *host)
{
    double *speeds = alloc_zeroed(MAX(burn_in->groups.count, host->rank_count), sizeof *speeds);
    size_t found = 0;
    for (size_t i = 0; i < burn_in->groups.count; i++) {
        int rank = burn_in->of_host[i].slowest_rank;
        speeds[found] = speed_of(&burn_in->of_rank[rank]);
        if (!isnan(speeds[found]) &&
            strcmp(rank_info[rank].cpu, rank_info[host->ranks[0]].cpu) == 0)
            found++;
    }
    if (found < 2) {
        found = 0;
        for (size_t i = 0; i < host->rank_count; i++) {
            speeds[found] = speed_of(&burn_in->of_rank[host->ranks[i]]);
            if (!isnan(speeds[found]))
                found++;
        }
    }
    qsort(speeds, found, sizeof *speeds, by_value);
    double median = found ? (speeds[(found - 1) / 2] + speeds[found / 2]) / 2 : NAN;
    free(speeds);
    return median;
}

void burn_in_decide(struct burn_in *burn_in, const struct cluster *cluster, double slow_percent)
{
    burn_in->groups = host_groups_of(cluster->rank_info, cluster->ranks);
    size_t count = burn_in->groups.count;
    burn_in->of_host = alloc_zeroed(count, sizeof *burn_in->of_host);
    for (size_t i = 0; i < count; i++)
        burn_in->of_host[i] = sum_up(&burn_in->groups.at[i], burn_in->of_rank);
    burn_in->verdict = stop_requested() ? BURN_IN_STOPPED : BURN_IN_PASS;
    for (struct host_health *host = burn_in->of_host; host < burn_in->of_host + count; host++) {
        host->speed_percent = 100 * speed_of(&burn_in->of_rank[host->slowest_rank]) /
                              median_speed(burn_in, cluster->rank_info, host->group);
        host->slow = host->speed_percent < 100 - slow_percent;
        if (host->wrong || host->silent)
            burn_in->verdict = BURN_IN_FAIL;
    }
}

bool burn_in_run(const struct session *session, double duration, double slow_percent,
                 struct burn_in *burn_in, struct error *error)
{
    *burn_in = (struct burn_in){
        .of_rank = alloc_zeroed((size_t)session->cluster->ranks, sizeof *burn_in->of_rank)};
    struct phase phase = {session, burn_in->of_rank, clock_now(), duration, .seed = session->seed};
    bool ran = run_phases(&phase, error);
    progress_pause(session->progress);
    burn_in->seconds = clock_now() - phase.start;
    burn_in_decide(burn_in, session->cluster, slow_percent);
    return ran;
}

void burn_in_free(struct burn_in *burn_in)
{
    free(burn_in->of_host);
    host_groups_free(&burn_in->groups);
    free(burn_in->of_rank);
}
