/* Goes after a student's C or C++ file, with RPS_FUNCTION defined as the name of the function. */

#undef main

#ifdef __cplusplus
/* The last argument prefers the plain call, where that compiles. */
template <class rps_T>
auto rps_choose(rps_T rps_a, rps_T rps_b, rps_T rps_c, rps_T rps_d, rps_int)
    -> decltype((rps_wide)::RPS_FUNCTION(rps_a, rps_b, rps_c, rps_d)) {
    return (rps_wide)::RPS_FUNCTION(rps_a, rps_b, rps_c, rps_d);
}

template <class rps_T> rps_wide rps_choose(rps_T rps_a, rps_T rps_b, rps_T rps_c, rps_T rps_d, rps_wide) {
    return rps_convert(::RPS_FUNCTION, rps_a, rps_b, rps_c, rps_d);
}
#endif

static rps_wide rps_call(rps_int rps_a, rps_int rps_b, rps_int rps_c, rps_int rps_d) {
#ifdef __cplusplus
    return rps_choose(rps_a, rps_b, rps_c, rps_d, 0);
#else
    return RPS_FUNCTION(rps_a, rps_b, rps_c, rps_d);
#endif
}

rps_int main(void) { return rps_serve(rps_call); }
