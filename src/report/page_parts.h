/* The pieces of which the pages are made. */
#ifndef REPORT_PAGE_PARTS_H
#define REPORT_PAGE_PARTS_H

#include "report/page.h"

void page_begin(struct text *html, const struct page_heading *heading);

/* Lists the settings, and closes the page. */
void page_end(struct text *html, const struct page_heading *heading);

/* Adds ` data-NAME="VALUE"` to an open tag. */
void page_data(struct text *html, const char *name, const char *value);

static inline const char *plural_s(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* The work of one rank, or of all the ranks of a host. */
struct load {
    const struct rank_info *info; /* of its first rank */
    int first_rank, ranks, lost;
    uint64_t tasks;
    double busy_seconds;
};

struct load load_of_ranks(const struct activity *activity, int first, int count);

/* Busiest first. The caller frees them. */
struct load *loads_of_hosts(const struct activity *activity, size_t *count);

/* The part of its ranks' time that was work, from 0 to 1. */
double load_share(const struct load *load, const struct activity *activity);

/* Adds the figures to an open tag. */
void load_data(struct text *html, const struct load *load);

void page_timeline(struct text *html, const struct activity *activity);
void page_rank_loads(struct text *html, const struct activity *activity);
void page_host_loads(struct text *html, const struct activity *activity, const struct load *hosts,
                     size_t count);

#endif
