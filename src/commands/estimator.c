#include "commands/estimator.h"
