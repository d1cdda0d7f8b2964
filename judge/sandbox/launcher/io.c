/* Errors, small files and messages. */
#include "launcher.h"
#include <dirent.h>
#include <stdarg.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <time.h>

union fd_space {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(MAX_FDS * sizeof(int))];
};

/* Ends this process, giving the cause and errno to the run's owner, or to the log if there is no run. */
void fail(const char *format, ...) {
    static bool failing;
    char cause[PATH_MAX + 256];
    int error = errno;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause - 128, format, arguments);
    va_end(arguments);
    if (error) snprintf(cause + strlen(cause), 128, ": %s", strerror(error));
    if (!failing) {
        failing = true;
        end_processes();
        remove_folder();
    }
    run.report.stop = STOP_ERROR;
    if (run.channel >= 0) send_report(cause, strlen(cause), NULL, 0);
    else dprintf(STDERR_FILENO, "%s\n", cause);
    _exit(1);
}

bool read_text(int folder, const char *path, char *text, size_t size) {
    int fd = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    ssize_t length = read(fd, text, size - 1);
    close(fd);
    text[MAX(length, 0)] = '\0';
    return length > 0;
}

bool write_text(int folder, const char *path, const char *text) {
    int fd = openat(folder, path, O_WRONLY | O_CLOEXEC);
    if (fd < 0) return false;
    bool written = write(fd, text, strlen(text)) >= 0;
    close(fd);
    return written;
}

/* Copies a whole file, leaving alone its offset, which the judge shares. Returns its size, or -1. */
int64_t copy_bytes(int from, int to) {
    off_t offset = 0;
    ssize_t sent;
    while ((sent = sendfile(to, from, &offset, 1 << 30)) > 0) {}
    return sent < 0 ? -1 : offset;
}

/* Receives one message. Descriptors that it does not carry are -1. */
ssize_t receive(int socket, void *data, size_t size, int fds[MAX_FDS]) {
    union fd_space space;
    struct iovec part = {data, size};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &space, .msg_controllen = sizeof space};
    for (int i = 0; i < MAX_FDS; i++) fds[i] = -1;
    ssize_t length = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (length <= 0) return length;
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    if (header) memcpy(fds, CMSG_DATA(header), MIN(header->cmsg_len - CMSG_LEN(0), MAX_FDS * sizeof(int)));
    if (!(message.msg_flags & (MSG_TRUNC | MSG_CTRUNC))) return length;
    errno = EMSGSIZE;
    return -1;
}

bool send_message(int socket, struct iovec *parts, size_t part_count, const int *fds, size_t fd_count) {
    union fd_space space = {0};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = part_count};
    if (fd_count) {
        message.msg_control = &space;
        message.msg_controllen = CMSG_SPACE(fd_count * sizeof(int));
        space.header.cmsg_level = SOL_SOCKET;
        space.header.cmsg_type = SCM_RIGHTS;
        space.header.cmsg_len = CMSG_LEN(fd_count * sizeof(int));
        memcpy(CMSG_DATA(&space.header), fds, fd_count * sizeof(int));
    }
    return sendmsg(socket, &message, MSG_NOSIGNAL) >= 0;
}

void send_report(const void *text, size_t size, const int *fds, size_t fd_count) {
    struct iovec parts[] = {{&run.report, sizeof run.report}, {(void *)text, size}};
    send_message(run.channel, parts, LENGTH(parts), fds, fd_count); /* a judge that has gone needs none */
}

void close_from(int lowest) {
    enum { CALL_CLOSE_RANGE = 436 }; /* since Linux 5.9 */
    if (!syscall(CALL_CLOSE_RANGE, lowest, ~0U, 0)) return;
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files) fail("cannot read /proc");
    for (struct dirent *entry; (entry = readdir(open_files));) {
        int fd = atoi(entry->d_name);
        if (fd >= lowest && fd != dirfd(open_files)) close(fd);
    }
    closedir(open_files);
}

int64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

bool kernel_at_least(int major, int minor) {
    struct utsname system;
    CHECK(uname(&system), "cannot read the kernel's version");
    char *rest;
    long found = strtol(system.release, &rest, 10);
    return found > major || (found == major && atoi(rest + 1) >= minor);
}
