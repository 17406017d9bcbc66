/* Linked into the sanitized build, to excuse what MPI allocates for itself and never frees. */
#include <mpi.h>

/* The library's tests are linked without MPI. */
#pragma weak PMPI_Init_thread
#pragma weak PMPI_Finalize

void __lsan_disable(void);
void __lsan_enable(void);
const char *__lsan_default_suppressions(void);

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    __lsan_disable();
    int status = PMPI_Init_thread(argc, argv, required, provided);
    __lsan_enable();
    return status;
}

int MPI_Finalize(void)
{
    __lsan_disable();
    int status = PMPI_Finalize();
    __lsan_enable();
    return status;
}

/* Plug-ins stay loaded, so that a leak can be traced to one. */
int dlclose(void *library)
{
    (void)library;
    return 0;
}

/* For the library's own threads. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libmpi.so\nleak:libopen-pal.so\nleak:libopen-rte.so\nleak:libpmix.so\nleak:/"
           "mca_\n";
}
