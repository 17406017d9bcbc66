#include "journal/journal.h"

#include "journal/file_reader.h"
#include "journal/file_writer.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { HEARTBEAT_MILLISECONDS = 10000 };

struct journal {
    struct history *history;
    struct file_writer file;
    uint32_t folder, start;
    struct text line;

    struct text batch; /* the `done` line that is being filled */
    int batch_entries;
    double unrecorded_milliseconds; /* rounding, carried on so that short tasks still add up */
    uint64_t clock_milliseconds;

    struct names signatures; /* HOST KERNEL ROUTE; their numbers are those in the file */
    uint32_t *authors;       /* by those numbers */
    size_t author_capacity;
    struct text signature;
};

static struct text *begin_line(struct journal *journal, const char *word)
{
    text_clear(&journal->line);
    text_puts(&journal->line, word);
    return &journal->line;
}

static bool has_same_plan(void *spelled_plan, struct file_reader *other, struct error *error)
{
    return !other->spelled_plan ||
           header_same_plan(other->spelled_plan, other->path, spelled_plan, "this run", error);
}

static bool create_file(struct journal *journal, const struct journal_start *request,
                        char *spelled_plan, struct error *error)
{
    struct history *history = journal->history;
    if (!*request->folder)
        return FAIL(error, STATUS_USAGE, "the name of the journal is empty");
    if (request->plan->tasks > JOURNAL_MAX_TASKS)
        return FAIL(error, STATUS_USAGE, "a journal holds at most %" PRIu64 " tasks, not %" PRIu64,
                    JOURNAL_MAX_TASKS, request->plan->tasks);
    if (history->spelled_plan && !header_same_plan(history->spelled_plan, history->plan_source,
                                                   spelled_plan, "this run", error))
        return false;
    struct start start = {.key = key_new(),
                          .number = starts_sum(&history->starts).next_number,
                          .time = (uint64_t)time(NULL),
                          .shard = request->shard,
                          .ranks = request->ranks,
                          .audit = request->audit};
    if (!journal_files_visit(request->folder, has_same_plan, spelled_plan, error) ||
        !file_writer_create(&journal->file, request->folder, &start, spelled_plan, error))
        return false;
    /* Of two jobs that race for an empty folder, at least one sees the other's header now. */
    if (!journal_files_visit(request->folder, has_same_plan, spelled_plan, error) ||
        !history_take_plan(history, spelled_plan, journal->file.path.data, error)) {
        file_writer_abandon(&journal->file);
        return false;
    }
    journal->folder = names_number(&history->folders, request->folder);
    journal->start = starts_add(&history->starts, &start);
    history->starts.at[journal->start].own = true;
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
    if (created)
        return journal;
    free(journal);
    return NULL;
}

/* The author's short number in this file. It is declared at its first answer. */
static uint32_t number_of_author(struct journal *journal, const struct answer *answer)
{
    struct text *signature = &journal->signature;
    text_clear(signature);
    line_add_name(signature, answer->host);
    line_add_name(signature, answer->kernel);
    line_add_name(signature, route_names[answer->route]);
    uint32_t known = journal->signatures.count;
    uint32_t number = names_number(&journal->signatures, signature->data);
    if (number < known)
        return number;
    struct answers *answers = &journal->history->answers;
    struct key key = key_new();
    COVER(journal->authors, journal->author_capacity, number);
    journal->authors[number] =
        answers_author(answers, &key, answer->host, answer->kernel, answer->route);
    struct author *author = &answers->authors[journal->authors[number]];
    author->folder = journal->folder;
    author->start = journal->start + 1;
    author->own = true;
    struct text *line = begin_line(journal, "worker");
    text_printf(line, " %" PRIu32 " %s%s", number, key.digits, signature->data);
    file_writer_add_vital(&journal->file, line);
    return number;
}

static uint64_t whole(double value, double most)
{
    return (uint64_t)fmin(fmax(value + 0.5, 0), most);
}

static void end_batch(struct journal *journal)
{
    if (journal->batch_entries)
        file_writer_add(&journal->file, &journal->batch);
    journal->batch_entries = 0;
}

void journal_add(struct journal *journal, const struct answer *answer)
{
    double milliseconds =
        fmin(fmax(answer->seconds * 1000, 0), UINT32_MAX) + journal->unrecorded_milliseconds;
    struct entry entry = {answer->result.subtotal, (uint32_t)answer->task,
                          number_of_author(journal, answer),
                          (uint32_t)whole(milliseconds, UINT32_MAX)};
    journal->unrecorded_milliseconds = milliseconds - entry.milliseconds;
    if (!journal->batch_entries) {
        text_clear(&journal->batch);
        text_puts(&journal->batch, "done");
    }
    line_add_entry(&journal->batch, &entry);
    if (++journal->batch_entries == ENTRIES_PER_LINE)
        end_batch(journal);
    entry.author = journal->authors[entry.author];
    answers_add(&journal->history->answers, &entry);
}

void journal_add_symmetric(struct journal *journal, struct symmetric_counts counts)
{
    struct text *line = begin_line(journal, "symmetric");
    text_printf(line, " %" PRIu64 " %" PRIu64, counts.half_turn, counts.quarter_turn);
    file_writer_add_vital(&journal->file, line);
    history_take_symmetric(journal->history, counts);
}

void journal_add_program(struct journal *journal, const char *version, const char *build,
                         const struct names *cpus)
{
    struct text *line = begin_line(journal, "program");
    line_add_name(line, version);
    for (uint32_t i = 0; i < cpus->count; i++)
        line_add_name(line, cpus->strings[i]);
    file_writer_add(&journal->file, line);
    line_add_name(begin_line(journal, "build"), build);
    file_writer_add(&journal->file, line);
}

void journal_add_draw(struct journal *journal, const struct draw *draw, bool finished)
{
    end_batch(journal);
    struct text *line = begin_line(journal, "draw");
    text_printf(line, " %" PRIu64 " %" PRIu64 " %" PRIu64 " %d %s", draw->first_start, draw->seed,
                draw->billionths, finished, SHARD_TEXT(draw->shard));
    file_writer_add_vital(&journal->file, line);
    struct start_log *log = &journal->history->starts.at[journal->start];
    log->draw = *draw;
    log->draw_finished |= finished;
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
    file_writer_add(&journal->file, line);
    start_take_clock(&journal->history->starts.at[journal->start], milliseconds, now, signing_off);
}

bool journal_save(struct journal *journal, double elapsed_seconds, struct error *error)
{
    write_clock(journal, elapsed_seconds, false);
    return file_writer_save(&journal->file, error);
}

bool journal_close(struct journal *journal, double elapsed_seconds, struct error *error)
{
    write_clock(journal, elapsed_seconds, true);
    bool saved = file_writer_close(&journal->file, error);
    text_free(&journal->line);
    text_free(&journal->batch);
    text_free(&journal->signature);
    names_free(&journal->signatures);
    free(journal->authors);
    free(journal);
    return saved;
}

static double digits_of(double number)
{
    return floor(log10(fmax(number, 1))) + 1;
}

double journal_expected_bytes(uint64_t tasks, double subtotal, double core_seconds,
                              double wall_seconds)
{
    enum { FIRST_LINES = 600, DONE_LINE = 14, CLOCK_LINE = 34, SEPARATORS_AND_WORKER = 6 };
    double count = fmax((double)tasks, 1);
    double entry = digits_of(count / 2) + digits_of(subtotal / count) +
                   digits_of(1000 * core_seconds / count) + SEPARATORS_AND_WORKER;
    double saves = fmin(count, wall_seconds / LONGEST_SAVE_INTERVAL);
    double clocks = fmax(saves, 1000 * wall_seconds / HEARTBEAT_MILLISECONDS);
    return FIRST_LINES + count * entry + fmax(count / ENTRIES_PER_LINE, saves) * DONE_LINE +
           clocks * CLOCK_LINE;
}
