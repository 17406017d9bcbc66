/* The rule of trust, and the errands that work off what it lacks. */
#include "suite.h"

#include "base/macros.h"
#include "base/random.h"
#include "trust/lacking.h"
#include "trust/tally.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TASKS = 24, RIGHT = 1000 };

static void add(struct answers *answers, uint64_t task, uint64_t subtotal, const char *host,
                enum instruction_set kernel, enum route route, unsigned start)
{
    struct key key;
    snprintf(key.digits, sizeof key.digits, "%c%d%d-%u", *host, kernel, route, start);
    uint32_t author = answers_author(answers, &key, host, instruction_set_names[kernel], route);
    answers->authors[author].start = start;
    answers->authors[author].own = true;
    answers_add(answers, &(struct entry){subtotal, (uint32_t)task, author, 0});
}

/* A word is a task, a host, a kernel (B, X: the two of AVX-512; V: AVX2; P: portable), a route and
 * a subtotal, where ! is a failed self-check. A word of one letter distrusts that host. */
static void add_word(struct answers *answers, const char *word)
{
    static const char kernels[] = "BXVNP", routes[] = "ump";
    if (!word[1]) {
        names_number(&answers->distrusted, word);
        return;
    }
    add(answers, (uint64_t)(word[0] - '0'), word[4] == '!' ? FAILED_CHECK : (uint64_t)word[4],
        (char[]){word[1], '\0'}, (enum instruction_set)(strchr(kernels, word[2]) - kernels),
        (enum route)(strchr(routes, word[3]) - routes), 1);
}

/* For each task, the subtotal that counts; or - if it is missing, ? if it is unconfirmed, and X if
 * it is disputed. */
static const struct {
    const char *words, *states;
} cases[] = {
    {"0aVu1 1aVu2", "12-"},
    {"0aVu1 0bVu2 1aVu3", "X3"},
    /* Whoever is outvoted once is a suspect. */
    {"0aVu1 0bVu2 0cVu2 1aVu3 2bVu4", "2?4"},
    {"0aVu1 0bVu2 0cVu2 1aVu3 1bVu3", "23"},
    {"0aVu1 0bVu2 0cVu2 1aVu3 1aPu3", "2?"},
    /* Distrust settles nothing. */
    {"a 0aVu1 0bVu2 1aVu3 2aVu4 2bVu4", "X?4"},
    {"a b 0aVu1 0bVu1", "1"},
    /* No host overrules another by agreeing with itself, but it may change its mind. */
    {"0aVu1 0aPu1 0aXu1 0bVu2", "X"},
    {"0aVu1 0bVu2 0aVm2 1aVu3", "2?"},
    {"0aVu1 0bVu1 0cVu2 0dVu2", "X"},
    {"0aPu1 0bPu1 0cPu2 0dPu2 0ePu2", "2"},
    /* Nor does a kernel, unless it is the portable one. The two of AVX-512 are one. */
    {"0aVu1 0bPu2 0cVu1", "X"},
    {"0aBu1 0bVu2 0cXu1", "X"},
    {"0aVu1 0bPu2 0cVu1 0dPu2 1eVu3 2eVu4 2fVu4 3eVu5 3fPu5", "2??5"},
    {"0aXu1 0bVu1 0cPu2 0dPu2 0ePu2 1fPu3", "1?"},
    /* A kernel is cleared by getting the task right, but not if it is wrong on two hosts. */
    {"0aVu1 0bPu2 0cPu2 1dVu3", "2?"},
    {"0aVu1 0bPu2 0cVu2 1dVu3", "23"},
    {"0aVu1 0cPu2 0dVu2 1bVu3 1cPu4 1dVu4 2eVu5", "24?"},
    /* If it got both right elsewhere, its mirror image on another host will do. */
    {"0aVu1 0cPu2 0dVu2 1bVu3 1cPu4 1dVu4 2eVu5 2fVm5 3eVu6 3fVu6", "245?"},
    {"0aVu1 0bPu2 0cPu2 1dVu3 1eVm3", "2?"},
    /* No kind of route overrules another by agreeing with itself. */
    {"0aVu1 0bPm1 0cVp2", "X"},
    {"0aVu1 0bPp2 0cVp2", "X"},
    {"0aVu1 0bPp2 0cVm2", "2"},
    /* A failed self-check puts its task in doubt, and its host. */
    {"0aVu1 0bVu! 1bVu2 2aVu3", "X?3"},
    {"0aVu! 0bVu!", "X"},
    {"0aVu! 0bVu1", "X"},
    {"0aVu! 0bVu1 0cVu1", "1"},
    /* Where there is only one host, another kernel will do. */
    {"0aVu1 0aPu2 0aVm2 1aVu3 2aVu4 2aPu4 3aVu5 3aVm5", "2?4?"},
    {"a 0aVu1 0aPu1 1bVu2", "?2"},
};

START_TEST(the_rule_in_any_order)
{
    char copy[200], *words[20];
    size_t count = 0;
    snprintf(copy, sizeof copy, "%s", cases[_i].words);
    for (char *word = strtok(copy, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct answers answers = {.tasks = TASKS};
        for (uint64_t state = seed, left = count; left; left--) {
            char **chosen = &words[random_below(&state, left)], *word = *chosen;
            *chosen = words[left - 1];
            add_word(&answers, words[left - 1] = word);
        }
        struct verdict verdict = verdict_of(&answers);
        char states[TASKS] = {0};
        for (size_t task = 0; cases[_i].states[task]; task++) {
            struct standing standing = verdict_on(&verdict, task);
            states[task] = (char)(standing.state == TASK_DONE ? standing.side.subtotal
                                                              : (uint64_t) "- X?"[standing.state]);
        }
        ck_assert_str_eq(states, cases[_i].states);
        verdict_free(&verdict);
        answers_free(&answers);
    }
}

/* Hosts a, b and c are sound. Each faulty host and kernel has wrong answers of its own. */
struct world {
    struct answers answers;
    uint64_t random;
    unsigned sets, starts;
    bool has_routes;
    int faulty_kernel; /* an instruction set, or -1 */
};

static const char *const hosts[] = {"a", "b", "c", "x", "y"};
enum { SOUND_HOSTS = 3 };

static void solve(struct world *world, uint64_t task, const char *host, const struct errand *errand)
{
    enum instruction_set kernel = (enum instruction_set)__builtin_ctz(
        (world->sets & ~errand->avoided_kernels) | TRAIT_PORTABLE);
    uint64_t subtotal = RIGHT;
    if (world->faulty_kernel >= 0 &&
        family_of(kernel) == family_of((enum instruction_set)world->faulty_kernel) && task % 5 == 0)
        subtotal = RIGHT + 1;
    if (*host == 'x' || (*host == 'y' && !random_below(&world->random, 4)))
        subtotal = random_below(&world->random, 8) ? (uint64_t)*host : FAILED_CHECK;
    add(&world->answers, task, subtotal, host, kernel, errand->route, world->starts);
}

/* As the scheduler does: the host that the errand avoids least. */
static const char *host_for(const struct crew *crew, const struct errand *errand)
{
    const char *best = NULL;
    int most = -1;
    for (uint32_t i = 0; i < crew->hosts.count; i++) {
        int place = 0;
        while (place < MOST_AVOIDED_HOSTS &&
               (!errand->avoided_hosts[place] ||
                *errand->avoided_hosts[place] != *crew->hosts.strings[i]))
            place++;
        best = place > most ? crew->hosts.strings[i] : best;
        most = MAX(most, place);
    }
    return best;
}

/* False if it found nothing to do. */
static bool run_job(struct world *world, const struct crew *crew, bool audit)
{
    struct verdict verdict = verdict_of(&world->answers);
    struct errand errands[TASKS];
    bool wanted[TASKS];
    for (uint64_t task = 0; task < TASKS; task++) {
        enum task_state state = verdict_on(&verdict, task).state;
        bool plain = !random_below(&world->random, 8);
        errands[task] = errand_for_first_answer(&verdict);
        if (state == TASK_MISSING)
            wanted[task] = !audit && random_below(&world->random, 4);
        else if (verdict_on(&verdict, task).troubled)
            wanted[task] = !audit && errand_for_dispute(&verdict, crew, task, &errands[task]);
        else if (errand_for_second_answer(&verdict, crew, task, plain, &errands[task]) && !audit)
            wanted[task] = state == TASK_UNCONFIRMED;
        else
            wanted[task] = audit && !random_below(&world->random, 3);
    }
    verdict_free(&verdict);
    bool any = false;
    for (uint64_t task = 0; task < TASKS; task++) {
        if (wanted[task])
            solve(world, task, host_for(crew, &errands[task]), &errands[task]);
        any |= wanted[task] || (!audit && !answers_next(&world->answers, task, NULL));
    }
    return any;
}

/* `members` has a bit for each host. */
static void start(struct world *world, unsigned members, bool audit)
{
    struct crew crew = {.has_routes = world->has_routes};
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        crew.families |= world->sets >> set & 1 ? family_of(set) : 0;
    for (size_t i = 0; i < LENGTH_OF(hosts); i++)
        if (members >> i & 1)
            names_number(&crew.hosts, hosts[i]);
    for (uint32_t i = 0; i < world->answers.keys.count; i++)
        world->answers.authors[i].own = false;
    world->starts++;
    for (int jobs = 0; run_job(world, &crew, audit) && !audit; jobs++)
        ck_assert_int_lt(jobs, 100);
    names_free(&crew.hosts);
}

/* No wrong answer counts once whatever made it has been outvoted. Returns the tasks that are done.
 */
static uint64_t check_world(const struct world *world)
{
    const struct answers *answers = &world->answers;
    struct verdict verdict = verdict_of(answers);
    bool kernel_caught = false;
    for (uint64_t task = 0; task < TASKS; task++) {
        struct standing standing = verdict_on(&verdict, task);
        FOR_EACH_ANSWER (entry, answers, task)
            kernel_caught |= entry->subtotal == RIGHT + 1 && standing.side.subtotal == RIGHT;
    }
    uint64_t done = 0;
    for (uint64_t task = 0; task < TASKS; task++) {
        struct standing standing = verdict_on(&verdict, task);
        uint64_t subtotal = standing.side.subtotal;
        done += standing.state == TASK_DONE;
        if (standing.state != TASK_DONE || subtotal == RIGHT)
            continue;
        if (subtotal == RIGHT + 1)
            ck_assert(!kernel_caught);
        else
            ck_assert(answers->hosts.count == 1 ||
                      !names_hold(&verdict.suspect_hosts, (char[]){(char)subtotal, '\0'}));
    }
    verdict_free(&verdict);
    return done;
}

START_TEST(three_sound_hosts_settle_whatever_has_happened)
{
    static const unsigned machines[] = {1 << SIMD_PORTABLE, 1 << SIMD_PORTABLE | 1 << SIMD_AVX2,
                                        (1 << INSTRUCTION_SETS) - 1 - (1 << SIMD_NEON)};
    for (uint64_t seed = (uint64_t)_i * 300; seed < (uint64_t)(_i + 1) * 300; seed++) {
        struct world world = {{.tasks = TASKS}, seed, machines[seed % 3], 0, seed / 3 % 2, -1};
        if (seed % 3 && random_below(&world.random, 2))
            world.faulty_kernel = __builtin_ctz(world.sets);
        for (int step = 0; step < 8; step++) {
            uint64_t kind = random_below(&world.random, 6), host = random_below(&world.random, 5);
            if (kind)
                start(&world, 1U << host | 1U << random_below(&world.random, 5), kind > 3);
            else
                names_number(&world.answers.distrusted, hosts[host]);
            check_world(&world);
        }
        if (seed % 2)
            start(&world, (1 << SOUND_HOSTS) - 1, false);
        for (int turn = 0; seed % 2 == 0 && turn < 3 * SOUND_HOSTS; turn++)
            start(&world, 1U << turn % SOUND_HOSTS, false);
        ck_assert_msg(check_world(&world) == TASKS, "seed %d", (int)seed);
        answers_free(&world.answers);
    }
}

START_TEST(a_second_answer_is_cheap_only_on_another_host)
{
    struct answers answers = {.tasks = TASKS};
    add_word(&answers, "0aBu1");
    struct verdict verdict = verdict_of(&answers);
    unsigned wide = 1 << SIMD_AVX512BITALG | 1 << SIMD_AVX512;
    struct crew crew = {.families = 1 << SIMD_AVX512 | TRAIT_PORTABLE, .has_routes = true};
    struct errand errand;
    names_number(&crew.hosts, "a");
    errand_for_second_answer(&verdict, &crew, 0, false, &errand);
    ck_assert(errand.avoided_kernels == wide && errand.route == ROUTE_MIRRORED);
    names_number(&crew.hosts, "b");
    errand_for_second_answer(&verdict, &crew, 0, false, &errand);
    ck_assert(!errand.avoided_kernels && errand.route == ROUTE_MIRRORED);
    ck_assert_str_eq(errand.avoided_hosts[0], "a");
    errand_for_second_answer(&verdict, &crew, 0, true, &errand);
    ck_assert(errand.avoided_kernels == wide && errand.route == ROUTE_PLAIN);
    names_free(&crew.hosts);
    verdict_free(&verdict);
    answers_free(&answers);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_rule_in_any_order, 0, LENGTH_OF(cases));
    tcase_add_loop_test(tests, three_sound_hosts_settle_whatever_has_happened, 0, 10);
    tcase_add_test(tests, a_second_answer_is_cheap_only_on_another_host);
}
