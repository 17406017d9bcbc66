/* Turns the journals of a finished count into a record that others can confirm. */
#ifndef CAMPAIGN_PUBLISH_H
#define CAMPAIGN_PUBLISH_H

#include "campaign/verdict.h"

/* `result` is the history's. Fails with its status unless it is complete. */
bool publish_record(const struct history *history, const struct result *result, struct text *record,
                    struct error *error);

#endif
