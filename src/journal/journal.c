#include "journal/journal.h"

#include "journal/history_facts.h"
#include "journal/journal_file.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HEARTBEAT_MILLISECONDS = 10000 };

struct journal {
    struct history *history;
    struct journal_file file;
    uint32_t start;
    struct text line;

    struct text batch; /* the `done` line that is being filled */
    int batch_records;
    double unrecorded_milliseconds; /* rounding, carried on so that short tasks still add up */
    uint64_t clock_milliseconds;

    struct names signatures;                          /* host, kernel and ordinal */
    uint32_t *worker_of_signature, *number_of_worker; /* each plus one, 0 for none yet */
    size_t signature_capacity, number_capacity;
    uint32_t numbers;
    struct text signature;
};

static struct text *begin_line(struct journal *journal, const char *word)
{
    text_clear(&journal->line);
    text_puts(&journal->line, word);
    return &journal->line;
}

/* The record as this file states it. A worker is declared at its first mention. */
static struct record in_file(struct journal *journal, struct record record)
{
    COVER(journal->number_of_worker, journal->number_capacity, record.worker);
    uint32_t *number = &journal->number_of_worker[record.worker];
    if (!*number) {
        const struct history *history = journal->history;
        struct text *line = begin_line(journal, "worker");
        text_printf(line, " %" PRIu32 " %s", journal->numbers,
                    history->worker_keys.strings[record.worker]);
        line_add_name(line, history->workers[record.worker].host);
        line_add_name(line, history->workers[record.worker].kernel);
        journal_file_add_vital(&journal->file, line);
        *number = ++journal->numbers;
    }
    record.worker = *number - 1;
    return record;
}

/* Two answers that disagree share a line, so that no damage can leave just one of them. */
static void write_pair(struct journal *journal, const char *word, struct record first,
                       struct record second)
{
    first = in_file(journal, first);
    second = in_file(journal, second);
    struct text *line = begin_line(journal, word);
    line_add_record(line, &first);
    line_add_record(line, &second);
    journal_file_add_vital(&journal->file, line);
}

static void end_batch(struct journal *journal)
{
    if (journal->batch_records)
        journal_file_add(&journal->file, &journal->batch);
    journal->batch_records = 0;
}

static void write_in_batch(struct journal *journal, struct record record)
{
    record = in_file(journal, record);
    if (!journal->batch_records) {
        text_clear(&journal->batch);
        text_puts(&journal->batch, "done");
    }
    line_add_record(&journal->batch, &record);
    if (++journal->batch_records == RECORDS_PER_LINE)
        end_batch(journal);
}

/* All on one line, so that a cut cannot leave a host half distrusted. */
static void write_distrust(struct journal *journal)
{
    const struct history *history = journal->history;
    struct text *line = begin_line(journal, "distrust");
    size_t bare = line->length;
    for (uint32_t i = 0; i < history->worker_keys.count; i++)
        if (history->workers[i].distrusted)
            text_printf(line, " %s", history->worker_keys.strings[i]);
    if (line->length > bare)
        journal_file_add_vital(&journal->file, line);
}

/* Repeats the doubts of earlier files. Jobs that ran side by side never saw their dispute. */
static void write_doubts(struct journal *journal)
{
    const struct history *history = journal->history;
    write_distrust(journal);
    for (size_t i = 0; history->summary.disputed && i < history->table.count; i++) {
        const struct entry *entry = &history->table.entries[i];
        const struct entry *first = table_next_standing(&history->table, entry->task, NULL);
        if (first && !entry->is_void && entry->subtotal != first->subtotal)
            write_pair(journal, "done", record_of_entry(first), record_of_entry(entry));
    }
}

static bool create_file(struct journal *journal, const struct journal_start *wish,
                        const char *spelled_plan, struct error *error)
{
    struct history *history = journal->history;
    if (wish->plan->tasks > JOURNAL_MAX_TASKS)
        return FAIL(error, STATUS_USAGE, "a journal holds at most %" PRIu64 " tasks, not %" PRIu64,
                    JOURNAL_MAX_TASKS, wish->plan->tasks);
    if (history->spelled_plan && !header_same_plan(history->spelled_plan, history->plan_source,
                                                   spelled_plan, "this run", error))
        return false;
    struct start start = {key_new(),   1,           (uint64_t)time(NULL),
                          wish->shard, wish->ranks, wish->audit};
    for (uint32_t i = 0; i < history->start_keys.count; i++)
        start.number = MAX(start.number, MIN(history->starts[i].start.number + 1, INT64_MAX));
    if (!journal_file_create(&journal->file, wish->folder, &start, spelled_plan, error))
        return false;
    if (!history_take_plan(history, spelled_plan, journal->file.path.data, error)) {
        journal_file_close(&journal->file, &(struct error){0});
        return false;
    }
    journal->start = history_take_start(history, &start);
    history_sum_starts(history);
    return true;
}

struct journal *journal_open(const struct journal_start *start, struct history *history,
                             struct error *error)
{
    struct journal *journal = alloc_zeroed(1, sizeof *journal);
    journal->history = history;
    struct text spelled_plan = {0};
    header_spell_plan(&spelled_plan, start->plan);
    bool created = create_file(journal, start, spelled_plan.data, error);
    text_free(&spelled_plan);
    if (!created) {
        free(journal);
        return NULL;
    }
    write_doubts(journal);
    return journal;
}

static uint32_t own_worker(struct journal *journal, const struct answer *answer, unsigned ordinal)
{
    text_clear(&journal->signature);
    text_printf(&journal->signature, "%u %zu %s%s", ordinal, strlen(answer->host), answer->host,
                answer->kernel);
    uint32_t number = names_number(&journal->signatures, journal->signature.data);
    COVER(journal->worker_of_signature, journal->signature_capacity, number);
    uint32_t *worker = &journal->worker_of_signature[number];
    if (!*worker) {
        struct key key = key_new();
        *worker = history_take_worker(journal->history, &key, answer->host, answer->kernel) + 1;
    }
    return *worker - 1;
}

static uint64_t whole(double value, double most)
{
    return (uint64_t)fmin(fmax(value + 0.5, 0), most);
}

/* An answer is known by its task, subtotal and worker. So a host that repeats an answer, or has
 * been distrusted, goes on as another worker. */
static struct record new_record(struct journal *journal, const struct answer *answer)
{
    const struct history *history = journal->history;
    struct record record = {.subtotal = answer->subtotal, .task = (uint32_t)answer->task};
    unsigned ordinal = 0;
    do
        record.worker = own_worker(journal, answer, ordinal++);
    while (history->workers[record.worker].distrusted || table_find(&history->table, &record));
    double milliseconds =
        fmin(fmax(answer->seconds * 1000, 0), UINT32_MAX) + journal->unrecorded_milliseconds;
    record.milliseconds = (uint32_t)whole(milliseconds, UINT32_MAX);
    journal->unrecorded_milliseconds = milliseconds - record.milliseconds;
    return record;
}

static void overrule_rivals(struct journal *journal, struct record record)
{
    struct history *history = journal->history;
    history_take_answer(history, &record, false);
    for (const struct entry *rival;
         (rival = table_next_rival(&history->table, record.task, record.subtotal, NULL));) {
        struct record wrong = record_of_entry(rival);
        write_pair(journal, "void", wrong, record);
        history_take_answer(history, &wrong, true);
    }
}

void journal_add(struct journal *journal, const struct answer *answer)
{
    struct record record = new_record(journal, answer);
    const struct entry *rival =
        table_next_rival(&journal->history->table, answer->task, answer->subtotal, NULL);
    if (rival && history_state(journal->history, answer->task) == TASK_MISSING) {
        overrule_rivals(journal, record);
        return;
    }
    if (rival)
        write_pair(journal, "done", record_of_entry(rival), record);
    else
        write_in_batch(journal, record);
    history_take_answer(journal->history, &record, false);
}

/* A faulty host or kernel may repeat its mistake, so it cannot overrule another by agreeing with
 * itself. The answers that agree must come from two, or from the very one that they overrule. */
static bool settles(const struct history *history, const struct answer *answer)
{
    bool agreed = false, host_agrees = false, kernel_agrees = false;
    bool host_opposes = false, kernel_opposes = false;
    for (const struct entry *entry = NULL;
         (entry = table_next(&history->table, answer->task, entry));) {
        const struct recorded_worker *worker = &history->workers[entry->worker];
        bool other_host = strcmp(worker->host, answer->host) != 0;
        bool other_kernel = strcmp(worker->kernel, answer->kernel) != 0;
        if (entry->subtotal == answer->subtotal && !entry->is_void) {
            agreed = true;
            host_agrees |= other_host;
            kernel_agrees |= other_kernel;
        } else if (!entry->struck) {
            host_opposes |= other_host;
            kernel_opposes |= other_kernel;
        }
    }
    return agreed && (host_agrees || !host_opposes) && (kernel_agrees || !kernel_opposes);
}

void journal_settle(struct journal *journal, const struct answer *answer)
{
    if (history_state(journal->history, answer->task) == TASK_DISPUTED &&
        settles(journal->history, answer))
        overrule_rivals(journal, new_record(journal, answer));
    else
        journal_add(journal, answer);
}

void journal_distrust(struct journal *journal, const char *host)
{
    struct history *history = journal->history;
    bool news = false;
    for (uint32_t i = 0; i < history->worker_keys.count; i++) {
        struct recorded_worker *worker = &history->workers[i];
        if (!worker->distrusted && worker->host && strcmp(worker->host, host) == 0)
            worker->distrusted = news = true;
    }
    if (news) {
        write_distrust(journal);
        history_strike_distrusted(history);
    }
}

void journal_add_symmetric(struct journal *journal, struct symmetric_counts counts)
{
    struct text *line = begin_line(journal, "symmetric");
    text_printf(line, " %" PRIu64 " %" PRIu64, counts.half_turn, counts.quarter_turn);
    journal_file_add_vital(&journal->file, line);
    history_take_symmetric(journal->history, counts);
}

static void write_clock(struct journal *journal, double elapsed_seconds, bool signing_off)
{
    end_batch(journal);
    uint64_t milliseconds = whole(elapsed_seconds * 1000, 0x1p62), now = (uint64_t)time(NULL);
    if (!signing_off && !journal->file.unsaved.length &&
        milliseconds < journal->clock_milliseconds + HEARTBEAT_MILLISECONDS)
        return;
    journal->clock_milliseconds = milliseconds;
    struct text *line = begin_line(journal, signing_off ? "end" : "clock");
    text_printf(line, " %" PRIu64 " %" PRIu64, milliseconds, now);
    journal_file_add(&journal->file, line);
    history_take_clock(journal->history, journal->start, milliseconds, now, signing_off);
    history_sum_starts(journal->history);
}

bool journal_save(struct journal *journal, double elapsed_seconds, struct error *error)
{
    write_clock(journal, elapsed_seconds, false);
    return journal_file_save(&journal->file, error);
}

bool journal_close(struct journal *journal, double elapsed_seconds, struct error *error)
{
    write_clock(journal, elapsed_seconds, true);
    bool saved = journal_file_close(&journal->file, error);
    text_free(&journal->line);
    text_free(&journal->batch);
    text_free(&journal->signature);
    names_free(&journal->signatures);
    free(journal->worker_of_signature);
    free(journal->number_of_worker);
    free(journal);
    return saved;
}
