/* Turns the lines of journal files into facts. A line counts whole or not at all. */
#include "journal/history.h"

#include "journal/file_reader.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES_TOLD = 3, LINES_BETWEEN_POLLS = 4096 };

struct file_state {
    uint64_t size, damaged_lines;
};

struct history *history_new(void)
{
    return alloc_zeroed(1, sizeof(struct history));
}

void history_free(struct history *history)
{
    if (!history)
        return;
    problem_free(&history->problem);
    free(history->spelled_plan);
    free(history->plan_source);
    answers_free(&history->answers);
    starts_free(&history->starts);
    free(history->symmetric);
    free(history->files);
    free(history->evidence_copies);
    names_free(&history->folders);
    names_free(&history->file_identities);
    names_free(&history->evidence);
    free(history);
}

bool history_take_plan(struct history *history, const char *spelled, const char *source,
                       struct error *error)
{
    if (history->spelled_plan)
        return header_same_plan(spelled, source, history->spelled_plan, history->plan_source,
                                error);
    if (!header_read_plan(spelled, source, &history->plan, &history->problem, error)) {
        history->plan.method = NULL;
        return false;
    }
    history->spelled_plan = alloc_string(spelled);
    history->plan_source = alloc_string(source);
    history->answers.tasks = history->plan.tasks;
    return true;
}

void history_take_symmetric(struct history *history, struct symmetric_counts counts)
{
    RESERVE(history->symmetric, history->symmetric_capacity, history->symmetric_count + 1);
    history->symmetric[history->symmetric_count++] = counts;
}

unsigned *history_evidence_copies(struct history *history, uint32_t folder, const char *line)
{
    struct text name = {0};
    text_printf(&name, "%" PRIu32 " %s", folder, line);
    uint32_t number = names_number(&history->evidence, name.data);
    text_free(&name);
    COVER(history->evidence_copies, history->evidence_capacity, number);
    return &history->evidence_copies[number];
}

struct history_reader {
    struct history *history;
    const char *folder_name;
    unsigned damaged_files;
    uint64_t lines;
    struct text host, kernel;

    /* Of the file that is being read. */
    uint32_t folder, start;
    uint32_t *authors; /* for each short number, the index plus one */
    size_t author_capacity;
    bool author_unknown;
    uint64_t damaged_lines, first_damaged;
};

/* Reads KEY HOST KERNEL ROUTE, to the end of the line. Formats 1 and 2 leave out the route, and
 * `*route` then stays as it is. */
static struct author *read_author(struct history_reader *reader, const char *at, enum route *route)
{
    struct key key;
    if (!scan_key(&at, &key) || !scan_name(&at, &reader->host) || !scan_name(&at, &reader->kernel))
        return NULL;
    if (scan_text(&at, " "))
        for (*route = 0; *route < ROUTES && strcmp(at, route_names[*route]) != 0;)
            ++*route;
    if (*route == ROUTES)
        return NULL;
    struct answers *answers = &reader->history->answers;
    uint32_t index = answers_author(answers, &key, reader->host.data, reader->kernel.data, *route);
    if (!answers->authors[index].start)
        answers->authors[index].folder = reader->folder;
    return &answers->authors[index];
}

static bool read_worker(struct history_reader *reader, const char *at)
{
    const struct history *history = reader->history;
    const struct start *start = &history->starts.at[reader->start].start;
    enum route route = start->audit && history->plan.method->has_routes ? ROUTE_PLAIN : ROUTE_USUAL;
    uint64_t number;
    struct author *author = scan_number(&at, " ", WORKERS_PER_FILE - 1, &number)
                                ? read_author(reader, at, &route)
                                : NULL;
    if (!author)
        return false;
    /* Formats 1 and 2 declare the workers of earlier starts again, to quote their answers. */
    if (!author->start || start_is_later(&history->starts.at[author->start - 1].start, start)) {
        author->start = reader->start + 1;
        author->route = route;
    }
    uint32_t index = (uint32_t)(author - history->answers.authors);
    COVER(reader->authors, reader->author_capacity, number);
    if (!reader->authors[number])
        reader->authors[number] = index + 1;
    return reader->authors[number] == index + 1;
}

static bool read_answers(struct history_reader *reader, const char *at)
{
    struct answers *answers = &reader->history->answers;
    struct entry entries[ENTRIES_PER_LINE];
    size_t count = 0;
    for (; *at; count++) {
        struct entry *entry = &entries[count];
        if (count == ENTRIES_PER_LINE || !scan_entry(&at, entry) || entry->task >= answers->tasks)
            return false;
        if (entry->author >= reader->author_capacity || !reader->authors[entry->author]) {
            reader->author_unknown = true;
            return false;
        }
        entry->author = reader->authors[entry->author] - 1;
        answers_prefetch(answers, entry->task);
    }
    for (size_t i = 0; i < count; i++)
        answers_add(answers, &entries[i]);
    return count > 0;
}

static bool read_distrust(struct history_reader *reader, const char *keys)
{
    struct answers *answers = &reader->history->answers;
    struct key key;
    const char *at = keys;
    while (*at)
        if (!scan_key(&at, &key))
            return false;
    for (at = keys; scan_key(&at, &key);) {
        uint32_t index = answers_key(answers, &key);
        answers->authors[index].distrusted = true;
    }
    return at != keys;
}

static bool read_clock(struct start_log *log, const char *at, bool signed_off)
{
    uint64_t milliseconds, time;
    if (!scan_number(&at, " ", INT64_MAX, &milliseconds) ||
        !scan_number(&at, " ", INT64_MAX, &time) || *at)
        return false;
    start_take_clock(log, milliseconds, time, signed_off);
    return true;
}

/* Format 2 goes on with the workers that counted them. */
static bool read_symmetric(struct history *history, const char *at)
{
    struct symmetric_counts counts;
    if (!scan_number(&at, " ", UINT64_MAX, &counts.half_turn) ||
        !scan_number(&at, " ", UINT64_MAX, &counts.quarter_turn) || (*at && *at != ' '))
        return false;
    history_take_symmetric(history, counts);
    return true;
}

/* The first name goes to `first`, and the others to `rest`, without which there may be none. */
static bool read_names(struct history_reader *reader, const char *names, struct names *first,
                       struct names *rest)
{
    const char *at = names;
    while (scan_name(&at, &reader->host) && rest)
        continue;
    if (*at || at == names)
        return false;
    for (struct names *kind = first; scan_name(&names, &reader->host); kind = rest)
        names_number(kind, reader->host.data);
    return true;
}

static bool read_draw(struct start_log *log, const char *at)
{
    struct draw draw = {.shard = WHOLE_PLAN};
    uint64_t finished;
    if (!scan_number(&at, " ", INT64_MAX, &draw.first_start) ||
        !scan_number(&at, " ", UINT64_MAX, &draw.seed) ||
        !scan_number(&at, " ", BILLION, &draw.billionths) || !scan_number(&at, " ", 1, &finished) ||
        (scan_number(&at, " ", UINT64_MAX, &draw.shard.index) &&
         !scan_number(&at, "/", UINT64_MAX, &draw.shard.of)) ||
        *at)
        return false;
    log->draw = draw;
    log->draw_finished |= finished > 0;
    return true;
}

static bool read_job_line(struct history_reader *reader, const char *at)
{
    struct starts *starts = &reader->history->starts;
    struct start_log *log = &starts->at[reader->start];
    if (scan_text(&at, "done") || scan_text(&at, "void"))
        return read_answers(reader, at);
    if (scan_text(&at, "clock"))
        return read_clock(log, at, false);
    if (scan_text(&at, "worker"))
        return read_worker(reader, at);
    if (scan_text(&at, "distrust"))
        return read_distrust(reader, at);
    if (scan_text(&at, "symmetric"))
        return read_symmetric(reader->history, at);
    if (scan_text(&at, "program"))
        return log->names_program = read_names(reader, at, &starts->versions, &starts->cpus);
    if (scan_text(&at, "build"))
        return log->names_build = read_names(reader, at, &starts->builds, NULL);
    if (scan_text(&at, "draw"))
        return read_draw(log, at);
    return scan_text(&at, "end") && read_clock(log, at, true);
}

static bool read_evidence_line(struct history_reader *reader, const char *at)
{
    struct answers *answers = &reader->history->answers;
    if (scan_text(&at, "suspect"))
        return read_names(reader, at, &answers->distrusted, NULL);
    if (scan_text(&at, "rival"))
        return read_names(reader, at, &answers->rival_totals, NULL);
    uint64_t task, subtotal;
    if (!scan_number(&at, "seen ", UINT32_MAX, &task) || task >= answers->tasks ||
        !scan_number(&at, " ", UINT64_MAX, &subtotal))
        return false;
    const struct author *author = read_author(reader, at, &(enum route){ROUTE_USUAL});
    if (author)
        answers_add(answers, &(struct entry){subtotal, (uint32_t)task,
                                             (uint32_t)(author - answers->authors), 0});
    return author;
}

static bool read_line(struct history_reader *reader, struct file_reader *file)
{
    const char *at = file->line;
    if (!line_unseal(file->line, file->length, &file->start.key))
        return false;
    if (file->start.ranks ? read_job_line(reader, at) : read_evidence_line(reader, at)) {
        if (!file->start.ranks)
            ++*history_evidence_copies(reader->history, reader->folder, at);
        return true;
    }
    return scan_text(&at, JOURNAL_MAGIC " ");
}

static bool read_lines(struct history_reader *reader, struct file_reader *file, struct error *error)
{
    reader->author_unknown = false;
    reader->damaged_lines = 0;
    while (file_reader_next(file)) {
        if (!read_line(reader, file) && !file->cut_off && !reader->damaged_lines++)
            reader->first_damaged = file->line_number;
        if (++reader->lines % LINES_BETWEEN_POLLS == 0 && stop_requested())
            return FAIL(error, STATUS_STOPPED, "stopped by %s while reading the journal %s",
                        stop_cause(), reader->folder_name);
    }
    return true;
}

/* Damage that an earlier reading of the file found is neither counted nor told again. */
static void report_damage(struct history_reader *reader, const struct file_reader *file,
                          uint64_t *known)
{
    uint64_t found = reader->damaged_lines;
    if (found <= *known)
        return;
    reader->history->damaged_lines += found - *known;
    *known = found;
    if (++reader->damaged_files <= MOST_FILES_TOLD)
        note("%s has %" PRIu64 " damaged line%s line %" PRIu64
             "; tasks recorded only there count as missing",
             file->path, found, found == 1 ? "," : "s, from", reader->first_damaged);
}

/* On a full disk, a line of evidence is kept as the name of an empty file. */
static void read_file_name(struct history_reader *reader, const char *path)
{
    char *line = alloc_string(strrchr(path, '/') + 1);
    line[strlen(line) - strlen(JOURNAL_SUFFIX)] = '\0';
    replace_all(line, ',', ' ');
    reader->folder = names_number(&reader->history->folders, reader->folder_name);
    read_evidence_line(reader, line);
    free(line);
}

static bool read_file(void *context, struct file_reader *file, struct error *error)
{
    struct history_reader *reader = context;
    struct history *history = reader->history;
    if (!file->spelled_plan) {
        read_file_name(reader, file->path);
        return true;
    }
    if (!history_take_plan(history, file->spelled_plan, file->path, error))
        return false;
    if (file->start.ranks) {
        reader->start = starts_add(&history->starts, &file->start);
        struct start_log *log = &history->starts.at[reader->start];
        log->modified = MAX(log->modified, file->modified);
        if (log->own)
            return true;
    }
    uint32_t number = names_number(&history->file_identities, file->identity);
    COVER(history->files, history->file_capacity, number);
    struct file_state *state = &history->files[number];
    if (state->size == file->size)
        return true;
    state->size = file->size;
    reader->folder = names_number(&history->folders, reader->folder_name);
    bool read = read_lines(reader, file, error);
    if (read && reader->author_unknown) {
        /* A later copy of the lost worker line may have been read by now. */
        file_reader_rewind(file);
        read = read_lines(reader, file, error);
    }
    free(reader->authors);
    reader->authors = NULL;
    reader->author_capacity = 0;
    if (read)
        report_damage(reader, file, &state->damaged_lines);
    return read;
}

bool history_read(struct history *history, const char *const *folders, size_t count,
                  struct error *error)
{
    struct history_reader reader = {.history = history};
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        reader.folder_name = folders[i];
        read = journal_files_visit(folders[i], read_file, &reader, error);
    }
    if (reader.damaged_files > MOST_FILES_TOLD)
        note("%u journal files are damaged in all", reader.damaged_files);
    struct answers *answers = &history->answers;
    for (uint32_t i = 0; i < answers->keys.count; i++)
        if (answers->authors[i].distrusted && answers->authors[i].host)
            names_number(&answers->distrusted, answers->authors[i].host);
    text_free(&reader.host);
    text_free(&reader.kernel);
    return read;
}
