#include "commands/result.h"

#include "base/macros.h"
#include "problem/published.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SUSPECTS_TOLD = 5 };

/* They are published for every size, which is all the check they need, whoever counted them. */
static bool symmetric_counts_hold(const struct problem *problem, struct symmetric_counts counts,
                                  struct error *error)
{
    return published_check_total(problem, TURN_HALF, counts.half_turn, error) &&
           published_check_total(problem, TURN_QUARTER, counts.quarter_turn, error);
}

/* Recorded counts that fail the check are passed over, so that they are counted again. */
static void take_symmetric(struct result *result, const struct history *history)
{
    for (size_t i = 0; history && !result->has_symmetric && i < history->symmetric_count; i++) {
        result->symmetric = history->symmetric[i];
        result->has_symmetric =
            symmetric_counts_hold(result->plan->problem, result->symmetric, &(struct error){0});
    }
}

void result_take_times(struct result *result, const struct journals *journals)
{
    struct starts_summary starts = starts_sum(&journals->history->starts);
    result->seconds = starts.elapsed_seconds;
    result->core_seconds = starts.core_seconds;
}

void result_take_journals(struct result *result, const struct journals *journals,
                          const void *splitter)
{
    result->journals = journals;
    result->tally =
        tally_of(result->plan, splitter, parts_of_shard(&result->shard), &journals->verdict);
    result_take_times(result, journals);
    take_symmetric(result, journals->history);
    take_symmetric(result, journals->second);
}

struct result result_of_journals(const struct journals *journals)
{
    struct result result = {.plan = &journals->history->plan,
                            .shard = WHOLE_PLAN,
                            .ranks = starts_sum(&journals->history->starts).ranks};
    result_take_journals(&result, journals, NULL);
    result_decide(&result);
    return result;
}

static bool check_tasks(const struct result *result, struct error *error)
{
    const struct tally *tally = &result->tally;
    if (tally->disputed && !result->journals)
        return FAIL(error, STATUS_CHECK_FAILED, "two answers for one task differ");
    if (result->stopped || (!tally->disputed && !tally->unconfirmed))
        return true;
    if (tally->disputed)
        return FAIL(error, STATUS_CHECK_FAILED, "%" PRIu64 " task%s disputed", tally->disputed,
                    tally->disputed == 1 ? " is" : "s are");
    const struct verdict *verdict = &result->journals->verdict;
    struct text suspects = {0};
    for (enum instruction_set set = 0; set < INSTRUCTION_SETS; set++)
        if (verdict->suspect_kernels & 1U << set)
            text_printf(&suspects, ", the kernel %s", instruction_set_names[set]);
    for (uint32_t i = 0; i < MIN(verdict->suspect_hosts.count, MOST_SUSPECTS_TOLD + 1); i++)
        text_printf(&suspects, ", %s",
                    i < MOST_SUSPECTS_TOLD ? verdict->suspect_hosts.strings[i] : "...");
    error_set(error, STATUS_CHECK_FAILED, "%" PRIu64 " task%s on the word of a suspect alone (%s)",
              tally->unconfirmed, tally->unconfirmed == 1 ? " rests" : "s rest",
              suspects.length ? suspects.data + 2 : "a kernel");
    text_free(&suspects);
    return false;
}

static bool check_unique(struct result *result, struct error *error)
{
    const struct problem *problem = result->plan->problem;
    struct error failure;
    if (!symmetric_counts_hold(problem, result->symmetric, &failure))
        return FAIL(error, STATUS_CHECK_FAILED, "of the symmetric solutions, %s", failure.message);
    return unique_total(problem, result->solutions, result->symmetric.half_turn,
                        result->symmetric.quarter_turn, &result->classes, error);
}

static bool second_count_agrees(const struct history *second, count128 total, struct error *error)
{
    const struct method *method = second->plan.method;
    struct tally tally = tally_of_answers(&second->plan, &second->answers);
    if (tally.done < tally.tasks)
        return FAIL(error, STATUS_CHECK_FAILED,
                    "the count by the %s method is in doubt: ask status about it alone",
                    method->name);
    return tally.subtotal == total * method->scale ||
           FAIL(error, STATUS_CHECK_FAILED, "the computed %s differs from the %s of the %s method",
                COUNT_TEXT(total), COUNT_TEXT(tally.subtotal / method->scale), method->name);
}

static bool has_no_rival(const struct result *result, struct error *error)
{
    const struct journals *journals = result->journals;
    const struct names *rivals = journals ? &journals->history->answers.rival_totals : NULL;
    for (uint32_t i = 0; rivals && i < rivals->count; i++)
        if (strcmp(rivals->strings[i], COUNT_TEXT(result->solutions)) != 0)
            return FAIL(error, STATUS_CHECK_FAILED,
                        "the computed %s differs from the %.40s that another method gave",
                        COUNT_TEXT(result->solutions), rivals->strings[i]);
    return true;
}

/* A total that differs from someone else's stands only if all of it has been counted twice, on two
 * hosts and with two kernels. */
static bool check_total(struct result *result, struct error *error)
{
    const struct plan *plan = result->plan;
    const struct history *second = result->journals ? result->journals->second : NULL;
    count128 sum = result->tally.subtotal, published;
    bool unopposed = plan_total(plan, sum, &result->solutions, error);
    if (sum % plan->method->scale)
        return false;
    result->is_published = published_fixed_by(plan->problem, plan->method->fixed_by, &published);
    result->differs_from_published = result->is_published && result->solutions != published;
    if (second && !second_count_agrees(second, result->solutions, error))
        return false;
    bool twice = second || (result->tally.tasks && result->tally.thorough == result->tally.tasks);
    return twice ? published_check_classes(plan->problem, plan->method->fixed_by, result->solutions,
                                           error)
                 : unopposed && has_no_rival(result, error);
}

static enum result_state decide(struct result *result)
{
    const struct tally *tally = &result->tally;
    if (!check_tasks(result, &result->doubt))
        return RESULT_DOUBTFUL;
    if (tally->done < tally->tasks || !plan_is_split(result->plan) || result->journal_unread)
        return RESULT_INCOMPLETE;
    if (result->sharded)
        return RESULT_SHARD_COMPLETE;
    result->needs_audit = !check_total(result, &result->doubt);
    if (result->needs_audit)
        return RESULT_DOUBTFUL;
    if (result->wants_unique && !result->has_symmetric)
        return RESULT_INCOMPLETE;
    return !result->wants_unique || check_unique(result, &result->doubt) ? RESULT_COMPLETE
                                                                         : RESULT_DOUBTFUL;
}

void result_decide(struct result *result)
{
    result->state = decide(result);
}

enum status result_status(const struct result *result)
{
    return result->state == RESULT_DOUBTFUL     ? STATUS_CHECK_FAILED
           : result->state == RESULT_INCOMPLETE ? STATUS_STOPPED
                                                : STATUS_OK;
}

const struct plan *result_second_plan(const struct result *result)
{
    const struct history *second = result->journals ? result->journals->second : NULL;
    return second && result->state == RESULT_COMPLETE ? &second->plan : NULL;
}

struct names result_twice_in_words(const struct result *result)
{
    static const char *const ways[WAYS_TWICE] = {"on another host", "with another kernel",
                                                 "by another route"};
    const struct tally *tally = &result->tally;
    struct names phrases = {0};
    char phrase[128];
    for (enum twice way = 0; way < WAYS_TWICE; way++) {
        /* Rounded down, so that only all of them read as 100%. */
        uint64_t hundredths = 10000 * tally->twice[way] / MAX(tally->tasks, 1);
        snprintf(phrase, sizeof phrase, "%" PRIu64 " of %" PRIu64 " tasks (%.2f%%) %s",
                 tally->twice[way], tally->tasks, (double)hundredths / 100, ways[way]);
        if (tally->twice[way])
            names_number(&phrases, phrase);
    }
    if (result_second_plan(result)) {
        snprintf(phrase, sizeof phrase, "the whole total by another method, %s",
                 result_second_plan(result)->method->name);
        names_number(&phrases, phrase);
    }
    if (!phrases.count)
        names_number(&phrases, "nothing");
    return phrases;
}

void result_write_difference(const struct result *result, struct text *text)
{
    const struct plan *plan = result->plan;
    count128 published = 0;
    published_fixed_by(plan->problem, plan->method->fixed_by, &published);
    text_printf(text, "the total was counted twice, and differs from the published %s (%s)",
                COUNT_TEXT(published), published_source(plan->problem, plan->method->fixed_by));
}

void note_dispute(const struct answer *answers, size_t count)
{
    struct text line = {0};
    text_printf(&line, "task %" PRIu64 " is disputed:", answers->task);
    for (size_t i = 0; i < count; i++) {
        uint64_t subtotal = answers[i].result.subtotal;
        text_printf(&line, "%s %s from %s (%s)", i ? "," : "",
                    subtotal == FAILED_CHECK ? "a failed self-check" : COUNT_TEXT(subtotal),
                    answers[i].host, answers[i].kernel);
    }
    note("%s", line.data);
    text_free(&line);
}
