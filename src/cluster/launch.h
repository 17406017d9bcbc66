/* Finds out from the environment how the program was started, and starts the transport to suit. */
#ifndef CLUSTER_LAUNCH_H
#define CLUSTER_LAUNCH_H

#include "base/error.h"

/* Fails when a launcher has started several copies that cannot reach each other; only the first of
 * them gets a message. The transport has then ended again. */
bool launch_transport(bool force_mpi, struct error *error);

#endif
