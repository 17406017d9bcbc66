/* Counts the solutions for N, on every processor or on so many threads.
 *
 *     cc count.c $(pkg-config --cflags --libs nqueens) -o count && ./count 12 */
#include <nqueens.h>
#include <stdio.h>
#include <stdlib.h>

static int read_int(const char *text, int *number)
{
    char *end;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return end != text && !*end && *number == value;
}

int main(int argc, char **argv)
{
    int n, threads = 0;
    if (argc < 2 || argc > 3 || !read_int(argv[1], &n) ||
        (argc == 3 && !read_int(argv[2], &threads))) {
        fputs("usage: count N [THREADS]\n", stderr);
        return 2;
    }

    nqueens_problem *problem = NULL;
    nqueens_options *options = NULL;
    nqueens_uint128 count;
    nqueens_error error;
    int failed = nqueens_problem_new(n, &problem, &error) ||
                 nqueens_options_new(&options, &error) ||
                 nqueens_options_set_threads(options, threads, &error) ||
                 nqueens_count(problem, options, &count, &error);
    nqueens_options_free(options);
    nqueens_problem_free(problem);

    char digits[NQUEENS_DECIMAL_SIZE];
    if (failed)
        fprintf(stderr, "count: %s\n", error.message);
    else
        puts(nqueens_decimal(count, digits));
    return failed;
}
