/* The command line. One table defines every option, for the parser and for --help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "commands/progress.h"
#include "formats/format.h"
#include "readers/form.h"
#include "schedule/selection.h"
#include "system/text.h"

enum command {
    COMMAND_COUNT,
    COMMAND_LIST,
    COMMAND_SOLVE,
    COMMAND_CHECK,
    COMMAND_ESTIMATE,
    COMMAND_STATUS,
    COMMAND_MERGE,
    COMMAND_AUDIT,
    COMMAND_PUBLISH,
    COMMAND_CONFIRM,
    COMMAND_SCALE,
    COMMAND_BURN_IN,
    COMMANDS,
};

enum { MOST_DEPTHS = 33, MOST_REPEATS = 1000 };

struct words {
    const char **at;
    size_t count, capacity;
};

struct part_numbers {
    uint64_t *at;
    size_t count, capacity;
};

struct diagonal_range {
    int first, last; /* -1 if not given */
    bool is_range;   /* written as A..B */
};

struct depths {
    int at[MOST_DEPTHS];
    size_t count;
};

struct schedules {
    enum schedule at[SCHEDULE_COUNT];
    size_t count;
};

/* Strings point into argv. Without a default, an int that was not given is -1, a duration or a
 * fraction 0, and a string NULL. */
struct options {
    enum command command;
    bool names_command; /* or else it is the default */
    struct words operands;
    bool help, version, mpi, no_mpi, quiet, json, csv;
    const char *output, *report, *tasks;
    enum progress_mode progress;

    struct words boards; /* several only for count and solve */
    struct diagonal_range diagonals;
    struct words queens, blocks;

    const struct method *method; /* NULL for auto */
    const char *kernel;
    struct depths depths; /* at least one, and only for scale more */
    int repeats;
    bool no_symmetry, unique;
    enum turn symmetric;
    uint64_t memory;
    struct schedules schedules; /* at least one */

    const char *journal, *job;
    bool dry_run;
    struct words distrusted;
    struct shard shard; /* {0, 0} if not given */
    struct part_numbers parts;
    double time_limit, board_time_limit, fraction;
    uint64_t seed;
    bool seed_given;
    int cores;
    bool solutions_only;

    enum format format; /* FORMAT_COUNT if not given */
    bool one_based, complete;
    enum board_shape shape;
    int queen_mark; /* 0 if not given */
    uint64_t limit;
    int size;

    double duration, slow_percent;
};

/* The options are to be freed after a failure too. */
bool options_parse(int argc, char **argv, struct options *options, struct error *error);
void options_free(struct options *options);

/* How boards are to be written. */
struct style options_style(const struct options *options);

/* Fails if the format does not take boards of that size. */
bool options_check_format(const struct options *options, int n, struct error *error);

struct plan_request options_plan_request(const struct options *options,
                                         const struct problem *problem, enum purpose purpose);

bool options_have_constraints(const struct options *options);

/* Several board files, or a range of diagonals. */
bool options_ask_for_series(const struct options *options);

#endif
