/* Finds out from the environment how the program was started, and starts the transport to suit. */
#ifndef CLUSTER_LAUNCH_H
#define CLUSTER_LAUNCH_H

#include "base/error.h"

/* A checksum of the program's source files, which make computes. */
extern const char source_checksum[];

enum mpi_use { USE_MPI_IF_LAUNCHED, USE_MPI_ALWAYS, USE_MPI_NEVER };

/* Fails when a launcher has started several copies that cannot reach each other; only the first of
 * them gets a message. The transport has then ended again. */
bool launch_transport(enum mpi_use use, struct error *error);

#endif
