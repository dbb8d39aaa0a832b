/* Seeds the C library's random number generators, and replaces whatever people seed them from.
 *
 * The replacements are weak symbols, so a student's own `time` is preferred. */

#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define SYMBOL(name) __asm__(EXPANDED(__USER_LABEL_PREFIX__) name)
#define REPLACES(name) SYMBOL(name) __attribute__((weak))

static unsigned long long entropy;
/* A clock gains a second each time that it is read. */
static long seconds;

static void seed_everything(long seed, long clock_start) {
    srand((unsigned)seed);
    srandom((unsigned)seed);
    srand48(seed);
    entropy = (unsigned long long)seed;
    seconds = clock_start;
}

static unsigned draw(void) {
    entropy = entropy * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)((entropy ^ entropy >> 29) * 0xbf58476d1ce4e5b9ULL >> 32);
}

long rps_time(long *) REPLACES("time");
long rps_time(long *copy) {
    ++seconds;
    return copy ? *copy = seconds : seconds;
}

int rps_clock_gettime(int, long *) REPLACES("clock_gettime");
int rps_clock_gettime(int which, long *now) {
    now[0] = ++seconds;
    now[1] = draw() % 1000000000;
    return 0;
}

int rps_gettimeofday(long *, void *) REPLACES("gettimeofday");
int rps_gettimeofday(long *now, void *zone) {
    now[0] = ++seconds;
    now[1] = draw() % 1000000;
    return 0;
}

/* std::random_device, in libstdc++ and in libc++. */
unsigned rps_gnu_device(void *) REPLACES("_ZNSt13random_device9_M_getvalEv");
unsigned rps_gnu_device(void *device) { return draw(); }
unsigned rps_llvm_device(void *) REPLACES("_ZNSt3__113random_deviceclEv");
unsigned rps_llvm_device(void *device) { return draw(); }

/* With -finstrument-functions, each of a student's C functions ends by calling the second of these. One that reaches
 * its end without a `return` then returns what that call has left in the register. */
void rps_enter(void *, void *) SYMBOL("__cyg_profile_func_enter");
void rps_enter(void *function, void *caller) {}
unsigned long long rps_leave(void *, void *) SYMBOL("__cyg_profile_func_exit");
unsigned long long rps_leave(void *function, void *caller) { return arbitrary_byte * 0x0101010101010101ULL; }
