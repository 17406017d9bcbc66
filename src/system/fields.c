#include "system/fields.h"

#include "system/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void fields_free(struct fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        free(fields->at[i].value);
    free(fields->at);
    *fields = (struct fields){0};
}

static void add(struct fields *fields, const char *name, enum field_kind kind, const char *value)
{
    RESERVE(fields->at, fields->capacity, fields->count + 1);
    fields->at[fields->count++] = (struct field){name, kind, alloc_string(value)};
}

static void add_text(struct fields *fields, const char *name, enum field_kind kind,
                     struct text *value)
{
    add(fields, name, kind, value->data);
    text_free(value);
}

void fields_null(struct fields *fields, const char *name)
{
    add(fields, name, FIELD_NULL, "");
}

void fields_string(struct fields *fields, const char *name, const char *value)
{
    add(fields, name, value ? FIELD_STRING : FIELD_NULL, value ? value : "");
}

void fields_real(struct fields *fields, const char *name, double value, int decimals)
{
    if (!isfinite(value)) {
        fields_null(fields, name);
        return;
    }
    struct text digits = {0};
    text_printf(&digits, "%.*f", decimals, value);
    add_text(fields, name, FIELD_LITERAL, &digits);
}

void fields_integer(struct fields *fields, const char *name, uint64_t value)
{
    add(fields, name, FIELD_LITERAL, COUNT_TEXT(value));
}

void fields_flag(struct fields *fields, const char *name, bool value)
{
    add(fields, name, FIELD_LITERAL, value ? "true" : "false");
}

void fields_count(struct fields *fields, const char *name, bool known, count128 value)
{
    struct count_digits decimal = count_in_decimal(value);
    fields_string(fields, name, known ? decimal.digits : NULL);
}

void fields_object(struct fields *fields, const char *name, struct fields *object)
{
    struct text json = {0};
    fields_write_json(object, &json);
    add_text(fields, name, FIELD_NESTED, &json);
    fields_free(object);
}

void fields_list(struct fields *fields, const char *name, struct text *items)
{
    struct text json = {0};
    text_printf(&json, "[%s]", items->length ? items->data : "");
    add_text(fields, name, FIELD_NESTED, &json);
    text_free(items);
}

void fields_objects(struct fields *fields, const char *name, struct fields *objects, size_t count)
{
    struct text items = {0};
    for (size_t i = 0; i < count; i++) {
        fields_write_json(&objects[i], fields_next_item(&items));
        fields_free(&objects[i]);
    }
    fields_list(fields, name, &items);
}

void fields_strings(struct fields *fields, const char *name, const struct names *strings)
{
    struct text items = {0};
    for (uint32_t i = 0; i < strings->count; i++)
        text_json(fields_next_item(&items), strings->strings[i]);
    fields_list(fields, name, &items);
}

struct text *fields_next_item(struct text *items)
{
    text_puts(items, items->length ? ", " : "");
    return items;
}

void fields_write_json(const struct fields *fields, struct text *text)
{
    text_puts(text, "{");
    for (size_t i = 0; i < fields->count; i++) {
        const struct field *field = &fields->at[i];
        text_printf(text, "%s\"%s\": ", i ? ", " : "", field->name);
        if (field->kind == FIELD_STRING)
            text_json(text, field->value);
        else
            text_puts(text, field->kind == FIELD_NULL ? "null" : field->value);
    }
    text_puts(text, "}");
}

static void write_csv_line(const struct fields *fields, bool names, struct text *text)
{
    for (size_t i = 0; i < fields->count; i++) {
        const struct field *field = &fields->at[i];
        if (field->kind == FIELD_NESTED)
            continue;
        text_puts(text, i ? "," : "");
        if (!names && field->kind == FIELD_STRING)
            text_csv(text, field->value);
        else
            text_puts(text, names ? field->name : field->value);
    }
    text_puts(text, "\n");
}

void fields_write_csv(const struct fields *fields, bool with_header, struct text *text)
{
    if (with_header)
        write_csv_line(fields, true, text);
    write_csv_line(fields, false, text);
}

static const char *cell(const struct fields *rows, size_t line, size_t column)
{
    if (!line)
        return rows[0].at[column].name;
    const struct field *field = &rows[line - 1].at[column];
    return field->kind == FIELD_NULL ? "-" : field->value;
}

void fields_write_table(const struct fields *rows, size_t count, struct text *text)
{
    if (!count)
        return;
    int *widths = alloc_zeroed(rows->count, sizeof *widths);
    for (size_t line = 0; line <= count; line++)
        for (size_t column = 0; column < rows->count; column++)
            widths[column] = MAX(widths[column], (int)strlen(cell(rows, line, column)));
    for (size_t line = 0; line <= count; line++) {
        for (size_t column = 0; column < rows->count; column++) {
            enum field_kind kind = rows->at[column].kind;
            if (kind != FIELD_NESTED)
                text_printf(text, kind == FIELD_STRING ? "%-*s  " : "%*s  ", widths[column],
                            cell(rows, line, column));
        }
        while (text->length && text->data[text->length - 1] == ' ')
            text->length--;
        text_puts(text, "\n");
    }
    free(widths);
}
