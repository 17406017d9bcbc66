#include "commands/recording.h"

#include "base/clock.h"
#include "journal/record_file.h"
#include "journal/reputation.h"
#include "system/alloc.h"
#include "system/saving.h"
#include "system/stop.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CAMPAIGN_JOURNAL "rest.journal"

static const double SHORTEST_SAVE_INTERVAL = 0.2;

void recording_free(struct recording *recording)
{
    history_free(recording->history);
    folders_free(&recording->folders);
    text_free(&recording->own_journal);
    *recording = (struct recording){0};
}

bool recording_read(struct recording *recording, struct name_list paths, const char *extra,
                    struct error *error)
{
    recording->history = history_new();
    for (size_t i = 0; i < paths.count; i++) {
        if (access(paths.at[i], F_OK) != 0)
            return FAIL(error, STATUS_USAGE, "cannot read the journal '%s': %s", paths.at[i],
                        strerror(errno));
        if (!folders_add(&recording->folders, paths.at[i], NULL, error))
            return false;
    }
    if ((extra && !folders_add(&recording->folders, extra, NULL, error)) ||
        !folders_read(&recording->folders, recording->history, error))
        return false;
    const struct plan *plan = history_summary(recording->history)->plan;
    folders_warn_of_deeper(&recording->folders, plan ? plan->problem : NULL);
    return plan || FAIL(error, STATUS_USAGE, "there is no journal in '%s'%s", paths.at[0],
                        paths.count > 1 ? " or the other folders" : "");
}

bool recording_read_own(struct recording *recording, const char *path,
                        const struct problem *problem, struct error *error)
{
    struct journal_folders *folders = &recording->folders;
    bool is_first_read = !recording->history;
    if (is_first_read)
        recording->history = history_new();
    folders_free(folders);
    if (!folders_add(folders, path, problem, error))
        return false;
    if (is_first_read)
        folders_warn_of_deeper(folders, problem);
    text_clear(&recording->own_journal);
    if (folders->has_campaign && strcmp(folders->at[0].path, path) != 0)
        path_join(&recording->own_journal, path, CAMPAIGN_JOURNAL);
    else
        text_puts(&recording->own_journal, path);
    return folders_read(folders, recording->history, error);
}

static bool has_failed(const struct recording *recording)
{
    return recording->failure.status != STATUS_OK;
}

static struct shard shard_of_folder(const struct recording *recording, const char *path)
{
    for (size_t i = 0; i < recording->folders.count; i++)
        if (strcmp(recording->folders.at[i].path, path) == 0)
            return recording->folders.at[i].shard;
    return WHOLE_PLAN;
}

static struct journal *open_file(struct recording *recording, const struct journal_start *start)
{
    saving_begin();
    struct journal *file = journal_open(start, recording->history, &recording->failure);
    saving_end(false);
    if (file)
        journal_add_program(file, PACKAGE_VERSION, &recording->cpus);
    if (file && recording->draw.first_start)
        journal_add_draw(file, &recording->draw, false);
    return file;
}

/* Opens the file at its first use. The first file stands in for one that cannot be made. */
static struct journal *file_in(struct recording *recording, const char *folder)
{
    uint32_t known = recording->file_folders.count;
    uint32_t number = names_number(&recording->file_folders, folder);
    if (number == known) {
        assert(number <= recording->folders.count);
        struct journal_start start = recording->start;
        start.folder = folder;
        start.shard = shard_of_folder(recording, folder);
        bool possible = !has_failed(recording) && access(folder, W_OK) == 0;
        recording->files[number] = possible ? open_file(recording, &start) : NULL;
    }
    return recording->files[number] ? recording->files[number] : recording->files[0];
}

static struct journal *file_for(struct recording *recording, uint64_t task)
{
    const struct journal_folders *folders = &recording->folders;
    if (recording->one_journal)
        return recording->files[0];
    const char *folder = history_folder_of(recording->history, task);
    for (size_t i = 0; !folder && i < folders->count; i++)
        if (folders->at[i].shard.of > 1 &&
            task % folders->at[i].shard.of == folders->at[i].shard.index)
            folder = folders->at[i].path;
    return folder ? file_in(recording, folder) : recording->files[0];
}

/* Jobs that ran side by side never saw their dispute, so no file may hold it yet. */
static void repeat_disputes(struct recording *recording)
{
    uint64_t *tasks = history_disputed_tasks(recording->history);
    for (uint64_t i = 0; i < history_summary(recording->history)->disputed; i++)
        journal_repeat_dispute(file_for(recording, tasks[i]), tasks[i]);
    free(tasks);
}

static void forget_files(struct recording *recording)
{
    names_free(&recording->file_folders);
    names_free(&recording->cpus);
    free(recording->files);
    recording->files = NULL;
}

bool recording_open(struct recording *recording, const struct session *session,
                    const struct journal_start *start, struct error *error)
{
    recording->start = *start;
    recording->one_journal |= recording->folders.count < 2 && !recording->folders.has_campaign;
    recording->opened = clock_now();
    recording->next_save = SHORTEST_SAVE_INTERVAL;
    for (int rank = 0; rank < session->cluster->ranks; rank++)
        names_number(&recording->cpus, session->cluster->rank_info[rank].cpu);
    names_number(&recording->file_folders, start->folder);
    recording->files = alloc_zeroed(recording->folders.count + 1, sizeof(struct journal *));
    recording->files[0] = open_file(recording, start);
    if (!recording->files[0]) {
        *error = recording->failure;
        forget_files(recording);
        return false;
    }
    repeat_disputes(recording);
    return true;
}

/* Goes on after a failure, so that one bad folder does not lose the others' answers. */
static void for_each_file(struct recording *recording,
                          bool (*act)(struct journal *, double seconds, struct error *))
{
    double seconds = clock_now() - recording->opened;
    saving_begin();
    for (uint32_t i = recording->file_folders.count; i--;) {
        struct error error;
        if (recording->files[i] && !act(recording->files[i], i ? 0 : seconds, &error) &&
            !has_failed(recording))
            recording->failure = error;
    }
    saving_end(recording->has_new_work && !has_failed(recording));
}

bool recording_close(struct recording *recording, bool ok, struct error *error)
{
    for_each_file(recording, journal_close);
    forget_files(recording);
    if (has_failed(recording) && (ok || error->status == STATUS_STOPPED))
        *error = recording->failure;
    return ok && !has_failed(recording);
}

void recording_add(struct recording *recording, const struct answer *answer, bool is_recount)
{
    recording->has_new_work = true;
    (is_recount ? journal_settle : journal_add)(file_for(recording, answer->task), answer);
    if (history_state(recording->history, answer->task) == TASK_DISPUTED)
        recording->next_save = 0;
}

void recording_add_failed_check(struct recording *recording, const struct answer *attempt)
{
    journal_add_failed_check(file_for(recording, attempt->task), attempt);
}

void recording_finish_draw(struct recording *recording)
{
    for (uint32_t i = 0; i < recording->file_folders.count; i++)
        if (recording->files[i])
            journal_add_draw(recording->files[i], &recording->draw, true);
}

bool recording_save_if_due(struct recording *recording)
{
    double seconds = clock_now() - recording->opened;
    /* A launcher kills its ranks soon after a signal, so the first save cannot wait for them. */
    bool stopping = stop_requested() && !recording->saved_for_stop;
    if (!has_failed(recording) && (stopping || seconds >= recording->next_save)) {
        recording->saved_for_stop |= stopping;
        recording->next_save =
            seconds + fmin(LONGEST_SAVE_INTERVAL, fmax(SHORTEST_SAVE_INTERVAL, seconds / 2));
        for_each_file(recording, journal_save);
    }
    return !has_failed(recording);
}

bool recording_check_hosts(const struct recording *recording, struct name_list hosts,
                           struct error *error)
{
    struct reputations known = reputations_of(recording->history);
    size_t i = 0;
    while (i < hosts.count && reputation_of(known, hosts.at[i]))
        i++;
    free(known.at);
    return i == hosts.count ||
           FAIL(error, STATUS_USAGE,
                "--distrust: the journal has no work from '%s'; status lists its hosts",
                hosts.at[i]);
}

void recording_distrust(struct recording *recording, struct name_list hosts)
{
    if (!hosts.count)
        return;
    journal_distrust_all(recording->files[0], hosts.at, hosts.count);
    for (uint32_t i = 1; i < recording->file_folders.count; i++)
        if (recording->files[i])
            journal_repeat_distrust(recording->files[i]);
    /* A new file begins with all the distrust that is known. */
    for (size_t i = 0; !recording->one_journal && i < recording->folders.count; i++)
        file_in(recording, recording->folders.at[i].path);
}

bool recording_distrust_condemned(struct recording *recording)
{
    struct reputations reputations = reputations_of(recording->history);
    const char **hosts = alloc_zeroed(reputations.count, sizeof *hosts);
    size_t count = 0;
    for (size_t i = 0; i < reputations.count; i++) {
        const struct reputation *host = &reputations.at[i];
        if (!host->condemned)
            continue;
        note("%s %s, so all its work is counted again", host->host, reputation_charge(host));
        hosts[count++] = host->host;
    }
    recording_distrust(recording, (struct name_list){hosts, count});
    free(hosts);
    free(reputations.at);
    return count > 0;
}
