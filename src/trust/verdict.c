#include "trust/verdict.h"

#include "system/alloc.h"

#include <stdlib.h>

/* The two kernels for AVX-512 are nearly one code. */
unsigned family_of(enum instruction_set set)
{
    return 1U << (set == SIMD_AVX512BITALG ? SIMD_AVX512 : set);
}

unsigned traits_of(const struct author *author)
{
    return family_of(author->set) | (author->route == ROUTE_PLAIN ? TRAIT_PLAIN : TRAIT_SHORTCUTS);
}

/* Whether no earlier answer for the task has the same subtotal and, if that is asked, host. */
static bool is_first(const struct answers *answers, const struct stored_entry *entry, bool of_host)
{
    if (entry->is_first)
        return true;
    const char *host = answers->authors[entry->author].host;
    const struct stored_entry *other = NULL;
    do
        other = answers_next(answers, entry->task, other);
    while (other->subtotal != entry->subtotal ||
           (of_host && answers->authors[other->author].host != host));
    return other == entry;
}

static void gather_side(const struct verdict *verdict, const struct stored_entry *first,
                        struct side *side)
{
    const struct answers *answers = verdict->answers;
    *side = (struct side){first->subtotal, first->milliseconds / 1000.0, .shared_traits = ~0U};
    for (const struct stored_entry *entry = first; entry;
         entry = entry->next ? answers_next(answers, entry->task, entry) : NULL) {
        if (entry->subtotal != first->subtotal)
            continue;
        const struct author *author = &answers->authors[entry->author];
        unsigned traits = traits_of(author);
        side->hosts += is_first(answers, entry, true);
        side->any_traits |= traits;
        side->shared_traits &= traits;
        side->routes |= 1U << author->route;
        side->unsuspected |=
            !verdict->hosts[author->host_number].suspect && !(traits & verdict->suspect_kernels);
    }
    /* Where only one host has ever been seen, another kernel has to do. */
    side->independent = side->hosts > 1 || (answers->hosts.count == 1 &&
                                            has_two_bits(side->any_traits & KERNEL_TRAITS));
}

/* Above 0 if the first has more traits behind it, or else more hosts. */
static int compare_sides(const struct side *a, const struct side *b)
{
    int order = __builtin_popcount(a->any_traits) - __builtin_popcount(b->any_traits);
    return order ? order : (a->hosts > b->hosts) - (a->hosts < b->hosts);
}

/* No host, kernel or kind of route overrules another by agreeing with itself. The portable kernel
 * may: it is plain C, and many CPUs have only one other. False while no side wins. */
static bool settle(const struct verdict *verdict, uint64_t task, struct side *winner)
{
    const struct answers *answers = verdict->answers;
    unsigned shared_by_all = ~0U;
    FOR_EACH_ANSWER (entry, answers, task)
        shared_by_all &= traits_of(&answers->authors[entry->author]);
    bool wins = false;
    *winner = (struct side){0};
    FOR_EACH_ANSWER (entry, answers, task) {
        if (entry->subtotal == FAILED_CHECK || !is_first(answers, entry, false))
            continue;
        struct side side;
        gather_side(verdict, entry, &side);
        if (!side.independent || side.shared_traits & ~(shared_by_all | TRAIT_PORTABLE))
            continue;
        int order = compare_sides(&side, winner);
        if (order > 0)
            *winner = side;
        wins = order > 0 || (wins && order < 0);
    }
    return wins;
}

/* It fills the standing in place: a copy would double the time of a pass over all tasks. */
static void judge(const struct verdict *verdict, const struct stored_entry *first,
                  struct standing *standing)
{
    struct side *side = &standing->side;
    standing->troubled = first->subtotal == FAILED_CHECK;
    for (const struct stored_entry *entry = first;
         entry->next && (entry = answers_next(verdict->answers, first->task, entry));)
        standing->troubled |= entry->subtotal != first->subtotal;
    if (!standing->troubled) {
        gather_side(verdict, first, side);
    } else if (!settle(verdict, first->task, side)) {
        *standing = (struct standing){.state = TASK_DISPUTED, .troubled = true};
        return;
    }
    /* A kernel that errs only by chance does not err alike on two hosts and two routes. */
    unsigned unfit = side->hosts > 1 && has_two_bits(side->routes) ? verdict->failing_kernels
                                                                   : verdict->suspect_kernels;
    bool counts = side->unsuspected || (side->independent && !(side->shared_traits & unfit));
    standing->state = counts ? TASK_DONE : TASK_UNCONFIRMED;
}

struct standing verdict_on(const struct verdict *verdict, uint64_t task)
{
    const struct stored_entry *first = answers_next(verdict->answers, task, NULL);
    struct standing standing = {.state = TASK_MISSING};
    if (first)
        judge(verdict, first, &standing);
    return standing;
}

bool verdict_next(const struct verdict *verdict, size_t *cursor, uint64_t *task,
                  struct standing *standing)
{
    while (*cursor < verdict->answers->count) {
        const struct stored_entry *entry = &verdict->answers->entries[(*cursor)++];
        if (entry->is_first) {
            *task = entry->task;
            judge(verdict, entry, standing);
            return true;
        }
    }
    return false;
}

/* A host is suspect from its first wrong answer. A kernel is suspect if it has never got such a
 * task right, or, unless it is the portable one, has been wrong on two hosts. `first_host` has for
 * each instruction set the first host on which its family was wrong. */
static void blame(struct verdict *verdict, uint32_t task, const char **first_host)
{
    const struct answers *answers = verdict->answers;
    struct side winner;
    bool settled = settle(verdict, task, &winner);
    FOR_EACH_ANSWER (entry, answers, task) {
        if (entry->subtotal != FAILED_CHECK && (!settled || entry->subtotal == winner.subtotal))
            continue;
        const struct author *author = &answers->authors[entry->author];
        verdict->wrong++;
        verdict->hosts[author->host_number].wrong++;
        verdict->hosts[author->host_number].suspect = true;
        names_number(&verdict->suspect_hosts, author->host);
        unsigned family = family_of(author->set);
        const char **host = &first_host[__builtin_ctz(family)];
        *host = *host ? *host : author->host;
        if (settled && !(winner.any_traits & family))
            verdict->failing_kernels |= family;
        if (verdict->failing_kernels & family ||
            (*host != author->host && family != TRAIT_PORTABLE))
            verdict->suspect_kernels |= family;
    }
}

struct verdict verdict_of(const struct answers *answers)
{
    struct verdict verdict = {.answers = answers,
                              .hosts = alloc_zeroed(answers->hosts.count, sizeof *verdict.hosts)};
    for (uint32_t i = 0; i < answers->distrusted.count; i++)
        names_number(&verdict.suspect_hosts, answers->distrusted.strings[i]);
    for (uint32_t i = 0; i < answers->hosts.count; i++)
        verdict.hosts[i].suspect = verdict.hosts[i].distrusted =
            names_hold(&answers->distrusted, answers->hosts.strings[i]);
    const char *first_host[INSTRUCTION_SETS + 1] = {0};
    for (size_t i = 0; i < answers->troubled_count; i++)
        blame(&verdict, answers->troubled[i], first_host);
    return verdict;
}

void verdict_free(struct verdict *verdict)
{
    free(verdict->hosts);
    names_free(&verdict->suspect_hosts);
    *verdict = (struct verdict){0};
}
