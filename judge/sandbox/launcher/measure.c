/* Samples a live run from /proc, to stop it early, and takes the kernel's own totals once it has ended. */
#include "launcher.h"
#include <dirent.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

enum { FORKED_WITHOUT_EXEC = 0x40 }; /* PF_FORKNOEXEC, in the flags of /proc/PID/stat */

struct sample {
    int64_t cpu_ticks, threads, own_bytes, file_bytes, starved_ns, longest_starved_ns;
    bool shares_pages, some_asleep, some_awake;
};

static bool read_proc(pid_t pid, const char *name, char *text, size_t size) {
    char path[320];
    snprintf(path, sizeof path, "%d/%s", pid, name);
    return read_text(keeper.proc, path, text, size);
}

static DIR *list_proc(pid_t pid, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%d/%s", pid, name);
    int fd = openat(keeper.proc, pid ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return fd < 0 ? NULL : fdopendir(fd);
}

/* The next entry that is a number, or -1 after closing the folder. */
static int next_number(DIR *folder) {
    if (!folder) return -1;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9') return atoi(entry->d_name);
    closedir(folder);
    return -1;
}

static int64_t field_bytes(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? atoll(found + strlen(label)) * 1024 : 0;
}

static void visit_processes(void (*visit)(pid_t, struct sample *), struct sample *sample) {
    if (!jail.forking) {
        visit(run.pid, sample);
        return;
    }
    DIR *processes = list_proc(0, "");
    for (pid_t pid; (pid = next_number(processes)) >= 0;)
        if (jail.full ? pid != 1 && !is_parent(pid) : getpgid(pid) == run.pid) visit(pid, sample);
}

/* A process whose first thread has ended shows its memory and files only through its other threads. */
static pid_t live_thread(pid_t pid) {
    DIR *threads = list_proc(pid, "task");
    pid_t live = pid;
    for (pid_t thread; (thread = next_number(threads)) >= 0;)
        if (live == pid) live = thread;
    return live;
}

/* Files that are open but have no name, which a walk of the folder misses. */
static int64_t nameless_bytes(pid_t pid) {
    struct stat folder, file;
    int64_t bytes = 0;
    DIR *fds = fstat(run.folder, &folder) ? NULL : list_proc(pid, "fd");
    for (int fd; (fd = next_number(fds)) >= 0;) {
        char name[16];
        snprintf(name, sizeof name, "%d", fd);
        /* Those that the judge sent over a socket are not the run's, and were never in its folder. */
        char path[PATH_MAX] = "";
        if (fstatat(dirfd(fds), name, &file, 0) || file.st_nlink || file.st_dev != folder.st_dev) continue;
        if (readlinkat(dirfd(fds), name, path, sizeof path - 1) > 0 &&
            !strncmp(path, run.folder_path, strlen(run.folder_path)))
            bytes += file.st_blocks * 512;
    }
    return bytes;
}

static void add_process(pid_t pid, struct sample *sample) {
    char text[8192], state, *fields;
    unsigned flags;
    long long ticks[4], threads;
    if (!read_proc(pid, "stat", text, sizeof text) || !(fields = strrchr(text, ')'))) return;
    if (sscanf(fields, ") %c %*d %*d %*d %*d %*d %u %*u %*u %*u %*u %lld %lld %lld %lld %*d %*d %lld", &state,
               &flags, &ticks[0], &ticks[1], &ticks[2], &ticks[3], &threads) != 7)
        return;
    sample->cpu_ticks += ticks[0] + ticks[1] + ticks[2] + ticks[3];
    sample->threads += threads;
    sample->shares_pages |= pid != run.pid && flags & FORKED_WITHOUT_EXEC;
    if (state == 'Z') pid = live_thread(pid);
    if (!read_proc(pid, "status", text, sizeof text)) return;
    int64_t mapped = field_bytes(text, "\nRssFile:") + field_bytes(text, "\nRssShmem:");
    if (run.maps_stdin) mapped -= MIN(mapped, run.stdin_bytes);
    /* Reading untouched memory builds page tables and nothing else, so they count when they are larger. */
    sample->own_bytes += MAX(field_bytes(text, "\nRssAnon:") + mapped, field_bytes(text, "\nVmPTE:"));
    if (!jail.full) sample->file_bytes += nameless_bytes(pid);
}

/* Forked copies share pages, which this counts once. It is slow, so it is used only when there are some. */
static void add_proportional_share(pid_t pid, struct sample *sample) {
    enum { SAME_MEMORY = 1 }; /* KCMP_VM: a child of vfork is its parent's memory, not a copy */
    char text[8192];
    if (!read_proc(pid, "status", text, sizeof text)) return;
    pid_t parent = field_bytes(text, "\nPPid:") / 1024;
    int64_t bytes = field_bytes(text, "\nVmRSS:"), page_tables = field_bytes(text, "\nVmPTE:");
    if (syscall(SYS_kcmp, pid, parent, SAME_MEMORY, 0, 0) == 0) return;
    if (read_proc(bytes ? pid : live_thread(pid), "smaps_rollup", text, sizeof text))
        bytes = field_bytes(text, "\nPss:");
    sample->own_bytes += MAX(bytes, page_tables);
}

static void add_starvation(pid_t pid, struct sample *sample) {
    DIR *threads = list_proc(pid, "task");
    for (pid_t thread; (thread = next_number(threads)) >= 0;) {
        char text[128];
        long long waited_ns;
        if (!read_proc(thread, "schedstat", text, sizeof text) || sscanf(text, "%*u %lld", &waited_ns) != 1)
            continue;
        sample->starved_ns += waited_ns;
        sample->longest_starved_ns = MAX(sample->longest_starved_ns, waited_ns);
    }
}

static void add_states(pid_t pid, struct sample *sample) {
    DIR *threads = list_proc(pid, "task");
    for (pid_t thread; (thread = next_number(threads)) >= 0;) {
        char text[1024], *name_end = read_proc(thread, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
        char state = name_end ? name_end[2] : 'R';
        if (state == 'S' || state == 'T') sample->some_asleep = true;
        else if (state != 'Z') sample->some_awake = true;
    }
}

bool run_is_waiting(void) {
    struct sample sample = {0};
    /* Look twice: thread B could wake thread A after A was looked at, and fall asleep before its turn. */
    for (int pass = 0; pass < 2; pass++) visit_processes(add_states, &sample);
    return sample.some_asleep && !sample.some_awake;
}

/* Samples count in ticks of 10 ms. The first process's own clock is finer. */
int64_t exact_cpu_ns(void) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(run.pid, &clock) || clock_gettime(clock, &used)) return run.report.cpu_ns;
    return MAX(run.report.cpu_ns, used.tv_sec * INT64_C(1000000000) + used.tv_nsec);
}

/* For a process that has ended but is not yet reaped. */
void sample_starvation(pid_t pid) {
    char text[128];
    long long waited_ns;
    if (read_proc(pid, "schedstat", text, sizeof text) && sscanf(text, "%*u %lld", &waited_ns) == 1)
        run.report.starved_ns = MAX(run.report.starved_ns, waited_ns);
}

/* Waits for a child, named as for wait4. Adds it and the children that it has reaped to the run's totals. */
pid_t reap(pid_t pid) {
    struct rusage usage;
    int status;
    if ((pid = wait4(pid, &status, __WALL, &usage)) < 0 || forget_parent(pid)) return pid;
    if (pid == run.pid) run.report.wait_status = status;
    run.reaped_cpu_ns += (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * INT64_C(1000000000) +
                         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * INT64_C(1000);
    run.reaped_peak_bytes = MAX(run.reaped_peak_bytes, usage.ru_maxrss * INT64_C(1024));
    return pid;
}

/* Updates the report's peak figures, and returns the first limit that the run is over. */
static enum stop record(int64_t used_ns, int64_t resident_bytes, struct folder_usage files) {
    struct report *report = &run.report;
    struct stat output;
    report->cpu_ns = MAX(report->cpu_ns, used_ns);
    report->memory_bytes = MAX(report->memory_bytes, resident_bytes + MAX(files.bytes - run.given.bytes, 0));
    if (report->cpu_ns > run.limits.cpu_ns) return STOP_CPU;
    if (report->wall_ns > run.limits.wall_ns) return STOP_WALL;
    if (report->memory_bytes > run.limits.memory_bytes) return STOP_MEMORY;
    if (files.oversize_files > run.given.oversize_files) return STOP_OUTPUT;
    bool captured = run.limits.flags & CAPTURE_STDOUT && !fstat(run.streams[1], &output);
    int64_t written = captured ? output.st_size : 0;
    if (run.limits.flags & OUTPUT_IS_TOTAL)
        written += run.stderr_bytes + MAX(files.bytes - run.given.bytes, 0);
    return written > run.limits.output_bytes ? STOP_OUTPUT : STOP_NONE;
}

enum stop sample_run(bool with_starvation) {
    struct sample sample = {0};
    visit_processes(add_process, &sample);
    if (sample.shares_pages && sample.own_bytes > run.report.memory_bytes &&
        sample.threads <= run.limits.threads) {
        sample.own_bytes = 0;
        visit_processes(add_proportional_share, &sample);
    }
    struct folder_usage files = measure_folder(false);
    files.bytes += sample.file_bytes;
    int64_t live_ns = sample.cpu_ticks * (1000000000 / sysconf(_SC_CLK_TCK));
    enum stop stop = record(run.reaped_cpu_ns + live_ns,
                            sample.threads > run.limits.threads ? 0 : sample.own_bytes, files);
    if (!stop && sample.threads > run.limits.threads) stop = STOP_THREADS;
    if (stop || with_starvation) visit_processes(add_starvation, &sample);
    /* Waits add up when a few threads work in turn. Many that wait at once, for each other, must not make
       an idle machine look busy. */
    enum { THREADS_IN_TURN = 3 };
    int64_t starved_ns = MIN(sample.starved_ns, THREADS_IN_TURN * sample.longest_starved_ns);
    run.report.starved_ns = MAX(run.report.starved_ns, starved_ns);
    return stop;
}

void measure_ended_run(void) {
    struct report *report = &run.report;
    int status = report->wait_status, signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    int64_t peak_bytes = run.reaped_peak_bytes - (run.maps_stdin ? run.stdin_bytes : 0);
    struct folder_usage files = measure_folder(status != 0);
    enum stop over = record(run.reaped_cpu_ns, peak_bytes, files);
    if (!over && status && (run.allocation_refused || (signal_number == SIGSEGV && image_cannot_fit())))
        over = STOP_MEMORY;
    if (!over && signal_number == SIGXFSZ) over = STOP_OUTPUT;
    if (!report->stop) report->stop = over;
    if (!report->stop) require_disk_space(files.bytes > run.given.bytes);
    report->starved_ns = MIN(report->starved_ns, report->wall_ns);
}
