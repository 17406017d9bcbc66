#ifndef REPORT_HTML_HEADING_H
#define REPORT_HTML_HEADING_H

#include "cluster/host_groups.h"
#include "report/html/template.h"
#include "report/page.h"

/* The view of a whole page, with the values that its head and foot show. */
struct view *heading_view(const char *template, const struct page_heading *heading);

/* For the notice that ranks outnumber cores, if they do. */
void heading_add_crowding(struct view *page, const struct host_groups *hosts);

#endif
