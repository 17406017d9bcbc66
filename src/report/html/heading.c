#include "report/html/heading.h"

struct view *heading_view(const char *template, const struct page_heading *heading)
{
    struct view *page = VIEW_ADD(NULL, template, TEXT("title", heading->title),
                                 TEXT("result", heading->result), TEXT("program", PROGRAM));
    for (size_t i = 0; i < heading->fact_count; i++)
        VIEW_ADD(page, "fact", TEXT("name", heading->facts[i].name),
                 TEXT("value", heading->facts[i].value));
    return page;
}

void heading_add_crowding(struct view *page, const struct host_groups *hosts)
{
    const struct host_group *host = host_groups_find_crowded(hosts);
    if (host)
        VIEW_ADD(page, "crowded", TEXT("host", host->name), NUMBER("ranks", host->rank_count),
                 NUMBER("cores", host->cores));
}
