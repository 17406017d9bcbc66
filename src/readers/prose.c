#include "readers/prose.h"

#include "formats/notation.h"
#include "readers/lines.h"

#include <regex.h>
#include <string.h>

enum phrase {
    TOTAL,
    NONE,
    CRASH,
    LOST,
    SPELT,
    DRAWN,
    KNOWN,
    RUN,
    PLACE,
    CAPTION,
    TITLE,
    FIRST,
    FILLER
};

#define WORD "(^|[^a-z])"
#define ABOUT_RUN "count|done|elapsed|end|export|finish|generat|note|page|search|source|time|total"

/* The bytes in TITLE are its Chinese word in GBK. */
static const char *const phrases[] = {
    [TOTAL] = "[0-9]+ +([a-z]+ +)?(solution|board)s([^a-z]|$)|(found |: |^)1 (solution|board)|"
              "(solutions|boards|^ *models|^[ \"]*total|^[ \"]*count)( found| are| is)*[\" "
              ":=,;]+[0-9]+\\+?[ ,;.]*$",
    [NONE] = WORD "(no (valid |possible )?(solution|board)|unsat(isfiable)?([^:a-z]|$)|infeasible|"
                  "impossible|not (exist|possible|solvable)|unsolvable)|^(false|no)\\.?$|无解",
    [CRASH] = "(error|exception|" WORD "(fault|abort(ed)?|killed|cancelled|traceback))([^a-z]|$)|"
              "(^|: )terminated$",
    [LOST] = "^(none|null|nil|nan|undefined)[ ,]*$|^([^,; ]*[,;] ?){3}|^(([^,; ][^,;]*)?[,;]){4}",
    [SPELT] = "<values>|" WORD
              "((zero|one|two|three|four|five|six|seven|eight|nine|ten|nan|[0-9])([-,; ]+|$)){4}",
    [KNOWN] = WORD "(answer|board|case|col|found|queen|result|row|sat|size|sol|true|yes|" ABOUT_RUN
                   ")|解",
    [DRAWN] = "[.*#_-]q([^a-z0-9]|$)|[0-9/]q[0-9/]|^q[0-9]+/|" WORD "q[ |,'\"]*[.*#-]",
    [RUN] = "^(" ABOUT_RUN ")",
    [PLACE] = WORD "((queen|row|col|column|q)([^a-z]|$)|x[[_0-9].*=)",
    [CAPTION] = "^columns? [0-9]+( (through|to|and) [0-9]+)?:? *$",
    [TITLE] = "^[^a-z0-9]*((solution|answer|board) *(no|number)?[ .:#]*|第|\xb5\xda)[0-9]",
    [FIRST] = "^[^a-z]*(solution|answer|board)[^a-z]*[:=]|^[^:=0-9]*1 ?[-:.)=] ",
    [FILLER] =
        "^(all|and|are|by|depth|for|from|in|is|it|not|of|on|ranks?|tasks?|the|this|was|with)$",
};

/* Where the phrase starts in the line, or NULL. Only the start of a long line is searched. */
static const char *find(enum phrase phrase, const char *line)
{
    static regex_t expressions[LENGTH_OF(phrases)];
    static bool compiled[LENGTH_OF(phrases)];
    if (!compiled[phrase])
        alloc_require(!regcomp(&expressions[phrase], phrases[phrase], REG_EXTENDED | REG_ICASE));
    compiled[phrase] = true;
    char start[256] = {0};
    regmatch_t match;
    memcpy(start, line, strnlen(line, sizeof start - 1));
    return regexec(&expressions[phrase], start, 1, &match, 0) ? NULL : line + match.rm_so;
}

static uint64_t extend_label(uint64_t label, char character)
{
    return is_one_of(character, " \"'([{#" DIGITS) ? label
                                                   : extend_hash(label, (char)(character | 0x20));
}

uint64_t label_of(const char *at, const char *end)
{
    uint64_t label = 0;
    for (end = MIN(end, at + strcspn(at, ":=") + 1); at < end; at++)
        label = extend_label(label, *at);
    return label;
}

/* What follows the label at the start of the line, or NULL. */
static const char *skip_label(const char *at, uint64_t label)
{
    for (uint64_t start = 0; label && *at; at++)
        if ((start = extend_label(start, *at)) == label)
            return at + 1;
    return NULL;
}

static bool may_hold_board(const struct scan *scan, size_t n)
{
    size_t small = 0, signs = scan->count + (strpbrk(scan->line, ":=") ? 0 : scan->words + 1);
    for (size_t i = 0; i < scan->count; i++)
        small += (size_t)scan->items[i].value <= n;
    bool starts_with_numbers = scan->count > 1 && !scan->items[0].worded && !scan->items[1].worded;
    return starts_with_numbers ||
           (small > 1 && count_patterned(scan) > (scan->words >= scan->count)) ||
           (small >= SUSPICIOUS_RUN && small > scan->words) || small >= 2 * n ||
           (signs >= n && !has_word(scan->line)) ||
           (strchr(scan->line, 'Q') && find(DRAWN, scan->line));
}

/* As "bdac" or, among strings of digits, "2213" or a board with one slip, such as "24x13". */
static bool names_columns(const char *at, const char *end, int n, int first)
{
    uint64_t columns = 0;
    bool others = end - at != n;
    for (; at < end && n < 64; at++) {
        int column = (*at | 0x20) - first;
        others |= column < 0 || column >= n;
        columns |= column >= 0 && column < n ? UINT64_C(1) << column : 0;
    }
    return __builtin_popcountll(columns) >= n - 1 && (first != 'a' || !others);
}

/* Looks for a value for each queen: N small numbers or unknown words in a row. In a `heading`, only
 * a damaged string of digits counts. */
static bool may_spell_board(const char *at, const struct layout *layout, bool heading)
{
    int n = layout->n, run = 0, number;
    for (const char *end; *(at = skip_any(at, SEPARATORS "-/>")) && run < n;
         at = end + (end == at)) {
        for (end = at; is_word_character(*end) || is_digit(*end);)
            end++;
        struct short_text word = excerpt_of(at, (size_t)(end - at));
        if ((layout->form == FORM_DIGITS && names_columns(at, end, n, '0' + layout->base)) ||
            (!heading && names_columns(at, end, n, 'a')))
            return true;
        heading |= find(RUN, word.text) != NULL;
        bool unknown = end > at && !is_one_of(*end, ":=") && !strpbrk(word.text, DIGITS) &&
                       !find(KNOWN, word.text) && !find(FILLER, word.text);
        bool small = read_integer(at, &number) == end && number <= n;
        run = !heading && (unknown || small) ? run + 1 : 0;
    }
    return run == n;
}

static enum prose_kind kind_by_phrases(struct prose *prose, const struct scan *scan,
                                       const struct layout *layout, bool after_board,
                                       bool none_failed)
{
    const char *line = skip_any(scan->line, " ");
    const char *total = scan->count ? find(TOTAL, line) : NULL;
    if (total && read_whole_number(total + strcspn(total, DIGITS), &prose->total))
        return PROSE_TOTAL;
    if (find(CAPTION, line))
        return PROSE_CAPTION;
    bool comment = is_one_of(*line, "#%$`<") || (line[0] == '/' && line[1] == '/');
    bool title = scan->count && find(TITLE, line), heading = !after_board && !find(FIRST, line);
    bool crash = !comment && !none_failed && find(CRASH, line);
    size_t fewest = scan->count && scan->items[scan->count - 1].square ? 1 : 2;
    if (scan->count - fewest <= 1 && !comment && !crash && !strstr(line, "ank") &&
        (title ? layout->n == 1 && !scan->worded_end : find(PLACE, line) != NULL))
        return PROSE_QUEEN;
    /* A line with the label of the boards is a board, or with nothing more the title of one. */
    const char *rest = skip_label(line, prose->label ? prose->label : layout->label);
    bool sentence = rest && is_letter(rest[-1]) && strcspn(skip_any(rest, " (["), DIGITS);
    bool more = rest && *skip_any(rest, " [:");
    if (rest && !sentence && (more || scan->count))
        return more ? PROSE_BROKEN_BOARD : PROSE_TITLE;
    if (!crash && find(NONE, line))
        return PROSE_NO_SOLUTION;
    if (find(SPELT, line) || (!heading && (crash || (!comment && find(LOST, line)))))
        return PROSE_BROKEN_BOARD;
    if (!comment && layout->n >= FEWEST_QUEENS && may_spell_board(line, layout, heading && !rest))
        return PROSE_UNCLEAR;
    /* The digits inside a name, such as "[I@1b6d3586", are no figure. */
    bool figure = strpbrk(line, ":=") || (strpbrk(line, DIGITS) && !strchr(line, '@'));
    if (after_board && !comment && !figure && !find(KNOWN, line))
        return PROSE_STRAY;
    return title ? PROSE_TITLE : PROSE_REMARK;
}

enum prose_kind prose_kind_of(struct prose *prose, const struct scan *scan,
                              const struct layout *layout, bool after_board)
{
    const char *line = skip_any(scan->line, " ");
    bool cut_row = layout->form == FORM_MARKS && *line && !*skip_any(line, ".| ");
    if (cut_row || (after_board && (!strcmp(line, "()") || !strcmp(line, "{}"))))
        return PROSE_BROKEN_BOARD;
    if (!*skip_any(line, SEPARATORS ".*-_+#~`=:/\\<>%^"))
        return PROSE_BLANK;
    if ((!scan->words && (scan->count > 1 || !strpbrk(line, "#%:="))) ||
        may_hold_board(scan, (size_t)MAX(layout->n, FEWEST_QUEENS)))
        return PROSE_BROKEN_BOARD;
    bool none_failed = scan->count == 1 && !scan->items->value; /* as in "error: 0" */
    uint64_t letters = extend_hash(scan->letters, (char)none_failed) + 2 * scan->count +
                       after_board + prose->label;
    struct known_line *known = &prose->known[(letters >> 32) % LINES_KEPT];
    if (known->letters == letters && layout->form != FORM_DIGITS)
        return known->kind;
    enum prose_kind kind = kind_by_phrases(prose, scan, layout, after_board, none_failed);
    if (kind != PROSE_TOTAL)
        *known = (struct known_line){letters, kind};
    return kind;
}
