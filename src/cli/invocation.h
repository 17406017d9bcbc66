/* What a command has to work with, and how its result leaves the program. */
#ifndef CLI_INVOCATION_H
#define CLI_INVOCATION_H

#include "cli/options.h"
#include "commands/listing.h"
#include "system/fields.h"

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

/* A command returns false when its output is not complete, so that no -o file appears. */
bool command_count(struct invocation *invocation, struct error *error);
bool command_list(struct invocation *invocation, struct error *error);
bool command_solve(struct invocation *invocation, struct error *error);
bool command_check(struct invocation *invocation, struct error *error);
bool command_estimate(struct invocation *invocation, struct error *error);
bool command_status(struct invocation *invocation, struct error *error);
bool command_merge(struct invocation *invocation, struct error *error);
bool command_audit(struct invocation *invocation, struct error *error);
bool command_publish(struct invocation *invocation, struct error *error);
bool command_confirm(struct invocation *invocation, struct error *error);
bool command_scale(struct invocation *invocation, struct error *error);
bool command_burn_in(struct invocation *invocation, struct error *error);

/* Writes the fields under --json or --csv, and otherwise the plain text. Frees both. */
bool invocation_print(struct invocation *invocation, struct fields *fields, struct text *plain,
                      struct error *error);

/* For a command whose CSV is several rows. Frees them. */
bool invocation_print_rows(struct invocation *invocation, struct fields *rows, size_t count,
                           struct error *error);

/* Writes and frees the page, and makes the --report file appear. */
bool invocation_save_report(struct invocation *invocation, struct text *html, struct error *error);

/* Puts the text on stderr unless -q was given, and frees it. */
void invocation_tell(const struct invocation *invocation, struct text *summary);

/* Such as "N=8: 92 boards" with the lines that say how, on stderr. */
void invocation_tell_listing(const struct invocation *invocation, const struct listing *listing,
                             const char *outcome);

static inline struct name_list names_of_words(const struct words *words)
{
    return (struct name_list){words->at, words->count};
}

#endif
