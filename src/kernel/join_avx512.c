#define KERNEL join_avx512
#include "kernel/join_template.h"
