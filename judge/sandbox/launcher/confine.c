/* Starts the run's first process, which gives up its privileges step by step and executes the command. */
#include "launcher.h"
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

/* Spelled out, so that older headers will do. The numbers are the same on x86-64 and aarch64. */
enum { CALL_CREATE_RULESET = 444, CALL_ADD_RULE = 445, CALL_RESTRICT_SELF = 446, RULE_PATH_BENEATH = 1 };
enum { FS_EXECUTE = 1, FS_WRITE = 2, FS_READ = 4, FS_LIST = 8, FS_MAKE_DEVICE = 1 << 6 | 1 << 11 };
enum { FS_READING = FS_EXECUTE | FS_READ | FS_LIST };
enum { FS_ABI_1 = (1 << 13) - 1, FS_REFER = 1 << 13, FS_TRUNCATE = 1 << 14, SCOPE_SOCKETS_AND_SIGNALS = 3 };
enum { FILTER_SPEC_ALLOW = 4, FILTER_NEW_LISTENER = 8, RETURN_NOTIFY = 0x7fc00000 };

enum { SPARE_PROCESSES = 1024 };

/* The first process shares the keeper's memory until it executes, and leaves its failure here. */
static const char *failed_step;
static int failed_errno;
#define STEP(call, what) ((call) < 0 ? (failed_step = (what), failed_errno = errno, _exit(127)) : (void)0)

static uint64_t handled_access(void) {
    return FS_ABI_1 | (jail.landlock_abi >= 2 ? FS_REFER : 0) | (jail.landlock_abi >= 3 ? FS_TRUNCATE : 0);
}

static int allow(int fd, uint64_t access) {
    struct __attribute__((packed)) {
        uint64_t access;
        int32_t fd;
    } rule = {access & handled_access(), fd};
    int result = syscall(CALL_ADD_RULE, run.ruleset, RULE_PATH_BENEATH, &rule, 0);
    if (result == 0 || errno != EINVAL) return result;
    rule.access &= ~(uint64_t)FS_LIST; /* it is a file */
    return syscall(CALL_ADD_RULE, run.ruleset, RULE_PATH_BENEATH, &rule, 0);
}

/* The descriptor stays open: a rule on a folder of /proc lasts only while something holds that folder. */
static int allow_path(const char *path, uint64_t access) {
    return allow(open(path, O_PATH | O_CLOEXEC), access);
}

void prepare_ruleset(int folder) {
    const uint64_t anything = ~(uint64_t)FS_MAKE_DEVICE;
    uint64_t handled[3] = {handled_access(), 0, jail.landlock_abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0};
    CHECK(run.ruleset = syscall(CALL_CREATE_RULESET, handled, sizeof handled, 0), "cannot use Landlock");
    if (jail.full) { /* the mounts decide; this guards what a descriptor from outside leads to */
        if (allow_path("/", FS_READING) || allow_path("/dev/null", FS_WRITE) || allow_path("/tmp", anything))
            fail("cannot add a Landlock rule");
        return;
    }
    for (struct view_step *step = jail.view; step < jail.view + jail.view_steps; step++) {
        uint64_t access = step->kind == DEVICE ? FS_READ | FS_WRITE
                          : step->kind == LIST ? FS_LIST
                                               : FS_READING;
        CHECK(allow(step->fd, access), "cannot add a Landlock rule for %s", step->path);
    }
    CHECK(allow(folder, anything), "cannot add a Landlock rule for %s", run.folder_path);
}

void allow_fifo(int fd) { CHECK(allow(fd, FS_READ | FS_WRITE), "cannot add a Landlock rule for a pipe"); }

static void restrict_files(void) {
    if (!jail.full) STEP(allow_path(jail.forking ? "/proc" : "/proc/self", FS_READING), "read /proc");
    if (run.shares_stdin) STEP(allow(run.streams[0], FS_READ), "read its input");
    STEP(syscall(CALL_RESTRICT_SELF, run.ruleset, 0), "use Landlock");
}

/* Raw calls: the C library's would try to change the keeper too. */
static void drop_privileges(bool own_namespace) {
    if (jail.drops_id) {
        syscall(SYS_setgroups, 0, NULL); /* an enclosing namespace may have fixed the groups */
        STEP(syscall(SYS_setresgid, RUN_ID, RUN_ID, RUN_ID), "change its group");
        STEP(syscall(SYS_setresuid, RUN_ID, RUN_ID, RUN_ID), "change its user");
    }
    /* In a user namespace of its own, the run's threads are counted apart from those of other runs. */
    if (own_namespace) STEP(unshare(CLONE_NEWUSER), "create its user namespace");
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {{0}};
    STEP(syscall(SYS_capset, &header, none), "drop its capabilities"); /* no_new_privs keeps them dropped */
}

static void limit(int resource, rlim_t value) {
    struct rlimit bounds;
    STEP(getrlimit(resource, &bounds), "read its limits");
    bounds.rlim_cur = MIN(value, bounds.rlim_max);
    /* Many solutions ask for an unlimited stack and fail if refused. What they use of it counts as memory. */
    if (resource != RLIMIT_STACK) bounds.rlim_max = bounds.rlim_cur;
    STEP(setrlimit(resource, &bounds), "set its limits");
}

static struct sysinfo limit_stack(void) {
    struct sysinfo machine;
    STEP(sysinfo(&machine), "read the machine's size");
    /* The C library gives each thread a stack this large, which the kernel refuses if it exceeds the RAM. */
    limit(RLIMIT_STACK,
          MIN((uint64_t)run.limits.memory_bytes, (uint64_t)machine.totalram * machine.mem_unit / 2));
    return machine;
}

/* Most are a little over the run's limits, so that the keeper can see which one was passed. */
static void limit_resources(void) {
    struct sysinfo machine = limit_stack();
    limit(RLIMIT_FSIZE, run.limits.output_bytes + 1);
    limit(RLIMIT_CPU, 2 * (run.limits.cpu_ns / 1000000000) + 4); /* the kernel's count can be far ahead */
    bool counted_apart = jail.full && kernel_at_least(5, 14);
    limit(RLIMIT_NPROC, run.limits.threads + (counted_apart ? 1 : machine.procs + SPARE_PROCESSES));
    limit(RLIMIT_NOFILE, jail.forking ? 1024 : 128); /* the buffers of pipes are memory that nothing counts */
    limit(RLIMIT_SIGPENDING, 1024 + (counted_apart ? 0 : machine.procs));
    limit(RLIMIT_NICE, 0);
    limit(RLIMIT_RTPRIO, 0);
    limit(RLIMIT_CORE, 1); /* unlike 0, this also stops a dump that would be piped to a crash reporter */
}

/* Without SPEC_ALLOW, kernels before 5.16 slow down every filtered process. */
static int load_filter(const struct sock_fprog *filter, unsigned flags) {
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | FILTER_SPEC_ALLOW, filter);
}

/* Loading a filter takes time by its length, so all that a keeper does not need is denied once, here. */
void load_shared_filter(void) {
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot set no_new_privs");
    CHECK(load_filter(&jail.shared_filter, 0), "cannot load a seccomp filter");
}

static void filter_calls(void) {
    errno = ENOSYS;
    if (kernel_at_least(5, 5)) run.listener = load_filter(&jail.run_filter, FILTER_NEW_LISTENER);
    if (run.listener >= 0) return;
    /* An old kernel, or a container that has the one listener allowed. Level full listens only to learn of
     * large allocations, and can do without; level landlock relies on it. */
    if (!jail.full) STEP(-1, "listen to its system calls");
    for (struct sock_filter *at = jail.run_filter.filter; at < jail.run_filter.filter + jail.run_filter.len;
         at++)
        if (at->code == (BPF_RET | BPF_K) && at->k == RETURN_NOTIFY) at->k = SECCOMP_RET_ALLOW;
    STEP(load_filter(&jail.run_filter, 0), "load its seccomp filter");
}

static void leave_keeper(const char *folder, bool own_namespace) {
    STEP(setsid(), "start its session");
    STEP(chdir(folder), "enter its folder");
    drop_privileges(own_namespace);
    STEP(prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "tie itself to its keeper");
}

static void unblock_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* A parent finds the same files as a cold run does while it starts. Its copies confine themselves further. */
void confine_parent(void) {
    leave_keeper("/", false);
    if (!jail.full) {
        prepare_ruleset(open(jail.temporary_folder, O_PATH));
        STEP(allow(keeper.proc, FS_READING), "read /proc");
        STEP(allow(jail.library, FS_READING), "read its library");
        STEP(syscall(CALL_RESTRICT_SELF, run.ruleset, 0), "use Landlock");
    }
    limit_stack(); /* a program's memory is laid out by the limit at its start */
    unblock_signals();
}

/* The same for a cold run and for a parent's copy. */
void confine_run(void) {
    leave_keeper(run.start_in, jail.full);
    if (jail.landlock_abi) restrict_files();
    filter_calls();
    for (int fd = 0; fd < 3; fd++) STEP(dup2(run.streams[fd], fd), "take its standard streams");
    limit_resources();
    unblock_signals();
}

static int become_run(void *unused) {
    (void)unused;
    confine_run();
    execve(run.argv[0], run.argv, run.env);
    failed_errno = errno;
    _exit(127);
}

void start_run(void) { /* a failure ends the keeper, so failed_step and failed_errno are never cleared */
    static char stack[64 << 10] __attribute__((aligned(16)));
    run.pid = clone(become_run, stack + sizeof stack, CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, NULL);
    CHECK(run.pid, "cannot start a process");
    /* It shared the keeper's descriptors too, so as to leave its listener here. */
    for (int fd = 0; fd < 3; fd++) CHECK(dup2(keeper.log, fd), "cannot take back the standard streams");
    errno = failed_errno;
    if (failed_step) fail("the run cannot %s", failed_step);
    if (failed_errno) fail("cannot execute %s", run.argv[0]);
}
