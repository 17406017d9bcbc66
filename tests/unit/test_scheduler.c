#include "base/random.h"
#include "commands/agenda.h"
#include "commands/draw.h"
#include "journal_kit.h"
#include "schedule/scheduler.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORKERS = 9, MOST_TASKS = 700, BACKLOG = 4 * MOST_TASKS };

static const char *const hosts[MOST_WORKERS] = {"a", "a", "b", "b", "c", "c", "d", "d", "e"};

static struct scheduler *scheduler_for(const struct selection *selection, enum schedule schedule,
                                       int workers)
{
    return scheduler_new(
        &(struct scheduler_setup){selection, schedule, workers, hosts, true, NULL});
}

static struct selection all_of(uint64_t tasks)
{
    return selection_of_parts(tasks, parts_of_shard(&WHOLE_PLAN));
}

static enum reply_kind reply(struct scheduler *scheduler, int worker, uint64_t position,
                             uint64_t count, double now)
{
    struct first_reply first;
    scheduler_hear(scheduler, worker, now);
    return scheduler_accept(scheduler, worker, &(struct reply){position, {.subtotal = count}, 1e-4},
                            now, &first);
}

static uint64_t deal_one(struct scheduler *scheduler, int worker, double now)
{
    struct batch batch;
    ck_assert(scheduler_deal(scheduler, worker, now, &batch));
    ck_assert_uint_eq(batch.size, 1);
    return batch.positions[0];
}

/* Workers on a bad network. Worker 0 shares the master's process, so its replies always arrive. */
struct world {
    uint64_t seed;
    struct scheduler *scheduler;
    struct {
        uint64_t backlog[BACKLOG];
        size_t dealt, solved;
        double frozen_until;
    } workers[MOST_WORKERS];
    struct {
        int worker;
        uint64_t position;
    } late[BACKLOG];
    size_t late_count;
    int firsts[MOST_TASKS];
    uint64_t sum;
    double now;
};

static void deliver(struct world *world, int worker, uint64_t position)
{
    enum reply_kind kind =
        reply(world->scheduler, worker, position, kit_truth(position), world->now);
    ck_assert(kind != REPLY_DIFFERS);
    if (kind == REPLY_FIRST) {
        world->firsts[position]++;
        world->sum += kit_truth(position);
    }
}

static void act(struct world *world, int worker)
{
    struct batch batch;
    if (scheduler_deal(world->scheduler, worker, world->now, &batch))
        for (size_t i = 0; i < batch.size; i++)
            world->workers[worker].backlog[world->workers[worker].dealt++ % BACKLOG] =
                batch.positions[i];
    if (world->now < world->workers[worker].frozen_until ||
        world->workers[worker].solved == world->workers[worker].dealt)
        return;
    uint64_t position = world->workers[worker].backlog[world->workers[worker].solved++ % BACKLOG];
    uint64_t luck = worker ? random_below(&world->seed, 200) : 199;
    if (luck < 10)
        return;
    if (luck < 30 && world->late_count < BACKLOG) {
        world->late[world->late_count].worker = worker;
        world->late[world->late_count++].position = position;
    }
    if (luck >= 20)
        deliver(world, worker, position);
    if (luck == 30 || luck == 31)
        world->workers[worker].frozen_until = world->now + (luck == 30 ? 25 : 1e9);
}

START_TEST(every_task_counts_once_despite_lost_late_and_doubled_replies)
{
    struct world *world = alloc_zeroed(1, sizeof *world);
    world->seed = (uint64_t)_i;
    int workers = 1 + (int)random_below(&world->seed, MOST_WORKERS);
    uint64_t tasks = random_below(&world->seed, _i % 3 ? MOST_TASKS : 12), truth = 0;
    struct selection selection = all_of(tasks);
    world->scheduler = scheduler_for(&selection, (enum schedule)(_i / 3 % SCHEDULE_COUNT), workers);
    for (int step = 0; !scheduler_is_complete(world->scheduler); step++) {
        ck_assert_msg(step < 200000, "the scheduler is stuck");
        world->now += 0.01;
        scheduler_hear(world->scheduler, 0, world->now);
        act(world, (int)random_below(&world->seed, (uint64_t)workers));
        if (world->late_count && !random_below(&world->seed, 40)) {
            world->late_count--;
            deliver(world, world->late[world->late_count].worker,
                    world->late[world->late_count].position);
        }
        if (step % 5 == 0)
            scheduler_review(world->scheduler, world->now);
    }
    for (uint64_t task = 0; task < tasks; task++) {
        ck_assert_int_eq(world->firsts[task], 1);
        truth += kit_truth(task);
    }
    ck_assert_uint_eq(world->sum, truth);
    scheduler_free(world->scheduler);
    free(world);
}
END_TEST

START_TEST(a_silent_workers_task_goes_to_another_and_the_answers_are_compared)
{
    struct selection selection = all_of(1);
    struct scheduler *scheduler = scheduler_for(&selection, SCHEDULE_DYNAMIC, 2);
    struct batch batch;
    deal_one(scheduler, 1, 0);
    scheduler_review(scheduler, SCHEDULER_SILENCE_SECONDS - 1);
    ck_assert(!scheduler_is_lost(scheduler, 1));
    ck_assert(!scheduler_deal(scheduler, 0, SCHEDULER_SILENCE_SECONDS - 1, &batch));

    double now = SCHEDULER_SILENCE_SECONDS + 1;
    scheduler_review(scheduler, now);
    ck_assert(scheduler_is_lost(scheduler, 1));
    ck_assert_int_eq(reply(scheduler, 0, deal_one(scheduler, 0, now), 7, now), REPLY_FIRST);
    ck_assert(scheduler_is_complete(scheduler));
    ck_assert_int_eq(reply(scheduler, 1, 0, 7 + (uint64_t)_i, now),
                     _i ? REPLY_DIFFERS : REPLY_AGREES);
    ck_assert(!scheduler_is_lost(scheduler, 1));
    ck_assert_int_eq(reply(scheduler, 1, 0, 7, now), REPLY_IGNORED);
    scheduler_free(scheduler);
}
END_TEST

START_TEST(a_slow_task_is_copied_once_and_only_under_the_dynamic_schedule)
{
    struct selection selection = all_of(3);
    struct scheduler *scheduler = scheduler_for(&selection, (enum schedule)_i, 3);
    uint64_t positions[3];
    for (int worker = 0; worker < 3; worker++)
        positions[worker] = deal_one(scheduler, worker, 0);
    reply(scheduler, 0, positions[0], 1, 0.1);
    reply(scheduler, 1, positions[1], 1, 0.1);
    struct batch batch;
    scheduler_review(scheduler, 5);
    ck_assert_int_eq(scheduler_deal(scheduler, 0, 5, &batch), _i == SCHEDULE_DYNAMIC);
    scheduler_review(scheduler, 8);
    ck_assert(!scheduler_deal(scheduler, 1, 8, &batch));
    scheduler_free(scheduler);
}
END_TEST

START_TEST(batches_grow_then_shrink_and_a_second_one_waits_behind_the_first)
{
    struct selection selection = all_of(20000);
    struct scheduler *scheduler = scheduler_for(&selection, SCHEDULE_DYNAMIC, 4);
    struct batch batch;
    uint64_t next = 0, answered = 0;
    size_t largest = 0, last = 0;
    while (!scheduler_is_complete(scheduler)) {
        int held = 0;
        for (; scheduler_deal(scheduler, 0, 0, &batch); held++) {
            ck_assert_uint_eq(batch.positions[0], next);
            next += last = batch.size;
            largest = MAX(largest, last);
        }
        ck_assert(held >= 2 || next > 19990);
        while (answered < next)
            ck_assert_int_eq(reply(scheduler, 0, answered++, 0, 0), REPLY_FIRST);
    }
    ck_assert(largest >= 190 && largest <= 200);
    ck_assert_uint_eq(last, 1);
    scheduler_free(scheduler);
}
END_TEST

START_TEST(static_schedules_give_each_worker_its_own_part)
{
    enum schedule schedule = _i ? SCHEDULE_CYCLIC : SCHEDULE_BLOCK;
    struct selection selection = all_of(100);
    struct scheduler *scheduler = scheduler_for(&selection, schedule, 4);
    struct batch batch;
    for (int worker = 0; worker < 4; worker++)
        while (scheduler_deal(scheduler, worker, 0, &batch))
            for (size_t i = 0; i < batch.size; i++) {
                uint64_t position = batch.positions[i];
                ck_assert_int_eq((int)(_i ? position % 4 : position / 25), worker);
                reply(scheduler, worker, position, 0, 0);
            }
    ck_assert(scheduler_is_complete(scheduler));
    scheduler_free(scheduler);
}
END_TEST

/* Ten tasks avoid host a. With three workers the one on b takes those, even if it is a suspect. */
START_TEST(an_audit_goes_to_another_host_where_there_is_one)
{
    int workers = _i ? 3 : 2;
    struct selection selection = {0};
    for (uint64_t task = 0; task < KIT_TASKS; task++)
        selection_add(&selection, task,
                      &(struct errand){{task < 10 ? "a" : "c"}, 1, task % 2 ? ROUTE_PLAIN : 0});
    selection_group(&selection);
    struct scheduler *scheduler = scheduler_new(&(struct scheduler_setup){
        &selection, SCHEDULE_DYNAMIC, workers, hosts, true, (bool[]){false, false, true}});
    struct batch batch;
    for (int worker = workers; worker--;)
        for (bool plain = true; scheduler_deal(scheduler, worker, 0, &batch);)
            for (size_t i = 0; i < batch.size; i++) {
                uint64_t task = selection_task(&selection, batch.positions[i]);
                ck_assert_str_eq(hosts[worker], task < 10 && workers == 3 ? "b" : "a");
                ck_assert_int_eq(batch.errand->route == ROUTE_PLAIN, task % 2 == 1);
                ck_assert_msg(plain || task % 2 == 0, "the slow tasks come first");
                plain = task % 2;
                reply(scheduler, worker, batch.positions[i], 0, 0);
            }
    ck_assert(scheduler_is_complete(scheduler));
    scheduler_free(scheduler);
    selection_free(&selection);
}
END_TEST

START_TEST(parts_are_walked_one_after_the_other)
{
    struct selection selection = selection_of_parts(10, (struct parts){(uint64_t[]){1, 3}, 2, 4});
    struct text tasks = {0};
    for (uint64_t position = 0; position < selection.length; position++)
        if (selection_wants(&selection, position))
            text_printf(&tasks, "%d ", (int)selection_task(&selection, position));
    ck_assert_str_eq(tasks.data, "1 5 9 3 7 ");
    ck_assert_uint_eq(selection.size, 5);
    text_free(&tasks);
    selection_free(&selection);
}
END_TEST

/* 4,000 draws of 4 tasks in 40 take each about 400 times, with a standard deviation of 19. */
START_TEST(a_draw_favours_no_task)
{
    struct kit_job job = kit_start("journal");
    kit_count(&job, KIT_TASKS, "a");
    int times[KIT_TASKS] = {0};
    struct verdict verdict = verdict_of(&job.history->answers);
    for (uint64_t seed = 0; seed < 4000; seed++) {
        struct draw draw = {2, seed, 1, WHOLE_PLAN};
        uint64_t count = 4,
                 *tasks = draw_tasks(&draw, (struct draw_pool){job.history, &verdict, false, true},
                                     &count);
        for (uint64_t i = 0; i < count; i++)
            times[tasks[i]]++;
        free(tasks);
    }
    for (int task = 0; task < KIT_TASKS; task++)
        ck_assert_msg(abs(times[task] - 400) < 80, "task %d: %d", task, times[task]);
    verdict_free(&verdict);
    kit_finish(&job);
}
END_TEST

START_TEST(a_resume_selects_the_missing_and_the_disputed_tasks_of_its_shard)
{
    struct kit_job job = kit_start("journal");
    kit_count(&job, 20, "a");
    kit_add(&job, 4, kit_truth(4) + 1, "b");
    kit_add(&job, 5, kit_truth(5) + 1, "b");
    struct cluster cluster = {.ranks = 1, .rank_info = &(struct rank_info){.host = "c"}};
    struct verdict verdict = verdict_of(&job.history->answers);
    struct agenda agenda;
    struct parts parts = parts_of_shard(&(struct shard){1, 3});
    struct tally tally = tally_of(&kit_plan, NULL, parts, &verdict);
    agenda_of_parts(&(struct session){.cluster = &cluster}, &kit_plan, parts, &verdict, &tally,
                    false, &agenda);
    verdict_free(&verdict);
    struct selection selection = agenda.selection;
    struct text tasks = {0};
    for (uint64_t position = 0; position < selection.length + selection.recheck_count; position++)
        if (selection_wants(&selection, position))
            text_printf(&tasks, "%d ", (int)selection_task(&selection, position));
    ck_assert_str_eq(tasks.data, "22 25 28 31 34 37 4 ");
    ck_assert_uint_eq(selection.size, 7);
    text_free(&tasks);
    selection_free(&selection);
    kit_finish(&job);
}
END_TEST

START_TEST(a_spread_visits_every_task_once_a_round)
{
    uint64_t tasks = (uint64_t)_i;
    struct selection selection = selection_of_spread(tasks, tasks, 2, tasks);
    int visits[100] = {0};
    for (uint64_t position = 0; position < 6 * tasks; position++)
        visits[selection_task(&selection, position)]++;
    for (uint64_t task = 0; task < tasks; task++)
        ck_assert_int_eq(visits[task], 6);
}
END_TEST

void add_tests(TCase *tests)
{
    kit_prepare(tests);
    tcase_add_loop_test(tests, every_task_counts_once_despite_lost_late_and_doubled_replies, 0, 90);
    tcase_add_loop_test(tests, a_silent_workers_task_goes_to_another_and_the_answers_are_compared,
                        0, 2);
    tcase_add_loop_test(tests, a_slow_task_is_copied_once_and_only_under_the_dynamic_schedule, 0,
                        SCHEDULE_COUNT);
    tcase_add_test(tests, batches_grow_then_shrink_and_a_second_one_waits_behind_the_first);
    tcase_add_loop_test(tests, static_schedules_give_each_worker_its_own_part, 0, 2);
    tcase_add_loop_test(tests, an_audit_goes_to_another_host_where_there_is_one, 0, 2);
    tcase_add_test(tests, parts_are_walked_one_after_the_other);
    tcase_add_test(tests, a_draw_favours_no_task);
    tcase_add_test(tests, a_resume_selects_the_missing_and_the_disputed_tasks_of_its_shard);
    tcase_add_loop_test(tests, a_spread_visits_every_task_once_a_round, 1, 16);
}
