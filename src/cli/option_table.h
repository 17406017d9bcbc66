/* The commands and options, as the parser and --help see them. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "cli/options.h"

struct command_entry {
    const char *name, *operands, *help;
    size_t fewest_operands, most_operands;
    const char *example; /* the tests run these in order, in one folder */
};

extern const struct command_entry command_table[COMMANDS];

struct option_entry {
    const char *heading; /* starts a group in the help */
    const char *name;
    char letter;
    const char *value; /* what it takes; NULL for a flag, which sets a bool */
    unsigned commands; /* a bit for each that it applies to */
    size_t field;      /* the offset of what it sets in struct options */
    const char *(*read)(const char *text, void *field);
    const char *help;           /* NULL to name all the good values */
    const char *const *choices; /* in place of `read`: the names of an enum's values, then NULL */
    int least, most;            /* in place of `read`: the range of an int */
};

/* Ends with an entry that has no name. */
extern const struct option_entry option_table[];

/* Returns NULL, or what a good value would have been. */
const char *option_read(const struct option_entry *entry, const char *text,
                        struct options *options);

void words_add(struct words *words, const char *word);

#endif
