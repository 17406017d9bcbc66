/* The forms that give numbers or named squares. What tells them from text, and pairs from columns,
 * is how the gaps between the items repeat. */
#include "readers/form.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_RUN = 3, MOST_DIGITS = 10, LONGEST_DATE = 12, TIME_DIGITS = 6 };

uint64_t hash_of_letters(const char *at, const char *end)
{
    uint64_t hash = 0;
    for (; at < end; at++)
        if (is_word_character(*at))
            hash = (hash + (unsigned char)*at) * 0x100000001b3;
    return hash;
}

static uint64_t extend_label(uint64_t label, char character)
{
    return is_one_of(character, " \"'([{#" DIGITS)
               ? label
               : (label + (unsigned char)(character | 0x20)) * 0x100000001b3;
}

uint64_t label_before(const char *line, const char *end)
{
    uint64_t label = 0, keyed = 0;
    for (; line < end; line++) {
        label = extend_label(label, *line);
        keyed = is_one_of(*line, ":=") ? label : keyed;
    }
    return keyed ? keyed : label;
}

const char *skip_label(const char *line, uint64_t label)
{
    for (uint64_t start = 0; label && *line; line++)
        if ((start = extend_label(start, *line)) == label)
            return line + 1;
    return NULL;
}

/* A date or a time of day, which has three parts. */
static bool is_date(const char *line, const char *at, const char *end)
{
    char separator = *end;
    int parts = 1;
    for (; is_one_of(separator, "-/:") && *end == separator && is_digit(end[1]) && parts < 4;
         parts++)
        end = skip_any(end + 1, DIGITS);
    return parts == 3 && (at < line + 2 || at[-1] != separator || !is_digit(at[-2]));
}

/* The end of a word such as "12:0;0:01", or NULL. Even with a slip, a date or a time is short and
 * has more digits than a board of so few numbers. Alone after a label, one colon is enough. */
static const char *skip_mistyped_date(const char *at, const char *end, bool labelled)
{
    int digits = 0, numbers = 0, colons = 0, dashes = 0;
    for (int length = 0; at < end && *at != ' '; at++) {
        if (length++ == LONGEST_DATE)
            return NULL;
        digits += is_digit(*at);
        numbers += is_digit(*at) && !is_digit(at[1]);
        colons += *at == ':';
        dashes += is_one_of(*at, "-/");
    }
    bool time = colons + (labelled && at == end) > 1 && digits > MAX(numbers, FEWEST_QUEENS - 1);
    return time || (dashes && numbers > 2 && digits > MAX(numbers + 2, TIME_DIGITS)) ? at : NULL;
}

/* Returns what follows the item at `at`, or NULL. */
static const char *read_item(const char *line, const char *at, struct item *item)
{
    bool glued = at > line && (is_word_character(at[-1]) || is_one_of(at[-1], DIGITS ")"));
    struct square square;
    const char *end = glued ? NULL : read_algebraic(at, &square);
    if (end && !is_one_of(*skip_any(end, " \"'"), "=:") && !is_one_of(*end, "(_") &&
        !(*end == '.' && is_digit(end[1]))) {
        item->square = true;
        item->row = square.row;
        item->value = square.column;
        return end;
    }
    if (!is_digit(at[!glued && is_one_of(*at, "+-")]) ||
        (at[0] == '-' && at > line && at[-1] == '-'))
        return NULL;
    end = read_integer(at, &item->value);
    if (end)
        return is_date(line, at, end) || (glued && *end == '(') ? NULL : end;
    end = read_digits(at, &item->value); /* the 0 of "r0c1" */
    return end && is_letter(*end) && is_digit(end[1]) ? end : NULL;
}

void find_items(struct scan *scan)
{
    struct item item = {0};
    uint64_t last_word = 0;
    scan->count = scan->words = scan->repeats = scan->letters = 0;
    scan->remark = scan->field_follows = scan->word_follows = false;
    for (const char *at = scan->line, *end; at < scan->end; at = end) {
        bool figure = scan->words && is_digit(*at) && at[-1] == ' ' &&
                      !is_date(scan->line, at, skip_any(at, DIGITS));
        const char *date = figure ? skip_mistyped_date(at, scan->end, item.keyed) : NULL;
        if (!date && (item.end = end = read_item(scan->line, at, &item))) {
            item.at = at;
            scan_add(scan, item);
            item = (struct item){0};
            last_word = 0;
            continue;
        }
        for (end = at + 1; is_word_character(*at) && is_word_character(*end);)
            end++;
        while (is_digit(*at) && is_one_of(*end, DIGITS ".:/-"))
            end++;
        uint64_t word = hash_of_letters(at, end);
        end = date ? date : end;
        scan->words += word && (end > at + 1 || !is_digit(*end));
        scan->repeats += word && word == last_word;
        scan->letters = word ? scan->letters * 31 + word : scan->letters;
        last_word = word ? word : is_one_of(*at, " ,;|'\"[]") ? last_word : 0;
        item.worded |= !is_one_of(*at, " ,;|\"'()[]{}");
        item.keyed |= is_one_of(*at, ":=");
        item.bracketed |= is_one_of(*at, "()[]{}");
        item.opened |= *at == '[';
        /* Outer brackets are left out, so that one board follows another like any pair. */
        if (!is_one_of(*at, " \"'[]{}"))
            item.gap = item.gap * 31 + (uint32_t)word + (unsigned char)*at;
    }
    scan->odd_tail = item.worded;
}

bool counts_up(const struct scan *scan)
{
    const struct item *items = scan->items;
    for (size_t i = 0; i < scan->count; i++)
        if (items[i].square ? items[i].value != items->value || items[i].row - items->row != (int)i
                            : items[i].value - items->value != (int)i)
            return false;
    return scan->count > 1 &&
           (items->square ? items->row <= 0 : !items->value || items->value == 1);
}

bool has_unclear_remark(const struct scan *scan, int n)
{
    const struct item *items = scan->items;
    size_t last = 0;
    int least = scan->count ? items->value : 0, most = least;
    for (; last + 1 < scan->count && !items[last + 1].worded && !items[last].square &&
           !items[last + 1].bracketed;
         last++) {
        least = MIN(least, items[last].value);
        most = MAX(most, items[last].value);
    }
    if (last < FEWEST_QUEENS || *items[last].end != ' ' || !is_letter(items[last].end[1]) ||
        !is_letter(items[last].end[2]) || items->worded)
        return false;
    int number = items[last].value;
    bool completes = number == most + 1 || (!number && least == 1);
    return (least == 0 || least == 1) && most - least == (int)last - 1 &&
           (n == (int)last || !completes);
}

size_t count_patterned(const struct scan *scan, bool beside_board)
{
    size_t patterned = 0;
    for (size_t i = 2; i < scan->count; i++) {
        const struct item *item = &scan->items[i];
        /* Solvers list their variables: "q[0] q[1] q[2]", or "row(1) row(2)" with the queens. */
        bool names = item->worded && abs(item->value - item[-1].value) == 1 &&
                     (beside_board || item->opened || is_letter(item->at[-1]));
        if (!names && !item->used && !item[-1].used && !item[-2].used)
            patterned += item->worded ? item->gap == item[-1].gap || item->gap == item[-2].gap
                                      : !item[-1].worded;
    }
    return patterned;
}

static void use(struct scan *scan, size_t first, size_t end)
{
    for (size_t i = 0; first + i < end; i++)
        scan->items[first + i].used = true;
}

/* Drops the other items, unless they may be a board too or what follows may be part of this one. */
static bool keep_used(struct scan *scan, const struct layout *layout)
{
    size_t kept = 0, last = 0;
    for (size_t i = 0; i < scan->count; i++)
        if (scan->items[i].used)
            last = i + 1;
    const char *tail = skip_any(last ? scan->items[last - 1].end : "", " \"'.");
    const char *text = skip_any(tail, " ,;|\"'.");
    scan->word_follows = is_word_character(text[0]) && is_word_character(text[1]);
    scan->field_follows = is_word_character(*text) || is_one_of(*tail, ",;");
    scan->remark = *text && !is_one_of(*text, ")]}(#/<%$") && !(text > tail && scan->word_follows);
    bool whole = last && !count_patterned(scan, true) && (!scan->remark || layout->remarks);
    for (size_t i = 0; i < scan->count; i++) {
        if (whole && scan->items[i].used)
            scan->items[kept++] = scan->items[i];
        scan->items[i].used = false;
    }
    scan->count = whole ? kept : scan->count;
    return whole;
}

bool read_queen(struct scan *scan, const struct layout *layout)
{
    if (!scan->count || scan->letters + scan->count != layout->queen_line)
        return false;
    size_t count = scan->count == 1 || scan->items[scan->count - 1].square ? 1 : 2;
    memmove(scan->items, scan->items + scan->count - count, count * sizeof *scan->items);
    scan->count = count;
    return true;
}

/* The longest stretch of numbers whose gaps repeat with this period, and in no shorter one. */
static size_t find_period(const struct scan *scan, size_t period, size_t *first)
{
    const struct item *items = scan->items;
    size_t longest = 0;
    for (size_t start = 0, end; start + period < scan->count; start = end - period) {
        for (end = start + period + 1;
             end < scan->count && items[end].gap == items[end - period].gap;)
            end++;
        const struct item *one = &items[start + 1], *other = &items[MIN(start + 2, end - 1)];
        bool differ = one->gap != other->gap || one->bracketed != other->bracketed;
        bool plain = !one->worded && !other->worded;
        if (end - start > longest && !one->square && (period == 1 ? !plain : differ) &&
            !(plain &&
              (one->bracketed || other->bracketed || end - start < 2 * (size_t)FEWEST_QUEENS))) {
            longest = end - start;
            *first = start;
        }
    }
    return longest;
}

/* Pairs in brackets and nothing else are FORM_NUMBERS: a list of two is taken as a queen. */
bool read_pairs(struct scan *scan, const struct layout *layout)
{
    size_t first = 0, length = find_period(scan, 2, &first);
    const struct item *items = scan->items;
    if (length % 2 && items[first + 1].bracketed && !items[first + 2].bracketed &&
        !items[first + 1].keyed) {
        first++; /* the 4 of "row(4) queen(1,2) queen(2,4) ..." */
        length--;
    }
    /* Among boards of pairs, fewer than three are a board cut short or the rest of a long one. */
    bool few = (layout->form == FORM_PAIRS || layout->n == 1) && scan->count >= 2 &&
               scan->count <= 4 && !scan->odd_tail &&
               MAX(items->value, items[scan->count - 1].value) <= layout->n &&
               (length == scan->count ||
                (scan->count == 2 && items[0].worded && items[0].bracketed && !items[1].worded));
    length = few ? scan->count : length;
    if (length % 2 || (length < 2 * (size_t)SHORTEST_RUN && !few) || layout->shape == SHAPE_COLUMNS)
        return false;
    use(scan, first, first + length);
    return keep_used(scan, layout);
}

bool read_joined(struct scan *scan, const struct layout *layout)
{
    size_t first = 0, length = find_period(scan, 1, &first);
    if (length < FEWEST_QUEENS || (layout->form != FORM_JOINED && layout->form != FORM_TEXT))
        return false;
    for (size_t i = 1; i < scan->count; i++)
        if (!scan->items[i].worded && !scan->items[i - 1].worded)
            return false;
    use(scan, first, first + length);
    return keep_used(scan, layout);
}

static bool has_label_of_boards(const struct scan *scan, const struct item *item,
                                const struct layout *layout)
{
    return layout->label && item->keyed && label_before(scan->line, item->at) == layout->label;
}

bool read_digit_string(struct scan *scan, const struct layout *layout)
{
    if (!scan->count || scan->count > 2 || scan->odd_tail || scan->in_bracket)
        return false;
    struct item item = scan->items[scan->count - 1];
    int length = (int)MIN(item.end - item.at, MOST_DIGITS + 1);
    bool fits = layout->n < 0 || length == layout->n;
    for (const char *at = item.at; scan->words && at < item.end; at++)
        fits &= item.keyed && *at - '0' <= length;
    /* "Solution 2: 3142" is a board, but "nodes: 3142" only where boards are written so. */
    fits &= !scan->words || scan->count == 2 || layout->form == FORM_DIGITS ||
            layout->form == FORM_TEXT || strstr(scan->line, "olution:");
    if (length < FEWEST_QUEENS || length > MOST_DIGITS || skip_any(item.at, DIGITS) != item.end ||
        item.opened || !(fits || has_label_of_boards(scan, &item, layout)))
        return false;
    scan->count = 0;
    for (const char *at = item.at; at < item.end; at++)
        scan_add(scan, (struct item){at, at + 1, .value = *at - '0', .keyed = item.keyed});
    return true;
}

/* Whether the first of a run numbers the board, as in "#7 1 3 0 2" or "Solution 7 [1, 3, 0, 2]". */
static bool is_index(const struct scan *scan, const struct item *item)
{
    if (item->at > scan->line && (is_word_character(item->at[-1]) || item->at[-1] == '#'))
        return !item->square;
    return item[1].bracketed && !item->opened && !scan->in_bracket;
}

static bool starts_list(const struct scan *scan, const struct item *item)
{
    const char *at = item->at;
    while (at > scan->line && is_one_of(at[-1], " \"'({"))
        at--;
    return at > scan->line && at[-1] == '[' && (at - 1 == scan->line || at[-2] != '#');
}

/* Runs with only separators and brackets between their items. */
static bool read_runs(struct scan *scan, const struct layout *layout, bool squares)
{
    for (size_t first = 0, end; first < scan->count; first = end) {
        const struct item *item = &scan->items[first];
        for (end = first + 1; end < scan->count && !scan->items[end].worded &&
                              scan->items[end].square == item->square;)
            end++;
        bool to_the_end = end == scan->count && !scan->odd_tail;
        bool bare = !first && to_the_end &&
                    (!item->worded || (*scan->line == 'v' && item->at == scan->line + 2));
        /* The one queen of N=1, as in "1: 0" or "Solution 1: (0)". */
        bool only = layout->n == 1 && item->keyed && (item->value == 0 || item->value == 1) &&
                    (is_one_of(item->at[-1], "({") || (!scan->words && item->at[-1] == ' '));
        bool labelled =
            to_the_end && (only || has_label_of_boards(scan, item, layout) ||
                           (starts_list(scan, item) && (layout->n <= 1 || !strchr(item->at, ']'))));
        if (item->square == squares && (end - first >= SHORTEST_RUN || bare || labelled))
            use(scan, first + (end - first >= SHORTEST_RUN && is_index(scan, item)), end);
    }
    return keep_used(scan, layout);
}

bool read_squares(struct scan *scan, const struct layout *layout)
{
    return read_runs(scan, layout, true);
}

bool read_numbers(struct scan *scan, const struct layout *layout)
{
    return read_runs(scan, layout, false);
}
