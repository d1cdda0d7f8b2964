/* Namespaces and mounts: the part shared by every run of a launcher, and each run's own. */
#include "launcher.h"
#include <dirent.h>
#include <mntent.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#define HOST "/.host" /* where the machine's files are while the jail is built */

/* Spelled out, so that older headers will do. The number is the same on x86-64 and aarch64. */
enum { CALL_MOUNT_SETATTR = 442, RECURSIVE = 0x8000, ATTR_READ_ONLY = 1, ATTR_NO_SUID = 2, ATTR_NO_DEV = 4 };
enum { MAX_FILES = 32768 };

/* Maps every id that exists here to itself in the launcher's new namespace, if RUN_ID is among them. */
static bool map_every_id(pid_t launcher, const char *map_name) {
    char path[64], ours[1024], theirs[2048] = "";
    snprintf(path, sizeof path, "/proc/self/%s", map_name);
    if (!read_text(AT_FDCWD, path, ours, sizeof ours)) return false;
    bool has_run_id = false;
    unsigned long first, count;
    int used;
    for (char *line = ours; sscanf(line, "%lu %*u %lu%n", &first, &count, &used) == 2; line += used) {
        has_run_id |= first <= RUN_ID && RUN_ID - first < count;
        size_t length = strlen(theirs);
        snprintf(theirs + length, sizeof theirs - length, "%lu %lu %lu\n", first, first, count);
    }
    snprintf(path, sizeof path, "/proc/%d/%s", launcher, map_name);
    return has_run_id && write_text(AT_FDCWD, path, theirs);
}

static void map_own_id(const char *path, unsigned id) {
    char map[64];
    if (read_text(AT_FDCWD, path, map, sizeof map)) return;
    snprintf(map, sizeof map, "%u %u 1", id, id);
    if (!write_text(AT_FDCWD, path, map)) fail("cannot use a user namespace (%s)", path);
}

/* Root's runs become RUN_ID where it exists. Only a process left outside can map more than one id. */
static void enter_user_namespace(void) {
    uid_t user = geteuid();
    gid_t group = getegid();
    pid_t launcher = getpid(), mapper = -1;
    int entered[2], status;
    CHECK(pipe(entered), "cannot create a pipe");
    if (user == 0) CHECK(mapper = fork(), "cannot start a process");
    if (mapper == 0) {
        char byte;
        close(entered[1]);
        _exit(read(entered[0], &byte, 1) || !map_every_id(launcher, "gid_map") ||
              !map_every_id(launcher, "uid_map"));
    }
    CHECK(unshare(CLONE_NEWUSER), "cannot create a user namespace");
    close(entered[0]);
    close(entered[1]);
    jail.drops_id = mapper > 0 && waitpid(mapper, &status, 0) == mapper && status == 0;
    if (jail.drops_id) return;
    write_text(AT_FDCWD, "/proc/self/setgroups", "deny");
    map_own_id("/proc/self/gid_map", group);
    map_own_id("/proc/self/uid_map", user);
}

/* Makes the folders above `path`, which anyone may pass whatever their modes are outside. */
static void make_parents(const char *path) {
    char parent[PATH_MAX];
    snprintf(parent, sizeof parent, "%s", path);
    for (char *slash = parent; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(parent, 0755);
    }
}

static void bind_path(const char *source, const char *path, unsigned long recursion) {
    struct stat status;
    CHECK(stat(source, &status), "cannot show %s", path);
    if (S_ISDIR(status.st_mode)) mkdir(path, 0755);
    else mknod(path, S_IFREG | 0644, 0);
    CHECK(mount(source, path, NULL, MS_BIND | recursion, NULL), "cannot show %s", path);
}

static int try_read_only(const char *path, unsigned long flags) {
    struct statvfs status; /* flags inherited from outside are locked, and must be repeated */
    if (statvfs(path, &status)) return -1;
    flags |= (status.f_flag & ST_NODEV ? MS_NODEV : 0) | (status.f_flag & ST_NOEXEC ? MS_NOEXEC : 0);
    return mount(NULL, path, NULL, MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | flags, NULL);
}

static void remount_read_only(const char *path, unsigned long flags) {
    CHECK(try_read_only(path, flags), "cannot make %s read-only", path);
}

/* A mount that another one covers, or whose folder cannot be entered, is out of a run's reach too. */
static void remount_nested_read_only(const char *path) {
    static char line[4 * PATH_MAX];
    FILE *mounts = setmntent(HOST "/proc/self/mounts", "re");
    if (!mounts) fail("cannot list the mounts");
    size_t length = strlen(path);
    for (struct mntent entry; getmntent_r(mounts, &entry, line, sizeof line);) {
        if (strncmp(entry.mnt_dir, path, length) || entry.mnt_dir[length] != '/') continue;
        if (try_read_only(entry.mnt_dir, MS_NODEV) && errno != ENOENT && errno != EINVAL && errno != EACCES)
            fail("cannot make %s read-only", entry.mnt_dir);
    }
    endmntent(mounts);
}

static void show(const char *host_path, const char *path, bool device) {
    char source[PATH_MAX + sizeof HOST];
    snprintf(source, sizeof source, HOST "%s", host_path);
    bind_path(source, path, MS_REC);
    uint64_t attributes[4] = {ATTR_READ_ONLY | ATTR_NO_SUID | (device ? 0 : ATTR_NO_DEV)};
    if (!syscall(CALL_MOUNT_SETATTR, AT_FDCWD, path, RECURSIVE, attributes, sizeof attributes)) return;
    /* Before Linux 5.12 there is no such call, and each mount must be made read-only by itself. */
    remount_read_only(path, device ? 0 : MS_NODEV);
    remount_nested_read_only(path);
}

static void hide(const char *path) {
    struct stat status;
    CHECK(stat(path, &status), "cannot hide %s", path);
    if (!S_ISDIR(status.st_mode)) show("/dev/null", path, false); /* nodev: opening it fails */
    else CHECK(mount("tmpfs", path, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755"), "cannot hide %s", path);
}

static void build_mounts(void) {
    CHECK(mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "cannot use a mount namespace");
    CHECK(mount("tmpfs", "/dev", "tmpfs", MS_NOSUID | MS_NODEV, "mode=755"), "cannot mount a tmpfs");
    if (mkdir("/dev" HOST, 0700) || syscall(SYS_pivot_root, "/dev", "/dev" HOST) || chdir("/"))
        fail("cannot change the root folder");
    mkdir("/tmp", 0755);
    /* The kernel mounts a fresh /proc only where a whole one is present. Each keeper covers this one. */
    bind_path(HOST "/proc", "/proc", MS_REC);

    struct view_step *end = jail.view + jail.view_steps;
    for (struct view_step *step = jail.view; step < end; step++) {
        make_parents(step->path);
        if (step->kind == HIDE) hide(step->path);
        else if (step->kind == LINK) CHECK(symlink(step->source, step->path), "cannot link %s", step->path);
        else show(step->source, step->path, step->kind == DEVICE);
    }
    for (struct view_step *step = jail.view; step < end; step++)
        if (step->kind == HIDE) remount_read_only(step->path, MS_NODEV);
    if (umount2(HOST, MNT_DETACH) || rmdir(HOST)) fail("cannot leave the machine's files behind");
    remount_read_only("/", MS_NODEV);
}

void build_jail(void) {
    if (jail.full) {
        enter_user_namespace();
        CHECK(unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWUTS), "cannot create namespaces");
        CHECK(sethostname("judge", 5), "cannot use a UTS namespace");
        build_mounts();
        return;
    }
    CHECK(chdir("/"), "cannot leave the judge's folder");
    for (struct view_step *step = jail.view; step < jail.view + jail.view_steps; step++)
        CHECK(step->fd = open(step->source, O_PATH | O_CLOEXEC), "cannot show %s", step->path);
}

/* Runs cannot see their keeper in it. */
void mount_proc(void) {
    const unsigned long flags = MS_NOSUID | MS_NODEV | MS_NOEXEC;
    CHECK(mount("proc", "/proc", "proc", flags, "hidepid=2"), "cannot mount /proc");
    keeper.last_pid = open("/proc/sys/kernel/ns_last_pid", O_WRONLY | O_CLOEXEC);
    bind_path("/proc", "/proc", 0); /* a mount cannot become read-only while it has a file open for writing */
    remount_read_only("/proc", flags);
    CHECK(keeper.covered_tmp = open("/tmp", O_PATH | O_CLOEXEC), "cannot open /tmp");
}

static char tmp_options[96]; /* the last run's cap, which is likely to be the next one's too */

/* Gives the next run a new tmpfs. What the view shows under /tmp is carried onto it. */
void mount_tmp(void) {
    DIR *covered = fchdir(keeper.covered_tmp) ? NULL : opendir(".");
    if (!covered) fail("cannot read /tmp");
    CHECK(mount("tmpfs", "/tmp", "tmpfs", MS_NOSUID | MS_NODEV, tmp_options), "cannot mount /tmp");
    for (struct dirent *entry; (entry = readdir(covered));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "/tmp/%s", entry->d_name);
        bind_path(entry->d_name, path, MS_REC);
    }
    closedir(covered);
}

void unmount_tmp(void) { CHECK(umount2("/tmp", MNT_DETACH), "cannot unmount /tmp"); }

/* A page more than the limit, so that a run that fills its tmpfs is over its memory limit. */
void cap_tmp(int64_t given_bytes) {
    char options[sizeof tmp_options];
    snprintf(options, sizeof options, "size=%lld,nr_inodes=%lld",
             (long long)(given_bytes + run.limits.memory_bytes + getpagesize()),
             (long long)(run.limits.entries + MAX_FILES));
    if (!strcmp(options, tmp_options)) return;
    strcpy(tmp_options, options);
    CHECK(mount(NULL, "/tmp", NULL, MS_REMOUNT | MS_NOSUID | MS_NODEV, options), "cannot cap /tmp");
}
