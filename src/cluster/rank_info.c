#include "cluster/rank_info.h"

#include "simd/instruction_set.h"
#include "system/alloc.h"
#include "system/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __APPLE__
enum { MAXRSS_UNIT = 1 };
#else
enum { MAXRSS_UNIT = 1024 };
#endif

/* The value of the first such line of one of Linux's "name: value" files. To be freed. */
static char *read_fact(const char *path, const char *name)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return NULL;
    char *line = NULL, *value = NULL;
    for (size_t size = 0; !value && getline(&line, &size, file) > 0;)
        if (strncmp(line, name, strlen(name)) == 0) {
            line[strcspn(line, "\n")] = '\0';
            value = alloc_string(line + strlen(name) + strspn(line + strlen(name), ": \t"));
        }
    free(line);
    fclose(file);
    return value;
}

/* x86 processors go by a model name, and Arm ones by a part number. */
static void read_cpu_name(struct rank_info *info, const char *otherwise)
{
    char *name = read_fact("/proc/cpuinfo", "model name");
    name = name ? name : read_fact("/proc/cpuinfo", "CPU part");
    snprintf(info->cpu, sizeof info->cpu, "%.63s", name ? name : otherwise);
    free(name);
}

static void allow_cpus(struct rank_info *info, long first, long last)
{
    for (long cpu = MAX(first, 0); cpu <= MIN(last, 64L * CPU_WORDS - 1); cpu++)
        info->cpus[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

/* Reads a list such as "0-3,8". */
static void read_allowed_cpus(struct rank_info *info)
{
    char *list = read_fact("/proc/self/status", "Cpus_allowed_list");
    if (!list)
        allow_cpus(info, 0, sysconf(_SC_NPROCESSORS_ONLN) - 1);
    uint64_t first, last;
    for (const char *at = list; at && (at = skip_whole(at + (*at == ','), &first));) {
        last = first;
        at = *at == '-' ? skip_whole(at + 1, &last) : at;
        allow_cpus(info, (long)first, (long)last);
    }
    free(list);
}

void rank_info_own_host(char host[HOST_NAME_SIZE])
{
    struct utsname system = {0};
    uname(&system);
    snprintf(host, HOST_NAME_SIZE, "%s", system.nodename);
}

void rank_info_describe_self(struct rank_info *info)
{
    memset(info, 0, sizeof *info);
    struct utsname system = {0};
    uname(&system);
    rank_info_own_host(info->host);
    read_cpu_name(info, system.machine);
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
