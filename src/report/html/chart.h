/* Turns values into the pixels and ticks of an SVG chart. The plot's top left corner is 0,0. */
#ifndef REPORT_HTML_CHART_H
#define REPORT_HTML_CHART_H

#include "report/html/template.h"

struct axis {
    double low, high;
    bool logarithmic;
};

/* The functions that add ticks need their axis to be set, except for chart_y_from_zero. */
struct chart {
    struct view *view;
    double height;
    struct axis x, y;
};

struct chart chart_new(struct view *parent, const char *name, double height, struct axis x);

double chart_x(const struct chart *chart, double value);
double chart_y(const struct chart *chart, double value);

void chart_x_tick(const struct chart *chart, double value, const char *label);

/* Ticks at round numbers of a unit, such as 60 for " min", and no closer than `least_step`. */
void chart_x_round_ticks(const struct chart *chart, double least_step, double unit,
                         const char *unit_name);

/* Ticks for a logarithmic axis of seconds. */
void chart_x_duration_ticks(const struct chart *chart);

/* Each sets the y axis so that it covers the values, and adds its ticks. */
void chart_y_from_zero(struct chart *chart, double most, const char *unit_name);
void chart_y_powers(struct chart *chart, double base, double least, double most);
void chart_y_durations(struct chart *chart, double least, double most);

/* Adds a "column" that stands on the x axis. */
struct view *chart_column(const struct chart *chart, double from, double to, double value);

/* Adds a place on the chart to one of its curves. */
struct view *chart_point(const struct chart *chart, struct view *curve, const char *name, double x,
                         double y);

/* Sets `colour` and `dashed` for the curve with that number. */
struct view *chart_set_style(struct view *view, size_t curve);

/* part / whole within 0 to 1, and 0 where that has no meaning. */
double share_of(double part, double whole);

#endif
