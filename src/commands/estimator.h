#include "methods/estimator.h"
