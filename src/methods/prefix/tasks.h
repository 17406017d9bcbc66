/* Numbers the tasks that grow from a list of roots: root by root, then in lexicographic order. */
#ifndef METHODS_PREFIX_TASKS_H
#define METHODS_PREFIX_TASKS_H

#include "methods/prefix/walk.h"

struct root {
    struct placement placement;
    uint8_t weight; /* how many solutions each of its completions stands for */
};

struct forest {
    struct rules rules;
    struct root *roots;
    size_t root_count, root_capacity;
    bool out_of_memory; /* some root is missing */
    /* The rows that a task fills at this depth. */
    uint32_t (*goal)(int n, const struct placement *root, int depth);
    int least_depth;
    /* The default depth is in this range: the first that gives enough tasks, or else the last. */
    int first_default, last_default;
};

void forest_plant_one(struct forest *forest, struct root root);

/* The goal of a textbook task: the first `depth` rows. */
uint32_t leading_rows(int n, const struct placement *root, int depth);

/* A method's splitter. It takes over the forest's roots, also on failure. */
void *forest_splitter(const struct forest *forest, struct plan *plan, const struct control *control,
                      struct error *error);
void forest_splitter_free(void *splitter);
void forest_seek(void *splitter, uint64_t number, struct task *task);

struct root root_of_task(const struct task *task);

#endif
