#include "commands/verdict.h"

#include "journal/reputation.h"
#include "problem/published.h"
#include "system/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool check_symmetric(const struct problem *problem, struct symmetric_counts counts,
                            struct error *error)
{
    return published_check_total(problem, TURN_HALF, counts.half_turn, error) &&
           published_check_total(problem, TURN_QUARTER, counts.quarter_turn, error);
}

void result_take_history(struct result *result, const struct history *history, const void *splitter)
{
    const struct history_summary *summary = history_summary(history);
    result->tally = tally_of(result->plan, splitter, result->shard, history);
    result->seconds = summary->elapsed_seconds;
    result->core_seconds = summary->core_seconds;
    struct reputations reputations = reputations_of(history);
    result->condemned_host = NULL;
    for (size_t i = 0; i < reputations.count; i++)
        if (reputations.at[i].condemned) {
            result->condemned_host = reputations.at[i].host;
            result->charge = reputation_charge(&reputations.at[i]);
        }
    free(reputations.at);
    /* Recorded counts that fail the check are passed over, so that they are counted again. */
    if (!result->has_symmetric && summary->has_symmetric &&
        check_symmetric(result->plan->problem, summary->symmetric, &(struct error){0})) {
        result->has_symmetric = true;
        result->symmetric = summary->symmetric;
    }
}

struct result result_of_history(const struct history *history)
{
    const struct history_summary *summary = history_summary(history);
    struct result result = {.plan = summary->plan, .shard = WHOLE_PLAN, .ranks = summary->ranks};
    result_take_history(&result, history, NULL);
    result_decide(&result);
    return result;
}

PRINTF_LIKE(2) static enum result_state doubt(struct result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->doubt, sizeof result->doubt, format, arguments);
    va_end(arguments);
    return RESULT_DOUBTFUL;
}

/* From N=2 on no solution is its own mirror image, so only turns can make a class smaller. */
static bool find_classes(struct result *result)
{
    count128 all = result->solutions, *classes = result->classes;
    count128 half = result->symmetric.half_turn, quarter = result->symmetric.quarter_turn;
    if (result->plan->problem->n < 2) {
        result->unique = classes[0] = all;
        return true;
    }
    classes[1] = quarter / 2;
    classes[2] = (half - quarter) / 4;
    classes[3] = (all - half) / 8;
    result->unique = classes[1] + classes[2] + classes[3];
    return quarter <= half && half <= all &&
           2 * classes[1] + 4 * classes[2] + 8 * classes[3] == all;
}

static enum result_state decide_unique(struct result *result)
{
    const struct problem *problem = result->plan->problem;
    struct error failure;
    count128 published;
    if (!result->has_symmetric)
        return RESULT_INCOMPLETE;
    if (!check_symmetric(problem, result->symmetric, &failure))
        return doubt(result, "of the symmetric solutions, %s", failure.message);
    if (!find_classes(result))
        return doubt(result, "the solutions do not fall into whole symmetry classes");
    if (published_unique(problem, &published) && result->unique != published)
        return doubt(result, "the computed %s differs from the published %s",
                     COUNT_TEXT(result->unique), COUNT_TEXT(published));
    return RESULT_COMPLETE;
}

static enum result_state decide(struct result *result)
{
    const struct tally *tally = &result->tally;
    if (tally->disputed)
        return doubt(result, "two answers for one task differ");
    if (result->condemned_host)
        return doubt(result, "%s %s, so its work has to be counted again (--distrust)",
                     result->condemned_host, result->charge);
    if (tally->done < tally->tasks || !plan_is_split(result->plan) || result->journal_unread)
        return RESULT_INCOMPLETE;
    if (result->sharded)
        return RESULT_SHARD_COMPLETE;
    count128 published;
    result->is_published =
        published_fixed_by(result->plan->problem, result->plan->method->fixed_by, &published);
    struct error failure;
    if (!plan_total(result->plan, tally->subtotal, &result->solutions, &failure))
        return doubt(result, "%s", failure.message);
    return result->wants_unique ? decide_unique(result) : RESULT_COMPLETE;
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

bool result_lacks_only_symmetric(const struct result *result)
{
    return result->state == RESULT_INCOMPLETE && result->tally.done == result->tally.tasks &&
           plan_is_split(result->plan) && !result->journal_unread;
}

void note_dispute(const struct answer *answers, size_t count)
{
    struct text line = {0};
    text_printf(&line, "task %" PRIu64 " is disputed:", answers->task);
    for (size_t i = 0; i < count; i++)
        text_printf(&line, "%s %" PRIu64 " from %s (%s)", i ? "," : "", answers[i].result.subtotal,
                    answers[i].host, answers[i].kernel);
    note("%s", line.data);
    text_free(&line);
}

void find_suspects(const struct history *history, struct names *warnings)
{
    struct reputations reputations = reputations_of(history);
    struct text line = {0};
    for (size_t i = 0; i < reputations.count; i++) {
        const struct reputation *host = &reputations.at[i];
        if (!host->unchecked || !(host->wrong || host->distrusted))
            continue;
        text_clear(&line);
        if (host->wrong)
            text_printf(&line, "%s got %" PRIu64 " task%s wrong", host->host, host->wrong,
                        host->wrong == 1 ? "" : "s");
        else
            text_printf(&line, "%s has been distrusted", host->host);
        text_printf(&line,
                    ", and %" PRIu64
                    " of its answers stand unchecked; --distrust has them counted again",
                    host->unchecked);
        names_number(warnings, line.data);
    }
    text_free(&line);
    free(reputations.at);
}

void find_damage(const struct history *history, struct names *warnings)
{
    uint64_t damaged = history_summary(history)->damaged_lines;
    char line[64];
    snprintf(line, sizeof line, "the journal has %" PRIu64 " damaged line%s", damaged,
             damaged == 1 ? "" : "s");
    if (damaged)
        names_number(warnings, line);
}
