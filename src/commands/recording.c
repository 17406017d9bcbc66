#include "commands/recording.h"

#include "base/clock.h"
#include "cluster/launch.h"
#include "journal/evidence.h"
#include "journal/file_reader.h"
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

static const double SHORTEST_SAVE_INTERVAL = 0.2, LONGEST_EVIDENCE_GAP = 600;

void recording_free(struct recording *recording)
{
    history_free(recording->history);
    history_free(recording->second);
    verdict_free(&recording->verdict);
    folders_free(&recording->folders);
    names_free(&recording->paths);
    text_free(&recording->own_journal);
    *recording = (struct recording){0};
}

const struct verdict *recording_judge(struct recording *recording)
{
    verdict_free(&recording->verdict);
    recording->verdict = verdict_of(&recording->history->answers);
    return &recording->verdict;
}

static bool save_evidence(struct recording *recording, struct error *error)
{
    recording->troubled_answers = recording->history->answers.troubled_answers;
    saving_begin();
    bool saved = evidence_save(recording->history, error);
    saved &= !recording->second || evidence_save(recording->second, error);
    saving_end(false);
    return saved;
}

static bool have_same_aim(const struct plan *a, const struct plan *b)
{
    return a->method != b->method && a->method->fixed_by == b->method->fixed_by;
}

/* False unless both are whole counts of the same thing. If their totals differ, each is told. */
static bool compare_counts(struct history *both[2])
{
    count128 totals[2];
    bool settled = true;
    for (int i = 0; i < 2; i++) {
        struct tally tally = tally_of_answers(&both[i]->plan, &both[i]->answers);
        if (tally_missing(&tally) || !have_same_aim(&both[i]->plan, &both[!i]->plan))
            return false;
        settled &= tally.done == tally.tasks;
        totals[i] = tally.subtotal / both[i]->plan.method->scale;
    }
    for (int i = 0; settled && totals[0] != totals[1] && i < 2; i++)
        names_number(&both[i]->answers.rival_totals, COUNT_TEXT(totals[!i]));
    return true;
}

static bool read_folders(struct recording *recording, struct error *error)
{
    const struct journal_folders *folders = &recording->folders;
    const struct names *plans = &folders->plans;
    bool read;
    if (!folders_are_mixed(folders)) {
        read = folders_read(folders, NULL, recording->history, error);
    } else if (recording->takes_second && plans->count == 2) {
        recording->second = history_new();
        read = folders_read(folders, plans->strings[0], recording->history, error) &&
               folders_read(folders, plans->strings[1], recording->second, error) &&
               (compare_counts((struct history *[]){recording->history, recording->second}) ||
                folders_refuse_mix(folders, error));
    } else {
        read = folders_refuse_mix(folders, error);
    }
    recording_judge(recording);
    /* All that it rests on is on file, so a reader who may not write there loses nothing. */
    if (read)
        save_evidence(recording, &(struct error){0});
    return read;
}

bool recording_read(struct recording *recording, struct name_list paths, const char *extra,
                    struct error *error)
{
    recording->history = history_new();
    for (size_t i = 0; i < paths.count; i++) {
        names_number(&recording->paths, paths.at[i]);
        if (access(paths.at[i], F_OK) != 0)
            return FAIL(error, STATUS_USAGE, "cannot read the journal '%s': %s", paths.at[i],
                        strerror(errno));
        if (!folders_add(&recording->folders, paths.at[i], NULL, error))
            return false;
    }
    if ((extra && !folders_add(&recording->folders, extra, NULL, error)) ||
        !read_folders(recording, error))
        return false;
    return recording->history->plan.method ||
           FAIL(error, STATUS_USAGE, "there is no journal in '%s'%s", paths.at[0],
                paths.count > 1 ? " or the other folders" : "");
}

bool recording_read_own(struct recording *recording, const char *path,
                        const struct problem *problem, struct error *error)
{
    struct journal_folders *folders = &recording->folders;
    if (!recording->history)
        recording->history = history_new();
    names_number(&recording->paths, path);
    folders_free(folders);
    if (!folders_add(folders, path, problem, error))
        return false;
    text_clear(&recording->own_journal);
    if (folders->has_campaign && strcmp(folders->at[0].path, path) != 0)
        path_join(&recording->own_journal, path, CAMPAIGN_JOURNAL);
    else
        text_puts(&recording->own_journal, path);
    return read_folders(recording, error);
}

bool recording_suspect(struct recording *recording, struct name_list hosts, struct error *error)
{
    for (size_t i = 0; i < hosts.count; i++) {
        names_number(&recording->history->answers.distrusted, hosts.at[i]);
        if (recording->second)
            names_number(&recording->second->answers.distrusted, hosts.at[i]);
    }
    recording_judge(recording);
    return !hosts.count || save_evidence(recording, error);
}

bool recording_distrust(struct recording *recording, struct name_list hosts, struct error *error)
{
    const struct history *second = recording->second;
    for (size_t i = 0; i < hosts.count; i++)
        if (!names_hold(&recording->history->answers.hosts, hosts.at[i]) &&
            !(second && names_hold(&second->answers.hosts, hosts.at[i])))
            return FAIL(error, STATUS_USAGE,
                        "--distrust: the journal has no work from '%s'; status lists its hosts",
                        hosts.at[i]);
    return recording_suspect(recording, hosts, error);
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
        journal_add_program(file, PACKAGE_VERSION, source_checksum, &recording->cpus);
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
    if (recording->one_journal)
        return recording->files[0];
    const struct history *history = recording->history;
    const struct journal_folders *folders = &recording->folders;
    const struct stored_entry *first = answers_next(&history->answers, task, NULL);
    const char *folder =
        first ? history->folders.strings[history->answers.authors[first->author].folder] : NULL;
    for (size_t i = 0; !folder && i < folders->count; i++)
        if (folders->at[i].shard.of > 1 && shard_holds(folders->at[i].shard, task))
            folder = folders->at[i].path;
    return folder ? file_in(recording, folder) : recording->files[0];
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
    if (recording->files[0])
        return true;
    *error = recording->failure;
    forget_files(recording);
    return false;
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
    struct error lost;
    if (!save_evidence(recording, &lost)) {
        /* From now on the advice has to name this job's own journal too. */
        if (recording->one_journal)
            names_number(&recording->paths, recording->start.folder);
        note(
            "the evidence of an error is not saved: %s. Until it is, that journal alone may give a "
            "wrong total: name it together with the others, or give merge --distrust for each "
            "host that is in doubt once it can be written",
            lost.message);
    }
    for_each_file(recording, journal_close);
    forget_files(recording);
    recording_judge(recording);
    if (has_failed(recording) && (ok || error->status == STATUS_STOPPED))
        *error = recording->failure;
    return ok && !has_failed(recording);
}

void recording_add(struct recording *recording, const struct answer *answer)
{
    recording->has_new_work |= answer->result.subtotal != FAILED_CHECK;
    journal_add(file_for(recording, answer->task), answer);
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
    recording->saved_for_stop |= stopping;
    /* The first sign is saved at once. Later ones wait, or a bad node would fill the folder. */
    if (recording->troubled_answers < recording->history->answers.troubled_answers &&
        (stopping || seconds >= recording->next_evidence)) {
        save_evidence(recording, &(struct error){0});
        recording->evidence_gap = fmin(LONGEST_EVIDENCE_GAP, 2 * recording->evidence_gap + 1);
        recording->next_evidence = seconds + recording->evidence_gap;
    }
    if (!has_failed(recording) && (stopping || seconds >= recording->next_save)) {
        recording->next_save =
            seconds + fmin(LONGEST_SAVE_INTERVAL, fmax(SHORTEST_SAVE_INTERVAL, seconds / 2));
        for_each_file(recording, journal_save);
    }
    return !has_failed(recording);
}
