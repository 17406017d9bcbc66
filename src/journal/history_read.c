/* Turns the lines of journal files into facts. A line counts whole or not at all. */
#include "journal/history_facts.h"
#include "journal/record_file.h"
#include "system/stop.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES_TOLD = 3, LINES_BETWEEN_POLLS = 4096 };

struct journal_reader {
    struct history *history;
    const char *folder;
    unsigned damaged_files;
    uint64_t lines;
    struct text host, kernel;

    /* Of the file that is being read. */
    uint32_t start;
    uint32_t *workers; /* for each short number, the history's index plus one */
    size_t worker_capacity;
    bool worker_unknown;
    uint64_t damaged_lines, first_damaged;
};

static bool read_worker(struct journal_reader *reader, const char *at)
{
    uint64_t number;
    struct key key;
    if (!scan_number(&at, " ", WORKERS_PER_FILE - 1, &number) || !scan_key(&at, &key) ||
        !scan_name(&at, &reader->host) || !scan_name(&at, &reader->kernel) || *at)
        return false;
    COVER(reader->workers, reader->worker_capacity, number);
    uint32_t worker = history_take_worker(reader->history, reader->start, &key, reader->host.data,
                                          reader->kernel.data);
    if (!reader->workers[number])
        reader->workers[number] = worker + 1;
    return reader->workers[number] == worker + 1;
}

/* Turns a file's short number into the history's index. */
static bool find_worker(struct journal_reader *reader, uint32_t *worker)
{
    if (*worker >= reader->worker_capacity || !reader->workers[*worker]) {
        reader->worker_unknown = true;
        return false;
    }
    *worker = reader->workers[*worker] - 1;
    return true;
}

static bool read_answers(struct journal_reader *reader, const char *at, bool is_void)
{
    struct record records[RECORDS_PER_LINE];
    size_t count = 0;
    for (; *at; count++) {
        struct record *record = &records[count];
        if (count == RECORDS_PER_LINE || !scan_record(&at, record) ||
            record->task >= reader->history->plan.tasks || !find_worker(reader, &record->worker))
            return false;
        table_prefetch(&reader->history->table, record->task);
    }
    if (is_void && (count != 2 || records[0].task != records[1].task))
        return false;
    for (size_t i = 0; i < count; i++)
        history_take_answer(reader->history, &records[i], is_void && i == 0);
    return count > 0;
}

static bool read_distrust(struct journal_reader *reader, const char *keys)
{
    struct key key;
    const char *at = keys;
    while (*at)
        if (!scan_key(&at, &key))
            return false;
    for (at = keys; scan_key(&at, &key);)
        history_take_distrust(reader->history, reader->start,
                              history_take_key(reader->history, &key));
    return at != keys;
}

static bool read_clock(struct journal_reader *reader, const char *at, bool signed_off)
{
    uint64_t milliseconds, time;
    if (!scan_number(&at, " ", INT64_MAX, &milliseconds) ||
        !scan_number(&at, " ", INT64_MAX, &time) || *at)
        return false;
    history_take_clock(reader->history, reader->start, milliseconds, time, signed_off);
    return true;
}

static bool read_symmetric(struct journal_reader *reader, const char *at)
{
    struct symmetric_record record = {.start = reader->start};
    bool sound = scan_number(&at, " ", UINT64_MAX, &record.counts.half_turn) &&
                 scan_number(&at, " ", UINT64_MAX, &record.counts.quarter_turn);
    for (uint64_t number; sound && scan_number(&at, " ", WORKERS_PER_FILE - 1, &number);) {
        uint32_t worker = (uint32_t)number;
        sound = find_worker(reader, &worker);
        index_list_add(&record.workers, worker);
    }
    if (sound && !*at)
        history_take_symmetric(reader->history, record);
    else
        free(record.workers.at);
    return sound && !*at;
}

static bool read_program(struct journal_reader *reader, const char *names)
{
    const char *at = names;
    while (scan_name(&at, &reader->host))
        continue;
    if (*at || at == names)
        return false;
    struct history *history = reader->history;
    history->starts[reader->start].names_program = true;
    for (struct names *kind = &history->versions; scan_name(&names, &reader->host);
         kind = &history->cpus)
        names_number(kind, reader->host.data);
    return true;
}

static bool read_draw(struct journal_reader *reader, const char *at)
{
    struct draw draw;
    uint64_t finished;
    if (!scan_number(&at, " ", INT64_MAX, &draw.first_start) ||
        !scan_number(&at, " ", UINT64_MAX, &draw.seed) ||
        !scan_number(&at, " ", BILLION, &draw.billionths) || !scan_number(&at, " ", 1, &finished) ||
        *at)
        return false;
    struct recorded_start *start = &reader->history->starts[reader->start];
    start->draw = draw;
    start->draw_finished |= finished > 0;
    return true;
}

static bool read_line(struct journal_reader *reader, struct record_file *file)
{
    if (!line_unseal(file->line, file->length, &file->start.key))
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
        return read_distrust(reader, at);
    if (scan_text(&at, "symmetric"))
        return read_symmetric(reader, at);
    if (scan_text(&at, "program"))
        return read_program(reader, at);
    if (scan_text(&at, "draw"))
        return read_draw(reader, at);
    if (scan_text(&at, "end"))
        return read_clock(reader, at, true);
    return scan_text(&at, JOURNAL_MAGIC " ");
}

static bool read_lines(struct journal_reader *reader, struct record_file *file, struct error *error)
{
    reader->worker_unknown = false;
    reader->damaged_lines = 0;
    while (record_file_next(file)) {
        if (!read_line(reader, file) && !file->cut_off && !reader->damaged_lines++)
            reader->first_damaged = file->line_number;
        if (++reader->lines % LINES_BETWEEN_POLLS == 0 && stop_requested())
            return FAIL(error, STATUS_STOPPED, "stopped by %s while reading the journal %s",
                        stop_cause(), reader->folder);
    }
    return true;
}

/* Damage that an earlier reading of the file found is neither counted nor told again. */
static void report_damage(struct journal_reader *reader, const struct record_file *file,
                          uint64_t *known)
{
    struct history *history = reader->history;
    uint64_t found = reader->damaged_lines;
    if (found <= *known)
        return;
    history->summary.damaged_lines += found - *known;
    *known = found;
    if (++reader->damaged_files <= MOST_FILES_TOLD)
        note("%s has %" PRIu64 " damaged line%s line %" PRIu64
             "; tasks recorded only there count as missing",
             file->path, found, found == 1 ? "," : "s, from", reader->first_damaged);
}

static bool read_file(void *context, struct record_file *file, struct error *error)
{
    struct journal_reader *reader = context;
    struct history *history = reader->history;
    if (!file->spelled_plan)
        return true;
    if (!history_take_plan(history, file->spelled_plan, file->path, error))
        return false;
    reader->start = history_take_start(history, &file->start, reader->folder);
    if (history->starts[reader->start].own)
        return true;
    uint32_t number = names_number(&history->file_identities, file->identity);
    COVER(history->files, history->file_capacity, number);
    struct file_state *state = &history->files[number];
    if (state->size == file->size)
        return true;
    state->size = file->size;
    bool read = read_lines(reader, file, error);
    if (read && reader->worker_unknown) {
        /* A later copy of the lost worker line may have been read by now. */
        record_file_rewind(file);
        read = read_lines(reader, file, error);
    }
    free(reader->workers);
    reader->workers = NULL;
    reader->worker_capacity = 0;
    if (read)
        report_damage(reader, file, &state->damaged_lines);
    return read;
}

bool history_read_all(struct history *history, const char *const *folders, size_t count,
                      struct error *error)
{
    struct journal_reader reader = {.history = history};
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        reader.folder = folders[i];
        read = record_files_visit(folders[i], read_file, &reader, error);
    }
    if (reader.damaged_files > MOST_FILES_TOLD)
        note("%u journal files are damaged in all", reader.damaged_files);
    if (read) {
        history_apply_distrust(history);
        history_sum_starts(history);
    }
    text_free(&reader.host);
    text_free(&reader.kernel);
    return read;
}
