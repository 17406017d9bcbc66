#include "cli/journals.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool read_all(const struct words *folders, struct history *history, struct error *error)
{
    for (size_t i = 0; i < folders->count; i++) {
        if (access(folders->at[i], F_OK) != 0)
            return FAIL(error, STATUS_USAGE, "cannot read the journal '%s': %s", folders->at[i],
                        strerror(errno));
        if (!history_read(history, folders->at[i], error))
            return false;
    }
    return history_summary(history)->plan ||
           FAIL(error, STATUS_USAGE, "there is no journal in '%s'%s", folders->at[0],
                folders->count > 1 ? " or the other folders" : "");
}

bool journals_run(struct invocation *invocation,
                  bool (*command)(struct invocation *, struct history *, struct error *),
                  struct error *error)
{
    struct history *history = history_new();
    bool ok = read_all(&invocation->options->operands, history, error) &&
              command(invocation, history, error);
    history_free(history);
    return ok;
}
