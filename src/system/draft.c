/* A draft is named .nqueens-draft-TARGET-HOST-PID-SERIAL, the first two as checksums, and its
 * writer holds a lock on it. */
#include "system/draft.h"

#include "base/memory.h"
#include "system/checksum.h"
#include "system/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

enum { UNTOUCHED_SECONDS = 600 };

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* With its final slash. */
static struct text folder_of(const char *path)
{
    struct text folder = {0};
    text_add(&folder, path, (size_t)(base_name(path) - path));
    if (!folder.length)
        text_puts(&folder, "./");
    return folder;
}

static void add_checksum(struct text *name, const char *part)
{
    text_printf(name, "%08" PRIx32 "-", checksum_of(0, part, strlen(part)));
}

/* Adds a draft's name up to the PID, and returns the text's length before the HOST. */
static size_t add_prefix(struct text *name, const char *target)
{
    text_puts(name, ".nqueens-draft-");
    add_checksum(name, base_name(target));
    size_t before_host = name->length;
    struct utsname system = {0};
    uname(&system);
    add_checksum(name, system.nodename);
    return before_host;
}

bool draft_may_replace(const char *target)
{
    struct stat file, folder;
    if (stat(target, &file) != 0)
        return errno == ENOENT;
    struct text path = folder_of(target);
    bool sticky = stat(path.data, &folder) == 0 && folder.st_mode & S_ISVTX;
    text_free(&path);
    uid_t user = geteuid();
    errno = EPERM;
    return !(sticky && user != 0 && user != file.st_uid && user != folder.st_uid) &&
           access(target, W_OK) == 0;
}

/* A cluster's file system may have no locks, or none that another host sees. Then only a long time
 * without a write shows that the writer has died. */
static bool is_abandoned(int fd, bool of_this_host)
{
    bool locked_now = fcntl(fd, F_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0;
    if (!locked_now && (errno == EAGAIN || errno == EACCES))
        return false;
    struct stat draft;
    return (locked_now && of_this_host) ||
           (fstat(fd, &draft) == 0 && time(NULL) - draft.st_mtime > UNTOUCHED_SECONDS);
}

void draft_remove_abandoned(const char *target)
{
    struct text path = folder_of(target), prefix = {0};
    size_t before_host = add_prefix(&prefix, target);
    DIR *folder = opendir(path.data);
    for (const struct dirent *file; folder && (file = readdir(folder));) {
        if (strncmp(file->d_name, prefix.data, before_host) != 0)
            continue;
        int fd = openat(dirfd(folder), file->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        if (fd < 0)
            continue;
        if (is_abandoned(fd, strncmp(file->d_name, prefix.data, prefix.length) == 0))
            unlinkat(dirfd(folder), file->d_name, 0);
        close(fd);
    }
    if (folder)
        closedir(folder);
    text_free(&prefix);
    text_free(&path);
}

/* Returns -1 with EEXIST if another name may do. */
static int create_and_lock(const char *name, mode_t mode)
{
    int fd = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (fd < 0)
        return -1;
    fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    /* Until it was locked, another run could take it for abandoned. */
    if (access(name, F_OK) == 0 || errno != ENOENT)
        return fd;
    close(fd);
    errno = EEXIST;
    return -1;
}

/* Gives the draft the target's access list if `may_copy`, and in no case the folder's default one.
 * True if that settles the draft's mode: it is then the target's, or still for the owner alone. */
static bool copy_access_list(int fd, const char *target, bool may_copy)
{
#ifdef __linux__
    static const char posix[] = "system.posix_acl_access";
    static const char *const kinds[] = {posix, "system.nfs4_acl"};
    char list[XATTR_SIZE_MAX];
    for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
        ssize_t size = getxattr(target, kinds[i], list, sizeof list);
        if (size >= 0 && may_copy)
            fsetxattr(fd, kinds[i], list, (size_t)size, 0);
        if (size >= 0 || (errno != ENODATA && errno != ENOTSUP))
            return true;
    }
    return fremovexattr(fd, posix) != 0 && errno != ENODATA && errno != ENOTSUP;
#else
    (void)fd, (void)target, (void)may_copy;
    return false;
#endif
}

/* No one may gain access by a replacement. Only root can give a file away, and only a member can
 * give it to a group. With another group, anyone may have moved between group and others. */
static void copy_permissions(int fd, const char *target, const struct stat *old)
{
    bool same_group =
        fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & 0777, shared = mode & mode >> 3 & 07;
    if (!copy_access_list(fd, target, same_group))
        fchmod(fd, same_group ? mode : (mode & 0700) | shared << 3 | shared);
}

int draft_create(const char *target, char **name)
{
    struct stat old;
    bool replaces = stat(target, &old) == 0;
    struct text path = folder_of(target);
    add_prefix(&path, target);
    size_t prefix_length = path.length;
    int fd, serial = 0;
    do {
        path.length = prefix_length;
        text_printf(&path, "%ld-%d", (long)getpid(), serial++);
        /* For a new file, the system applies the umask or else the folder's default ACL. */
        fd = create_and_lock(path.data, replaces ? 0600 : 0666);
    } while (fd < 0 && errno == EEXIST);
    if (fd < 0)
        text_free(&path);
    else if (replaces)
        copy_permissions(fd, target, &old);
    *name = path.data;
    return fd;
}

bool draft_sync_folder(const char *target)
{
    struct text path = folder_of(target);
    int fd = open(path.data, O_RDONLY);
    text_free(&path);
    if (fd < 0)
        return errno == EACCES; /* a folder that may be written but not read */
    bool synced = fsync(fd) == 0 || errno == EINVAL || errno == ENOTSUP;
    close(fd);
    return synced;
}
