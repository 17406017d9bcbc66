#include "journal/evidence.h"

#include "journal/file_writer.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COPIES = 2 };

/* `unsaved` has the lines for each folder. */
static void require(struct history *history, struct names *unsaved, uint32_t folder,
                    const struct text *line)
{
    if (*history_evidence_copies(history, folder, line->data) < COPIES)
        names_number(&unsaved[folder], line->data);
}

static void require_name(struct history *history, struct names *unsaved, uint32_t folder,
                         const char *word, const char *name)
{
    struct text line = {0};
    text_puts(&line, word);
    line_add_name(&line, name);
    require(history, unsaved, folder, &line);
    text_free(&line);
}

static void require_answers(struct history *history, struct names *unsaved, uint32_t task)
{
    const struct answers *answers = &history->answers;
    struct text line = {0};
    FOR_EACH_ANSWER (entry, answers, task) {
        const struct author *author = &answers->authors[entry->author];
        text_clear(&line);
        text_printf(&line, "seen %" PRIu32 " %" PRIu64 " %s", task, entry->subtotal,
                    answers->keys.strings[entry->author]);
        line_add_name(&line, author->host);
        line_add_name(&line, author->kernel);
        line_add_name(&line, route_names[author->route]);
        FOR_EACH_ANSWER (other, answers, task)
            require(history, unsaved, answers->authors[other->author].folder, &line);
    }
    text_free(&line);
}

static bool write_file(struct history *history, uint32_t folder, const struct names *lines,
                       struct error *error)
{
    struct start start = {key_new(), 0, (uint64_t)time(NULL), WHOLE_PLAN, 0, true};
    struct file_writer file;
    if (!file_writer_create(&file, history->folders.strings[folder], &start, history->spelled_plan,
                            error))
        return false;
    for (uint32_t i = 0; i < lines->count; i++)
        file_writer_add(&file, &(struct text){lines->strings[i], strlen(lines->strings[i]), 0});
    if (!file_writer_save(&file, error)) {
        file_writer_abandon(&file);
        return false;
    }
    for (uint32_t i = 0; i < lines->count; i++)
        ++*history_evidence_copies(history, folder, lines->strings[i]);
    return file_writer_close(&file, error);
}

static bool write_file_names(const char *folder, const struct names *lines)
{
    bool written = true;
    for (uint32_t i = 0; written && i < lines->count; i++) {
        char *name = alloc_string(lines->strings[i]);
        replace_all(name, ' ', ',');
        written = file_writer_touch(folder, name);
        free(name);
    }
    return written;
}

bool evidence_save(struct history *history, struct error *error)
{
    const struct answers *answers = &history->answers;
    struct names *unsaved = alloc_zeroed(history->folders.count, sizeof *unsaved);
    for (uint32_t i = 0; i < answers->keys.count; i++) {
        const struct author *author = &answers->authors[i];
        if (author->host && names_hold(&answers->distrusted, author->host))
            require_name(history, unsaved, author->folder, "suspect", author->host);
    }
    for (uint32_t i = 0; i < answers->rival_totals.count; i++)
        for (uint32_t folder = 0; folder < history->folders.count; folder++)
            require_name(history, unsaved, folder, "rival", answers->rival_totals.strings[i]);
    for (size_t i = 0; i < answers->troubled_count; i++)
        require_answers(history, unsaved, answers->troubled[i]);
    bool saved = true;
    for (uint32_t folder = 0; folder < history->folders.count; folder++) {
        int copies = unsaved[folder].count ? 0 : COPIES;
        struct error failure;
        while (copies < COPIES && write_file(history, folder, &unsaved[folder], &failure))
            copies++;
        if (copies < COPIES &&
            !write_file_names(history->folders.strings[folder], &unsaved[folder]) && !copies) {
            *error = failure;
            saved = false;
        }
        names_free(&unsaved[folder]);
    }
    free(unsaved);
    return saved;
}
