/* The forms that give numbers or named squares. What tells them from text, and pairs from columns,
 * is how the gaps between the items repeat. */
#include "readers/form.h"

#include "formats/notation.h"

#include <string.h>

enum { MOST_DIGITS = 10, GAPS_COUNTED = 16 };

/* A date or a time of day, which has three parts. */
static bool is_date(const char *line, const char *at, const char *end)
{
    char separator = *end;
    int parts = 1;
    for (; is_one_of(separator, "-/:") && *end == separator && is_digit(end[1]) && parts < 4;
         parts++)
        end = skip_any(end + 1, DIGITS);
    return parts == 3 && (separator == ':' || end - at > (int)strlen("3-1-4")) &&
           (at < line + 2 || at[-1] != separator || !is_digit(at[-2]));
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
    if (end) /* the 64 of "int64(" is part of a name */
        return is_date(line, at, end) || (glued && *end == '(') ? NULL : end;
    end = read_digits(at, &item->value); /* the 0 of "r0c1" */
    return end && is_letter(*end) && is_digit(end[1]) ? end : NULL;
}

static void find_items(struct scan *scan)
{
    struct item item = {0};
    for (const char *at = scan->line, *end; *at; at = end) {
        if ((item.end = end = read_item(scan->line, at, &item))) {
            item.at = at;
            item.gap += scan->count && item.square != scan->items[scan->count - 1].square;
            scan_add(scan, item);
            bool index = at > scan->line && at[-1] == '#'; /* as in "#7 1 3 0 2" */
            item = (struct item){.gap = index, .worded = index};
            continue;
        }
        for (end = at + 1; is_word_character(*at) && is_word_character(*end);)
            end++;
        while (is_digit(*at) && is_one_of(*end, DIGITS ".:/-"))
            end++;
        scan->words += is_word_character(*at) || (is_digit(*at) && !scan->words &&
                                                  is_date(scan->line, at, skip_any(at, DIGITS)));
        item.worded |= !is_one_of(*at, SEPARATORS);
        item.keyed |= is_one_of(*at, ":=");
        for (; at < end && !is_one_of(*at, " \"'"); at++) {
            item.gap = (uint32_t)extend_hash(item.gap, *at);
            scan->letters = is_digit(*at) ? scan->letters : extend_hash(scan->letters, *at);
        }
    }
    scan->worded_end = item.worded;
}

size_t count_patterned(const struct scan *scan)
{
    size_t patterned = 0;
    for (size_t i = 2; i < scan->count; i++) {
        const struct item *item = &scan->items[i];
        /* Solvers list their variables: "q[0] q[1] q[2]", or "row(1) row(2)". */
        bool names = item->gap == item[-1].gap && item->value == item[-1].value + 1;
        if (!item->used && !item[-1].used && !item[-2].used)
            patterned += item->worded
                             ? !names && (item->gap == item[-1].gap || item->gap == item[-2].gap)
                             : !item[-1].worded || (i > 2 && item->gap == item[-2].gap);
    }
    return patterned;
}

/* Of two that are as common, the later one wins, since labels come first. */
static uint32_t commonest_gap(const struct scan *scan)
{
    uint32_t gaps[GAPS_COUNTED] = {0};
    size_t counts[GAPS_COUNTED] = {0}, best = 0;
    for (size_t i = 1; i < scan->count; i++) {
        size_t slot = 0;
        while (slot < GAPS_COUNTED - 1 && counts[slot] && gaps[slot] != scan->items[i].gap)
            slot++;
        counts[slot] = gaps[slot] == scan->items[i].gap ? counts[slot] + 1 : 1;
        gaps[slot] = scan->items[i].gap;
        best = counts[slot] >= counts[best] ? slot : best;
    }
    return gaps[best];
}

/* Uses every list, and every single item that stands among lists as if it were one cut short.
 * True if a list is so long that it cannot be part of a sentence. */
static bool use_lists(struct scan *scan)
{
    bool long_list = false;
    size_t length = 0;
    for (size_t i = 0; i < scan->count; i++) {
        struct item *item = &scan->items[i];
        bool last = i + 1 == scan->count, joined = i && item->gap == scan->inner_gap;
        bool bare = !item->worded && !(last ? scan->worded_end : item[1].worded);
        bool name = joined && item->value == item[-1].value + 1 &&
                    (is_letter(item->at[-1]) || is_one_of(item->at[-1], "[_"));
        item->used = joined || (!last && item[1].gap == scan->inner_gap) ||
                     (bare && (i ? item[-1].used : last || *skip_any(scan->line, " ") == '[')) ||
                     (i > 2 && item[-3].used && item->gap == item[-2].gap);
        length = joined && !name ? length + 1 : 1;
        long_list |= length >= (item->worded ? FEWEST_QUEENS : SUSPICIOUS_RUN);
    }
    return long_list;
}

/* A word and a comma before the board count as a word after it.  */
static enum tail tail_of(const struct scan *scan)
{
    const struct item *last = &scan->items[scan->count - 1];
    while (!last->used)
        last--;
    const char *tail = skip_any(last->end, " \"'."), *text = skip_any(tail, " ,;|\"'.");
    const char *before = scan->items->at - (scan->items->at > scan->line);
    if (scan->items->used && scan->items->worded && is_one_of(*before, ",;"))
        return TAIL_WORD;
    if (!*text || is_one_of(*text, ")]}(#/<%$"))
        return is_one_of(*tail, ",;") ? TAIL_COMMA : TAIL_NONE;
    if (is_one_of(*tail, ",;") && is_letter(*text))
        return text[-1] != '"' && strchr(text, *tail) && !strchr(text, ']') ? TAIL_FIELDS
                                                                            : TAIL_WORD;
    return is_word_character(text[0]) && is_word_character(text[1]) ? TAIL_WORD : TAIL_JUNK;
}

/* "3142" is a board where it has N digits. So is "Solution 2: 3142", but not "nodes: 3142", unless
 * the boards are written so. */
static bool split_digits(struct scan *scan, const struct layout *layout)
{
    struct item item = scan->items[scan->count - 1];
    int length = (int)MIN(item.end - item.at, MOST_DIGITS + 1);
    bool fits = scan->count <= 2 && !scan->worded_end && skip_any(item.at, DIGITS) == item.end &&
                length >= FEWEST_QUEENS && length <= MOST_DIGITS &&
                (layout->n < 0 || length == layout->n);
    for (const char *at = item.at; fits && layout->n < 0 && at < item.end; at++)
        fits = *at - '0' <= length;
    bool indexed = scan->count == 2 && scan->items->end - scan->items->at < length;
    bool usual = scan->count == 1 && (layout->form == FORM_DIGITS || layout->form == FORM_TEXT);
    if (!fits || ((scan->words || scan->count > 1) && !(item.keyed && (indexed || usual))))
        return false;
    scan->count = scan->inner_gap = 0;
    for (const char *at = item.at; at < item.end; at++)
        scan_add(scan, (struct item){at, at + 1, *at - '0', .used = true});
    return true;
}

enum form scan_last_queen(struct scan *scan)
{
    struct item *last = &scan->items[scan->count - 1];
    if (!last->square && (scan->count < 2 || last[-1].square))
        return FORM_TEXT;
    scan->inner_gap = last->gap;
    last->used = last[last->square ? 0 : -1].used = true;
    return FORM_NUMBERS;
}

enum form scan_numbers(struct scan *scan, const char *line, const struct layout *layout)
{
    *scan = (struct scan){line, scan->items, .capacity = scan->capacity};
    find_items(scan);
    if (!scan->count)
        return FORM_TEXT;
    if (split_digits(scan, layout))
        return FORM_DIGITS;
    scan->inner_gap = commonest_gap(scan);
    struct item *last = &scan->items[scan->count - 1];
    bool pairs = count_patterned(scan) >= SUSPICIOUS_RUN, bare = !scan->worded_end;
    for (size_t i = 0; i < scan->count; i++)
        bare &= !scan->items[i].worded;
    if (use_lists(scan) || pairs || bare) {
        scan->tail = tail_of(scan);
        if (!count_patterned(scan) && scan->tail != TAIL_JUNK)
            return FORM_NUMBERS;
    }
    for (size_t i = 0; i < scan->count; i++)
        scan->items[i].used = false;
    scan->tail = TAIL_NONE;
    if (scan->worded_end)
        return FORM_TEXT;
    if (scan->count == 2 && !scan->words && layout->form != FORM_DIGITS)
        return scan_last_queen(scan);
    /* The one queen of N=1, as in "Solution 1: [0]". */
    last->used = layout->n <= 1 && last->keyed && is_one_of(last->at[-1], "[({");
    return last->used ? FORM_NUMBERS : FORM_TEXT;
}
