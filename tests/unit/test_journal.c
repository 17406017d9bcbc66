/* Journals whose files are sound. */
#include "journal_kit.h"

#include "base/random.h"
#include "system/alloc.h"
#include "system/checksum.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(checksum_is_that_of_gzip)
{
    ck_assert_uint_eq(checksum_of(0, "123456789", 9), 0xcbf43926);
    ck_assert_uint_eq(checksum_of(checksum_of(0, "1234", 4), "56789", 5), 0xcbf43926);
}

START_TEST(starts_add_up)
{
    struct kit_job job = kit_start("deep/in/j");
    struct starts_summary starts = starts_sum(&job.history->starts);
    ck_assert(starts.running && starts.counting == 1);
    kit_count(&job, 10, "a");
    kit_finish(&job);
    job = kit_start_as((struct journal_start){"deep/in/j", &kit_plan, {1, 3}, 100, false});
    kit_count(&job, KIT_TASKS, "b");
    journal_add_symmetric(job.journal, (struct symmetric_counts){4, 0});
    kit_finish(&job);
    job = kit_start_as((struct journal_start){"deep/in/j", &kit_plan, {0, 1}, 7, true});
    kit_add(&job, 3, kit_truth(3), "c");
    kit_finish(&job);

    kit_expect_total("deep/in/j");
    struct history *history = kit_read("deep/in/j");
    starts = starts_sum(&history->starts);
    ck_assert(starts.counting == 2 && starts.ranks == 100 && !starts.running);
    ck_assert(starts.shard.index == 1 && starts.shard.of == 3);
    ck_assert(starts.elapsed_seconds == 20 && starts.core_seconds == 1110);
    ck_assert(kit_tally(history).task_seconds == KIT_TASKS * 0.25 &&
              kit_tally(history).checked == 1);
    ck_assert(history->symmetric_count && history->symmetric->half_turn == 4);
    ck_assert(history->plan.method == &prefix_method && history->plan.depth == 3);
    history_free(history);
}

START_TEST(totals_pass_64_bits_in_a_thin_shard)
{
    kit_plan.tasks = UINT64_C(1) << 32;
    struct kit_job job = kit_start("j");
    for (uint64_t i = 1; i <= 4096; i++)
        journal_add(
            job.journal,
            &(struct answer){(i << 20) - 1, {FAILED_CHECK - 1, 0}, "a", "k", 0.0004, ROUTE_USUAL});
    struct tally tally = kit_tally(job.history);
    ck_assert(tally.subtotal == (count128)(FAILED_CHECK - 1) * 4096);
    ck_assert_double_eq_tol(tally.task_seconds, 4096 * 0.0004, 0.001);
    ck_assert_int_eq(kit_state(job.history, UINT32_MAX), TASK_DONE);
    ck_assert_int_eq(kit_state(job.history, UINT32_MAX - 1), TASK_MISSING);
    kit_finish(&job);
}

/* They all dispute one task, so that they pass through the evidence too. */
START_TEST(names_keep_their_bytes)
{
    static const char *const hosts[] = {"", "\n", "%", "%41", "<a b>,\"/", "z\r\t", "\xff\xc3\xa9"};
    struct kit_job job = kit_start("j");
    for (size_t i = 0; i < LENGTH_OF(hosts); i++)
        kit_add(&job, 0, i, hosts[i]);
    kit_finish(&job);
    ck_assert_int_eq(remove(job.file), 0);
    struct history *history = kit_read("j");
    ck_assert_uint_eq(history->answers.hosts.count, LENGTH_OF(hosts));
    for (size_t i = 0; i < LENGTH_OF(hosts); i++)
        ck_assert_str_eq(history->answers.hosts.strings[i], hosts[i]);
    history_free(history);
}

START_TEST(two_jobs_cannot_give_a_wrong_total)
{
    struct error error;
    struct kit_job one = kit_start("j"), two = kit_start("j");
    kit_add(&one, 7, 1, "bad");
    kit_count(&one, KIT_TASKS, "a");
    kit_count(&two, KIT_TASKS, "b");
    ck_assert(journal_save(one.journal, 1, &error) && journal_close(two.journal, 1, &error));
    history_free(two.history);
    ck_assert(history_read(one.history, &(const char *){"j"}, 1, &error));
    ck_assert_uint_eq(kit_tally(one.history).checked, KIT_TASKS - 1);
    kit_finish(&one);

    one = kit_start("j");
    ck_assert_int_eq(kit_state(one.history, 7), TASK_DISPUTED);
    kit_add(&one, 7, kit_truth(7), "c");
    kit_finish(&one);
    kit_expect_total("j");
}

/* Random work; then the files are read in a random order, some of them again. */
START_TEST(order_and_copies_do_not_matter)
{
    enum { STARTS = 5 };
    static const char *const hosts[] = {"a", "b", "c"}, *const folders[] = {"0", "1", "2", "3",
                                                                            "4"};
    uint64_t seed = (uint64_t)_i;
    for (int start = 0; start < STARTS; start++) {
        struct kit_job job = kit_start("j");
        for (int step = 0; step < 60; step++) {
            const char *host = hosts[random_below(&seed, 3)];
            uint64_t task = random_below(&seed, KIT_TASKS);
            kit_add(&job, task, random_below(&seed, 5) ? 9 : random_below(&seed, 2), host);
        }
        kit_finish(&job);
        ck_assert(mkdir(folders[start], 0777) == 0);
        struct text file = kit_load(job.file), copy = {0};
        text_printf(&copy, "%s/a copy.nqj", folders[start]);
        kit_store(copy.data, file.data, file.length);
        text_free(&file);
        text_free(&copy);
    }
    struct history *whole = kit_read("j"), *pieces = history_new();
    struct error error;
    for (unsigned unread = (1 << STARTS) - 1; unread;) {
        uint64_t start = random_below(&seed, STARTS);
        ck_assert(history_read(pieces, &folders[start], 1, &error));
        unread &= ~(1U << start);
    }
    kit_expect_same(whole, pieces);
    history_free(whole);
    history_free(pieces);
}

static void expect_no_start(const char *folder, struct history *history, enum status status,
                            const char *words)
{
    struct error error;
    struct journal_start start = {folder, &kit_plan, {0, 1}, 1, false};
    ck_assert_ptr_null(journal_open(&start, history, &error));
    ck_assert_int_eq(error.status, status);
    ck_assert_msg(strstr(error.message, words), "%s", error.message);
    history_free(history);
}

START_TEST(another_plan_is_refused)
{
    kit_plan.method = &constrained_method;
    problem_add_queen(&kit_problem, (struct square){1, 2});
    struct history *raced = kit_read("j");
    struct kit_job job = kit_start("j");
    ck_assert(problem_equals(job.history->plan.problem, &kit_problem));
    kit_finish(&job);

    problem_block(&kit_problem, (struct square){7, 7});
    expect_no_start("j", kit_read("j"), STATUS_USAGE, "constraints=");
    kit_plan.depth = 4;
    expect_no_start("j", raced, STATUS_USAGE, "depth=3, but this run has depth=4");
    history_free(kit_read("j"));

    job = kit_start("k");
    kit_finish(&job);
    ck_assert_int_eq(link(job.file, "j/stray.nqj"), 0);
    kit_expect_refusal("j", STATUS_USAGE, "j/stray.nqj is a journal of another problem");
}

START_TEST(only_folders_and_journal_files_count)
{
    struct history *history = kit_read("nowhere");
    ck_assert(!history->plan.method && kit_state(history, 0) == TASK_MISSING);
    history_free(history);
    kit_store("file", "x\n", 2);
    kit_expect_refusal("file", STATUS_USAGE, "not a folder");
    expect_no_start("file/j", history_new(), STATUS_USAGE, "not a folder");
    ck_assert_int_eq(symlink("gone/away", "link"), 0);
    expect_no_start("link/j", history_new(), STATUS_SYSTEM, "cannot write the journal link/j");

    struct kit_job job = kit_start("j");
    kit_count(&job, KIT_TASKS, "a");
    kit_finish(&job);
    kit_store("j/slurm-1.out", "x\n", 2);
    kit_store("j/._000001.nqj", "x\n", 2);
    kit_store("j/empty.nqj", "", 0);
    ck_assert(mkdir("j/folder.nqj", 0777) == 0 && mkfifo("j/pipe.nqj", 0666) == 0);
    kit_expect_total("j");
    struct text notes = kit_load("notes");
    ck_assert_str_eq(notes.data, "");
    text_free(&notes);
    ck_assert_int_eq(symlink("gone", "j/link.nqj"), 0);
    kit_expect_refusal("j", STATUS_SYSTEM, "cannot read j/link.nqj");
}

START_TEST(an_idle_job_writes_only_now_and_then)
{
    struct kit_job job = kit_start("j");
    struct error error;
    for (int second = 1; second <= 25; second++)
        ck_assert(journal_save(job.journal, second, &error));
    struct history *history = kit_read("j");
    ck_assert(starts_sum(&history->starts).elapsed_seconds == 20 &&
              starts_sum(&history->starts).running);
    kit_expect_same(history, job.history);
    history_free(history);
    kit_finish(&job);
}

void add_tests(TCase *tests)
{
    kit_prepare(tests);
    tcase_add_test(tests, checksum_is_that_of_gzip);
    tcase_add_test(tests, starts_add_up);
    tcase_add_test(tests, totals_pass_64_bits_in_a_thin_shard);
    tcase_add_test(tests, names_keep_their_bytes);
    tcase_add_test(tests, two_jobs_cannot_give_a_wrong_total);
    tcase_add_loop_test(tests, order_and_copies_do_not_matter, 0, 30);
    tcase_add_test(tests, another_plan_is_refused);
    tcase_add_test(tests, only_folders_and_journal_files_count);
    tcase_add_test(tests, an_idle_job_writes_only_now_and_then);
}
