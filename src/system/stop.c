#include "system/stop.h"

#include "base/clock.h"
#include "system/note.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

static volatile sig_atomic_t received, enforced, alarm_status;
static _Atomic double time_limit_end = INFINITY;

void stop_pass_on(int signal_number)
{
    if (enforced && !received)
        alarm(GRACE_SECONDS);
    if (!received)
        received = signal_number;
}

static void on_alarm(int signal_number)
{
    static const char words[] = PROGRAM ": stopped while waiting to read or write\n";
    (void)signal_number;
    if (enforced)
        (void)!write(STDERR_FILENO, words, sizeof words - 1);
    _exit(alarm_status);
}

static void handle(int signal_number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

void stop_catch_signals(void)
{
    handle(SIGUSR1, stop_pass_on);
    handle(SIGTERM, stop_pass_on);
    handle(SIGINT, stop_pass_on);
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

void stop_set_deadline(double deadline)
{
    time_limit_end = deadline;
}

double stop_deadline(void)
{
    return time_limit_end;
}

int stop_signal(void)
{
    return received;
}

bool stop_requested(void)
{
    return received || clock_now() >= time_limit_end;
}

const char *stop_cause(void)
{
    return received == SIGUSR1   ? "SIGUSR1"
           : received == SIGTERM ? "SIGTERM"
           : received == SIGINT  ? "SIGINT"
                                 : "the time limit";
}

void stop_enforce(bool enforce)
{
    double left = received ? 0 : fmax(0, time_limit_end - clock_now());
    stop_exit_within(enforce && left < INT_MAX ? (unsigned)left + GRACE_SECONDS : 0,
                     STATUS_STOPPED);
    enforced = enforce;
}

bool stop_is_enforced(void)
{
    return enforced;
}

void stop_exit_within(unsigned seconds, enum status status)
{
    alarm_status = (sig_atomic_t)status;
    handle(SIGALRM, on_alarm);
    alarm(seconds);
}
