#include "report/html/chart.h"

#include <math.h>

/* These go with parts.html and style.css. */
enum { WIDTH = 780, MARGINS = 60, CURVE_STYLES = 12 };

static const struct {
    double seconds;
    const char *label;
} duration_ticks[] = {{1e-6, "1 µs"},  {1e-5, "10 µs"},  {1e-4, "0.1 ms"},  {1e-3, "1 ms"},
                      {1e-2, "10 ms"}, {0.1, "0.1 s"},   {1, "1 s"},        {10, "10 s"},
                      {60, "1 min"},   {600, "10 min"},  {3600, "1 h"},     {21600, "6 h"},
                      {86400, "1 d"},  {864000, "10 d"}, {8640000, "100 d"}};

double share_of(double part, double whole)
{
    return part > 0 && whole > 0 ? fmin(part / whole, 1) : 0;
}

struct chart chart_new(struct view *parent, const char *name, double height, struct axis x)
{
    struct view *view =
        VIEW_ADD(parent, name, NUMBER("plot_height", height), NUMBER("plot_middle", height / 2),
                 NUMBER("chart_height", height + MARGINS));
    return (struct chart){.view = view, .height = height, .x = x};
}

static double share_along(struct axis axis, double value)
{
    return axis.logarithmic ? share_of(log(value / axis.low), log(axis.high / axis.low))
                            : share_of(value - axis.low, axis.high - axis.low);
}

double chart_x(const struct chart *chart, double value)
{
    return WIDTH * share_along(chart->x, value);
}

double chart_y(const struct chart *chart, double value)
{
    return chart->height * (1 - share_along(chart->y, value));
}

void chart_x_tick(const struct chart *chart, double value, const char *label)
{
    VIEW_ADD(chart->view, "x_tick", NUMBER("x", chart_x(chart, value)), TEXT("label", label));
}

static void chart_y_tick(const struct chart *chart, double value, const char *label)
{
    VIEW_ADD(chart->view, "y_tick", NUMBER("y", chart_y(chart, value)), TEXT("label", label));
}

/* The smallest of 1, 2, 5, 10, 20 and so on, or their fractions, that is at least `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), digit = least / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

void chart_x_round_ticks(const struct chart *chart, double least_step, double unit,
                         const char *unit_name)
{
    double low = chart->x.low / unit, high = chart->x.high / unit;
    double step = round_step(fmax((high - low) / 10, least_step));
    for (int i = (int)ceil(low / step); i * step <= high; i++)
        chart_x_tick(chart, i * step * unit, SHORT_TEXT("%g%s", i * step, unit_name));
}

void chart_x_duration_ticks(const struct chart *chart)
{
    for (size_t i = 0; i < LENGTH_OF(duration_ticks); i++)
        if (duration_ticks[i].seconds >= chart->x.low && duration_ticks[i].seconds <= chart->x.high)
            chart_x_tick(chart, duration_ticks[i].seconds, duration_ticks[i].label);
}

void chart_y_from_zero(struct chart *chart, double most, const char *unit_name)
{
    double step = round_step(fmax(most / 7, 1));
    int steps = (int)ceil(fmax(most, 1) / step);
    chart->y = (struct axis){.high = steps * step};
    for (int i = 0; i <= steps; i++) {
        double value = i * step;
        bool millions = value >= 1e6;
        chart_y_tick(
            chart, value,
            SHORT_TEXT("%g%s%s", millions ? value / 1e6 : value, millions ? " M" : "", unit_name));
    }
}

void chart_y_powers(struct chart *chart, double base, double least, double most)
{
    chart->y = (struct axis){least, most, true};
    for (int power = (int)ceil(log2(least) / log2(base)); pow(base, power) <= most; power++)
        chart_y_tick(chart, pow(base, power), SHORT_TEXT("%g", pow(base, power)));
}

void chart_y_durations(struct chart *chart, double least, double most)
{
    size_t first = 0, last = 1;
    while (last + 1 < LENGTH_OF(duration_ticks) && duration_ticks[last].seconds < most)
        last++;
    while (first + 1 < last && duration_ticks[first + 1].seconds <= least)
        first++;
    chart->y = (struct axis){duration_ticks[first].seconds, duration_ticks[last].seconds, true};
    for (size_t i = first; i <= last; i++)
        chart_y_tick(chart, duration_ticks[i].seconds, duration_ticks[i].label);
}

struct view *chart_column(const struct chart *chart, double from, double to, double value)
{
    /* Thin columns overlap, since one of less than a pixel would not show. */
    double room = chart_x(chart, to) - chart_x(chart, from);
    double middle = chart_x(chart, from) + room / 2;
    double width = room < 5 ? room + 1 : fmin(room - fmax(room / 8, 1), 96);
    double height = value > 0 ? fmax(chart->height - chart_y(chart, value), 1.5) : 0;
    return VIEW_ADD(chart->view, "column", NUMBER("x", fmax(middle - width / 2, 0)),
                    NUMBER("middle", middle), NUMBER("width", width),
                    NUMBER("y", chart->height - height), NUMBER("height", height));
}

struct view *chart_point(const struct chart *chart, struct view *curve, const char *name, double x,
                         double y)
{
    return VIEW_ADD(curve, name, NUMBER("x", chart_x(chart, x)), NUMBER("y", chart_y(chart, y)));
}

struct view *chart_set_style(struct view *view, size_t curve)
{
    size_t style = curve % CURVE_STYLES;
    return VIEW_SET(view, NUMBER("colour", style % (CURVE_STYLES / 2)),
                    NUMBER("dashed", style >= CURVE_STYLES / 2));
}
