#include "formats/survey.h"

#include "problem/construct.h"
#include "system/alloc.h"
#include "system/text.h"

#include <inttypes.h>

enum { MOST_VOTERS = 100, MOST_QUEENS = 100000, MOST_LINES = 100000, FEWEST_MATRIX_ROWS = 4 };

struct vote {
    size_t size;
    int weight;
    int base; /* +1 for counting from 1, -1 for counting from 0, 0 for either */
};

struct survey {
    struct vote votes[MOST_VOTERS];
    size_t voters, queens, numeric, matrix_rows;
    char empty;
    struct text first_fault;
};

static void take_vote(void *context, const struct entry *entry)
{
    struct survey *survey = context;
    if (entry->kind == ENTRY_UNREADABLE && !survey->first_fault.length)
        text_printf(&survey->first_fault, "line %" PRIu64 ": %s", entry->line, entry->fault);
    if (entry->kind == ENTRY_UNREADABLE || survey->voters == MOST_VOTERS)
        return;
    int least = entry->count ? entry->columns[0] : 0, most = least;
    size_t ones = 0;
    for (size_t i = 0; i < entry->count; i++) {
        least = MIN(least, entry->columns[i]);
        most = MAX(most, entry->columns[i]);
        ones += entry->columns[i] == 1;
    }
    int size = (int)entry->size;
    bool whole =
        entry->count == entry->size && (least == 0 || least == 1) && most - least == size - 1;
    struct vote *vote = &survey->votes[survey->voters++];
    *vote = (struct vote){.size = entry->size, .weight = whole ? 3 : 1};
    survey->queens += entry->count;
    if (!survey->empty)
        survey->empty = entry->empty;
    if (entry->kind == ENTRY_NUMBERS) {
        vote->base = (most == size) - (least == 0);
        survey->numeric++;
        survey->matrix_rows += size >= FEWEST_MATRIX_ROWS && !least && most == 1 && ones == 1;
    }
}

/* Of two sizes with equal votes the larger wins, since boards are cut short more often than not. */
static int winning_size(const struct survey *survey)
{
    int best = -1, best_weight = 0;
    for (size_t i = 0; i < survey->voters; i++) {
        int size = (int)survey->votes[i].size, weight = 0;
        for (size_t j = 0; j < survey->voters; j++)
            if (survey->votes[j].size == survey->votes[i].size)
                weight += survey->votes[j].weight;
        if (weight > best_weight || (weight == best_weight && size > best)) {
            best = size;
            best_weight = weight;
        }
    }
    return best;
}

static struct layout layout_of(const struct survey *survey, int n)
{
    struct layout layout = {
        .n = n < 0 ? MIN(winning_size(survey), BOARD_MAX_N) : n,
        .algebraic = survey->voters && !survey->numeric,
        .matrix =
            survey->matrix_rows >= FEWEST_MATRIX_ROWS && 2 * survey->matrix_rows > survey->voters,
        .empty = survey->empty,
    };
    int base = 0;
    for (size_t i = 0; i < survey->voters; i++)
        if (survey->votes[i].size == (size_t)layout.n)
            base += survey->votes[i].base * survey->votes[i].weight;
    layout.base = base > 0;
    return layout;
}

bool survey_layout(struct source *source, int n, struct layout *layout, struct error *error)
{
    struct survey survey = {0};
    struct scanner scanner = {
        .layout = {.n = n, .algebraic = true}, .take = take_vote, .context = &survey};
    struct line line;
    bool read;
    while ((read = source_line(source, &line, error)) && line.text) {
        scanner_line(&scanner, &line);
        if (survey.voters == MOST_VOTERS || survey.queens >= MOST_QUEENS ||
            scanner.too_large_line || (line.number >= MOST_LINES && !scanner_is_in_board(&scanner)))
            break;
    }
    scanner_finish(&scanner);
    scanner_free(&scanner);
    source_rewind(source);
    *layout = layout_of(&survey, n);
    if (read && layout->n < 0)
        read = FAIL(error, STATUS_USAGE, "%s has no board, so it gives no size; %s",
                    source_name(source),
                    survey.first_fault.length ? survey.first_fault.data
                                              : "to judge an empty list, use -n N");
    text_free(&survey.first_fault);
    return read;
}
