/* Reads any bytes as a journal. A form feed starts another file. A line that ends with `?` gets the
 * right checksum in its place, since no fuzzer would guess one. */
#include "journal/header.h"
#include "journal/history.h"
#include "system/output.h"
#include "trust/tally.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILES = 3, MOST_TASKS_CHECKED = 1000 };

static char folder[4000];

static void require(bool condition)
{
    if (!condition)
        abort();
}

static const char *path_of(int file)
{
    static char path[sizeof folder + 32];
    snprintf(path, sizeof path, "%s/%d" JOURNAL_SUFFIX, folder, file);
    return path;
}

static void remove_folder(void)
{
    for (int file = 0; file < FILES; file++)
        unlink(path_of(file));
    rmdir(folder);
}

static void split_into_files(const uint8_t *data, size_t size, struct text files[FILES])
{
    struct text line = {0}, *file = files;
    struct key key = {"0000000000000000"};
    text_clear(&line);
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\f' && file < files + FILES - 1) {
            file++;
        } else if (data[i] != '\n') {
            text_add(&line, data + i, 1);
        } else {
            const char *at = line.data;
            uint64_t format;
            if (scan_number(&at, JOURNAL_MAGIC " ", UINT64_MAX, &format))
                scan_key(&at, &key);
            if (line.length && line.data[line.length - 1] == '?') {
                line.length--;
                line_seal(file, &key, &line);
            } else {
                text_add(file, line.data, line.length);
                text_puts(file, "\n");
            }
            text_clear(&line);
        }
    }
    text_add(file, line.data, line.length);
    text_free(&line);
}

/* NULL if the journal is refused. */
static struct history *read_files(const struct text files[FILES], bool backwards)
{
    for (int i = 0; i < FILES; i++) {
        const char *path = path_of(backwards ? FILES - 1 - i : i);
        unlink(path);
        int fd = open(path, O_WRONLY | O_CREAT, 0600);
        require(fd >= 0 && write_fully(fd, files[i].data, files[i].length) && close(fd) == 0);
    }
    struct history *history = history_new();
    struct error error;
    if (history_read(history, &(const char *){folder}, 1, &error))
        return history;
    require(error.status == STATUS_USAGE && error.message[0]);
    history_free(history);
    return NULL;
}

/* Only a forgery gives one key two hosts or kernels, and then the first that is read holds. */
static bool have_same_authors(const struct history *one, struct history *other)
{
    for (uint32_t i = 0; i < one->answers.keys.count; i++) {
        uint32_t same = names_number(&other->answers.keys, one->answers.keys.strings[i]);
        const struct author *a = &one->answers.authors[i], *b = &other->answers.authors[same];
        if (a->host && (strcmp(a->host, b->host) != 0 || a->set != b->set || a->route != b->route))
            return false;
    }
    return true;
}

static void check_tally(const struct history *history, const struct tally *tally)
{
    if (history->plan.tasks > MOST_TASKS_CHECKED)
        return;
    struct verdict verdict = verdict_of(&history->answers);
    uint64_t tasks_in_state[TASK_UNCONFIRMED + 1] = {0};
    count128 subtotal = 0;
    for (uint64_t task = 0; task < history->plan.tasks; task++) {
        struct standing standing = verdict_on(&verdict, task);
        tasks_in_state[standing.state]++;
        subtotal += standing.state == TASK_DONE ? standing.side.subtotal : 0;
    }
    verdict_free(&verdict);
    require(subtotal == tally->subtotal && tasks_in_state[TASK_DONE] == tally->done &&
            tasks_in_state[TASK_DISPUTED] == tally->disputed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/nqueens-fuzz-XXXXXX", parent ? parent : "/tmp");
        require(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    struct text files[FILES] = {{0}};
    split_into_files(data, size, files);
    struct history *forwards = read_files(files, false), *backwards = read_files(files, true);
    require(!forwards == !backwards);
    if (forwards) {
        struct error error;
        require(history_read(backwards, &(const char *){folder}, 1, &error));
        struct tally a = tally_of_answers(&forwards->plan, &forwards->answers),
                     b = tally_of_answers(&backwards->plan, &backwards->answers);
        check_tally(forwards, &a);
        require(forwards->damaged_lines == backwards->damaged_lines);
        require(!have_same_authors(forwards, backwards) ||
                (a.subtotal == b.subtotal && a.done == b.done && a.disputed == b.disputed));
    }
    history_free(forwards);
    history_free(backwards);
    for (int i = 0; i < FILES; i++)
        text_free(&files[i]);
    return 0;
}
