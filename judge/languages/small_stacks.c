/* Preloaded into the run that looks for deep recursion: no thread gets a stack of over JUDGE_STACK_MIB. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
    int (*real)(pthread_attr_t *, size_t) = dlsym(RTLD_NEXT, "pthread_attr_setstacksize");
    const char *mib = getenv("JUDGE_STACK_MIB");
    size_t most = mib ? strtoul(mib, NULL, 10) << 20 : size;
    return real(attributes, size < most ? size : most);
}
