/* The results of a series: one count or search for each of several constrained boards. */
#ifndef REPORT_SERIES_H
#define REPORT_SERIES_H

#include "base/count.h"

#include <stdbool.h>

struct series_row {
    const char *board; /* the file's name */
    int n;
    int diagonals; /* -1 if they were not asked for */
    bool solvable, counted;
    count128 solutions; /* if counted */
    double seconds;
    double nodes; /* NAN if the method does not count them */
};

#endif
