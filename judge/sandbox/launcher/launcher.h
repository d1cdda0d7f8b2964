/* The launcher starts confined runs and measures them. Python decides the policy; this code applies it.
 *
 *   judge --control socket--> launcher        builds the jail once, and sees that a keeper is always free
 *                               `- keeper     takes a request, watches the run, reports, and starts afresh
 *                                    `- run   confines itself, then executes the command
 *
 * A keeper has one run at a time. At level full it is process 1 of its own PID, mount and IPC namespaces;
 * at level landlock it is a subreaper. Each run has its own socket to the judge (its channel), and is
 * killed when that closes. A Python run may instead be forked from a started interpreter: see parents.c. */
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* What the judge and a keeper say to each other; protocol.py has the other half. */

enum { MAX_REQUEST_BYTES = 128 << 10, MAX_FDS = 4, STDERR_END_BYTES = 32 << 10 };
enum {
    COPY_STDIN = 1,
    CAPTURE_STDOUT = 2,
    KEEP_FILES = 4,
    STDIN_HAS_PATH = 8,
    OUTPUT_IS_TOTAL = 16,
    READ_ONLY = 32,
    MAY_FORK = 64
};
enum stop {
    STOP_NONE,
    STOP_CPU,
    STOP_WALL,
    STOP_MEMORY,
    STOP_OUTPUT,
    STOP_THREADS,
    STOP_CANCELLED,
    STOP_ERROR
};

/* Followed by argv, the environment, the folder to start in, and the modules to preload. Carries the channel,
 * stdin, stdout unless it is captured, and perhaps a descriptor that gets a copy of stderr. */
struct request {
    int64_t cpu_ns, wall_ns, memory_bytes, output_bytes, threads, flags, argc, envc, entries;
};

/* Followed by stderr or, for STOP_ERROR, the cause. Carries the captured stdout and the kept folder. */
struct report {
    int64_t stop, wait_status, cpu_ns, wall_ns, starved_ns, memory_bytes;
    int64_t sent_kill; /* whether the run itself sent SIGKILL to any process */
    int64_t was_forked;
};

/* What a keeper and a parent agree on. */

#define NO_SCRIPT "/dev/null"
#define MODULES_VARIABLE "JUDGE_PRELOAD"
enum { PARENT_FD = 3, LIBRARY_FD = 4, MAX_RUN_FILTER = 256 };

/* For a parent's copy. Carries the three streams and the Landlock ruleset. */
struct orders {
    struct request limits;
    bool full, forking, shares_stdin;
    int landlock_abi, filter_length, argv_bytes;
    struct sock_filter filter[MAX_RUN_FILTER];
    char folder_path[PATH_MAX], start_in[PATH_MAX], argv[PATH_MAX];
};

/* One step of building a run's view of the file system; view.py says what each kind means. */
struct view_step {
    enum { SHOW = 'r', DEVICE = 'w', LIST = 'd', HIDE = 'h', LINK = 'l' } kind;
    const char *path, *source;
    int fd; /* level landlock: the source, opened once */
};

/* The same for every run of one launcher. */
extern struct jail {
    bool full, forking, compiler;
    bool drops_id; /* whether runs become RUN_ID, or keep the judge's id */
    bool has_parents;
    int library; /* what makes an interpreter a parent, or -1 */
    int landlock_abi;
    const char *temporary_folder;
    struct view_step *view;
    size_t view_steps;
    struct sock_fprog shared_filter, run_filter;
} jail;

enum { RUN_ID = 65534 };

struct folder_usage {
    int64_t bytes, oversize_files;
};

extern struct keeper {
    int control, log;  /* moved from 0 and 2, which a starting run takes over for a moment */
    int slot;          /* its place in `is_free` */
    int doorbell;      /* an eventfd that it rings if it was the last free keeper */
    int lifeline;      /* a pipe that closes if the launcher dies */
    int proc;          /* /proc */
    int child_signals; /* a signalfd */
    int last_pid;      /* level full: the namespace's counter of process ids, if it can be set */
    int covered_tmp;   /* level full: the jail's /tmp, beneath the run's */
} keeper;

enum { MAX_KEEPERS = 4096 };
extern _Atomic bool *is_free; /* shared by the launcher and its keepers */

/* The keeper's present run. All of it is cleared before the next. */
extern struct run {
    struct request limits;
    char **argv, **env, *start_in, *modules;
    int channel, listener, ruleset, streams[3];
    int stdin_copy, stdout_capture, stderr_reader, stderr_copy;
    char folder_path[PATH_MAX];
    int folder;
    struct folder_usage given; /* what the folder held before the run */
    pid_t pid;                 /* also its process group */
    int64_t stdin_bytes;
    bool shares_stdin; /* it reads the original file, not a copy */
    bool maps_stdin, allocation_refused;
    uint64_t shared_mapping_bytes, stderr_bytes;
    int64_t start_up_ns; /* the CPU time that its parent took to start */
    int64_t reaped_cpu_ns, reaped_peak_bytes;
    struct report report;
} run;
#define NO_RUN ((struct run){.channel = -1, .listener = -1, .folder = -1})

/* io.c */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define CHECK(call, ...) ((call) < 0 ? fail(__VA_ARGS__) : (void)0)
bool read_text(int folder, const char *path, char *text, size_t size);
bool write_text(int folder, const char *path, const char *text);
int64_t copy_bytes(int from, int to);
ssize_t receive(int socket, void *data, size_t size, int fds[MAX_FDS]);
bool send_message(int socket, struct iovec *parts, size_t part_count, const int *fds, size_t fd_count);
void send_report(const void *text, size_t size, const int *fds, size_t fd_count);
void close_from(int lowest);
bool kernel_at_least(int major, int minor);
int64_t now_ns(void);

/* jail.c */
void build_jail(void);
void mount_proc(void);
void mount_tmp(void);
void cap_tmp(int64_t given_bytes);
void unmount_tmp(void);

/* folder.c */
void create_folder(void);
void fill_folder(void);
struct folder_usage measure_folder(bool find_oversize);
void require_disk_space(bool wrote_files);
void remove_folder(void);

/* streams.c */
void prepare_streams(void);
void choose_streams(void);
ssize_t read_stderr(void);
void report_run(void);

/* confine.c */
void load_shared_filter(void);
void prepare_ruleset(int folder);
void allow_fifo(int fd);
void confine_parent(void);
void confine_run(void);
void start_run(void);

/* parents.c */
int reserve_parent_sockets(void);
int64_t fork_run(void);
void end_parents(void);
bool is_parent(pid_t pid);
bool forget_parent(pid_t pid);

/* notify.c */
void answer_notification(void);
bool image_cannot_fit(void);

/* measure.c */
enum stop sample_run(bool with_starvation);
void sample_starvation(pid_t pid);
bool run_is_waiting(void);
int64_t exact_cpu_ns(void);
pid_t reap(pid_t pid);
void measure_ended_run(void);

/* keeper.c */
_Noreturn void keep_runs(void);
void end_processes(void);
