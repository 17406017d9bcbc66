/* The master's half of format.h: what goes before, between and after the boards. */
#include "formats/format.h"

#include "formats/notation.h"
#include "system/alloc.h"

#include <inttypes.h>
#include <stdlib.h>

/* Lengths on a sheet are in squares. */
enum { SHEET_WIDTH = 64, PIXELS_PER_SQUARE = 20, SHEET_MAX_PIXELS = 2000 };

struct board_writer {
    struct style style;
    int n;
    size_t board_size;
    struct output *output;
    uint64_t count;
    struct text buffer;
    struct text held; /* the boards of a sheet, whose size comes first and depends on them all */
};

static void add_csv_header(struct board_writer *writer)
{
    for (int row = 0; row < writer->n; row++) {
        char digits[16], *end = digits + sizeof digits;
        const char *at = write_digits_before(end, (uint32_t)row + writer->style.one_based);
        text_puts(&writer->buffer, row ? ",row" : "row");
        text_add(&writer->buffer, at, (size_t)(end - at));
    }
    text_puts(&writer->buffer, "\n");
}

struct board_writer *board_writer_new(struct style style, int n, struct output *output)
{
    struct formatter *formatter = formatter_new(style, n);
    struct board_writer *writer = alloc_zeroed(1, sizeof *writer);
    *writer = (struct board_writer){
        .style = style, .n = n, .board_size = formatter_board_size(formatter), .output = output};
    formatter_free(formatter);
    if (style.format == FORMAT_JSON)
        text_puts(&writer->buffer, "[");
    if (style.format == FORMAT_CSV)
        add_csv_header(writer);
    return writer;
}

void board_writer_free(struct board_writer *writer)
{
    text_free(&writer->buffer);
    text_free(&writer->held);
    free(writer);
}

bool board_writer_put(struct board_writer *writer, const char *bytes, uint64_t count,
                      struct error *error)
{
    enum format format = writer->style.format;
    if (count > format_max_boards(format) - writer->count)
        return FAIL(error, STATUS_USAGE,
                    "--format %s holds at most %" PRIu64 " boards; use --limit or another format",
                    format_names[format], format_max_boards(format));
    uint64_t before = writer->count;
    size_t size = writer->board_size,
           separator = !before && (format == FORMAT_BOARD || format == FORMAT_JSON);
    writer->count += count;
    if (format == FORMAT_SVG)
        text_add(&writer->held, bytes, count * size);
    for (uint64_t i = 0; format == FORMAT_TUTORIAL && i < count; i++) {
        text_printf(&writer->buffer, "第%" PRIu64 "个解\n", before + i + 1);
        text_add(&writer->buffer, bytes + i * size, size);
    }
    bool as_they_are = count && format != FORMAT_SVG && format != FORMAT_TUTORIAL;
    return output_flush(writer->output, &writer->buffer, error) &&
           (!as_they_are ||
            output_write(writer->output, bytes + separator, count * size - separator, error));
}

static void add_sheet_head(struct text *svg, int n, int width, int height)
{
    int pixels = MIN(PIXELS_PER_SQUARE, SHEET_MAX_PIXELS / width);
    pixels = MAX(pixels, 1);
    text_printf(svg,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" "
                "xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" height=\"%d\" "
                "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\".7\">\n"
                "<title>Solutions of the %d-queens problem</title>\n",
                width * pixels, height * pixels, width, height, n);
    text_printf(svg,
                "<defs>\n"
                "<path id=\"queen\" fill=\"#1d2330\" d=\"M.23 .7L.1 .26 .34 .48 .5 .14 .66 .48 "
                ".9 .26 .77 .7zM.23 .75h.54v.11h-.54z\"/>\n"
                "<g id=\"board\"><rect width=\"%d\" height=\"%d\" fill=\"#f2e6cf\"/>\n"
                "<path stroke=\"#c9a577\" stroke-dasharray=\"1\" d=\"",
                n, n);
    for (int row = 0; row < n; row++)
        text_printf(svg, "M%d %d.5H%d", 1 - row % 2, row, n);
    text_printf(svg, "\"/></g>\n</defs>\n<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n", width,
                height);
}

static void add_sheet(struct board_writer *writer)
{
    struct text *svg = &writer->buffer;
    int count = (int)writer->count, across = writer->n + 1, down = writer->n + 2;
    int per_row = MIN(count, SHEET_WIDTH / across);
    per_row = MAX(per_row, 1);
    add_sheet_head(svg, writer->n, per_row * across + 1,
                   (count + per_row - 1) / per_row * down + 1);
    for (int i = 0; i < count; i++) {
        text_printf(svg,
                    "<g transform=\"translate(%d %d)\"><text y=\"-.3\">%d</text>"
                    "<use xlink:href=\"#board\"/>\n",
                    i % per_row * across + 1, i / per_row * down + 2, i + 1);
        const char *at = writer->held.data + (size_t)i * writer->board_size;
        for (int row = 0, column = 0; row < writer->n; row++) {
            at = read_digits(at, &column) + 1;
            text_printf(svg, "<use xlink:href=\"#queen\" x=\"%d\" y=\"%d\"/>\n", column, row);
        }
        text_puts(svg, "</g>\n");
    }
    text_puts(svg, "</svg>\n");
}

bool board_writer_finish(struct board_writer *writer, struct error *error)
{
    if (writer->style.format == FORMAT_JSON)
        text_puts(&writer->buffer, writer->count ? "\n]\n" : "]\n");
    if (writer->style.format == FORMAT_SVG)
        add_sheet(writer);
    return output_flush(writer->output, &writer->buffer, error);
}
