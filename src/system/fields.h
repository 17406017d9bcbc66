/* Named values, written as a JSON object, a CSV row or a row of a table. */
#ifndef SYSTEM_FIELDS_H
#define SYSTEM_FIELDS_H

#include "base/count.h"
#include "system/names.h"
#include "system/text.h"

#include <stdint.h>

/* The last two appear in JSON only. The items of a list are made with fields_next_item. */
enum field_kind { FIELD_NULL, FIELD_STRING, FIELD_LITERAL, FIELD_OBJECT, FIELD_LIST };

struct field {
    const char *name;
    enum field_kind kind;
    struct text value;
};

/* Starts as {0}. Values are copied; names are not. */
struct fields {
    struct field *at;
    size_t count, capacity;
};

void fields_free(struct fields *fields);

/* Returns the value, for the caller to write before it adds another field. */
struct text *fields_add(struct fields *fields, const char *name, enum field_kind kind);

/* A NULL string and a real that is not finite become null. */
void fields_string(struct fields *fields, const char *name, const char *value);
void fields_real(struct fields *fields, const char *name, double value, int decimals);
void fields_integer(struct fields *fields, const char *name, uint64_t value);
void fields_flag(struct fields *fields, const char *name, bool value);

/* Applies to the field that was added last. */
void fields_null_unless(struct fields *fields, bool known);

/* As a string, because most JSON readers round numbers above 2^53. */
void fields_count(struct fields *fields, const char *name, bool known, count128 value);

/* Lists. The first frees the items. */
void fields_list(struct fields *fields, const char *name, struct text *items);
void fields_strings(struct fields *fields, const char *name, const struct names *strings);

/* Adds a comma where one is needed, and returns the list for the item to be written to. */
struct text *fields_next_item(struct text *items);

/* Frees the fields. */
void fields_write_json(struct fields *fields, struct text *text);

/* One line, of the names or else of the values. */
void fields_write_csv(const struct fields *fields, bool names, struct text *text);

/* There is at least one row, and all have the same names, which head the columns. */
void fields_write_table(const struct fields *rows, size_t count, struct text *text);

#endif
