#include "readers/layout.h"

#include "readers/reader.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_VOTERS = 100, MOST_QUEENS = 100000, MOST_LINES = 100000 };

struct vote {
    int size, weight;
    int base; /* +1 for counting from 1, -1 for counting from 0, 0 for either */
    enum form form;
};

struct poll {
    struct layout layout; /* the result */
    struct vote votes[MOST_VOTERS];
    size_t voters, queens, whole_boards, whole_queens, of_given_shape;
    size_t followers, redrawn[ORIENTATIONS];
    uint64_t first_line;
    char first_fault[FAULT_SIZE + 32];
};

/* A board whose columns span 0 to N-1 or 1 to N counts most, and "1 2 3 4" next to nothing. */
static void take_vote(void *context, const struct written_board *board)
{
    struct poll *poll = context;
    if (board->form == FORM_TEXT && !*poll->first_fault)
        snprintf(poll->first_fault, sizeof poll->first_fault, "line %" PRIu64 ": %s", board->line,
                 board->fault);
    if (board->form == FORM_TEXT || poll->voters == MOST_VOTERS)
        return;
    int count = (int)board->count, least = count ? board->columns[0] : 0, most = least;
    bool ascending = board->form < FORM_PAIRS;
    for (int i = 0; i < count; i++) {
        least = MIN(least, board->columns[i]);
        most = MAX(most, board->columns[i]);
        ascending &= board->columns[i] == i + (board->columns[0] == 1);
    }
    bool telling = board->size > 1 && !ascending;
    bool whole = telling && (least == 0 || least == 1) && most - least == count - 1 &&
                 board->count == board->size;
    poll->first_line = poll->voters ? poll->first_line : board->line;
    poll->votes[poll->voters++] = (struct vote){
        .size = (int)MIN(board->size, BOARD_MAX_N),
        .weight = telling ? (whole ? 3 : 1) * MOST_VOTERS : 1,
        .base = board->form >= FORM_SQUARES ? 0 : (most == count) - (least == 0),
        .form = board->form,
    };
    poll->queens += board->count;
    poll->whole_boards += whole;
    poll->whole_queens += whole ? board->count : 0;
    poll->of_given_shape += form_shapes[board->form] == poll->layout.shape;
    poll->followers += board->follows;
    for (int i = 0; i < ORIENTATIONS; i++)
        poll->redrawn[i] += board->orientations >> i & 1;
}

/* Of two sizes with equal votes the larger wins, since boards are cut short more often than not. */
static void count_votes(struct poll *poll)
{
    struct layout *layout = &poll->layout;
    const struct vote *end = poll->votes + poll->voters;
    int forms[FORM_COUNT] = {0}, base = 0, most = 0, size = -1;
    for (const struct vote *vote = poll->votes; vote < end; vote++) {
        int weight = 0;
        for (const struct vote *other = poll->votes; other < end; other++)
            weight += other->size == vote->size ? other->weight : 0;
        size = weight > most || (weight == most && vote->size > size) ? vote->size : size;
        most = MAX(most, weight);
    }
    layout->n = layout->n < 0 ? size : layout->n;
    for (const struct vote *vote = poll->votes; vote < end; vote++) {
        base += vote->size == layout->n ? vote->base * vote->weight : 0;
        forms[vote->form] += vote->size == layout->n ? vote->weight : 1;
    }
    layout->base |= base > 0;
    for (enum form form = FORM_NUMBERS; form < FORM_COUNT; form++)
        layout->form = forms[form] > forms[layout->form] ? form : layout->form;
    /* That one board is the mirror image of another may be chance. */
    for (size_t i = 0, best = 0; i < ORIENTATIONS; i++)
        if (poll->redrawn[i] > MAX(best, i > 0) && 2 * poll->redrawn[i] >= poll->followers &&
            3 * poll->followers > poll->whole_boards) {
            best = poll->redrawn[i];
            layout->redrawn = 1U << i;
        }
}

static bool hold_poll(struct source *source, struct layout layout, struct poll *poll,
                      struct error *error)
{
    *poll = (struct poll){.layout = layout};
    layout.redrawn = 1;
    struct reader reader = {.lines.source = source,
                            .assembly = {layout, take_vote, .context = poll}};
    bool read = true;
    while (read && !reader.ended && poll->voters < MOST_VOTERS && poll->queens < MOST_QUEENS &&
           (reader.assembly.line < MOST_LINES || reader.assembly.board.form != FORM_TEXT))
        read = reader_step(&reader, error);
    poll->layout.last_field = reader.tail_lead > 0;
    poll->layout.label = reader.prose.label;
    count_votes(poll);
    reader_free(&reader);
    source_look_again(source);
    return read;
}

/* Where few lines are whole boards, another arrangement may fit. It must make more than twice as
 * many queens parts of whole boards. Whether they attack each other plays no part. */
bool layout_find(struct source *source, struct layout *layout, struct error *error)
{
    struct poll poll, other;
    if (!layout_find_marks(source, layout, error) || !hold_poll(source, *layout, &poll, error))
        return false;
    while (++layout->arrangement < ARRANGEMENTS && poll.voters > 1 &&
           2 * poll.whole_queens < poll.queens) {
        if (!hold_poll(source, *layout, &other, error))
            return false;
        if (other.whole_queens > 2 * poll.whole_queens &&
            (layout->arrangement != NUMBERED_LINES || (other.whole_boards > 1 && !layout->shape)))
            poll = other;
    }
    *layout = poll.layout;
    source_rewind(source);
    if (layout->n < 0)
        return FAIL(error, STATUS_USAGE, "%s has no board, so it gives no size; %s",
                    source_name(source),
                    *poll.first_fault ? poll.first_fault : "to check an empty list, use -n N");
    return !layout->shape || !poll.voters || poll.of_given_shape ||
           FAIL(error, STATUS_USAGE,
                "%s:%" PRIu64 ": this board does not have the shape that --from gives",
                source_name(source), poll.first_line);
}
