#include "cluster/member.h"

#include "kernel/kernel.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Linux names x86 processors by model and Arm ones by part number. */
static void read_cpu_name(char *name, size_t size)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    for (char line[256]; fgets(line, sizeof line, file);) {
        const char *value = strstr(line, ": ");
        if (value && (strncmp(line, "model name", 10) == 0 || strncmp(line, "CPU part", 8) == 0)) {
            snprintf(name, size, "%.*s", (int)strcspn(value + 2, "\n"), value + 2);
            break;
        }
    }
    fclose(file);
}

void member_describe_self(struct member *member)
{
    memset(member, 0, sizeof *member);
    struct utsname system;
    if (uname(&system) >= 0) {
        snprintf(member->host, sizeof member->host, "%s", system.nodename);
        snprintf(member->cpu, sizeof member->cpu, "%.32s", system.machine);
    }
    read_cpu_name(member->cpu, sizeof member->cpu);
    snprintf(member->kernel, sizeof member->kernel, "%s", kernel_named("auto")->name);
    for (unsigned i = 0; kernels[i].name; i++)
        member->kernels |= (uint32_t)kernels[i].runs_here() << i;
    member->cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
}

uint64_t member_own_peak_memory(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss * 1024 : 0;
}
