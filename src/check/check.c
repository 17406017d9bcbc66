#include "check/check.h"

#include "check/board_set.h"
#include "check/validate.h"
#include "problem/symmetry.h"
#include "readers/layout.h"
#include "readers/reader.h"

#include "system/fields.h"

#include <inttypes.h>
#include <stdlib.h>

enum { REPORT_BUFFER = 1 << 16, MISSING_SHOWN = 5 };

/* JSON waits in memory for its verdict. */
enum { MOST_JSON_FINDINGS = 100000 };

struct checker {
    struct check_request request;
    struct layout layout;
    struct reader reader;
    struct output *output;
    struct text report, cause, finding, missing_boards;
    struct validator validator;
    struct board_set seen;
    uint32_t *smallest;
    bool full, last_valid;
    uint64_t boards, invalid, repeated, bad_lines, expected, missing;
    uint64_t findings, total;
};

static bool all_is_well(const struct checker *checker)
{
    return !checker->invalid && !checker->repeated && !checker->bad_lines && !checker->missing;
}

static bool flush_report(struct checker *checker, struct error *error)
{
    if (output_flush(checker->output, &checker->report, error))
        return true;
    /* A reader that has gone does not make a bad list good. */
    if (error->status == STATUS_OK && !all_is_well(checker))
        error->status = STATUS_CHECK_FAILED;
    return false;
}

/* Returns `text`, in which a line of the report has been started. */
static struct text *new_line(const struct checker *checker, struct text *text)
{
    if (checker->request.named)
        text_printf(text, "%s: ", checker->request.path);
    return text;
}

/* Reports the text of `finding`, and counts it in `tally`. */
static void add_finding(struct checker *checker, uint64_t line, uint64_t *tally)
{
    struct text *report = &checker->report;
    ++*tally;
    checker->finding.length = 0;
    if (checker->findings++ >= checker->request.limit)
        return;
    if (checker->request.json) {
        text_printf(fields_next_item(report), "{\"line\": %" PRIu64 ", \"text\": ", line);
        text_json(report, checker->finding.data);
        text_puts(report, "}");
    } else {
        text_printf(new_line(checker, report), "line %" PRIu64 ": %s\n", line,
                    checker->finding.data);
    }
}

static void remember(struct checker *checker, const uint32_t *columns, uint64_t line)
{
    if (checker->request.unique) {
        board_smallest_of_class(checker->layout.n, columns, checker->smallest);
        columns = checker->smallest;
    }
    checker->full |= board_set_is_full(&checker->seen);
    uint64_t earlier = checker->full ? 0 : board_set_add(&checker->seen, columns, line);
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
    const uint32_t *columns = validator_check(&checker->validator, board, &checker->cause);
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

static bool read_lines(struct checker *checker, const char *name, struct error *error)
{
    struct reader *reader = &checker->reader;
    while (!reader->ended) {
        if (!reader_step(reader, error))
            return false;
        if (reader->assembly.refusal)
            return FAIL(error, STATUS_USAGE, "%s:%" PRIu64 ": %s", name, reader->assembly.line,
                        reader->assembly.refusal);
        if (checker->full)
            return FAIL(error, STATUS_USAGE, "%s passes the limit of %zu boards for N=%d", name,
                        checker->seen.count, checker->layout.n);
        if (!checker->request.json && (checker->report.length >= REPORT_BUFFER || reader->ended) &&
            !flush_report(checker, error))
            return false;
    }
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

struct checker *checker_run(const struct check_request *request, struct output *findings,
                            struct error *error)
{
    struct layout layout = {request->n, request->one_based, request->shape,
                            .queen = request->queen_mark};
    struct source *source = source_open(request->path, LINE_LIMIT, error);
    struct checker *checker = NULL;
    if (source && layout_find(source, &layout, error)) {
        checker = alloc_zeroed(1, sizeof *checker);
        *checker =
            (struct checker){*request, layout,
                             .reader = {.lines.source = source,
                                        .assembly = {layout, take_board, .context = checker}},
                             findings};
        checker->request.limit =
            MIN(request->limit, request->json ? MOST_JSON_FINDINGS : UINT64_MAX);
        checker->validator = validator_of(&layout, request->constraints);
        checker->seen = board_set_of(layout.n);
        checker->smallest = alloc_zeroed(request->unique ? (size_t)layout.n : 0, sizeof(uint32_t));
    }
    bool done = checker && read_lines(checker, source_name(source), error);
    source_close(source);
    if (!done)
        checker_free(checker);
    return done ? checker : NULL;
}

int checker_n(const struct checker *checker)
{
    return checker->layout.n;
}

void checker_expect(struct checker *checker, const uint32_t *columns)
{
    checker->expected++;
    if (board_set_has(&checker->seen, columns) || checker->missing++ >= MISSING_SHOWN)
        return;
    struct text *boards = &checker->missing_boards;
    bool json = checker->request.json;
    text_puts(json ? fields_next_item(boards) : new_line(checker, boards),
              json ? "[" : "missing: ");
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
    const struct assembly *assembly = &checker->reader.assembly;
    bool passed = all_is_well(checker);
    if (checker->findings > checker->request.limit)
        text_printf(new_line(checker, report), "findings: %" PRIu64 " more\n",
                    checker->findings - checker->request.limit);
    text_add(report, checker->missing_boards.data, checker->missing_boards.length);
    if (checker->missing > MISSING_SHOWN)
        text_printf(new_line(checker, report), "missing: %" PRIu64 " more\n",
                    checker->missing - MISSING_SHOWN);
    if (checker->reader.total_line && checker->total != checker->boards)
        text_printf(new_line(checker, report),
                    "note: line %" PRIu64 " gives a total of %" PRIu64 ", but the list has %" PRIu64
                    "\n",
                    checker->reader.total_line, checker->total, checker->boards);
    text_printf(new_line(checker, report), "%s: %" PRIu64 " board%s of size %d",
                passed ? "OK" : "FAILED", checker->boards, checker->boards == 1 ? "" : "s",
                checker->layout.n);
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
    if (assembly->text_lines)
        text_printf(report, " (skipped %" PRIu64 " line%s of text, from line %" PRIu64 ")",
                    assembly->text_lines, assembly->text_lines == 1 ? "" : "s",
                    assembly->first_text_line);
    text_puts(report, "\n");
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
    fields_integer(&fields, "skipped_lines", checker->reader.assembly.text_lines);
    fields_integer(&fields, "printed_total", checker->total);
    fields_null_unless(&fields, checker->reader.total_line);
    fields_integer(&fields, "missing", checker->missing);
    fields_null_unless(&fields, complete);
    fields_list(&fields, "first_missing", &checker->missing_boards);
    fields_list(&fields, "findings", &checker->report);
    fields_write_json(&fields, &checker->report);
    text_puts(&checker->report, "\n");
}

bool checker_finish(struct checker *checker, bool complete, bool *passed, struct error *error)
{
    *passed = false;
    /* Every valid board is among the solutions, so any other count means a faulty search. */
    if (complete && checker->expected - checker->missing != checker->seen.count)
        return FAIL(error, STATUS_SYSTEM,
                    "internal error: the search met %" PRIu64 " of the list's %zu valid boards",
                    checker->expected - checker->missing, checker->seen.count);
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
    reader_free(&checker->reader);
    validator_free(&checker->validator);
    board_set_free(&checker->seen);
    free(checker->smallest);
    free(checker);
}
