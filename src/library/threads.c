#include "base/clock.h"
#include "base/random.h"
#include "library/internal.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

/* Neighbouring tasks share work in a solver, so a thread takes several at a time. Batches shrink
 * towards the end, so that all threads finish together. */
enum { LARGEST_BATCH = 256, BATCHES_LEFT_PER_THREAD = 8 };
static const double WAIT_SECONDS = 1e-3;

/* The host's default may be anything. A search needs under 128 KiB; the rest is for the host's
 * thread-local variables and signal handlers, which share the stack. */
enum { STACK_BYTES = 2 << 20 };

struct thread_pool {
    struct call *call;
    struct threads_work *work;
    struct plan plan;
    size_t size;
    atomic_bool ended;
    atomic_size_t finished; /* threads */
    atomic_uint_least64_t done;

    pthread_mutex_t lock; /* of what follows, and of the work's results */
    void *splitter;
    uint64_t next;
};

struct pool_thread {
    struct thread_pool *pool;
    pthread_t id;
    bool is_caller;
    count128 sum;
    struct error error;
    struct task batch[LARGEST_BATCH];
};

static bool poll(void *context)
{
    const struct pool_thread *thread = context;
    struct thread_pool *pool = thread->pool;
    struct threads_work *work = pool->work;
    if (thread->is_caller && !pool->ended) {
        /* A call may run several plans, and its share never falls. */
        double share = (double)pool->done / (double)MAX(pool->plan.tasks, 1);
        pool->call->share_done = MAX(pool->call->share_done, share);
        if (!call_poll(pool->call))
            pool->ended = true;
        else if (work->completion ? !completion_keep_pace(work->completion, &pool->plan)
                                  : work->tick && !work->tick(work->context))
            pool->ended = work->ended_early = true;
    }
    return !pool->ended;
}

static bool emit(void *context, const uint32_t *columns)
{
    struct pool_thread *thread = context;
    struct thread_pool *pool = thread->pool;
    struct threads_work *work = pool->work;
    thread->sum += pool->plan.method->scale;
    if (work->completion) {
        pthread_mutex_lock(&pool->lock);
        completion_offer(work->completion, columns);
        pthread_mutex_unlock(&pool->lock);
    }
    if (work->completion ||
        work->take_board(work->context, (const int *)columns, pool->plan.problem->n))
        pool->ended = work->ended_early = true;
    return !pool->ended;
}

static size_t take_batch(struct thread_pool *pool, struct task *batch)
{
    pthread_mutex_lock(&pool->lock);
    uint64_t left = pool->plan.tasks - pool->next;
    size_t size = MIN(MIN(LARGEST_BATCH, left), left / (BATCHES_LEFT_PER_THREAD * pool->size) + 1);
    for (size_t i = 0; i < size; i++)
        pool->plan.method->seek(pool->splitter, pool->next++, &batch[i]);
    pthread_mutex_unlock(&pool->lock);
    return size;
}

static bool solve_batches(struct pool_thread *thread, void *solver)
{
    struct thread_pool *pool = thread->pool;
    const struct method *method = pool->plan.method;
    const struct control control = {poll, emit, thread};
    bool counts = pool->work->request.purpose == PURPOSE_COUNT;
    for (size_t size; (size = take_batch(pool, thread->batch));)
        for (const struct task *task = thread->batch; task < thread->batch + size; task++) {
            struct task_result result = {0};
            if (!poll(thread) || !(counts ? method->count : method->list)(solver, task, &control,
                                                                          &result, &thread->error))
                return false;
            thread->sum += result.subtotal;
            pool->done++;
        }
    return true;
}

/* Each sample is of a task drawn at random, so that it is a guess at the whole count. */
static bool sample_tasks(struct pool_thread *thread, void *solver)
{
    struct thread_pool *pool = thread->pool;
    const struct plan *plan = &pool->plan;
    const struct control control = {.poll = poll, .context = thread};
    while (plan->tasks && poll(thread)) {
        struct sample sample;
        pthread_mutex_lock(&pool->lock);
        uint64_t seed = random_next(&pool->call->options.seed);
        plan->method->seek(pool->splitter, random_below(&seed, plan->tasks), thread->batch);
        pthread_mutex_unlock(&pool->lock);
        if (!plan->method->sample(solver, thread->batch, &control, seed, &sample, &thread->error))
            return false;
        if (pool->splitter)
            sample.log_count = log(sample.count) + log((double)plan->tasks / plan->method->scale);
        if (!(sample.log_count < INFINITY))
            return FAIL(&thread->error, STATUS_USAGE,
                        "this method cannot sample so many solutions");
        pthread_mutex_lock(&pool->lock);
        pool->work->take_sample(pool->work->context, sample.log_count);
        pthread_mutex_unlock(&pool->lock);
    }
    return true;
}

static void *run_thread(void *context)
{
    struct pool_thread *thread = context;
    struct thread_pool *pool = thread->pool;
    void *solver = solver_new(&pool->plan, pool->call, &thread->error);
    if (!solver || !(pool->work->take_sample ? sample_tasks : solve_batches)(thread, solver))
        pool->ended = true;
    if (solver)
        pool->plan.method->free_solver(solver);
    pool->finished++;
    return NULL;
}

static bool run_pool(struct thread_pool *pool, struct pool_thread *threads)
{
    struct error *error = &pool->call->error;
    for (size_t i = 0; i < pool->size; i++)
        threads[i].pool = pool;
    threads[0].is_caller = true;
    size_t started = 1;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        bool sized = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0;
        while (sized && started < pool->size &&
               pthread_create(&threads[started].id, &attributes, run_thread, &threads[started]) ==
                   0)
            started++;
        pthread_attr_destroy(&attributes);
    }
    /* The first poll then ends the work. */
    if (started < pool->size)
        error_set(error, STATUS_SYSTEM, "out of memory or threads: only %zu of %zu could start",
                  started, pool->size);
    run_thread(&threads[0]);
    while (pool->finished < started && poll(&threads[0]))
        clock_sleep(WAIT_SECONDS);
    count128 sum = 0;
    for (size_t i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(threads[i].id, NULL);
        sum += threads[i].sum;
        if (threads[i].error.status != STATUS_OK)
            *error = threads[i].error;
    }
    return error->status == STATUS_OK &&
           (pool->work->ended_early || plan_total(&pool->plan, sum, &pool->work->total, error));
}

bool threads_run(struct call *call, struct threads_work *work)
{
    struct thread_pool pool = {.call = call, .work = work, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (work->plan)
        pool.plan = *work->plan;
    else if (!(pool.splitter = call_split(call, work->request, &pool.plan)))
        return false;
    pool.size = (size_t)call->options.threads;
    if (!work->take_sample)
        pool.size = MAX(MIN(pool.size, pool.plan.tasks), 1);
    struct pool_thread *threads = memory_zeroed(pool.size, sizeof *threads);
    bool ran = threads ? run_pool(&pool, threads) : OUT_OF_MEMORY(&call->error);
    free(threads);
    if (pool.splitter)
        pool.plan.method->free_splitter(pool.splitter);
    pthread_mutex_destroy(&pool.lock);
    return ran;
}
