/* Guesses at a sum of products from a few of its entries and a part of its work. */
#ifndef METHODS_COLOURS_SAMPLE_H
#define METHODS_COLOURS_SAMPLE_H

#include "methods/colours/products.h"

/* Adds guesses at what sum_products would add and how long it would take. */
bool sample_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *random,
                     struct sample *sample, struct error *error);

#endif
