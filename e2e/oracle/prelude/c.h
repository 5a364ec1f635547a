#ifdef __aarch64__
#define QUADRUPLE_CASE
#else
#define QUADRUPLE_CASE __float128: put_quadruple,
#endif
#define put_number(x) _Generic((x), bool: put_bool, char: put_byte, signed char: put_byte, unsigned char: put_byte, \
    float: put_float, double: put_double, long double: put_extended, QUADRUPLE_CASE \
    unsigned __int128: put_unsigned, default: put_signed)(x)

/* A comparison is an int in C, and the debugger may say true or false. */
#define put_computed(x) (put("computed("), put_number(x), put(")"))

