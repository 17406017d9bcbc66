/* Fills in the templates of this folder, which the build joins into one string.
 *
 *   {{name}}             a value of this view or of one around it; text is escaped
 *   {{name:FORMAT}}      a number as `percent`, as a `duration`, as the `s` of a plural, or with so
 *                        many decimals; a dash if it is not finite
 *   {{#name}} {{/name}}  once for each child view of that name
 *   {{?name}} {{/name}}  if the value is not 0
 *   {{^name}} {{/name}}  if it is 0
 *   {{<name}} {{/name}}  defines a part; each file is one too, under its own name
 *   {{>name}}            uses a part
 *   {{! comment}}
 *
 * A block cannot hold another of the same name. Indentation is left out of the page. */
#ifndef REPORT_HTML_TEMPLATE_H
#define REPORT_HTML_TEMPLATE_H

#include "system/alloc.h"
#include "system/text.h"

struct view_value {
    const char *name;
    double number;
    const char *text; /* NULL for a number */
};

#define NUMBER(name, number) ((struct view_value){name, (double)(number), NULL})
#define TEXT(name, text) ((struct view_value){name, 0, text})

/* What a template shows: named values, and named children in order. */
struct view;

/* Without a parent, the name is that of the template. Names are not copied. */
struct view *view_new(struct view *parent, const char *name);

/* Copies text. Returns the view. */
struct view *view_set(struct view *view, const struct view_value *values, size_t count);

#define VIEW_SET(view, ...)                                                                        \
    view_set(view, (struct view_value[]){__VA_ARGS__},                                             \
             sizeof((struct view_value[]){__VA_ARGS__}) / sizeof(struct view_value))
#define VIEW_ADD(parent, name, ...) VIEW_SET(view_new(parent, name), __VA_ARGS__)

/* Writes the template of a view that has no parent, and frees the view. */
void view_render(struct view *page, struct text *html);

#endif
