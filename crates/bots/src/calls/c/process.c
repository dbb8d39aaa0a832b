/* The C harness as a process. It is compiled once, after calls.c, seeding.c and audit.c, and linked into each program.
 *
 * For cases, it takes over before any of the student's code has run, and forks for each case. */

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* A case that writes a larger file than this is ended by the system. */
enum { MOST_BYTES = 1 << 20, ERROR_BYTES_KEPT = 2000 };

static FILE *requests, *replies;
/* In the process of a case that is a call, what follows the word `call`. */
static char *pending_call;

static int temporary_file(void) {
    char path[4096];
    snprintf(path, sizeof path, "%s/case-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    int file = mkstemp(path);
    if (file < 0 || unlink(path) != 0)
        _exit(1);
    return file;
}

static void empty(int file) {
    if (lseek(file, 0, SEEK_END) > 0 && ftruncate(file, 0) != 0)
        _exit(1);
    lseek(file, 0, SEEK_SET);
}

/* Adds to the reply at most `most` bytes from the end of `file`. */
static void reply_with_text(const char *key, int file, long most) {
    static char text[LONGEST_TEXT];
    long size = lseek(file, 0, SEEK_END);
    size = pread(file, text, most, size > most ? size - most : 0);
    fprintf(replies, ",\"%s\":", key);
    write_text(replies, text, size > 0 ? size : 0);
}

struct case_files { int input, output, errors, answer; };

static void reply_to_case(struct case_files files, int status, const struct rusage *usage) {
    static char answer[8 * LONGEST_TEXT];
    long answer_size = pread(files.answer, answer, sizeof answer, 0);
    int ending = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    fputs("{\"answer\":", replies);
    if (ending == SIGXFSZ || lseek(files.output, 0, SEEK_END) > LONGEST_TEXT)
        fputs("\"flooded\"", replies);
    else if (answer_size > 0)
        fwrite(answer, 1, answer_size, replies);
    else if (ending == SIGPROF)
        fputs("\"timed_out\"", replies);
    else
        fprintf(replies, ending ? "{\"signalled\":%d}" : "{\"exited\":%d}", ending ? ending : WEXITSTATUS(status));
    reply_with_text("printed", files.output, LONGEST_TEXT);
    reply_with_text("errors", files.errors, ERROR_BYTES_KEPT);
    long microseconds = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000L;
    fprintf(replies, ",\"microseconds\":%ld}\n", microseconds + usage->ru_utime.tv_usec + usage->ru_stime.tv_usec);
}

static void handle_signal(int number, void (*handler)(int)) {
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = handler;
    action.sa_flags = SA_RESETHAND | SA_NODEFER;
    sigaction(number, &action, 0);
}

static void enter_case(struct case_files files, char *request) {
    next_word(&request);
    long seed = atol(next_word(&request)), milliseconds = atol(next_word(&request));
    struct itimerval timer = {{0, 0}, {milliseconds / 1000, (int)(milliseconds % 1000 * 1000)}};
    struct rlimit file_size = {MOST_BYTES, MOST_BYTES};
    fclose(requests);
    fclose(replies);
    answers = fdopen(files.answer, "w");
    if (strcmp(next_word(&request), "call") == 0) {
        pending_call = request;
    } else {
        char *input = next_word(&request);
        if (pwrite(files.input, input, decode_text(input), 0) < 0)
            _exit(1);
    }
    dup2(files.input, 0);
    dup2(files.output, 1);
    dup2(files.errors, 2);
    /* The first `time(0)` gives the seed, so a program draws the same numbers with `srand(time(0))` as without. */
    seed_everything(seed, seed - 1);
    handle_signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &file_size);
    setitimer(ITIMER_PROF, &timer, 0);
}

/* Returns only in the process of a case, which goes on to run the program. */
static void fork_for_each_case(void) {
    struct case_files files = {temporary_file(), temporary_file(), temporary_file(), temporary_file()};
    char *request = 0;
    size_t room = 0;
    fputs("{\"answer\":\"ready\"}\n", replies);
    while (fflush(replies) == 0 && getdelim(&request, &room, '\n', requests) > 0) {
        struct rusage usage;
        int status;
        empty(files.input), empty(files.output), empty(files.errors), empty(files.answer);
        pid_t child = fork();
        if (child == 0)
            return enter_case(files, request);
        if (child < 0 || wait4(child, &status, 0, &usage) < 0)
            _exit(1);
        reply_to_case(files, status, &usage);
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF && getenv("RPS_STOP_AT_TIME_OUT"))
            break;
    }
    fflush(replies);
    _exit(0);
}

/* An older C library has this only in a program that uses threads. */
#pragma weak pthread_kill

/* So that the report of a crash has what was printed just before it. */
static void flush_and_die(int cause) {
    fflush(stdout);
    if (pthread_kill)
        pthread_kill(pthread_self(), cause);
}

static void begin_match(void) {
    const int crashes[] = {SIGILL, SIGABRT, SIGFPE, SIGSEGV};
    long seed = atol(getenv("RPS_SEED"));
    answers = replies;
    /* What the file prints goes to stderr, since stdout carries the replies. */
    dup2(fileno(fopen("/dev/null", "r")), 0);
    dup2(2, 1);
    if (getenv("RPS_WATCHED"))
        setvbuf(stdout, 0, _IOLBF, 4096);
    for (int at = 0; at < 4; at++)
        handle_signal(crashes[at], flush_and_die);
    seed_everything(seed, seed / 2);
    if (getenv("RPS_AUDITED"))
        begin_audit(requests, seed);
}

/* Runs before the initialisers in the student's file, which may print or draw random numbers. */
__attribute__((constructor(101))) static void begin(void) {
    requests = fdopen(fcntl(0, F_DUPFD_CLOEXEC, 10), "r");
    replies = fdopen(fcntl(1, F_DUPFD_CLOEXEC, 10), "w");
    if (getenv("RPS_ARBITRARY_ZERO"))
        arbitrary_byte = 0;
    if (getenv("RPS_CASES")) {
        fork_for_each_case();
        fill_stack();
    } else {
        begin_match();
    }
}

int rps_serve(const struct rps_function *functions) {
    char line[4096], *request;
    fflush(stdout);
    if (pending_call) {
        empty(1);
        answer_call(functions, pending_call);
        return fflush(answers);
    }
    fputs("{\"answer\":\"ready\"}\n", replies);
    while (fflush(replies) == 0 && (request = fgets(line, sizeof line, requests))) {
        fputs("{\"answer\":", replies);
        if (strcmp(next_word(&request), "call") == 0)
            audited_call(functions, request);
        else
            answer_audit();
        fflush(stdout);
        fputs("}\n", replies);
    }
    return 0;
}
