/* What the tests of the journal share. Each test works in a scratch folder of its own. */
#ifndef TESTS_JOURNAL_KIT_H
#define TESTS_JOURNAL_KIT_H

#include "journal/journal.h"
#include "suite.h"
#include "system/text.h"
#include "trust/tally.h"

enum { KIT_TASKS = 40 };

/* Eight queens in KIT_TASKS tasks. A test may change both. */
extern struct problem kit_problem;
extern struct plan kit_plan;

/* Gives each test its scratch folder, and sends stderr to the file `notes` there. */
void kit_prepare(TCase *tests);

struct kit_job {
    struct history *history;
    struct journal *journal;
    const char *folder;
    char file[300];
};

/* Four ranks and all tasks. */
struct kit_job kit_start(const char *folder);
struct kit_job kit_start_as(struct journal_start start);
void kit_add(struct kit_job *job, uint64_t task, uint64_t subtotal, const char *host);

/* Adds the true answers of the tasks that are missing, up to `end`. */
void kit_count(struct kit_job *job, uint64_t end, const char *host);

/* Saves the evidence, closes after ten seconds, and checks that a new reader sees what the job saw.
 */
void kit_finish(struct kit_job *job);

uint64_t kit_truth(uint64_t task);
struct history *kit_read(const char *folder);
struct tally kit_tally(const struct history *history);
enum task_state kit_state(const struct history *history, uint64_t task);
void kit_expect_same(const struct history *a, const struct history *b);

/* Every task is done, with its true answer. */
void kit_expect_total(const char *folder);
void kit_expect_refusal(const char *folder, enum status status, const char *words);

struct text kit_load(const char *path);
void kit_store(const char *path, const void *bytes, size_t length);

#endif
