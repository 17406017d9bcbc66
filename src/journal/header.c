#include "journal/header.h"

#include "formats/constraint_text.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

const char *const route_names[ROUTES + 1] = {"usual", "mirrored", "plain"};

static void spell_constraints(struct text *spelled, const struct problem *problem)
{
    text_puts(spelled, " constraints=");
    size_t first = spelled->length;
    problem_write_constraints(problem, spelled);
    replace_all(spelled->data + first, ' ', ',');
    replace_all(spelled->data + first, '\n', ';');
}

void header_spell_plan(struct text *spelled, const struct plan *plan)
{
    text_printf(spelled, "n=%d method=%s numbering=%d symmetry=%d depth=%d tasks=%" PRIu64,
                plan->problem->n, plan->method->name, plan->method->numbering, plan->symmetry,
                plan->depth, plan->tasks);
    spell_constraints(spelled, plan->problem);
}

char *header_spell_problem(const struct problem *problem)
{
    struct text spelled = {0};
    text_printf(&spelled, "n=%d", problem->n);
    spell_constraints(&spelled, problem);
    return spelled.data;
}

/* The size is the first field, and the constraints are the last. */
bool header_same_problem(const char *spelled, const char *other)
{
    const char *last = strrchr(spelled, ' '), *other_last = strrchr(other, ' ');
    return last && other_last && strcmp(last, other_last) == 0 &&
           strncmp(spelled, other, strcspn(spelled, " ") + 1) == 0;
}

static bool read_constraints(const char *spelled, struct problem *problem)
{
    struct text lines = {0};
    text_puts(&lines, spelled);
    replace_all(lines.data, ',', ' ');
    replace_all(lines.data, ';', '\n');
    bool read = problem_read_constraints(problem, lines.data);
    text_free(&lines);
    return read;
}

/* Reads what follows the method and its numbering. */
static bool read_split(const char *at, struct plan *plan, struct problem *problem)
{
    uint64_t symmetry, depth;
    if (!scan_number(&at, " symmetry=", 1, &symmetry) || !scan_text(&at, " depth="))
        return false;
    int sign = scan_text(&at, "-") ? -1 : 1;
    if (!scan_number(&at, "", INT_MAX, &depth) ||
        !scan_number(&at, " tasks=", JOURNAL_MAX_TASKS, &plan->tasks))
        return false;
    plan->symmetry = symmetry;
    plan->depth = sign * (int)depth;
    return scan_text(&at, " constraints=") && read_constraints(at, problem);
}

static bool impossible_plan(const char *path, struct error *error)
{
    return FAIL(error, STATUS_USAGE, "%s describes a count that this program cannot do", path);
}

bool header_read_plan(const char *spelled, const char *path, struct plan *plan,
                      struct problem *problem, struct error *error)
{
    *problem = (struct problem){0};
    *plan = (struct plan){.problem = problem};
    const char *at = spelled;
    uint64_t n, numbering;
    if (!scan_number(&at, "n=", INT_MAX, &n) || !scan_text(&at, " method="))
        return impossible_plan(path, error);
    char name[64] = {0};
    size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (length >= sizeof name)
        return impossible_plan(path, error);
    memcpy(name, at, length);
    at += length;
    if (!scan_number(&at, " numbering=", INT_MAX, &numbering))
        return impossible_plan(path, error);
    for (const struct method *const *method = methods; *method; method++)
        if (strcmp((*method)->name, name) == 0 && (*method)->numbering == (int)numbering)
            plan->method = *method;
    if (!plan->method)
        return FAIL(error, STATUS_USAGE,
                    "%s uses the method '%s' with numbering %d, which this release lacks", path,
                    name, (int)numbering);
    problem->n = (int)n;
    return (problem->n <= plan->method->max_n && read_split(at, plan, problem)) ||
           impossible_plan(path, error);
}

/* The field of a spelled plan, cut short and made safe to print. */
static void add_field(struct text *text, const char *field)
{
    enum { MOST = 60 };
    size_t length = strcspn(field, " ");
    for (size_t i = 0; i < length && i < MOST; i++)
        text_add(text, field[i] > ' ' && field[i] <= '~' ? field + i : "?", 1);
    text_puts(text, length > MOST ? "..." : length && field[length - 1] == '=' ? "none" : "");
}

bool header_same_plan(const char *spelled, const char *path, const char *other_spelled,
                      const char *other, struct error *error)
{
    size_t field = 0;
    for (size_t i = 0; spelled[i] == other_spelled[i]; i++) {
        if (!spelled[i])
            return true;
        if (spelled[i] == ' ')
            field = i + 1;
    }
    struct text difference = {0};
    add_field(&difference, spelled + field);
    text_printf(&difference, ", but %s has ", other);
    add_field(&difference, other_spelled + field);
    error_set(error, STATUS_USAGE, "%s is a journal of another problem: it has %s", path,
              difference.data);
    text_free(&difference);
    return false;
}

void header_write(struct text *line, const struct start *start, const char *spelled_plan)
{
    text_printf(line,
                JOURNAL_MAGIC " %d %s start=%" PRIu64 " time=%" PRIu64
                              " shard=%s ranks=%d audit=%d %s",
                JOURNAL_FORMAT, start->key.digits, start->number, start->time,
                SHARD_TEXT(start->shard), start->ranks, start->audit, spelled_plan);
}

bool header_read(const char *line, struct start *start, const char **spelled_plan)
{
    const char *at = line;
    uint64_t format, ranks, audit;
    if (!scan_number(&at, JOURNAL_MAGIC " ", JOURNAL_FORMAT, &format) || !format ||
        !scan_key(&at, &start->key) || !scan_number(&at, " start=", INT64_MAX, &start->number) ||
        !scan_number(&at, " time=", INT64_MAX, &start->time) ||
        !scan_number(&at, " shard=", UINT64_MAX, &start->shard.index) ||
        !scan_number(&at, "/", UINT64_MAX, &start->shard.of) ||
        !scan_number(&at, " ranks=", INT_MAX, &ranks) || !scan_number(&at, " audit=", 1, &audit) ||
        !scan_text(&at, " ") || start->shard.index >= start->shard.of)
        return false;
    start->ranks = (int)ranks;
    start->audit = audit;
    *spelled_plan = at;
    return true;
}
