#include "check/check.h"

#include "check/board_set.h"
#include "check/validate.h"
#include "problem/construct.h"
#include "problem/symmetry.h"
#include "readers/layout.h"
#include "system/alloc.h"
#include "system/fields.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Room for the header and the first board of the largest CSV file, twice over. */
#define LINE_LIMIT ((size_t)512 << 20)

enum { REPORT_BUFFER = 1 << 16, MISSING_SHOWN = 5 };

struct checker {
    struct check_request request;
    struct layout layout;
    struct reader reader;
    struct output *output;
    struct text report, cause, finding, missing_boards;
    struct validator *validator;
    struct board_set *seen;
    uint32_t *smallest;
    uint64_t most_boards;
    bool full, last_valid;
    uint64_t boards, invalid, repeated, bad_lines, expected, missing;
    uint64_t findings, total;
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

static void start_line(struct checker *checker)
{
    if (checker->request.named)
        text_printf(&checker->report, "%s: ", checker->request.path);
}

/* Reports the text of `finding`, and counts it in `tally`. */
static void add_finding(struct checker *checker, uint64_t line, uint64_t *tally)
{
    struct text *report = &checker->report;
    ++*tally;
    checker->finding.length = 0;
    if (checker->findings++ >= checker->request.limit && checker->request.limited)
        return;
    if (checker->request.json) {
        struct fields fields = {0};
        fields_integer(&fields, "line", line);
        fields_string(&fields, "text", checker->finding.data);
        fields_write_json(&fields, fields_next_item(report));
        fields_free(&fields);
    } else {
        start_line(checker);
        text_printf(report, "line %" PRIu64 ": %s\n", line, checker->finding.data);
    }
}

static void remember(struct checker *checker, const uint32_t *columns, uint64_t line)
{
    if (checker->request.unique) {
        board_smallest_of_class(checker->layout.n, columns, checker->smallest);
        columns = checker->smallest;
    }
    checker->full |= board_set_size(checker->seen) == checker->most_boards;
    uint64_t earlier = checker->full ? 0 : board_set_add(checker->seen, columns, line);
    if (!earlier)
        return;
    text_printf(&checker->finding, "board %" PRIu64 " repeats the board on line %" PRIu64 "%s",
                checker->boards, earlier,
                checker->request.unique ? ", up to rotation and reflection" : "");
    add_finding(checker, line, &checker->repeated);
}

static void take_board(void *context, const struct written_board *board)
{
    struct checker *checker = context;
    if (board->form == FORM_TEXT) {
        text_puts(&checker->finding, board->fault);
        add_finding(checker, board->line, &checker->bad_lines);
        return;
    }
    if (board->follows && !checker->last_valid)
        return;
    checker->boards += !board->follows;
    checker->cause.length = 0;
    const uint32_t *columns = validator_check(checker->validator, board, &checker->cause);
    if (columns && board->follows && !(board->orientations & checker->layout.redrawn))
        text_puts(&checker->cause, "it is shown twice, and not the same");
    else if (columns && !board->follows)
        remember(checker, columns, board->line);
    checker->last_valid = !checker->cause.length;
    if (checker->last_valid)
        return;
    text_printf(&checker->finding, "board %" PRIu64 " is invalid: %s", checker->boards,
                checker->cause.data);
    add_finding(checker, board->line, &checker->invalid);
}

static bool read_lines(struct checker *checker, struct source *source, struct error *error)
{
    const char *name = source_name(source);
    const struct assembly *assembly = &checker->reader.assembly;
    for (struct line line; source_line(source, &line, error);) {
        if (line.text && line.number == 1 && line.text[0] == '<' && is_one_of(line.text[1], "s?!"))
            return FAIL(error, STATUS_USAGE, "%s is SVG or other markup, not a list of boards",
                        name);
        if (line.text)
            reader_line(&checker->reader, &line);
        else
            reader_finish(&checker->reader);
        if (assembly->refusal)
            return FAIL(error, STATUS_USAGE, "%s:%" PRIu64 ": %s", name, assembly->refused_line,
                        assembly->refusal);
        if (checker->full)
            return FAIL(error, STATUS_USAGE, "%s passes the limit of %" PRIu64 " boards for N=%d",
                        name, checker->most_boards, checker->layout.n);
        if (!checker->request.json && (checker->report.length >= REPORT_BUFFER || !line.text) &&
            !flush_report(checker, error))
            return false;
        if (!line.text)
            return true;
    }
    return false;
}

static bool end_list(struct checker *checker, const char *name, struct error *error)
{
    const struct reader *reader = &checker->reader;
    checker->total = reader->sum_of_totals == checker->boards ? checker->boards : reader->total;
    if (checker->boards || checker->bad_lines || reader->says_empty)
        return true;
    /* Most formats write the one board of size 0 as nothing. */
    if (!checker->layout.n)
        take_board(checker, &(struct written_board){FORM_NUMBERS, .line = 1});
    return !checker->layout.n || !reader->first_line ||
           FAIL(error, STATUS_USAGE, "%s:%" PRIu64 ": found text, but no board in a known format",
                name, reader->first_line);
}

static bool check_list(struct checker *checker, struct source *source, struct error *error)
{
    const struct check_request *request = &checker->request;
    int n = request->constraints ? request->constraints->n : request->n;
    if (request->n >= 0 && request->n != n)
        return FAIL(error, STATUS_USAGE, "the size is given as %d, but the constraints are for %d",
                    request->n, n);
    if (n > BOARD_MAX_N)
        return FAIL(error, STATUS_USAGE, "check takes N up to %d", BOARD_MAX_N);
    checker->layout =
        (struct layout){n, request->one_based, request->shape, .queen = request->queen_mark};
    if (!layout_find(source, &checker->layout, error))
        return false;
    n = checker->layout.n;
    checker->validator = validator_new(&checker->layout, request->constraints);
    checker->seen = board_set_new(n);
    checker->most_boards = board_set_capacity(checker->seen);
    checker->smallest = alloc_zeroed(request->unique ? (size_t)n : 0, sizeof *checker->smallest);
    checker->reader.assembly = (struct assembly){checker->layout, take_board, .context = checker};
    bool done = read_lines(checker, source, error) && end_list(checker, source_name(source), error);
    reader_free(&checker->reader);
    return done;
}

struct checker *checker_run(const struct check_request *request, struct output *findings,
                            struct error *error)
{
    struct checker *checker = alloc_zeroed(1, sizeof *checker);
    checker->request = *request;
    checker->output = findings;
    struct source *source = source_open(request->path, LINE_LIMIT, error);
    bool done = source && check_list(checker, source, error);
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
    struct text *boards = &checker->missing_boards;
    bool json = checker->request.json;
    if (checker->request.named && !json)
        text_printf(boards, "%s: ", checker->request.path);
    text_puts(json ? fields_next_item(boards) : boards, json ? "[" : "missing: ");
    const char *between = json ? ", " : " ";
    for (int row = 0; row < checker->layout.n; row++)
        text_printf(boards, "%s%d", row ? between : "", (int)columns[row] + checker->layout.base);
    text_puts(boards, json ? "]" : "\n");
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
    if (checker->request.limited && checker->findings > checker->request.limit) {
        start_line(checker);
        text_printf(report, "findings: %" PRIu64 " more\n",
                    checker->findings - checker->request.limit);
    }
    text_add(report, checker->missing_boards.data, checker->missing_boards.length);
    if (checker->missing > MISSING_SHOWN) {
        start_line(checker);
        text_printf(report, "missing: %" PRIu64 " more\n", checker->missing - MISSING_SHOWN);
    }
    if (checker->reader.total_line && checker->total != checker->boards) {
        start_line(checker);
        text_printf(report,
                    "note: line %" PRIu64 " gives a total of %" PRIu64 ", but the list has %" PRIu64
                    "\n",
                    checker->reader.total_line, checker->total, checker->boards);
    }
    start_line(checker);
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
    if (checker->reader.text_lines)
        text_printf(report, " (skipped %" PRIu64 " line%s of text, from line %" PRIu64 ")",
                    checker->reader.text_lines, plural(checker->reader.text_lines),
                    checker->reader.first_text_line);
    text_puts(report, "\n");
}

static void add_if_known(struct fields *fields, const char *name, bool known, uint64_t value)
{
    if (known)
        fields_integer(fields, name, value);
    else
        fields_null(fields, name);
}

/* Until now the report held the findings. */
static void add_json(struct checker *checker, bool complete)
{
    struct fields fields = {0};
    fields_string(&fields, "file", checker->request.path ? checker->request.path : "-");
    fields_string(&fields, "verdict", all_is_well(checker) ? "OK" : "FAILED");
    fields_integer(&fields, "n", (uint64_t)checker->layout.n);
    fields_integer(&fields, "boards", checker->boards);
    fields_integer(&fields, "invalid", checker->invalid);
    fields_integer(&fields, "repeated", checker->repeated);
    fields_integer(&fields, "bad_lines", checker->bad_lines);
    fields_integer(&fields, "skipped_lines", checker->reader.text_lines);
    add_if_known(&fields, "printed_total", checker->reader.total_line, checker->total);
    add_if_known(&fields, "missing", complete, checker->missing);
    fields_list(&fields, "first_missing", &checker->missing_boards);
    fields_list(&fields, "findings", &checker->report);
    fields_write_json(&fields, &checker->report);
    text_puts(&checker->report, "\n");
    fields_free(&fields);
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
    (checker->request.json ? add_json : add_verdict)(checker, complete);
    *passed = all_is_well(checker);
    return flush_report(checker, error);
}

void checker_free(struct checker *checker)
{
    if (!checker)
        return;
    text_free(&checker->report);
    text_free(&checker->cause);
    text_free(&checker->finding);
    text_free(&checker->missing_boards);
    validator_free(checker->validator);
    board_set_free(checker->seen);
    free(checker->smallest);
    free(checker);
}
