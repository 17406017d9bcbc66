#include "report/chart.h"

#include "system/alloc.h"

#include <math.h>
#include <stdio.h>

enum { TOP = 14, BOTTOM = 46, RIGHT = 96 };

double share_of(double part, double whole)
{
    return part > 0 && whole > 0 ? fmin(part / whole, 1) : 0;
}

struct chart chart_begin(struct text *html, const char *id, const char *description, double height)
{
    text_printf(html,
                "<div class=\"wide\"><svg id=\"%s\" class=\"chart\" role=\"img\" aria-label=\"%s\" "
                "viewBox=\"0 0 %d %.0f\">\n",
                id, description, CHART_LEFT + CHART_WIDTH + RIGHT, TOP + height + BOTTOM);
    return (struct chart){html, TOP, height};
}

void chart_end(const struct chart *chart)
{
    text_printf(chart->html, "<path class=\"axis\" d=\"M%d %.1fh%d\"/></svg></div>\n", CHART_LEFT,
                chart_y(chart, 0), CHART_WIDTH);
}

double chart_x(double share)
{
    return CHART_LEFT + share * CHART_WIDTH;
}

double chart_y(const struct chart *chart, double share)
{
    return chart->top + (1 - share) * chart->height;
}

void chart_text(const struct chart *chart, double x, double y, const char *style, const char *text)
{
    text_printf(chart->html, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", style, x, y + 4);
    text_html(chart->html, text);
    text_puts(chart->html, "</text>\n");
}

void chart_x_label(const struct chart *chart, double share, const char *label)
{
    chart_text(chart, chart_x(share), chart_y(chart, 0) + 15, "middle", label);
}

void chart_x_tick(const struct chart *chart, double share, const char *label)
{
    text_printf(chart->html, "<path class=\"axis\" d=\"M%.1f %.1fv5\"/>", chart_x(share),
                chart_y(chart, 0));
    chart_x_label(chart, share, label);
}

void chart_x_title(const struct chart *chart, const char *title)
{
    chart_text(chart, chart_x(0.5), chart_y(chart, 0) + 36, "middle", title);
}

void chart_y_title(const struct chart *chart, const char *title)
{
    text_puts(chart->html, "<g transform=\"rotate(-90)\">");
    chart_text(chart, -chart_y(chart, 0.5), 8, "middle", title);
    text_puts(chart->html, "</g>");
}

void chart_y_tick(const struct chart *chart, double share, const char *label)
{
    text_printf(chart->html, "<path class=\"grid\" d=\"M%d %.1fh%d\"/>", CHART_LEFT,
                chart_y(chart, share), CHART_WIDTH);
    chart_text(chart, CHART_LEFT - 8, chart_y(chart, share), "end", label);
}

/* The smallest of 1, 2, 5, 10, 20 and so on, or their fractions, that is at least `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

double chart_y_axis(const struct chart *chart, double most, const char *unit)
{
    double step = fmax(round_step(fmax(most, 1) / 7), 1);
    int steps = (int)ceil(fmax(most, 1) / step);
    for (int i = 0; i <= steps; i++) {
        char label[64];
        double value = i * step;
        bool millions = value >= 1e6;
        snprintf(label, sizeof label, "%g%s%s", millions ? value / 1e6 : value,
                 millions ? " M" : "", unit);
        chart_y_tick(chart, (double)i / steps, label);
    }
    return steps * step;
}

void chart_time_axis(const struct chart *chart, double seconds)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{1e-3, "ms"}, {1, "s"}, {60, "min"}, {3600, "h"}, {86400, "d"}};
    size_t unit = LENGTH_OF(units) - 1;
    while (unit && seconds < 4 * units[unit].seconds && (unit > 1 || seconds < 1))
        unit--;
    double length = seconds / units[unit].seconds, step = round_step(length / 10);
    for (int i = 0; length > 0 && i * step <= length; i++) {
        char label[64];
        snprintf(label, sizeof label, "%g %s", i * step, units[unit].name);
        chart_x_tick(chart, i * step / length, label);
    }
}

void chart_open_column(const struct chart *chart, double from, double to, double share)
{
    /* Thin columns overlap, since one of less than a pixel would not show. */
    double room = (to - from) * CHART_WIDTH;
    double width = room < 5 ? room + 1 : fmin(room - fmax(room / 8, 1), 96);
    double height = share > 0 ? fmax(share * chart->height, 1.5) : 0;
    text_printf(chart->html, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
                chart_x((from + to) / 2) - width / 2, chart_y(chart, 0) - height, width, height);
}
