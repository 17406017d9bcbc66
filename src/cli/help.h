/* The text of --help, made from the tables of commands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

/* For the command that the command line names, or else for all. */
void help_write(const struct options *options, struct text *text);

#endif
