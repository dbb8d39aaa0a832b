/* During an audit, which probe.rs requests, this records the side effects of each call.
 *
 * It replaces `malloc`, so it is compiled only for a function that plays, and only for the GNU C library. */

#if defined(RPS_PLAYS) && defined(__GLIBC__) && defined(__LP64__) && !defined(__SANITIZE_ADDRESS__)
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

void *libc_malloc(size_t) SYMBOL("__libc_malloc");
void *libc_calloc(size_t, size_t) SYMBOL("__libc_calloc");
void *libc_realloc(void *, size_t) SYMBOL("__libc_realloc");
void *libc_memalign(size_t, size_t) SYMBOL("__libc_memalign");
void libc_free(void *) SYMBOL("__libc_free");
extern char data_start[] SYMBOL("__data_start");
extern char data_end[] SYMBOL("_end");
extern char cpp_output[] SYMBOL("_ZSt4cout") __attribute__((weak));
extern char cpp_errors[] SYMBOL("_ZSt4cerr") __attribute__((weak));

enum { MOST_BLOCKS = 4096, STREAM_SIZE = 272 };
typedef size_t __attribute__((may_alias)) any_word;
struct block { const void *start; size_t size; };

/* All of the audit's own variables are in this struct, so that they are not mistaken for the function's state. */
static struct {
    int is_on, block_count, has_too_many_blocks, wrote_state, calls_that_read_time;
    struct block blocks[MOST_BLOCKS], thread_locals;
    size_t state, chance;
    char generator[128], buffers[3][4096];
} audit;

static void *track(void *start, size_t size) {
    if (audit.is_on && start && audit.block_count < MOST_BLOCKS)
        audit.blocks[audit.block_count++] = (struct block){start, size};
    audit.has_too_many_blocks |= audit.block_count == MOST_BLOCKS;
    return start;
}

static void *forget(void *start) {
    for (int place = audit.block_count - 1; place >= 0; place--) {
        if (audit.blocks[place].start == start)
            audit.blocks[place] = audit.blocks[--audit.block_count];
    }
    return start;
}

/* These keep a list of the heap blocks in use. `new` calls them too. */
void *rps_malloc(size_t) REPLACES("malloc");
void *rps_malloc(size_t size) { return track(libc_malloc(size), size); }
void *rps_calloc(size_t, size_t) REPLACES("calloc");
void *rps_calloc(size_t count, size_t size) { return track(libc_calloc(count, size), count * size); }
void *rps_realloc(void *, size_t) REPLACES("realloc");
void *rps_realloc(void *start, size_t size) { return track(libc_realloc(forget(start), size), size); }
void *rps_aligned_alloc(size_t, size_t) REPLACES("aligned_alloc");
void *rps_aligned_alloc(size_t step, size_t size) { return track(libc_memalign(step, size), size); }
void rps_free(void *) REPLACES("free");
void rps_free(void *start) { libc_free(forget(start)); }

/* Both steps can be undone, so a change to one value always changes the sum. */
static size_t mixed(size_t sum, size_t value) {
    sum = (sum ^ value) * 0x9e3779b97f4a7c15;
    return sum ^ sum >> 32;
}

/* It skips `cout` and `cerr`, which printing changes, since they are not the function's state. It runs unoptimised
 * after every call, so it takes a word at a time where it can. All that it skips starts at a word's boundary. */
static size_t hash(const void *start, size_t size) {
    const char *byte = (const char *)start, *end = byte + size;
    size_t sum = (size_t)start;
    while (byte < end) {
        if (byte == (const char *)&audit)
            byte += sizeof audit;
        else if (byte == cpp_output || byte == cpp_errors)
            byte += STREAM_SIZE;
        else if ((size_t)byte % sizeof sum == 0 && (size_t)(end - byte) >= sizeof sum) {
            sum = mixed(sum, *(const any_word *)byte);
            byte += sizeof sum;
        } else
            sum = mixed(sum, (unsigned char)*byte++);
    }
    return sum;
}

/* Hashes the global, static and thread-local variables, and the heap blocks in use. */
static size_t hash_state(void) {
    size_t sum = hash(data_start, data_end - data_start);
    for (int place = 0; place < audit.block_count; place++)
        sum += hash(audit.blocks[place].start, audit.blocks[place].size);
    return sum + hash(audit.thread_locals.start, audit.thread_locals.size);
}

/* Hashes the random number generators of `rand` and `drand48`, and seeding.c's clocks and random device. */
static size_t hash_chance(void) {
    unsigned short seed[3] = {0, 0, 0}, *before = seed48(seed);
    memcpy(seed, before, sizeof seed);
    seed48(seed);
    return hash(audit.generator, sizeof audit.generator) + entropy + seconds
        + (seed[0] | (size_t)seed[1] << 16 | (size_t)seed[2] << 32) * 0x100000001b3;
}

/* The first module is the program itself. */
static int find_thread_locals(struct dl_phdr_info *module, size_t size, void *unused) {
    for (int place = 0; place < module->dlpi_phnum; place++) {
        if (module->dlpi_phdr[place].p_type == PT_TLS)
            audit.thread_locals = (struct block){module->dlpi_tls_data, module->dlpi_phdr[place].p_memsz};
    }
    return 1;
}

/* From here on, a system call ends the program, unless it only prints, reads a call or grows the heap. */
static void forbid_system_calls(void) {
#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_ABS, 0), ALLOW(SYS_read), ALLOW(SYS_write), ALLOW(SYS_writev), ALLOW(SYS_brk),
        ALLOW(SYS_futex), ALLOW(SYS_exit_group), BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)};
    struct sock_fprog filter = {sizeof steps / sizeof steps[0], steps};
    /* Reading the processor's clock also ends the program. */
    prctl(PR_SET_TSC, PR_TSC_SIGSEGV);
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    audit.is_on = prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static void begin_audit(FILE *requests, long seed) {
    FILE *streams[] = {requests, answers, stdout};
    for (int at = 0; at < 3; at++)
        setvbuf(streams[at], audit.buffers[at], _IOFBF, sizeof audit.buffers[at]);
    initstate((unsigned)seed, audit.generator, sizeof audit.generator);
    dl_iterate_phdr(find_thread_locals, 0);
    audit.chance = hash_chance();
    forbid_system_calls();
}

static void audited_call(const struct rps_function *functions, char *request) {
    long seconds_before = seconds;
    unsigned long long entropy_before = entropy;
    answer_call(functions, request);
    if (audit.is_on) {
        audit.wrote_state |= audit.state != hash_state();
        /* Counts the calls that used `time`, which is the only clock that does not change `entropy`. */
        audit.calls_that_read_time += seconds_before != seconds && entropy_before == entropy;
    }
}

static void answer_audit(void) {
    if (audit.is_on)
        write_side_effects(
            audit.wrote_state | audit.has_too_many_blocks, audit.chance != hash_chance(), audit.calls_that_read_time > 1);
    else
        fputs("{\"audited\":null}", answers);
    audit.wrote_state = 0;
    audit.state = hash_state();
}

#else
static void begin_audit(FILE *requests, long seed) {}
static void audited_call(const struct rps_function *functions, char *request) { answer_call(functions, request); }
static void answer_audit(void) { fputs("{\"audited\":null}", answers); }
#endif
