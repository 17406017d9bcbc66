#include "readers/lines.h"

#include "formats/notation.h"
#include "readers/form.h"

#include <inttypes.h>
#include <string.h>

/* Steps over "[3] ", "[rank 3] " and "[1,0]<stdout>:". */
static const char *skip_rank(const char *line)
{
    const char *at = skip_any(line, " "), *close = *at == '[' ? at + 1 + strcspn(at + 1, "[]") : "";
    if (*close != ']')
        return line;
    if (strncmp(close, "]<std", 5) == 0 && strchr(close, ':'))
        return strchr(close, ':') + 1;
    for (at++; is_letter(*at) || is_one_of(*at, " -_:");)
        at++;
    bool rank = is_digit(*at) && skip_any(at, DIGITS ":") == close && is_one_of(close[1], " :");
    return rank ? close + 2 : line;
}

/* Steps over the "v " of a SAT model, and the "12. " or "12) " of a list, but not "1. 3. 0. 2.". */
static const char *skip_bullet(const char *line)
{
    if (line[0] == 'v' && line[1] == ' ')
        return line + 2;
    const char *start = skip_any(line, " "), *mark = skip_any(start, DIGITS);
    if (mark == start || !is_one_of(*mark, ".)") || mark[1] != ' ')
        return line;
    const char *next = skip_any(mark + 1, " "), *after = skip_any(next, DIGITS);
    return !*next || (after > next && *after == '.' && !is_digit(after[1])) ? line : next;
}

bool has_word(const char *at)
{
    for (; *at; at += character_size(at))
        if (is_word_character(at[0]) && is_word_character(at[character_size(at)]) &&
            strncmp(at, at + character_size(at), character_size(at)) != 0 &&
            !(is_one_of(at[0], "QqXxOo") && is_one_of(at[1], "QqXxOo")))
            return true;
    return false;
}

/* How much of the line stands before a comment of words. One that may hold a board is none. */
static size_t length_before_comment(const char *line)
{
    const char *end = line + strlen(line), *at = strstr(line, " //");
    at = at ? at + 1 : strrchr(line, '#');
    bool comment = at && at > skip_any(line, " ") && at[-1] == ' ' && has_word(at) &&
                   !strpbrk(at, "\"Q") && !is_digit(at[1]) &&
                   count_numbers(at, end) < SUSPICIOUS_RUN;
    return (size_t)((comment ? at : end) - line);
}

/* Returns what the text leaves open: '[' for a list with no list in it, '"' for a field, or 0. */
static char left_open(const char *text, size_t length, char open)
{
    bool table = open == '"' || (!open && !strpbrk(text, "[{"));
    for (const char *at = text; at < text + length; at++) {
        char before = *(at > text ? at - 1 : ",");
        if (table && *at == '"')
            open = !open && is_one_of(before, ",;\"") ? '"' : 0;
        else if (!table && (is_one_of(*at, "[]{;") || (*at == '(' && is_one_of(before, " ,["))))
            open = *at == '[' ? '[' : 0;
    }
    return open;
}

static char add_line(struct lines *lines, const char *text, char open)
{
    text = skip_bullet(skip_rank(text));
    bool remark = text[0] == 'c' && (!text[1] || text[1] == ' ');
    lines->dimacs |= remark && (!text[1] || strstr(text, "---") || has_word(text));
    text = remark && lines->dimacs ? "# comment" : open == '[' ? skip_any(text, " ") : text;
    size_t length = length_before_comment(text);
    struct text *joined = &lines->joined;
    if (open && *text != ']' && joined->data[joined->length - 1] != '[')
        text_puts(joined, " ");
    text_add(joined, text, length);
    return left_open(text, length, open);
}

bool lines_complete(struct lines *lines, struct line *line, struct error *error)
{
    text_clear(&lines->joined);
    for (char open = add_line(lines, line->text, 0); open;) {
        struct line next;
        if (!source_line(lines->source, &next, error))
            return false;
        const char *row = next.text;
        const char *quote = row ? row + strcspn(row, "\"") : NULL;
        if (open == '"' &&
            (!row || count_numbers(row, quote) >= SUSPICIOUS_RUN || (*quote && is_digit(quote[1]))))
            return FAIL(error, STATUS_USAGE,
                        "%s:%" PRIu64 ": a quoted remark is never closed, or has a row inside it",
                        source_name(lines->source), line->number);
        if (!row || lines->joined.length > LINE_LIMIT ||
            (open == '[' && is_one_of(*skip_any(skip_rank(row), " "), "[({"))) {
            lines->ahead = next;
            break;
        }
        open = add_line(lines, row, open);
    }
    line->text = lines->joined.data;
    line->length = lines->joined.length;
    return true;
}
