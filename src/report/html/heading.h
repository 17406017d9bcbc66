#ifndef REPORT_HTML_HEADING_H
#define REPORT_HTML_HEADING_H

#include "report/html/template.h"
#include "report/page.h"

/* The view of a whole page, with the values that its head and foot show. */
struct view *heading_view(const char *template, const struct page_heading *heading);

#endif
