/* Turns the journals of a finished count into a record that others can confirm. */
#ifndef COMMANDS_PUBLISH_H
#define COMMANDS_PUBLISH_H

#include "commands/verdict.h"

/* `result` is the history's. Fails with its status unless it is complete. */
bool publish_record(const struct history *history, const struct result *result, struct text *record,
                    struct error *error);

#endif
