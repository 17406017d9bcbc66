#include "readers/reader.h"

#include "formats/notation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report(struct reader *reader, uint64_t line, const char *fault)
{
    assembly_hand_over(&reader->assembly, &(struct written_board){FORM_TEXT, line, .fault = fault});
}

static bool is_after_board(const struct reader *reader)
{
    return reader->assembly.boards || reader->assembly.board.form != FORM_TEXT;
}

static void end_title(struct reader *reader)
{
    if (reader->title_line && reader->assembly.layout.form != FORM_TEXT)
        report(reader, reader->title_line, "no board follows this title");
}

/* `rows` says whether a drawing or the rows of a table come next. */
static void end_text(struct reader *reader, bool rows)
{
    if (reader->stray_line && !reader->statistics)
        report(reader, reader->stray_line,
               "these words are no board; if they are a remark, start it with #");
    if (reader->names_line && !rows)
        report(reader, reader->names_line, "these names of columns have no rows or drawing");
    reader->stray_line = reader->names_line = reader->title_line = reader->bare_rows = 0;
    reader->statistics = false;
}

static void take_total(struct reader *reader, uint64_t total, uint64_t line)
{
    reader->total = total;
    reader->sum_of_totals += total;
    reader->total_line = line;
    reader->says_empty |= !total;
}

/* A count stands before or after all the boards. If it is wrong it may be a board cut short. */
static void take_as_count(struct reader *reader, struct lone_number count)
{
    struct assembly *assembly = &reader->assembly;
    bool no_column = count.value > assembly->layout.n && assembly->layout.form != FORM_DIGITS;
    if (count.line && (!count.boards || count.boards == assembly->boards) &&
        assembly->layout.n > 1 &&
        ((uint64_t)count.value == assembly->boards || (assembly->boards && no_column)))
        take_total(reader, (uint64_t)count.value, count.line);
    else if (count.line)
        assembly_hand_over(assembly, &(struct written_board){FORM_NUMBERS, count.line, 1, 1,
                                                             .columns = &count.value});
}

/* The size, the index of the next board or the count. False if it is none of them. */
static bool take_lone_number(struct reader *reader, const struct scan *scan)
{
    struct assembly *assembly = &reader->assembly;
    if (scan->count != 1 || scan->words || scan->items->square || strpbrk(scan->line, "[]") ||
        assembly->layout.n == 1 || assembly->layout.arrangement == ONE_NUMBER_A_LINE ||
        assembly_awaits(assembly, scan->items->value))
        return false;
    assembly_end(assembly);
    struct lone_number number = {scan->items->value, assembly->line, assembly->boards};
    bool next = reader->index.line && number.boards == reader->index.boards + 1;
    if (number.boards ? next && number.value == reader->index.value + 1
                      : (unsigned)number.value <= 1) {
        reader->index = number;
    } else if (*skip_any(scan->line, " " DIGITS)) {
        return false;
    } else if (number.boards || number.value != assembly->layout.n) {
        take_as_count(reader, reader->count);
        reader->count = number;
    }
    return true;
}

/* Lines of marks, all as wide and about as many as that width or the size, are a drawing. */
static void take_bare_row(struct reader *reader, const char *at)
{
    const struct layout *layout = &reader->assembly.layout;
    size_t width = 0;
    for (; *at && !is_letter(*at) && !is_digit(*at); at += character_size(at))
        width += !is_one_of(*at, SEPARATORS);
    if (!width && !*at)
        return;
    reader->bare_rows = *at ? 0 : width == reader->bare_width ? reader->bare_rows + 1 : 1;
    reader->bare_width = width;
    if (width >= SUSPICIOUS_RUN && layout->n >= FEWEST_QUEENS && layout->form != FORM_TEXT &&
        reader->bare_rows == MAX(MIN(width, (size_t)layout->n), FEWEST_QUEENS) - 1)
        report(reader, reader->assembly.line, "this drawing has no queen");
}

/* The same number again is a remark on the last board. "Board 8" above the first is the size. */
static void take_title(struct reader *reader, const char *text)
{
    int number = reader->scan.items->value;
    bool first = !is_after_board(reader);
    reader->titled |= first && (number != reader->assembly.layout.n || number == 1);
    if (reader->titled && (first || number != reader->title_number)) {
        end_title(reader);
        reader->title_line = reader->assembly.line;
        reader->title_label = label_of(text, text + strlen(text));
    }
    reader->title_number = number;
}

static void take_text(struct reader *reader, enum prose_kind kind)
{
    struct assembly *assembly = &reader->assembly;
    const char *text = skip_any(reader->scan.line, " "), *key = strpbrk(text, ":=");
    bool caption = !assembly->boards && assembly->board.form == FORM_MARKS;
    if (kind != PROSE_BLANK && kind != PROSE_CAPTION)
        assembly_end(assembly);
    take_bare_row(reader, text);
    if (kind == PROSE_BROKEN_BOARD) {
        char fault[FAULT_SIZE];
        snprintf(fault, sizeof fault, "'%s' is not a board", excerpt_of(text, strlen(text)).text);
        report(reader, assembly->line, fault);
        return;
    }
    assembly_add(assembly, &reader->scan, FORM_TEXT);
    if (kind == PROSE_BLANK)
        return;
    reader->statistics |= key && is_digit(*skip_any(key + 1, " "));
    reader->says_empty |= kind == PROSE_NO_SOLUTION;
    if (kind == PROSE_UNCLEAR && !caption)
        assembly->refusal = "this line may be a board in words or an unknown notation; if it is a "
                            "remark, start it with #";
    if (kind == PROSE_TITLE)
        take_title(reader, text);
    if (kind == PROSE_TOTAL)
        take_total(reader, reader->prose.total, assembly->line);
    if (kind == PROSE_STRAY && !reader->stray_line && !caption)
        reader->stray_line = assembly->line;
    if (is_word(text, strnlen(text, strlen("no solution")), "no solution"))
        reader->no_solution_line = assembly->line;
    else
        assembly_skip_text(assembly, assembly->line);
}

/* A header or a ruler. Either may come again, but letters in another order are a board. */
static bool take_names(struct reader *reader, const char *text)
{
    struct assembly *assembly = &reader->assembly;
    const struct layout *layout = &assembly->layout;
    struct table *table = &reader->table;
    bool first = !is_after_board(reader), digits = strpbrk(text, DIGITS);
    bool numbers_name = layout->rulers || (first && layout->arrangement == NUMBERED_LINES);
    int length = ruler_length(text);
    bool ruler = length && (!digits || (numbers_name && (layout->n < 0 || length == layout->n)));
    bool header = (first || (table->queens && (digits || ruler))) && table_read_header(table, text);
    if ((ruler || header) && assembly->board.form != FORM_MARKS && !reader->names_line)
        reader->names_line = assembly->line;
    if (header && layout->form == FORM_NUMBERS && table->queens > (size_t)layout->n)
        assembly->refusal = "this header names more queens than the boards have";
    if (header)
        assembly_skip_text(assembly, assembly->line);
    return ruler || header;
}

/* Notes what stands before and after the boards of a line. */
static void take_frame(struct reader *reader, struct scan *scan, enum form form)
{
    const struct layout *layout = &reader->assembly.layout;
    struct item *first = scan->items, *last = &scan->items[scan->count - 1];
    while (!first->used)
        first++;
    uint64_t label = label_of(scan->line, first->at);
    if (label && (form != FORM_MARKS || strpbrk(scan->line, ":=")))
        reader->prose.label = label;
    /* "Solution 3: 1 3 0 2" is not the board of the title "Solution 2:". */
    int number = 0;
    const char *digits = scan->line + strcspn(scan->line, DIGITS);
    bool numbered = digits < first->at && read_digits(digits, &number);
    if (numbered && label == reader->title_label && number != reader->title_number)
        end_title(reader);
    reader->titled |= numbered;
    reader->title_number = numbered && !reader->title_line ? number : reader->title_number;
    reader->tail_lead += scan->tail != TAIL_NONE ? 1 : -(form != FORM_MARKS);
    bool glued = scan->inner_gap && last->used && !last->worded && *last->end == ' ' &&
                 is_letter(last->end[1]);
    bool unclear =
        scan->tail == TAIL_WORD ? glued || !layout->last_field : scan->tail == TAIL_FIELDS;
    if (unclear && (int)scan->count >= layout->n)
        reader->assembly.refusal =
            "the end of this line could be one more queen; start a remark with #, or name the "
            "columns in a header such as q1,q2,q3,q4,note";
    if (layout->arrangement == NUMBERED_LINES && scan->count > FEWEST_QUEENS) {
        first->used = is_after_board(reader) ? first->value != reader->row_index : first->value > 1;
        reader->row_index = first->value + 1;
    }
}

static void take_line(struct reader *reader, const char *text)
{
    struct assembly *assembly = &reader->assembly;
    struct scan *scan = &reader->scan;
    enum form form = FORM_MARKS;
    enum prose_kind kind = PROSE_REMARK;
    bool rows = true;
    if (!scan_marks(scan, text, &assembly->layout)) {
        const char *row = table_board(&reader->table, text, &assembly->refusal);
        if ((!row || assembly->layout.rulers) && take_names(reader, text))
            return;
        form = scan_numbers(scan, row ? row : text, &assembly->layout);
        if (take_lone_number(reader, scan))
            return;
        if (form == FORM_TEXT)
            kind = prose_kind_of(&reader->prose, scan, &assembly->layout, is_after_board(reader));
        rows = scan->count && !scan->items[scan->count - 1].square &&
               (row || !(is_after_board(reader) || reader->table.reordered));
    }
    if (form != FORM_TEXT)
        take_frame(reader, scan, form);
    else if (kind != PROSE_QUEEN || (form = scan_last_queen(scan)) == FORM_TEXT) {
        take_text(reader, kind);
        return;
    }
    end_text(reader, rows);
    assembly_add(assembly, scan, form);
}

static void finish(struct reader *reader)
{
    struct assembly *assembly = &reader->assembly;
    const struct table *table = &reader->table;
    reader->ended = true;
    assembly_end(assembly);
    end_title(reader);
    bool header_alone =
        reader->names_line && !assembly->boards && table->queens && table->separator != ' ';
    if (header_alone && table->reordered)
        assembly->refusal = "this could be a board, or a header with no rows";
    end_text(reader, header_alone);
    take_as_count(reader, reader->count);
    if (reader->index.boards + 1 != assembly->boards)
        take_as_count(reader, reader->index);
    if (assembly->depth)
        report(reader, assembly->outer_bracket_line, "a '[' is never closed; is the list cut off?");
    uint64_t denial = MAX(reader->no_solution_line, assembly->empty_list_line);
    reader->says_empty |= denial || header_alone;
    if (denial && assembly->boards)
        report(reader, denial, "this says that there is no solution, but the list has boards");
}

bool reader_step(struct reader *reader, struct error *error)
{
    struct assembly *assembly = &reader->assembly;
    struct line line;
    if (!lines_next(&reader->lines, &line, error))
        return false;
    if (!line.text) {
        finish(reader);
        return true;
    }
    assembly->line = line.number;
    if (!line.length) {
        assembly->blank_lines++;
        return true;
    }
    if (!reader->stray_line && !reader->table.queen_of &&
        (!reader->names_line || is_one_of(*line.text, assembly->boards ? "" : DIGITS)) &&
        assembly_add_listed(assembly, &line)) {
        end_text(reader, true);
        reader->tail_lead +=
            line.text[line.length - 1] == ',' ? 1 : -(assembly->board.form != FORM_MARKS);
        return true;
    }
    if (!lines_complete(&reader->lines, &line, error))
        return false;
    if (line.number == 1 && line.text[0] == '<' && is_one_of(line.text[1], "s?!"))
        return FAIL(error, STATUS_USAGE, "%s is SVG or other markup, not a list of boards",
                    source_name(reader->lines.source));
    bool blank = !*skip_any(line.text, " ");
    assembly->blank_lines += blank;
    reader->first_line = reader->first_line || blank ? reader->first_line : line.number;
    take_line(reader, line.text);
    return true;
}

void reader_free(struct reader *reader)
{
    text_free(&reader->lines.joined);
    free(reader->assembly.columns);
    free(reader->assembly.rows);
    free(reader->table.queen_of);
    text_free(&reader->table.board);
    free(reader->scan.items);
}
