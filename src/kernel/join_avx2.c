#define KERNEL join_avx2
#include "kernel/join_template.h"
