#include "commands/publish.h"

#include "problem/published.h"
#include "record/record.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_ERRORS_TOLD = 40 };

PRINTF_LIKE(3) static void remark(struct record *record, enum remark kind, const char *format, ...)
{
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    record_remark(record, kind, words);
}

static void remark_each(struct record *record, enum remark kind, const struct names *names)
{
    for (uint32_t i = 0; i < names->count; i++)
        record_remark(record, kind, names->strings[i]);
}

static void remark_date(struct record *record, enum remark kind, uint64_t seconds)
{
    char date[64];
    struct tm fields;
    bool known = gmtime_r(&(time_t){(time_t)seconds}, &fields) &&
                 strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", &fields);
    record_remark(record, kind, known ? date : "");
}

/* The list of histories ends with NULL. */
static void add_provenance(const struct history *const *histories, struct record *record)
{
    uint64_t began = UINT64_MAX, ended = 0;
    double core_seconds = 0;
    record_remark(record, REMARK_PUBLISHED_BY, PACKAGE_VERSION);
    for (; *histories; histories++) {
        const struct starts *starts = &(*histories)->starts;
        remark_each(record, REMARK_COUNTED_BY, &starts->versions);
        remark_each(record, REMARK_BUILD, &starts->builds);
        remark_each(record, REMARK_CPU, &starts->cpus);
        remark_each(record, REMARK_KERNEL, &(*histories)->answers.kernels);
        core_seconds += starts_sum(starts).core_seconds;
        for (uint32_t i = 0; i < starts->keys.count; i++) {
            const struct start_log *log = &starts->at[i];
            began = MIN(began, log->start.time);
            ended = MAX(ended, log->last_time);
            if (!log->names_build)
                record_remark(record, REMARK_BUILD, "");
            if (!log->names_program) {
                record_remark(record, REMARK_COUNTED_BY, "");
                record_remark(record, REMARK_CPU, "");
            }
        }
    }
    remark_date(record, REMARK_BEGAN, began);
    remark_date(record, REMARK_ENDED, ended);
    remark(record, REMARK_CORE_HOURS, "%.6f", core_seconds / 3600);
}

/* Those that a complete result has passed, and what each can show. */
static void add_checks(const struct result *result, struct record *record)
{
    const struct plan *plan = result->plan;
    struct names twice = result_twice_in_words(result);
    remark_each(record, REMARK_COUNTED_TWICE, &twice);
    names_free(&twice);
    record_remark(record, REMARK_CHECK,
                  "every task has an answer, none is disputed, and none rests on a suspect alone");
    if (result->differs_from_published) {
        struct text words = {0};
        result_write_difference(result, &words);
        record_remark(record, REMARK_DIFFERS, words.data);
        text_free(&words);
    } else if (result->is_published) {
        record_remark(record, REMARK_CHECK, "the total equals the published count");
    } else if (published_fixed_by(plan->problem, TURN_HALF, &(count128){0})) {
        record_remark(record, REMARK_CHECK,
                      "the total is right modulo 8, which rules out only gross errors");
    }
}

static void add_wrong_answers(const struct history *history, const struct verdict *verdict,
                              struct record *record)
{
    const struct answers *answers = &history->answers;
    const char *method = history->plan.method->name;
    for (size_t i = 0; i < MIN(answers->troubled_count, MOST_ERRORS_TOLD); i++) {
        uint32_t task = answers->troubled[i];
        struct side winner = verdict_on(verdict, task).side;
        FOR_EACH_ANSWER (entry, answers, task) {
            const struct author *author = &answers->authors[entry->author];
            if (entry->subtotal != winner.subtotal)
                remark(record, REMARK_ERROR,
                       "%s task %" PRIu32 ": %s (%s) gave %s; settled as %" PRIu64 " on %u host%s",
                       method, task, author->host, author->kernel,
                       entry->subtotal == FAILED_CHECK ? "a failed self-check"
                                                       : COUNT_TEXT(entry->subtotal),
                       winner.subtotal, winner.hosts, winner.hosts == 1 ? "" : "s");
        }
    }
    if (answers->troubled_count > MOST_ERRORS_TOLD)
        remark(record, REMARK_ERROR, "%zu more %s tasks had a wrong answer, and were settled",
               answers->troubled_count - MOST_ERRORS_TOLD, method);
}

static void add_errors(const struct history *history, count128 total, struct record *record)
{
    static const char confirmed[] = "each of its answers that counts has an independent second one";
    const struct answers *answers = &history->answers;
    struct verdict verdict = verdict_of(answers);
    for (uint32_t i = 0; i < answers->hosts.count; i++) {
        const struct host_verdict *host = &verdict.hosts[i];
        if (host->suspect)
            remark(record, REMARK_ERROR, "host %s %sgave %" PRIu64 " wrong answer%s; %s",
                   answers->hosts.strings[i], host->distrusted ? "was distrusted, and " : "",
                   host->wrong, host->wrong == 1 ? "" : "s", confirmed);
    }
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        if (verdict.suspect_kernels & 1U << set)
            remark(record, REMARK_ERROR, "kernel %s is a suspect; %s", instruction_set_names[set],
                   confirmed);
    add_wrong_answers(history, &verdict, record);
    verdict_free(&verdict);
    for (uint32_t i = 0; i < answers->rival_totals.count; i++)
        if (strcmp(answers->rival_totals.strings[i], COUNT_TEXT(total)) != 0)
            remark(record, REMARK_ERROR, "a count by another method than %s once gave %s",
                   history->plan.method->name, answers->rival_totals.strings[i]);
    if (history->damaged_lines)
        remark(record, REMARK_WARNING, "the journal has %" PRIu64 " damaged line%s",
               history->damaged_lines, history->damaged_lines == 1 ? "" : "s");
}

void publish_record(const struct result *result, struct text *text)
{
    const struct journals *journals = result->journals;
    struct record *record = alloc_zeroed(1, sizeof *record);
    record->plan = *result->plan;
    record->total = result->solutions;
    record->has_unique = result->wants_unique;
    record->unique = result->classes.unique;
    record->parts = MAX(1, MIN(result->plan->tasks, MOST_PARTS));
    struct tally *parts = tally_by_shard(&journals->verdict, record->parts);
    for (uint64_t part = 0; part < record->parts; part++)
        record->at[part].sum = parts[part].subtotal;
    free(parts);
    const struct history *histories[] = {journals->history, journals->second, NULL};
    add_provenance(histories, record);
    add_checks(result, record);
    for (const struct history **history = histories; *history; history++)
        add_errors(*history, result->solutions, record);
    record_write(record, text);
    record_free(record);
}
