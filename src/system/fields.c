#include "system/fields.h"

#include "system/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void fields_free(struct fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        text_free(&fields->at[i].value);
    free(fields->at);
    *fields = (struct fields){0};
}

struct text *fields_add(struct fields *fields, const char *name, enum field_kind kind)
{
    RESERVE(fields->at, fields->capacity, fields->count + 1);
    fields->at[fields->count] = (struct field){name, kind, {0}};
    text_clear(&fields->at[fields->count].value);
    return &fields->at[fields->count++].value;
}

void fields_null_unless(struct fields *fields, bool known)
{
    struct field *last = &fields->at[fields->count - 1];
    if (known)
        return;
    last->kind = FIELD_NULL;
    text_clear(&last->value);
}

void fields_string(struct fields *fields, const char *name, const char *value)
{
    text_puts(fields_add(fields, name, value ? FIELD_STRING : FIELD_NULL), value ? value : "");
}

void fields_real(struct fields *fields, const char *name, double value, int decimals)
{
    text_printf(fields_add(fields, name, FIELD_LITERAL), "%.*f", decimals, value);
    fields_null_unless(fields, isfinite(value));
}

void fields_integer(struct fields *fields, const char *name, uint64_t value)
{
    text_puts(fields_add(fields, name, FIELD_LITERAL), COUNT_TEXT(value));
}

void fields_flag(struct fields *fields, const char *name, bool value)
{
    text_puts(fields_add(fields, name, FIELD_LITERAL), value ? "true" : "false");
}

void fields_count(struct fields *fields, const char *name, bool known, count128 value)
{
    fields_string(fields, name, COUNT_TEXT(value));
    fields_null_unless(fields, known);
}

void fields_list(struct fields *fields, const char *name, struct text *items)
{
    text_add(fields_add(fields, name, FIELD_LIST), items->data, items->length);
    text_free(items);
}

void fields_strings(struct fields *fields, const char *name, const struct names *strings)
{
    struct text *items = fields_add(fields, name, FIELD_LIST);
    for (uint32_t i = 0; i < strings->count; i++)
        text_json(fields_next_item(items), strings->strings[i]);
}

struct text *fields_next_item(struct text *items)
{
    text_puts(items, items->length ? ", " : "");
    return items;
}

void fields_write_json(struct fields *fields, struct text *text)
{
    text_puts(text, "{");
    for (size_t i = 0; i < fields->count; i++) {
        const struct field *field = &fields->at[i];
        text_printf(text, "%s\"%s\": ", i ? ", " : "", field->name);
        if (field->kind == FIELD_STRING)
            text_json(text, field->value.data);
        else if (field->kind == FIELD_LIST)
            text_printf(text, "[%s]", field->value.data);
        else
            text_puts(text, field->kind == FIELD_NULL ? "null" : field->value.data);
    }
    text_puts(text, "}");
    fields_free(fields);
}

void fields_write_csv(const struct fields *fields, bool names, struct text *text)
{
    for (size_t i = 0; i < fields->count; i++) {
        const struct field *field = &fields->at[i];
        if (field->kind >= FIELD_OBJECT)
            continue;
        text_puts(text, i ? "," : "");
        if (!names && field->kind == FIELD_STRING)
            text_csv(text, field->value.data);
        else
            text_puts(text, names ? field->name : field->value.data);
    }
    text_puts(text, "\n");
}

static const char *cell(const struct fields *rows, size_t line, size_t column)
{
    if (!line)
        return rows[0].at[column].name;
    const struct field *field = &rows[line - 1].at[column];
    return field->kind == FIELD_NULL ? "-" : field->value.data;
}

void fields_write_table(const struct fields *rows, size_t count, struct text *text)
{
    int *widths = alloc_zeroed(rows->count, sizeof *widths);
    for (size_t line = 0; line <= count; line++)
        for (size_t column = 0; column < rows->count; column++)
            widths[column] = MAX(widths[column], (int)strlen(cell(rows, line, column)));
    for (size_t line = 0; line <= count; line++) {
        for (size_t column = 0; column < rows->count; column++) {
            enum field_kind kind = rows->at[column].kind;
            if (kind < FIELD_OBJECT)
                text_printf(text, kind == FIELD_STRING ? "%-*s  " : "%*s  ", widths[column],
                            cell(rows, line, column));
        }
        while (text->length && text->data[text->length - 1] == ' ')
            text->length--;
        text_puts(text, "\n");
    }
    free(widths);
}
