/* Prints every solution for N, as the column of each row's queen, and their number on stderr.
 *
 *     cc list.c $(pkg-config --cflags --libs nqueens) -o list && ./list 6 */
#include <nqueens.h>
#include <stdio.h>
#include <stdlib.h>

/* Any result but 0 ends the list. */
static int print_board(void *context, const int *columns, int n)
{
    ++*(unsigned long long *)context;
    for (int row = 0; row < n; row++)
        printf(row ? " %d" : "%d", columns[row]);
    return putchar('\n') == EOF;
}

static int read_int(const char *text, int *number)
{
    char *end;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return end != text && !*end && *number == value;
}

int main(int argc, char **argv)
{
    int n;
    if (argc != 2 || !read_int(argv[1], &n)) {
        fputs("usage: list N\n", stderr);
        return 2;
    }

    nqueens_problem *problem = NULL;
    nqueens_error error;
    unsigned long long boards = 0;
    int failed = nqueens_problem_new(n, &problem, &error) ||
                 nqueens_list(problem, NULL, print_board, &boards, &error);
    nqueens_problem_free(problem);

    fflush(stdout);
    if (failed)
        fprintf(stderr, "list: %s\n", error.message);
    else
        fprintf(stderr, "%llu solutions\n", boards);
    return failed;
}
