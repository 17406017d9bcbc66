#include "commands/progress.h"

#include "base/clock.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { BAR_WIDTH = 12, FIRST_BAR_SECONDS = 2, FIRST_LINE_SECONDS = 3 };

const char *const progress_mode_names[] = {"auto", "bar", "lines", "none", NULL};

static bool progress_is_due(struct progress *progress, double seconds)
{
    if (seconds < FIRST_BAR_SECONDS || seconds < progress->next_update)
        return false;
    if (progress->mode == PROGRESS_AUTO)
        progress->mode = isatty(STDERR_FILENO) ? PROGRESS_BAR : PROGRESS_LINES;
    /* A bar is a line with no end. */
    if (progress->mode == PROGRESS_BAR && launcher_mixes_streams())
        progress->mode = PROGRESS_LINES;
    bool bar = progress->mode == PROGRESS_BAR;
    if (progress->mode == PROGRESS_NONE || (!bar && seconds < FIRST_LINE_SECONDS))
        return false;
    progress->next_update = seconds + (bar ? 0.25 : fmin(1800, fmax(10, seconds / 4)));
    return true;
}

static void progress_show(struct progress *progress, double share, const char *words)
{
    if (progress->mode != PROGRESS_BAR) {
        note_plain("%.1f%% done, %s\n", 100 * share, words);
        return;
    }
    char bar[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 0.5 < share * BAR_WIDTH ? '#' : '-';
    /* With line wrap off, a narrow terminal cuts the line instead of scrolling. */
    note_plain("\r\033[?7l[%s] %.1f%% %s\033[K\033[?7h", bar, 100 * share, words);
    progress->bar_shown = true;
}

void progress_of_job(struct progress *progress, const struct job_state *state)
{
    const struct tally *tally = &state->tally;
    double seconds = state->seconds;
    if (!progress_is_due(progress, seconds))
        return;
    /* Go by this start's pace once each rank has finished several tasks; before that, by the mean
     * time of a task. */
    uint64_t done = tally->done - state->at_start.done;
    double weight = tally->weight_done - state->at_start.weight_done;
    double left = done >= 8 * (uint64_t)state->ranks && weight > 0
                      ? seconds * tally->weight_left / weight
                      : tally_seconds_left(tally, state->ranks);
    struct text words = {0};
    if (isfinite(left))
        text_printf(&words, "about %s left, ", DURATION_TEXT(left));
    double rate = (double)(state->boards ? state->boards : done) / seconds;
    text_printf(&words, "%.*f %s/s, %s elapsed, %" PRIu64 " of %" PRIu64 " tasks of N=%d",
                rate < 10 ? 2 : 0, rate, state->boards ? "boards" : "tasks",
                DURATION_TEXT(state->earlier_seconds + seconds), tally->done, tally->tasks,
                state->n);
    progress_show(progress, tally_share_done(tally), words.data);
    text_free(&words);
}

void progress_count_down(struct progress *progress, const char *work, double elapsed,
                         double duration)
{
    if (!progress_is_due(progress, elapsed))
        return;
    struct text words = {0};
    text_printf(&words, "%s of %s left", DURATION_TEXT(fmax(0, duration - elapsed)), work);
    progress_show(progress, fmin(1, elapsed / duration), words.data);
    text_free(&words);
}

void progress_pause(struct progress *progress)
{
    if (progress->bar_shown)
        note_plain("\r\033[K");
    progress->bar_shown = false;
    progress->next_update = 0;
}
