/* The frame and axes of an inline SVG chart. Places along an axis are shares, from 0 to 1. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "system/text.h"

enum { CHART_LEFT = 84, CHART_WIDTH = 780 };

struct chart {
    struct text *html;
    double top, height; /* of the plot, in pixels */
};

/* `description` is for screen readers. */
struct chart chart_begin(struct text *html, const char *id, const char *description, double height);
void chart_end(const struct chart *chart);

/* Pixels from the left and the top. The shares count from the left and the bottom. */
double chart_x(double share);
double chart_y(const struct chart *chart, double share);

void chart_text(const struct chart *chart, double x, double y, const char *style, const char *text);
void chart_x_label(const struct chart *chart, double share, const char *label);
void chart_x_tick(const struct chart *chart, double share, const char *label);
void chart_x_title(const struct chart *chart, const char *title);
void chart_y_title(const struct chart *chart, const char *title);

/* A line across the plot, with its label on the left. */
void chart_y_tick(const struct chart *chart, double share, const char *label);

/* Ticks at round values from 0. Returns the value at the top, which is at least `most`. */
double chart_y_axis(const struct chart *chart, double most, const char *unit);
void chart_time_axis(const struct chart *chart, double seconds);

/* Opens a <rect> that stands on the axis; the caller adds attributes and closes it. */
void chart_open_column(const struct chart *chart, double from, double to, double share);

/* part / whole within 0 to 1, and 0 where that has no meaning. */
double share_of(double part, double whole);

#endif
