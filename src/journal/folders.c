#include "journal/folders.h"

#include "journal/record_file.h"
#include "system/alloc.h"
#include "system/note.h"

#include <ctype.h>
#include <dirent.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_SUFFIX ".journal"

static void free_folder(struct journal_folder *folder)
{
    free(folder->path);
    free(folder->spelled_plan);
}

void folders_free(struct journal_folders *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        free_folder(&folders->at[i]);
    free(folders->at);
    names_free(&folders->other_subfolders);
    *folders = (struct journal_folders){0};
}

struct first_look {
    struct journal_folder folder;
    bool has_files, has_count;
};

/* Ends the visit at the first start that counted. */
static bool note_header(void *context, struct record_file *file, struct error *error)
{
    (void)error;
    struct first_look *look = context;
    look->has_files = true;
    if (!file->spelled_plan)
        return true;
    if (!look->folder.spelled_plan)
        look->folder.spelled_plan = alloc_string(file->spelled_plan);
    look->has_count = !file->start.audit;
    if (look->has_count)
        look->folder.shard = file->start.shard;
    return !look->has_count;
}

/* What a journal's plan must be. Either may be NULL. */
struct plan_filter {
    const char *plan, *problem;
};

static bool passes(const char *spelled_plan, struct plan_filter filter)
{
    return !spelled_plan ||
           ((!filter.plan || strcmp(spelled_plan, filter.plan) == 0) &&
            (!filter.problem || header_same_problem(spelled_plan, filter.problem)));
}

static bool add_journal(struct journal_folders *folders, const char *path,
                        struct plan_filter filter, struct error *error)
{
    struct first_look look = {.folder = {.path = alloc_string(path), .shard = WHOLE_PLAN}};
    bool ok = record_files_visit(path, note_header, &look, error) || look.has_count;
    if (ok && look.has_files && passes(look.folder.spelled_plan, filter)) {
        RESERVE(folders->at, folders->capacity, folders->count + 1);
        folders->at[folders->count++] = look.folder;
    } else {
        free_folder(&look.folder);
    }
    return ok;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* The paths in a folder, in order of name; none if it cannot be read. */
static struct names list_folder(const char *folder)
{
    struct dirent **entries = NULL;
    struct names paths = {0};
    struct text path = {0};
    int count = scandir(folder, &entries, is_visible, alphasort);
    for (int i = 0; i < count; i++) {
        path_join(&path, folder, entries[i]->d_name);
        names_number(&paths, path.data);
        free(entries[i]);
    }
    free(entries);
    text_free(&path);
    return paths;
}

static bool is_open_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, R_OK | X_OK) == 0;
}

/* A journal that is packed, locked or a broken link may hold the only word of a dispute. */
static bool check_not_hidden(const char *path, struct error *error)
{
    const char *suffix = strstr(strrchr(path, '/'), FOLDER_SUFFIX);
    if (!suffix || isalnum((unsigned char)suffix[strlen(FOLDER_SUFFIX)]))
        return true;
    char *plain = alloc_string(path);
    plain[(size_t)(suffix - path) + strlen(FOLDER_SUFFIX)] = '\0';
    bool there = is_open_folder(plain);
    free(plain);
    return there || record_file_refuse(path, error);
}

static char *spell_problem(const struct problem *problem)
{
    struct text spelled = {0};
    if (problem)
        header_spell_problem(&spelled, problem);
    return spelled.data;
}

bool folders_add(struct journal_folders *folders, const char *path, const struct problem *problem,
                 struct error *error)
{
    size_t before = folders->count;
    if (!add_journal(folders, path, (struct plan_filter){0}, error))
        return false;
    size_t with_own = folders->count;
    char *spelled_problem = spell_problem(problem);
    struct plan_filter filter = {with_own > before ? folders->at[before].spelled_plan : NULL,
                                 spelled_problem};
    struct names paths = list_folder(path);
    bool ok = true;
    for (uint32_t i = 0; ok && i < paths.count; i++) {
        if (!is_open_folder(paths.strings[i]))
            continue;
        size_t journals = folders->count;
        ok = add_journal(folders, paths.strings[i], filter, error);
        if (folders->count == journals)
            names_number(&folders->other_subfolders, paths.strings[i]);
    }
    bool is_campaign = folders->count > with_own;
    for (uint32_t i = 0; ok && is_campaign && i < paths.count; i++)
        ok = check_not_hidden(paths.strings[i], error);
    folders->has_campaign |= is_campaign;
    names_free(&paths);
    free(spelled_problem);
    return ok;
}

void folders_add_neighbours(struct journal_folders *folders, const char *path,
                            const struct problem *problem)
{
    char *spelled_problem = spell_problem(problem), *copy = alloc_string(path);
    struct names paths = list_folder(dirname(copy));
    for (uint32_t i = 0; i < paths.count; i++) {
        size_t at = folders->count;
        if (is_open_folder(paths.strings[i]))
            add_journal(folders, paths.strings[i], (struct plan_filter){NULL, spelled_problem},
                        &(struct error){0});
        if (folders->count > at && folders->at[at].shard.of == 1)
            free_folder(&folders->at[--folders->count]);
    }
    names_free(&paths);
    free(copy);
    free(spelled_problem);
}

static bool has_folder(const struct journal_folders *folders, const char *path)
{
    struct stat wanted, other;
    if (stat(path, &wanted) != 0)
        return false;
    for (size_t i = 0; i < folders->count; i++)
        if (stat(folders->at[i].path, &other) == 0 && other.st_dev == wanted.st_dev &&
            other.st_ino == wanted.st_ino)
            return true;
    return false;
}

void folders_warn_of_deeper(const struct journal_folders *folders, const struct problem *problem)
{
    for (uint32_t i = 0; i < folders->other_subfolders.count; i++) {
        const char *subfolder = folders->other_subfolders.strings[i];
        struct journal_folders deeper = {0};
        folders_add(&deeper, subfolder, problem, &(struct error){0});
        size_t read = deeper.has_campaign ? 0 : deeper.count;
        while (read < deeper.count && has_folder(folders, deeper.at[read].path))
            read++;
        if (read < deeper.count)
            note("warning: the journals in %s lie too deep to be read; move them up one folder",
                 subfolder);
        folders_free(&deeper);
    }
}

/* The first of the journals that have the commonest plan. NULL unless the plans differ and are all
 * for one problem. */
static const struct journal_folder *majority_of_mix(const struct journal_folders *folders)
{
    struct names plans = {0};
    struct plan_votes {
        const struct journal_folder *first;
        size_t journals;
    } *votes = alloc_zeroed(folders->count + 1, sizeof *votes), *best = votes;
    bool one_problem = true;
    for (size_t i = 0; i < folders->count; i++) {
        const char *plan = folders->at[i].spelled_plan;
        if (!plan)
            continue;
        struct plan_votes *own = &votes[names_number(&plans, plan)];
        if (!own->journals++)
            own->first = &folders->at[i];
        best = own->journals > best->journals ? own : best;
        one_problem &= header_same_problem(plan, plans.strings[0]);
    }
    const struct journal_folder *majority = one_problem && plans.count > 1 ? best->first : NULL;
    names_free(&plans);
    free(votes);
    return majority;
}

static void write_plan_options(const struct plan *plan, struct text *text)
{
    text_printf(text, "--method %s", plan->method->name);
    if (plan->method->takes_depth)
        text_printf(text, " -k %d", plan->depth);
    if (plan->method->symmetry == SYMMETRY_OPTIONAL && !plan->symmetry &&
        !problem_is_constrained(plan->problem))
        text_puts(text, " --no-symmetry");
}

static bool refuse_mix(const struct journal_folders *folders, const struct journal_folder *majority,
                       struct error *error)
{
    enum { MOST_BYTES = 1200 };
    struct plan plan;
    struct problem problem;
    if (header_read_plan(majority->spelled_plan, majority->path, &plan, &problem, error)) {
        struct text others = {0}, options = {0};
        size_t left_out = 0;
        for (size_t i = 0; i < folders->count; i++) {
            const struct journal_folder *folder = &folders->at[i];
            if (passes(folder->spelled_plan, (struct plan_filter){majority->spelled_plan, NULL}))
                continue;
            if (others.length > MOST_BYTES)
                left_out++;
            else
                text_printf(&others, "%s%s (--shard %" PRIu64 "/%" PRIu64 ")",
                            others.length ? ", " : "", folder->path, folder->shard.index,
                            folder->shard.of);
        }
        if (left_out)
            text_printf(&others, " and %zu more", left_out);
        write_plan_options(&plan, &options);
        error_set(error, STATUS_USAGE,
                  "these journals split N=%d by another method or depth than %s, so their tasks "
                  "are not the same: %s; move them away, and count those shards again with %s",
                  problem.n, majority->path, others.data, options.data);
        text_free(&others);
        text_free(&options);
    }
    problem_free(&problem);
    return false;
}

bool folders_read(const struct journal_folders *folders, struct history *history,
                  struct error *error)
{
    const struct journal_folder *majority = majority_of_mix(folders);
    if (majority)
        return refuse_mix(folders, majority, error);
    const char **paths = alloc_zeroed(folders->count, sizeof *paths);
    for (size_t i = 0; i < folders->count; i++)
        paths[i] = folders->at[i].path;
    bool read = history_read_all(history, paths, folders->count, error);
    free(paths);
    return read;
}
