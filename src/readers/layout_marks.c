/* The part of a layout that concerns drawings: their marks, boxes and labels. */
#include "readers/layout.h"

#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MARKS_SAMPLE = 1 << 16, MOST_TALLIED = 32 };

struct mark_count {
    int mark;
    size_t rows, squares;
};

struct mark_tally {
    struct reader reader;
    struct mark_count marks[MOST_TALLIED];
    size_t count, rows, rows_with_q, rows_with_number;
    uint64_t first_line;
    int spacing;
};

static struct mark_count *count_of(struct mark_count *marks, size_t *count, size_t most, int mark)
{
    size_t i = 0;
    while (i < *count && marks[i].mark != mark)
        i++;
    if (i == *count && i < most)
        marks[(*count)++] = (struct mark_count){.mark = mark};
    return i < most ? &marks[i] : NULL;
}

/* A row has two or three marks. Of digits or letters it has two, and one digit is 0. */
static void tally_row(void *context, const struct numbers *row)
{
    struct mark_tally *tally = context;
    struct mark_count marks[MOST_MARKS];
    size_t count = 0, letters = 0, digits = 0, zeros = 0, queens = 0;
    for (size_t i = 0; i < row->count; i++) {
        struct mark_count *mark = count_of(marks, &count, MOST_MARKS, row->at[i]);
        if (!mark)
            return;
        bool first = !mark->squares++ && mark->mark < 0x80;
        letters += first && is_letter((char)mark->mark) && !is_usual_empty_mark(mark->mark);
        digits += first && is_digit((char)mark->mark);
        zeros += mark->mark == '0';
        queens += (mark->mark | 0x20) == 'q';
    }
    bool short_row =
        row->count < FEWEST_QUEENS && !queens && (digits || !tally->reader.assembly.layout.puzzle);
    if (count < 2 || short_row || letters > 1U + (count == 2) ||
        digits > 1U + (zeros && count == 2))
        return;
    tally->first_line = tally->rows++ ? tally->first_line : row->line;
    tally->rows_with_q += queens > 0;
    tally->rows_with_number += digits > (zeros > 1);
    tally->spacing = row_spacing(&tally->reader.scan);
    for (size_t i = 0; i < count; i++) {
        struct mark_count *mark =
            count_of(tally->marks, &tally->count, MOST_TALLIED, marks[i].mark);
        if (mark) {
            mark->rows++;
            mark->squares += marks[i].squares;
        }
    }
}

/* A label at one edge of the rows, which counts up or down from line to line. */
struct edge {
    int label, step, streak;
};

static void find_row_labels(struct edge edges[2], const char *line, struct layout *layout)
{
    const char *span[2] = {line, line + strlen(line)};
    for (const char *at = line; *at; at++)
        if (is_letter(at[0]) && is_letter(at[1]) && !is_usual_empty_mark(at[0]) &&
            !is_usual_empty_mark(at[1]))
            return;
    for (int side = 0; side < 2; side++) {
        struct edge *edge = &edges[side];
        int label = cut_row_label(span, side, LABEL_NUMBER | LABEL_LETTER),
            step = label - edge->label;
        if (label < 0 || span[1] - span[0] < FEWEST_QUEENS)
            continue;
        *edge = (struct edge){label, step,
                              abs(step) != 1       ? 0
                              : step == edge->step ? edge->streak + 1
                                                   : 1};
        if (edge->streak == FEWEST_QUEENS - 1 && !layout->labelled[side])
            layout->labelled[side] =
                is_letter(*(side ? span[1] : span[0] - 1)) ? LABEL_LETTER : LABEL_NUMBER;
    }
}

/* Whether the line is like "|   | Q |   |", "|___|_Q_|___|" or ",,Q,". */
static bool has_boxes(const char *line, char bar)
{
    size_t blanks = 0, marks = 0, fullest = 0, in_box = 0;
    const char *first = strchr(line, bar);
    for (const char *at = first ? first + 1 : ""; *at; at += character_size(at)) {
        bool mark = *at != bar && !is_one_of(*at, " []");
        blanks += *at == bar && !in_box && (bar != '|' || at[-1] != bar);
        in_box = *at == bar ? 0 : in_box + mark;
        fullest = MAX(fullest, at[1] == bar ? in_box : 0);
        marks += mark;
    }
    if (bar == '|' && (strstr(line, "|_Q_|_") || strstr(line, "_|_Q_|") || strstr(line, "|###| ")))
        return true;
    return blanks && marks && fullest <= 1 && in_box <= 2 &&
           (bar == '|' || (marks <= blanks && !strpbrk(line, "." DIGITS)));
}

/* The queen is the one mark that stands about once in each row; the other regular marks are empty.
 */
static bool choose_marks(const struct mark_tally *tally, const char *name, struct layout *layout,
                         struct error *error)
{
    size_t most_rows = 0, empties = 0, rare = 0;
    for (size_t i = 0; i < tally->count; i++)
        most_rows = MAX(most_rows, tally->marks[i].rows);
    int queen = 0;
    for (size_t i = 0; i < tally->count; i++) {
        struct mark_count mark = tally->marks[i];
        bool sure = most_rows >= FEWEST_QUEENS - 1 || layout->puzzle || layout->shape == SHAPE_GRID;
        if ((2 * mark.rows <= most_rows && (!layout->puzzle || is_usual_empty_mark(mark.mark))) ||
            is_queen_mark(mark.mark, layout) ||
            !(sure || (tally->rows_with_q && is_usual_empty_mark(mark.mark))))
            continue;
        if (!layout->queen && 2 * mark.squares < 3 * mark.rows && mark.mark != '.' &&
            mark.mark != ' ') {
            queen = mark.mark;
            rare++;
        } else if (empties < MOST_MARKS) {
            layout->empty[empties++] = mark.mark;
        }
    }
    layout->spacing = tally->spacing;
    if (layout->queen ||
        (layout->puzzle ? tally->rows_with_q : 2 * tally->rows_with_q >= most_rows))
        return true;
    if (!rare && empties && !layout->puzzle && 2 * tally->rows_with_number > most_rows) {
        layout->queen = MARK_NUMBERED;
        return true;
    }
    layout->queen =
        rare == 1 && empties && !(layout->puzzle && is_usual_empty_mark(queen)) ? queen : 0;
    return rare < 2 || layout->puzzle ||
           FAIL(error, STATUS_USAGE,
                "%s:%" PRIu64
                ": two marks of this drawing could be the queen; name it with --queen-mark C",
                name, tally->first_line);
}

/* The first pass finds what is needed to cut lines into squares, and the second tallies those. */
bool layout_find_marks(struct source *source, struct layout *layout, struct error *error)
{
    struct mark_tally tally = {.reader.assembly = {.take_row = tally_row, .context = &tally}};
    struct edge edges[2] = {{.label = -2}, {.label = -2}};
    struct scan *scan = &tally.reader.scan;
    struct line line;
    bool read = true;
    for (int pass = 0; read && pass < 2; pass++) {
        tally.reader.assembly.layout = *layout;
        tally.reader.assembly.layout.any_marks = true;
        size_t size = 0;
        while (size < MARKS_SAMPLE && (read = source_line(source, &line, error)) && line.text &&
               (size += line.length + 1) < 16 * MARKS_SAMPLE) {
            const char *text = skip_rank(line.text, 2);
            layout->dimacs |= strncmp(text, "c ---", 5) == 0 || strncmp(text, "s SATIS", 7) == 0 ||
                              strncmp(text, "s UNSAT", 7) == 0;
            for (const char *bar = "|,;"; !pass && *bar && !layout->bar; bar++)
                if (has_boxes(text, *bar))
                    layout->bar = *bar;
            if (!pass)
                find_row_labels(edges, text, layout);
            else if (reader_line(&tally.reader, &line) == FORM_BOXES)
                for (int side = 0; side < 2; side++)
                    layout->open[side] |= scan->open[side] || layout->bar != '|';
        }
        source_look_again(source);
    }
    assembly_end(&tally.reader.assembly, false);
    reader_free(&tally.reader);
    return read && choose_marks(&tally, source_name(source), layout, error);
}
