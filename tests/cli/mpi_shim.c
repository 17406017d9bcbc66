/* Preloaded into a rank. Gives the MPI library the name in SHIM_VERSION, and tells of sends from
 * any thread but the main one. It needs no mpi.h, since every handle fits a register. */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef int send_function(void *bytes, int count, void *type, int to, int tag, void *world,
                          void *request);
send_function MPI_Isend;
int MPI_Get_library_version(char *name, int *length);

int MPI_Get_library_version(char *name, int *length)
{
    *length = snprintf(name, 64, "%s", getenv("SHIM_VERSION"));
    return 0;
}

int MPI_Isend(void *bytes, int count, void *type, int to, int tag, void *world, void *request)
{
    if (gettid() != getpid())
        fputs("a send from a second thread\n", stderr);
    send_function *send;
    *(void **)&send = dlsym(RTLD_NEXT, "MPI_Isend");
    return send(bytes, count, type, to, tag, world, request);
}
