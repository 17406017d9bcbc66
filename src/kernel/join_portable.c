#define KERNEL join_portable
#include "kernel/join_template.h"
