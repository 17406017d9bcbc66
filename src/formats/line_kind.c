#include "formats/line_kind.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <string.h>

/* Smaller boards than this have no solution, or one queen. */
enum { FEWEST_QUEENS = 4, MOST_DIGITS = 10 };

/* How the words that solvers print around their boards begin. */
static const char *const familiar_stems[] = {
    "answer", "board",  "case",  "col",     "count", "done",  "elapsed", "end",
    "export", "finish", "found", "generat", "note",  "page",  "queen",   "result",
    "row",    "size",   "sol",   "source",  "time",  "total",
};

struct census {
    size_t of_kind[TOKEN_OTHER + 1];
    size_t items;                      /* numbers, squares and queens: what boards are made of */
    size_t longest_run, leading_run;   /* of items side by side */
    size_t zeros, pairs, column_names; /* among the numbers, and the words */
    struct cells cells;
    bool drawn_row; /* a queen among other squares */
    struct span last_number;
    const char *last_mark, *comment;
};

static bool starts_comment(const char *at)
{
    return at[0] == '#' || (at[0] == '/' && at[1] == '/');
}

static void count_item(struct census *census, const struct token *token, size_t *run)
{
    bool drawn = token->kind == TOKEN_CELLS, number = token->kind == TOKEN_NUMBER;
    if (drawn || (number && token->cells.width))
        cells_append(&census->cells, &token->cells);
    if (number) {
        census->zeros += token->cells.width > 0;
        census->last_number = token->text;
    }
    census->drawn_row |= drawn && token->cells.queens && token->cells.width > 1;
    bool item = number || token->kind == TOKEN_SQUARE || (drawn && token->cells.queens);
    census->items += item;
    *run = item ? *run + 1 : 0;
    census->longest_run = MAX(census->longest_run, *run);
    if (!census->of_kind[TOKEN_WORD] && !census->of_kind[TOKEN_OTHER])
        census->leading_run = census->longest_run;
}

/* With `header`, a square that has the letters of the one before is a name, as in "q1,q2". */
static struct census census_of(struct span rest, bool header)
{
    struct census census = {0};
    struct token token;
    size_t run = 0, in_brackets = SIZE_MAX / 2;
    int last_letters = -1;
    while (token_next(&rest, &token)) {
        if (census.items > census.zeros + (size_t)census.cells.queens && !census.comment &&
            starts_comment(token.text.at) && token.text.at[-1] == ' ' &&
            !is_digit(token.text.at[1]))
            census.comment = token.text.at;
        if (token.kind == TOKEN_SQUARE && header && token.square.column == last_letters) {
            token.kind = TOKEN_WORD;
            census.column_names++;
        } else if (token.kind == TOKEN_SQUARE) {
            last_letters = token.square.column;
        }
        census.of_kind[token.kind]++;
        if (token.kind == TOKEN_MARK)
            census.last_mark = token.text.at;
        if (token.kind == TOKEN_OPEN) {
            in_brackets = 0;
        } else if (token.kind == TOKEN_CLOSE) {
            census.pairs += in_brackets == 2;
            in_brackets = SIZE_MAX / 2;
        } else if (token.kind != TOKEN_QUOTE) {
            in_brackets++;
            count_item(&census, &token, &run);
        }
    }
    return census;
}

static uint64_t hash_of_letters(struct span text)
{
    uint64_t hash = 0;
    for (; text.at < text.end; text.at++)
        if (is_letter(*text.at) || (unsigned char)*text.at >= 0x80)
            hash = (hash + (unsigned char)*text.at) * 0x100000001b3;
    return hash;
}

static bool starts_with(const char *at, const char *stem)
{
    return is_word(at, strnlen(at, strlen(stem)), stem);
}

static bool is_familiar(const char *text)
{
    if (starts_comment(text) || strstr(text, "解"))
        return true;
    for (const char *at = text; *at; at++) {
        if (!is_letter(*at) || (at > text && is_letter(at[-1])))
            continue;
        if (is_word(at, 1, "n") && is_one_of(*skip_any(at + 1, " \""), ":="))
            return true;
        for (size_t i = 0; i < LENGTH_OF(familiar_stems); i++)
            if (starts_with(at, familiar_stems[i]))
                return true;
    }
    return false;
}

static bool resembles_board(const struct census *census)
{
    return census->drawn_row || census->longest_run > 2 || census->leading_run > 1 ||
           census->items > MAX(census->of_kind[TOKEN_WORD], 1);
}

static bool is_string_of_digits(struct span number)
{
    ptrdiff_t length = number.end - number.at;
    return length >= FEWEST_QUEENS && length <= MOST_DIGITS &&
           skip_any(number.at, DIGITS) == number.end;
}

static bool digits_differ(struct span number)
{
    unsigned seen = 0;
    for (const char *at = number.at; at < number.end; at++)
        seen |= 1U << (*at - '0');
    return __builtin_popcount(seen) == number.end - number.at;
}

/* Dashes or stars alone are a ruled line, unless they are just what a row without a queen is. */
static bool is_ruled(const struct cells *cells, const struct layout *layout)
{
    return !cells->queens && !is_one_of(cells->empty, ".XxOo0") &&
           !(cells->empty == layout->empty && cells->width == layout->n);
}

/* The kind of a line, or of its body, that holds one notation and nothing else. */
static enum line_kind pure_kind(const struct census *census, const struct layout *layout)
{
    const size_t *count = census->of_kind;
    size_t numbers = count[TOKEN_NUMBER], squares = count[TOKEN_SQUARE];
    if (count[TOKEN_WORD] || count[TOKEN_OTHER])
        return LINE_UNREADABLE;
    if (!numbers && !squares && is_ruled(&census->cells, layout))
        return LINE_BLANK;
    if (count[TOKEN_MARK] || (squares && (numbers || count[TOKEN_CELLS])))
        return LINE_UNREADABLE;
    if (squares)
        return LINE_SQUARES;
    if (count[TOKEN_CELLS])
        return numbers == census->zeros ? LINE_CELLS : LINE_UNREADABLE;
    if (census->pairs >= FEWEST_QUEENS && 2 * census->pairs == numbers && layout->n != 2)
        return LINE_PAIRS;
    return numbers == 1 && is_string_of_digits(census->last_number) ? LINE_DIGITS : LINE_NUMBERS;
}

/* The kind of `body`, where the rest of the line is a label. */
static enum line_kind labelled_kind(struct span line, struct span body, const struct layout *layout,
                                    struct line_memory *memory)
{
    struct span label = {line.at, body.at};
    struct census before = census_of(label, false), inside = census_of(body, false);
    struct census after = census_of((struct span){body.end, line.end}, false);
    enum line_kind kind = pure_kind(&inside, layout);
    bool board_follows = resembles_board(&after) || after.of_kind[TOKEN_OPEN] ||
                         after.items > after.of_kind[TOKEN_WORD];
    if (kind == LINE_UNREADABLE || resembles_board(&before) || board_follows)
        return LINE_UNREADABLE;
    if (kind == LINE_BLANK)
        return inside.of_kind[TOKEN_OPEN] ? LINE_BLANK : LINE_UNREADABLE;

    /* One number is a total or a size, unless its label is that of the boards. */
    uint64_t letters = hash_of_letters(label);
    bool board = inside.items > 1 || inside.cells.queens || letters == memory->label ||
                 (layout->n <= 1 && inside.of_kind[TOKEN_OPEN]);
    if (kind == LINE_DIGITS && digits_differ(inside.last_number))
        board |= layout->n < 0 || inside.last_number.end - inside.last_number.at == layout->n;
    if (board)
        memory->label = letters;
    return board ? kind : LINE_UNREADABLE;
}

static bool title_was_seen(const struct line_memory *memory, uint64_t letters)
{
    for (size_t i = 0; i < MIN(memory->title_count, TITLES_KEPT); i++)
        if (memory->titles[i] == letters)
            return true;
    return false;
}

static enum line_kind text_kind(struct span line, const struct census *census,
                                const struct layout *layout, struct line_memory *memory)
{
    size_t words = census->of_kind[TOKEN_WORD];
    if ((!words && !starts_comment(line.at)) || resembles_board(census))
        return LINE_UNREADABLE;
    if (starts_with(line.at, "no solution"))
        return LINE_NO_SOLUTION;
    const char *mark = census->last_mark;
    if (mark && memory->label && *skip_any(mark + 1, " ") &&
        hash_of_letters((struct span){line.at, mark}) == memory->label)
        return LINE_UNREADABLE;

    uint64_t letters = hash_of_letters(line);
    if (title_was_seen(memory, letters) || census->column_names || is_familiar(line.at))
        return LINE_TEXT;
    size_t fields = words + census->items + census->of_kind[TOKEN_OTHER];
    if (memory->after_board || census->longest_run > 1 ||
        (census->items > 1 && fields == (size_t)layout->n))
        return LINE_UNREADABLE;
    memory->titles[memory->title_count++ % TITLES_KEPT] = letters;
    return LINE_TITLE;
}

/* Steps over the "12. ", "12) " or "- " of an item in a list. */
static const char *skip_bullet(const char *text)
{
    const char *at = skip_any(text, DIGITS);
    bool numbered = at > text && is_one_of(*at, ".)") && at[1] == ' ';
    if (!numbered && !(text[0] == '-' && text[1] == ' '))
        return text;
    at = skip_any(at + 1, " ");
    return numbered || *at == '[' || (*at > '0' && *at <= '9') || (*at == '0' && !strchr(at, 'Q'))
               ? at
               : text;
}

enum line_kind line_kind_of(const char *text, const struct layout *layout,
                            struct line_memory *memory, struct span *body)
{
    text = skip_any(text, " ");
    struct span line = {skip_bullet(text), text + strlen(text)};
    bool header = !layout->algebraic && !memory->after_board;
    struct census census = census_of(line, header);
    if (census.comment) {
        line.end = census.comment;
        census = census_of(line, header);
    }
    *body = line;
    enum line_kind kind = pure_kind(&census, layout);
    if (kind == LINE_BLANK && line.at > text && !census.of_kind[TOKEN_OPEN])
        return LINE_UNREADABLE;
    if (kind == LINE_UNREADABLE && census.last_mark) {
        body->at = census.last_mark + 1;
        kind = labelled_kind(line, *body, layout, memory);
    }
    const char *bracket = memchr(line.at, '[', (size_t)(line.end - line.at));
    if (kind == LINE_UNREADABLE && bracket) {
        *body = (struct span){bracket, line.end};
        while (body->end > bracket && body->end[-1] != ']')
            body->end--;
        kind = labelled_kind(line, *body, layout, memory);
    }
    return kind == LINE_UNREADABLE ? text_kind(line, &census, layout, memory) : kind;
}

size_t numbered_header_fields(const char *text)
{
    static const char *const names[] = {"", "#", "board", "id", "index", "no", "solution"};
    const char *first = skip_any(text, "\"");
    size_t length = strcspn(first, "\",;"), fields = 1;
    bool numbered = false;
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        numbered |= is_word(first, length, names[i]);
    for (const char *at = text; numbered && *at; at++)
        fields += is_one_of(*at, ",;") && is_letter(*skip_any(at + 1, " \""));
    return fields > FEWEST_QUEENS ? fields : 0;
}
