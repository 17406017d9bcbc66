#define KERNEL join_neon
#include "kernel/join_template.h"
