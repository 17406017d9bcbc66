#include "cluster/rank_info.h"

#include "base/clock.h"
#include "base/macros.h"
#include "simd/instruction_set.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

/* x86 processors go by a model name, and Arm ones by a part number. */
static void read_cpu_name(struct rank_info *info)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (sscanf(line, "model name : %63[^\n]", info->cpu) == 1 ||
            sscanf(line, "CPU part : %63[^\n]", info->cpu) == 1)
            break;
    fclose(file);
}

static void read_allowed_cpus(struct rank_info *info)
{
#ifdef __linux__
    if (sched_getaffinity(0, sizeof info->cpus, (cpu_set_t *)info->cpus) == 0)
        return;
#endif
    for (long cpu = MIN(sysconf(_SC_NPROCESSORS_ONLN), 64L * CPU_WORDS); cpu-- > 0;)
        info->cpus[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

void rank_info_describe_self(struct rank_info *info)
{
    memset(info, 0, sizeof *info);
    struct utsname system = {0};
    uname(&system);
    gethostname(info->host, sizeof info->host - 1);
    snprintf(info->cpu, sizeof info->cpu, "%.63s", system.machine);
    read_cpu_name(info);
    read_allowed_cpus(info);
    info->kernels = instruction_sets_here();
    snprintf(info->kernel, sizeof info->kernel, "%s",
             instruction_set_names[__builtin_ctz(info->kernels)]);
}

uint64_t rank_info_own_peak_memory(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss * MAXRSS_UNIT : 0;
}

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
