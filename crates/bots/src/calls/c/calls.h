
/* Follows before.h when functions are graded. `build_calls` in wrapper.rs writes the `main` that uses these. */

#ifdef __cplusplus
extern "C"
#endif
    int rps_sscanf(const char *, const char *, ...) RPS_SYMBOL("sscanf");

/* Refers to `rps_serve`, so that no warning about an unused function appears among the student's errors. */
__attribute__((unused)) static int (*rps_unused)(rps_wide (*)(int, int, int, int)) = rps_serve;

/* A function's number, and then its arguments. */
static rps_int rps_numbers[5];

static void rps_read_call(void) {
    char line[64] = "";
    rps_fgets(line, sizeof line, rps_calls);
    rps_sscanf(line, "%d %d %d %d %d", rps_numbers, rps_numbers + 1, rps_numbers + 2, rps_numbers + 3, rps_numbers + 4);
}

__attribute__((unused)) static void rps_print(rps_wide value) {
    rps_fprintf(rps_answers, "%lld\n", value);
    rps_fflush(rps_answers);
}

#ifdef __cplusplus
template <class F, class... V> rps_wide rps_apply(F function, V... values) { return (rps_wide)function(values...); }

/* For parameters that an int does not convert to by itself, such as `long &` or an enum. */
template <class R, class... A, class... V> rps_wide rps_convert_all(R (*function)(A...), V... values) {
    return rps_apply(function, (typename rps_value<A>::type)values...);
}

/* The first argument makes overload resolution prefer the plain call, where that compiles. */
#define RPS_CALLER(number, name)                                                                                  \
    template <class... rps_T>                                                                                     \
    auto rps_call_##number(rps_int, rps_T... rps_values) -> decltype((rps_wide)::name(rps_values...)) {           \
        return (rps_wide)::name(rps_values...);                                                                   \
    }                                                                                                             \
    template <class... rps_T> rps_wide rps_call_##number(rps_wide, rps_T... rps_values) {                         \
        return rps_convert_all(::name, rps_values...);                                                            \
    }
#define RPS_CALL(number, name, ...) rps_call_##number(0, __VA_ARGS__)
#else
#define RPS_CALLER(number, name)
#define RPS_CALL(number, name, ...) name(__VA_ARGS__)
#endif
