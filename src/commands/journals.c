#include "commands/journals.h"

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

void journals_free(struct journals *journals)
{
    history_free(journals->history);
    history_free(journals->second);
    verdict_free(&journals->verdict);
    folders_free(&journals->folders);
    names_free(&journals->paths);
    text_free(&journals->own_journal);
    *journals = (struct journals){0};
}

const struct verdict *journals_judge(struct journals *journals)
{
    verdict_free(&journals->verdict);
    journals->verdict = verdict_of(&journals->history->answers);
    return &journals->verdict;
}

static bool save_evidence(struct journals *journals, struct error *error)
{
    journals->troubled_answers = journals->history->answers.troubled_answers;
    saving_begin();
    bool saved = evidence_save(journals->history, error);
    saved &= !journals->second || evidence_save(journals->second, error);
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

static bool read_folders(struct journals *journals, struct error *error)
{
    const struct journal_folders *folders = &journals->folders;
    const struct names *plans = &folders->plans;
    bool read;
    if (!folders_are_mixed(folders)) {
        read = folders_read(folders, NULL, journals->history, error);
    } else if (journals->takes_second && plans->count == 2) {
        journals->second = history_new();
        read = folders_read(folders, plans->strings[0], journals->history, error) &&
               folders_read(folders, plans->strings[1], journals->second, error) &&
               (compare_counts((struct history *[]){journals->history, journals->second}) ||
                folders_refuse_mix(folders, error));
    } else {
        read = folders_refuse_mix(folders, error);
    }
    journals_judge(journals);
    /* All that it rests on is on file, so a reader who may not write there loses nothing. */
    if (read)
        save_evidence(journals, &(struct error){0});
    return read;
}

bool journals_read(struct journals *journals, struct name_list paths, const char *extra,
                   struct error *error)
{
    journals->history = history_new();
    for (size_t i = 0; i < paths.count; i++) {
        names_number(&journals->paths, paths.at[i]);
        if (access(paths.at[i], F_OK) != 0)
            return FAIL(error, STATUS_USAGE, "cannot read the journal '%s': %s", paths.at[i],
                        strerror(errno));
        if (!folders_add(&journals->folders, paths.at[i], NULL, error))
            return false;
    }
    if ((extra && !folders_add(&journals->folders, extra, NULL, error)) ||
        !read_folders(journals, error))
        return false;
    return journals->history->plan.method ||
           FAIL(error, STATUS_USAGE, "there is no journal in '%s'%s", paths.at[0],
                paths.count > 1 ? " or the other folders" : "");
}

bool journals_read_own(struct journals *journals, const char *path, const struct problem *problem,
                       struct error *error)
{
    struct journal_folders *folders = &journals->folders;
    if (!journals->history)
        journals->history = history_new();
    names_number(&journals->paths, path);
    folders_free(folders);
    if (!folders_add(folders, path, problem, error))
        return false;
    text_clear(&journals->own_journal);
    if (folders->has_campaign && strcmp(folders->at[0].path, path) != 0)
        path_join(&journals->own_journal, path, CAMPAIGN_JOURNAL);
    else
        text_puts(&journals->own_journal, path);
    return read_folders(journals, error);
}

bool journals_suspect(struct journals *journals, struct name_list hosts, struct error *error)
{
    for (size_t i = 0; i < hosts.count; i++) {
        names_number(&journals->history->answers.distrusted, hosts.at[i]);
        if (journals->second)
            names_number(&journals->second->answers.distrusted, hosts.at[i]);
    }
    journals_judge(journals);
    return !hosts.count || save_evidence(journals, error);
}

bool journals_distrust(struct journals *journals, struct name_list hosts, struct error *error)
{
    const struct history *second = journals->second;
    for (size_t i = 0; i < hosts.count; i++)
        if (!names_hold(&journals->history->answers.hosts, hosts.at[i]) &&
            !(second && names_hold(&second->answers.hosts, hosts.at[i])))
            return FAIL(error, STATUS_USAGE,
                        "--distrust: the journal has no work from '%s'; status lists its hosts",
                        hosts.at[i]);
    return journals_suspect(journals, hosts, error);
}

static bool has_failed(const struct journals *journals)
{
    return journals->failure.status != STATUS_OK;
}

static struct shard shard_of_folder(const struct journals *journals, const char *path)
{
    for (size_t i = 0; i < journals->folders.count; i++)
        if (strcmp(journals->folders.at[i].path, path) == 0)
            return journals->folders.at[i].shard;
    return WHOLE_PLAN;
}

static struct journal *open_file(struct journals *journals, const struct journal_start *start)
{
    saving_begin();
    struct journal *file = journal_open(start, journals->history, &journals->failure);
    saving_end(false);
    if (file)
        journal_add_program(file, PACKAGE_VERSION, source_checksum, &journals->cpus);
    if (file && journals->draw.first_start)
        journal_add_draw(file, &journals->draw, false);
    return file;
}

/* Opens the file at its first use. The first file stands in for one that cannot be made. */
static struct journal *file_in(struct journals *journals, const char *folder)
{
    uint32_t known = journals->file_folders.count;
    uint32_t number = names_number(&journals->file_folders, folder);
    if (number == known) {
        assert(number <= journals->folders.count);
        struct journal_start start = journals->start;
        start.folder = folder;
        start.shard = shard_of_folder(journals, folder);
        bool possible = !has_failed(journals) && access(folder, W_OK) == 0;
        journals->files[number] = possible ? open_file(journals, &start) : NULL;
    }
    return journals->files[number] ? journals->files[number] : journals->files[0];
}

static struct journal *file_for(struct journals *journals, uint64_t task)
{
    if (journals->one_journal)
        return journals->files[0];
    const struct history *history = journals->history;
    const struct journal_folders *folders = &journals->folders;
    const struct stored_entry *first = answers_next(&history->answers, task, NULL);
    const char *folder =
        first ? history->folders.strings[history->answers.authors[first->author].folder] : NULL;
    for (size_t i = 0; !folder && i < folders->count; i++)
        if (folders->at[i].shard.of > 1 && shard_holds(folders->at[i].shard, task))
            folder = folders->at[i].path;
    return folder ? file_in(journals, folder) : journals->files[0];
}

static void forget_files(struct journals *journals)
{
    names_free(&journals->file_folders);
    names_free(&journals->cpus);
    free(journals->files);
    journals->files = NULL;
}

bool journals_open(struct journals *journals, const struct session *session,
                   const struct journal_start *start, struct error *error)
{
    journals->start = *start;
    journals->one_journal |= journals->folders.count < 2 && !journals->folders.has_campaign;
    journals->opened = clock_now();
    journals->next_save = SHORTEST_SAVE_INTERVAL;
    for (int rank = 0; rank < session->cluster->ranks; rank++)
        names_number(&journals->cpus, session->cluster->rank_info[rank].cpu);
    names_number(&journals->file_folders, start->folder);
    journals->files = alloc_zeroed(journals->folders.count + 1, sizeof(struct journal *));
    journals->files[0] = open_file(journals, start);
    if (journals->files[0])
        return true;
    *error = journals->failure;
    forget_files(journals);
    return false;
}

/* Goes on after a failure, so that one bad folder does not lose the others' answers. */
static void for_each_file(struct journals *journals,
                          bool (*act)(struct journal *, double seconds, struct error *))
{
    double seconds = clock_now() - journals->opened;
    saving_begin();
    for (uint32_t i = journals->file_folders.count; i--;) {
        struct error error;
        if (journals->files[i] && !act(journals->files[i], i ? 0 : seconds, &error) &&
            !has_failed(journals))
            journals->failure = error;
    }
    saving_end(journals->has_new_work && !has_failed(journals));
}

bool journals_close(struct journals *journals, bool ok, struct error *error)
{
    struct error lost;
    if (!save_evidence(journals, &lost)) {
        /* From now on the advice has to name this job's own journal too. */
        if (journals->one_journal)
            names_number(&journals->paths, journals->start.folder);
        note(
            "the evidence of an error is not saved: %s. Until it is, that journal alone may give a "
            "wrong total: name it together with the others, or give merge --distrust for each "
            "host that is in doubt once it can be written",
            lost.message);
    }
    for_each_file(journals, journal_close);
    forget_files(journals);
    journals_judge(journals);
    if (has_failed(journals) && (ok || error->status == STATUS_STOPPED))
        *error = journals->failure;
    return ok && !has_failed(journals);
}

void journals_add(struct journals *journals, const struct answer *answer)
{
    journals->has_new_work |= answer->result.subtotal != FAILED_CHECK;
    journal_add(file_for(journals, answer->task), answer);
}

void journals_finish_draw(struct journals *journals)
{
    for (uint32_t i = 0; i < journals->file_folders.count; i++)
        if (journals->files[i])
            journal_add_draw(journals->files[i], &journals->draw, true);
}

bool journals_save_if_due(struct journals *journals)
{
    double seconds = clock_now() - journals->opened;
    /* A launcher kills its ranks soon after a signal, so the first save cannot wait for them. */
    bool stopping = stop_requested() && !journals->saved_for_stop;
    journals->saved_for_stop |= stopping;
    /* The first sign is saved at once. Later ones wait, or a bad node would fill the folder. */
    if (journals->troubled_answers < journals->history->answers.troubled_answers &&
        (stopping || seconds >= journals->next_evidence)) {
        save_evidence(journals, &(struct error){0});
        journals->evidence_gap = fmin(LONGEST_EVIDENCE_GAP, 2 * journals->evidence_gap + 1);
        journals->next_evidence = seconds + journals->evidence_gap;
    }
    if (!has_failed(journals) && (stopping || seconds >= journals->next_save)) {
        journals->next_save =
            seconds + fmin(LONGEST_SAVE_INTERVAL, fmax(SHORTEST_SAVE_INTERVAL, seconds / 2));
        for_each_file(journals, journal_save);
    }
    return !has_failed(journals);
}
