#include "readers/csv.h"

#include "formats/notation.h"
#include "readers/form.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Without its quotes and the blanks around it. */
struct field_text {
    const char *at, *end;
};

/* Cuts the line into fields, up to any comment. False if it ends inside quotes. */
static bool split(struct csv *csv, const char *at, char separator)
{
    bool quoted = false;
    for (csv->count = 0;; at++) {
        at = skip_any(at, " ");
        bool quotes = *at == '"';
        struct field_text field = {at + quotes, at + quotes};
        for (; *at && (quoted || *at != separator); at++) {
            if (!quoted && at[0] == ' ' && is_one_of(at[1], "#/") && csv->count)
                break;
            quoted ^= quotes && *at == '"';
            field.end = is_one_of(*at, " \"") ? field.end : at + 1;
        }
        RESERVE(csv->fields, csv->capacity, csv->count + 1);
        csv->fields[csv->count++] = field;
        if (*at != separator)
            return !quoted;
    }
}

static bool is_number(struct field_text field)
{
    int number;
    return read_integer(field.at, &number) == field.end;
}

/* A name is a stem and a place in its series: "q3" and "c" are third. Other names have no stem. */
struct name {
    uint64_t stem;
    int place;
    bool numbered;
};

enum { LETTER_STEM = 1, SQUARE_STEM };

static struct name name_of(struct field_text field)
{
    size_t length = (size_t)(field.end - field.at);
    if (length == 1 && is_letter(*field.at))
        return (struct name){LETTER_STEM, (*field.at | 0x20) - 'a' + 1, false};
    bool row = is_word(field.at, length, "row");
    if (row || is_word(field.at, length, "col") || is_word(field.at, length, "column"))
        return (struct name){SQUARE_STEM, !row, false};
    struct name name = {0};
    const char *at = field.at;
    while (at < field.end && !is_digit(*at))
        at++;
    name.numbered = at < field.end;
    const char *rest = name.numbered ? read_digits(at, &name.place) : at;
    while (rest < field.end && !is_digit(*rest))
        rest++;
    name.stem = name.numbered && rest == field.end && at > field.at
                    ? hash_of_letters(field.at, field.end)
                    : 0;
    return name;
}

/* Puts the fields of one series in order. False if it has a gap, or another name looks like a
 * slip for one of its own. */
static bool order_series(struct csv *csv, uint64_t stem, char initial)
{
    size_t *field_of = alloc_zeroed(csv->count + 2, sizeof *field_of), numbered = 0, queens = 0;
    for (size_t i = 0; i < csv->count; i++) {
        struct name name = name_of(csv->fields[i]);
        struct field_text field = csv->fields[i];
        numbered += name.numbered ? *field.at == initial || !is_word_character(*field.at)
                                  : hash_of_letters(field.at, field.end) == stem;
        if (name.stem == stem && (size_t)name.place <= csv->count)
            field_of[name.place] = i + 1;
    }
    bool in_order = true;
    for (size_t place = !field_of[0]; field_of[place]; place++, queens++) {
        field_of[queens] = field_of[place] - 1;
        in_order &= field_of[queens] >= field_of[queens - (queens > 0)];
    }
    if (queens < (stem == SQUARE_STEM ? 2 : FEWEST_QUEENS) ||
        numbered != (stem > SQUARE_STEM ? queens : 0)) {
        free(field_of);
        return false;
    }
    free(csv->field_of);
    csv->field_of = field_of;
    csv->queens = queens;
    csv->width = csv->count;
    csv->reordered = !in_order;
    csv->plain = in_order && queens == csv->width;
    return true;
}

bool csv_read_header(struct csv *csv, const char *line)
{
    const char *separator = strpbrk(line, ",;|");
    separator = separator ? separator : " ";
    split(csv, line, *separator);
    uint64_t stem = SQUARE_STEM;
    char initial = 0;
    for (size_t i = 0; i < csv->count && stem <= SQUARE_STEM; i++)
        if (name_of(csv->fields[i]).place == FEWEST_QUEENS - 1) { /* every series has this place */
            stem = name_of(csv->fields[i]).stem;
            initial = *csv->fields[i].at;
        }
    if (!stem || !order_series(csv, stem, initial))
        return false;
    csv->separator = *separator;
    text_clear(&csv->header);
    text_puts(&csv->header, line);
    return true;
}

bool csv_read_first_row(struct csv *csv, const char *line)
{
    char separator = *skip_any(line, " \"" DIGITS);
    if (!is_one_of(separator, ",;"))
        return false;
    split(csv, line, separator);
    size_t queens = 0;
    while (queens < csv->count && is_number(csv->fields[queens]))
        queens++;
    if (queens < FEWEST_QUEENS)
        return false;
    csv->separator = separator;
    csv->queens = queens;
    csv->width = csv->count;
    return csv->plain = true;
}

static bool is_row(const struct csv *csv)
{
    size_t numbers = 0;
    for (size_t queen = 0; queen < csv->queens && 2 * csv->count > csv->queens; queen++) {
        size_t field = csv->plain ? queen : csv->field_of[queen];
        numbers += field < csv->count && is_number(csv->fields[field]);
    }
    return 2 * numbers > csv->queens;
}

bool csv_has_row(struct csv *csv, const char *line)
{
    split(csv, line, csv->separator);
    return is_row(csv);
}

/* Letters alone in another order are not a header, but a board. */
bool csv_is_header(struct csv *csv, const char *line)
{
    return csv->header.length && !csv->open_line &&
           (strcmp(line, csv->header.data) == 0 ||
            (strpbrk(line, DIGITS) && !csv_has_row(csv, line) && csv_read_header(csv, line)));
}

/* Whether queens may stand in a field that the first line lacks, or in a remark that no header
 * names. In a plain table, a number too many is just a wrong board. */
static bool has_unnamed_field(const struct csv *csv)
{
    bool filled = false, words = false;
    for (size_t i = 0; i < csv->count; i++) {
        size_t numbers = 0;
        for (const char *at = csv->fields[i].at;
             csv->plain && i >= csv->queens && at < csv->fields[i].end; at++)
            numbers +=
                is_digit(at[0]) && is_one_of(at[1], " ,;") && is_digit(*skip_any(at + 1, " ,;"));
        filled |= numbers > 1;
        filled |= i >= csv->width && csv->fields[i].at < csv->fields[i].end;
        words |=
            !is_number(csv->fields[i]) && hash_of_letters(csv->fields[i].at, csv->fields[i].end);
    }
    return filled && (words || !csv->plain);
}

/* Whether the row so far ends inside a quoted remark. Outside a table, one starts with a word. */
static bool is_open(struct csv *csv, const char *row)
{
    const char *mark = strstr(row, ";\"") ? ";" : strchr(row, ',') ? "," : strchr(row, ';');
    if (mark && !csv->queens)
        csv->separator = *mark;
    return csv->separator && !split(csv, row, csv->separator) &&
           (csv->queens
                ? !csv->plain || csv->count > csv->queens
                : !strpbrk(row, "[{") && is_word_character(*csv->fields[csv->count - 1].at));
}

const char *csv_board(struct csv *csv, const char *line, uint64_t number, const char **refusal)
{
    if (csv->open_line) {
        const char *quote = strchr(line, '"');
        if (csv->queens && !(quote && quote[1] == csv->separator) && csv_has_row(csv, line)) {
            *refusal = "this row is inside a quoted remark; is a closing quote missing above it?";
            return NULL;
        }
        text_printf(&csv->row, " %s", line);
        if (!quote || is_open(csv, line = csv->row.data))
            return NULL;
        csv->open_line = 0;
    } else if (is_open(csv, line)) {
        text_clear(&csv->row);
        text_puts(&csv->row, line);
        csv->open_line = number;
        return NULL;
    }
    if (!is_row(csv))
        return line;
    struct field_text first = csv->fields[0];
    if (!csv->plain && is_word(first.at, (size_t)(first.end - first.at), "total"))
        return "# a spreadsheet's row of sums";
    /* Between blanks, any remark of several words looks like more fields. */
    if (csv->separator != ' ' && has_unnamed_field(csv)) {
        *refusal = "this row has a field that could be queens or a remark; name every "
                   "column in a header such as q1,q2,q3,q4,note";
        return NULL;
    }
    if (csv->plain || (csv->count > csv->width && is_number(csv->fields[csv->width - 1]) &&
                       csv->separator == ' '))
        return line;
    text_clear(&csv->board);
    for (size_t queen = 0; queen < csv->queens; queen++)
        if (csv->field_of[queen] < csv->count) {
            struct field_text field = csv->fields[csv->field_of[queen]];
            text_puts(&csv->board, queen ? "," : "");
            text_add(&csv->board, field.at, (size_t)(field.end - field.at));
        }
    return csv->board.data;
}

void csv_free(struct csv *csv)
{
    free(csv->field_of);
    free(csv->fields);
    text_free(&csv->header);
    text_free(&csv->row);
    text_free(&csv->board);
}
