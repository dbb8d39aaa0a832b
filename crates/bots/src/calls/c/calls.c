/* Answers one call of a C or C++ function. protocol.rs describes requests and answers.
 *
 * It follows calls.h, and comes before the code that knows the system: process.c, or the web page's runtime.c.
 * A student's global variable takes the place of a library function of the same name, so this code and that code avoid
 * functions with everyday names, such as `read`, `write` and `signal`. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 16, LONGEST_TEXT = 16 << 10 };

/* Where the answer goes, as JSON. */
static FILE *answers;
/* It points to a variable of the call in progress, since an audit would take a global one for the function's state. */
static int *has_answered;

static void write_text(FILE *to, const char *text, size_t size) {
    fputc('"', to);
    for (size_t at = 0; at < size; at++) {
        unsigned char byte = text[at];
        fprintf(to, byte < ' ' || byte == '"' || byte == '\\' ? "\\u%04x" : "%c", byte);
    }
    fputc('"', to);
}

static FILE *answering(void) {
    *has_answered = 1;
    return answers;
}

static void returned_text(const char *text, size_t size) {
    fputs("{\"returned\":", answering());
    write_text(answers, text, size);
    fputc('}', answers);
}

void rps_returned_nothing(void) { fputs("\"returned_nothing\"", answering()); }
void rps_returned_integer(rps_wide value) { fprintf(answering(), "{\"returned\":%lld}", value); }
void rps_returned_boolean(int value) { fprintf(answering(), "{\"returned\":%s}", value ? "true" : "false"); }
void rps_returned_other(void) { fputs("{\"returned_other\":\"an object\"}", answering()); }

void rps_returned_letter(char value) {
    if (value < ' ' || value > '~')
        rps_returned_integer(value);
    else
        returned_text(&value, 1);
}

void rps_returned_real(double value) {
    if (value > -1e18 && value < 1e18 && value == (rps_wide)value)
        rps_returned_integer((rps_wide)value);
    else
        fprintf(answering(), "{\"returned_other\":\"%g\"}", value);
}

void rps_returned_chars(const char *value) {
    if (value)
        returned_text(value, strnlen(value, LONGEST_TEXT));
    else
        fputs("{\"returned_other\":\"a null pointer\"}", answering());
}

/* Cuts the next word from the start of `*line`. */
static char *next_word(char **line) {
    char *word = *line, *end = word + strcspn(word, " \n");
    *line = *end ? end + 1 : end;
    *end = 0;
    return word;
}

/* Decodes a word such as `s726f636b` in place, and gives the text's length. */
static size_t decode_text(char *word) {
    size_t size = strlen(word) / 2;
    for (size_t at = 0; at < size; at++) {
        char digits[3] = {word[2 * at + 1], word[2 * at + 2], 0};
        word[at] = (char)strtol(digits, 0, 16);
    }
    word[size] = 0;
    return size;
}

/* An older compiler leaves a variable that is never set as it finds it on the stack. It then finds this byte. */
static int arbitrary_byte = 0xfe;

__attribute__((noinline)) static void fill_stack(void) {
    char space[8 << 10];
    memset(space, arbitrary_byte, sizeof space);
    __asm__ volatile("" : : "r"(space) : "memory");
}

/* `request` is what follows the word `call`. */
static void answer_call(const struct rps_function *function, char *request) {
    /* A function may append to a string that it is given. */
    enum { SPARE_BYTES = 256 };
    struct rps_argument arguments[MOST_ARGUMENTS + 1];
    const char *name = next_word(&request);
    int was_called = 0;
    memset(arguments, 0, sizeof arguments);
    for (int at = 0; at <= MOST_ARGUMENTS; at++)
        arguments[at].rps_chars = request + strlen(request);
    for (struct rps_argument *argument = arguments; *request; argument++) {
        char *word = next_word(&request);
        size_t size = 0;
        if (*word == 's')
            size = decode_text(word);
        else
            argument->rps_number = (int)(argument->rps_large = atoll(word + 1));
        argument->rps_chars = (char *)memset(__builtin_alloca(size + SPARE_BYTES), 0, size + SPARE_BYTES);
        memcpy(argument->rps_chars, word, size);
        argument->rps_letter = *argument->rps_chars;
    }
    while (function->name && strcmp(function->name, name) != 0)
        function++;
    has_answered = &was_called;
    fill_stack();
    if (function->name)
        function->call(arguments);
    has_answered = 0;
    if (!was_called)
        fputs("\"absent\"", answers);
}

static void write_side_effects(int wrote_state, int used_outside, int keeps_reading_time) {
    const char *words[] = {"false", "true"};
    fprintf(answers, "{\"audited\":{\"wrote_state\":%s,\"used_outside\":%s,\"keeps_reading_time\":%s}}",
        words[wrote_state], words[used_outside], words[keeps_reading_time]);
}
