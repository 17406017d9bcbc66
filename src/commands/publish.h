/* Turns the journals of a finished count into a record that others can confirm. */
#ifndef COMMANDS_PUBLISH_H
#define COMMANDS_PUBLISH_H

#include "commands/result.h"

/* The result must be that of journals, and complete. */
void publish_record(const struct result *result, struct text *text);

#endif
