#include "readers/prose.h"

#include "formats/notation.h"
#include "system/alloc.h"
#include "system/number.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum phrase {
    TOTAL,
    NONE,
    FAILURE,
    FAMILIAR,
    RUN,
    NUMBERED,
    PLACE,
    TITLE,
    FIRST,
    SPELT,
    ENGLISH,
    PHRASES
};

enum { LONGEST_FIGURE = 12 };

#define WORD "(^|[^a-z])"
#define ABOUT_RUN "count|done|elapsed|end|export|finish|generat|note|page|search|source|time|total"

/* None of these decides what a board is. */
static const char *const phrases[PHRASES] = {
    [TOTAL] = "[0-9]+ +([a-z]+ +)?(solution|board)s([^a-z]|$)|(found |: |^)1 (solution|board)|"
              "(solutions|boards|^ *models|^[ \"]*total|^[ \"]*count)( found| are| is)*[\" "
              ":=,;]+[0-9]+\\+?[ ,;.]*$",
    [NONE] = WORD "(no (valid |possible )?(solution|board)|unsat(isfiable)?([^:a-z]|$)|infeasible|"
                  "impossible|not (exist|possible|solvable)|unsolvable)|^(false|no)\\.?$|无解",
    [FAILURE] = "(error|exception|" WORD "(fault|abort(ed)?|killed|cancelled|traceback))([^a-z]|$)|"
                "(^|: )terminated$|^(none|null|nil|nan|undefined)[ ,]*$",
    [FAMILIAR] = WORD
    "(answer|board|case|col|found|queen|result|row|sat|size|sol|true|yes|" ABOUT_RUN ")|解",
    [RUN] = "^(" ABOUT_RUN ")",
    [NUMBERED] =
        "^[ \"]*(#|board|id|index|no\\.?|solution)?\"?([,;][ \"]*[a-z][^,;]*){4}|^,0,1,2,3",
    [PLACE] = "^[^a-z]*$|" WORD "(queen|row|col|[qx][^a-z])",
    [TITLE] = "^[^a-z0-9]*((solution|answer|board) *(no|number)?[ .:#]*|第)[0-9]+[^a-z0-9]*$",
    [FIRST] = "^[^a-z]*(solution|answer|board)[^a-z]*[:=]|^[^:=0-9]*1 ?[-:.)=] ",
    [ENGLISH] = "^(all|and|are|been|by|for|from|in|is|it|not|of|on|that|the|this|was|were|with)$",
    [SPELT] = WORD "((zero|one|two|three|four|five|six|seven|eight|nine|ten|[0-9])([-,; ]+|$)){4}",
};

/* Where the phrase starts in the line, or NULL. Only the start of a long line is searched. */
static const char *find(enum phrase phrase, const char *line)
{
    static regex_t expressions[PHRASES];
    static bool compiled[PHRASES];
    if (!compiled[phrase])
        alloc_require(!regcomp(&expressions[phrase], phrases[phrase], REG_EXTENDED | REG_ICASE));
    compiled[phrase] = true;
    char start[256] = {0};
    regmatch_t match;
    memcpy(start, line, strnlen(line, sizeof start - 1));
    return regexec(&expressions[phrase], start, 1, &match, 0) ? NULL : line + match.rm_so;
}

bool prose_heads_numbered_table(const char *line)
{
    return find(NUMBERED, line);
}

bool prose_places_queen(const char *line)
{
    return find(PLACE, line) && !find(TOTAL, line) && !strstr(line, "ank");
}

int prose_row_width(const char *line)
{
    const char *kinds[2] = {NULL, NULL};
    int marks = 0, bars = 0, boxes = 0;
    for (const char *at = line; *at; at += character_size(at)) {
        bars += *at == '|';
        boxes += *at == '[';
        if (is_one_of(*at, " ,;|()[]{}\"'"))
            continue;
        const char **kind = &kinds[marks++ && strncmp(at, kinds[0], character_size(at)) != 0];
        if (*kind && strncmp(at, *kind, character_size(at)) != 0)
            return 0;
        *kind = at;
    }
    return marks ? marks : MAX(bars, boxes);
}

bool prose_is_alphabet(const char *at)
{
    char letter = 'a';
    for (; (*(at = skip_any(at, " ,;|\"")) | 0x20) == letter; at++)
        letter++;
    return !*at && letter > 'b';
}

/* A queen beside an empty square. */
static bool has_drawn_queen(const char *line)
{
    for (const char *at = line; (at = strchr(at, 'Q')); at++) {
        const char *before = at > line ? at - 1 : " ", *after = skip_any(at + 1, " |,'\"");
        if (!is_letter(at[1]) && !is_digit(at[1]) &&
            (is_one_of(*before, ".*-#_") || (is_one_of(*after, ".*-#") && !is_letter(*before))))
            return true;
    }
    return false;
}

/* Lines without a word, such as ". K . ." or, among strings of digits, "241x". */
static bool is_spoilt_string(const char *line, const struct layout *layout)
{
    size_t digits = 0, others = 0;
    if (layout->form == FORM_DIGITS && (int)strspn(line, DIGITS) >= layout->n)
        return true;
    for (const char *at = line; *at; at++) {
        if ((unsigned char)*at >= 0x80 || *at == '=' || (is_letter(at[0]) && is_letter(at[1])))
            return false;
        digits += is_digit(*at);
        others += !is_one_of(*at, " :" DIGITS);
    }
    return digits ? (layout->form == FORM_DIGITS && digits > 2 && others == 1) ||
                        (digits > LONGEST_FIGURE && !strchr(line, ':'))
                  : others >= FEWEST_QUEENS && strpbrk(line, ".*-#_");
}

static bool may_hold_board(const struct scan *scan, const struct layout *layout)
{
    size_t small = 0, n = (size_t)MAX(layout->n, FEWEST_QUEENS);
    for (size_t i = 0; i < scan->count; i++)
        small += (size_t)scan->items[i].value <= n;
    bool starts_with_numbers = scan->count > 1 && !scan->items[0].worded && !scan->items[1].worded;
    bool sentence = scan->words >= scan->count && !(small == n && scan->count == n);
    bool patterned = small > 1 && count_patterned(scan, false) > sentence;
    bool mostly_numbers = (small > 2 && small > scan->words) || small >= 2 * n;
    bool placeholders = scan->repeats && 2 * scan->repeats + scan->count >= FEWEST_QUEENS;
    return starts_with_numbers || patterned || mostly_numbers || placeholders ||
           has_drawn_queen(scan->line) || is_spoilt_string(scan->line, layout);
}

/* A line with the label of the boards is a board, or with nothing more the title of one. Where
 * only a blank ends the label, as in "queens 1 3 0 2", a board has a word for each queen. */
static enum prose_kind kind_by_label(const char *line, uint64_t label, int n)
{
    const char *rest = skip_label(line, label);
    if (!rest || (is_one_of(*rest, DIGITS) && is_digit(*line)))
        return PROSE_REMARK;
    if (!*skip_any(rest, " [#:.-=*" DIGITS))
        return strpbrk(line, DIGITS) ? PROSE_TITLE : PROSE_REMARK;
    int words = 0;
    for (const char *at = rest; *at; at++)
        words += is_letter(at[0]) && !is_letter(at[1]);
    bool set_off = !is_letter(rest[-1]) || *skip_any(rest, " #" DIGITS) == ':';
    return set_off || (!is_letter(*rest) && words == n) ? PROSE_BROKEN_BOARD : PROSE_REMARK;
}

/* As in "[a, b, c, d]" or ",,,,lost". */
static bool has_fields_of_board(const struct scan *scan, int n)
{
    size_t fields = 1;
    for (const char *at = scan->line; *at; at++)
        fields += is_one_of(*at, ",;");
    return fields >= (size_t)MAX(n, FEWEST_QUEENS) && scan->words + scan->count <= fields + 1;
}

/* As "bdac" or, among strings of digits, "2213" or a board with one slip, such as "24x13". */
static bool names_columns(const char *at, const char *end, const struct layout *layout, bool digits)
{
    int n = layout->n, length = (int)MIN(end - at, n + 2), named = 0;
    uint64_t columns = 0;
    for (int i = 0; i < length && (digits || is_letter(at[i])); i++) {
        int column = digits ? at[i] - '0' - layout->base : (at[i] | 0x20) - 'a';
        named += column >= 0 && column < n;
        columns |= column >= 0 && column < MIN(n, 26) ? 1U << column : 0;
    }
    bool slip = digits && abs(length - n) <= 1 && __builtin_popcountll(columns) >= n - 1;
    return length >= FEWEST_QUEENS && (slip || (named == n && length == n));
}

bool prose_has_two_digit_boards(const char *line, const struct layout *layout)
{
    int boards = 0;
    for (const char *end = line; (line = strpbrk(end, DIGITS));)
        boards += names_columns(line, end = skip_any(line, DIGITS), layout, true);
    return boards > 1;
}

/* N unknown words or small numbers in a row, or N words after one more as their label, may be the
 * columns in some language, and N letters surely are. So may N values with a letter as their name.
 * What follows a word about the run, such as "Time", is a remark, and so are a heading's words. */
static enum prose_kind kind_by_words(const struct scan *scan, const struct layout *layout,
                                     bool heading)
{
    size_t n = (size_t)layout->n, run = 0, letters = 0, mixed = 0, values = 0;
    for (const char *at = scan->line, *end;; at = end + (end == at)) {
        end = at = skip_any(at, "- ,;|\"'()[]/>");
        while (is_word_character(*end) || is_digit(*end))
            end++;
        struct short_text word = excerpt_of(at, (size_t)(end - at));
        values += end == at + 1 && is_letter(*at) && is_one_of(*skip_any(end, " "), ":=");
        if ((layout->form == FORM_DIGITS && names_columns(at, end, layout, true)) ||
            (!heading &&
             (names_columns(at, end, layout, false) || (values == n && scan->count == n))))
            return PROSE_UNCLEAR;
        int number;
        bool last = !*at || (end > at && find(RUN, word.text));
        bool value = !heading && end > at && !is_one_of(*end, ":=");
        if (value && !strpbrk(word.text, DIGITS) && !find(FAMILIAR, word.text) &&
            !find(ENGLISH, word.text)) {
            run++;
            letters += end == at + 1;
        } else if (run == n || run == n + 1 || (last && mixed + run == n)) {
            return letters >= n ? PROSE_BROKEN_BOARD : PROSE_UNCLEAR;
        } else if (last) {
            return PROSE_REMARK;
        } else {
            bool small = value && read_integer(at, &number) == end && number <= layout->n;
            mixed = small ? mixed + run + 1 : 0; /* words and numbers before the run */
            run = letters = 0;
        }
    }
}

/* As against the digits inside a name, such as "[I@1b6d3586". */
static bool has_figure(const char *line)
{
    const char *digit = strpbrk(line, DIGITS);
    while (digit && digit > line && (is_letter(digit[-1]) || is_one_of(digit[-1], "@" DIGITS)))
        digit = strpbrk(digit + 1, DIGITS);
    return digit;
}

enum prose_kind prose_kind_of(struct prose *prose, const struct scan *scan,
                              const struct layout *layout, bool after_board)
{
    const char *line = skip_any(scan->line, " ");
    bool comment = is_one_of(*line, "#%$`<") || (line[0] == '/' && line[1] == '/');
    if (after_board && (strcmp(line, "()") == 0 || strcmp(line, "{}") == 0))
        return PROSE_BROKEN_BOARD;
    if (!*skip_any(line, " ,;|\"'()[]{}.*-_+#~`=:/\\<>%^") || prose_is_alphabet(line))
        return PROSE_BLANK;
    if ((!scan->words && !comment && !strpbrk(line, ":=")) || (!scan->words && scan->count > 1) ||
        may_hold_board(scan, layout))
        return PROSE_BROKEN_BOARD;
    if (!after_board && scan->count == 1 && find(TITLE, line)) {
        prose->title = label_before(line, scan->items->at);
        prose->title_letters = scan->letters;
    }
    if (prose->title && scan->count == 1 && scan->letters == prose->title_letters) {
        bool again = after_board && scan->items->value == prose->title_number;
        prose->title_number = scan->items->value;
        return again ? PROSE_REMARK : PROSE_TITLE;
    }
    enum prose_kind kind = kind_by_label(line, layout->label, layout->n);
    if (kind == PROSE_REMARK)
        kind = kind_by_label(line, prose->label, layout->n);
    bool seen = false;
    for (size_t i = 0; i < MIN(prose->remark_count, REMARKS_KEPT); i++)
        seen |= prose->remarks[i] == scan->letters;
    if (seen && kind == PROSE_REMARK)
        return PROSE_REMARK;
    const char *total = scan->count ? find(TOTAL, line) : NULL;
    if (total && skip_whole(total + strcspn(total, DIGITS), &prose->total))
        return PROSE_TOTAL;
    if (kind != PROSE_REMARK)
        return kind;
    if ((scan->words >= scan->count && find(SPELT, line)) ||
        (after_board && !comment && has_fields_of_board(scan, layout->n)))
        return PROSE_BROKEN_BOARD;
    if (find(NONE, line))
        return PROSE_NO_SOLUTION;
    if (after_board && !comment && find(FAILURE, line) &&
        !(scan->count == 1 && !scan->items->value))
        return PROSE_BROKEN_BOARD;
    if (scan->count && scan->items->value != prose->title_number &&
        kind_by_label(line, prose->title, layout->n) == PROSE_BROKEN_BOARD)
        return PROSE_TITLE;
    if (!comment && layout->n >= FEWEST_QUEENS &&
        (kind = kind_by_words(scan, layout, !after_board && !find(FIRST, line))) != PROSE_REMARK)
        return kind;
    if (after_board && !comment && !strpbrk(line, ":=") && !has_figure(line) &&
        !find(FAMILIAR, line))
        return PROSE_STRAY;
    prose->remarks[prose->remark_count++ % REMARKS_KEPT] = scan->letters;
    return PROSE_REMARK;
}
