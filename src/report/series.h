/* The results of a series: one count or search for each of several constrained boards. */
#ifndef REPORT_SERIES_H
#define REPORT_SERIES_H

#include "cluster/activity.h"
#include "methods/method.h"
#include "system/fields.h"

struct series_row {
    const char *board; /* the file's name, or NULL */
    int n;
    int diagonals; /* -1 if they were not asked for */
    bool solvable, counted;
    count128 solutions; /* if counted */
    double seconds;
    double nodes; /* NAN if the method does not count them */
    bool unknown; /* it reached its own time limit */
};

void series_take_nodes(struct series_row *row, const struct plan *plan,
                       const struct activity *activity);

/* board, diagonals and nodes, which every count and solve has. */
void series_fields(const struct series_row *row, struct fields *fields);

/* Such as "9 of 15 problems solvable". `rows` are the `done` that are finished. */
void series_write_headline(const struct series_row *rows, size_t done, size_t count,
                           struct text *text);

#endif
