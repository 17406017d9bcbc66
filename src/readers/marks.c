/* The forms that draw every square. Their items are marks. */
#include "readers/form.h"

#include "formats/notation.h"
#include "formats/source.h"

#include <string.h>

#define RULING "-+_~*#`"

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

bool is_among(int mark, const char *set)
{
    return mark < 0x80 && is_one_of((char)mark, set);
}

static bool is_found_empty(int mark, const struct layout *layout)
{
    bool found = false;
    for (int i = 0; i < MOST_MARKS && layout->empty[i]; i++)
        found |= mark == layout->empty[i];
    return found;
}

/* In a list, queens may be numbered, so all digits but that of the empty squares are one mark. */
bool is_queen_mark(int mark, const struct layout *layout)
{
    return mark == 'Q' || mark == 'q' || mark == layout->queen ||
           (!layout->puzzle && is_among(layout->queen, DIGITS) && is_among(mark, DIGITS) &&
            !is_found_empty(mark, layout));
}

static bool is_known(int mark, const struct layout *layout)
{
    return is_among(mark, ". XxOo0" RULING) || is_queen_mark(mark, layout) ||
           is_found_empty(mark, layout);
}

/* Reads the squares of "|   | Q |   |", "|___|_Q_|___|" or ",Q,,", which may be blank. */
static bool read_boxes(struct scan *scan, const char *at, const char *end, char bar, bool open)
{
    size_t bars = 0;
    for (scan->count = 0;; bars++) {
        struct item box = {at, .value = ' ', .gap = (uint32_t)bar};
        for (; at < end && *at != bar; at += character_size(at)) {
            if (is_one_of(*at, " \"'[]") || (*at == '_' && box.value != ' '))
                continue;
            if (!is_among(box.value, " _") && (*at != box.value || !is_one_of(*at, "#*")))
                return false;
            box.value = mark_at(at);
        }
        bool outside = !bars || at >= end;
        scan->open_boxes |= outside && box.value != ' ';
        box.end = at;
        if (!outside || box.value != ' ' || open)
            scan_add(scan, box);
        if (at++ >= end)
            return bars >= FEWEST_QUEENS - 1;
    }
}

/* Returns what follows a square such as "12", "1.0" or "Q3" that separators set off; or NULL. */
static const char *read_numbered_square(const char *at, int *mark)
{
    int number;
    const char *digits = at + (*at == 'Q');
    const char *end = is_digit(*digits) ? read_integer(digits, &number) : NULL;
    size_t length = strspn(digits, DIGITS);
    if (!end || (*end && !is_one_of(*end, SEPARATORS)) || length >= FEWEST_QUEENS ||
        (length > 1 && *digits == '0'))
        return NULL;
    *mark = digits > at ? 'Q' : '0' + MIN(number, 9);
    return end;
}

/* Stops early at a mark that is not known, since most such lines are long lists of numbers. */
static bool read_marks(struct scan *scan, const char *at, const char *end,
                       const struct layout *layout)
{
    uint32_t gap = 1;
    bool quoted = false;
    for (scan->count = 0; at < end;) {
        struct item item = {at, at + character_size(at), mark_at(at), .gap = gap};
        bool blank_square =
            *at == ' ' && at > scan->line &&
            (quoted ? at[-1] == at[1] && is_one_of(at[1], "\"'") : at[-1] == '[' && at[1] == ']');
        if (is_one_of(*at, SEPARATORS) && !blank_square) {
            quoted ^= is_one_of(*at, "\"'");
            gap = is_one_of(*at, " \"'") ? MAX(gap, 1) : (uint32_t)extend_hash(MAX(gap, 1), *at);
            at++;
            continue;
        }
        const char *numbered = gap ? read_numbered_square(at, &item.value) : NULL;
        at = item.end = numbered ? numbered : item.end;
        bool fraction = !numbered && is_digit(*item.at) && *at == '.' && is_digit(at[1]);
        if (fraction || (!layout->any_marks && !is_known(item.value, layout)))
            return false;
        scan_add(scan, item);
        gap = 0;
    }
    return true;
}

/* The ranks are rows in the order in which they are written. Other fields of a FEN mean nothing. */
static bool read_fen(struct scan *scan, const struct layout *layout)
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
        is_letter(*end) || strchr(end, '/') || (at > scan->line && is_letter(at[-1])) ||
        MAX(count_numbers(scan->line, at), count_numbers(end, strchr(end, '\0'))) >= FEWEST_QUEENS)
        return false;
    for (size_t width = 0; at < end; width = *at == '/' ? 0 : width, at += *at == '/') {
        int run = 1;
        const char *next = is_digit(*at) ? read_digits(at, &run) : at + (*at != '/');
        for (; run && width <= ranks; run--)
            scan_add(scan, (struct item){at, at, is_letter(*at) ? 'Q' : '.', .gap = !width++,
                                         .used = true});
        at = next;
    }
    return scan->count;
}

/* Whether the marks that were read are rows, and not a word, numbers or a ruled line. */
static bool are_rows(struct scan *scan, const struct layout *layout)
{
    size_t digits = 0, numbered = 0, ruling = 0, queens = 0;
    scan->inner_gap = scan->count > 1 ? scan->items[1].gap : 0;
    for (size_t i = 0; i < scan->count; i++) {
        struct item *item = &scan->items[i];
        int mark = item->value;
        const char *at = item->at; /* "ok" and "SAT" are words, but "FTFF" is not */
        bool word = is_letter(at[0]) && is_letter(at[1]) && !is_known(at[1], layout) &&
                    (at[1] >= 'a' ||
                     (is_letter(at[2]) && at[0] != at[1] && at[1] != at[2] && at[0] != at[2]));
        if (!is_known(mark, layout) && (!layout->any_marks || is_among(mark, ":=") || word))
            return false;
        item->used = true;
        digits += is_among(mark, DIGITS);
        numbered += is_among(mark, "123456789") ||
                    (mark == 'Q' && is_digit(item->at[1]) && item->end > item->at + 1);
        ruling += is_among(mark, RULING) || (mark == ' ' && is_one_of((char)item->gap, ",;"));
        queens += is_queen_mark(mark, layout);
    }
    numbered += numbered >= SUSPICIOUS_RUN && digits > numbered; /* the 0 of "1-3-0-2" */
    if (scan->count < 2 || 2 * numbered > scan->count)
        return scan->count == 1 && !digits &&
               (queens || (layout->puzzle ? is_among(scan->items->value, ".xX#")
                                          : !ruling && !layout->any_marks));
    size_t width = list_length(scan, 0);
    bool full = layout->n < 0 || width == (size_t)layout->n;
    if (digits == scan->count)
        return layout->shape != SHAPE_COLUMNS &&
               (layout->any_marks || is_found_empty('0', layout)) && (scan->inner_gap || full) &&
               (width >= FEWEST_QUEENS || (layout->puzzle && scan->inner_gap));
    /* Such as the "-100 -101" of a SAT model. */
    if (numbered && !scan->inner_gap && width < scan->count && !strpbrk(scan->line, "\"'"))
        return false;
    /* Dashes and the like are a row without a queen only if they look just like the other rows. */
    int first = scan->items->value;
    return ruling < scan->count || queens || (layout->any_marks && layout->n < 0) ||
           ((full || (scan->inner_gap && !layout->puzzle)) && scan->inner_gap == layout->row_gap &&
            (is_found_empty(first, layout) ||
             (layout->puzzle && (!layout->empty[0] || is_among(first, "#*")))));
}

static bool read_rows(struct scan *scan, const char *at, const char *end,
                      const struct layout *layout)
{
    const char *bar = strpbrk(at, "|,;");
    bool boxes =
        bar && (*bar == '|' || (!strpbrk(at, ".0[") && strstr(at, *bar == ',' ? ",," : ";;")));
    return ((boxes && read_boxes(scan, at, end, *bar, *bar != '|' || layout->open_boxes)) ||
            read_marks(scan, at, end, layout)) &&
           are_rows(scan, layout);
}

int cut_row_label(const char *span[2], int side)
{
    const char *at = skip_any(span[0], " |"), *end = span[1];
    while (end > at && is_one_of(end[-1], " |"))
        end--;
    if (end - at < 2)
        return -1;
    const char *label = side ? end - 1 : at;
    while (label > at && is_digit(*label) && is_digit(label[-1]))
        label--;
    int number = *label | 0x20;
    const char *after = is_letter(*label) ? label + 1 : read_digits(label, &number);
    if (!after || (is_letter(*label) && !is_one_of(*(side ? label - 1 : after), " |,;")))
        return -1;
    span[side] = side ? label : after + is_one_of(*after, ",;");
    return number;
}

int ruler_length(const char *at)
{
    int count = 0;
    char first = *(at = skip_any(at, " ,;|\"#"));
    for (; *at; at = skip_any(at, " ,;|\""), count++) {
        int value = *at - '0', expected = count + (first == '1');
        const char *end = expected > 9 ? read_digits(at, &value) : at + 1;
        if (is_letter(first) ? (*at | 0x20) != 'a' + count : !end || value != expected)
            return 0;
        at = is_letter(first) ? at + 1 : end;
    }
    return count > 2 ? count : 0;
}

/* Tries the line without its row's number, then after a label, then between its outer brackets. */
bool scan_marks(struct scan *scan, const char *line, const struct layout *layout)
{
    *scan = (struct scan){line, scan->items, .capacity = scan->capacity};
    const char *end = line + strlen(line), *span[2] = {line, end};
    for (int side = 0; side < 2; side++)
        if (layout->labelled[side])
            cut_row_label(span, side);
    if (read_fen(scan, layout) || read_rows(scan, span[0], span[1], layout))
        return true;
    const char *label = strpbrk(line, ":="), *closing = strrchr(line, ']');
    const char *bodies[][2] = {{label ? label + 1 : NULL, end}, {strchr(line, '['), closing}};
    for (size_t i = 0; i < LENGTH_OF(bodies); i++) {
        const char *at = bodies[i][0], *stop = bodies[i][1];
        if (at && stop && at < stop && !strchr(stop, 'Q') &&
            count_numbers(line, at) + count_numbers(stop, end) < SUSPICIOUS_RUN &&
            read_rows(scan, at, stop, layout) &&
            (list_length(scan, 0) >= FEWEST_QUEENS || scan->items->value == 'Q'))
            return true;
    }
    return false;
}
