/* The library that turns a Python interpreter into a parent; parents.c is the keeper's half.
 *
 * The interpreter starts as usual, and is caught as it opens its script. No Python code is running at that
 * moment, so a copy runs the real script with no frame beneath it, and ends as the interpreter would. */
#include "launcher.h"
#include <link.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>

/* Spelled out, so that one library serves every version. They are null in any other program. */
#define PYTHON extern __attribute__((weak, visibility("default")))
PYTHON int PyGILState_Ensure(void), Py_FinalizeEx(void);
PYTHON int PyRun_AnyFileExFlags(FILE *, const char *, int, void *);
PYTHON void PyOS_BeforeFork(void), PyOS_AfterFork_Child(void), PyDict_Clear(void *);
PYTHON void *PyDict_New(void), *PyDict_GetItemString(void *, const char *), *PySys_GetObject(const char *);
PYTHON void *PyRun_StringFlags(const char *, int, void *, void *, void *);
PYTHON void *PyBytes_FromStringAndSize(const char *, ssize_t);
PYTHON void *PyObject_CallFunction(void *, const char *, ...), *PyExc_KeyboardInterrupt;
PYTHON void *PyObject_CallMethod(void *, const char *, const char *, ...), *PyType_GetSlot(void *, int);
PYTHON void *PyList_GetItem(void *, ssize_t);
PYTHON void PyErr_Clear(void), PyErr_Fetch(void **, void **, void **), PyErr_Restore(void *, void *, void *);
PYTHON char _Py_NoneStruct, _Py_TrueStruct;
enum { FILE_INPUT = 257, FLUSH_FAILED = 120, SHORT_RUN_NS = 20000000 };
enum { FINALIZER_SLOT = 80, FINALIZER_WORD = 49 }; /* Py_tp_finalize, and its place in a type object */

static const char PREPARATION[] =
    "import os, site, sys\n"
    "if not (3, 10) <= sys.version_info < (3, 14): os._exit(1)\n"
    "del sys.path[0], sys.path_importer_cache['" NO_SCRIPT "']\n"
    "for name in os.environ.pop('" MODULES_VARIABLE "').split(): __import__(name)\n"
    "del os.environ['LD_PRELOAD']\n"
    "from _io import BufferedRandom, BufferedWriter, FileIO, TextIOWrapper\n"
    "layers = [each for s in (sys.stdout, sys.stderr) for each in (s, s.buffer, s.buffer.raw)]\n"
    "def adopt(argv, folder, script, script_folder):\n"
    "    sys.orig_argv = os.fsdecode(argv).split('\\0')[:-1]\n"
    "    sys.argv = sys.orig_argv[2:]\n"
    "    sys.path.insert(0, os.fsdecode(script_folder))\n"
    "    sys.path_importer_cache[os.fsdecode(script)] = None\n"
    "    os.environb[b'HOME'] = os.environb[b'TMPDIR'] = folder\n"
    "    site.USER_BASE = site.USER_SITE = None\n";

/* Tearing the interpreter down takes most of a short run's time, as it writes to nearly every page that the
 * copy shares. `ends_plainly` flushes the streams, and is true if nothing else could come of a teardown: no
 * thread, no exit handler, and no object with a destructor, such as a file or a generator. The parent's
 * objects are put in the oldest generation, so that the younger ones are exactly the program's. */
static const char PLAIN_ENDING[] =
    "import sys\n"
    "from _thread import _count as count_threads\n"
    "from _weakref import CallableProxyType, ProxyType, ref\n"
    "modules = set(sys.modules) - {'atexit', 'gc', 'threading'}\n"
    "had_gc = 'gc' in sys.modules\n"
    "from gc import freeze, get_objects, get_stats, unfreeze\n"
    "if not had_gc: del sys.modules['gc']\n"
    "__builtins__ = dict(vars(sys.modules['builtins']))\n"
    "def state():\n"
    "    streams = sys.stdout, sys.stderr\n"
    "    return get_stats()[1:], count_threads(), [(id(each), *vars(each)) for each in streams]\n"
    "def has_destructor(each):\n"
    "    kind = type(each)\n"
    "    if kind is ref: return each.__callback__ is not None\n"
    "    if issubclass(kind, (ref, ProxyType, CallableProxyType)): return True\n"
    "    return any('__del__' in vars(base) for base in (each if issubclass(kind, type) else kind).__mro__)\n"
    "def ends_plainly():\n"
    "    if not modules.issuperset(sys.modules): return False\n"
    "    young = get_objects(0), get_objects(1)\n"
    "    if state() != at_start or any(has_destructor(each) for part in young for each in part): return False\n"
    "    sys.stdout.flush(), sys.stderr.flush()\n"
    "    return True\n"
    "freeze(), unfreeze()\n"
    "at_start = state()\n";

static int64_t cpu_ns(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

/* Returns the globals that it leaves. */
static void *run_code(const char *code) {
    void *globals = PyDict_New();
    if (!PyRun_StringFlags(code, FILE_INPUT, globals, globals, NULL)) _exit(1);
    return globals;
}

/* The garbage collector may close the layers of a file in any order, and so lose what they hold. The order
 * depends on when the earlier collections ran, which differs in a copy. So a copy aborts if an open writer
 * falls to the collector, and the judge makes a cold run instead. */
static void (*finalize_file)(void *);
static void *standard_files[6]; /* the layers of stdout and stderr, which are flushed before the teardown */
static pid_t copy_pid;

static void finalize_watched_file(void *file) {
    bool is_watched = *(ssize_t *)file > 1; /* its reference count is 1 unless the collector has it */
    for (size_t i = 0; i < LENGTH(standard_files); i++) is_watched &= file != standard_files[i];
    if (is_watched) {
        void *error[3];
        PyErr_Fetch(&error[0], &error[1], &error[2]);
        if (PyObject_CallMethod(file, "writable", NULL) == &_Py_TrueStruct) { /* it raises if it is closed */
            if (getpid() != copy_pid) kill(copy_pid, SIGABRT);
            abort();
        }
        PyErr_Restore(error[0], error[1], error[2]);
    }
    finalize_file(file);
}

static void watch_files(void *globals) {
    static const char *const NAMES[] = {"FileIO", "BufferedWriter", "BufferedRandom", "TextIOWrapper"};
    finalize_file = PyType_GetSlot(PyDict_GetItemString(globals, NAMES[0]), FINALIZER_SLOT);
    for (size_t i = 0; i < LENGTH(NAMES); i++) {
        void **type = PyDict_GetItemString(globals, NAMES[i]);
        if (!finalize_file || type[FINALIZER_WORD] != finalize_file) _exit(1);
        type[FINALIZER_WORD] = finalize_watched_file;
    }
    void *layers = PyDict_GetItemString(globals, "layers");
    for (size_t i = 0; i < LENGTH(standard_files); i++) standard_files[i] = PyList_GetItem(layers, i);
}

/* A fork leaves out the pages of a mapped file unless one of them was written. They must be in the copy,
 * or it would measure less memory than a cold run. */
static int keep_pages_in_forks(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    if (!strncmp(object->dlpi_name, "linux-", 6)) return 0; /* the kernel's own */
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD || part->p_flags & PF_W || !part->p_memsz) continue;
        uintptr_t start = object->dlpi_addr + part->p_vaddr, page = start & -(uintptr_t)getpagesize();
        int access = PROT_READ | (part->p_flags & PF_X ? PROT_EXEC : 0);
        if (mprotect((void *)page, start + part->p_memsz - page, access | PROT_WRITE)) return -1;
        *(volatile char *)start = *(volatile char *)start;
        if (mprotect((void *)page, start + part->p_memsz - page, access)) return -1;
    }
    return 0;
}

/* Returns only in a copy, with the socket on which its orders come. The C library's fork cannot give the
 * copy to the keeper, so what it does for the thread's records is done here. */
static int serve_forks(int64_t start_up_ns) {
    pid_t *thread_id;
    void *robust_list;
    size_t robust_size;
    if (prctl(PR_GET_TID_ADDRESS, &thread_id, 0, 0, 0) || !thread_id || *thread_id != getpid() ||
        syscall(SYS_get_robust_list, 0, &robust_list, &robust_size) ||
        write(PARENT_FD, &start_up_ns, sizeof start_up_ns) < 0)
        _exit(1);
    int fds[MAX_FDS];
    for (char byte; receive(PARENT_FD, &byte, 1, fds) == 1;) {
        long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
        pid_t pid = syscall(SYS_clone, flags, 0, 0, thread_id, thread_id); /* x86-64's place, then aarch64's */
        if (pid == 0) {
            syscall(SYS_set_robust_list, robust_list, robust_size);
            return fds[0];
        }
        close(fds[0]);
        if (write(PARENT_FD, &pid, sizeof pid) < 0) break;
    }
    _exit(0);
}

static void confine_as_ordered(int socket, struct orders *orders) {
    int fds[MAX_FDS];
    if (receive(socket, orders, sizeof *orders, fds) != sizeof *orders) _exit(1);
    jail.full = orders->full;
    jail.forking = orders->forking;
    jail.landlock_abi = orders->landlock_abi;
    jail.run_filter = (struct sock_fprog){orders->filter_length, orders->filter};
    run.limits = orders->limits;
    run.shares_stdin = orders->shares_stdin;
    run.start_in = orders->start_in;
    memcpy(run.streams, fds, sizeof run.streams);
    run.ruleset = fds[3];
    run.listener = -1;
    confine_run();
    if (run.listener < 0) _exit(1); /* the keeper could not check its signals */
}

/* Makes the interpreter look as if it had been started for this run, and gives the script's full path. */
static void adopt_run(void *globals, const struct orders *orders, char script[2 * PATH_MAX]) {
    char folder[PATH_MAX];
    const char *name = strchr(strchr(orders->argv, '\0') + 1, '\0') + 1;
    if (!getcwd(folder, sizeof folder)) _exit(1);
    if (name[0] == '/') strcpy(script, name);
    else strcat(strcat(strcpy(script, folder), "/"), name);
    if (!realpath(script, folder) || open(script, O_RDONLY) < 0) _exit(1);
    *strrchr(folder, '/') = '\0';
    PyOS_AfterFork_Child(); /* this also seeds `random` afresh */
    void *argv = PyBytes_FromStringAndSize(orders->argv, orders->argv_bytes);
    void *adopt = PyDict_GetItemString(globals, "adopt");
    if (!PyObject_CallFunction(adopt, "Nyyy", argv, orders->folder_path, script, folder)) _exit(1);
    PyDict_Clear(globals);
}

static bool returns(void *function, void *expected) {
    bool is_expected = function && PyObject_CallFunction(function, NULL) == expected;
    PyErr_Clear();
    return is_expected;
}

/* A longer run may have made much, and a cold run would be charged for freeing that. */
static bool can_skip_teardown(void *ending) {
    return cpu_ns() < SHORT_RUN_NS && returns(PySys_GetObject("gettrace"), &_Py_NoneStruct) &&
           returns(PySys_GetObject("getprofile"), &_Py_NoneStruct) &&
           returns(PyDict_GetItemString(ending, "ends_plainly"), &_Py_TrueStruct);
}

static _Noreturn void run_script(const char *script, void *ending) {
    FILE *file = fopen(script, "rbe");
    int status = !file || PyRun_AnyFileExFlags(file, script, true, NULL);
    if (!status && can_skip_teardown(ending)) _exit(0);
    PyDict_Clear(ending);
    bool interrupted = status && PySys_GetObject("last_type") == PyExc_KeyboardInterrupt;
    if (Py_FinalizeEx() < 0) status = FLUSH_FAILED;
    if (interrupted && signal(SIGINT, SIG_DFL) != SIG_ERR) kill(getpid(), SIGINT);
    exit(status);
}

static _Noreturn void be_parent(void) {
    static struct orders orders;
    static char script[2 * PATH_MAX];
    if (!PyOS_BeforeFork || !PyRun_AnyFileExFlags) _exit(1);
    close(LIBRARY_FD);
    PyGILState_Ensure();
    void *globals = run_code(PREPARATION);
    int64_t start_up_ns = cpu_ns();
    watch_files(globals);
    void *ending = run_code(PLAIN_ENDING);
    if (dl_iterate_phdr(keep_pages_in_forks, NULL)) _exit(1);
    PyOS_BeforeFork();

    int socket = serve_forks(start_up_ns);
    close(PARENT_FD);
    copy_pid = getpid();
    confine_as_ordered(socket, &orders);
    adopt_run(globals, &orders, script);
    /* The keeper holds the second, since a Landlock rule on /proc/self lasts only while that is open. */
    int fds[] = {run.listener, open("/proc/self", O_PATH)};
    if (!send_message(socket, &(struct iovec){"r", 1}, 1, fds, LENGTH(fds))) _exit(1);
    close_from(STDERR_FILENO + 1);
    run_script(script, ending);
}

__attribute__((visibility("default"))) FILE *fopen64(const char *path, const char *mode) {
    static bool caught;
    if (caught || strcmp(path, NO_SCRIPT)) return fopen(path, mode);
    caught = true;
    be_parent();
}
