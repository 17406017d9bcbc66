/* What came of a count, in words, fields and a page. */
#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "commands/result.h"
#include "system/fields.h"

/* The label, the bare result and a newline; nothing unless the count or the shard is complete. */
void result_write_plain(const struct result *result, const char *label, struct text *text);

/* Such as "92 solutions" or "incomplete: 41.0% done, 12 of 30 tasks". */
void result_write_headline(const struct result *result, struct text *text);

/* Such as "88 solutions of a board with constraints", so that no other number passes for Q(N). */
void result_write_solutions(const struct plan *plan, count128 solutions, struct text *text);

/* A line for each way in which tasks were counted twice. */
void result_write_twice(const struct result *result, const char *label, struct text *text);
void result_twice_fields(const struct result *result, struct fields *fields);

void result_write_summary(const struct result *result, struct text *text);
void result_fields(const struct result *result, struct fields *fields);
void result_write_page(const struct result *result, struct text *html);

#endif
