/* The verdict on a count, in words, fields and a page. */
#ifndef REPORT_RESULT_H
#define REPORT_RESULT_H

#include "commands/verdict.h"
#include "system/fields.h"

/* The label, the bare result and a newline; nothing unless the count or the shard is complete. */
void result_write_plain(const struct result *result, const char *label, struct text *text);

/* Such as "92 solutions" or "incomplete: 41.0% done, 12 of 30 tasks". */
void result_write_headline(const struct result *result, struct text *text);

void result_write_summary(const struct result *result, struct text *text);
void result_fields(const struct result *result, struct fields *fields);
void result_write_page(const struct result *result, struct text *html);

#endif
