#include "report/html/heading.h"

struct view *heading_view(const char *template, const struct page_heading *heading)
{
    const struct problem *problem = heading->problem;
    struct view *page = VIEW_ADD(NULL, template, NUMBER("queens", problem ? problem->n : 0),
                                 NUMBER("series", !problem),
                                 NUMBER("constrained", problem && problem_is_constrained(problem)),
                                 TEXT("result", heading->result), TEXT("program", PROGRAM));
    const struct field *at = heading->facts.at;
    for (size_t i = 0; i < heading->facts.count; i++)
        if (at[i].kind != FIELD_NULL)
            VIEW_ADD(page, "fact", TEXT("name", at[i].name), TEXT("value", at[i].value.data));
    VIEW_ADD(page, "fact", TEXT("name", "version"), TEXT("value", PACKAGE_VERSION));
    return page;
}

void heading_add_crowding(struct view *page, const struct host_groups *hosts)
{
    const struct host_group *host = host_groups_find_crowded(hosts);
    if (host)
        VIEW_ADD(page, "crowded", TEXT("host", host->name), NUMBER("ranks", host->rank_count),
                 NUMBER("cores", host->cores));
}
