#include "commands/agenda.h"

#include "base/random.h"
#include "system/alloc.h"
#include "trust/lacking.h"

#include <stdlib.h>

static struct crew crew_of(const struct session *session, const struct method *method)
{
    struct crew crew = {.has_routes = method->has_routes};
    unsigned usable = 0;
    for (int rank = 0; rank < session->cluster->ranks; rank++) {
        const struct rank_info *info = &session->cluster->rank_info[rank];
        if (!info->lost) {
            names_number(&crew.hosts, info->host);
            usable |= info->kernels;
        }
    }
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        crew.families |= family_of(method_kernel(method, usable & 1U << set, session->kernel));
    return crew;
}

/* Each task draws a lot. The low ones take the plain check, and the lowest does in any case. */
static uint64_t lot_of(const struct agenda *agenda, uint64_t task)
{
    return random_next(&(uint64_t){agenda->seed + task});
}

static void draw_lot(struct agenda *agenda, uint64_t task)
{
    agenda->last_plain_lot =
        MIN(agenda->last_plain_lot, MAX(lot_of(agenda, task), UINT64_MAX / TASKS_PER_PLAIN_CHECK));
}

static bool takes_plain_check(const struct agenda *agenda, uint64_t task)
{
    return lot_of(agenda, task) <= agenda->last_plain_lot;
}

static bool is_missing(const struct agenda *agenda, uint64_t task)
{
    return !agenda->answers || !answers_next(agenda->answers, task, NULL);
}

static bool walk_wants(const void *context, uint64_t task)
{
    const struct agenda *agenda = context;
    return is_missing(agenda, task) && !(agenda->confirming && takes_plain_check(agenda, task));
}

static void add_plain_checks(struct agenda *agenda, const struct verdict *verdict,
                             const struct crew *crew, struct parts parts)
{
    struct errand errand = errand_for_confirming(verdict, crew, true);
    uint64_t tasks = agenda->selection.plan_tasks;
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < parts.count; i++)
            for (uint64_t task = parts.indices[i]; task < tasks; task += parts.of) {
                if (!is_missing(agenda, task))
                    continue;
                if (!pass) {
                    draw_lot(agenda, task);
                } else if (takes_plain_check(agenda, task)) {
                    agenda->selection.size--;
                    selection_add(&agenda->selection, task, &errand);
                }
            }
}

static void add_second_answers(struct agenda *agenda, const struct verdict *verdict,
                               const struct crew *crew, const uint64_t *tasks, size_t count,
                               bool must_help)
{
    struct agenda lots = {.seed = agenda->seed, .last_plain_lot = UINT64_MAX};
    for (size_t i = 0; i < count; i++)
        draw_lot(&lots, tasks[i]);
    for (size_t i = 0; i < count; i++) {
        struct errand errand;
        if (errand_for_second_answer(verdict, crew, tasks[i], takes_plain_check(&lots, tasks[i]),
                                     &errand) ||
            !must_help)
            selection_add(&agenda->selection, tasks[i], &errand);
    }
}

/* True if it has added a task that may clear a kernel. */
static bool add_disputes(struct agenda *agenda, const struct verdict *verdict,
                         const struct crew *crew, struct parts parts)
{
    bool may_clear = false;
    for (size_t i = 0; i < verdict->answers->troubled_count; i++) {
        uint64_t task = verdict->answers->troubled[i];
        struct errand errand;
        if (parts_find(parts, task) < parts.count &&
            errand_for_dispute(verdict, crew, task, &errand)) {
            selection_add(&agenda->selection, task, &errand);
            may_clear |= verdict_on(verdict, task).state != TASK_DISPUTED;
        }
    }
    return may_clear;
}

static void add_doubts(struct agenda *agenda, const struct verdict *verdict,
                       const struct crew *crew, struct parts parts, uint64_t most)
{
    uint64_t *unconfirmed = alloc_zeroed(most, sizeof *unconfirmed), task;
    size_t count = 0;
    struct standing standing;
    for (size_t cursor = 0; count < most && verdict_next(verdict, &cursor, &task, &standing);)
        if (standing.state == TASK_UNCONFIRMED && !standing.troubled &&
            parts_find(parts, task) < parts.count)
            unconfirmed[count++] = task;
    /* Clearing a kernel can spare all its answers a second count, so they wait for that. */
    if (!add_disputes(agenda, verdict, crew, parts))
        add_second_answers(agenda, verdict, crew, unconfirmed, count, true);
    free(unconfirmed);
}

void agenda_of_parts(const struct session *session, const struct plan *plan, struct parts parts,
                     const struct verdict *verdict, const struct tally *tally, bool confirming,
                     struct agenda *agenda)
{
    *agenda = (struct agenda){selection_of_parts(plan->tasks, parts),
                              verdict && verdict->answers->count ? verdict->answers : NULL,
                              confirming, session->seed, UINT64_MAX};
    struct selection *selection = &agenda->selection;
    struct crew crew = crew_of(session, plan->method);
    selection->errand = confirming ? errand_for_confirming(verdict, &crew, false)
                                   : errand_for_first_answer(verdict);
    selection->wants = agenda->answers || confirming ? walk_wants : NULL;
    selection->context = agenda;
    selection->size = tally_missing(tally);
    if (confirming)
        add_plain_checks(agenda, verdict, &crew, parts);
    if (verdict)
        add_doubts(agenda, verdict, &crew, parts, tally->unconfirmed);
    selection_group(selection);
    names_free(&crew.hosts);
}

void agenda_of_audit(const struct session *session, const struct plan *plan,
                     const struct verdict *verdict, const uint64_t *tasks, size_t count,
                     bool thorough, struct agenda *agenda)
{
    *agenda = (struct agenda){.seed = session->seed};
    struct crew crew = crew_of(session, plan->method);
    crew.tests_kernels = thorough;
    add_second_answers(agenda, verdict, &crew, tasks, count, false);
    selection_group(&agenda->selection);
    names_free(&crew.hosts);
}

struct errand agenda_plain_check(const struct session *session, const struct method *method)
{
    struct crew crew = crew_of(session, method);
    struct errand errand = errand_for_confirming(NULL, &crew, true);
    names_free(&crew.hosts);
    return errand;
}
