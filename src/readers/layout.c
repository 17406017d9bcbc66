#include "readers/layout.h"

#include "problem/construct.h"
#include "system/alloc.h"
#include "system/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VOTERS = 100, MOST_QUEENS = 100000, MOST_LINES = 100000, CSV_SAMPLE = 1 << 16 };

struct vote {
    int size, weight;
    int base; /* +1 for counting from 1, -1 for counting from 0, 0 for either */
    enum form form;
};

struct poll {
    struct reader reader;
    struct vote votes[MOST_VOTERS];
    size_t voters, boards, queens, drawings, rulers, remarks, last_fields, of_given_shape;
    size_t numbered, indices; /* boards whole only without their first number; that count up */
    int last_index;
    size_t followers, redrawn[ORIENTATIONS];
    bool header, index_header, bare_pair,
        decorated; /* the last: the line has a label or brackets */
    uint64_t label, last_line;
    uint64_t run_letters, queen_line; /* of a run of like lines, and of the longest run */
    size_t run, longest_run;
    struct text first_fault;
};

/* Whether the numbers span 0 to N-1 or 1 to N. */
static bool is_whole(const int *numbers, size_t count, int *base, bool *ascending)
{
    int least = count ? numbers[0] : 0, most = least;
    *ascending = count > 1;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, numbers[i]);
        most = MAX(most, numbers[i]);
        *ascending &= numbers[i] == (int)i + (numbers[0] == 1);
    }
    *base = (most == (int)count) - (least == 0);
    return (least == 0 || least == 1) && most - least == (int)count - 1;
}

static void take_vote(void *context, const struct written_board *board)
{
    struct poll *poll = context;
    if (board->form == FORM_TEXT && !poll->first_fault.length)
        text_printf(&poll->first_fault, "line %" PRIu64 ": %s", board->line, board->fault);
    if (board->form == FORM_TEXT || poll->voters == MOST_VOTERS)
        return;
    struct vote *vote = &poll->votes[poll->voters++];
    *vote = (struct vote){.size = (int)MIN(board->size, BOARD_MAX_N), .form = board->form};
    bool ascending, rest_ascending, drawn = board->form == FORM_MARKS;
    bool whole = is_whole(board->columns, board->count, &vote->base, &ascending) &&
                 board->count == board->size;
    poll->queens += board->count;
    vote->base *= !drawn && board->form != FORM_SQUARES;
    vote->weight = board->size < 2 || (ascending && !drawn) ? 1 : (whole ? 3 : 1) * MOST_VOTERS;
    poll->of_given_shape += form_shape(board->form) == poll->reader.assembly.layout.shape;
    poll->drawings += drawn;
    poll->remarks += poll->reader.scan.remark || poll->reader.scan.word_follows;
    poll->last_fields += !drawn && poll->reader.scan.field_follows;
    poll->followers += board->follows;
    for (int i = 0; i < ORIENTATIONS; i++)
        poll->redrawn[i] += board->orientations >> i & 1;
    poll->bare_pair = poll->voters == 1 ? !poll->decorated && board->line == 1
                                        : poll->bare_pair && poll->voters == 2 && board->line == 2;
    poll->last_line = board->line;
    if (form_shape(board->form) == SHAPE_COLUMNS && ascending && !poll->decorated) {
        poll->rulers++;
        return;
    }
    poll->boards += board->size > 1;
    if (board->form == FORM_NUMBERS && board->count > FEWEST_QUEENS) {
        int base, index = board->columns[0];
        poll->numbered +=
            !whole && is_whole(board->columns + 1, board->count - 1, &base, &rest_ascending);
        poll->indices += poll->indices ? index == poll->last_index + 1 : index == 0 || index == 1;
        poll->last_index = index;
    }
}

static void look_at_line(struct poll *poll, enum form form)
{
    const struct scan *scan = &poll->reader.scan;
    if (!poll->label && (form != FORM_DIGITS || poll->boards <= 1))
        poll->label = poll->reader.prose.label;
    if (!poll->boards && !poll->reader.csv.queens && scan->words + scan->count >= FEWEST_QUEENS) {
        poll->header |= scan->words && strchr(scan->line, ',') != strrchr(scan->line, ',');
        poll->index_header |= prose_heads_numbered_table(scan->line);
    }
    bool candidate = form == FORM_TEXT && scan->count && scan->count <= 3;
    poll->run =
        candidate && scan->letters + scan->count == poll->run_letters ? poll->run + 1 : candidate;
    poll->run_letters = scan->letters + scan->count;
    if (poll->run > poll->longest_run && poll->run >= FEWEST_QUEENS - (scan->count > 1) &&
        prose_places_queen(scan->line)) {
        poll->longest_run = poll->run;
        poll->queen_line = poll->run_letters;
    }
}

static bool hold_poll(struct source *source, const struct layout *layout, struct poll *poll,
                      struct error *error)
{
    text_free(&poll->first_fault);
    *poll = (struct poll){.reader.assembly = {*layout, take_vote, .context = poll}};
    struct assembly *assembly = &poll->reader.assembly;
    assembly->layout.remarks = true;
    assembly->layout.redrawn = 1;
    struct line line;
    bool read;
    while ((read = source_line(source, &line, error)) && line.text) {
        poll->reader.scan.count = poll->reader.scan.words = 0;
        poll->reader.scan.remark = poll->reader.scan.word_follows = false;
        poll->reader.scan.field_follows = line.length && line.text[line.length - 1] == ',';
        poll->decorated = strpbrk(skip_rank(line.text, 2), "([{:=");
        look_at_line(poll, reader_line(&poll->reader, &line));
        if (poll->voters == MOST_VOTERS || poll->queens >= MOST_QUEENS || assembly->refusal ||
            (line.number >= MOST_LINES && !assembly_is_in_board(assembly) &&
             !poll->reader.csv.open_line))
            break;
    }
    reader_finish(&poll->reader);
    reader_free(&poll->reader);
    source_look_again(source);
    return read && (!assembly->refusal ||
                    FAIL(error, STATUS_USAGE, "%s:%" PRIu64 ": %s", source_name(source),
                         assembly->refused_line, assembly->refusal));
}

/* Of two sizes with equal votes the larger wins, since boards are cut short more often than not. */
static void count_votes(const struct poll *poll, struct layout *layout)
{
    int sizes[MOST_VOTERS] = {0}, forms[FORM_TEXT + 1] = {0}, base = 0;
    size_t best = 0;
    for (size_t i = 0; i < poll->voters; i++) {
        for (size_t j = 0; j < poll->voters; j++)
            sizes[i] += poll->votes[j].size == poll->votes[i].size ? poll->votes[j].weight : 0;
        if (sizes[i] > sizes[best] ||
            (sizes[i] == sizes[best] && poll->votes[i].size > poll->votes[best].size))
            best = i;
    }
    layout->n = layout->n < 0 && poll->voters ? poll->votes[best].size : layout->n;
    for (const struct vote *vote = poll->votes; vote < poll->votes + poll->voters; vote++) {
        base += vote->size == layout->n ? vote->base * vote->weight : 0;
        forms[vote->form] += vote->weight;
    }
    layout->base |= base > 0;
    layout->form = FORM_NUMBERS;
    for (enum form form = FORM_NUMBERS; form--;)
        layout->form = forms[form] > forms[layout->form] ? form : layout->form;
    layout->label = poll->label;
    layout->has_boards = poll->voters;
    layout->remarks = poll->header || (poll->remarks > 1 && 2 * poll->remarks > poll->boards);
    layout->last_field = 2 * poll->last_fields > poll->boards - poll->drawings;

    /* One line of columns and one drawing, just as `list` writes them, are two lists joined. */
    size_t fewest =
        poll->bare_pair && !poll->reader.text_lines && !layout->spacing && !layout->queen ? 2 : 1;
    for (int i = ORIENTATIONS; i--;)
        if (poll->redrawn[i] >= (i ? 2 : fewest) && 2 * poll->redrawn[i] >= poll->followers &&
            3 * poll->followers > poll->boards)
            layout->redrawn = (layout->redrawn &&
                               poll->redrawn[i] < poll->redrawn[__builtin_ctz(layout->redrawn)])
                                  ? layout->redrawn
                                  : 1U << i;
}

/* Some decoration shows only in what a first reading makes of it. True if there is any. */
static bool find_decoration(const struct poll *poll, struct layout *layout)
{
    struct layout first = *layout;
    count_votes(poll, &first);
    bool counted =
        poll->indices == poll->boards && poll->boards > 1 && 2 * poll->numbered > poll->boards;
    layout->numbered = poll->index_header || (counted && layout->shape != SHAPE_COLUMNS &&
                                              poll->votes[poll->voters - 1].size != layout->n);
    layout->rulers =
        poll->rulers && (layout->numbered || (poll->drawings && poll->rulers >= poll->drawings &&
                                              (layout->spacing || layout->labelled[0] ||
                                               poll->votes[0].form == FORM_DIGITS)));
    if (!poll->boards || abs((int)poll->longest_run - first.n) <= 1)
        layout->queen_line = poll->queen_line;
    return layout->numbered || layout->rulers || layout->queen_line;
}

/* A line of names is a header only if rows of numbers follow it. Otherwise it may be a board. */
static bool find_csv(struct source *source, struct layout *layout, struct error *error)
{
    struct csv csv = {0};
    struct line line;
    bool read;
    uint64_t header = 0, lines = 0;
    for (uint64_t size = 0; (read = source_line(source, &line, error)) && line.text &&
                            (size < CSV_SAMPLE || line.number == header + 1);
         size += line.length + 1) {
        if (listed_header_start(line.text) != line.text)
            break; /* its rows need no help, and millions of names take long to sort */
        if (header ? csv_has_row(&csv, line.text) : csv_read_first_row(&csv, line.text)) {
            layout->csv_line = header ? header : line.number;
            break;
        }
        header = csv_read_header(&csv, line.text) ? line.number : header;
        lines += line.length && *line.text != '#';
    }
    if (read && !line.text && lines == 1 && csv.reordered && csv.separator != ' ')
        read = FAIL(error, STATUS_USAGE,
                    "%s:%" PRIu64 ": this could be a board, or a header with no rows",
                    source_name(source), header);
    csv_free(&csv);
    source_look_again(source);
    return read;
}

bool layout_find(struct source *source, struct layout *layout, struct error *error)
{
    struct poll poll = {0};
    const char *name = source_name(source);
    layout->form = FORM_TEXT;
    bool read = find_csv(source, layout, error) && layout_find_marks(source, layout, error) &&
                hold_poll(source, layout, &poll, error) &&
                (!find_decoration(&poll, layout) || hold_poll(source, layout, &poll, error));
    /* A board of one queen, as in "1: 0", is taken for one only where there is no other. */
    if (read && layout->n < 0 && !poll.voters) {
        struct layout single = *layout;
        single.n = 1;
        read = hold_poll(source, &single, &poll, error);
    }
    source_rewind(source);
    count_votes(&poll, layout);
    if (read && layout->n < 0)
        read = FAIL(error, STATUS_USAGE, "%s has no board, so it gives no size; %s", name,
                    poll.first_fault.length ? poll.first_fault.data
                                            : "to check an empty list, use -n N");
    if (read && layout->shape && poll.boards && !poll.of_given_shape)
        read = FAIL(error, STATUS_USAGE,
                    "%s:%" PRIu64 ": this board does not have the shape that --from gives", name,
                    poll.last_line);
    text_free(&poll.first_fault);
    return read;
}
