/* In the page, this takes the place of before.h, up to the C++ templates at the end of that file.
 * web/page/languages/runtime.c defines these functions. */

#define RPS_SYMBOL(name) __asm__(name)

#ifdef __cplusplus
extern "C" {
#endif

typedef int rps_int;
typedef long long rps_wide;

void rps_begin(void);
int rps_serve(rps_wide (*function)(int, int, int, int));
rps_wide rps_audited(rps_wide (*function)(int, int, int, int), int player, int result, int own, int their);
void rps_copy_call(char *line, int size);
void rps_answer(rps_wide value);

/* The web page has no pipes, so the reads and writes in calls.h become direct calls to the page. */
#define rps_fgets(line, size, pipe) rps_copy_call(line, size)
#define rps_fprintf(pipe, format, value) rps_answer(value)
#define rps_fflush(pipe)

/* Runs before the initialisers in the student's file, which may print or draw random numbers. */
__attribute__((constructor(101))) static void rps_start(void) { rps_begin(); }

