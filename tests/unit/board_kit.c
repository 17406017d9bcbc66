#include "board_kit.h"

#include "base/random.h"
#include "plain.h"
#include "readers/constraint_file.h"
#include "system/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct scratch scratch_holding(const void *bytes, size_t length)
{
    struct scratch scratch = {.file = tmpfile()};
    ck_assert_ptr_nonnull(scratch.file);
    scratch.output = (struct output){.fd = fileno(scratch.file), .name = "scratch"};
    snprintf(scratch.path, sizeof scratch.path, "/dev/fd/%d", scratch.output.fd);
    ck_assert(write_fully(scratch.output.fd, bytes, length));
    lseek(scratch.output.fd, 0, SEEK_SET);
    return scratch;
}

struct text scratch_close(struct scratch *scratch)
{
    struct text text = {0};
    off_t length = lseek(scratch->output.fd, 0, SEEK_END);
    ssize_t got = pread(scratch->output.fd, text_extend(&text, (size_t)length), (size_t)length, 0);
    ck_assert_int_eq(got, length);
    fclose(scratch->file);
    return text;
}

uint32_t *board_list_at(const struct board_list *list, size_t index)
{
    return list->columns + index * (size_t)list->n;
}

void board_list_add(struct board_list *list, const uint32_t *columns)
{
    RESERVE(list->columns, list->capacity, (list->count + 1) * (size_t)list->n);
    memcpy(board_list_at(list, list->count++), columns, (size_t)list->n * sizeof *columns);
}

static void add_found(void *list, const uint32_t *columns)
{
    board_list_add(list, columns);
}

struct board_list board_list_of(const struct problem *problem)
{
    struct board_list list = {.n = problem->n};
    plain_solve(problem, add_found, &list);
    return list;
}

struct text board_list_text(const struct board_list *list, struct style style, size_t run)
{
    struct scratch scratch = scratch_holding("", 0);
    struct formatter *formatter = formatter_new(style, list->n);
    struct board_writer *writer = board_writer_new(style, list->n, &scratch.output);
    size_t size = formatter_board_size(formatter);
    char *bytes = alloc_zeroed(run * size + FORMATTER_SLACK, 1);
    struct error error;
    bool written = true;
    for (size_t i = 0; i < list->count; i++) {
        formatter_write(formatter, board_list_at(list, i), bytes + i % run * size);
        if (i % run == run - 1 || i == list->count - 1)
            written &= board_writer_put(writer, bytes, i % run + 1, &error);
    }
    ck_assert(written && board_writer_finish(writer, &error));
    free(bytes);
    board_writer_free(writer);
    formatter_free(formatter);
    return scratch_close(&scratch);
}

void shuffle_columns(uint64_t *seed, int n, uint32_t *columns)
{
    for (uint32_t i = 0; i < (uint32_t)n; i++) {
        uint64_t other = random_below(seed, i + 1);
        columns[i] = i;
        columns[i] = columns[other];
        columns[other] = i;
    }
}

bool queens_are_peaceful(int n, const uint32_t *columns)
{
    size_t size = (size_t)n;
    bool *used = alloc_zeroed(5 * size, sizeof *used), peaceful = true;
    for (size_t row = 0; row < size && peaceful; row++) {
        size_t column = columns[row];
        size_t lines[] = {column, size + row + column, 4 * size + row - column};
        peaceful = column < size;
        for (size_t i = 0; i < LENGTH_OF(lines) && peaceful; i++) {
            peaceful = !used[lines[i]];
            used[lines[i]] = true;
        }
    }
    free(used);
    return peaceful;
}

static void add_unit(struct text *saved, uint32_t character, int encoding)
{
    int size = encoding < 3 ? 2 : 4;
    for (int i = 0; i < size; i++)
        *text_extend(saved, 1) = (char)(character >> 8 * (encoding % 2 ? i : size - 1 - i));
}

struct text text_saved_as(const char *text, int way)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    int encoding = way % 5; /* UTF-8, then UTF-16 and UTF-32 in both byte orders */
    struct text plain = {0}, saved = {0};
    text_puts(&plain, encoding || way / 5 % 2 ? "\xef\xbb\xbf" : "");
    for (const char *at = text; *at; at++)
        if (*at != '\n')
            text_add(&plain, at, 1);
        else if (at[1] || way < SAVE_WAYS / 2)
            text_puts(&plain, line_ends[way / 10 % 3]);
    if (!encoding)
        return plain;
    for (const unsigned char *at = (unsigned char *)plain.data; *at;) {
        uint32_t character = *at & (*at < 0x80 ? 0x7f : *at < 0xe0 ? 0x1f : 0x0f);
        while ((*++at & 0xc0) == 0x80)
            character = character << 6 | (*at & 0x3fU);
        add_unit(&saved, character, encoding);
    }
    text_free(&plain);
    return saved;
}

FILE *shared_data_open(const char *name, struct text *path)
{
    const char *shared = getenv("NQUEENS_SHARED");
    text_clear(path);
    text_printf(path, "%s/data/%s", shared ? shared : "", name);
    FILE *file = shared ? fopen(path->data, "r") : NULL;
    if (!file) {
        fprintf(stderr, "skipped: NQUEENS_SHARED has no data/%s\n", name);
        text_free(path);
    }
    return file;
}

bool read_board_file(const char *path, int diagonals, struct problem *problem, struct error *error)
{
    *problem = (struct problem){0};
    char *text = constraint_file_load(path, error);
    bool done = text && constraint_file_parse(path, text, diagonals, 0, problem, error);
    free(text);
    return done;
}
