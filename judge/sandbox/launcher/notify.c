/* Answers the few system calls that the run's filter refers to its keeper. */
#include "launcher.h"
#include <elf.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>

/* Spelled out, so that older headers will do. */
struct notification {
    uint64_t id;
    uint32_t pid, flags;
    struct seccomp_data call;
};
struct response {
    uint64_t id;
    int64_t value;
    int32_t error;
    uint32_t flags;
};
#define NOTIFY_RECEIVE _IOWR('!', 0, struct notification)
#define NOTIFY_SEND _IOWR('!', 1, struct response)

enum { PROCEED = 1 }; /* an answer is this, or the call's result: 0 or a negative errno */

/* Asks the kernel for as much as the run wants, without touching it. */
static bool kernel_refuses(uint64_t bytes) {
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) return errno == ENOMEM;
    munmap(block, bytes);
    return false;
}

static int note_mapping(uint64_t bytes, int flags, int fd) {
    if (!(flags & MAP_ANONYMOUS)) run.maps_stdin |= fd == STDIN_FILENO;
    else if (flags & MAP_SHARED) {
        /* Shared pages can be unmapped yet kept, where nothing counts them, so their total is capped. */
        if (bytes > run.limits.memory_bytes - run.shared_mapping_bytes) {
            run.allocation_refused = true;
            return -ENOMEM;
        }
        run.shared_mapping_bytes += bytes;
    } else run.allocation_refused |= kernel_refuses(bytes);
    return PROCEED;
}

/* Whether the program's static data is more than the kernel grants, which kills it while it loads. */
bool image_cannot_fit(void) {
    int fd = openat(run.folder, run.argv[0], O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    Elf64_Ehdr file;
    Elf64_Phdr segment;
    bool refused = false;
    if (pread(fd, &file, sizeof file, 0) == sizeof file && !memcmp(file.e_ident, ELFMAG "\2", SELFMAG + 1))
        for (size_t i = 0; i < file.e_phnum && !refused; i++)
            refused =
                pread(fd, &segment, sizeof segment, file.e_phoff + i * sizeof segment) == sizeof segment &&
                segment.p_type == PT_LOAD && kernel_refuses(segment.p_memsz);
    close(fd);
    return refused;
}

/* Before its sixth version Landlock lets a run signal any process, so the target is checked here. At level
 * full only parents need that. At level landlock, the run's processes are those of its process group. */
static int check_signal(pid_t target, int signal_number) {
    run.report.sent_kill |= signal_number == SIGKILL;
    if ((jail.full && !jail.has_parents) || jail.landlock_abi >= 6) return PROCEED;
    if (jail.full) return target == -1 || is_parent(labs((long)target)) ? -ESRCH : PROCEED;
    if (target == 0 || target == -run.pid) return PROCEED;
    pid_t group = target > 0 ? getpgid(target) : 0;
    return group == run.pid ? PROCEED : group < 0 ? -ESRCH : -EPERM;
}

/* Landlock does not cover chmod, which linkers need. The keeper opens the file itself, so that the run
 * cannot swap it after the check, and changes it only if it lies in the working folder. */
static int change_mode(pid_t caller, int base_fd, uint64_t name_address, mode_t mode) {
    char name[PATH_MAX] = "", link[64], path[PATH_MAX] = "";
    struct iovec ours = {name, sizeof name - 1}, theirs = {(void *)(uintptr_t)name_address, sizeof name - 1};
    if (name_address && process_vm_readv(caller, &ours, 1, &theirs, 1, 0) < 0) return -errno;
    if (base_fd == AT_FDCWD || name[0] == '/') snprintf(link, sizeof link, "%d/cwd", caller);
    else snprintf(link, sizeof link, "%d/fd/%d", caller, base_fd);
    int base = openat(keeper.proc, link, O_PATH),
        file = name_address ? openat(base, name, O_PATH) : dup(base);
    int result = file < 0 ? -errno : -EPERM;
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    size_t length = strlen(run.folder_path);
    if (readlink(link, path, sizeof path - 1) > 0 && !strncmp(path, run.folder_path, length) &&
        path[length] == '/')
        result = chmod(link, mode & 0777) ? -errno : 0;
    close(base);
    close(file);
    return result;
}

static int answer(const struct notification *asked) {
    const unsigned long long *arguments = asked->call.args;
    switch (asked->call.nr) {
    case SYS_mmap: return note_mapping(arguments[1], arguments[3], arguments[4]);
    case SYS_kill:
    case SYS_tkill:
    case SYS_rt_sigqueueinfo: return check_signal(arguments[0], arguments[1]);
    case SYS_tgkill:
    case SYS_rt_tgsigqueueinfo: return check_signal(arguments[0], arguments[2]);
#ifdef SYS_chmod
    case SYS_chmod: return change_mode(asked->pid, AT_FDCWD, arguments[0], arguments[1]);
#endif
    case SYS_fchmod: return change_mode(asked->pid, arguments[0], 0, arguments[1]);
    case SYS_fchmodat: return change_mode(asked->pid, arguments[0], arguments[1], arguments[2]);
    default: return -EPERM;
    }
}

void answer_notification(void) {
    struct notification asked = {0};
    if (ioctl(run.listener, NOTIFY_RECEIVE, &asked)) return; /* the caller was interrupted or killed */
    int result = answer(&asked);
    struct response response = {.id = asked.id, .error = MIN(result, 0), .flags = result == PROCEED};
    ioctl(run.listener, NOTIFY_SEND, &response);
}
