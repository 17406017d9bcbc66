/* Named values, written as a JSON object, a CSV row or a row of a table. */
#ifndef SYSTEM_FIELDS_H
#define SYSTEM_FIELDS_H

#include "base/count.h"
#include "system/names.h"
#include "system/text.h"

#include <stdint.h>

enum field_kind { FIELD_NULL, FIELD_STRING, FIELD_LITERAL, FIELD_NESTED };

struct field {
    const char *name;
    enum field_kind kind;
    char *value;
};

/* Starts as {0}. Values are copied; names are not. */
struct fields {
    struct field *at;
    size_t count, capacity;
};

void fields_free(struct fields *fields);

/* A NULL string and a real that is not finite become null. */
void fields_string(struct fields *fields, const char *name, const char *value);
void fields_real(struct fields *fields, const char *name, double value, int decimals);
void fields_integer(struct fields *fields, const char *name, uint64_t value);
void fields_flag(struct fields *fields, const char *name, bool value);
void fields_null(struct fields *fields, const char *name);

/* As a string, because most JSON readers round numbers above 2^53. */
void fields_count(struct fields *fields, const char *name, bool known, count128 value);

/* These appear in JSON only. Each frees what it is given. `items` is a list made with
 * fields_next_item. */
void fields_object(struct fields *fields, const char *name, struct fields *object);
void fields_objects(struct fields *fields, const char *name, struct fields *objects, size_t count);
void fields_list(struct fields *fields, const char *name, struct text *items);

void fields_strings(struct fields *fields, const char *name, const struct names *strings);

/* Adds a comma where one is needed, and returns the list for the item to be written to. */
struct text *fields_next_item(struct text *items);

void fields_write_json(const struct fields *fields, struct text *text);
void fields_write_csv(const struct fields *fields, bool with_header, struct text *text);

/* All rows have the same names, which head the columns. */
void fields_write_table(const struct fields *rows, size_t count, struct text *text);

#endif
