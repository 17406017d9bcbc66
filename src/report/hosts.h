/* Puts the result of a burn-in into words and rows. */
#ifndef REPORT_HOSTS_H
#define REPORT_HOSTS_H

#include "commands/burn_in.h"
#include "system/fields.h"

/* Adds a line to `findings` for each rank that is wrong or silent, and one if the host is slow. */
void host_fields(const struct host_health *host, const struct rank_health *of_rank,
                 const struct rank_info *rank_info, struct fields *row, struct text *findings);

#endif
