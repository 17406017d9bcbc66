/* The self-contained HTML pages that --report writes. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "cluster/activity.h"
#include "commands/scaling.h"
#include "report/series.h"
#include "system/fields.h"

/* All strings are plain text. */
struct page_heading {
    const struct problem *problem; /* NULL for a series */
    const char *result;            /* such as "666090624 solutions" */
    struct fields facts;           /* the page adds the version */
};

void page_of_run(struct text *html, const struct page_heading *heading,
                 const struct activity *activity);

void page_of_scaling(struct text *html, const struct page_heading *heading,
                     const struct scaling *study);

/* It has plots against D if the rows have diagonals. */
void page_of_series(struct text *html, const struct page_heading *heading,
                    const struct series_row *rows, size_t count);

#endif
