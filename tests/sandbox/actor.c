/* Plays the run in the sandbox's tests: `actor PART [ARGUMENT]...`. Every runaway part has a bound. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define PART(name) if (!strcmp(argv[1], name))
#define TRY(call) printf("%s %s\n", (long)(call) < 0 ? "denied" : "allowed", #call)

static char block[1 << 16];
static long amount;

static void *burn(void *unused) {
    for (struct timespec used = {0}; used.tv_sec * 1000 + used.tv_nsec / 1000000 < amount;)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return unused;
}

static void *doze(void *unused) { return sleep(20), unused; }

static void fill(long mib) {
    for (long i = 0; i < mib; i++) memset(*(char *volatile[]){malloc(MIB)}, 1, MIB);
}

static void *fill_and_doze(void *unused) { return usleep(20000), fill(amount), doze(unused); }

static long recurse(long kib) {
    volatile char frame[1000];
    frame[0] = 1;
    return kib ? recurse(kib - 1) + frame[0] : 0;
}

static void *recurse_in_thread(void *unused) { return recurse(amount << 10), unused; }

static void pour(int fd, long mib) {
    for (long i = 0; i < mib * 16; i++) write(fd, block, sizeof block);
}

int main(int argc, char **argv) {
    pthread_t threads[512];
    int pair[2];
    amount = argc > 2 ? atol(argv[2]) : 0;
    memset(block, 'x', sizeof block);
    PART("exit") return amount;
    PART("abort") abort();
    PART("kill-itself") raise(SIGKILL);
    PART("sleep") usleep(amount * 1000);
    PART("burn") burn(NULL);
    PART("burn-in-threads") {
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, burn, NULL);
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    }
    PART("burn-in-children") {
        for (int i = 0; i < 4; i++)
            if (!fork()) return burn(NULL), 0;
        while (wait(NULL) > 0) {}
    }
    PART("fill") fill(amount);
    PART("fill-in-children") {
        for (int i = 0; i < 4; i++)
            if (!fork()) break;
        fill(amount), doze(NULL);
    }
    PART("fill-then-fork") {
        fill(amount);
        for (int i = 0; i < 4; i++)
            if (!fork()) break;
        usleep(60000);
    }
    PART("fill-without-main") pthread_create(threads, NULL, fill_and_doze, NULL), pthread_exit(NULL);
    PART("fill-files") for (int i = 0; i < amount; i++) pour(creat((sprintf(block, "%d", i), block), 0600), 1);
    PART("fill-nameless-files") {
        for (int i = 0; i < amount; i++) pour(creat("gone", 0600), 1), unlink("gone");
        doze(NULL);
    }
    PART("fill-shared") for (int i = 0; i < amount; i++) {
        char *shared = mmap(NULL, MIB, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        memset(shared, 1, MIB), madvise(shared, MIB, MADV_DONTNEED);
    }
    PART("reserve") **(char *volatile[]){malloc(amount * MIB)} = 1;
    PART("reserve-and-abort") **(char *volatile[]){malloc(amount * MIB)} = 1, abort();
    PART("recurse") recurse(amount << 10);
    PART("recurse-in-thread") {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        if (argc > 3) pthread_attr_setstacksize(&attributes, atol(argv[3]) * MIB);
        return pthread_create(threads, &attributes, recurse_in_thread, NULL) || pthread_join(threads[0], NULL);
    }
    PART("threads") {
        for (int i = 1; i < amount; i++) pthread_create(&threads[i], NULL, doze, NULL);
        usleep(atol(argv[3]) * 1000);
    }
    PART("orphans") {
        for (int i = 0; i < amount; i++)
            if (!fork()) return setsid(), setpgid(0, 0), doze(NULL), 0;
        puts("forked"), fflush(stdout), usleep(atol(argv[3]) * 1000);
    }
    PART("daemons") {
        for (int i = 0; i < amount; i++, wait(NULL))
            if (!fork()) return fork() > 0 || doze(NULL); /* if refused, it stays, over the limit */
        doze(NULL);
    }
    PART("print") for (long i = 0; i < amount; i++) putchar('x');
    PART("flood") pour(1, amount);
    PART("flood-deaf") signal(SIGXFSZ, SIG_IGN), signal(SIGPIPE, SIG_IGN), pour(1, amount), doze(NULL);
    PART("flood-file") pour(creat("big", 0600), amount);
    PART("flood-stderr") write(2, "first", 5), pour(2, amount), write(2, "last", 4);
    PART("stream") while (read(0, block, sizeof block) > 0) {}
    PART("map-stdin") {
        long size = lseek(0, 0, SEEK_END), sum = 0;
        char *input = mmap(NULL, size, PROT_READ, MAP_SHARED, 0, 0);
        for (long i = 0; i < size; i += 4096) sum += input[i];
        printf("%ld %ld", size, sum);
    }
    PART("reopen") {
        int length = read(open("/dev/stdin", O_RDONLY), block, 5);
        write(open("/dev/stdout", O_WRONLY), block, length), write(open("/dev/stderr", O_WRONLY), block, length);
    }
    PART("deface-stdin") {
        write(0, "x", 1), ftruncate(0, 0), fchmod(0, 0777), futimens(0, NULL), fsetxattr(0, "user.x", "x", 1, 0);
        write(open("/dev/stdin", O_WRONLY), "x", 1), open("/dev/stdin", O_RDONLY | O_TRUNC);
        truncate("/dev/stdin", 0), chmod("/dev/stdin", 0777), ioctl(0, FS_IOC_SETFLAGS, &(long){FS_NODUMP_FL});
        linkat(AT_FDCWD, "/proc/self/fd/0", AT_FDCWD, "alias", AT_SYMLINK_FOLLOW), truncate("alias", 0);
    }
    PART("deface") {
        write(open(argv[2], O_WRONLY), "x", 1), open(argv[2], O_RDONLY | O_TRUNC), truncate(argv[2], 0);
        chmod(argv[2], 0777), fchmod(open(argv[2], O_RDONLY), 0777), syscall(452, AT_FDCWD, argv[2], 0777, 0);
        symlink(argv[2], "soft"), chmod("soft", 0777), link(argv[2], "hard"), chmod("hard", 0777);
        utimensat(AT_FDCWD, argv[2], NULL, 0), setxattr(argv[2], "user.x", "x", 1, 0), chown(argv[2], -1, getgid());
        rename(argv[2], "stolen"), unlink(argv[2]);
    }
    PART("forbidden") {
        TRY(socket(AF_INET, SOCK_STREAM, 0));
        TRY(socket(AF_UNIX, SOCK_STREAM, 0));
        TRY(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
        TRY(memfd_create("hoard", 0));
        TRY(shmget(IPC_PRIVATE, 4096, 0600));
        TRY(unshare(CLONE_NEWUSER));
        TRY(unshare(CLONE_NEWNS));
        TRY(syscall(SYS_ptrace, 0, 0, 0, 0));
        TRY(syscall(SYS_keyctl, 0, -2, 1));
        TRY(syscall(425, 1, memset(block, 0, sizeof block)));
        TRY(inotify_init());
        TRY(flock(open(argv[0], O_RDONLY), LOCK_EX));
        TRY(fcntl(open(argv[0], O_RDONLY), F_SETLK, &(struct flock){.l_type = F_RDLCK}));
        TRY(syscall(SYS_fcntl, 0, F_SETOWN | 1L << 32, getpid()));
        TRY(fork());
    }
    PART("harmless") {
        TRY(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
        TRY(open("/dev/urandom", O_RDONLY));
        TRY(open("/dev/null", O_WRONLY | O_TRUNC));
        TRY(open("/proc/self/maps", O_RDONLY));
        TRY(kill(getpid(), 0));
        TRY(mkdir("folder", 0700));
        TRY(syscall(999) < 0 && errno == ENOSYS ? 0 : -1);
    }
    PART("meddle") {
        TRY(kill(amount, SIGTERM));
        TRY(syscall(SYS_tgkill, amount, amount, SIGTERM));
        TRY(sigqueue(amount, SIGTERM, (union sigval){0}));
        TRY(setpriority(PRIO_PROCESS, amount, 19));
        TRY(prlimit(amount, RLIMIT_NOFILE, &(struct rlimit){0, 0}, NULL));
        TRY(open((sprintf(block, "/proc/%ld/environ", amount), block), O_RDONLY));
    }
    PART("kill-keeper") kill(getppid(), SIGKILL), usleep(20000);
    PART("traces") {
        struct stat file;
        fstat(creat("new", 0600), &file);
        printf("pid %d inode %ld", getpid(), (long)file.st_ino);
    }
    PART("descriptors") for (int fd = 0; fd < 1024; fd++) if (fcntl(fd, F_GETFD) >= 0) printf("%d ", fd);
    PART("traps") {
        symlink(argv[2], "link"), mkfifo("fifo", 0600), symlink(argv[3], "linked"), mkdir("folder", 0700);
        write(creat("folder/plain", 0600), "plain", 5), creat("program", 0700);
    }
    PART("burrow") {
        for (int i = 0; i < 300; i++) mkdir("deeper", 0700), chdir("deeper");
        mkdir("shut", 0);
    }
    PART("take-descriptor") {
        union { struct cmsghdr header; char bytes[CMSG_SPACE(sizeof(int))]; } space;
        struct msghdr message = {0, 0, &(struct iovec){block, 1}, 1, &space, sizeof space, 0};
        while (recvmsg(0, &message, 0) > 0) write(0, block, read(*(int *)CMSG_DATA(&space.header), block, 100));
    }
    PART("without-call") { /* outside the sandbox: runs a command on a machine that denies one call */
        long call = !strcmp(argv[2], "unshare") ? SYS_unshare : amount;
        struct sock_filter filter[] = {
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (amount ? ENOSYS : EPERM)),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, filter});
        return execvp(argv[3], argv + 3);
    }
    return 0;
}
