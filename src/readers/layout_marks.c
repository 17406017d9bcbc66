/* The part of a layout that concerns drawings: their marks, boxes and labels. */
#include "readers/layout.h"

#include "readers/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE = 1 << 16, LONGEST_SAMPLED = 1 << 20, MOST_TALLIED = 32, MOST_IN_A_ROW = 3 };

struct mark_count {
    int mark;
    size_t rows, squares, alone; /* the last: in how many rows it stands just once */
};

struct survey {
    struct mark_count marks[MOST_TALLIED];
    bool settled, drawn; /* the labels are known; some line is made of marks */
    size_t rows, rows_with_q, rulers, width;
    uint64_t first_line;
    size_t steps[2]; /* how often a number or letter at the left or right end has counted on */
    int label[2];
};

/* The last entry takes all marks that find no room. */
static struct mark_count *count_of(struct mark_count *counts, size_t size, int mark)
{
    size_t i = 0;
    while (i < size - 1 && counts[i].mark && counts[i].mark != mark)
        i++;
    counts[i].mark = mark;
    return &counts[i];
}

/* A row of a solution has two or three marks, and one of them stands alone. Any two marks but those
 * of "+--+" show a row of a puzzle. */
static void tally_row(struct survey *survey, const struct item *items, size_t width,
                      struct layout *layout)
{
    struct mark_count marks[MOST_IN_A_ROW + 1] = {{0}};
    bool alone = false, ruled = true;
    for (size_t i = 0; i < width; i++) {
        int mark = items[i].value > '1' && items[i].value <= '9' ? '1' : items[i].value;
        count_of(marks, LENGTH_OF(marks), mark)->squares++;
        ruled &= mark == '+' || mark == '-';
    }
    for (size_t i = 0; i < MOST_IN_A_ROW; i++)
        alone |= marks[i].squares == 1;
    if (layout->puzzle ? !marks[1].mark || (ruled && !alone)
                       : !alone || width < FEWEST_QUEENS || marks[MOST_IN_A_ROW].mark)
        return;
    survey->rows++;
    survey->width = width;
    layout->row_gap = items[1].gap;
    for (size_t i = 0; i < LENGTH_OF(marks) && marks[i].mark; i++) {
        struct mark_count *count = count_of(survey->marks, MOST_TALLIED, marks[i].mark);
        count->rows++;
        count->alone += marks[i].squares == 1;
        survey->rows_with_q += (marks[i].mark | 0x20) == 'q';
    }
}

static void tally_line(struct survey *survey, struct scan *scan, const char *line,
                       struct layout *layout)
{
    struct layout open = *layout;
    open.n = -1;
    open.any_marks = true;
    bool rows = scan_marks(scan, line, &open);
    survey->drawn |= rows;
    layout->open_boxes |= rows && scan->open_boxes && survey->settled;
    for (size_t i = 0; rows && i < scan->count; i += list_length(scan, i))
        tally_row(survey, &scan->items[i], list_length(scan, i), layout);
    for (int side = 0; side < 2; side++) {
        int label = cut_row_label((const char *[]){line, line + strlen(line)}, side);
        open.labelled[side] = true;
        open.labelled[!side] = false;
        if (label < 0 || !scan_marks(scan, line, &open) || list_length(scan, 0) < 2)
            continue;
        survey->drawn = true;
        /* The first column of a matrix may go from 0 to 1 as well. */
        survey->steps[side] +=
            abs(label - survey->label[side]) == 1 && label + survey->label[side] > 1;
        survey->label[side] = label;
    }
}

static bool take_survey(struct lines *lines, struct survey *survey, struct layout *layout,
                        struct error *error)
{
    struct scan scan = {0};
    struct line line;
    bool read = true;
    for (size_t size = 0; read && (size < SAMPLE || layout->puzzle); size += line.length + 1) {
        if (!(read = lines_next(lines, &line, error)) || !line.text ||
            line.length > LONGEST_SAMPLED || !(read = lines_complete(lines, &line, error)))
            break;
        survey->first_line = survey->rows ? survey->first_line : line.number;
        if (ruler_length(line.text))
            survey->rulers++;
        else
            tally_line(survey, &scan, line.text, layout);
    }
    for (int side = 0; side < 2; side++)
        layout->labelled[side] = survey->steps[side] > 1 && 3 * survey->steps[side] > survey->rows;
    free(scan.items);
    text_free(&lines->joined);
    source_look_again(lines->source);
    return read;
}

/* Without a Q, the queen is the mark that stands alone in most rows. Other marks of most rows are
 * empty squares. The first survey finds the labels, the second open boxes and the third the marks.
 */
bool layout_find_marks(struct source *source, struct layout *layout, struct error *error)
{
    struct survey survey = {0};
    for (int pass = 0; pass < 3 && (!pass || survey.drawn); pass++) {
        survey = (struct survey){.settled = pass};
        if (!take_survey(&(struct lines){.source = source}, &survey, layout, error))
            return false;
    }
    layout->n = layout->puzzle && survey.rows ? (int)survey.width : layout->n;
    layout->rulers =
        survey.rulers && survey.rows && (survey.rulers + 1) * survey.width > survey.rows;
    bool named = layout->queen || layout->puzzle || 2 * survey.rows_with_q >= survey.rows;
    if (!named && survey.rows < FEWEST_QUEENS - 1 && layout->shape != SHAPE_GRID)
        return true;
    size_t empties = 0;
    for (size_t i = 0; i < MOST_TALLIED; i++) {
        int mark = survey.marks[i].mark;
        bool queen =
            !named && 2 * survey.marks[i].alone > survey.rows && mark != '.' && mark != ' ';
        bool usual = 2 * survey.marks[i].rows > (layout->puzzle ? 0 : survey.rows) && mark != '1';
        if (queen && layout->queen)
            return FAIL(error, STATUS_USAGE,
                        "%s:%" PRIu64 ": two marks could be the queen; name it with --queen-mark C",
                        source_name(source), survey.first_line);
        if (queen)
            layout->queen = mark;
        else if (usual && empties < MOST_MARKS && (mark | 0x20) != 'q' && mark != layout->queen)
            layout->empty[empties++] = mark;
    }
    return true;
}
