/* All these formats are names with a number, a pair or a list of pairs. What else they write
 * between those differs and means nothing here. */
#include "readers/statements.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Facts of a square, then statements, then facts of the size; `n` may be either. */
enum name { QUEEN, Q, BLOCK, BLOCKED, BLOCKS, INIT, DIAGS, NUMDIAGS, N, NAME_COUNT = N + 9 };
static const char *const names[NAME_COUNT] = {
    "queen", "q",      "block", "blocked", "blocks", "init", "diags", "numdiags", "n",
    "num",   "number", "row",   "col",     "column", "d",    "dim",   "size"};

/* Statements come in any order, so the text is read twice: to find N, and to mark the squares. */
struct parser {
    const char *name, *text, *at;
    struct error *error;
    bool json, facts;
    const char *given[NAME_COUNT]; /* where each name stands, or NULL */
    int value[NAME_COUNT];         /* its number, the largest of its facts, or its list's length */
    struct problem *problem;       /* NULL during the first reading */
    int diagonals_left;
    bool excluded[2][2 * PROBLEM_MAX_CONSTRAINED_N];
};

#define REFUSE(...) (refuse_at(__VA_ARGS__), false)

PRINTF_LIKE(3)
static void refuse_at(struct parser *parser, const char *at, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    size_t line = 1;
    for (const char *text = parser->text; text < at; text++)
        line += text[0] == '\n' && text[1]; /* the end of the file belongs to its last line */
    error_set(parser->error, STATUS_USAGE, "%s:%zu: %s", parser->name, line, cause);
}

/* Steps over punctuation, comments, Markdown's fences and the "; int(1..2)" of an Essence matrix.
 */
static const char *skip_filling(const char *at)
{
    while (!is_digit(*at) && *at != '[' && *at != ']') {
        const char *end =
            is_one_of(*at, "/%") && at[1] == '*' ? strstr(at + 2, *at == '/' ? "*/" : "*%") : NULL;
        if (is_one_of(*at, ", \n:=;'\"") || (*at == '.' && !is_digit(at[1])))
            at++;
        else if (end)
            at = end + 2;
        else if (strncmp(at, "int(", 4) == 0 && *(end = skip_any(at + 4, DIGITS ". ")) == ')')
            at = end + 1;
        else if (strncmp(at, "#const ", strlen("#const ")) == 0)
            at += strlen("#const ");
        else if ((is_one_of(*at, "$#%`") && strncmp(at, "#include ", 9) != 0) ||
                 strncmp(at, "//", 2) == 0 || strncmp(at, "language ", 9) == 0)
            at += strcspn(at, "\n");
        else
            break;
    }
    return at;
}

static inline bool take(struct parser *parser, const char *marks)
{
    bool found = is_one_of(*(parser->at = skip_filling(parser->at)), marks);
    parser->at += found;
    return found;
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (is_letter(at[length]) || at[length] == '_' || (length && is_digit(at[length])))
        length++;
    return length;
}

static bool take_word(struct parser *parser, const char *word)
{
    const char *at = parser->at = skip_filling(parser->at);
    if ((*at | 0x20) == *word && is_word(at, word_length(at), word))
        parser->at += strlen(word);
    return parser->at > at;
}

static bool expected(struct parser *parser, const char *what)
{
    const char *at = skip_filling(parser->at);
    if (!*at)
        return REFUSE(parser, at, "the file is cut off: expected %s", what);
    return REFUSE(parser, at, "expected %s, found '%s'", what,
                  excerpt_of(at, strcspn(at, "\n")).text);
}

static bool read_number(struct parser *parser, int *number)
{
    if (take(parser, "[({"))
        return REFUSE(parser, parser->at,
                      "nested too deeply: a value is a number or a list of pairs of numbers");
    const char *start = parser->at, *end = read_integer(start, number);
    if (!end)
        return expected(parser, "a whole number");
    parser->at = end;
    return abs(*number) < NUMBER_TOO_LARGE || REFUSE(parser, start, "%s is too large for any board",
                                                     excerpt_of(start, (size_t)(end - start)).text);
}

static bool exclude_diagonal(struct parser *parser, int number, int type)
{
    int n = parser->problem->n;
    if (type != 0 && type != 1)
        return REFUSE(parser, parser->at, "the type of diagonal [%d, %d] must be 0 or 1", number,
                      type);
    if (number < 0 || number > 2 * n - 2)
        return REFUSE(parser, parser->at,
                      "diagonal [%d, %d] is outside the board: they run from 0 to %d", number, type,
                      2 * n - 2);
    if (parser->diagonals_left-- <= 0 || parser->excluded[type][number])
        return true;
    parser->excluded[type][number] = true;
    for (int row = 0; row < n; row++) {
        int column = type ? number - row : row + n - 1 - number;
        if (column >= 0 && column < n)
            alloc_require(problem_block(parser->problem, (struct square){row, column}));
    }
    return true;
}

static bool read_pair(struct parser *parser, enum name name)
{
    int row, column, n = parser->value[N],
                     base = name < BLOCKS || (name == BLOCKS && !parser->json);
    if (!take(parser, "[({"))
        return expected(parser, "a pair such as [1, 2], or the end of the list");
    if (!read_number(parser, &row) || !read_number(parser, &column))
        return false;
    if (!take(parser, "])}"))
        return expected(parser, "the end of a pair");
    if (!parser->problem || name == DIAGS)
        return !parser->problem || exclude_diagonal(parser, row, column);
    if (MIN(row, column) < base || MAX(row, column) >= n + base)
        return REFUSE(parser, parser->at,
                      "square [%d, %d] is outside the board: in this file, rows and columns of "
                      "'%s' run from %d to %d",
                      row, column, names[name], base, n - 1 + base);
    struct square square = {row - base, column - base};
    alloc_require((name < BLOCK || name == INIT ? problem_add_queen
                                                : problem_block)(parser->problem, square));
    return true;
}

/* The rows or columns, as in "num(6).", "row(1..6)." or "col(1..n).". */
static bool read_size_fact(struct parser *parser, enum name name)
{
    int number = 0;
    parser->at += strncmp(parser->at, "(1..", 4) == 0 ? 4 : 1;
    if (!take_word(parser, "n")) {
        if (!read_number(parser, &number))
            return false;
        if (number < 1)
            return REFUSE(parser, parser->at, "the rows and columns of facts count from 1");
        parser->value[name] = MAX(parser->value[name], number);
        parser->given[name] = parser->at;
    }
    return take(parser, ")") || expected(parser, "')'");
}

/* An excluded diagonal is N squares, so those boards are no larger than drawn ones. */
static bool size_fits(struct parser *parser)
{
    int n = parser->value[N], most = parser->given[DIAGS] ? PROBLEM_MAX_CONSTRAINED_N : BOARD_MAX_N;
    return (n >= 0 && n <= most) ||
           REFUSE(parser, parser->given[N], "n is %d, but such a file takes 0 to %d", n, most);
}

static bool read_statement(struct parser *parser)
{
    bool letting = take_word(parser, "letting");
    const char *word = parser->at = skip_filling(parser->at);
    size_t length = word_length(word);
    bool fact = length && word[length] == '(';
    enum name name = QUEEN;
    while (name < NAME_COUNT && !take_word(parser, names[name]))
        name++;
    parser->facts |= fact;
    if (fact && (name < BLOCKS || (name >= N && name < NAME_COUNT)))
        return name < BLOCKS ? read_pair(parser, name) : read_size_fact(parser, name);
    parser->at = word;
    if (fact || !length)
        return expected(parser, fact ? "a fact such as num(8), block(1,2) or queen(1,2)"
                                     : "a statement such as 'letting n = 8'");
    if (name < BLOCKS || name > N)
        return REFUSE(parser, word,
                      "unknown statement '%s': expected n, blocks, init, numdiags or diags",
                      excerpt_of(word, length).text);
    if (parser->given[name] && !parser->problem)
        return REFUSE(parser, word, "'%s' is given twice", names[name]);
    if (name == BLOCKS && !letting && !parser->json)
        return REFUSE(parser, word,
                      "write 'letting blocks' for squares that count from 1, or a JSON object for "
                      "squares that count from 0");
    parser->given[name] = word;
    parser->at += length;
    take_word(parser, "be");
    if (name >= NUMDIAGS)
        return read_number(parser, &parser->value[name]) && size_fits(parser);
    if (!take(parser, "[({"))
        return expected(parser, "a list such as [[1, 2], [3, 4]]");
    for (parser->value[name] = 0; !take(parser, "])}"); parser->value[name]++)
        if (!read_pair(parser, name))
            return false;
    return true;
}

static bool read_statements(struct parser *parser)
{
    parser->at = parser->text;
    parser->json = take(parser, "{");
    while (parser->json ? !take(parser, "}") : *skip_filling(parser->at) != '\0')
        if (!read_statement(parser))
            return false;
    return !*skip_filling(parser->at) || expected(parser, "the end of the file");
}

static bool statements_agree(struct parser *parser, int diagonals)
{
    const char **given = parser->given;
    int *value = parser->value;
    for (enum name name = N; name < NAME_COUNT; name++) {
        value[N] = given[N] ? value[N] : value[name];
        given[N] = given[N] ? given[N] : given[name];
        if (given[name] && value[name] != value[N])
            return REFUSE(
                parser, given[name],
                "the board must be square, but its size is given as %d, and by '%s' as %d",
                value[N], names[name], value[name]);
    }
    bool lists = given[BLOCKS] || given[INIT] || given[DIAGS];
    if (!given[N])
        return REFUSE(parser, parser->at, "the board size n is missing");
    if (given[NUMDIAGS] ? !given[DIAGS] : !lists && !parser->facts)
        return REFUSE(parser, parser->at,
                      "the list 'blocks', 'init' or 'diags' is missing; is the file cut off?");
    if (parser->facts && lists)
        return REFUSE(parser, parser->at, "a file has either facts or lists, not both");
    if (given[NUMDIAGS] && value[NUMDIAGS] != value[DIAGS])
        return REFUSE(parser, given[NUMDIAGS], "numdiags is %d, but the length of diags is %d",
                      value[NUMDIAGS], value[DIAGS]);
    if (given[DIAGS] && diagonals > value[DIAGS])
        return REFUSE(parser, given[DIAGS], "--diagonals is %d, but the length of diags is %d",
                      diagonals, value[DIAGS]);
    return size_fits(parser);
}

bool statements_recognise(const char *text)
{
    const char *at = skip_filling(text);
    /* "n = 8" may also stand above a drawing. */
    if (is_word(at, word_length(at), "n") && at[1] != '(')
        at = skip_filling(skip_any(at + 1, " =:" DIGITS));
    size_t length = word_length(at);
    bool known = is_word(at, length, "letting");
    for (enum name name = BLOCKS; name <= N; name++)
        known |= is_word(at, length, names[name]);
    return known || (length && at[length] == '(') ||
           (*at == '{' && !is_one_of(*skip_any(at, "{ \n'\""), ".Q0_")) ||
           (length > 1 && *skip_any(at + length, " ") == '=' && !is_word(at, length, "size") &&
            !strpbrk(at, "Q."));
}

bool statements_read(const char *name, const char *text, int diagonals, struct problem *problem,
                     bool *has_diagonals, struct error *error)
{
    struct parser parser = {.name = name, .text = text, .error = error};
    if (!read_statements(&parser) || !statements_agree(&parser, diagonals))
        return false;
    problem->n = parser.value[N];
    parser.problem = problem;
    parser.diagonals_left = diagonals < 0 ? parser.value[DIAGS] : diagonals;
    *has_diagonals = parser.given[DIAGS];
    return read_statements(&parser);
}
