/* Turns the lines of journal files into facts. A line counts whole or not at all. */
#include "journal/history_facts.h"
#include "journal/record_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES_TOLD = 3 };

struct reader {
    struct history *history;
    unsigned damaged_files;
    struct text host, kernel;

    /* Of the file in hand. */
    uint32_t start;
    uint32_t *workers; /* for each short number, the history's index plus one */
    size_t worker_capacity;
    bool worker_unknown;
    uint64_t damaged_lines, first_damaged;
};

static bool read_worker(struct reader *reader, const char *at)
{
    uint64_t number;
    struct key key;
    if (!scan_number(&at, " ", WORKERS_PER_FILE - 1, &number) || !scan_key(&at, &key) ||
        !scan_name(&at, &reader->host) || !scan_name(&at, &reader->kernel) || *at)
        return false;
    COVER(reader->workers, reader->worker_capacity, number);
    uint32_t worker =
        history_take_worker(reader->history, &key, reader->host.data, reader->kernel.data);
    if (!reader->workers[number])
        reader->workers[number] = worker + 1;
    return reader->workers[number] == worker + 1;
}

static bool read_answers(struct reader *reader, const char *at, bool is_void)
{
    struct record records[RECORDS_PER_LINE];
    size_t count = 0;
    for (; *at; count++) {
        struct record *record = &records[count];
        if (count == RECORDS_PER_LINE || !scan_record(&at, record) ||
            record->task >= reader->history->plan.tasks)
            return false;
        if (record->worker >= reader->worker_capacity || !reader->workers[record->worker]) {
            reader->worker_unknown = true;
            return false;
        }
        record->worker = reader->workers[record->worker] - 1;
    }
    if (is_void && (count != 2 || records[0].task != records[1].task))
        return false;
    for (size_t i = 0; i < count; i++)
        history_take_answer(reader->history, &records[i], is_void && i == 0);
    return count > 0;
}

static bool read_distrust(struct history *history, const char *keys)
{
    struct key key;
    const char *at = keys;
    while (*at)
        if (!scan_key(&at, &key))
            return false;
    bool news = false;
    for (at = keys; scan_key(&at, &key);) {
        uint32_t worker = history_take_worker(history, &key, NULL, NULL);
        news |= !history->workers[worker].distrusted;
        history->workers[worker].distrusted = true;
    }
    if (news)
        history_strike_distrusted(history);
    return at != keys;
}

static bool scan_pair(const char *at, uint64_t most, uint64_t *first, uint64_t *second)
{
    return scan_number(&at, " ", most, first) && scan_number(&at, " ", most, second) && !*at;
}

static bool read_clock(struct reader *reader, const char *at, bool signed_off)
{
    uint64_t milliseconds, time;
    if (!scan_pair(at, INT64_MAX, &milliseconds, &time))
        return false;
    history_take_clock(reader->history, reader->start, milliseconds, time, signed_off);
    return true;
}

static bool read_symmetric(struct history *history, const char *at)
{
    struct symmetric_counts counts;
    if (!scan_pair(at, UINT64_MAX, &counts.half_turn, &counts.quarter_turn))
        return false;
    history_take_symmetric(history, counts);
    return true;
}

static bool read_line(struct reader *reader, struct record_file *file)
{
    if (!file->spelled_plan || !line_unseal(file->line, file->length, &file->start.key))
        return false;
    const char *at = file->line;
    if (scan_text(&at, "done"))
        return read_answers(reader, at, false);
    if (scan_text(&at, "clock"))
        return read_clock(reader, at, false);
    if (scan_text(&at, "worker"))
        return read_worker(reader, at);
    if (scan_text(&at, "void"))
        return read_answers(reader, at, true);
    if (scan_text(&at, "distrust"))
        return read_distrust(reader->history, at);
    if (scan_text(&at, "symmetric"))
        return read_symmetric(reader->history, at);
    if (scan_text(&at, "end"))
        return read_clock(reader, at, true);
    return scan_text(&at, JOURNAL_MAGIC " ");
}

static void read_lines(struct reader *reader, struct record_file *file)
{
    reader->worker_unknown = false;
    reader->damaged_lines = 0;
    while (record_file_next(file))
        if (!read_line(reader, file) && !file->cut_off && !reader->damaged_lines++)
            reader->first_damaged = file->line_number;
}

/* Damage that an earlier reading of the file found is neither counted nor told again. */
static void report_damage(struct reader *reader, const struct record_file *file)
{
    struct history *history = reader->history;
    uint32_t number = names_number(&history->files, file->identity);
    COVER(history->damage_of_file, history->file_capacity, number);
    uint64_t *known = &history->damage_of_file[number], found = reader->damaged_lines;
    if (found <= *known)
        return;
    history->summary.damaged_lines += found - *known;
    *known = found;
    if (++reader->damaged_files > MOST_FILES_TOLD)
        return;
    if (!file->spelled_plan)
        note("%s is damaged: it has no sound header, so none of its tasks count", file->path);
    else
        note("%s has %" PRIu64 " damaged line%s line %" PRIu64
             "; tasks recorded only there count as missing",
             file->path, found, found == 1 ? "," : "s, from", reader->first_damaged);
}

static bool read_file(void *context, struct record_file *file, struct error *error)
{
    struct reader *reader = context;
    if (file->spelled_plan) {
        if (!history_take_plan(reader->history, file->spelled_plan, file->path, error))
            return false;
        reader->start = history_take_start(reader->history, &file->start);
    }
    read_lines(reader, file);
    if (reader->worker_unknown) {
        /* A later copy of the lost worker line may have been read by now. */
        record_file_rewind(file);
        read_lines(reader, file);
    }
    free(reader->workers);
    reader->workers = NULL;
    reader->worker_capacity = 0;
    report_damage(reader, file);
    return true;
}

bool history_read(struct history *history, const char *folder, struct error *error)
{
    struct reader reader = {.history = history};
    bool read = record_files_visit(folder, read_file, &reader, error);
    if (reader.damaged_files > MOST_FILES_TOLD)
        note("%u files of %s are damaged in all", reader.damaged_files, folder);
    history_sum_starts(history);
    text_free(&reader.host);
    text_free(&reader.kernel);
    return read;
}
