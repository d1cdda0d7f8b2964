/* Preloaded into runs only where a hard limit keeps the stack from growing to the memory limit.
 * That limit applies only to the first thread, so `main` is run in a second thread. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef int Main(int, char **, char **);
typedef int Start(Main *, int, char **, void *, void *, void *, void *);

static Main *program_main;
static int argument_count;
static char **arguments, **environment;

static void *call_main(void *unused) {
    (void)unused;
    exit(program_main(argument_count, arguments, environment));
}

static int main_on_large_stack(int argc, char **argv, char **envp) {
    const char *mib = getenv("JUDGE_STACK_MIB");
    size_t bytes = mib ? strtoull(mib, NULL, 10) << 20 : 0;
    struct rlimit limit;
    pthread_attr_t large;
    pthread_t thread;
    argument_count = argc, arguments = argv, environment = envp;
    if (!getrlimit(RLIMIT_STACK, &limit) && limit.rlim_cur < bytes) {
        mallopt(M_ARENA_MAX, 1); /* a thread's own arena is slower to grow than the first thread's */
        pthread_attr_init(&large);
        pthread_attr_setstacksize(&large, bytes);
        pthread_setattr_default_np(&large); /* the program's own threads get large stacks too */
        if (!pthread_create(&thread, &large, call_main, NULL)) {
            pthread_join(thread, NULL);
            pthread_exit(NULL); /* `main` left by pthread_exit, and its other threads go on */
        }
    }
    return program_main(argc, argv, envp);
}

/* Many solutions ask for a larger stack, and fail if refused. They already have one, so this pretends. */
int setrlimit64(__rlimit_resource_t resource, const struct rlimit64 *limit) {
    return resource == RLIMIT_STACK ? 0 : prlimit64(0, resource, limit, NULL);
}

int setrlimit(__rlimit_resource_t resource, const struct rlimit *limit) {
    return resource == RLIMIT_STACK ? 0 : prlimit(0, resource, limit, NULL);
}

int __libc_start_main(Main *main, int argc, char **argv, void *init, void *fini, void *ld_fini, void *end) {
    program_main = main;
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    return start(main_on_large_stack, argc, argv, init, fini, ld_fini, end);
}
