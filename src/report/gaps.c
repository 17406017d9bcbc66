#include "report/gaps.h"

#include "commands/draw.h"
#include "commands/overview.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>

enum { MOST_DISPUTES = 20, MOST_ANSWERS = 8, MOST_RANGES = 10, MOST_SQUARES = 32 };

static void tell_dispute(const struct answers *all, uint64_t task, struct text *disputes)
{
    struct answer answers[MOST_ANSWERS] = {{.task = task}};
    struct fields dispute = {0};
    fields_integer(&dispute, "task", task);
    struct text *hosts = fields_add(&dispute, "hosts", FIELD_LIST);
    size_t count = 0;
    FOR_EACH_ANSWER (entry, all, task) {
        const struct author *author = &all->authors[entry->author];
        if (count == MOST_ANSWERS)
            break;
        answers[count++] = (struct answer){
            task, {.subtotal = entry->subtotal}, author->host, author->kernel, 0, author->route};
        text_json(fields_next_item(hosts), author->host);
    }
    note_dispute(answers, count);
    fields_write_json(&dispute, fields_next_item(disputes));
}

void gaps_tell_disputes(const struct journals *journals, struct fields *fields)
{
    const struct answers *answers = &journals->history->answers;
    uint64_t *tasks = alloc_zeroed(answers->troubled_count, sizeof *tasks);
    size_t disputed = 0;
    for (size_t i = 0; i < answers->troubled_count; i++)
        if (verdict_on(&journals->verdict, answers->troubled[i]).state == TASK_DISPUTED)
            tasks[disputed++] = answers->troubled[i];
    qsort(tasks, disputed, sizeof *tasks, compare_numbers);
    struct text disputes = {0};
    for (size_t i = 0; i < MIN(disputed, MOST_DISPUTES); i++)
        tell_dispute(answers, tasks[i], &disputes);
    free(tasks);
    if (disputed > MOST_DISPUTES)
        note("%zu more tasks are disputed", disputed - MOST_DISPUTES);
    if (fields) {
        fields_list(fields, "disputes", &disputes);
        fields_flag(fields, "disputes_truncated", disputed > MOST_DISPUTES);
    }
    text_free(&disputes);
}

void gaps_tell_warnings(const struct history *history, const struct result *result,
                        struct fields *fields)
{
    struct names warnings = {0};
    uint64_t damaged = history ? history->damaged_lines : 0;
    if (damaged)
        names_number(&warnings, SHORT_TEXT("the journal has %" PRIu64 " damaged line%s", damaged,
                                           damaged == 1 ? "" : "s"));
    if (result && result->state == RESULT_DOUBTFUL) {
        names_number(&warnings, result->doubt.message);
    } else if (result && result->differs_from_published) {
        struct text line = {0};
        result_write_difference(result, &line);
        note("warning: %s", names_intern(&warnings, line.data));
        text_free(&line);
    }
    fields_strings(fields, "warnings", &warnings);
    names_free(&warnings);
}

/* The options that state the problem, or words in their place if there would be too many. */
static void write_problem(const struct plan *plan, struct text *text)
{
    static const char *const turns[] = {[TURN_NONE] = "",
                                        [TURN_HALF] = " --symmetric half",
                                        [TURN_QUARTER] = " --symmetric quarter"};
    struct text squares = {0};
    int count = 0;
    text_clear(&squares);
    for (int blocked = 0; blocked < 2; blocked++)
        for (struct square at = {0, -1};
             (blocked ? problem_next_blocked : problem_next_queen)(plan->problem, &at) &&
             ++count <= MOST_SQUARES;)
            text_printf(&squares, " --%s %d,%d", blocked ? "block" : "queen", at.row, at.column);
    text_printf(text, "%d%s%s", plan->problem->n, turns[plan->method->fixed_by],
                count > MOST_SQUARES ? " OPTIONS-FOR-THE-BOARD" : squares.data);
    text_free(&squares);
}

/* A count takes one path, so several journals need the folder that holds them. */
static void write_campaign(const struct names *paths, struct text *text)
{
    struct names parents = {0};
    for (uint32_t i = 0; i < paths->count; i++) {
        char *copy = alloc_string(paths->strings[i]);
        names_number(&parents, paths->count == 1 ? copy : dirname(copy));
        free(copy);
    }
    text_shell(text, parents.count == 1 ? parents.strings[0] : "FOLDER-THAT-HOLDS-THEM-ALL");
    names_free(&parents);
}

static void write_remedy(const struct result *result, struct text *text)
{
    const struct names *paths = &result->journals->paths;
    if (result->journals->second) {
        text_puts(text, "; give status for each method's journals alone, to see what they lack");
    } else if (result->needs_audit && result->tally.thorough == result->tally.tasks) {
        text_puts(text,
                  "; two hosts and two kernels agree on every task, so count by another method");
    } else if (result->needs_audit) {
        text_puts(text, "; to find the wrong tasks, count all again on another host: " PROGRAM
                        " audit --fraction 1");
        for (uint32_t i = 0; i < paths->count; i++) {
            text_puts(text, " ");
            text_shell(text, paths->strings[i]);
        }
    } else if (result->tally.disputed || result->tally.unconfirmed) {
        text_puts(text, "; to settle that, count again with a host that has not answered those "
                        "tasks yet: " PROGRAM " ");
        write_problem(result->plan, text);
        text_puts(text, " --journal ");
        write_campaign(paths, text);
    }
}

bool gaps_refuse_total(const struct result *result, const char *words, struct error *error)
{
    struct text message = {0};
    text_printf(&message, "%s %s", words, result->doubt.message);
    if (result->journals)
        write_remedy(result, &message);
    error_set(error, STATUS_CHECK_FAILED, "%s", message.data);
    text_free(&message);
    return false;
}

void gaps_tell_doubt(const struct result *result)
{
    struct error doubt;
    if (result->state == RESULT_DOUBTFUL && !gaps_refuse_total(result, "no total, because", &doubt))
        note("%s", doubt.message);
}

static void tell_missing_shards(const struct result *result, struct fields *fields)
{
    struct shard_table table = {0};
    if (result->tally.done + result->tally.disputed < result->tally.tasks)
        table = overview_shards(result->journals);
    struct text names = {0}, *items = fields_add(fields, "missing_shards", FIELD_LIST);
    for (struct shard shard = {0, table.of}; shard.index < table.count; shard.index++) {
        const struct shard_progress *progress = &table.at[shard.index];
        if (progress->done + progress->disputed == progress->tasks)
            continue;
        text_json(fields_next_item(items), SHARD_TEXT(shard));
        if (names.length < 1000)
            text_printf(&names, " %s%s", SHARD_TEXT(shard), names.length >= 980 ? " ..." : "");
    }
    if (names.length)
        note("unfinished shards:%s", names.data);
    text_free(&names);
    free(table.at);
}

void gaps_tell_missing(const struct result *result, struct fields *fields)
{
    const struct answers *answers = &result->journals->history->answers;
    uint64_t tasks = result->tally.tasks, missing = tally_missing(&result->tally);
    uint64_t told = 0;
    struct text names = {0}, *ranges = fields_add(fields, "missing_ranges", FIELD_LIST);
    for (uint64_t task = 0, left = MOST_RANGES; left && told < missing; left--) {
        while (answers_next(answers, task, NULL))
            task++;
        uint64_t first = task;
        while (task < tasks && !answers_next(answers, task, NULL))
            task++;
        told += task - first;
        text_printf(fields_next_item(ranges), "[%" PRIu64 ", %" PRIu64 "]", first, task - 1);
        text_printf(fields_next_item(&names), "%" PRIu64, first);
        if (task - first > 1)
            text_printf(&names, "-%" PRIu64, task - 1);
    }
    if (missing)
        note("%" PRIu64 " of %" PRIu64 " tasks are missing: %s%s", missing, tasks, names.data,
             told < missing ? ", ..." : "");
    text_free(&names);
    fields_flag(fields, "missing_ranges_truncated", told < missing);
    tell_missing_shards(result, fields);
}
