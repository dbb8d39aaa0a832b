/* Linked into a student's C or C++ program, so that one start of the program can answer many cases.
 *
 * It does nothing unless RPS_BATCH is set. Then it runs before any of the student's code, and forks for each input,
 * so that each case still starts afresh. `Executable::run_each` describes the input and the output. */

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_INPUT = 1 << 20, MOST_OUTPUT = 4096 };

/* Reads until the input ends or the buffer is full. */
static long read_all(int from, char *into, long most) {
    long size = 0, got;
    while (size < most && (got = read(from, into + size, most - size)) > 0)
        size += got;
    return size;
}

/* Returns only in a child, which goes on to run the program. */
__attribute__((noinline)) static void fork_for_each_input(void) {
    static char inputs[MOST_INPUT + 1], answer[MOST_OUTPUT + 2];
    char *input, *end = inputs + read_all(0, inputs, MOST_INPUT);
    int nowhere = open("/dev/null", O_WRONLY);
    unsetenv("RPS_BATCH");
    for (input = inputs; input < end; input += strlen(input) + 1) {
        int in[2], out[2], status = 1;
        long size;
        pid_t child;
        if (pipe(in) || pipe(out) || write(in[1], input, strlen(input)) < 0 || close(in[1]) || (child = fork()) < 0)
            _exit(1);
        if (child == 0) {
            dup2(in[0], 0), dup2(out[1], 1), dup2(nowhere, 2);
            close(in[0]), close(out[0]), close(out[1]), close(nowhere);
            return;
        }
        close(in[0]), close(out[1]);
        size = read_all(out[0], answer + 1, MOST_OUTPUT);
        close(out[0]);
        if (size == MOST_OUTPUT)
            kill(child, SIGKILL);
        waitpid(child, &status, 0);
        answer[0] = status == 0 && size < MOST_OUTPUT && !memchr(answer + 1, 0, size) ? '+' : '-';
        size = answer[0] == '+' ? size + 1 : 1;
        answer[size] = 0;
        if (write(1, answer, size + 1) != size + 1)
            _exit(1);
    }
    _exit(0);
}

/* A student's uninitialised variable holds whatever was left on the stack. The gap keeps this file's data away from
 * the part of the stack that the student's code will use. */
__attribute__((noinline)) static void leave_the_stack_alone(void) {
    volatile char gap[1 << 16];
    gap[0] = 0;
    fork_for_each_input();
}

__attribute__((constructor(100))) static void begin(void) {
    if (getenv("RPS_BATCH"))
        leave_the_stack_alone();
}
