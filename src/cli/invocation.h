/* What a command has to work with, and how its result leaves the program. */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "cli/options.h"
#include "commands/listing.h"
#include "report/series.h"

struct invocation {
    const struct options *options;
    char **argv;
    struct cluster *cluster;
    struct session session;
    struct progress progress; /* the session's observer */
    struct output output, report, tasks;
    struct output json_copy; /* of the result, if it has a name: see batch.h */
    bool header_written;
    enum status status; /* the exit status of a command that ran to its end */
};

struct series_item {
    const struct problem *problem;
    const char *label;     /* starts its line of plain output; "" if it is the only problem */
    struct series_row row; /* the command fills in what it found */
};

/* Solves one problem and prints its result. In a series it leaves the summary and the report to
 * series_run. False ends the run. */
typedef bool series_step(struct invocation *invocation, struct series_item *item,
                         struct error *error);

/* Works from the journals that the operands name. */
typedef bool journals_step(struct invocation *invocation, struct journals *journals,
                           struct error *error);

/* A command returns false when its output is not complete, so that no -o file appears. */
series_step command_count, command_list, command_solve, command_estimate, command_scale;
journals_step command_status, command_merge, command_publish;
bool command_check(struct invocation *invocation, struct error *error);
bool command_audit(struct invocation *invocation, struct error *error);
bool command_confirm(struct invocation *invocation, struct error *error);
bool command_burn_in(struct invocation *invocation, struct error *error);

bool invocation_with_journals(struct invocation *invocation, journals_step *step,
                              struct error *error);

/* Writes the fields under --json or --csv, and otherwise the plain text. Frees both. */
bool invocation_print(struct invocation *invocation, struct fields *fields, struct text *plain,
                      struct error *error);

/* For a result of several rows: as CSV, as a table above the footer, or as a list of that name
 * between the fields and the version. Frees the fields and each row. */
bool invocation_print_rows(struct invocation *invocation, struct fields *fields, const char *name,
                           struct fields *rows, size_t count, const char *footer,
                           struct error *error);

/* Writes and frees the page, and makes the --report file appear. */
bool invocation_save_report(struct invocation *invocation, struct text *html, struct error *error);

/* Puts the text on stderr unless -q was given, and frees it. */
void invocation_tell(const struct invocation *invocation, struct text *summary);

/* The same, after adding the lines that say how the run went. */
void invocation_tell_run(const struct invocation *invocation, const struct plan *plan,
                         const struct activity *activity, struct text *summary);

static inline struct name_list names_of_words(const struct words *words)
{
    return (struct name_list){words->at, words->count};
}

#endif
