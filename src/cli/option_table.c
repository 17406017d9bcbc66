#include "cli/option_table.h"

#include "cli/values.h"
#include "formats/notation.h"
#include "system/alloc.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

const struct command_entry command_table[COMMANDS] = {
    {"count", "N...", "count the solutions (the default); N from 0 to 32, or A..B", 0, SIZE_MAX,
     "mpirun -np 2 " PROGRAM " count 16 --journal n16.journal"},
    {"list", "N", "print every solution, in a fixed order", 0, 1, PROGRAM " list 6 --format board"},
    {"solve", "N", "print one solution, for N up to 10000000", 0, 1,
     PROGRAM " solve 8 --queen b4 --queen d5"},
    {"check", "[FILE...]", "check the boards in each file, or on stdin", 0, SIZE_MAX,
     PROGRAM " list 8 | " PROGRAM " check --complete"},
    {"estimate", "N", "the cost of a count, and its result for N up to 10000", 0, 1,
     PROGRAM " estimate 22 --cores 64 --time-limit 1s"},
    {"status", "DIR...", "show how far journals, or a folder of them, have come", 1, SIZE_MAX,
     PROGRAM " status n16.journal"},
    {"merge", "DIR...", "total the journals of one problem", 1, SIZE_MAX,
     PROGRAM " merge n16.journal --unique"},
    {"audit", "DIR...", "solve a random share of the recorded tasks again", 1, SIZE_MAX,
     PROGRAM " audit n16.journal --fraction 10%"},
    {"publish", "DIR...", "write the record of a finished count", 1, SIZE_MAX,
     PROGRAM " publish n16.journal -o n16.record"},
    {"confirm", "FILE", "compute the parts of a record or ColorSplit file again", 1, 1,
     PROGRAM " confirm n16.record --fraction 10%"},
    {"scale", "N", "time one count on 1, 2, 4, ... ranks", 0, 1,
     "mpirun -np 2 " PROGRAM " scale 14 -k 1,2,3 --repeat 3 --report scaling.html"},
    {"burn-in", "", "load every rank, and name any that is wrong, silent or slow", 0, 0,
     "mpirun -np 2 " PROGRAM " burn-in --duration 1s"},
};

void words_add(struct words *words, const char *word)
{
    RESERVE(words->at, words->capacity, words->count + 1);
    words->at[words->count++] = word;
}

/* The place of the first `length` bytes of the text among the names, or -1. */
static int index_among(const char *const *names, const char *text, size_t length)
{
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == length && strncmp(names[i], text, length) == 0)
            return i;
    return -1;
}

static const char *read_name(const char *text, void *field)
{
    *(const char **)field = text;
    return *text ? NULL : "a name";
}

static const char *read_another(const char *text, void *field)
{
    words_add(field, text);
    return *text ? NULL : "a name";
}

static const char *read_whole(const char *text, void *field)
{
    return value_whole(text, field) ? NULL : "a whole number";
}

static const char *read_part(const char *text, void *field)
{
    struct part_numbers *parts = field;
    RESERVE(parts->at, parts->capacity, parts->count + 1);
    return read_whole(text, &parts->at[parts->count++]);
}

static const char *read_diagonals(const char *text, void *field)
{
    uint64_t first, last;
    if (!value_range(text, &first, &last) || first > last || last > INT_MAX)
        return "a whole number, or a rising range such as 10..20";
    *(struct diagonal_range *)field =
        (struct diagonal_range){(int)first, (int)last, strchr(text, '.')};
    return NULL;
}

static const char *read_depths(const char *text, void *field)
{
    struct depths *depths = field;
    depths->count = 0;
    do {
        uint64_t depth;
        text = read_whole_number(text, &depth);
        if (!text || (*text && *text != ',') || depth > INT_MAX || depths->count == MOST_DEPTHS)
            return "a whole number, or for scale up to 33 of them such as 1,2,3";
        depths->at[depths->count++] = (int)depth;
    } while (*text++);
    return NULL;
}

static const char *read_duration(const char *text, void *field)
{
    return value_duration(text, field) && *(double *)field > 0
               ? NULL
               : "a time above zero, such as 90s, 30m, 12h or 1-12:00:00";
}

static const char *read_memory(const char *text, void *field)
{
    return value_bytes(text, field) && *(uint64_t *)field >= SMALLEST_MEMORY
               ? NULL
               : "a size of 64M or more, such as 512M or 2G";
}

static const char *read_fraction(const char *text, void *field)
{
    double *fraction = field;
    bool percent;
    bool read = value_decimal(text, fraction, &percent);
    *fraction /= percent ? 100 : 1;
    return read && *fraction > 0 && *fraction <= 1
               ? NULL
               : "a share above 0 and up to 1, such as 0.05 or 5%";
}

static const char *read_percent(const char *text, void *field)
{
    bool sign;
    return value_decimal(text, field, &sign) && *(double *)field <= 100
               ? NULL
               : "a percentage from 0 to 100";
}

static const char *read_shard(const char *text, void *field)
{
    struct shard *shard = field;
    return value_pair(text, "/", &shard->index, &shard->of) && shard->index < shard->of &&
                   shard->of <= UINT32_MAX
               ? NULL
               : "I/M with I from 0 to M-1, such as 0/4";
}

/* Such as "first, a, b or c". It lasts until the next call. */
static const char *one_of(const char *first, const char *const *names)
{
    static char list[256];
    int length = snprintf(list, sizeof list, "%s", first);
    for (; *names; names++)
        length += snprintf(list + length, sizeof list - (size_t)length, "%s%s",
                           names[1] ? ", " : " or ", *names);
    return list;
}

static const char *read_method(const char *text, void *field)
{
    const char *names[METHODS + 1] = {0};
    size_t count = 0;
    for (const struct method *const *method = methods; *method; method++)
        if ((*method)->fixed_by == TURN_NONE)
            names[count++] = (*method)->name;
    *(const struct method **)field = method_named(text);
    return strcmp(text, "auto") == 0 || index_among(names, text, strlen(text)) >= 0
               ? NULL
               : one_of("auto", names);
}

static const char *read_kernel(const char *text, void *field)
{
    *(const char **)field = text;
    return strcmp(text, "auto") == 0 || instruction_set_named(text) < INSTRUCTION_SETS
               ? NULL
               : one_of("auto", instruction_set_names);
}

static const char *read_mark(const char *text, void *field)
{
    *(int *)field = mark_named(text);
    return *(int *)field ? NULL : "one character, and not a separator or a bracket";
}

static const char *read_schedules(const char *text, void *field)
{
    struct schedules *schedules = field;
    do {
        size_t length = strcspn(text, ","), known = 0;
        int index = index_among(schedule_names, text, length);
        if (index < 0)
            return "dynamic, block or cyclic";
        while (known < schedules->count && schedules->at[known] != (enum schedule)index)
            known++;
        schedules->at[known] = (enum schedule)index;
        schedules->count += known == schedules->count;
        text += length;
    } while (*text++);
    return NULL;
}

const char *option_read(const struct option_entry *entry, const char *text, struct options *options)
{
    void *field = (char *)options + entry->field;
    if (!entry->value) {
        *(bool *)field = true;
        return NULL;
    }
    if (entry->read)
        return entry->read(text, field);
    if (entry->most) {
        static char range[64];
        uint64_t value;
        snprintf(range, sizeof range, "a whole number from %d to %d", entry->least, entry->most);
        *(int *)field =
            value_whole(text, &value) && value <= (uint64_t)entry->most ? (int)value : -1;
        return *(int *)field < entry->least ? range : NULL;
    }
    const char *const *names = entry->choices + !**entry->choices;
    *(int *)field = *text ? index_among(entry->choices, text, strlen(text)) : -1;
    return *(int *)field < 0 ? one_of(*names, names + 1) : NULL;
}

/* An empty name stands for an option that is not given. */
static const char *const turn_names[] = {"", "half", "quarter", NULL};
static const char *const shape_names[] = {"", "columns", "pairs", "grid", NULL};

enum {
    COUNT = 1 << COMMAND_COUNT,
    LIST = 1 << COMMAND_LIST,
    SOLVE = 1 << COMMAND_SOLVE,
    CHECK = 1 << COMMAND_CHECK,
    ESTIMATE = 1 << COMMAND_ESTIMATE,
    MERGE = 1 << COMMAND_MERGE,
    AUDIT = 1 << COMMAND_AUDIT,
    PUBLISH = 1 << COMMAND_PUBLISH,
    CONFIRM = 1 << COMMAND_CONFIRM,
    SCALE = 1 << COMMAND_SCALE,
    BURN_IN = 1 << COMMAND_BURN_IN,
    ALL = (1 << COMMANDS) - 1,
    PLANNERS = COUNT | LIST | SOLVE | ESTIMATE | SCALE,
    SEARCHERS = PLANNERS | AUDIT | CONFIRM | BURN_IN,
};

#define AT(name) offsetof(struct options, name)

/* clang-format off */
const struct option_entry option_table[] = {
    {"Output", "output", 'o', "FILE", ALL, AT(output), read_name,
     .help = "write the result to a file that appears when complete"},
    {NULL, "json", 0, NULL, ALL & ~(LIST | PUBLISH), AT(json), NULL,
     .help = "describe the run as JSON, an object a line"},
    {NULL, "csv", 0, NULL, ALL & ~(LIST | CHECK | PUBLISH), AT(csv), NULL,
     .help = "describe the run as CSV"},
    {NULL, "report", 0, "FILE.html", COUNT | SOLVE | SCALE, AT(report), read_name,
     .help = "draw a count, a series or a scaling study"},
    {NULL, "tasks", 0, "FILE.csv", COUNT, AT(tasks), read_name,
     .help = "list each task's queens, count, rank and time"},
    {NULL, "progress", 0, "MODE", ALL, AT(progress), NULL,
     .choices = progress_mode_names},
    {NULL, "quiet", 'q', NULL, ALL, AT(quiet), NULL,
     .help = "no summary, and no progress unless asked for"},

    {"Search", "method", 0, "NAME", PLANNERS, AT(method), read_method,
     .help = NULL},
    {NULL, "depth", 'k', "K", PLANNERS, AT(depths), read_depths,
     .help = "queens that the master places (constrained: 2^K tasks)"},
    {NULL, "no-symmetry", 0, NULL, PLANNERS, AT(no_symmetry), NULL,
     .help = "make a task of each placement of rows 1..K"},
    {NULL, "kernel", 0, "NAME", SEARCHERS, AT(kernel), read_kernel,
     .help = NULL},
    {NULL, "memory", 0, "SIZE", SEARCHERS, AT(memory), read_memory,
     .help = "cap for each rank (default 1G)"},
    {NULL, "schedule", 0, "NAME", COUNT | SCALE, AT(schedules), read_schedules,
     .help = "dynamic, block or cyclic; scale takes a list"},
    {NULL, "repeat", 0, "R", SCALE, AT(repeats), NULL, .least = 1, .most = MOST_REPEATS,
     .help = "scale takes the median of R runs; -k may be a list"},
    {NULL, "unique", 0, NULL, COUNT | LIST | CHECK | MERGE, AT(unique), NULL,
     .help = "solutions up to rotation and reflection"},
    {NULL, "symmetric", 0, "TURN", COUNT, AT(symmetric), NULL,
     .help = "only solutions that a half or quarter turn keeps", .choices = turn_names},

    {"Long runs", "journal", 0, "DIR", COUNT | SOLVE | AUDIT | CONFIRM, AT(journal), read_name,
     .help = "record finished tasks; the same command resumes"},
    {NULL, "time-limit", 0, "TIME", PLANNERS | AUDIT | CONFIRM, AT(time_limit), read_duration,
     .help = "save and stop after 90s, 30m, 12h, 1-12:00:00, ..."},
    {NULL, "board-time-limit", 0, "TIME", COUNT | SOLVE, AT(board_time_limit), read_duration,
     .help = "in a series, give up on a board after so long"},
    {NULL, "shard", 0, "I/M", COUNT | AUDIT | CONFIRM, AT(shard), read_shard,
     .help = "take every M-th task, from task I"},
    {NULL, "distrust", 0, "HOST", COUNT | MERGE, AT(distrusted), read_another,
     .help = "that host's answers count only once another's agree"},
    {NULL, "fraction", 0, "F", ESTIMATE | AUDIT | CONFIRM, AT(fraction), read_fraction,
     .help = "share to solve again (default: audit 0.01, confirm 1)"},
    {NULL, "part", 0, "I", CONFIRM, AT(parts), read_part,
     .help = "a part for confirm to compute again; repeatable"},
    {NULL, "cores", 0, "C", ESTIMATE, AT(cores), NULL, .least = 1, .most = INT_MAX,
     .help = "estimate the wall time on so many cores"},
    {NULL, "solutions-only", 0, NULL, ESTIMATE, AT(solutions_only), NULL,
     .help = "estimate the number alone, by annealing, at any N"},
    {NULL, "seed", 0, "S", SOLVE | ESTIMATE | AUDIT | CONFIRM | BURN_IN, AT(seed), read_whole,
     .help = "repeat a random choice; solve draws a random solution"},

    {"Boards", "format", 0, "NAME", LIST | SOLVE, AT(format), NULL,
     .choices = format_names},
    {NULL, "one-based", 0, NULL, PLANNERS | CHECK, AT(one_based), NULL,
     .help = "rows and columns count from 1"},
    {NULL, "limit", 0, "M", LIST | CHECK, AT(limit), read_whole,
     .help = "only the first M boards of list, or findings of check"},
    {NULL, "complete", 0, NULL, CHECK, AT(complete), NULL,
     .help = "check also finds the missing boards"},
    {NULL, "from", 0, "SHAPE", CHECK, AT(shape), NULL,
     .help = "columns, pairs or grid, where check is in doubt", .choices = shape_names},
    {NULL, "queen-mark", 0, "C", PLANNERS | CHECK, AT(queen_mark), read_mark,
     .help = "the character that draws a queen"},
    {NULL, "size", 'n', "N", CHECK | CONFIRM, AT(size), NULL, .most = INT_MAX,
     .help = "the size that check or confirm expects"},
    {NULL, "board", 0, "FILE", PLANNERS | CHECK, AT(boards), read_another,
     .help = "a CSPLib, PyCSP3 or drawn board; several make a series"},
    {NULL, "diagonals", 0, "D", PLANNERS | CHECK, AT(diagonals), read_diagonals,
     .help = "exclude the file's first D; A..B makes a series"},
    {NULL, "queen", 0, "SQUARE", PLANNERS | CHECK, AT(queens), read_another,
     .help = "a given queen, as ROW,COL or b4; repeatable"},
    {NULL, "block", 0, "SQUARE", PLANNERS | CHECK, AT(blocks), read_another,
     .help = "a blocked square; repeatable"},

    {"Other", "duration", 0, "TIME", BURN_IN, AT(duration), read_duration,
     .help = "how long burn-in runs (default 10m)"},
    {NULL, "slow", 0, "PERCENT", BURN_IN, AT(slow_percent), read_percent,
     .help = "burn-in flags a host so far behind (default 20)"},
    {NULL, "job", 0, "ID", ALL, AT(job), read_name,
     .help = "for nqueens.job: keep the files nqueens-ID.*"},
    {NULL, "dry-run", 0, NULL, ALL, AT(dry_run), NULL,
     .help = "only name the journal that the command resumes from"},
    {NULL, "mpi", 0, NULL, ALL, AT(mpi), NULL,
     .help = "start MPI even if no launcher is seen"},
    {NULL, "no-mpi", 0, NULL, ALL, AT(no_mpi), NULL,
     .help = "run alone, even when called from a rank of an MPI job"},
    {NULL, "help", 'h', NULL, ALL, AT(help), NULL,
     .help = "show this help"},
    {NULL, "version", 'V', NULL, ALL, AT(version), NULL,
     .help = "show the version, the MPI library and the kernels"},
    {0},
};
/* clang-format on */
