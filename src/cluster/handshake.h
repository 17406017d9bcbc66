/* Messages are structs sent as bytes, so all ranks must be built from the same source. */
#ifndef CLUSTER_HANDSHAKE_H
#define CLUSTER_HANDSHAKE_H

/* A checksum of the program's source files, which make computes. */
extern const char source_checksum[];

/* Every rank calls this before any other exchange. Rank 0 aborts the job if a build differs. */
void handshake(void);

#endif
