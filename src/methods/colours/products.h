/* Adds up white entries times black ones, for some row sets and some sets of columns. */
#ifndef METHODS_COLOURS_PRODUCTS_H
#define METHODS_COLOURS_PRODUCTS_H

#include "methods/colours/itinerary.h"
#include "methods/colours/self_check.h"

/* Adds to the total, and checks a few of the entries. False as a method's `count` is. */
bool sum_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *total,
                  struct error *error);

/* Adds guesses at what that would add and how long it would take. */
bool sample_products(struct colours_solver *solver, const struct product_sum *sum, uint64_t *random,
                     struct sample *sample, struct error *error);

/* The steps of a sum, of which a sample times a few. Without a check, the last one only takes its
 * time. */
void products_begin(struct colours_solver *solver, const struct product_sum *sum);
struct set_list products_next_range(const struct colours_solver *solver, struct set_list *rest);
void products_begin_range(struct colours_solver *solver, const struct product_sum *sum,
                          struct set_list labels, struct itinerary *itinerary);
uint64_t products_of_tables(struct colours_solver *solver, const struct product_sum *sum,
                            struct self_check *check);

#endif
