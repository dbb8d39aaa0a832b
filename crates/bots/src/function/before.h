/* Goes before a student's C or C++ file. caller.rs is the other side of the pipes.
 *
 * It includes no header, so it costs nothing to compile and declares no name that the file might use:
 * each function of the C library gets a private name here, and its real one only for the linker. */

#define RPS_TEXT(x) #x
#define RPS_EXPANDED(x) RPS_TEXT(x)
#define RPS_SYMBOL(name) __asm__(RPS_EXPANDED(__USER_LABEL_PREFIX__) name)

#ifdef __cplusplus
extern "C" {
#endif

/* The file may well `#define int long long`. */
typedef int rps_int;
typedef long long rps_wide;

void *rps_fopen(const char *, const char *) RPS_SYMBOL("fopen");
void *rps_fdopen(int, const char *) RPS_SYMBOL("fdopen");
int rps_fileno(void *) RPS_SYMBOL("fileno");
int rps_fcntl(int, int, ...) RPS_SYMBOL("fcntl");
int rps_dup2(int, int) RPS_SYMBOL("dup2");
char *rps_fgets(char *, int, void *) RPS_SYMBOL("fgets");
int rps_fprintf(void *, const char *, ...) RPS_SYMBOL("fprintf");
int rps_fflush(void *) RPS_SYMBOL("fflush");
int rps_setvbuf(void *, char *, int, unsigned long) RPS_SYMBOL("setvbuf");
#ifdef __APPLE__
extern void *rps_stdout RPS_SYMBOL("__stdoutp");
#else
extern void *rps_stdout RPS_SYMBOL("stdout");
#endif
/* The file may have a `signal` or a `raise` of its own. Not every C library has these in their place. */
void *rps_signal(int, void (*)(int)) RPS_SYMBOL("bsd_signal") __attribute__((weak));
void *rps_this_thread(void) RPS_SYMBOL("pthread_self") __attribute__((weak));
int rps_signal_thread(void *, int) RPS_SYMBOL("pthread_kill") __attribute__((weak));
char *rps_getenv(const char *) RPS_SYMBOL("getenv");
long rps_atol(const char *) RPS_SYMBOL("atol");
void rps_srand(unsigned) RPS_SYMBOL("srand");
void rps_srandom(unsigned) RPS_SYMBOL("srandom");
void rps_srand48(long) RPS_SYMBOL("srand48");

static void *rps_calls, *rps_answers;
static unsigned long long rps_entropy;
static long rps_seconds;

/* So that the report of a crash has what was printed just before it. */
static void rps_flush_and_die(int cause) {
    rps_signal(cause, 0);
    rps_fflush(rps_stdout);
    rps_signal_thread(rps_this_thread(), cause);
}

/* What the file prints goes to stderr, since stdout carries the answers. */
static void rps_divert_prints(void) {
    const int by_line = 1; /* _IOLBF */
    rps_dup2(2, 1);
    if (rps_getenv("RPS_WATCHED"))
        rps_setvbuf(rps_stdout, 0, by_line, 4096);
    if (rps_signal && rps_this_thread && rps_signal_thread) {
        rps_signal(4, rps_flush_and_die);  /* SIGILL */
        rps_signal(6, rps_flush_and_die);  /* SIGABRT */
        rps_signal(8, rps_flush_and_die);  /* SIGFPE */
        rps_signal(11, rps_flush_and_die); /* SIGSEGV */
    }
}

/* Before the file's own initialisers, which may print or draw numbers. */
__attribute__((constructor(101))) static void rps_begin(void) {
    const int duplicate = 0; /* F_DUPFD */
    const char *given = rps_getenv("RPS_SEED");
    long seed = given ? rps_atol(given) : 0;
    int nowhere = rps_fileno(rps_fopen("/dev/null", "r+"));
    rps_calls = rps_fdopen(rps_fcntl(0, duplicate, 10), "r");
    rps_answers = rps_fdopen(rps_fcntl(1, duplicate, 10), "w");
    rps_dup2(nowhere, 0);
    rps_divert_prints();
    rps_srand((unsigned)seed);
    rps_srandom((unsigned)seed);
    rps_srand48(seed);
    rps_entropy = (unsigned long long)seed;
    rps_seconds = seed / 2;
}

/* What people seed generators from follows the match's seed. A clock gains a second each time it is read. */
static unsigned rps_draw(void) {
    rps_entropy = rps_entropy * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)((rps_entropy ^ rps_entropy >> 29) * 0xbf58476d1ce4e5b9ULL >> 32);
}

#ifndef RPS_OWN_TIME
long rps_time(long *) RPS_SYMBOL("time");
long rps_time(long *copy) {
    ++rps_seconds;
    return copy ? *copy = rps_seconds : rps_seconds;
}
#endif

int rps_clock_gettime(int, long *) RPS_SYMBOL("clock_gettime");
int rps_clock_gettime(int which, long *now) {
    now[0] = ++rps_seconds;
    now[1] = rps_draw() % 1000000000;
    return 0;
}

int rps_gettimeofday(long *, void *) RPS_SYMBOL("gettimeofday");
int rps_gettimeofday(long *now, void *zone) {
    now[0] = ++rps_seconds;
    now[1] = rps_draw() % 1000000;
    return 0;
}

/* std::random_device, in libstdc++ and in libc++. */
unsigned rps_gnu_device(void *) RPS_SYMBOL("_ZNSt13random_device9_M_getvalEv");
unsigned rps_gnu_device(void *device) { return rps_draw(); }
unsigned rps_llvm_device(void *) RPS_SYMBOL("_ZNSt3__113random_deviceclEv");
unsigned rps_llvm_device(void *device) { return rps_draw(); }

static int rps_number(char letter) { return letter == 'R' ? 1 : letter == 'P' ? 2 : 3; }

static int rps_serve(rps_wide (*function)(int, int, int, int)) {
    char call[8];
    rps_fflush(rps_stdout);
    rps_fprintf(rps_answers, "R\n");
    while (rps_fflush(rps_answers) == 0 && rps_fgets(call, sizeof call, rps_calls)) {
        rps_wide move = function(rps_number(call[0]), rps_number(call[1]) - 1, rps_number(call[2]), rps_number(call[3]));
        rps_fflush(rps_stdout);
        if (move >= 1 && move <= 3)
            rps_fprintf(rps_answers, "%c\n", "RPS"[move - 1]);
        else
            rps_fprintf(rps_answers, "%lld\n", move);
    }
    return 0;
}

#ifdef __cplusplus
}

template <class T> struct rps_value { typedef T type; };
template <class T> struct rps_value<T &> { typedef T type; };

/* For parameters that an int does not convert to by itself, such as `long &` or an enum. */
template <class R, class A, class B, class C, class D>
rps_wide rps_convert(R (*function)(A, B, C, D), int a, int b, int c, int d) {
    typename rps_value<A>::type player = (typename rps_value<A>::type)a;
    typename rps_value<B>::type result = (typename rps_value<B>::type)b;
    typename rps_value<C>::type own = (typename rps_value<C>::type)c;
    typename rps_value<D>::type their = (typename rps_value<D>::type)d;
    return (rps_wide)function(player, result, own, their);
}
#endif

#define main rps_unused_main
