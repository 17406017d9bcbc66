#include "report/html/template.h"

#include "base/clock.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Made by a rule in sources.am. */
extern const unsigned char html_templates[];

struct view {
    const char *name;
    struct view *parent, *first_child, *last_child, *next;
    struct view_value *values;
    size_t count, capacity;
};

struct view *view_new(struct view *parent, const char *name)
{
    struct view *view = alloc_zeroed(1, sizeof *view);
    *view = (struct view){.name = name, .parent = parent};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = view;
        parent->last_child = view;
    }
    return view;
}

struct view *view_set(struct view *view, const struct view_value *values, size_t count)
{
    RESERVE(view->values, view->capacity, view->count + count);
    for (size_t i = 0; i < count; i++) {
        struct view_value *copy = &view->values[view->count++];
        *copy = values[i];
        copy->text = copy->text ? alloc_string(copy->text) : NULL;
    }
    return view;
}

static void free_views(struct view *view)
{
    for (struct view *next; view; view = next) {
        next = view->next;
        free_views(view->first_child);
        for (size_t i = 0; i < view->count; i++)
            free((char *)view->values[i].text);
        free(view->values);
        free(view);
    }
}

static struct view_value look_up(const struct view *view, const char *name)
{
    assert(view && "the template names a value that no view has");
    for (size_t i = 0; i < view->count; i++)
        if (strcmp(view->values[i].name, name) == 0)
            return view->values[i];
    return look_up(view->parent, name);
}

static void write_value(struct text *html, struct view_value value, const char *format)
{
    double number = value.number;
    if (value.text)
        text_html(html, value.text);
    else if (!isfinite(number))
        text_puts(html, "&ndash;");
    else if (strcmp(format, "percent") == 0)
        text_printf(html, "%.1f%%", 100 * number);
    else if (strcmp(format, "duration") == 0)
        text_puts(html, DURATION_TEXT(number));
    else if (strcmp(format, "s") == 0)
        text_puts(html, number == 1 ? "" : "s");
    else if (*format)
        text_printf(html, "%.*f", *format - '0', number);
    else
        text_printf(html, number == floor(number) ? "%.0f" : "%.9g", number);
}

/* Returns the place after the tag. */
static const char *find_tag(const char *from, char kind, const char *name)
{
    struct short_text tag = short_printf("{{%c%s}}", kind, name);
    const char *found = strstr(from, tag.text);
    assert(found && "a part is missing, or a block is not closed");
    return found + strlen(tag.text);
}

/* Up to the next tag, which it returns. A run of white space comes out as one character. */
static const char *write_markup(struct text *html, const char *at)
{
    for (; at[0] != '{' || at[1] != '{'; at++)
        if (!isspace((unsigned char)*at) ||
            (html->length && !isspace((unsigned char)html->data[html->length - 1])))
            text_add(html, at[0] == '\n' && at[1] == ' ' ? " " : at, 1);
    return at;
}

/* Up to the end of the block that `at` is in. */
static void render(struct text *html, const char *at, const struct view *view)
{
    for (;;) {
        at = write_markup(html, at) + 2;
        char kind = isalpha((unsigned char)*at) ? '=' : *at++, name[32] = "", format[16] = "";
        sscanf(at, "%31[^:}]:%15[^}]", name, format);
        at = strstr(at, "}}") + 2;

        if (kind == '/')
            return;
        if (kind == '=')
            write_value(html, look_up(view, name), format);
        if (kind == '>')
            render(html, find_tag((const char *)html_templates, '<', name), view);
        if ((kind == '?' || kind == '^') && (look_up(view, name).number != 0) == (kind == '?'))
            render(html, at, view);
        for (struct view *child = kind == '#' ? view->first_child : NULL; child;
             child = child->next)
            if (strcmp(child->name, name) == 0)
                render(html, at, child);
        if (strchr("#?^<", kind))
            at = find_tag(at, '/', name);
    }
}

void view_render(struct view *page, struct text *html)
{
    render(html, find_tag((const char *)html_templates, '<', page->name), page);
    free_views(page);
}
