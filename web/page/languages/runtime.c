/* The page links this with every C and C++ program. It does for the harness in calls.c what process.c does
 * for the command.
 *
 * It stops endless loops, seeds the random number generators and the clocks, and records the side effects of a call.
 * Replacements for C library functions are weak symbols, so a student's function of the same name is preferred. */

#include "calls.h"
#include "calls.c"

#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <wasi/api.h>

#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(#name)))
#define WEAK __attribute__((weak))

/* programs.ts has a sentence for each cause, in this order. */
enum cause { ABORTED, NULL_POINTER, DIVISION_BY_ZERO, MISSING_RETURN, NO_MEMORY };

FROM_PAGE(crash) _Noreturn void crash(enum cause);
FROM_PAGE(thrown) _Noreturn void thrown(void);
/* It does not return if the program has had its time. */
FROM_PAGE(poll) void poll_page(void);
FROM_PAGE(has_seed) int has_seed(void);
FROM_PAGE(seed) unsigned given_seed(void);
FROM_PAGE(is_match) int is_match(void);
FROM_PAGE(is_audit) int is_audit(void);
/* How often the program has asked the system for anything but printing. */
FROM_PAGE(system_calls) unsigned system_calls(void);
FROM_PAGE(copy_request) void copy_request(char *into, size_t room);
FROM_PAGE(reply) void reply(const char *text, size_t size);

/* The compiler puts a call of this in every block of the student's code. */
void __sanitizer_cov_trace_pc(void) {
    static unsigned steps;
    if (++steps % (1 << 16) == 0)
        poll_page();
}

/* WebAssembly would let a program read and write address 0. */
void __ubsan_handle_type_mismatch_v1(void *place, void *pointer) { crash(NULL_POINTER); }
void __ubsan_handle_type_mismatch_v1_abort(void *place, void *pointer) { crash(NULL_POINTER); }
void __ubsan_handle_divrem_overflow(void *place, void *left, void *right) { crash(DIVISION_BY_ZERO); }
void __ubsan_handle_divrem_overflow_abort(void *place, void *left, void *right) { crash(DIVISION_BY_ZERO); }
void __ubsan_handle_missing_return(void *place) { crash(MISSING_RETURN); }
WEAK void abort(void) { crash(ABORTED); }

/* A C++ exception ends the call. The library was built without them, and calls the first of these in place of a throw. */
void library_abort(const char *, ...) __asm__("_ZNSt3__222__libcpp_verbose_abortEPKcz");
void library_abort(const char *format, ...) { thrown(); }
void *__cxa_allocate_exception(size_t size) { thrown(); }
void __cxa_throw(void *exception, void *type, void *destructor) { thrown(); }
void __cxa_rethrow(void) { thrown(); }
void rps_may_catch(void) {}

/* WASI lacks these. Students often call `system("pause")`, which does nothing on Linux either. */
WEAK int system(const char *command) { return -1; }
WEAK clock_t clock(void) { return time(0); }
WEAK pid_t getpid(void) { return time(0); }

/* Random numbers and the clocks, as in seeding.c. `uses` counts every use of either. */

static unsigned long long entropy;
static time_t seconds;
static unsigned uses, time_reads, generator[31], place;

static unsigned draw(void) {
    uses++;
    entropy = entropy * 6364136223846793005ULL + 1442695040888963407ULL;
    return (entropy ^ entropy >> 29) * 0xbf58476d1ce4e5b9ULL >> 32;
}

/* The additive feedback generator that the GNU C library has, so that a seed gives the same moves as on Linux. */
static int next_random(void) {
    uses++;
    place = (place + 1) % 31;
    return (generator[(place + 2) % 31] += generator[(place + 30) % 31]) >> 1;
}

static void seed_random(unsigned seed) {
    long long value = (int)(seed ? seed : 1);
    for (place = 0; place < 31; place++) {
        generator[place] = value;
        value = (value * 16807 % 2147483647 + 2147483647) % 2147483647;
    }
    place = 0;
    for (int skipped = 0; skipped < 310; skipped++)
        next_random();
}

WEAK int rand(void) { return next_random(); }
WEAK long random(void) { return next_random(); }
WEAK void srand(unsigned seed) { seed_random(seed); }
WEAK void srandom(unsigned seed) { seed_random(seed); }

WEAK time_t time(time_t *copy) {
    uses++, time_reads++, seconds++;
    return copy ? *copy = seconds : seconds;
}

WEAK int clock_gettime(clockid_t which, struct timespec *now) {
    *now = (struct timespec){++seconds, draw() % 1000000000};
    return 0;
}

WEAK int gettimeofday(struct timeval *now, void *zone) {
    *now = (struct timeval){++seconds, draw() % 1000000};
    return 0;
}

/* std::random_device reads this. */
WEAK int getentropy(void *buffer, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(unsigned)) {
        unsigned drawn = draw();
        memcpy((char *)buffer + done, &drawn, size - done < sizeof drawn ? size - done : sizeof drawn);
    }
    return 0;
}

/* The audit, as in audit.c. The linker puts the student's variables between the markers of marker.c. */

extern char rps_first_data, rps_last_data, rps_first_zero, rps_last_zero;

enum { MOST_BLOCKS = 4096 };
static struct block { void *start; size_t size; } blocks[MOST_BLOCKS];
static int is_audited, block_count, has_too_many_blocks, wrote_state, calls_that_read_time;
static unsigned long long known_state, known_outside;

static void *track(void *start, size_t size) {
    if (!start && size)
        crash(NO_MEMORY);
    if (is_audited && block_count < MOST_BLOCKS)
        blocks[block_count++] = (struct block){start, size};
    has_too_many_blocks |= block_count == MOST_BLOCKS;
    return start;
}

static void *forget(void *start) {
    for (int at = block_count - 1; at >= 0; at--) {
        if (blocks[at].start == start)
            blocks[at] = blocks[--block_count];
    }
    return start;
}

/* The linker sends every call of `malloc` to `__wrap_malloc`, and likewise the others. `new` calls them too. */
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t), __real_free(void *);
void *__wrap_malloc(size_t size) { return track(__real_malloc(size), size); }
void *__wrap_calloc(size_t count, size_t size) { return track(__real_calloc(count, size), count * size); }
void *__wrap_realloc(void *start, size_t size) { return track(__real_realloc(forget(start), size), size); }
void __wrap_free(void *start) { __real_free(forget(start)); }

/* The FNV-1a hash. */
static unsigned long long hash(const char *start, size_t size) {
    unsigned long long sum = (size_t)start;
    for (size_t at = 0; at < size; at++)
        sum = (sum ^ (unsigned char)start[at]) * 0x100000001b3;
    return sum;
}

static unsigned long long hash_state(void) {
    unsigned long long sum = hash(&rps_first_data, &rps_last_data - &rps_first_data);
    for (int at = 0; at < block_count; at++)
        sum += hash(blocks[at].start, blocks[at].size);
    return sum + hash(&rps_first_zero, &rps_last_zero - &rps_first_zero);
}

static unsigned long long hash_outside(void) {
    static unsigned short seed[3];
    memcpy(seed, seed48(seed), sizeof seed);
    seed48(seed);
    return hash((char *)seed, sizeof seed) + uses + system_calls();
}

static void audited_call(const struct rps_function *functions, char *request) {
    unsigned reads_before = time_reads;
    answer_call(functions, request);
    if (is_audited) {
        wrote_state |= known_state != hash_state();
        calls_that_read_time += time_reads != reads_before;
    }
}

static void answer_audit(void) {
    write_side_effects(wrote_state | has_too_many_blocks, known_outside != hash_outside(), calls_that_read_time > 1);
    wrote_state = 0;
    known_state = hash_state();
}

/* Requests, which the page makes by calling `rps_answer`. */

static const struct rps_function *served;
static char reply_text[8 * LONGEST_TEXT];

/* Runs before the initialisers in the student's file, which may print or draw random numbers. */
__attribute__((constructor(100))) static void begin(void) {
    answers = fmemopen(reply_text, sizeof reply_text, "w");
    setvbuf(stdout, 0, _IONBF, 0);
    if (has_seed()) {
        entropy = given_seed(), seconds = is_match() ? entropy / 2 : entropy - 1;
        seed_random(entropy);
        srand48(entropy);
    } else {
        /* The student is running their program by hand, so its clock starts at the real time. */
        if (__wasi_clock_time_get(__WASI_CLOCKID_REALTIME, 1, &entropy) == 0)
            seconds = entropy / 1000000000;
        seed_random(1);
    }
    is_audited = is_audit();
    known_outside = hash_outside();
}

/* It leaves `main` without running any destructor, so that the page can go on to call `rps_answer`. */
int rps_serve(const struct rps_function *functions) {
    served = functions;
    __wasi_proc_exit(0);
}

__attribute__((export_name("rps_answer"))) void rps_answer(void) {
    static char line[(2 * MOST_ARGUMENTS + 1) * LONGEST_TEXT];
    char *request = line;
    copy_request(line, sizeof line);
    rewind(answers);
    fputs("{\"answer\":", answers);
    if (strcmp(next_word(&request), "call") == 0)
        audited_call(served, request);
    else
        answer_audit();
    fputs("}", answers);
    fflush(answers);
    reply(reply_text, ftell(answers));
}
