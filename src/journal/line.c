#include "journal/line.h"

#include "system/checksum.h"

#include <inttypes.h>
#include <string.h>

enum { CHECKSUM_DIGITS = 8 };

static uint32_t line_checksum(const struct key *file_key, const char *line, size_t length)
{
    return checksum_of(checksum_of(0, file_key->digits, KEY_DIGITS), line, length);
}

static bool is_hex(const char *at, size_t digits, uint64_t *value)
{
    for (*value = 0; digits; digits--, at++)
        if (*at >= '0' && *at <= '9')
            *value = *value << 4 | (uint64_t)(*at - '0');
        else if (*at >= 'a' && *at <= 'f')
            *value = *value << 4 | (uint64_t)(*at - 'a' + 10);
        else
            return false;
    return true;
}

void replace_all(char *string, char from, char to)
{
    while ((string = strchr(string, from)))
        *string++ = to;
}

void line_seal(struct text *file, const struct key *file_key, const struct text *line)
{
    text_add(file, line->data, line->length);
    text_printf(file, " %08" PRIx32 "\n", line_checksum(file_key, line->data, line->length));
}

bool line_unseal(char *line, size_t length, const struct key *file_key)
{
    if (length <= CHECKSUM_DIGITS)
        return false;
    length -= CHECKSUM_DIGITS + 1;
    uint64_t stated;
    if (line[length] != ' ' || !is_hex(line + length + 1, CHECKSUM_DIGITS, &stated) ||
        stated != line_checksum(file_key, line, length) || memchr(line, '\0', length))
        return false;
    line[length] = '\0';
    return true;
}

void line_add_name(struct text *line, const char *name)
{
    text_puts(line, *name ? " " : " %");
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at <= ' ' || *at > '~' || strchr("%,/", *at))
            text_printf(line, "%%%02x", (unsigned)*at);
        else
            text_add(line, at, 1);
}

void line_add_entry(struct text *line, const struct entry *entry)
{
    text_printf(line, " %" PRIu32 ",%" PRIu64 ",%" PRIu32 ",%" PRIu32, entry->task, entry->subtotal,
                entry->author, entry->milliseconds);
}

bool scan_text(const char **at, const char *text)
{
    const char *next = *at;
    while (*text)
        if (*next++ != *text++)
            return false;
    *at = next;
    return true;
}

bool scan_number(const char **at, const char *before, uint64_t most, uint64_t *number)
{
    const char *first = *at;
    if (!scan_text(&first, before))
        return false;
    /* With strtoull, a merge takes half as long again. */
    uint64_t value = 0;
    const char *next = first;
    for (; *next >= '0' && *next <= '9'; next++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *next - '0', &value))
            return false;
    if (next == first || (*first == '0' && next > first + 1) || value > most)
        return false;
    *number = value;
    *at = next;
    return true;
}

bool scan_key(const char **at, struct key *key)
{
    uint64_t value;
    if (**at != ' ' || !is_hex(*at + 1, KEY_DIGITS, &value))
        return false;
    memcpy(key->digits, *at + 1, KEY_DIGITS);
    key->digits[KEY_DIGITS] = '\0';
    *at += 1 + KEY_DIGITS;
    return true;
}

bool scan_name(const char **at, struct text *name)
{
    const char *next = *at;
    if (!scan_text(&next, " "))
        return false;
    const char *end = next + strcspn(next, " ");
    if (end == next)
        return false;
    text_clear(name);
    bool empty = end == next + 1 && *next == '%';
    while (!empty && next < end) {
        uint64_t byte = (unsigned char)*next++;
        if (byte == '%') {
            if (!is_hex(next, 2, &byte) || !byte)
                return false;
            next += 2;
        }
        *text_extend(name, 1) = (char)byte;
    }
    *at = end;
    return true;
}

bool scan_entry(const char **at, struct entry *entry)
{
    const char *next = *at;
    uint64_t task, subtotal, author, milliseconds;
    if (!scan_number(&next, " ", UINT32_MAX, &task) ||
        !scan_number(&next, ",", UINT64_MAX, &subtotal) ||
        !scan_number(&next, ",", WORKERS_PER_FILE - 1, &author) ||
        !scan_number(&next, ",", UINT32_MAX, &milliseconds))
        return false;
    *entry = (struct entry){subtotal, (uint32_t)task, (uint32_t)author, (uint32_t)milliseconds};
    *at = next;
    return true;
}
