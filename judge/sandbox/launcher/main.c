/* The launcher itself: reads its settings, builds the jail, and sees that a keeper is always free.
 *
 * Usage: launcher full|landlock solution|forking|compiler LANDLOCK_ABI TEMPORARY_FOLDER LIBRARY
 *                 [KIND PATH SOURCE]...
 * LIBRARY is that of interpreter.c, or is empty if no run is to be forked.
 * Descriptor 0 is the control socket, 1 holds the seccomp filters, and 2 is a log for fatal errors. */
#include "launcher.h"
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

struct jail jail;
struct keeper keeper;
struct run run;

_Atomic bool *is_free;
static pid_t keeper_pids[MAX_KEEPERS]; /* 0 where there is none */

/* Signal settings and stray descriptors of the judge must not reach a run. */
static void forget_judge(void) {
    setsid(); /* to miss the terminal's Ctrl-C, and so live to clean up after the judge */
    const uint64_t default_action[4] = {0}; /* a raw call reaches the C library's own signals too */
    for (int number = 1; number < NSIG; number++) syscall(SYS_rt_sigaction, number, default_action, NULL, 8);
    umask(022);
    write_text(AT_FDCWD, "/proc/self/oom_score_adj", "1000"); /* if the machine runs out, a run goes first */
    close_from(STDERR_FILENO + 1);
    keeper.control = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    keeper.log = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    CHECK(dup2(keeper.log, STDIN_FILENO), "cannot take the judge's descriptors");

    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    setrlimit(RLIMIT_STACK, &limit); /* only a privileged judge may, and only before it enters the jail */

    /* Children are awaited through a signalfd; a write that fails should be an error, not a death. */
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigaddset(&blocked, SIGXFSZ);
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

static struct sock_fprog read_filter(void) {
    struct sock_fprog filter = {0};
    if (read(STDOUT_FILENO, &filter.len, sizeof filter.len) != sizeof filter.len) fail("no seccomp filter");
    ssize_t size = filter.len * sizeof *filter.filter;
    filter.filter = malloc(size);
    if (!filter.filter || read(STDOUT_FILENO, filter.filter, size) != size) fail("damaged seccomp filter");
    return filter;
}

static void read_settings(int argc, char **argv) {
    errno = 0;
    if (argc < 6 || (argc - 6) % 3) fail("this program is started by judge, not by hand");
    jail.full = !strcmp(argv[1], "full");
    jail.forking = strcmp(argv[2], "solution") != 0;
    jail.compiler = !strcmp(argv[2], "compiler");
    jail.landlock_abi = atoi(argv[3]);
    jail.temporary_folder = argv[4];
    jail.has_parents = argv[5][0];
    jail.library = open(argv[5], O_RDONLY | O_CLOEXEC);
    jail.view = calloc(argc, sizeof *jail.view);
    if (!jail.view) fail("out of memory");
    for (int i = 6; i < argc; i += 3)
        jail.view[jail.view_steps++] = (struct view_step){argv[i][0], argv[i + 1], argv[i + 2], -1};
    jail.shared_filter = read_filter();
    jail.run_filter = read_filter();
}

/* At level landlock, the processes of a keeper that was killed become this process's children. They
 * cannot leave their group, whereas keepers stay in the launcher's. */
static void kill_orphans(void) {
    char children[4096], *rest = children;
    if (jail.full || !read_text(AT_FDCWD, "/proc/thread-self/children", children, sizeof children)) return;
    for (pid_t child; (child = strtol(rest, &rest, 10)) > 0 && *rest == ' ';) {
        pid_t group = getpgid(child);
        if (group > 0 && group != getpgrp()) kill(-group, SIGKILL);
    }
}

static bool ensure_free_keeper(int lifeline_end) {
    int vacant = -1;
    for (int slot = 0; slot < MAX_KEEPERS; slot++) {
        if (is_free[slot]) return true;
        if (vacant < 0 && !keeper_pids[slot]) vacant = slot;
    }
    if (vacant < 0) return true;
    is_free[vacant] = true;
    long namespaces = jail.full ? CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWIPC : 0;
    keeper_pids[vacant] = syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0);
    if (keeper_pids[vacant] < 0) dprintf(keeper.log, "cannot start a process: %s\n", strerror(errno));
    if (keeper_pids[vacant]) return keeper_pids[vacant] > 0;
    close(lifeline_end);
    keeper.slot = vacant;
    keep_runs();
}

/* False once a free keeper has exited: either the judge is done, or no keeper can get ready. */
static bool reap_keepers(void) {
    struct signalfd_siginfo signal_info;
    CHECK(read(keeper.child_signals, &signal_info, sizeof signal_info), "cannot read a signal");
    bool serving = true;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (status) kill_orphans();
        for (int slot = 0; slot < MAX_KEEPERS; slot++) {
            if (keeper_pids[slot] != pid) continue;
            if (is_free[slot] && WIFEXITED(status)) serving = false;
            keeper_pids[slot] = 0;
            is_free[slot] = false;
        }
    }
    return serving;
}

/* Closes the channel of each request that no keeper took. The judge then reads the cause from the log. */
static void refuse_requests(void) {
    static char request[MAX_REQUEST_BYTES];
    shutdown(keeper.control, SHUT_RDWR);
    for (int fds[MAX_FDS]; receive(keeper.control, request, sizeof request, fds) > 0;)
        for (size_t i = 0; i < LENGTH(fds); i++) close(fds[i]);
}

int main(int argc, char **argv) {
    run = NO_RUN;
    forget_judge();
    read_settings(argc, argv);
    build_jail();
    load_shared_filter();
    CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "cannot become a subreaper");

    int lifeline[2];
    CHECK(pipe2(lifeline, O_CLOEXEC), "cannot create a pipe");
    keeper.lifeline = lifeline[0];
    CHECK(keeper.doorbell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot create an eventfd");
    is_free =
        mmap(NULL, MAX_KEEPERS * sizeof *is_free, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (is_free == MAP_FAILED) fail("out of memory");
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    CHECK(keeper.child_signals = signalfd(-1, &child_signal, SFD_CLOEXEC), "cannot watch for signals");

    struct pollfd events[] = {{keeper.doorbell, POLLIN, 0}, {keeper.child_signals, POLLIN, 0}};
    do {
        eventfd_read(keeper.doorbell, &(eventfd_t){0});
        if (!ensure_free_keeper(lifeline[1])) break;
        CHECK(poll(events, LENGTH(events), -1), "cannot watch the keepers");
    } while (!events[1].revents || reap_keepers());

    refuse_requests();
    for (int status; wait(&status) > 0;)
        if (status) kill_orphans();
    _exit(0);
}
