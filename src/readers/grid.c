/* The forms that draw every square. Their items are marks. */
#include "readers/form.h"

#include "formats/notation.h"
#include "formats/source.h"
#include "system/alloc.h"

#include <string.h>

#define SEPARATORS " ,;|()[]{}\"'"

/* A character as one number. */
static int mark_at(const char *at)
{
    uint32_t mark = 0;
    for (size_t left = character_size(at); left; left--)
        mark = mark << 8 | (unsigned char)*at++;
    return (int)(mark & INT32_MAX);
}

int mark_named(const char *text)
{
    char simple[8] = {0}, *to = simple;
    if (!*text || strlen(text) >= sizeof simple)
        return 0;
    while (*text)
        text = source_simplify_character(text, &to);
    *to = '\0';
    return simple[character_size(simple)] || is_one_of(*simple, SEPARATORS) ? 0 : mark_at(simple);
}

bool is_queen_mark(int mark, const struct layout *layout)
{
    return mark == 'Q' || mark == 'q' || mark == layout->queen;
}

static bool is_among(int mark, const char *set)
{
    return mark < 0x80 && is_one_of((char)mark, set);
}

bool is_usual_empty_mark(int mark)
{
    return is_among(mark, ". *-_+#~`XxOo0");
}

static bool is_found_empty(int mark, const struct layout *layout)
{
    return mark == layout->empty[0] || mark == layout->empty[1] || mark == layout->empty[2];
}

static bool is_mark(int mark, const struct layout *layout)
{
    return is_usual_empty_mark(mark) || is_queen_mark(mark, layout) ||
           is_found_empty(mark, layout) || (layout->any_marks && !is_among(mark, "=:"));
}

/* Tells the rule "----" or " _ _ _ _" from a row of "- - - -" or "|_|_|_|_|". */
int row_spacing(const struct scan *scan)
{
    const struct item *items = scan->items;
    size_t gap = scan->count > 1 ? (size_t)(items[1].at - items[0].end) : 0;
    return gap && memchr(items[0].end, '|', gap) ? 2 : gap > 0;
}

/* Whether the marks that were read are rows, and not a ruled line or a number. */
static bool are_rows(const struct scan *scan, const struct layout *layout)
{
    bool digits = true, rule = true, same = true, queen = false;
    int first = scan->count ? scan->items[0].value : '=';
    size_t crosses = 0;
    for (size_t i = 0; i < scan->count; i++) {
        int mark = scan->items[i].value;
        digits &= is_among(mark, DIGITS);
        rule &= is_among(mark, "+-");
        same &= mark == first;
        queen |= is_queen_mark(mark, layout);
        crosses += mark == '+';
    }
    if (!scan->count || (rule && crosses > 1 && !same))
        return false;
    if (digits) {
        bool matrix = is_found_empty('0', layout) && layout->shape != SHAPE_COLUMNS;
        bool spaced = row_spacing(scan);
        size_t width = layout->n < 0 || spaced ? FEWEST_QUEENS : (size_t)layout->n;
        return (matrix || layout->any_marks) &&
               (scan->count >= width || scan->in_bracket || (layout->puzzle && spaced));
    }
    if (layout->any_marks || is_among(first, layout->puzzle ? "Qq.XxOo0 #*" : "Qq.XxOo0 ") ||
        (!same && (queen || layout->puzzle)))
        return true;
    /* Dashes and the like are a row without a queen only if they look just like the other rows. */
    if (!is_found_empty(first, layout))
        return layout->puzzle && !layout->empty[0];
    return scan->in_bracket || strchr(scan->line, '[') ||
           (row_spacing(scan) == layout->spacing &&
            (layout->n < 0 || scan->count == (size_t)layout->n));
}

int cut_row_label(const char *span[2], int side, unsigned kinds)
{
    const char *at = skip_any(span[0], " |"), *end = span[1];
    while (end > at && is_one_of(end[-1], " |"))
        end--;
    if (at >= end)
        return -1;
    const char *label = side ? end - 1 : at;
    while (label > at && is_digit(*label) && is_digit(label[-1]))
        label--;
    int number = *label | 0x20;
    const char *after = is_letter(*label) ? label + 1 : read_digits(label, &number);
    if (!after || !(kinds & (is_letter(*label) ? LABEL_LETTER : LABEL_NUMBER)) ||
        (is_letter(*label) && !is_one_of(*(side && label > at ? label - 1 : after), " |")))
        return -1;
    /* The 1 of "1E+00" or "1.0" is part of a number. */
    int value;
    const char *number_end = side ? NULL : read_integer(label, &value);
    if (number_end && number_end > after + 1)
        return -1;
    span[side] = side ? label : MIN(after, end);
    return number;
}

typedef bool row_reader(struct scan *scan, const char *at, const char *end,
                        const struct layout *layout);

/* Tries the line without its row numbers, whole, after a label, and between its outer brackets. */
static bool read_decorated(struct scan *scan, const struct layout *layout, row_reader *read)
{
    const char *bare[2] = {scan->line, scan->end}, *label = scan->end, *last = scan->end;
    for (int side = 0; side < 2; side++)
        if (layout->labelled[side])
            cut_row_label(bare, side, layout->labelled[side]);
    const char *bracket = strchr(scan->line, '[');
    if (read(scan, bare[0], bare[1], layout))
        return true;
    while (label > scan->line && !is_one_of(label[-1], ":="))
        label--;
    while (bracket && last > bracket && last[-1] != ']')
        last--;
    const char *number = is_letter(*scan->line)
                             ? skip_any(scan->line + strcspn(scan->line, DIGITS), DIGITS)
                             : scan->end;
    const char *bodies[][2] = {{label, scan->end}, {bracket, last}, {number, scan->end}};
    for (size_t i = 0; i < LENGTH_OF(bodies); i++) {
        const char *at = bodies[i][0], *end = bodies[i][1];
        if (at <= scan->line || at >= end)
            continue;
        size_t numbers = 0;
        for (const char *other = scan->line; other < scan->end;
             other = other + 1 == at ? end : other + 1)
            numbers += is_digit(*other) && !is_digit(other[1]);
        if (numbers < FEWEST_QUEENS - 1 && !strchr(end, 'Q') && read(scan, at, end, layout))
            for (size_t j = 0; j < scan->count; j++)
                if (layout->puzzle || scan->count >= FEWEST_QUEENS || scan->items[j].value == 'Q')
                    return true;
    }
    return false;
}

/* Returns what follows a queen such as "Q3", or "3" where queens are numbered; or NULL. */
static const char *skip_numbered_queen(const char *at, const struct layout *layout)
{
    const char *digits = at + (*at == 'Q'), *end = skip_any(digits, DIGITS);
    bool zero = *digits == '0' && (is_found_empty('0', layout) || end > digits + 1);
    if (end == digits || zero || (digits == at && layout->queen != MARK_NUMBERED))
        return NULL;
    if (digits == at && !layout->spacing)
        return at + 1;
    return !*end || is_one_of(*end, SEPARATORS) ? end : NULL;
}

/* Marks side by side are a row of their own, and so are several in one pair of quotes. */
static bool read_marks_in(struct scan *scan, const char *at, const char *end,
                          const struct layout *layout)
{
    size_t joined = 0, quoted = 0, numbered = 0;
    bool new_row = false;
    for (scan->count = 0; at < end;) {
        struct item item = {.at = at, .end = at + character_size(at), .value = mark_at(at)};
        bool enclosed = (*at == '[' && at[1] && at[2] == ']' && !is_digit(at[1]) && at[1] != '[') ||
                        (is_one_of(*at, "\"'") && at[1] == ' ' && at[2] == *at && !quoted);
        int number;
        const char *decimal =
            is_digit(*at) && is_one_of(at[1], ".eE") && !joined ? read_integer(at, &number) : NULL;
        const char *queen = joined && *at == 'Q' ? NULL : skip_numbered_queen(at, layout);
        if (queen) {
            item = (struct item){.at = at, .end = queen, .value = 'Q'};
            numbered++;
        } else if (enclosed) {
            item = (struct item){.at = at, .end = at + 3, .value = (unsigned char)at[1]};
        } else if (decimal && (!*decimal || is_one_of(*decimal, SEPARATORS))) {
            if (number > 9)
                return false;
            item = (struct item){.at = at, .end = decimal, .value = '0' + number};
        } else if (is_one_of(*at, SEPARATORS)) {
            new_row |= joined > 1 || (is_one_of(*at, "\"'") && quoted > 2);
            quoted = is_one_of(*at, "\"'") ? !quoted : quoted;
            joined = 0;
            at++;
            continue;
        }
        if (!is_mark(item.value, layout))
            return false;
        joined = enclosed ? 0 : joined + 1;
        if (joined == 2)
            scan->items[scan->count - 1].starts_row = true;
        quoted += quoted > 0;
        item.starts_row = new_row;
        new_row = false;
        scan_add(scan, item);
        at = item.end;
    }
    return (!numbered || (scan->count >= FEWEST_QUEENS && 2 * numbered <= scan->count)) &&
           are_rows(scan, layout);
}

bool read_marks(struct scan *scan, const struct layout *layout)
{
    return read_decorated(scan, layout, read_marks_in);
}

/* A box may be blank, or padded as in "_Q_". */
static bool read_boxes_in(struct scan *scan, const char *at, const char *end,
                          const struct layout *layout)
{
    scan->count = 0;
    for (int boxes = 0;; boxes++) {
        const char *bar = memchr(at, layout->bar, (size_t)(end - at));
        struct item box = {.at = at, .end = bar ? bar : end, .value = ' '};
        for (; at < box.end; at += character_size(at)) {
            int mark = mark_at(at);
            if (is_one_of(*at, SEPARATORS) || (mark == '_' && box.value != ' '))
                continue;
            if (!is_mark(mark, layout) || (!is_among(box.value, " _") && mark != box.value))
                return false;
            box.value = mark;
        }
        if (!boxes || !bar)
            scan->open[!bar] = box.value != ' ';
        if ((boxes && bar) || box.value != ' ' || layout->open[!bar])
            scan_add(scan, box);
        if (!bar)
            return boxes && are_rows(scan, layout);
        at = bar + 1;
    }
}

bool read_boxes(struct scan *scan, const struct layout *layout)
{
    return layout->bar && read_decorated(scan, layout, read_boxes_in);
}

/* The ranks are rows in the order in which they are written. Other fields of a FEN mean nothing. */
bool read_fen(struct scan *scan, const struct layout *layout)
{
    const char *at = strchr(scan->line, '/'), *end = skip_any(at ? at : "", DIGITS "Qq/");
    while (at && at > scan->line && is_one_of(at[-1], DIGITS "Qq"))
        at--;
    size_t ranks = 1, queens = 0;
    for (const char *next = at; at && next < end; next++) {
        ranks += *next == '/';
        queens += is_letter(*next);
    }
    if (ranks < FEWEST_QUEENS || ranks > PROBLEM_MAX_CONSTRAINED_N || !(queens || layout->puzzle) ||
        is_letter(*end) || strchr(end, '/') || (at > scan->line && is_letter(at[-1])))
        return false;
    scan->count = 0;
    for (size_t width = 0; at < end; width = *at == '/' ? 0 : width, at += *at == '/') {
        int run = 1;
        const char *next = is_digit(*at) ? read_digits(at, &run) : at + (*at != '/');
        for (; run && width <= ranks; run--)
            scan_add(scan,
                     (struct item){at, at, is_letter(*at) ? 'Q' : '.', .starts_row = !width++});
        at = next;
    }
    return scan->count;
}
