#include "journal/folders.h"

#include "journal/file_reader.h"
#include "system/alloc.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_SUFFIX ".journal"

void folders_free(struct journal_folders *folders)
{
    free(folders->at);
    names_free(&folders->paths);
    names_free(&folders->plans);
    *folders = (struct journal_folders){0};
}

/* What a journal's plan must be. Each part may be NULL or empty. */
struct plan_filter {
    const struct names *plans;
    const char *problem;
};

struct first_look {
    struct journal_folder folder;
    struct names *plans;
    struct plan_filter filter;
    bool is_taken, has_seen_enough;
};

/* Ends the visit at a plan that does not pass, or at the first start that counted. */
static bool note_header(void *context, struct file_reader *file, struct error *error)
{
    (void)error;
    struct first_look *look = context;
    struct plan_filter filter = look->filter;
    const char *plan = file->spelled_plan;
    if (!look->folder.spelled_plan) {
        look->is_taken =
            !plan || ((!filter.plans || !filter.plans->count || names_hold(filter.plans, plan)) &&
                      (!filter.problem || header_same_problem(plan, filter.problem)));
        look->folder.spelled_plan = plan && look->is_taken ? names_intern(look->plans, plan) : NULL;
    }
    if (plan && !file->start.audit)
        look->folder.shard = file->start.shard;
    look->has_seen_enough = !look->is_taken || (plan && !file->start.audit);
    return !look->has_seen_enough;
}

static bool add_journal(struct journal_folders *folders, const char *path,
                        struct plan_filter filter, struct error *error)
{
    struct first_look look = {
        {names_intern(&folders->paths, path), NULL, WHOLE_PLAN}, &folders->plans, .filter = filter};
    bool ok = journal_files_visit(path, note_header, &look, error) || look.has_seen_enough;
    if (ok && look.is_taken) {
        RESERVE(folders->at, folders->capacity, folders->count + 1);
        folders->at[folders->count++] = look.folder;
    }
    return ok;
}

/* A file system keeps lost+found to itself. */
static int may_be_journal(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && !(suffix && strcmp(suffix, JOURNAL_SUFFIX) == 0) &&
           strcmp(entry->d_name, "lost+found") != 0;
}

/* Adds the paths in a folder, in order of name; none if it cannot be read. */
static void list_folder(const char *folder, struct names *paths)
{
    struct dirent **entries = NULL;
    struct text path = {0};
    int count = scandir(folder, &entries, may_be_journal, alphasort);
    for (int i = 0; i < count; i++) {
        path_join(&path, folder, entries[i]->d_name);
        names_number(paths, path.data);
        free(entries[i]);
    }
    free(entries);
    text_free(&path);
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
    return there || file_reader_refuse(path, error);
}

/* The folders that are still to be looked at, level by level. */
struct walk {
    struct names paths, seen;
};

/* Adds the path if it is a journal, and what it holds to the walk. A link may lead in a circle. */
static bool add_subfolder(struct journal_folders *folders, struct walk *walk, const char *path,
                          struct plan_filter filter, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno != EACCES || file_reader_refuse(path, error);
    struct short_text identity =
        short_printf("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (!S_ISDIR(status.st_mode) || names_hold(&walk->seen, identity.text))
        return true;
    names_number(&walk->seen, identity.text);
    if (access(path, R_OK | X_OK) != 0)
        return file_reader_refuse(path, error);
    list_folder(path, &walk->paths);
    return add_journal(folders, path, filter, error);
}

bool folders_add(struct journal_folders *folders, const char *path, const struct problem *problem,
                 struct error *error)
{
    size_t before = folders->count;
    if (!add_journal(folders, path, (struct plan_filter){0}, error))
        return false;
    size_t with_own = folders->count;
    char *spelled_problem = problem ? header_spell_problem(problem) : NULL;
    struct names plans = {0};
    struct plan_filter filter = {&plans, spelled_problem};
    struct walk walk = {0};
    list_folder(path, &walk.paths);
    uint32_t first_level = walk.paths.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < walk.paths.count; i++) {
        for (size_t j = before; (!i || i == first_level) && j < folders->count; j++)
            if (folders->at[j].spelled_plan)
                names_number(&plans, folders->at[j].spelled_plan);
        if (i == first_level && !plans.count && !problem)
            break;
        ok = add_subfolder(folders, &walk, walk.paths.strings[i], filter, error);
    }
    bool is_campaign = folders->count > with_own;
    for (uint32_t i = 0; ok && is_campaign && i < first_level; i++)
        ok = check_not_hidden(walk.paths.strings[i], error);
    folders->has_campaign |= is_campaign;
    names_free(&walk.paths);
    names_free(&walk.seen);
    names_free(&plans);
    free(spelled_problem);
    return ok;
}

void folders_add_neighbours(struct journal_folders *folders, const char *path,
                            const struct problem *problem)
{
    char *spelled_problem = header_spell_problem(problem), *copy = alloc_string(path);
    struct names paths = {0};
    list_folder(dirname(copy), &paths);
    for (uint32_t i = 0; i < paths.count; i++)
        add_journal(folders, paths.strings[i], (struct plan_filter){NULL, spelled_problem},
                    &(struct error){0});
    names_free(&paths);
    free(copy);
    free(spelled_problem);
}

bool folders_are_mixed(const struct journal_folders *folders)
{
    const struct names *plans = &folders->plans;
    for (uint32_t i = 1; i < plans->count; i++)
        if (!header_same_problem(plans->strings[i], plans->strings[0]))
            return false;
    return plans->count > 1;
}

/* Equal plans are one string. */
static bool has_plan(const struct journal_folder *folder, const char *spelled_plan)
{
    return !spelled_plan || !folder->spelled_plan || folder->spelled_plan == spelled_plan;
}

/* The first of the journals that have the commonest plan. */
static const struct journal_folder *find_majority(const struct journal_folders *folders)
{
    const struct journal_folder *majority = folders->at, *end = folders->at + folders->count;
    size_t most = 0;
    for (const struct journal_folder *first = folders->at; first + most < end; first++) {
        size_t votes = 0;
        for (const struct journal_folder *other = first; first->spelled_plan && other < end;
             other++)
            votes += other->spelled_plan == first->spelled_plan;
        majority = votes > most ? first : majority;
        most = MAX(most, votes);
    }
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

bool folders_refuse_mix(const struct journal_folders *folders, struct error *error)
{
    enum { MOST_BYTES = 1200 };
    const struct journal_folder *majority = find_majority(folders);
    struct plan plan;
    struct problem problem;
    if (header_read_plan(majority->spelled_plan, majority->path, &plan, &problem, error)) {
        struct text others = {0}, options = {0};
        size_t left_out = 0;
        for (size_t i = 0; i < folders->count; i++) {
            const struct journal_folder *folder = &folders->at[i];
            if (has_plan(folder, majority->spelled_plan))
                continue;
            if (others.length > MOST_BYTES)
                left_out++;
            else
                text_printf(&others, "%s%s (--shard %s)", others.length ? ", " : "", folder->path,
                            SHARD_TEXT(folder->shard));
        }
        if (left_out)
            text_printf(&others, " and %zu more", left_out);
        write_plan_options(&plan, &options);
        error_set(
            error, STATUS_USAGE,
            "these journals split N=%d by another method or depth than %s, so their tasks "
            "are not the same: %s; only status, merge and publish take two methods, and only "
            "two whole counts. Otherwise move them away, and count those shards again with %s",
            problem.n, majority->path, others.data, options.data);
        text_free(&others);
        text_free(&options);
    }
    problem_free(&problem);
    return false;
}

bool folders_read(const struct journal_folders *folders, const char *spelled_plan,
                  struct history *history, struct error *error)
{
    const char **paths = alloc_zeroed(folders->count, sizeof *paths);
    size_t count = 0;
    for (size_t i = 0; i < folders->count; i++)
        if (has_plan(&folders->at[i], spelled_plan))
            paths[count++] = folders->at[i].path;
    bool read = history_read(history, paths, count, error);
    free(paths);
    return read;
}
