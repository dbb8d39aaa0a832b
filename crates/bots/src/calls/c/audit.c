/* Goes after before.h. During an audit, which probe.rs requests, it records the side effects of each call.
 *
 * Like before.h, it declares no name that the student's file might use. An audit works only with the GNU C library
 * or in the web page. RPS_CALLED is the name of the function, in quotes. */

/* Detects a missing `return` in C, where the function would return whatever a register holds. For C++, the compiler
 * adds this check. */
static int rps_has_returned;

static rps_wide rps_checked(rps_wide move) {
#ifndef __cplusplus
    if (!rps_has_returned)
        __builtin_trap();
    rps_has_returned = 0;
#endif
    return move;
}

#if defined(__linux__) && defined(__LP64__) && __has_include(<gnu/libc-version.h>)
#include <sys/syscall.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long rps_size;

void *rps_libc_malloc(rps_size) RPS_SYMBOL("__libc_malloc");
void *rps_libc_calloc(rps_size, rps_size) RPS_SYMBOL("__libc_calloc");
void *rps_libc_realloc(void *, rps_size) RPS_SYMBOL("__libc_realloc");
void *rps_libc_memalign(rps_size, rps_size) RPS_SYMBOL("__libc_memalign");
void rps_libc_free(void *) RPS_SYMBOL("__libc_free");
char *rps_initstate(unsigned, char *, rps_size) RPS_SYMBOL("initstate");
unsigned short *rps_seed48(unsigned short *) RPS_SYMBOL("seed48");
int rps_prctl(int, ...) RPS_SYMBOL("prctl");
extern char rps_data_start[] RPS_SYMBOL("__data_start");
extern char rps_data_end[] RPS_SYMBOL("_end");
extern char rps_cout[] RPS_SYMBOL("_ZSt4cout") __attribute__((weak));
extern char rps_cerr[] RPS_SYMBOL("_ZSt4cerr") __attribute__((weak));

/* The start of `Elf64_Phdr` and `struct dl_phdr_info`, which say where the thread-local variables are. */
struct rps_segment { unsigned type, flags; rps_size offset, address, physical, file_size, size, alignment; };
struct rps_module { rps_size base, name; struct rps_segment *segments; unsigned short count; rps_size unused[3]; char *locals; };
int rps_each_module(int (*)(struct rps_module *, rps_size, void *), void *) RPS_SYMBOL("dl_iterate_phdr");

enum { rps_most_blocks = 4096, rps_stream_size = 272 };
struct rps_block { const void *start; rps_size size; };

/* All of the audit's own variables are in this struct, so that they are not mistaken for the function's state. */
static struct {
    int is_on, block_count, has_too_many_blocks, wrote_state, used_chance, calls_that_read_time;
    struct rps_block blocks[rps_most_blocks], thread_locals;
    rps_size state, chance;
    rps_wide (*function)(int, int, int, int);
    char generator[128], buffers[3][4096];
} rps_audit;

static void *rps_track(void *start, rps_size size) {
    int count = rps_audit.block_count;
    if (rps_audit.is_on && start && count < rps_most_blocks) {
        rps_audit.blocks[count].start = start;
        rps_audit.blocks[count].size = size;
        rps_audit.block_count = count + 1;
    }
    rps_audit.has_too_many_blocks |= count == rps_most_blocks;
    return start;
}

static void *rps_forget(void *start) {
    int place;
    for (place = rps_audit.block_count - 1; place >= 0; place--) {
        if (rps_audit.blocks[place].start == start)
            rps_audit.blocks[place] = rps_audit.blocks[--rps_audit.block_count];
    }
    return start;
}

/* These replace the C library's allocator, to keep a list of the heap blocks in use. `new` calls them too. */
void *rps_malloc(rps_size) RPS_SYMBOL("malloc");
void *rps_malloc(rps_size size) { return rps_track(rps_libc_malloc(size), size); }
void *rps_calloc(rps_size, rps_size) RPS_SYMBOL("calloc");
void *rps_calloc(rps_size count, rps_size size) { return rps_track(rps_libc_calloc(count, size), count * size); }
void *rps_realloc(void *, rps_size) RPS_SYMBOL("realloc");
void *rps_realloc(void *start, rps_size size) { return rps_track(rps_libc_realloc(rps_forget(start), size), size); }
void *rps_aligned_alloc(rps_size, rps_size) RPS_SYMBOL("aligned_alloc");
void *rps_aligned_alloc(rps_size step, rps_size size) { return rps_track(rps_libc_memalign(step, size), size); }
void rps_free(void *) RPS_SYMBOL("free");
void rps_free(void *start) { rps_libc_free(rps_forget(start)); }

/* The FNV-1a hash. It skips `cout` and `cerr`, which printing changes, since they are not the function's state. */
static rps_size rps_hash(const void *start, rps_size size) {
    const char *byte = (const char *)start, *end = byte + size;
    rps_size hash = (rps_size)start;
    while (byte < end) {
        if (byte == (const char *)&rps_audit)
            byte += sizeof rps_audit;
        else if (byte == rps_cout || byte == rps_cerr)
            byte += rps_stream_size;
        else
            hash = (hash ^ (unsigned char)*byte++) * 0x100000001b3;
    }
    return hash;
}

/* Hashes the global, static and thread-local variables, and the heap blocks in use. */
static rps_size rps_hash_state(void) {
    rps_size hash = rps_hash(rps_data_start, rps_data_end - rps_data_start);
    int place;
    for (place = 0; place < rps_audit.block_count; place++)
        hash += rps_hash(rps_audit.blocks[place].start, rps_audit.blocks[place].size);
    return hash + rps_hash(rps_audit.thread_locals.start, rps_audit.thread_locals.size);
}

/* Hashes the random number generators of `rand` and `drand48`, and before.h's fake clocks and random device. */
static rps_size rps_hash_chance(void) {
    unsigned short seed[3] = {0, 0, 0}, *before = rps_seed48(seed);
    __builtin_memcpy(seed, before, sizeof seed);
    rps_seed48(seed);
    return rps_hash(rps_audit.generator, sizeof rps_audit.generator) + rps_entropy + rps_seconds
        + (seed[0] | (rps_size)seed[1] << 16 | (rps_size)seed[2] << 32) * 0x100000001b3;
}

/* The first module is the program itself. */
static int rps_find_thread_locals(struct rps_module *module, rps_size size, void *unused) {
    const unsigned thread_local_type = 7; /* PT_TLS */
    int place;
    for (place = 0; place < module->count; place++) {
        if (module->segments[place].type == thread_local_type) {
            rps_audit.thread_locals.start = module->locals;
            rps_audit.thread_locals.size = module->segments[place].size;
        }
    }
    return 1;
}

/* From here on, a system call ends the program, unless it only prints, reads a call or grows the heap. */
static void rps_forbid_system_calls(void) {
#define RPS_ALLOW(call) {0x15, 0, 1, call}, {0x06, 0, 0, 0x7fff0000}
    struct { unsigned short code; unsigned char if_so, if_not; unsigned value; } steps[] = {
        {0x20, 0, 0, 0}, RPS_ALLOW(SYS_read), RPS_ALLOW(SYS_write), RPS_ALLOW(SYS_writev), RPS_ALLOW(SYS_brk),
        RPS_ALLOW(SYS_futex), RPS_ALLOW(SYS_exit_group), {0x06, 0, 0, 0x80000000}};
    struct { unsigned short count; void *steps; } filter = {sizeof steps / sizeof steps[0], steps};
    rps_prctl(26, 2L);             /* PR_SET_TSC: reading the processor's clock also ends the program. */
    rps_prctl(38, 1L, 0L, 0L, 0L); /* PR_SET_NO_NEW_PRIVS */
    rps_audit.is_on = rps_prctl(22, 2L, &filter) == 0; /* PR_SET_SECCOMP */
}

/* Runs after before.h's set-up, and before the initialisers in the student's file. */
__attribute__((constructor(102))) static void rps_begin_audit(void) {
    if (!rps_getenv("RPS_AUDITED"))
        return;
    rps_setvbuf(rps_calls, rps_audit.buffers[0], 0, sizeof rps_audit.buffers[0]);
    rps_setvbuf(rps_answers, rps_audit.buffers[1], 0, sizeof rps_audit.buffers[1]);
    rps_setvbuf(rps_stdout, rps_audit.buffers[2], 0, sizeof rps_audit.buffers[2]);
    rps_initstate((unsigned)rps_atol(rps_getenv("RPS_SEED")), rps_audit.generator, sizeof rps_audit.generator);
    rps_each_module(rps_find_thread_locals, 0);
    rps_audit.chance = rps_hash_chance();
    rps_forbid_system_calls();
}

/* A call as player 3 is a question about side effects, and its `result` argument says which: see process.rs. The
 * answer is 1 for no, 2 for yes or 3 for unknown. */
static rps_wide rps_answer_question(int question) {
    int answers[3];
    answers[0] = rps_audit.wrote_state | rps_audit.has_too_many_blocks;
    answers[1] = rps_audit.chance != rps_hash_chance();
    answers[2] = rps_audit.calls_that_read_time > 1;
    if (question == 0)
        rps_audit.wrote_state = 0;
    rps_audit.state = rps_hash_state();
    return rps_audit.is_on ? 1 + answers[question] : 3;
}

static rps_wide rps_audited_call(int player, int result, int own, int their) {
    long seconds = rps_seconds;
    unsigned long long entropy = rps_entropy;
    rps_wide move;
    if (player == 3)
        return rps_answer_question(result);
    move = rps_checked(rps_audit.function(player, result, own, their));
    if (rps_audit.is_on) {
        rps_audit.wrote_state |= rps_audit.state != rps_hash_state();
        /* Counts the calls that used `time`, which is the only fake clock that does not change `rps_entropy`. */
        rps_audit.calls_that_read_time += seconds != rps_seconds && entropy == rps_entropy;
    }
    return move;
}

#ifdef __cplusplus
}
#endif

#else
static struct { rps_wide (*function)(int, int, int, int); } rps_audit;

static rps_wide rps_audited_call(int player, int result, int own, int their) {
#ifdef __wasm__
    rps_wide move = rps_audited(rps_audit.function, player, result, own, their);
    return player == 3 ? move : rps_checked(move);
#else
    return player == 3 ? 3 : rps_checked(rps_audit.function(player, result, own, their));
#endif
}
#endif

#define rps_serve(served) (rps_audit.function = served, rps_serve(rps_audited_call))
#ifndef __cplusplus
#define return for (rps_has_returned |= !__builtin_strcmp(__func__, RPS_CALLED);;) return
#endif
