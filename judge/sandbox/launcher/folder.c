/* The working folder: in the run's tmpfs at level full, and on the machine's disk at level landlock. */
#include "launcher.h"
#include <dirent.h>
#include <sys/statfs.h>

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

/* A folder deeper or fuller than this cannot be measured at every sample, so it counts as too big. */
enum { MAX_DEPTH = 64, MAX_ENTRIES = 32768 };

enum { NEARLY_FULL_BYTES = 16 << 20 };

static bool is_dots(const char *name) { return !strcmp(name, ".") || !strcmp(name, ".."); }

static void give_to_run(const char *name) {
    if (jail.drops_id) CHECK(fchownat(run.folder, name, RUN_ID, RUN_ID, 0), "cannot hand over %s", name);
}

void create_folder(void) {
    char *path = run.folder_path;
    snprintf(path, PATH_MAX, jail.full ? "%s/.judge" : "%s/judge-run-XXXXXX",
             jail.full ? "/tmp" : jail.temporary_folder);
    if (jail.full ? mkdir(path, 0755) : !mkdtemp(path)) fail("cannot create the working folder %s", path);
    CHECK(run.folder = open(path, FOLDER_FLAGS), "cannot open %s", path);
    CHECK(fchdir(run.folder), "cannot enter %s", path);
    give_to_run(".");
}

/* The run cannot undo this, since only compilers may change modes. */
static void make_read_only(int parent, const char *name) {
    struct stat status;
    CHECK(fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW), "cannot find %s", name);
    if (S_ISLNK(status.st_mode)) return;
    CHECK(fchmodat(parent, name, status.st_mode & 0555, 0), "cannot make %s read-only", name);
    if (!S_ISDIR(status.st_mode)) return;
    DIR *folder = fdopendir(openat(parent, name, FOLDER_FLAGS));
    if (!folder) fail("cannot read the folder %s", name);
    for (struct dirent *entry; (entry = readdir(folder));)
        if (!is_dots(entry->d_name)) make_read_only(dirfd(folder), entry->d_name);
    closedir(folder);
}

/* The pipe lies outside the run's view, so the run reaches it through a descriptor that it inherits. */
static void link_fifo(int fd, const char *name) {
    char target[32];
    snprintf(target, sizeof target, "/proc/self/fd/%d", fd);
    CHECK(fcntl(fd, F_SETFD, 0), "cannot hand over %s", name);
    CHECK(symlinkat(target, run.folder, name), "cannot link %s", name);
    if (jail.landlock_abi) allow_fifo(fd);
}

/* Each entry is a message: 'd' (folder), 'f' (file), 'x' (executable) or 'p' (named pipe), then its name. */
void fill_folder(void) {
    for (int64_t i = 0; i < run.limits.entries; i++) {
        char entry[PATH_MAX] = "", *name = entry + 1;
        int fds[MAX_FDS];
        if (receive(run.channel, entry, sizeof entry - 1, fds) <= 0) fail("cannot receive the run's files");
        if (entry[0] == 'p') {
            link_fifo(fds[0], name);
            continue;
        }
        if (entry[0] == 'd') CHECK(mkdirat(run.folder, name, 0755), "cannot create the folder %s", name);
        else {
            int copy = openat(run.folder, name, O_WRONLY | O_CREAT | O_EXCL, entry[0] == 'x' ? 0755 : 0644);
            if (copy < 0 || copy_bytes(fds[0], copy) < 0 || close(copy))
                fail("cannot copy %s into %s", name, run.folder_path);
            close(fds[0]);
        }
        give_to_run(name);
    }
    if (run.limits.flags & READ_ONLY) make_read_only(run.folder, ".");
    if (run.limits.entries) run.given = measure_folder(true);
}

/* Adds up a folder that the run may be changing. False if it cannot be measured. */
static bool add_up(int parent, const char *name, int depth, int64_t *entries_left,
                   struct folder_usage *usage) {
    int fd = openat(parent, name, FOLDER_FLAGS);
    if (fd < 0) return errno != EACCES;
    DIR *folder = fdopendir(fd);
    if (!folder) fail("cannot read the working folder");
    bool measurable = depth <= MAX_DEPTH;
    for (struct dirent *entry; measurable && (entry = readdir(folder));) {
        struct stat status;
        if (is_dots(entry->d_name)) continue;
        if (fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW)) measurable = errno != EACCES;
        else if (--*entries_left < 0) measurable = false;
        else if (S_ISDIR(status.st_mode))
            measurable = add_up(fd, entry->d_name, depth + 1, entries_left, usage);
        else {
            usage->bytes += status.st_blocks * 512;
            usage->oversize_files += status.st_size > run.limits.output_bytes;
        }
    }
    closedir(folder);
    return measurable;
}

struct folder_usage measure_folder(bool find_oversize) {
    struct folder_usage usage = {0};
    int64_t entries_left = run.limits.entries + MAX_ENTRIES;
    struct statfs tmpfs = {0};
    if (jail.full) CHECK(fstatfs(run.folder, &tmpfs), "cannot measure the working folder");
    int64_t tmpfs_bytes = (tmpfs.f_blocks - tmpfs.f_bfree) * tmpfs.f_bsize;
    if (!jail.full || find_oversize || tmpfs_bytes > run.given.bytes + run.limits.output_bytes)
        if (!add_up(run.folder, ".", 0, &entries_left, &usage))
            usage.bytes = run.given.bytes + run.limits.memory_bytes + 1;
    if (jail.full) usage.bytes = tmpfs_bytes;
    return usage;
}

/* A full disk is the machine's fault. A nearly full one counts too, as a failing run may free space. */
void require_disk_space(bool wrote_files) {
    struct statfs disk;
    if (jail.full || fstatfs(run.folder, &disk) || !disk.f_blocks) return;
    uint64_t free_bytes = disk.f_files && !disk.f_ffree ? 0 : disk.f_bavail * disk.f_bsize;
    errno = ENOSPC;
    if (run.report.wait_status ? free_bytes < NEARLY_FULL_BYTES : wrote_files && !free_bytes)
        fail("the run could not write in %s", jail.temporary_folder);
}

/* Empties the current folder, or enters its first subfolder that is not empty and returns true. */
static bool empty_or_descend(void) {
    DIR *folder = opendir(".");
    bool descended = false;
    for (struct dirent *entry; folder && !descended && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (is_dots(name) || !unlink(name) || !rmdir(name) || errno != ENOTEMPTY) continue;
        descended = !chmod(name, 0700) && !chdir(name);
    }
    if (folder) closedir(folder);
    return descended;
}

/* Called once no process of the run is left. Holds one descriptor, however deep the folders go. */
void remove_folder(void) {
    if (jail.full || run.folder < 0 || !rmdir(run.folder_path)) return;
    if (chmod(run.folder_path, 0700) || fchdir(run.folder)) return;
    long depth = 0, steps_left = 1 << 22; /* in case something cannot be removed */
    while (depth >= 0 && steps_left--) {
        if (empty_or_descend()) depth++;
        else if (depth-- && chdir("..")) return;
    }
    rmdir(run.folder_path);
}
