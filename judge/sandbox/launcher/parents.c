/* A keeper's parents: Python interpreters that have started, and that fork a run when they are asked to.
 *
 * A parent is given nothing of any run. It forks first, and the copy then gets its orders from the keeper.
 * The copy is the keeper's child, so it is watched and measured like any run. interpreter.c is the other
 * half. If anything fails before the program begins, the run starts cold instead. */
#include "launcher.h"
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { MAX_PARENTS = 6, PATIENCE_S = 10 };
enum { LIFETIME_S = 60 }; /* so that an upgrade of Python is soon noticed, and an idle judge frees them */

static struct parent {
    char recipe[4096]; /* all that its start depended on */
    pid_t pid;         /* 0 if it failed or was killed: its runs start cold until it is due again */
    int socket;
    int64_t started_ns, used_ns, cpu_ns;
} parents[MAX_PARENTS];

static void limit_waits(int socket, int seconds) {
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){seconds, 0}, sizeof(struct timeval));
}

/* Their descriptors must lie below those of a run. Returns the highest. */
int reserve_parent_sockets(void) {
    int highest = 0;
    if (jail.has_parents) limit_waits(keeper.control, LIFETIME_S);
    for (size_t i = 0; jail.has_parents && i < LENGTH(parents); i++)
        CHECK(highest = parents[i].socket = fcntl(keeper.proc, F_DUPFD_CLOEXEC, 0), "too many open files");
    return highest;
}

bool is_parent(pid_t pid) {
    for (struct parent *each = parents; each < parents + MAX_PARENTS; each++)
        if (pid > 0 && each->pid == pid) return true;
    return false;
}

/* For a child that has been reaped. False if it was no parent. */
bool forget_parent(pid_t pid) {
    bool found = is_parent(pid);
    for (struct parent *each = parents; found && each < parents + MAX_PARENTS; each++)
        if (each->pid == pid) each->pid = 0;
    return found;
}

static void kill_child(pid_t pid) {
    if (pid <= 0) return;
    kill(pid, SIGKILL);
    waitpid(pid, NULL, __WALL);
}

static void end_parent(struct parent *parent) {
    kill_child(parent->pid);
    parent->pid = 0;
}

void end_parents(void) {
    for (struct parent *each = parents; each < parents + MAX_PARENTS; each++) end_parent(each);
}

/* Python chooses how to buffer its streams as it starts, so they are of the same kinds as a run's. */
static _Noreturn void become_parent(int socket, int output, int errors) {
    char preload[64], modules[1024], **argv = run.argv, **env = run.env, **end = env;
    snprintf(preload, sizeof preload, "LD_PRELOAD=/proc/self/fd/%d", LIBRARY_FD);
    snprintf(modules, sizeof modules, MODULES_VARIABLE "=%s", run.modules);
    for (; *end; end++) {}
    end[-2] = "HOME=" NO_SCRIPT; /* these two name the present run's folder */
    end[-1] = "TMPDIR=" NO_SCRIPT;
    end[0] = preload;
    end[1] = modules;
    struct request limits = run.limits;
    run = NO_RUN;
    run.limits = limits;
    confine_parent();
    int fds[] = {memfd_create("stdin", 0), output, errors, socket, jail.library};
    for (size_t i = 0; i < LENGTH(fds); i++) fds[i] = fcntl(fds[i], F_DUPFD, (int)LENGTH(fds));
    for (size_t i = 0; i < LENGTH(fds); i++)
        if (dup2(fds[i], i) < 0) _exit(127);
    close_from(LENGTH(fds));
    execve(argv[0], (char *[]){argv[0], argv[1], NO_SCRIPT, NULL}, env);
    _exit(127);
}

static bool is_empty(int fd) {
    int bytes;
    return !ioctl(fd, FIONREAD, &bytes) && !bytes;
}

/* Its descriptors here are closed with the run's. */
static void start_parent(struct parent *parent) {
    int pair[2], errors[2], output = memfd_create("stdout", MFD_CLOEXEC);
    if (output < 0 || pipe2(errors, O_CLOEXEC) || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair))
        return;
    parent->pid = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (parent->pid == 0) become_parent(pair[1], output, errors[1]);
    close(pair[1]);
    limit_waits(pair[0], PATIENCE_S);
    bool ready = read(pair[0], &parent->cpu_ns, sizeof parent->cpu_ns) == sizeof parent->cpu_ns;
    bool silent = lseek(output, 0, SEEK_END) == 0 && is_empty(errors[0]); /* a cold run would print it too */
    if (!ready || !silent || dup3(pair[0], parent->socket, O_CLOEXEC) < 0) end_parent(parent);
}

static struct parent *find_parent(void) {
    char recipe[sizeof parents->recipe];
    size_t length = snprintf(recipe, sizeof recipe, "%lld\n%s\n%s\n%s", (long long)run.limits.memory_bytes,
                             run.argv[0], run.argv[1], run.modules);
    for (int64_t i = 0; i < run.limits.envc && length < sizeof recipe; i++)
        length += snprintf(recipe + length, sizeof recipe - length, "\n%s", run.env[i]);
    if (length >= sizeof recipe) return NULL;
    struct parent *found = parents;
    for (struct parent *each = parents; each < parents + MAX_PARENTS && strcmp(found->recipe, recipe); each++)
        if (!strcmp(each->recipe, recipe) || each->used_ns < found->used_ns) found = each;
    found->used_ns = now_ns();
    if (strcmp(found->recipe, recipe) || found->used_ns - found->started_ns > LIFETIME_S * INT64_C(1000000000)) {
        end_parent(found);
        strcpy(found->recipe, recipe);
        found->started_ns = found->used_ns;
        start_parent(found);
    }
    return found->pid > 0 ? found : NULL;
}

static bool can_fork(void) {
    struct stat input, output;
    if (!(run.limits.flags & MAY_FORK) || jail.library < 0) return false;
    if (run.shares_stdin && !jail.full) return false; /* the parent's Landlock rules do not cover that file */
    if (jail.run_filter.len > MAX_RUN_FILTER || run.env[0] - run.argv[0] > PATH_MAX) return false;
    if (run.limits.argc < 3 || strlen(run.start_in) + strlen(run.folder_path) + 1 >= PATH_MAX) return false;
    return !fstat(run.streams[0], &input) && !fstat(run.streams[1], &output) &&
           input.st_blksize == output.st_blksize; /* it is the size of Python's buffer */
}

/* True once the copy is confined, and is about to begin the program. */
static bool send_orders(int socket) {
    struct orders orders;
    memset(&orders, 0, sizeof orders);
    orders.limits = run.limits;
    orders.full = jail.full;
    orders.forking = jail.forking;
    orders.shares_stdin = run.shares_stdin;
    orders.landlock_abi = jail.landlock_abi;
    orders.filter_length = jail.run_filter.len;
    memcpy(orders.filter, jail.run_filter.filter, jail.run_filter.len * sizeof *orders.filter);
    strcpy(orders.folder_path, run.folder_path);
    strcat(strcat(strcpy(orders.start_in, run.folder_path), "/"), run.start_in);
    memcpy(orders.argv, run.argv[0], orders.argv_bytes = run.env[0] - run.argv[0]);
    int fds[MAX_FDS] = {run.streams[0], run.streams[1], run.streams[2], run.ruleset};
    char byte;
    limit_waits(socket, PATIENCE_S);
    if (!send_message(socket, &(struct iovec){&orders, sizeof orders}, 1, fds, jail.landlock_abi ? 4 : 3) ||
        receive(socket, &byte, 1, fds) != 1)
        return false;
    run.listener = fds[0];
    return true;
}

/* Returns when the run began, or 0 if it has to start cold. */
int64_t fork_run(void) {
    int pair[2];
    struct parent *parent = can_fork() ? find_parent() : NULL;
    if (!parent || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair)) return 0;
    int64_t started = now_ns();
    bool asked = send_message(parent->socket, &(struct iovec){"f", 1}, 1, &pair[1], 1);
    close(pair[1]);
    if (!asked || read(parent->socket, &run.pid, sizeof run.pid) != sizeof run.pid) run.pid = 0;
    if (run.pid > 0 && send_orders(pair[0])) {
        run.report.was_forked = true;
        run.reaped_cpu_ns = run.start_up_ns = parent->cpu_ns; /* as a cold run is charged for it */
        return started;
    }
    close(pair[0]);
    kill_child(run.pid);
    run.pid = 0;
    end_parent(parent);
    return 0;
}
