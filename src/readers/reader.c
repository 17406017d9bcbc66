#include "readers/reader.h"

#include "system/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void report(struct reader *reader, uint64_t line, const char *fault)
{
    assembly_hand_over(&reader->assembly, &(struct written_board){FORM_TEXT, line, .fault = fault});
}

static void report_text(struct reader *reader, uint64_t line, struct short_text text)
{
    char fault[sizeof text + 32];
    snprintf(fault, sizeof fault, "'%s' is not a board", text.text);
    report(reader, line, fault);
}

/* Unknown words pass only with statistics, and the letters of the columns only with a drawing. */
static void end_text(struct reader *reader, enum form next)
{
    if (reader->stray_line && !reader->statistics)
        report_text(reader, reader->stray_line, reader->stray);
    if (reader->alphabet_line && form_shape(next) != SHAPE_GRID)
        report(reader, reader->alphabet_line, "these letters stand beside no drawing");
    reader->stray_line = reader->alphabet_line = reader->title_line = reader->first_bare_row = 0;
    reader->statistics = false;
}

static void end_title(struct reader *reader)
{
    if (reader->title_line && reader->assembly.layout.has_boards)
        report(reader, reader->title_line, "no board follows this title");
}

static void take_total(struct reader *reader, uint64_t total, uint64_t line)
{
    reader->total = total;
    reader->sum_of_totals += total;
    reader->total_line = line;
    reader->says_empty |= !total;
}

static void take_as_cut_board(struct reader *reader, struct lone_number number)
{
    assembly_hand_over(&reader->assembly, &(struct written_board){FORM_NUMBERS, number.line, 1, 1,
                                                                  .columns = &number.value});
}

/* A count stands before or after all the boards. If it is wrong it may be a board cut short. */
static void end_count(struct reader *reader)
{
    const struct layout *layout = &reader->assembly.layout;
    struct lone_number count = reader->count;
    uint64_t boards = reader->assembly.boards;
    reader->count.line = 0;
    bool no_column = boards && count.value > layout->n && layout->form != FORM_DIGITS;
    if (count.line && (!count.boards || count.boards == boards) &&
        ((uint64_t)count.value == boards || no_column))
        take_total(reader, (uint64_t)count.value, count.line);
    else if (count.line)
        take_as_cut_board(reader, count);
}

/* The index of the next board, the size or the count. False if it is none of them. */
static bool take_lone_number(struct reader *reader, const struct scan *scan)
{
    const struct item *item = scan->items;
    if (scan->count != 1 || scan->words || item->square || strchr(scan->line, '[') ||
        scan->in_bracket || (reader->assembly.continued && *scan->line == ' ') ||
        reader->assembly.layout.n == 1)
        return false;
    assembly_end(&reader->assembly, false);
    struct lone_number number = {item->value, reader->assembly.line, reader->assembly.boards};
    if (!number.boards && (number.value == 0 || number.value == 1)) {
        reader->first_index = number;
        reader->indices = 0;
    }
    if (reader->first_index.line &&
        (uint64_t)(number.value - reader->first_index.value) == number.boards) {
        reader->indices++;
    } else if (*skip_any(scan->line, " " DIGITS)) {
        return false;
    } else if (number.boards || number.value != reader->assembly.layout.n) {
        end_count(reader);
        reader->count = number;
    }
    return true;
}

/* Whether most fields are one letter and a number, as in "q1,q2,q,q4". */
static bool has_names_of_one_letter(const char *line)
{
    int lead = 0, numbers = 0;
    const char *letter = skip_any(line, ",; \"" DIGITS);
    for (const char *at = line; at; at = strpbrk(at + 1, ",;")) {
        const char *name = skip_any(at, ",; \"");
        lead += is_letter(*name) && *name == *letter && is_digit(name[1]) ? 1 : -1;
        numbers += is_digit(*name);
    }
    return lead > 0 && numbers < 2 && strpbrk(line, ",;") &&
           strchr(line, '=') == strrchr(line, '=');
}

/* As "q1,q2,q3,q4" or "row0,row1", unless the boards are written like that too. */
static bool is_header(const struct reader *reader, enum form form)
{
    const struct scan *scan = &reader->scan;
    enum form usual = reader->assembly.layout.form;
    if (reader->assembly.boards || form_shape(form) == SHAPE_GRID || !scan->count)
        return false;
    if (!counts_up(scan))
        return usual == FORM_NUMBERS && form >= FORM_SQUARES && has_names_of_one_letter(scan->line);
    return scan->items->square
               ? (usual != FORM_SQUARES && usual != FORM_TEXT) ||
                     (scan->words && strpbrk(scan->line, ",;") && !strpbrk(scan->line, ":=["))
               : scan->items[1].worded && scan->letters && !strchr(scan->line, '(') &&
                     form != FORM_QUEEN;
}

/* Lines of one width and few marks, about as many as that width or the size, with no words between
 * them, are a drawing with no queen. */
static void take_bare_row(struct reader *reader, int width)
{
    int n = reader->assembly.layout.n;
    if (!width || !reader->first_bare_row) {
        memset(reader->bare_rows, 0, sizeof reader->bare_rows);
        reader->first_bare_row = width ? reader->assembly.line : 0;
    }
    if (width >= FEWEST_QUEENS - 1 && n >= FEWEST_QUEENS && reader->assembly.layout.has_boards &&
        ++reader->bare_rows[width % BARE_WIDTHS] >= MAX(MIN(width, n), FEWEST_QUEENS) - 1) {
        report(reader, reader->first_bare_row, "this drawing has no queen");
        memset(reader->bare_rows, 0x80, sizeof reader->bare_rows); /* once is enough */
    }
}

static void skip_text(struct reader *reader)
{
    if (!reader->text_lines++)
        reader->first_text_line = reader->assembly.line;
}

static void take_text(struct reader *reader, bool header)
{
    struct assembly *assembly = &reader->assembly;
    const char *text = skip_any(reader->scan.line, " "), *opening = strrchr(text, '[');
    bool caption = !assembly->boards && assembly->drawn_count; /* just under the first drawing */
    enum prose_kind kind = header
                               ? PROSE_REMARK
                               : prose_kind_of(&reader->prose, &reader->scan, &assembly->layout,
                                               assembly->boards || assembly_is_in_board(assembly));
    if (kind != PROSE_BLANK || !(assembly->in_bracket || strpbrk(text, "()[]{}")))
        assembly_end(assembly, kind == PROSE_BLANK);
    bool stray =
        opening && !strchr(opening, ']') &&
        (*skip_any(opening, "[ ") || (opening > text && !is_one_of(opening[-1], " ,:=({[")));
    if (kind != PROSE_BROKEN_BOARD && !stray)
        assembly_add(assembly, &reader->scan, FORM_TEXT);
    assembly->gap += kind == PROSE_BLANK;
    if (*text)
        take_bare_row(reader, kind == PROSE_BROKEN_BOARD ? 0 : prose_row_width(text));
    if (kind == PROSE_UNCLEAR && !caption)
        assembly_refuse(assembly, "this line may be a board in words or an unknown notation; "
                                  "if it is a remark, start it with #");
    if (assembly->boards && !assembly->drawn_count && prose_is_alphabet(text))
        reader->alphabet_line = assembly->line;
    if (kind == PROSE_BLANK)
        return;
    if (kind == PROSE_BROKEN_BOARD) {
        report_text(reader, assembly->line, excerpt_of(text, strlen(text)));
        return;
    }
    reader->says_empty |= (header && strpbrk(text, ",;")) || kind == PROSE_NO_SOLUTION;
    const char *key = strpbrk(text, ":=");
    reader->statistics |= key && is_digit(*skip_any(key + 1, " "));
    if (kind == PROSE_TITLE) {
        end_title(reader);
        reader->title_line = assembly->line;
        read_digits(text + strcspn(text, DIGITS), &reader->title_number);
        reader->title_label = label_before(text, reader->scan.end);
    }
    if (kind == PROSE_TOTAL)
        take_total(reader, reader->prose.total, assembly->line);
    if (kind == PROSE_STRAY && !reader->stray_line && !caption) {
        reader->stray_line = assembly->line;
        reader->stray = excerpt_of(text, strlen(text));
    }
    if (kind == PROSE_NO_SOLUTION &&
        is_word(text, strnlen(text, strlen("no solution")), "no solution"))
        reader->no_solution_line = assembly->line;
    else
        skip_text(reader);
}

static void take_label(struct reader *reader, enum form form)
{
    const struct scan *scan = &reader->scan;
    uint64_t label = label_before(scan->line, scan->items->at);
    if (!label || (form_shape(form) == SHAPE_GRID && !strpbrk(scan->line, ":=")))
        return;
    reader->prose.label = label;
    /* "Solution 3: 1 3 0 2" is not the board of the title "Solution 2:". */
    int number;
    const char *digits = scan->line + strcspn(scan->line, DIGITS ":=");
    if (label == reader->title_label && read_digits(digits, &number) &&
        number != reader->title_number)
        end_title(reader);
}

static void refuse_unclear_end(struct reader *reader, enum form form)
{
    const struct scan *scan = &reader->scan;
    struct assembly *assembly = &reader->assembly;
    bool board = form == FORM_TEXT ? scan->count == (size_t)assembly->layout.n : form > FORM_QUEEN;
    if (has_unclear_remark(scan, assembly->layout.n))
        assembly_refuse(assembly, "the last number could be a queen or start a remark; name the "
                                  "columns in a header such as q1,q2,q3,q4,note");
    else if (form == FORM_DIGITS && prose_has_two_digit_boards(scan->line, &assembly->layout))
        assembly_refuse(assembly, "two numbers on this line could be boards");
    else if (board && scan->word_follows && !assembly->layout.last_field)
        assembly_refuse(assembly, "the word after the board could be one more queen; if it is a "
                                  "remark, start it with #");
}

/* Returns what is left to read of the line, or NULL. */
static const char *take_csv_line(struct reader *reader, const char *text)
{
    struct assembly *assembly = &reader->assembly;
    struct csv *csv = &reader->csv;
    if (csv_is_header(csv, text)) {
        if (assembly->layout.has_boards && csv->queens > (size_t)MAX(assembly->layout.n, 2))
            assembly_refuse(assembly, "this header names more queens than the boards have");
        skip_text(reader);
        return NULL;
    }
    const char *refusal = NULL;
    uint64_t first = csv->open_line;
    text = csv_board(csv, text, assembly->line, &refusal);
    if (refusal)
        assembly_refuse(assembly, refusal);
    assembly->line = first ? first : assembly->line;
    return text;
}

enum form reader_line(struct reader *reader, const struct line *line)
{
    struct assembly *assembly = &reader->assembly;
    assembly->line = line->number;
    if (!*line->text && !assembly->list.count && !assembly->columns.count) {
        assembly->gap++;
        return FORM_TEXT;
    }
    if (!reader->first_line && *skip_any(line->text, " "))
        reader->first_line = line->number;
    struct csv *csv = &reader->csv;
    if (line->number == assembly->layout.csv_line && !assembly->boards &&
        !assembly_is_in_board(assembly) && !csv_read_header(csv, line->text))
        csv_read_first_row(csv, line->text);
    if (!reader->stray_line && !reader->alphabet_line && (!csv->queens || csv->plain) &&
        !csv->open_line && assembly_add_listed(assembly, line)) {
        end_text(reader, FORM_NUMBERS);
        return FORM_NUMBERS;
    }
    const char *text = take_csv_line(
        reader, csv->queens || assembly->boards ? line->text : listed_header_start(line->text));
    if (!text)
        return FORM_TEXT;
    reader->scan.in_bracket = assembly->in_bracket;
    enum form form = form_read(&reader->scan, text, &assembly->layout);
    bool header = is_header(reader, form);
    if (assembly->layout.has_boards && !header)
        refuse_unclear_end(reader, form);
    if ((form == FORM_NUMBERS || form == FORM_TEXT) && take_lone_number(reader, &reader->scan))
        return FORM_TEXT;
    if (form == FORM_TEXT || header) {
        take_text(reader, header);
        return FORM_TEXT;
    }
    take_label(reader, form);
    end_text(reader, form);
    assembly_add(assembly, &reader->scan, form);
    return form;
}

void reader_finish(struct reader *reader)
{
    struct assembly *assembly = &reader->assembly;
    if (reader->csv.open_line && !assembly->refusal) {
        assembly->line = reader->csv.open_line;
        assembly_refuse(assembly, "a quoted remark is never closed");
    }
    assembly_end(assembly, false);
    end_title(reader);
    end_text(reader, FORM_TEXT);
    end_count(reader);
    bool ends_with_count = !reader->first_index.value && reader->indices == assembly->boards + 1;
    if (reader->indices && ends_with_count && assembly->layout.n >= 0)
        take_total(reader, assembly->boards, reader->first_index.line);
    else if (reader->indices && reader->indices != assembly->boards)
        take_as_cut_board(reader, reader->first_index);
    if (assembly->depth)
        report(reader, assembly->outer_bracket_line, "a '[' is never closed; is the list cut off?");
    uint64_t denial = MAX(reader->no_solution_line, assembly->empty_list_line);
    reader->says_empty |= denial;
    if (denial && assembly->boards)
        report(reader, denial, "this says that there is no solution, but the list has boards");
}

void reader_free(struct reader *reader)
{
    assembly_free(&reader->assembly);
    csv_free(&reader->csv);
    free(reader->scan.items);
}
