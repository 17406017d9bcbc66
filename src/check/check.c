#include "check/check.h"

#include "check/board_set.h"
#include "check/validate.h"
#include "formats/notation.h"
#include "formats/survey.h"
#include "problem/construct.h"
#include "problem/symmetry.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>

/* Room for the header and the first board of the largest CSV file, twice over. */
#define LINE_LIMIT ((size_t)512 << 20)

enum { REPORT_BUFFER = 1 << 16, MISSING_SHOWN = 5, MOST_TEXT_WITHOUT_BOARDS = 5 };

struct checker {
    struct layout layout;
    bool unique;
    struct output *output;
    struct text report, cause, missing_boards;
    struct judge *judge;
    struct board_set *seen;
    uint32_t *smallest;
    uint64_t most_boards;
    bool full;
    uint64_t boards, invalid, repeated, bad_lines, expected, missing;
    uint64_t text_lines, first_text_line;
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static bool all_is_well(const struct checker *checker)
{
    return !checker->invalid && !checker->repeated && !checker->bad_lines && !checker->missing;
}

static bool flush_report(struct checker *checker, struct error *error)
{
    size_t length = checker->report.length;
    checker->report.length = 0;
    if (!length || output_write(checker->output, checker->report.data, length, error))
        return true;
    /* A reader that has gone does not make a bad list good. */
    if (error->status == STATUS_OK && !all_is_well(checker))
        error->status = STATUS_CHECK_FAILED;
    return false;
}

static void report_line(struct checker *checker, uint64_t line, const char *fault)
{
    checker->bad_lines++;
    text_printf(&checker->report, "line %" PRIu64 ": %s\n", line, fault);
}

static void remember(struct checker *checker, const uint32_t *columns, uint64_t line)
{
    if (checker->unique) {
        board_smallest_of_class(checker->layout.n, columns, checker->smallest);
        columns = checker->smallest;
    }
    checker->full = board_set_size(checker->seen) == checker->most_boards;
    uint64_t earlier = checker->full ? 0 : board_set_add(checker->seen, columns, line);
    if (!earlier)
        return;
    checker->repeated++;
    text_printf(&checker->report,
                "line %" PRIu64 ": board %" PRIu64 " repeats the board on line %" PRIu64 "%s\n",
                line, checker->boards, earlier,
                checker->unique ? ", up to rotation and reflection" : "");
}

static void take_entry(void *context, const struct entry *entry)
{
    struct checker *checker = context;
    if (entry->kind == ENTRY_UNREADABLE) {
        report_line(checker, entry->line, entry->fault);
        return;
    }
    checker->boards++;
    checker->cause.length = 0;
    const uint32_t *columns = judge_board(checker->judge, entry, &checker->cause);
    if (columns) {
        remember(checker, columns, entry->line);
        return;
    }
    checker->invalid++;
    text_printf(&checker->report, "line %" PRIu64 ": board %" PRIu64 " is invalid: %s\n",
                entry->line, checker->boards, checker->cause.data);
}

static bool read_lines(struct checker *checker, struct scanner *scanner, struct source *source,
                       struct error *error)
{
    for (struct line line; source_line(source, &line, error);) {
        if (!line.text)
            return true;
        if (line.number == 1 && line.text[0] == '<' && is_one_of(line.text[1], "s?!"))
            return FAIL(error, STATUS_USAGE, "%s is SVG or other markup, not a list of boards",
                        source_name(source));
        scanner_line(scanner, &line);
        if (scanner->too_large_line)
            return FAIL(error, STATUS_USAGE, "%s:%" PRIu64 ": the board passes the limit of N=%d",
                        source_name(source), scanner->too_large_line, BOARD_MAX_N);
        if (checker->full)
            return FAIL(error, STATUS_USAGE, "%s passes the limit of %" PRIu64 " boards for N=%d",
                        source_name(source), checker->most_boards, checker->layout.n);
        if (checker->report.length >= REPORT_BUFFER && !flush_report(checker, error))
            return false;
    }
    return false;
}

static bool end_list(struct checker *checker, struct scanner *scanner, const char *name,
                     struct error *error)
{
    scanner_finish(scanner);
    checker->text_lines = scanner->text_lines;
    checker->first_text_line = scanner->first_text_line;
    if (checker->boards && scanner->no_solution_line)
        report_line(checker, scanner->no_solution_line,
                    "this says that there is no solution, but the list has boards");
    if (checker->boards || checker->bad_lines || scanner->no_solution_line)
        return flush_report(checker, error);
    if (scanner->title_line || scanner->text_lines > MOST_TEXT_WITHOUT_BOARDS)
        return FAIL(error, STATUS_USAGE,
                    "%s:%" PRIu64 ": found text, but no board in a known format", name,
                    scanner->first_text_line);
    /* Most formats write the one board of size 0 as nothing. */
    if (!checker->layout.n)
        take_entry(checker, &(struct entry){.kind = ENTRY_NUMBERS, .line = 1});
    return true;
}

static bool find_layout(const struct check_request *request, struct source *source,
                        struct layout *layout, struct error *error)
{
    int n = request->constraints ? request->constraints->n : request->n;
    if (request->n >= 0 && request->n != n)
        return FAIL(error, STATUS_USAGE, "the size is given as %d, but the constraints are for %d",
                    request->n, n);
    if (n > BOARD_MAX_N)
        return FAIL(error, STATUS_USAGE, "check takes N up to %d", BOARD_MAX_N);
    if (!survey_layout(source, n, layout, error))
        return false;
    layout->base |= request->one_based;
    return true;
}

static bool judge_list(struct checker *checker, const struct check_request *request,
                       struct source *source, struct error *error)
{
    if (!find_layout(request, source, &checker->layout, error))
        return false;
    int n = checker->layout.n;
    checker->judge = judge_new(&checker->layout, request->constraints);
    checker->seen = board_set_new(n);
    checker->most_boards = board_set_capacity(checker->seen);
    checker->smallest = alloc_zeroed(request->unique ? (size_t)n : 0, sizeof *checker->smallest);
    struct scanner scanner = {.layout = checker->layout, .take = take_entry, .context = checker};
    bool done = read_lines(checker, &scanner, source, error) &&
                end_list(checker, &scanner, source_name(source), error);
    scanner_free(&scanner);
    return done;
}

struct checker *checker_run(const struct check_request *request, struct output *findings,
                            struct error *error)
{
    struct checker *checker = alloc_zeroed(1, sizeof *checker);
    checker->unique = request->unique;
    checker->output = findings;
    struct source *source = source_open(request->path, LINE_LIMIT, error);
    bool done = source && judge_list(checker, request, source, error);
    source_close(source);
    if (done)
        return checker;
    checker_free(checker);
    return NULL;
}

int checker_n(const struct checker *checker)
{
    return checker->layout.n;
}

void checker_expect(struct checker *checker, const uint32_t *columns)
{
    checker->expected++;
    if (board_set_has(checker->seen, columns) || checker->missing++ >= MISSING_SHOWN)
        return;
    text_puts(&checker->missing_boards, "missing:");
    for (int row = 0; row < checker->layout.n; row++)
        text_printf(&checker->missing_boards, " %d", (int)columns[row] + checker->layout.base);
    text_puts(&checker->missing_boards, "\n");
}

static void add_count(struct text *report, uint64_t count, const char *what)
{
    if (count)
        text_printf(report, ", %" PRIu64 " %s", count, what);
}

static void add_verdict(struct checker *checker, bool complete)
{
    struct text *report = &checker->report;
    bool passed = all_is_well(checker);
    text_printf(report, "%s: %" PRIu64 " board%s of size %d", passed ? "OK" : "FAILED",
                checker->boards, plural(checker->boards), checker->layout.n);
    if (passed && checker->boards)
        text_puts(report, checker->boards == 1 ? ", valid" : ", all valid and different");
    add_count(report, checker->invalid, "invalid");
    add_count(report, checker->repeated, "repeated");
    add_count(report, checker->bad_lines, checker->bad_lines == 1 ? "bad line" : "bad lines");
    add_count(report, checker->missing, "missing");
    if (checker->missing)
        text_printf(report, " of %" PRIu64, checker->expected);
    else if (complete)
        text_puts(report, ", none missing");
    if (checker->text_lines)
        text_printf(report, " (skipped %" PRIu64 " line%s of text, from line %" PRIu64 ")",
                    checker->text_lines, plural(checker->text_lines), checker->first_text_line);
    text_puts(report, "\n");
}

bool checker_finish(struct checker *checker, bool complete, bool *passed, struct error *error)
{
    *passed = false;
    /* Every valid board is among the solutions, so any other count means a faulty search. */
    if (complete && checker->expected - checker->missing != board_set_size(checker->seen))
        return FAIL(error, STATUS_SYSTEM,
                    "internal error: the search met %" PRIu64 " of the list's %" PRIu64
                    " valid boards",
                    checker->expected - checker->missing, board_set_size(checker->seen));
    text_add(&checker->report, checker->missing_boards.data, checker->missing_boards.length);
    if (checker->missing > MISSING_SHOWN)
        text_printf(&checker->report, "missing: %" PRIu64 " more\n",
                    checker->missing - MISSING_SHOWN);
    add_verdict(checker, complete);
    *passed = all_is_well(checker);
    return flush_report(checker, error);
}

void checker_free(struct checker *checker)
{
    if (!checker)
        return;
    text_free(&checker->report);
    text_free(&checker->cause);
    text_free(&checker->missing_boards);
    judge_free(checker->judge);
    board_set_free(checker->seen);
    free(checker->smallest);
    free(checker);
}
