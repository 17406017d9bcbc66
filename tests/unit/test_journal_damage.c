/* Journals that are cut, changed, edited or cannot be written. */
#include "journal_kit.h"

#include "journal/evidence.h"
#include "system/alloc.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { FILES = 4, SETTLED = 5, STILL_DISPUTED = 6, DISTRUSTED = 7, AUDITOR_WRONG = 8 };

/* A count with wrong answers, an audit that finds some, a recount, and a start that distrusts. */
static void write_troubled_journal(struct kit_job jobs[FILES])
{
    jobs[0] = kit_start("j");
    kit_add(&jobs[0], SETTLED, 2001, "once wrong");
    kit_add(&jobs[0], STILL_DISPUTED, 2002, "a");
    kit_add(&jobs[0], DISTRUSTED, 2003, "bad");
    kit_count(&jobs[0], KIT_TASKS, "a");
    kit_finish(&jobs[0]);
    jobs[1] = kit_start("j");
    kit_add(&jobs[1], SETTLED, kit_truth(SETTLED), "b");
    kit_add(&jobs[1], STILL_DISPUTED, kit_truth(STILL_DISPUTED), "b");
    kit_add(&jobs[1], AUDITOR_WRONG, 2004, "b");
    kit_finish(&jobs[1]);
    jobs[2] = kit_start("j");
    kit_add(&jobs[2], SETTLED, kit_truth(SETTLED), "c");
    kit_finish(&jobs[2]);
    jobs[3] = kit_start("j");
    names_number(&jobs[3].history->answers.distrusted, "bad");
    kit_finish(&jobs[3]);
}

static void expect_only_truth(const struct history *history)
{
    uint64_t total = 0;
    for (uint64_t task = 0; task < kit_plan.tasks; task++)
        if (kit_state(history, task) == TASK_DONE)
            total += kit_truth(task);
    ck_assert(kit_tally(history).subtotal == total);
}

START_TEST(a_cut_keeps_every_whole_line_and_resumes)
{
    struct kit_job job = kit_start("j");
    kit_count(&job, KIT_TASKS, "a");
    kit_finish(&job);
    struct text file = kit_load(job.file);
    uint64_t whole_records = 0, commas = 0;
    for (size_t length = 0; length <= file.length; length++) {
        if (file.data[length] == '\n')
            whole_records = commas / 3;
        commas += file.data[length] == ',';
        kit_store(job.file, file.data, length);
        struct kit_job next = kit_start("j");
        ck_assert_uint_eq(kit_tally(next.history).done, whole_records);
        ck_assert_uint_eq(next.history->damaged_lines, 0);
        kit_count(&next, KIT_TASKS, "b");
        kit_finish(&next);
        kit_expect_total("j");
        remove(next.file);
    }
    text_free(&file);
}

START_TEST(no_changed_byte_lets_a_wrong_answer_in)
{
    struct kit_job jobs[FILES];
    write_troubled_journal(jobs);
    struct text file = kit_load(jobs[_i].file);
    for (size_t at = 0; at < file.length; at++) {
        const char sound = file.data[at];
        const char changes[] = {(char)(sound ^ 1), (char)(sound ^ 3), '\n', ' ', '\0'};
        for (size_t i = 0; i < sizeof changes; i++) {
            file.data[at] = changes[i];
            kit_store(jobs[_i].file, file.data, file.length);
            struct history *history = kit_read("j");
            struct tally tally = kit_tally(history);
            expect_only_truth(history);
            ck_assert(starts_sum(&history->starts).counting == FILES && tally.disputed == 2);
            ck_assert_int_eq(kit_state(history, SETTLED), TASK_DONE);
            ck_assert_uint_ge(tally.done, KIT_TASKS - 3 - 2 * ENTRIES_PER_LINE);
            ck_assert(history->damaged_lines || tally.done == KIT_TASKS - 3);
            history_free(history);
        }
        file.data[at] = sound;
    }
    text_free(&file);
}

/* The loss of any one file, even once each start's file is as it was before the doubts arose. */
START_TEST(doubts_outlive_any_one_file)
{
    struct kit_job jobs[FILES];
    write_troubled_journal(jobs);
    for (int stale = 1; _i && stale < FILES; stale++)
        ck_assert_int_eq(remove(jobs[stale].file), 0);
    glob_t found;
    ck_assert_int_eq(glob("j/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct text file = kit_load(found.gl_pathv[i]);
        for (size_t length = 0; length <= file.length; length += length + 7 < file.length ? 7 : 1) {
            kit_store(found.gl_pathv[i], file.data, length);
            struct history *history = kit_read("j");
            expect_only_truth(history);
            ck_assert_uint_eq(kit_tally(history).disputed, 2);
            history_free(history);
        }
        text_free(&file);
    }
    globfree(&found);
}

static size_t count_files(const char *pattern)
{
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

START_TEST(evidence_is_written_again_only_once_a_copy_is_lost)
{
    struct kit_job job = kit_start("j");
    kit_add(&job, 0, 1, "a");
    kit_add(&job, 0, 2, "b");
    kit_finish(&job);
    job = kit_start("j");
    kit_finish(&job);
    glob_t found;
    ck_assert(glob("j/evidence-*", 0, NULL, &found) == 0 && found.gl_pathc == 2);
    ck_assert_int_eq(remove(found.gl_pathv[0]), 0);
    globfree(&found);
    job = kit_start("j");
    kit_finish(&job);
    ck_assert_uint_ge(count_files("j/evidence-*"), 2);
}

START_TEST(a_lost_first_block_costs_only_its_own_tasks)
{
    kit_plan.tasks = 4000;
    struct kit_job job = kit_start("j");
    kit_count(&job, kit_plan.tasks, "a");
    kit_finish(&job);
    struct text file = kit_load(job.file);
    memset(file.data, 0, 4096);
    kit_store(job.file, file.data, file.length);
    text_free(&file);

    struct history *history = kit_read("j");
    struct error error;
    ck_assert(history_read(history, &(const char *){"./j/"}, 1, &error));
    expect_only_truth(history);
    ck_assert(kit_tally(history).done > 3600 && kit_state(history, 0) == TASK_MISSING);
    ck_assert_uint_eq(history->damaged_lines, 1);
    history_free(history);
    struct text notes = kit_load("notes");
    ck_assert_ptr_nonnull(strstr(notes.data, ".nqj has 1 damaged line, line 1;"));
    ck_assert_ptr_eq(strchr(notes.data, '\n'), notes.data + notes.length - 1);
    text_free(&notes);
}

START_TEST(lines_do_not_wander_between_files)
{
    struct kit_job job = kit_start("j"), other = kit_start("k");
    kit_add(&job, 0, 0, "a");
    kit_count(&other, KIT_TASKS, "a");
    kit_finish(&job);
    kit_finish(&other);
    struct text file = kit_load(job.file), strays = kit_load(other.file);
    text_puts(&file, strays.data);
    kit_store(job.file, file.data, file.length);
    struct history *history = kit_read("j");
    ck_assert(kit_tally(history).done == 1 && history->damaged_lines);
    history_free(history);
    text_free(&file);
    text_free(&strays);
}

START_TEST(editors_do_no_harm)
{
    static const char *const line_ends[] = {"\r\n", "\r", " \t\n", "\r\r\n", "\n\n  "};
    struct kit_job jobs[FILES];
    write_troubled_journal(jobs);
    struct history *before = kit_read("j");
    for (int i = 0; i < FILES; i++) {
        struct text file = kit_load(jobs[i].file), edited = {0};
        text_puts(&edited, "\xef\xbb\xbf");
        for (size_t at = 0; at + 1 < file.length; at++)
            if (file.data[at] == '\n')
                text_puts(&edited, line_ends[_i]);
            else
                text_add(&edited, file.data + at, 1);
        kit_store(jobs[i].file, edited.data, edited.length);
        text_free(&file);
        text_free(&edited);
    }
    struct history *after = kit_read("j");
    kit_expect_same(before, after);
    ck_assert_uint_eq(after->damaged_lines, 0);
    history_free(before);
    history_free(after);
}

#define KEY "0123456789abcdef"
#define START " " KEY " start=1 time=0 shard=0/1 ranks=1 audit=0 "
#define SPLIT " symmetry=1 depth=3 tasks=40 constraints="

static void store_sealed(const char *const *lines, size_t count)
{
    struct text file = {0}, line = {0};
    for (size_t i = 0; i < count; i++) {
        text_clear(&line);
        text_puts(&line, lines[i]);
        line_seal(&file, &(struct key){KEY}, &line);
    }
    mkdir("j", 0777);
    kit_store("j/1.nqj", file.data, file.length);
    text_free(&file);
    text_free(&line);
}

START_TEST(what_this_release_cannot_read_is_refused)
{
    static const char *const cases[][2] = {
        {"nqueens-mpi-journal 4 " KEY " anything", "format 4"},
        {"nqueens-mpi-journal 1" START "n=8 method=magic numbering=1" SPLIT, "'magic'"},
        {"nqueens-mpi-journal 1" START "n=8 method=prefix numbering=99" SPLIT, "numbering 99"},
        {"nqueens-mpi-journal 1" START "n=99 method=prefix numbering=1" SPLIT, "cannot do"},
        {"nqueens-mpi-journal 1" START "n=8 method=prefix numbering=1" SPLIT "x", "cannot do"},
    };
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        store_sealed(cases[i], 1);
        kit_expect_refusal("j", STATUS_USAGE, cases[i][1]);
    }
    static const char unsealed[] = "nqueens-mpi-journal 4 new\nnqueens-mpi-journal 4 new\n";
    kit_store("j/1.nqj", unsealed, sizeof unsealed - 1);
    kit_expect_refusal("j", STATUS_USAGE, "format 4");
}

START_TEST(a_senseless_line_is_damage_whatever_its_checksum)
{
    static const char *const lines[] = {
        ("nqueens-mpi-journal 1" START "n=8 method=prefix numbering=1" SPLIT),
        ("worker 0 " KEY " a avx2"),
        "done 1,5,0,0",
        "done 2,5,0,0 40,5,0,0",
        "done 2,5,1,0",
        "done 2,18446744073709551616,0,0",
        "done 2,-5,0,0",
        "worker 1 fedcba9876543210 b avx2 roundabout",
        "suspect a",
        ("distrust " KEY " x"),
        "worker 0 fedcba9876543210 b avx2",
        "worker 1 fedcba9876543210 %00 avx2",
        "clock 1",
        "hello",
    };
    store_sealed(lines, LENGTH_OF(lines));
    struct history *history = kit_read("j");
    struct tally tally = kit_tally(history);
    ck_assert(tally.done == 1 && tally.subtotal == 5 && !starts_sum(&history->starts).running);
    ck_assert_uint_eq(history->damaged_lines, LENGTH_OF(lines) - 3);
    history_free(history);
}

/* Check reports through a file, so nothing may be asserted while the limit is low. */
static void limit_files_to(rlim_t bytes)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
}

START_TEST(a_full_disk_leaves_the_journal_usable)
{
    struct error error;
    struct history *history = history_new();
    limit_files_to(50);
    struct journal *refused =
        journal_open(&(struct journal_start){"j", &kit_plan, {0, 1}, 1, false}, history, &error);
    limit_files_to(RLIM_INFINITY);
    ck_assert(!refused && error.status == STATUS_SYSTEM && !history->plan.method);
    history_free(history);

    struct kit_job job = kit_start("j");
    kit_count(&job, KIT_TASKS, "a");
    limit_files_to(800);
    bool saved = journal_save(job.journal, 1, &error);
    limit_files_to(RLIM_INFINITY);
    ck_assert(!saved && error.status == STATUS_SYSTEM && strstr(error.message, job.file));
    ck_assert(!journal_close(job.journal, 2, &error));
    history_free(job.history);

    job = kit_start("j");
    ck_assert(kit_tally(job.history).done == ENTRIES_PER_LINE && !job.history->damaged_lines);
    kit_count(&job, KIT_TASKS, "a");
    kit_finish(&job);
    kit_expect_total("j");
}

START_TEST(a_full_disk_loses_no_dispute)
{
    struct kit_job job = kit_start("j");
    kit_add(&job, 3, 666, "a/b, c");
    kit_count(&job, KIT_TASKS, "a");
    kit_finish(&job);
    job = kit_start("j");
    kit_add(&job, 3, kit_truth(3), "b");
    struct error error;
    limit_files_to(0);
    bool saved = evidence_save(job.history, &error), closed = journal_close(job.journal, 1, &error);
    limit_files_to(RLIM_INFINITY);
    ck_assert(saved && !closed && !count_files("j/evidence-*"));
    history_free(job.history);

    job = kit_start("j");
    ck_assert_int_eq(kit_state(job.history, 3), TASK_DISPUTED);
    kit_finish(&job);
    ck_assert_uint_eq(count_files("j/evidence-*"), 2);
}

START_TEST(a_removed_file_ends_the_run)
{
    struct kit_job job = kit_start("j");
    struct error error;
    ck_assert_int_eq(remove(job.file), 0);
    ck_assert(!journal_close(job.journal, 1, &error) && error.status == STATUS_SYSTEM);
    history_free(job.history);
}

void add_tests(TCase *tests)
{
    kit_prepare(tests);
    tcase_add_test(tests, a_cut_keeps_every_whole_line_and_resumes);
    tcase_add_loop_test(tests, no_changed_byte_lets_a_wrong_answer_in, 0, FILES);
    tcase_add_loop_test(tests, doubts_outlive_any_one_file, 0, 2);
    tcase_add_test(tests, evidence_is_written_again_only_once_a_copy_is_lost);
    tcase_add_test(tests, a_full_disk_loses_no_dispute);
    tcase_add_test(tests, a_lost_first_block_costs_only_its_own_tasks);
    tcase_add_test(tests, lines_do_not_wander_between_files);
    tcase_add_loop_test(tests, editors_do_no_harm, 0, 5);
    tcase_add_test(tests, what_this_release_cannot_read_is_refused);
    tcase_add_test(tests, a_senseless_line_is_damage_whatever_its_checksum);
    tcase_add_test(tests, a_full_disk_leaves_the_journal_usable);
    tcase_add_test(tests, a_removed_file_ends_the_run);
}
