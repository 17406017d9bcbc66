#include "readers/statements.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum name { NAME_N, NAME_NUMDIAGS, NAME_BLOCKS, NAME_INIT, NAME_DIAGS, NAME_COUNT };
static const char *const names[NAME_COUNT] = {"n", "numdiags", "blocks", "init", "diags"};

static const char openers[] = "[({", closers[] = "])}";

/* Statements come in any order, so a list is read twice: to find its end, and again once N is
 * known. */
struct statement {
    const char *value; /* NULL until it is seen */
    int number;        /* the value, or the length of a list */
};

struct parser {
    const char *name, *text, *at;
    struct error *error;
    bool json, facts;
    struct statement statements[NAME_COUNT];
    struct problem *problem; /* NULL during the first reading */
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

/* Steps over blanks, newlines, comments that end, and the fences around a Markdown block. */
static const char *skip_space(const char *at)
{
    for (;;) {
        at = skip_any(at, " \n");
        const char *end = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (strncmp(at, "#const ", strlen("#const ")) == 0)
            at += strlen("#const ");
        else if (is_one_of(*at, "$#%`") || (at[0] == '/' && at[1] == '/'))
            at += strcspn(at, "\n");
        else
            return at;
    }
}

static char peek(struct parser *parser)
{
    parser->at = skip_space(parser->at);
    return *parser->at;
}

static bool take(struct parser *parser, char mark)
{
    bool found = peek(parser) == mark;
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
    peek(parser);
    size_t length = word_length(parser->at);
    bool found = is_word(parser->at, length, word);
    parser->at += found ? length : 0;
    return found;
}

static bool expected(struct parser *parser, const char *what)
{
    if (!peek(parser))
        return REFUSE(parser, parser->at, "the file is cut off: expected %s", what);
    return REFUSE(parser, parser->at, "expected %s, found '%s'", what,
                  excerpt_of(parser->at, strcspn(parser->at, "\n")).text);
}

static bool read_number(struct parser *parser, int *number)
{
    if (is_one_of(peek(parser), openers))
        return REFUSE(parser, parser->at,
                      "nested too deeply: a value is a number or a list of pairs of numbers");
    bool quoted = is_one_of(*parser->at, "\"'");
    const char *end = read_integer(parser->at + quoted, number);
    if (!end || (quoted && *end != *parser->at))
        return expected(parser, "a whole number");
    if (*number == NUMBER_TOO_LARGE || *number == -NUMBER_TOO_LARGE)
        return REFUSE(parser, parser->at, "%s is too large for any board",
                      excerpt_of(parser->at, (size_t)(end - parser->at)).text);
    parser->at = end + quoted;
    return true;
}

/* Returns the bracket that will close it, or 0. */
static char open_bracket(struct parser *parser)
{
    if (!is_one_of(peek(parser), openers))
        return 0;
    return closers[strchr(openers, *parser->at++) - openers];
}

/* An Essence matrix may end with the range of its index: [1, 2; int(1..2)]. */
static bool close_bracket(struct parser *parser, char closer)
{
    const char *start = parser->at;
    if (take(parser, ';') && take_word(parser, "int") && take(parser, '(')) {
        parser->at = skip_any(parser->at, DIGITS ". ");
        take(parser, ')');
    }
    if (take(parser, closer))
        return true;
    parser->at = start;
    return false;
}

static bool exclude_diagonal(struct parser *parser, const char *at, int number, int type)
{
    int n = parser->problem->n;
    if (type != 0 && type != 1)
        return REFUSE(parser, at, "the type of diagonal [%d, %d] must be 0 or 1", number, type);
    if (number < 0 || number > 2 * n - 2)
        return REFUSE(parser, at, "diagonal [%d, %d] is outside the board: they run from 0 to %d",
                      number, type, 2 * n - 2);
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

static bool apply_pair(struct parser *parser, enum name name, const char *at, const int pair[2])
{
    if (name == NAME_DIAGS)
        return exclude_diagonal(parser, at, pair[0], pair[1]);
    int n = parser->problem->n, base = parser->facts || (name == NAME_BLOCKS && !parser->json);
    if (MIN(pair[0], pair[1]) < base || MAX(pair[0], pair[1]) >= n + base)
        return REFUSE(parser, at,
                      "square [%d, %d] is outside the board: in this file, rows and columns of "
                      "'%s' run from %d to %d",
                      pair[0], pair[1], names[name], base, n - 1 + base);
    struct square square = {pair[0] - base, pair[1] - base};
    alloc_require((name == NAME_INIT ? problem_add_queen : problem_block)(parser->problem, square));
    return true;
}

static bool read_pair(struct parser *parser, enum name name)
{
    char closer = open_bracket(parser);
    if (!closer)
        return expected(parser, "a pair such as [1, 2], or the end of the list");
    const char *start = parser->at;
    int pair[2];
    for (int i = 0; i < 2; i++) {
        if (!read_number(parser, &pair[i]))
            return false;
        take(parser, ',');
    }
    if (!close_bracket(parser, closer))
        return expected(parser, "the end of a pair");
    return !parser->problem || apply_pair(parser, name, start, pair);
}

static bool read_list(struct parser *parser, enum name name)
{
    char closer = open_bracket(parser);
    if (!closer)
        return expected(parser, "a list such as [[1, 2], [3, 4]]");
    int length = 0;
    for (; !close_bracket(parser, closer); length++) {
        if (!read_pair(parser, name))
            return false;
        take(parser, ',');
    }
    parser->statements[name].number = length;
    return true;
}

static bool read_name(struct parser *parser, enum name *name)
{
    bool quoted = is_one_of(peek(parser), "\"'");
    const char *word = parser->at + quoted;
    size_t length = quoted ? strcspn(word, "\"'\n") : word_length(word);
    if (!length || (quoted && word[length] != *parser->at))
        return expected(parser,
                        parser->json ? "a name or '}'" : "a statement such as 'letting n = 8'");
    parser->at = word + length + quoted;
    for (*name = NAME_N; *name < NAME_COUNT; ++*name)
        if (is_word(word, length, names[*name]))
            return !parser->statements[*name].value ||
                   REFUSE(parser, word, "'%s' is given twice", names[*name]);
    if (!peek(parser))
        return REFUSE(parser, word, "the file is cut off, or '%s' is an unknown statement",
                      excerpt_of(word, length).text);
    return REFUSE(parser, word,
                  "unknown statement '%s': expected n, blocks, init, numdiags or diags",
                  excerpt_of(word, length).text);
}

static bool is_fact(const char *at)
{
    return word_length(at) && at[word_length(at)] == '(';
}

/* "block(1,2).", "queen(3,4).", or the rows as in "num(6)." and "row(1..6).", which give N. */
static bool read_fact(struct parser *parser)
{
    static const char *const sizes[] = {"num", "number", "row", "col", "column",
                                        "d",   "dim",    "n",   "size"};
    struct statement *n = &parser->statements[NAME_N];
    bool block = take_word(parser, "block") || take_word(parser, "blocked"), size = false;
    parser->facts = true;
    if (block || take_word(parser, "queen") || take_word(parser, "q"))
        return read_pair(parser, block ? NAME_BLOCKS : NAME_INIT) &&
               (take(parser, '.') || expected(parser, "'.'"));
    for (size_t i = 0; i < LENGTH_OF(sizes) && !size; i++)
        size = take_word(parser, sizes[i]);
    if (!size || !take(parser, '('))
        return expected(parser, "a fact such as num(8), block(1,2) or queen(1,2)");
    parser->at += strncmp(parser->at, "1..", 3) == 0 ? 3 : 0;
    int number = n->number;
    if (!take_word(parser, "n") && !read_number(parser, &number))
        return false;
    if (number < 1)
        return REFUSE(parser, parser->at, "the rows and columns of facts count from 1");
    *n = (struct statement){parser->at, MAX(n->number, number)};
    return (take(parser, ')') && take(parser, '.')) || expected(parser, "').'");
}

static bool read_statement(struct parser *parser)
{
    if (!parser->json && is_fact(parser->at))
        return read_fact(parser);
    if (take_word(parser, "language")) {
        parser->at += strcspn(parser->at, "\n");
        return true;
    }
    bool letting = take_word(parser, "letting");
    enum name name = NAME_N;
    if (!read_name(parser, &name))
        return false;
    if (name == NAME_BLOCKS && !letting && !parser->json)
        return REFUSE(parser, parser->at,
                      "write 'letting blocks' for squares that count from 1, or a JSON object for "
                      "squares that count from 0");
    if (!take(parser, '=') && !take(parser, ':') && !take_word(parser, "be"))
        return expected(parser, parser->json ? "':'" : "'=' or 'be'");
    struct statement *statement = &parser->statements[name];
    peek(parser);
    statement->value = parser->at;
    if (!(name < NAME_BLOCKS ? read_number(parser, &statement->number) : read_list(parser, name)))
        return false;
    if (!take(parser, ','))
        take(parser, ';');
    return true;
}

static bool read_statements(struct parser *parser)
{
    parser->json = take(parser, '{');
    while (parser->json ? !take(parser, '}') : peek(parser) != '\0')
        if (!read_statement(parser))
            return false;
    return !peek(parser) || expected(parser, "the end of the file");
}

static bool statements_agree(struct parser *parser, int diagonals)
{
    const struct statement *given = parser->statements, *n = &given[NAME_N];
    const struct statement *numdiags = &given[NAME_NUMDIAGS], *diags = &given[NAME_DIAGS];
    if (!n->value)
        return REFUSE(parser, parser->at, "the board size n is missing");
    if (n->number < 0 || n->number > PROBLEM_MAX_CONSTRAINED_N)
        return REFUSE(parser, n->value, "n is %d, but a board file takes 0 to %d", n->number,
                      PROBLEM_MAX_CONSTRAINED_N);
    if (!diags->value && numdiags->value)
        return REFUSE(parser, parser->at, "the list 'diags' is missing; is the file cut off?");
    if (!diags->value && !given[NAME_BLOCKS].value && !given[NAME_INIT].value && !parser->facts)
        return REFUSE(parser, parser->at,
                      "the list 'blocks', 'init' or 'diags' is missing; is the file cut off?");
    if (parser->facts && (diags->value || given[NAME_BLOCKS].value || given[NAME_INIT].value))
        return REFUSE(parser, parser->at, "a file has either facts or lists, not both");
    if (numdiags->value && numdiags->number != diags->number)
        return REFUSE(parser, numdiags->value, "numdiags is %d, but the length of diags is %d",
                      numdiags->number, diags->number);
    if (diags->value && diagonals > diags->number)
        return REFUSE(parser, diags->value, "--diagonals is %d, but the length of diags is %d",
                      diagonals, diags->number);
    return true;
}

bool statements_recognise(const char *text)
{
    const char *at = skip_space(text);
    if (*at == '{' && *skip_any(at, "{ \n") != '.')
        return true;
    /* "n = 8" may also stand above a drawing. */
    if (is_word(at, word_length(at), "n") && !is_fact(at))
        at = skip_space(skip_any(at + 1, " =:;,." DIGITS));
    size_t length = word_length(at);
    for (enum name name = NAME_N; name < NAME_COUNT; name++)
        if (is_word(at, length, names[name]))
            return true;
    return is_fact(at) || is_word(at, length, "letting") || is_word(at, length, "language") ||
           (length > 1 && *skip_any(at + length, " ") == '=' && !is_word(at, length, "size") &&
            !strpbrk(at, "Q."));
}

bool statements_read(const char *name, const char *text, int diagonals, struct problem *problem,
                     bool *has_diagonals, struct error *error)
{
    struct parser parser = {.name = name, .text = text, .at = text, .error = error};
    if (!read_statements(&parser) || !statements_agree(&parser, diagonals))
        return false;
    problem->n = parser.statements[NAME_N].number;
    parser.problem = problem;
    parser.diagonals_left = diagonals < 0 ? parser.statements[NAME_DIAGS].number : diagonals;
    *has_diagonals = parser.statements[NAME_DIAGS].value;
    for (parser.at = text; parser.facts && peek(&parser);)
        if (!is_fact(parser.at))
            parser.at += MAX(word_length(parser.at), 1);
        else if (!read_fact(&parser))
            return false;
    for (enum name list = NAME_BLOCKS; list < NAME_COUNT; list++) {
        parser.at = parser.statements[list].value;
        if (parser.at && !read_list(&parser, list))
            return false;
    }
    return true;
}
