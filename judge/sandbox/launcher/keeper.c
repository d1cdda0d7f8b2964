/* A keeper's life: wait for a request, start the run, watch it, report, and start afresh. */
#include "launcher.h"
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>

enum { SAMPLE_NS = 10000000, IDLE_SAMPLE_NS = 100000000, SAMPLES_PER_STARVATION = 8 };

static char **split_strings(char **next, const char *end, int64_t count, size_t spare) {
    char **strings = calloc(count + spare + 1, sizeof *strings);
    if (!strings) fail("out of memory");
    for (int64_t i = 0; i < count; i++, *next += strlen(*next) + 1) {
        if (*next >= end) fail("damaged request");
        strings[i] = *next;
    }
    return strings;
}

static void become_busy(void) {
    is_free[keeper.slot] = false;
    for (int slot = 0; slot < MAX_KEEPERS; slot++)
        if (is_free[slot]) return;
    eventfd_write(keeper.doorbell, 1);
}

static void take_request(void) {
    static char message[MAX_REQUEST_BYTES + 1];
    int fds[MAX_FDS];
    ssize_t length;
    while ((length = receive(keeper.control, message, MAX_REQUEST_BYTES, fds)) < 0 &&
           (errno == EAGAIN || errno == EINTR))
        if (errno == EAGAIN) end_parents(); /* it has been idle for longer than they may live */
    if (length == 0) {
        remove_folder();
        _exit(0);
    }
    if (length < (ssize_t)sizeof run.limits) fail("cannot receive a request");
    run.channel = fds[0];
    run.streams[0] = fds[1];
    run.streams[1] = fds[2];
    become_busy();

    memcpy(&run.limits, message, sizeof run.limits);
    run.stderr_copy = fds[run.limits.flags & CAPTURE_STDOUT ? 2 : 3];
    char *next = message + sizeof run.limits;
    run.argv = split_strings(&next, message + length, run.limits.argc, 0);
    run.env = split_strings(&next, message + length, run.limits.envc, 4); /* a parent adds two more */
    run.start_in = next;
    run.modules = next + strlen(next) + 1;
}

static void default_to_folder(const char *prefix, char storage[PATH_MAX + 8]) {
    char **entry = run.env;
    for (; *entry; entry++)
        if (!strncmp(*entry, prefix, strlen(prefix))) return;
    snprintf(*entry = storage, PATH_MAX + 8, "%s%s", prefix, run.folder_path);
}

/* Reaps whatever has ended, except the first process: unreaped, it keeps the group's id from being reused. */
static bool first_process_ended(void) {
    struct signalfd_siginfo signal_info;
    CHECK(read(keeper.child_signals, &signal_info, sizeof signal_info), "cannot read a signal");
    for (;;) {
        siginfo_t child = {0};
        if (waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) || !child.si_pid) return false;
        if (run.report.wall_ns > SAMPLE_NS && !is_parent(child.si_pid)) sample_starvation(child.si_pid);
        if (child.si_pid == run.pid) return true;
        reap(child.si_pid);
    }
}

/* The judge asks whether the run is waiting ('w'), or what it has used ('u'), by sending a pipe for the
 * answer. Anything else kills it. */
static bool answer_judge(struct pollfd *run_events, size_t count) {
    char question;
    int fds[MAX_FDS];
    if (receive(run.channel, &question, 1, fds) != 1 || (question != 'w' && question != 'u')) return false;
    bool answered;
    if (question == 'u') {
        sample_run(true);
        int64_t usage[] = {exact_cpu_ns(), run.report.starved_ns, run.report.memory_bytes};
        answered = write(fds[0], usage, sizeof usage) == sizeof usage;
    } else {
        bool waiting = run_is_waiting() && poll(run_events, count, 0) == 0; /* not waiting for this keeper */
        answered = write(fds[0], waiting ? "y" : "n", 1) == 1;
    }
    close(fds[0]);
    return answered || errno == EPIPE;
}

/* Returns when the run has ended or must be stopped. */
static enum stop watch(int64_t started) {
    enum { CHILD, STDERR, LISTENER, CHANNEL, LIFELINE };
    struct pollfd events[] = {{keeper.child_signals, POLLIN, 0},
                              {run.stderr_reader, POLLIN, 0},
                              {run.listener, POLLIN, 0},
                              {run.channel, POLLIN, 0},
                              {keeper.lifeline, POLLIN, 0}};
    int64_t busy_ns = 0, due_ns = MIN(SAMPLE_NS, run.limits.wall_ns + 1);
    for (unsigned samples = 0;;) {
        int64_t left_ns = due_ns - (now_ns() - started); /* MAX would read the clock twice */
        int64_t wait_ns = MAX(left_ns, 0);
        struct timespec timeout = {wait_ns / 1000000000, wait_ns % 1000000000};
        CHECK(ppoll(events, LENGTH(events), &timeout, NULL), "cannot watch the run");
        run.report.wall_ns = now_ns() - started;
        if (events[CHILD].revents && first_process_ended()) return STOP_NONE;
        if (events[CHANNEL].revents && !answer_judge(events, CHANNEL)) return STOP_CANCELLED;
        errno = 0;
        if (events[LIFELINE].revents) fail("the launcher died during the run");
        if (events[STDERR].revents) read_stderr();
        if (events[LISTENER].revents & POLLIN) answer_notification();
        else if (events[LISTENER].revents) events[LISTENER].fd = -1;
        if (run.report.wall_ns < due_ns) continue;
        int64_t earlier_cpu_ns = run.report.cpu_ns;
        enum stop stop = sample_run(++samples % SAMPLES_PER_STARVATION == 0);
        if (stop) return stop;
        if (run.report.cpu_ns > earlier_cpu_ns) busy_ns = run.report.wall_ns;
        int64_t pause_ns = run.report.wall_ns - busy_ns > 10 * IDLE_SAMPLE_NS ? IDLE_SAMPLE_NS : SAMPLE_NS;
        due_ns = now_ns() - started + pause_ns;
        due_ns = MIN(due_ns, run.limits.wall_ns + 1);
    }
}

/* Level full: whether no process or thread was started after the run's first. Ids that wrap around begin
 * at 300, so they never come back to its id. */
static bool ran_alone(void) {
    char last[32];
    return run.pid < 300 && read_text(keeper.proc, "sys/kernel/ns_last_pid", last, sizeof last) &&
           atoi(last) == run.pid;
}

static void kill_and_reap(pid_t processes) {
    kill(processes, SIGKILL);
    while (reap(processes) > 0) {}
}

/* Kills all of the run's processes with one signal, so that none escapes by forking. Only a forking run at
 * level full can leave its process group. Then the whole PID namespace is killed, parents included. */
void end_processes(void) {
    if (run.pid <= 0) return;
    bool may_leave_group = jail.full && jail.forking;
    if (!may_leave_group || (jail.has_parents && ran_alone())) kill_and_reap(-run.pid);
    if (may_leave_group && !(jail.has_parents && ran_alone())) kill_and_reap(-1);
    run.pid = 0;
}

/* All that can be done before the request is known. */
static void prepare_run(void) {
    if (jail.full) mount_tmp();
    create_folder();
    prepare_streams();
    if (jail.landlock_abi) prepare_ruleset(run.folder);
}

static void carry_out_run(void) {
    static char home[PATH_MAX + 8], temporary[PATH_MAX + 8];
    if (!jail.full && access(run.folder_path, F_OK)) prepare_run(); /* a cleaner of /tmp took it meanwhile */
    if (jail.full && run.limits.entries) cap_tmp(INT64_C(1) << 50); /* room for whatever it is given */
    fill_folder();
    if (jail.full) cap_tmp(run.given.bytes);
    default_to_folder("HOME=", home);
    default_to_folder("TMPDIR=", temporary);
    choose_streams();
    int64_t started = fork_run();
    if (!started) {
        started = now_ns();
        start_run();
    }
    close(run.streams[0]);
    if (!(run.limits.flags & CAPTURE_STDOUT)) close(run.streams[1]);

    run.report.stop = watch(started);
    run.report.wall_ns += run.start_up_ns;
    end_processes();
    while (read_stderr() > 0) {}
    measure_ended_run();
}

/* Process ids would tell a run how many threads the last one started, so they begin again each time. */
static bool restart_process_ids(void) { return !jail.full || pwrite(keeper.last_pid, "1", 1, 0) == 1; }

static void hand_over_run(bool continuing) {
    /* A tmpfs lasts while the judge holds it. A real folder must be removed, once the judge is done. */
    bool lent = !jail.full && run.limits.flags & KEEP_FILES;
    is_free[keeper.slot] = continuing && !lent; /* before the report, which brings the next request */
    report_run();
    for (char byte; lent && read(run.channel, &byte, 1) > 0;) {}
    remove_folder();
    is_free[keeper.slot] = continuing;
}

void keep_runs(void) {
    if (jail.full) mount_proc();
    else CHECK(prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "cannot become a subreaper");
    CHECK(keeper.proc = open("/proc", O_PATH | O_CLOEXEC), "cannot open /proc");
    /* With the gaps below it filled, every descriptor from this number on belongs to a run. */
    int first_run_fd =
        1 + MAX(MAX(keeper.proc, keeper.child_signals), MAX(keeper.last_pid, keeper.covered_tmp));
    int last_socket = reserve_parent_sockets();
    first_run_fd = MAX(first_run_fd, last_socket + 1);
    for (int fd; (fd = fcntl(keeper.proc, F_DUPFD_CLOEXEC, 0)) >= 0 && fd < first_run_fd;) {}

    for (bool continuing = true; continuing;) {
        prepare_run();
        take_request();
        carry_out_run();
        continuing = restart_process_ids();
        hand_over_run(continuing);
        free(run.argv);
        free(run.env);
        run = NO_RUN;
        close_from(first_run_fd);
        if (jail.full) unmount_tmp();
    }
    _exit(0);
}
