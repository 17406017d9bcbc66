#include "cli/request.h"

#include "cli/values.h"
#include "methods/swaps/annealing.h"
#include "problem/refuter.h"
#include "readers/constraint_file.h"
#include "system/alloc.h"
#include "system/stop.h"

#include <stdlib.h>
#include <string.h>

static bool mark_squares(const struct words *squares, bool one_based,
                         bool (*mark)(struct problem *, struct square), struct problem *problem,
                         struct error *error)
{
    for (size_t i = 0; i < squares->count; i++) {
        struct square square;
        if (!square_parse(squares->at[i], one_based, problem->n, &square, error))
            return false;
        alloc_require(mark(problem, square));
    }
    return true;
}

/* So that a wrong reading of a board file shows. */
static void tell_squares(const struct problem *problem, const char *name)
{
    size_t queens = 0, blocked = 0;
    for (struct square queen = {0, -1}; problem_next_queen(problem, &queen);)
        queens++;
    for (struct square block = {0, -1}; problem_next_blocked(problem, &block);)
        blocked++;
    note_plain("%s%sread %zu queen%s and %zu blocked square%s on a board of size %d\n",
               name ? name : "", name ? ": " : "", queens, queens == 1 ? "" : "s", blocked,
               blocked == 1 ? "" : "s", problem->n);
}

void request_describe(const struct options *options, const struct problem *problem,
                      const char *name)
{
    int base = options->one_based;
    if (options->boards.count && !options->quiet)
        tell_squares(problem, name);
    if (!problem_is_constrained(problem))
        return;
    struct text reason = {0};
    struct conflict conflict;
    alloc_require(problem_find_conflict(problem, &conflict));
    struct square first = conflict.first, second = conflict.second;
    if (!conflict.exists) {
        struct refutation refutation;
        alloc_require(problem_refute(problem, &refutation));
        text_puts(&reason, refutation.reason);
    } else if (first.row == second.row && first.column == second.column) {
        text_printf(&reason, "the given queen at %d,%d stands on a blocked square",
                    first.row + base, first.column + base);
    } else {
        text_printf(&reason, "the given queens at %d,%d and %d,%d attack each other",
                    first.row + base, first.column + base, second.row + base, second.column + base);
    }
    if (reason.length)
        note("%s%s%s, so there is no solution", name ? name : "", name ? ": " : "", reason.data);
    text_free(&reason);
}

static bool parse_board(const struct options *options, const struct problem_source *source,
                        struct problem *problem, struct error *error)
{
    const char *name = strcmp(source->board, "-") == 0 ? "standard input" : source->board;
    stop_enforce(true);
    bool read = constraint_file_parse(name, source->board_text, source->diagonals,
                                      options->queen_mark, problem, error);
    stop_enforce(false);
    return read && (source->n < 0 || source->n == problem->n ||
                    FAIL(error, STATUS_USAGE, "N is %d on the command line but %d in %s", source->n,
                         problem->n, name));
}

/* Constraints make a search smaller, so a command that searches takes larger boards with them. */
static int size_limit(enum command command, bool constrained)
{
    int largest_n = command == COMMAND_SOLVE || command == COMMAND_CHECK ? BOARD_MAX_N
                    : command == COMMAND_ESTIMATE                        ? ANNEALING_MAX_N
                                                                         : LARGEST_SEARCH_N;
    return constrained ? MAX(largest_n, PROBLEM_MAX_CONSTRAINED_N) : largest_n;
}

bool request_build(const struct options *options, const struct problem_source *source,
                   struct problem *problem, struct error *error)
{
    *problem = (struct problem){.n = source->n};
    bool built =
        (!source->board || parse_board(options, source, problem, error)) &&
        mark_squares(&options->queens, options->one_based, problem_add_queen, problem, error) &&
        mark_squares(&options->blocks, options->one_based, problem_block, problem, error);
    bool constrained = problem_is_constrained(problem);
    int limit = size_limit(options->command, constrained);
    if (built && problem->n > limit)
        built = FAIL(error, STATUS_USAGE,
                     "the board has N=%d and %sconstraints; the limit for that is %d", problem->n,
                     constrained ? "" : "no ", limit);
    if (!built)
        problem_free(problem);
    return built;
}

static void add_source(struct problem_sources *sources, struct problem_source source)
{
    RESERVE(sources->at, sources->capacity, sources->count + 1);
    sources->at[sources->count++] = source;
}

/* The file is read once, since it may be a pipe. */
static bool add_board(const struct options *options, struct problem_source source,
                      struct problem_sources *sources, struct error *error)
{
    stop_enforce(true);
    source.board_text = constraint_file_load(source.board, error);
    stop_enforce(false);
    source.diagonals = options->diagonals.first;
    add_source(sources, source);
    if (!source.board_text || !options->diagonals.is_range)
        return source.board_text;
    /* The end of the range comes first, as it may lie far beyond the file's. */
    struct problem_source last = source;
    last.diagonals = options->diagonals.last;
    struct problem problem;
    if (!request_build(options, &last, &problem, error))
        return false;
    problem_free(&problem);
    while (source.diagonals++ < last.diagonals)
        add_source(sources, source);
    return true;
}

static bool add_size(const struct options *options, int n, struct problem_sources *sources,
                     struct error *error)
{
    if (sources->count && (options->boards.count || options->command != COMMAND_COUNT))
        return FAIL(error, STATUS_USAGE, "only count takes several sizes, and not with --board");
    struct problem_source source = {.n = n, .diagonals = -1};
    if (!options->boards.count)
        add_source(sources, source);
    for (size_t i = 0; i < options->boards.count; i++) {
        source.board = options->boards.at[i];
        if (!add_board(options, source, sources, error))
            return false;
    }
    return true;
}

bool request_sources(const struct options *options, struct problem_sources *sources,
                     struct error *error)
{
    *sources = (struct problem_sources){0};
    if (!options->operands.count && !options->boards.count)
        return FAIL(error, STATUS_USAGE,
                    "the board size N is missing: try " PROGRAM " 8, or " PROGRAM " --help");
    if (!options->operands.count)
        return add_size(options, -1, sources, error);
    int limit = size_limit(options->command, options_have_constraints(options));
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *word = options->operands.at[i];
        uint64_t first, last;
        if (!value_range(word, &first, &last) || MAX(first, last) > (uint64_t)limit)
            return FAIL(error, STATUS_USAGE, "N must be a whole number from 0 to %d, not '%s'",
                        limit, word);
        if (first > last)
            return FAIL(error, STATUS_USAGE,
                        "the range '%s' is empty: the smaller size comes first", word);
        for (int n = (int)first; n <= (int)last; n++)
            if (!add_size(options, n, sources, error))
                return false;
    }
    return true;
}

void request_free(struct problem_sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        if (i + 1 == sources->count || sources->at[i].board_text != sources->at[i + 1].board_text)
            free(sources->at[i].board_text);
    free(sources->at);
}

bool request_problem_of_size(const struct options *options, int n, struct problem *problem,
                             struct error *error)
{
    struct problem_sources sources = {0};
    bool built =
        add_size(options, n, &sources, error) && request_build(options, sources.at, problem, error);
    if (built)
        request_describe(options, problem, NULL);
    request_free(&sources);
    return built;
}
