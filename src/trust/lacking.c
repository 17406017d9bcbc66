#include "trust/lacking.h"

#include "base/macros.h"

static unsigned sets_of(unsigned families)
{
    unsigned sets = 0;
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        sets |= family_of(set) & families ? 1U << set : 0;
    return sets;
}

static unsigned suspects_of(const struct verdict *verdict)
{
    return verdict ? verdict->suspect_kernels : 0;
}

struct errand errand_for_first_answer(const struct verdict *verdict)
{
    return (struct errand){.avoided_kernels = sets_of(suspects_of(verdict))};
}

/* It gets away from the first families, and then from the others, as far as it can. */
static struct errand errand_avoiding(const struct crew *crew, unsigned first, unsigned then,
                                     bool plain_check)
{
    unsigned avoided = crew->families & ~first ? first : 0;
    if (crew->families & ~(avoided | then))
        avoided |= then;
    return (struct errand){
        .avoided_kernels = sets_of(avoided),
        .route = !crew->has_routes ? ROUTE_USUAL
                 : plain_check     ? ROUTE_PLAIN
                                   : ROUTE_MIRRORED,
    };
}

struct errand errand_for_confirming(const struct verdict *verdict, const struct crew *crew,
                                    bool plain_check)
{
    unsigned fastest = crew->families & -crew->families;
    return errand_avoiding(crew, suspects_of(verdict), plain_check ? fastest : 0, plain_check);
}

/* The answers that are meant: each field narrows them down, unless it is 0. */
struct filter {
    unsigned traits;
    bool own;
    const struct side *side;
};

/* Adds the hosts of those answers to the errand, if they are not there yet, and in the crew unless
 * that is NULL. Returns how many hosts the errand then has. */
static unsigned avoid_hosts(const struct verdict *verdict, const struct crew *crew, uint64_t task,
                            struct filter filter, struct errand *errand)
{
    const char **hosts = errand->avoided_hosts;
    FOR_EACH_ANSWER (entry, verdict->answers, task) {
        const struct author *author = &verdict->answers->authors[entry->author];
        if ((filter.traits && filter.traits != traits_of(author)) || (filter.own && !author->own) ||
            (filter.side && filter.side->subtotal != entry->subtotal) ||
            (crew && !names_hold(&crew->hosts, author->host)))
            continue;
        size_t at = 0;
        while (at < MOST_AVOIDED_HOSTS - 1 && hosts[at] && hosts[at] != author->host)
            at++;
        hosts[at] = author->host;
    }
    unsigned count = 0;
    while (count < MOST_AVOIDED_HOSTS && hosts[count])
        count++;
    return count;
}

static unsigned count_hosts(const struct verdict *verdict, const struct crew *crew, uint64_t task,
                            struct filter filter)
{
    return avoid_hosts(verdict, crew, task, filter, &(struct errand){0});
}

static bool has_unsuspected_host(const struct verdict *verdict, uint64_t task)
{
    FOR_EACH_ANSWER (entry, verdict->answers, task)
        if (!verdict->hosts[verdict->answers->authors[entry->author].host_number].suspect)
            return true;
    return false;
}

bool errand_for_second_answer(const struct verdict *verdict, const struct crew *crew, uint64_t task,
                              bool plain_check, struct errand *errand)
{
    struct standing standing = verdict_on(verdict, task);
    struct side side = standing.side;
    struct filter agreeing = {.side = &side};
    bool new_host = count_hosts(verdict, crew, task, agreeing) < crew->hosts.count;
    /* With only one route, an audit can test the program only through another kernel. */
    bool keeps_kernel = new_host && !plain_check && !crew->tests_kernels &&
                        (crew->has_routes || standing.state == TASK_UNCONFIRMED);
    unsigned unfit = crew->has_routes ? verdict->failing_kernels : verdict->suspect_kernels;
    *errand = new_host || standing.state == TASK_DONE
                  ? errand_avoiding(crew, unfit, keeps_kernel ? 0 : side.any_traits, plain_check)
                  : errand_avoiding(crew, side.any_traits, unfit, plain_check);
    avoid_hosts(verdict, crew, task, agreeing, errand);
    if (errand->route == ROUTE_MIRRORED && side.routes == 1U << ROUTE_MIRRORED)
        errand->route = ROUTE_USUAL;
    unsigned sound = crew->families & ~verdict->suspect_kernels;
    if (new_host && sound)
        return true;
    if (!(crew->families & ~side.any_traits))
        return false;
    return new_host || side.hosts > 1 || verdict->answers->hosts.count == 1 ||
           (sound & ~side.any_traits && has_unsuspected_host(verdict, task));
}

/* How much a dispute has to gain from an answer with these traits, the least first. */
enum gain { GAIN_NONE, GAIN_REPEAT, GAIN_NEW_ROUTE, GAIN_NEW_KERNEL, GAIN_SECOND_HOST };

static enum gain gain_from(const struct verdict *verdict, const struct crew *crew, uint64_t task,
                           unsigned traits)
{
    struct filter alike = {.traits = traits}, own = {.traits = traits, .own = true};
    unsigned hosts = count_hosts(verdict, NULL, task, alike);
    /* That shows whether a fault lies in the host or in the program. */
    if (hosts == 1 && count_hosts(verdict, crew, task, alike) < crew->hosts.count)
        return GAIN_SECOND_HOST;
    struct filter other_route = {.traits = traits ^ (TRAIT_PLAIN | TRAIT_SHORTCUTS)};
    if (!hosts)
        return count_hosts(verdict, NULL, task, other_route) ? GAIN_NEW_ROUTE : GAIN_NEW_KERNEL;
    /* A host may change its mind. */
    return count_hosts(verdict, NULL, task, own) < MIN(2, crew->hosts.count) ? GAIN_REPEAT
                                                                             : GAIN_NONE;
}

bool errand_for_dispute(const struct verdict *verdict, const struct crew *crew, uint64_t task,
                        struct errand *errand)
{
    struct standing standing = verdict_on(verdict, task);
    enum gain best = standing.state == TASK_DONE ? GAIN_NEW_KERNEL : GAIN_NONE;
    unsigned chosen = 0, families = crew->families & ~standing.side.any_traits;
    unsigned last_route = crew->has_routes ? TRAIT_PLAIN : TRAIT_SHORTCUTS;
    for (unsigned route = TRAIT_SHORTCUTS; route <= last_route; route *= 2)
        for (unsigned family = 1; family <= TRAIT_PORTABLE; family *= 2) {
            enum gain gain =
                family & families ? gain_from(verdict, crew, task, family | route) : GAIN_NONE;
            chosen = gain > best ? family | route : chosen;
            best = MAX(best, gain);
        }
    *errand = (struct errand){.avoided_kernels = ~sets_of(chosen),
                              .route = chosen & TRAIT_PLAIN ? ROUTE_PLAIN : ROUTE_USUAL};
    avoid_hosts(verdict, crew, task, (struct filter){.traits = chosen, .own = true}, errand);
    avoid_hosts(verdict, crew, task, (struct filter){.traits = chosen}, errand);
    avoid_hosts(verdict, crew, task, (struct filter){0}, errand);
    return chosen;
}
