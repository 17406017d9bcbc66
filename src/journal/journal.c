#include "journal/journal.h"

#include "journal/history_facts.h"
#include "journal/journal_file.h"
#include "journal/starts.h"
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

/* The worker's short number in this file. It is declared at its first mention. */
static uint32_t number_in_file(struct journal *journal, uint32_t worker)
{
    COVER(journal->number_of_worker, journal->number_capacity, worker);
    uint32_t *number = &journal->number_of_worker[worker];
    if (!*number) {
        const struct history *history = journal->history;
        struct text *line = begin_line(journal, "worker");
        text_printf(line, " %" PRIu32 " %s", journal->numbers,
                    history->worker_keys.strings[worker]);
        line_add_name(line, history->workers[worker].host);
        line_add_name(line, history->workers[worker].kernel);
        journal_file_add_vital(&journal->file, line);
        *number = ++journal->numbers;
    }
    return *number - 1;
}

/* Two answers that disagree share a line, so that no damage can leave just one of them. */
static void write_pair(struct journal *journal, const char *word, struct record first,
                       struct record second)
{
    first.worker = number_in_file(journal, first.worker);
    second.worker = number_in_file(journal, second.worker);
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
    record.worker = number_in_file(journal, record.worker);
    if (!journal->batch_records) {
        text_clear(&journal->batch);
        text_puts(&journal->batch, "done");
    }
    line_add_record(&journal->batch, &record);
    if (++journal->batch_records == RECORDS_PER_LINE)
        end_batch(journal);
}

/* One worker of each distrusted host is declared, so that this journal alone tells the host. */
static void declare_distrusted_hosts(struct journal *journal)
{
    const struct history *history = journal->history;
    bool *declared = alloc_zeroed(history->hosts.count, sizeof *declared);
    for (uint32_t i = 0; i < history->worker_keys.count; i++) {
        const struct recorded_worker *worker = &history->workers[i];
        if (worker->distrusted && worker->host && !declared[worker->host_number]) {
            declared[worker->host_number] = true;
            number_in_file(journal, i);
        }
    }
    free(declared);
}

/* All on one line, so that a cut cannot leave a host half distrusted. */
void journal_repeat_distrust(struct journal *journal)
{
    struct history *history = journal->history;
    if (!history->has_distrust)
        return;
    declare_distrusted_hosts(journal);
    struct text *line = begin_line(journal, "distrust");
    for (uint32_t i = 0; i < history->worker_keys.count; i++)
        if (history->workers[i].distrusted) {
            text_printf(line, " %s", history->worker_keys.strings[i]);
            history_take_distrust(history, journal->start, i);
        }
    journal_file_add_vital(&journal->file, line);
}

void journal_repeat_dispute(struct journal *journal, uint64_t task)
{
    const struct answer_table *table = &journal->history->table;
    const struct answer_entry *first = table_next_standing(table, task, NULL);
    for (const struct answer_entry *rival = NULL;
         first && (rival = table_next_rival(table, task, first->subtotal, rival));)
        write_pair(journal, "done", record_of_entry(first), record_of_entry(rival));
}

static bool create_file(struct journal *journal, const struct journal_start *request,
                        const char *spelled_plan, struct error *error)
{
    struct history *history = journal->history;
    if (request->plan->tasks > JOURNAL_MAX_TASKS)
        return FAIL(error, STATUS_USAGE, "a journal holds at most %" PRIu64 " tasks, not %" PRIu64,
                    JOURNAL_MAX_TASKS, request->plan->tasks);
    if (history->spelled_plan && !header_same_plan(history->spelled_plan, history->plan_source,
                                                   spelled_plan, "this run", error))
        return false;
    struct start start = {.key = key_new(),
                          .number = starts_next_number(history),
                          .time = (uint64_t)time(NULL),
                          .shard = request->shard,
                          .ranks = request->ranks,
                          .audit = request->audit};
    if (!journal_file_create(&journal->file, request->folder, &start, spelled_plan, error))
        return false;
    if (!history_take_plan(history, spelled_plan, journal->file.path.data, error)) {
        journal_file_close(&journal->file, &(struct error){0});
        return false;
    }
    journal->start = history_take_start(history, &start, request->folder);
    history->starts[journal->start].own = true;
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
    journal_repeat_distrust(journal);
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
        *worker = history_take_worker(journal->history, journal->start, &key, answer->host,
                                      answer->kernel) +
                  1;
    }
    return *worker - 1;
}

static uint64_t whole(double value, double most)
{
    return (uint64_t)fmin(fmax(value + 0.5, 0), most);
}

/* An answer is known by its task, subtotal and worker. So a host that repeats an answer, or has
 * been distrusted, goes on as another worker. `repeated` may be NULL. */
static uint32_t fresh_worker(struct journal *journal, const struct answer *answer,
                             struct record *repeated)
{
    const struct history *history = journal->history;
    for (unsigned ordinal = 0;; ordinal++) {
        uint32_t worker = own_worker(journal, answer, ordinal);
        if (repeated)
            repeated->worker = worker;
        if (!history->workers[worker].distrusted &&
            !(repeated && table_find(&history->table, repeated)))
            return worker;
    }
}

static struct record new_record(struct journal *journal, const struct answer *answer)
{
    struct record record = {.subtotal = answer->result.subtotal, .task = (uint32_t)answer->task};
    record.worker = fresh_worker(journal, answer, &record);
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
    for (const struct answer_entry *rival;
         (rival = table_next_rival(&history->table, record.task, record.subtotal, NULL));) {
        struct record wrong = record_of_entry(rival);
        write_pair(journal, "void", wrong, record);
        history_take_answer(history, &wrong, true);
    }
}

void journal_add(struct journal *journal, const struct answer *answer)
{
    struct record record = new_record(journal, answer);
    const struct answer_entry *rival =
        table_next_rival(&journal->history->table, answer->task, answer->result.subtotal, NULL);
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

void journal_add_failed_check(struct journal *journal, const struct answer *attempt)
{
    for (const struct answer_entry *entry = NULL;
         (entry = table_next(&journal->history->table, attempt->task, entry));)
        if (entry_is_failed_check(entry))
            return;
    struct answer failure = *attempt;
    failure.result.subtotal = FAILED_CHECK_SUBTOTAL;
    struct record record = new_record(journal, &failure);
    write_pair(journal, "void", record, record);
    history_take_answer(journal->history, &record, true);
}

/* A faulty host or kernel may repeat its mistake, so it cannot overrule another by agreeing with
 * itself. The answers that agree must come from two, or from the very one that they overrule. */
static bool settles(const struct history *history, const struct answer *answer)
{
    bool agreed = false, host_agrees = false, kernel_agrees = false;
    bool host_opposes = false, kernel_opposes = false;
    for (const struct answer_entry *entry = NULL;
         (entry = table_next(&history->table, answer->task, entry));) {
        const struct recorded_worker *worker = &history->workers[entry->worker];
        bool other_host = strcmp(worker->host, answer->host) != 0;
        bool other_kernel = strcmp(worker->kernel, answer->kernel) != 0;
        if (entry->subtotal == answer->result.subtotal && !entry->is_void) {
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

void journal_distrust_all(struct journal *journal, const char *const *hosts, size_t count)
{
    struct history *history = journal->history;
    for (uint32_t i = 0; i < history->worker_keys.count; i++)
        for (size_t j = 0; history->workers[i].host && j < count; j++)
            if (strcmp(history->workers[i].host, hosts[j]) == 0)
                history_take_distrust(history, journal->start, i);
    history_apply_distrust(history);
    journal_repeat_distrust(journal);
}

void journal_add_symmetric(struct journal *journal, struct symmetric_counts counts,
                           const struct names *hosts)
{
    struct symmetric_record record = {.counts = counts, .start = journal->start};
    struct text line = {0};
    text_printf(&line, "symmetric %" PRIu64 " %" PRIu64, counts.half_turn, counts.quarter_turn);
    for (uint32_t i = 0; i < hosts->count; i++) {
        struct answer signature = {.host = hosts->strings[i], .kernel = "portable"};
        uint32_t worker = fresh_worker(journal, &signature, NULL);
        index_list_add(&record.workers, worker);
        text_printf(&line, " %" PRIu32, number_in_file(journal, worker));
    }
    journal_file_add_vital(&journal->file, &line);
    text_free(&line);
    history_take_symmetric(journal->history, record);
    history_apply_distrust(journal->history);
}

void journal_add_program(struct journal *journal, const char *version, const struct names *cpus)
{
    struct text *line = begin_line(journal, "program");
    line_add_name(line, version);
    for (uint32_t i = 0; i < cpus->count; i++)
        line_add_name(line, cpus->strings[i]);
    journal_file_add(&journal->file, line);
}

void journal_add_draw(struct journal *journal, const struct draw *draw, bool finished)
{
    end_batch(journal);
    struct text *line = begin_line(journal, "draw");
    text_printf(line, " %" PRIu64 " %" PRIu64 " %" PRIu64 " %d", draw->first_start, draw->seed,
                draw->billionths, finished);
    journal_file_add_vital(&journal->file, line);
    struct recorded_start *start = &journal->history->starts[journal->start];
    start->draw = *draw;
    start->draw_finished |= finished;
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

static double digits_of(double number)
{
    return floor(log10(fmax(number, 1))) + 1;
}

double journal_expected_bytes(uint64_t tasks, double subtotal, double core_seconds,
                              double wall_seconds, double save_seconds)
{
    enum { FIRST_LINES = 600, DONE_LINE = 14, CLOCK_LINE = 34, SEPARATORS_AND_WORKER = 6 };
    double count = fmax((double)tasks, 1);
    double record = digits_of(count / 2) + digits_of(subtotal / count) +
                    digits_of(1000 * core_seconds / count) + SEPARATORS_AND_WORKER;
    double saves = fmin(count, wall_seconds / save_seconds);
    double clocks = fmax(saves, 1000 * wall_seconds / HEARTBEAT_MILLISECONDS);
    return FIRST_LINES + count * record + fmax(count / RECORDS_PER_LINE, saves) * DONE_LINE +
           clocks * CLOCK_LINE;
}
