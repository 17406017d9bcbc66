#include "cluster/core_wait.h"

#include "base/clock.h"

#include <math.h>
#include <sys/resource.h>

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

struct core_wait core_wait_start(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (struct core_wait){clock_now(), seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                              usage.ru_nvcsw};
}

double core_wait_read(struct core_wait *latest)
{
    struct core_wait before = *latest;
    *latest = core_wait_start();
    double wall = latest->wall_seconds - before.wall_seconds;
    double cpu = latest->cpu_seconds - before.cpu_seconds;
    return latest->sleeps == before.sleeps ? fmax(0, wall - cpu) : 0;
}
