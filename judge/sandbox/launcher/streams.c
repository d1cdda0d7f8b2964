/* A run's standard input, output and error, and the report that hands the last two to the judge. */
#include "launcher.h"
#include <sys/mman.h>

enum { LARGE_INPUT_BYTES = 256 << 10 };

/* The start of stderr, then a ring that holds its end. */
static char stderr_kept[2 * STDERR_END_BYTES];

/* A large input is not copied if the run can reopen it but not change it: Landlock stops it from opening
 * the file for writing, and the filter denies all that changes a file's attributes, except to compilers. */
static bool can_share(int original) {
    struct stat status;
    if (!(run.limits.flags & STDIN_HAS_PATH) || !jail.landlock_abi || jail.compiler ||
        fstat(original, &status))
        return false;
    run.stdin_bytes = status.st_size;
    bool readable = status.st_mode & (!jail.drops_id && status.st_uid == geteuid() ? S_IRUSR : S_IROTH);
    return readable && status.st_nlink && status.st_size >= LARGE_INPUT_BYTES;
}

/* Through a descriptor of the original a run could change it, so other inputs are copied and sealed. */
static int sealed_copy(int original) {
    int copy = run.stdin_copy;
    CHECK(run.stdin_bytes = copy_bytes(original, copy), "cannot copy the input");
    CHECK(fcntl(copy, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL),
          "cannot seal the input");
    char path[32]; /* before Linux 6.7, a sealed file can be mapped as shared only if opened read-only */
    snprintf(path, sizeof path, "self/fd/%d", copy);
    int reader = openat(keeper.proc, path, O_RDONLY | O_CLOEXEC);
    CHECK(reader, "cannot open the input");
    return reader;
}

void prepare_streams(void) {
    int stderr_pipe[2];
    CHECK(run.stdin_copy = memfd_create("stdin", MFD_CLOEXEC | MFD_ALLOW_SEALING),
          "cannot create a file for the input");
    CHECK(run.stdout_capture = memfd_create("stdout", MFD_CLOEXEC), "cannot create a file for the output");
    CHECK(pipe2(stderr_pipe, O_CLOEXEC), "cannot create a pipe");
    fcntl(run.stderr_reader = stderr_pipe[0], F_SETFL, O_NONBLOCK);
    run.streams[2] = stderr_pipe[1];
}

void choose_streams(void) {
    run.shares_stdin = can_share(run.streams[0]);
    if (run.limits.flags & COPY_STDIN && !run.shares_stdin) run.streams[0] = sealed_copy(run.streams[0]);
    if (run.limits.flags & CAPTURE_STDOUT) run.streams[1] = run.stdout_capture;
    struct stat status; /* under another id, /dev/stdin and its like open only if a pipe's mode allows it */
    for (int fd = 0; jail.drops_id && fd < 3; fd++)
        if (!fstat(run.streams[fd], &status) && S_ISFIFO(status.st_mode)) fchmod(run.streams[fd], 0666);
}

ssize_t read_stderr(void) {
    size_t offset = run.stderr_bytes % STDERR_END_BYTES;
    char *half = stderr_kept + (run.stderr_bytes < STDERR_END_BYTES ? 0 : STDERR_END_BYTES);
    ssize_t length = read(run.stderr_reader, half + offset, STDERR_END_BYTES - offset);
    if (length > 0 && run.stderr_copy >= 0 && run.stderr_bytes <= (uint64_t)run.limits.output_bytes &&
        write(run.stderr_copy, half + offset, length) < length)
        run.stderr_copy = -1; /* the copy must not change how the run ends */
    run.stderr_bytes += MAX(length, 0);
    return length;
}

void report_run(void) {
    static char text[sizeof stderr_kept + 64];
    size_t length = MIN(run.stderr_bytes, sizeof stderr_kept);
    memcpy(text, stderr_kept, length);
    if (run.stderr_bytes > length) {
        size_t oldest = run.stderr_bytes % STDERR_END_BYTES, gap = STDERR_END_BYTES;
        gap +=
            sprintf(text + gap, "\n[%llu bytes left out]\n", (unsigned long long)(run.stderr_bytes - length));
        memcpy(text + gap, stderr_kept + STDERR_END_BYTES + oldest, STDERR_END_BYTES - oldest);
        memcpy(text + gap + STDERR_END_BYTES - oldest, stderr_kept + STDERR_END_BYTES, oldest);
        length = gap + STDERR_END_BYTES;
    }
    int fds[2];
    size_t fd_count = 0;
    if (run.limits.flags & CAPTURE_STDOUT) {
        int output = fds[fd_count++] = run.streams[1];
        if (lseek(output, 0, SEEK_END) > run.limits.output_bytes)
            CHECK(ftruncate(output, run.limits.output_bytes), "cannot cap the output");
        lseek(output, 0, SEEK_SET);
    }
    if (run.limits.flags & KEEP_FILES) fds[fd_count++] = run.folder;
    send_report(text, length, fds, fd_count);
}
