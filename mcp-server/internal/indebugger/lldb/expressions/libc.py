"""Calls of functions that have no debug information. The prototypes of the usual ones are known here."""
from __future__ import annotations

import lldb

from ..errors import ExpressionError
from ..values.datatypes import NUMBERS, Type, pointer_to
from ..values.primitives import DOUBLE, NOTHING, SINGLE, integer_type, long_double, long_size, plain_character
from ..values.values import Value
from . import arguments, calls, functions
from .runner import Runner

# The result, then the parameters: int, long, size_t, double, float, long double (e), pointer, text, void, int * (n),
# and `.` for any more.
_MATH = {
    "dd": "sqrt cbrt fabs floor ceil round trunc rint exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh",
    "ddd": "pow fmod fmin fmax hypot atan2 copysign", "ddi": "ldexp", "ld": "lround llround",
}
_PROTOTYPES = {
    **_MATH, "i": "getpid getppid gettid getuid rand", "n": "__errno_location", "z": "pthread_self", "ll": "labs llabs",
    "ii": "abs toupper tolower isalpha isalnum isdigit isxdigit isspace isupper islower isprint ispunct putchar close",
    "ip": "atoi puts fflush fileno feof ferror", "lp": "atol atoll ftell time", "dp": "atof", "dpp": "strtod",
    "lppi": "strtol strtoll", "zppi": "strtoul strtoull", "zp": "strlen malloc_usable_size", "zpz": "strnlen", "zpp": "strspn strcspn",
    "ipp": "strcmp strcasecmp fputs", "ippz": "memcmp strncmp strncasecmp", "tp": "getenv strdup", "ti": "strerror",
    "tpi": "strchr strrchr", "tpp": "strstr strcpy strcat", "tppz": "strncpy", "pz": "malloc", "pzz": "calloc", "ppz": "realloc",
    "pppz": "memcpy memmove", "ppiz": "memset memchr", "vp": "free", "ip.": "printf", "ipp.": "fprintf sprintf sscanf", "ipzp.": "snprintf",
}


def _prototype(name: str) -> str:
    for table, plain, letter in ((_PROTOTYPES, name, "d"), (_MATH, name.removesuffix("f"), "f"), (_MATH, name.removesuffix("l"), "e")):
        for letters, names in table.items():
            if plain in names.split():
                return letters.replace("d", letter)
    return ""


def is_known(name: str) -> bool:
    return bool(_prototype(name))


def call(runner: Runner, name: str, given: list[Value], cast: Type | None) -> Value | None:
    """`cast` is the type that the call is cast to. Returns None if the program has no such symbol."""
    program, convention = runner.program, calls.convention_of(runner)
    symbol = functions.symbol(program, name)
    if symbol is None or convention is None:
        return None
    word, pointer, letters = program.word_size, pointer_to(NOTHING, program), _prototype(name)
    types = {"i": integer_type(4, True), "l": integer_type(long_size(program), True), "z": integer_type(word, False), "d": DOUBLE, "f": SINGLE,
             "e": long_double(program), "p": pointer, "t": pointer_to(plain_character(program), program), "v": NOTHING,
             "n": pointer_to(integer_type(4, True), program)}
    result, parameters = types[letters[0]] if letters else cast, [types[letter] for letter in letters[1:].rstrip(".")]
    if result is None:
        raise ExpressionError(f"{name} has no debug information: cast the call to its result's type, as in (int){name}(…)")
    if letters and len(given) != len(parameters) and not (letters.endswith(".") and len(given) > len(parameters)):
        raise ExpressionError(f"{name} takes {len(parameters)} arguments, not {len(given)}")
    if not letters and any(value.type.kind in NUMBERS for value in given):
        runner.note(f"the prototype of {name} is not known, so its arguments were not converted")
    runner.will_write(result)
    address = symbol.GetStartAddress().GetLoadAddress(program.target)
    if symbol.GetType() == lldb.eSymbolTypeResolver:  # it returns the version that suits the processor
        address = calls.run(runner, address, calls.as_c(convention, pointer, []), []).integer()
    converted = [arguments.convert(runner, *pair) for pair in zip(given, parameters)]
    converted += [arguments.promoted(runner, value) for value in given[len(parameters):]]
    return calls.run(runner, address, calls.as_c(convention, result, [value.type for value in converted]), converted,
                     declared=len(parameters) if letters else None)
