#include "system/timer.h"

#include "system/alloc.h"
#include "system/note.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct timer {
    double seconds;
    void (*tick)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t told_to_stop;
    bool stopping;
};

static struct timespec time_in(double seconds)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    long nanoseconds = time.tv_nsec + (long)(seconds * 1e9);
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

static void *run_timer(void *context)
{
    struct timer *timer = context;
    pthread_mutex_lock(&timer->lock);
    while (!timer->stopping) {
        struct timespec due = time_in(timer->seconds);
        if (pthread_cond_timedwait(&timer->told_to_stop, &timer->lock, &due) != 0)
            timer->tick(timer->context);
    }
    pthread_mutex_unlock(&timer->lock);
    return NULL;
}

struct timer *timer_start(double seconds, void (*tick)(void *context), void *context)
{
    struct timer *timer = alloc_zeroed(1, sizeof *timer);
    *timer = (struct timer){.seconds = seconds, .tick = tick, .context = context};
    pthread_mutex_init(&timer->lock, NULL);
    pthread_cond_init(&timer->told_to_stop, NULL);

    /* Signals are for the main thread. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(&timer->thread, NULL, run_timer, timer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!failure)
        return timer;
    note("warning: cannot start a thread, so a hang may go unnoticed: %s", strerror(failure));
    free(timer);
    return NULL;
}

void timer_stop(struct timer *timer)
{
    if (!timer)
        return;
    pthread_mutex_lock(&timer->lock);
    timer->stopping = true;
    pthread_cond_signal(&timer->told_to_stop);
    pthread_mutex_unlock(&timer->lock);
    pthread_join(timer->thread, NULL);
    pthread_cond_destroy(&timer->told_to_stop);
    pthread_mutex_destroy(&timer->lock);
    free(timer);
}
