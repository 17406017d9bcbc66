#include "cli/options.h"

#include "base/clock.h"
#include "cli/option_table.h"
#include "commands/audit.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRY_HELP "; see " PROGRAM " --help"

enum { MOST_OPTIONS = 64, OPERAND = 1, FIRST_LONG_CODE = 256 };

static int code_of(const struct option_entry *entry)
{
    return entry->letter ? entry->letter : FIRST_LONG_CODE + (int)(entry - option_table);
}

/* The option table as getopt_long wants it. */
static void fill_getopt_tables(struct option *names, struct text *letters)
{
    /* Operands come back in order. The digits catch a negative size, which is an operand too. */
    text_puts(letters, "-:0::1::2::3::4::5::6::7::8::9::");
    for (const struct option_entry *entry = option_table; entry->name; entry++) {
        assert(entry - option_table < MOST_OPTIONS);
        names[entry - option_table] = (struct option){
            entry->name, entry->value ? required_argument : no_argument, NULL, code_of(entry)};
        if (entry->letter)
            text_printf(letters, "%c%s", entry->letter, entry->value ? ":" : "");
    }
}

/* Acts on what getopt_long made of the word. `given` has a bit for each entry of the table. */
static bool read_option(int code, const char *word, bool value_is_apart, struct options *options,
                        uint64_t *given, struct error *error)
{
    const struct option_entry *entry = option_table;
    while (entry->name && code_of(entry) != (code == '?' || code == ':' ? optopt : code))
        entry++;
    bool is_long = word[1] == '-';
    int length = (int)strcspn(word, "=");
    /* An abbreviation would stop working as soon as a new option began the same way. */
    if (!entry->name || (is_long && (size_t)length != strlen(entry->name) + 2))
        return FAIL(error, STATUS_USAGE, "unknown option '%s'" TRY_HELP, word);
    if (code == '?')
        return FAIL(error, STATUS_USAGE, "--%s takes no value", entry->name);
    /* A forgotten value must not turn the next option into a file name. */
    if (code == ':' || (value_is_apart && strncmp(optarg, "--", 2) == 0))
        return FAIL(error, STATUS_USAGE, "%s needs a value: %s %s", word, word, entry->value);
    if (entry->field == offsetof(struct options, journal) && options->journal)
        return FAIL(error, STATUS_USAGE, "--journal names one folder, and was given twice");
    bool after_sign = entry->value && !is_long && !value_is_apart && *optarg == '='; /* -k=4 */
    const char *value = after_sign ? optarg + 1 : optarg;
    const char *wanted = option_read(entry, value, options);
    if (wanted)
        return FAIL(error, STATUS_USAGE, "%.*s needs %s, not '%s'", is_long ? length : 2,
                    is_long ? word : (char[]){'-', entry->letter}, wanted, value);
    options->seed_given |= entry->field == offsetof(struct options, seed);
    *given |= UINT64_C(1) << (entry - option_table);
    return true;
}

static bool read_words(int argc, char **argv, struct options *options, uint64_t *given,
                       struct error *error)
{
    struct option names[MOST_OPTIONS + 1] = {0};
    struct text letters = {0};
    fill_getopt_tables(names, &letters);
    bool ok = true;
    optind = 0; /* MPI may have used getopt */
    for (int at = 1, code; ok && (code = getopt_long(argc, argv, letters.data, names, NULL)) != -1;
         at = optind)
        if (code == OPERAND || (code >= '0' && code <= '9'))
            words_add(&options->operands, argv[at]);
        else
            ok = read_option(code, argv[at], optind > at + 1, options, given, error);
    while (ok && optind < argc)
        words_add(&options->operands, argv[optind++]);
    text_free(&letters);
    return ok;
}

static bool take_word(struct words *operands, const char *word)
{
    if (!operands->count || strcmp(operands->at[0], word) != 0)
        return false;
    memmove(operands->at, operands->at + 1, --operands->count * sizeof *operands->at);
    return true;
}

static bool take_command(struct options *options, struct error *error)
{
    struct words *operands = &options->operands;
    options->help |= take_word(operands, "help");
    for (int command = 0; command < COMMANDS; command++)
        if (take_word(operands, command_table[command].name)) {
            options->command = (enum command)command;
            options->names_command = true;
            return true;
        }
    if (options->help || !operands->count || !isalpha((unsigned char)operands->at[0][0]))
        return true;
    /* See gather_boards. */
    return (options->boards.count && access(operands->at[0], F_OK) == 0) ||
           FAIL(error, STATUS_USAGE, "'%s' is neither a command nor a board size" TRY_HELP,
                operands->at[0]);
}

static bool takes_series(const struct options *options)
{
    return options->command == COMMAND_COUNT || options->command == COMMAND_SOLVE;
}

/* `--board *.param` leaves all files but the first among the operands. For a command that takes one
 * board, the last --board counts. */
static void gather_boards(struct options *options)
{
    struct words *boards = &options->boards, *operands = &options->operands;
    if (!boards->count)
        return;
    if (!takes_series(options)) {
        boards->at[0] = boards->at[boards->count - 1];
        boards->count = 1;
        return;
    }
    size_t sizes = 0;
    for (size_t i = 0; i < operands->count; i++)
        if (operands->at[i][strspn(operands->at[i], "0123456789.")])
            words_add(boards, operands->at[i]);
        else
            operands->at[sizes++] = operands->at[i];
    operands->count = sizes;
}

static bool check_fit(const struct options *options, uint64_t given, struct error *error)
{
    const struct command_entry *command = &command_table[options->command];
    if (options->command == COMMAND_LIST && (options->json || options->csv))
        return FAIL(error, STATUS_USAGE, "--%s describes a run; for the boards use --format %s",
                    options->json ? "json" : "csv", options->json ? "json" : "csv");
    for (const struct option_entry *entry = option_table; entry->name; entry++, given >>= 1)
        /* A job script gives --memory whatever the command is. */
        if (given & 1 && !(entry->commands >> options->command & 1) &&
            !(options->job && entry->field == offsetof(struct options, memory)))
            return FAIL(error, STATUS_USAGE, "--%s does not apply to %s", entry->name,
                        command->name);
    if (options->operands.count < command->fewest_operands)
        return FAIL(error, STATUS_USAGE, "%s needs a %s: " PROGRAM " %s %s", command->name,
                    options->command == COMMAND_CONFIRM ? "file" : "journal", command->name,
                    command->operands);
    if (options->operands.count > command->most_operands)
        return FAIL(error, STATUS_USAGE, "'%s' is one argument too many for %s" TRY_HELP,
                    options->operands.at[command->most_operands], command->name);
    return true;
}

static bool is_same(const char *path, const char *other)
{
    return other && strcmp(path, other) == 0;
}

static const char *find_series_clash(const struct options *options)
{
    if (options->board_time_limit > 0 && !options->boards.count)
        return "--board-time-limit is for a series of --board files; use --time-limit";
    if (!options_ask_for_series(options))
        return options->report && options->command == COMMAND_SOLVE
                   ? "solve draws a --report of a series: several boards, or --diagonals A..B"
                   : NULL;
    if (!takes_series(options))
        return "only count and solve take a range of --diagonals";
    if (options->journal || options->shard.of || options->tasks)
        return "--journal, --shard and --tasks are for one problem, not a series";
    return options->format != FORMAT_COUNT
               ? "a series has one line a problem, and takes no --format"
               : NULL;
}

static const char *find_clash(const struct options *options)
{
    if (options->json && options->csv)
        return "--json and --csv exclude each other";
    if (options->format != FORMAT_COUNT && (options->json || options->csv))
        return "--format describes boards, and --json and --csv describe the run: choose one";
    if (options->diagonals.first >= 0 && !options->boards.count)
        return "--diagonals needs a file of excluded diagonals: --board FILE";
    if (options->unique && options_have_constraints(options))
        return "--unique does not go with constraints, since they break the board's symmetry";
    if (options->symmetric && options_have_constraints(options))
        return "--symmetric does not go with constraints, since they break the board's symmetry";
    if (options->symmetric && (options->unique || options->no_symmetry))
        return options->unique ? "--symmetric does not go with --unique"
                               : "--symmetric does not go with --no-symmetry";
    if (options->unique && options->shard.of)
        return "--unique does not go with --shard; give it to merge";
    if (options->distrusted.count && !options->journal && options->command == COMMAND_COUNT)
        return "--distrust needs the journal to resume: --journal DIR";
    if (options->schedules.count > 1 && options->command != COMMAND_SCALE)
        return "only scale takes several schedules";
    if (options->depths.count > 1 && options->command != COMMAND_SCALE)
        return "only scale takes a list of depths for -k";
    bool names_tasks = options->method || options->depths.at[0] != DEPTH_DEFAULT;
    if (options->command == COMMAND_SOLVE && options->seed_given && names_tasks)
        return "a random solution is found without tasks, so --seed does not go with --method or "
               "-k";
    if (options->solutions_only && (names_tasks || options->cores > 0 || options->fraction > 0))
        return "--solutions-only prices no count, so it takes no --method, -k, --cores or "
               "--fraction";
    if (options->parts.count && options->fraction > 0)
        return "--part and --fraction exclude each other";
    if (options->journal &&
        (is_same(options->journal, options->output) || is_same(options->journal, options->report)))
        return "--journal needs a folder of its own, apart from -o and --report";
    if (options->report && is_same(options->report, options->output ? options->output : "-"))
        return "--report needs a file of its own";
    if (options->tasks && (is_same(options->tasks, options->output ? options->output : "-") ||
                           is_same(options->tasks, options->report)))
        return "--tasks needs a file of its own";
    if (options->tasks && options->journal)
        return "--tasks needs all the tasks in one launch, so it does not go with --journal";
    return find_series_clash(options);
}

bool options_parse(int argc, char **argv, struct options *options, struct error *error)
{
    *options = (struct options){
        .diagonals = {-1, -1, false},
        .kernel = "auto",
        .depths = {{DEPTH_DEFAULT}, 1},
        .repeats = 1,
        .memory = DEFAULT_MEMORY,
        /* Below 2^53, so that it survives in JSON. */
        .seed = ((uint64_t)(clock_now() * 1e6) ^ (uint64_t)getpid() << 20) % 1000000000,
        .cores = -1,
        .format = FORMAT_COUNT,
        .limit = UINT64_MAX,
        .size = -1,
        .duration = 600,
        .slow_percent = 20,
    };
    uint64_t given = 0;
    if (!read_words(argc, argv, options, &given, error) || !take_command(options, error))
        return false;
    if (options->help || options->version)
        return true;
    gather_boards(options);
    if (!check_fit(options, given, error))
        return false;
    const char *clash = find_clash(options);
    if (clash)
        return FAIL(error, STATUS_USAGE, "%s", clash);
    if (!options->schedules.count)
        options->schedules = (struct schedules){{SCHEDULE_DYNAMIC}, 1};
    if (options->fraction <= 0 && options->command != COMMAND_CONFIRM)
        options->fraction = AUDIT_DEFAULT_FRACTION;
    if (options->quiet && options->progress == PROGRESS_AUTO)
        options->progress = PROGRESS_NONE;
    return true;
}

void options_free(struct options *options)
{
    free(options->operands.at);
    free(options->boards.at);
    free(options->queens.at);
    free(options->blocks.at);
    free(options->distrusted.at);
    free(options->parts.at);
}

struct style options_style(const struct options *options)
{
    return (struct style){options->format == FORMAT_COUNT ? FORMAT_COLUMNS : options->format,
                          options->one_based};
}

bool options_ask_for_series(const struct options *options)
{
    return options->boards.count > 1 || options->diagonals.is_range;
}

bool options_check_format(const struct options *options, int n, struct error *error)
{
    enum format format = options_style(options).format;
    return n <= format_max_n(format) ||
           FAIL(error, STATUS_USAGE, "--format %s takes N up to %d, not %d", format_names[format],
                format_max_n(format), n);
}

struct plan_request options_plan_request(const struct options *options,
                                         const struct problem *problem, enum purpose purpose)
{
    return (struct plan_request){
        .problem = problem,
        .purpose = purpose,
        .method = options->method,
        .depth = options->depths.at[0],
        .no_symmetry = options->no_symmetry,
        .fixed_by = options->symmetric,
        .kernel = options->kernel,
    };
}

bool options_have_constraints(const struct options *options)
{
    return options->boards.count || options->queens.count || options->blocks.count;
}
