#include "journal_kit.h"

#include "journal/evidence.h"
#include "system/alloc.h"

#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct problem kit_problem;
struct plan kit_plan;

static char scratch[4096];
static int first_stderr;

static void enter_scratch(void)
{
    kit_problem = (struct problem){.n = 8};
    kit_plan = (struct plan){&kit_problem, &prefix_method, true, 3, .tasks = KIT_TASKS};
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/nqueens-test-XXXXXX", parent ? parent : "/tmp");
    ck_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    first_stderr = dup(STDERR_FILENO);
    ck_assert(freopen("notes", "a", stderr) && setvbuf(stderr, NULL, _IONBF, 0) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void leave_scratch(void)
{
    problem_free(&kit_problem);
    dup2(first_stderr, STDERR_FILENO);
    close(first_stderr);
    ck_assert(chdir("/") == 0 && nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
}

void kit_prepare(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
}

struct kit_job kit_start_as(struct journal_start start)
{
    struct kit_job job = {.history = kit_read(start.folder), .folder = start.folder};
    struct error error;
    job.journal = journal_open(&start, job.history, &error);
    ck_assert_msg(job.journal, "%s", error.message);
    const struct names *keys = &job.history->starts.keys;
    snprintf(job.file, sizeof job.file, "%s/*-%s.nqj", job.folder, keys->strings[keys->count - 1]);
    glob_t found;
    ck_assert_int_eq(glob(job.file, 0, NULL, &found), 0);
    snprintf(job.file, sizeof job.file, "%s", found.gl_pathv[0]);
    globfree(&found);
    return job;
}

struct kit_job kit_start(const char *folder)
{
    return kit_start_as((struct journal_start){folder, &kit_plan, {0, 1}, 4, false});
}

void kit_add(struct kit_job *job, uint64_t task, uint64_t subtotal, const char *host)
{
    journal_add(job->journal,
                &(struct answer){task, {subtotal, 0}, host, "avx2", 0.25, ROUTE_USUAL});
}

uint64_t kit_truth(uint64_t task)
{
    return task * task * 37 % 1009;
}

void kit_count(struct kit_job *job, uint64_t end, const char *host)
{
    for (uint64_t task = 0; task < end; task++)
        if (kit_state(job->history, task) == TASK_MISSING)
            kit_add(job, task, kit_truth(task), host);
}

struct history *kit_read(const char *folder)
{
    struct history *history = history_new();
    struct error error;
    ck_assert_msg(history_read(history, &folder, 1, &error), "%s", error.message);
    return history;
}

struct tally kit_tally(const struct history *history)
{
    return tally_of_answers(&history->plan, &history->answers);
}

enum task_state kit_state(const struct history *history, uint64_t task)
{
    struct verdict verdict = verdict_of(&history->answers);
    enum task_state state = verdict_on(&verdict, task).state;
    verdict_free(&verdict);
    return state;
}

void kit_expect_same(const struct history *a, const struct history *b)
{
    struct tally one = kit_tally(a), other = kit_tally(b);
    ck_assert(one.done == other.done && one.disputed == other.disputed);
    ck_assert(one.subtotal == other.subtotal && one.checked == other.checked);
    ck_assert(one.unconfirmed == other.unconfirmed && a->answers.count == b->answers.count);
    struct starts_summary x = starts_sum(&a->starts), y = starts_sum(&b->starts);
    ck_assert(x.counting == y.counting && x.ranks == y.ranks && x.running == y.running);
    ck_assert(x.elapsed_seconds == y.elapsed_seconds && x.core_seconds == y.core_seconds);
    ck_assert(!a->symmetric_count == !b->symmetric_count);
    for (uint64_t task = 0; task < KIT_TASKS; task++)
        ck_assert_int_eq(kit_state(a, task), kit_state(b, task));
    ck_assert_uint_eq(a->answers.hosts.count, b->answers.hosts.count);
    for (uint32_t i = 0; i < a->answers.hosts.count; i++)
        ck_assert(names_hold(&b->answers.hosts, a->answers.hosts.strings[i]));
}

void kit_finish(struct kit_job *job)
{
    struct error error;
    ck_assert_msg(evidence_save(job->history, &error), "%s", error.message);
    ck_assert_msg(journal_close(job->journal, 10, &error), "%s", error.message);
    struct history *fresh = kit_read(job->folder);
    kit_expect_same(job->history, fresh);
    history_free(fresh);
    history_free(job->history);
}

void kit_expect_total(const char *folder)
{
    count128 total = 0;
    for (uint64_t task = 0; task < kit_plan.tasks; task++)
        total += kit_truth(task);
    struct history *history = kit_read(folder);
    ck_assert_uint_eq(kit_tally(history).done, kit_plan.tasks);
    ck_assert(kit_tally(history).subtotal == total);
    history_free(history);
}

void kit_expect_refusal(const char *folder, enum status status, const char *words)
{
    struct history *history = history_new();
    struct error error;
    ck_assert(!history_read(history, &folder, 1, &error));
    ck_assert_int_eq(error.status, status);
    ck_assert_msg(strstr(error.message, words), "%s", error.message);
    history_free(history);
}

struct text kit_load(const char *path)
{
    struct text text = {0};
    text_clear(&text);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    char chunk[4096];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, file));)
        text_add(&text, chunk, length);
    fclose(file);
    return text;
}

void kit_store(const char *path, const void *bytes, size_t length)
{
    /* Some file systems flush a file that is emptied and written again. */
    remove(path);
    FILE *file = fopen(path, "w");
    ck_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}
