/* Goes before a student's C or C++ file. c.rs writes the callers that go after it, and calls.c serves them.
 *
 * It includes no header, so it costs nothing to compile and declares no name that the file might use. */

#ifdef __cplusplus
extern "C" {
#endif

/* The file may well `#define int long long`. */
typedef int rps_int;
typedef long long rps_wide;

/* One argument, in each form that a parameter might take. */
struct rps_argument {
    rps_wide rps_large;
    int rps_number;
    char *rps_chars;
    char rps_letter;
};

struct rps_function {
    const char *name;
    void (*call)(struct rps_argument *);
};

/* Answers requests. The last of `functions` has no name. */
int rps_serve(const struct rps_function *functions);

/* A caller reports what its function has returned through one of these. */
void rps_returned_nothing(void);
void rps_returned_integer(rps_wide);
void rps_returned_real(double);
void rps_returned_boolean(int);
void rps_returned_letter(char);
void rps_returned_chars(const char *);
void rps_returned_other(void);

#ifdef __cplusplus
}

/* Of two overloads that both compile, the one with the higher rank is chosen. */
template <int rank> struct rps_rank : rps_rank<rank - 1> {};
template <> struct rps_rank<0> {};
typedef rps_rank<9> rps_best;

/* These take the value's address, so that no conversion blurs its type. */
inline void rps_report(const bool *value, rps_best) { rps_returned_boolean(*value); }
inline void rps_report(const char *value, rps_best) { rps_returned_letter(*value); }
inline void rps_report(const float *value, rps_best) { rps_returned_real(*value); }
inline void rps_report(const double *value, rps_best) { rps_returned_real(*value); }
inline void rps_report(char *const *value, rps_best) { rps_returned_chars(*value); }
inline void rps_report(const char *const *value, rps_best) { rps_returned_chars(*value); }
template <class T> auto rps_report(const T *value, rps_rank<2>) -> decltype(rps_returned_chars(value->data())) {
    char *copy = new char[value->size() + 1]();
    __builtin_memcpy(copy, value->data(), value->size());
    rps_returned_chars(copy);
    delete[] copy;
}
template <class T> auto rps_report(const T *value, rps_rank<1>) -> decltype((void)static_cast<rps_wide>(*value)) {
    rps_returned_integer(static_cast<rps_wide>(*value));
}
template <class T> void rps_report(const T *, rps_rank<0>) { rps_returned_other(); }

/* In `(call, rps_end())`, our comma reports a value. For a `void` call the built-in comma is used instead. */
struct rps_end {};
struct rps_reported {};
template <class T> rps_reported operator,(const T &value, rps_end) {
    rps_report(&value, rps_best());
    return rps_reported();
}
inline void rps_finish(rps_reported) {}
inline void rps_finish(rps_end) { rps_returned_nothing(); }

/* A caller's `rps_convert` uses these two. */
template <class T> struct rps_plain { typedef T type; };
template <class T> struct rps_plain<T &> { typedef T type; };
template <class F, class... V> auto rps_apply(F function, V... values) -> decltype(function(values...)) {
    return function(values...);
}

struct rps_cpp_argument : rps_argument {
    bool rps_truth;
#ifdef RPS_HAS_TEXT
    std::string rps_text;
#endif
    rps_cpp_argument(const rps_argument &given) : rps_argument(given), rps_truth(given.rps_number != 0) {
#ifdef RPS_HAS_TEXT
        rps_text = rps_chars;
#endif
    }
};

#define RPS_PASTED(first, second) first##second
#define RPS_JOINED(first, second) RPS_PASTED(first, second)

/* One way to call a function. If the call does not compile, the compiler passes on to the way of the next rank. */
#define RPS_WAY(rank, ...)                                                                                            \
    template <class rps_T> static auto rps_call(rps_T *rps_given, rps_rank<rank>) -> decltype((void)(__VA_ARGS__)) { \
        rps_finish((__VA_ARGS__, rps_end()));                                                                         \
    }

/* Makes each function's name known to the compiler, even if the file does not declare it. */
namespace rps_absent {
struct rps_never;
}
using namespace rps_absent;

#else

typedef struct { char unused; } rps_void;
__attribute__((unused)) static void rps_returned_void(rps_void nothing) { rps_returned_nothing(); }

#define RPS_IS_VOID(call) __builtin_types_compatible_p(__typeof__(call), void)
#define RPS_REPORT(call)                                                                                              \
    __auto_type rps_value = __builtin_choose_expr(RPS_IS_VOID(call), (call, (rps_void){0}), call);                   \
    _Generic(rps_value,                                                                                               \
        rps_void: rps_returned_void,                                                                                  \
        _Bool: rps_returned_boolean,                                                                                  \
        char: rps_returned_letter,                                                                                    \
        float: rps_returned_real,                                                                                     \
        double: rps_returned_real,                                                                                    \
        char *: rps_returned_chars,                                                                                   \
        const char *: rps_returned_chars,                                                                             \
        default: rps_returned_integer)(rps_value)

#endif
