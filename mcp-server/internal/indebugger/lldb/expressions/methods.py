"""The standard methods and functions that are answered from memory, without running the program."""
from __future__ import annotations

import copy
import re

from ..errors import ExpressionError
from ..values.datatypes import CHAR, FLOAT, INT, POINTER, REFERENCE, STRUCT, Type, pointer_to
from ..values.decoding import content_of, view_of
from ..values.primitives import CHARACTER, integer_type
from ..values.rendering import Rendering
from ..values.type_names import base_name, short_name
from ..values.values import Value, from_number
from ..values.views import Mapping, Pointer, Record, Sequence, Text, Word, Wrapper, storage_of
from . import assignment, hierarchy, keys, operands, operators
from .access import element, held, index_number, length_of, null_error, size_value, subrange, unwrap
from .comparison import compare, order_of
from .runner import Runner

_COUNT = re.compile(r"(?:\w+::)*(?:Rc|Arc|Weak)::(strong|weak)_count")


def method(runner: Runner, value: Value, name: str, arguments: list[Value], source: str) -> Value | None:
    """Answer a call on a standard type from memory. Returns None if the program's own code must run."""
    holder = value.pointee() if value.type.kind == REFERENCE else value
    while holder.type.kind == POINTER and holder.type.target.kind in (STRUCT, POINTER) and holder.integer():
        holder = holder.pointee()
    if holder.type.language.is_standard(holder.type):
        answer = _number_method(runner, holder, name, arguments) or _holder_method(holder, name, arguments, source)
        if answer is not None:
            return answer
    content, view = content_of(value, through_pointers=True)
    if isinstance(view, (Text, Sequence, Mapping)):
        return _container_method(runner, content, view, name, arguments, source)
    if isinstance(view, Word) and view.is_null:
        raise null_error(source, view)
    return None


def stand_in(value: Value, name: str, arguments: list[Value]) -> Value | None:
    """Answer for a standard C++ method that is not compiled. The result reads as the real one would, but has a simpler type."""
    view, kind = view_of(value), base_name(value.type.name)
    if arguments or not value.type.language.is_standard(value.type):
        return None
    if name in ("begin", "cbegin", "end", "cend") and (storage := storage_of(view)) is not None and storage.address is not None:
        return from_number(value.program, pointer_to(storage.type.target, value.program), storage.address + storage.type.size * name.endswith("end"))
    if kind in ("complex", "duration", "time_point", "expected") and isinstance(view, Record) and not view.is_raw:
        parts = dict(view.members)  # each is named after the method that returns it
        return operands.boolean(value, "error" not in parts) if (kind, name) == ("expected", "has_value") else parts.get(name)
    return value if (kind, name) == ("weak_ptr", "lock") and not operands.is_null(value) else None


def _get(value: Value, index: int) -> Value | None:
    kind, view = base_name(value.type.name), view_of(value)
    if kind == "variant" and isinstance(view, Wrapper):
        if operands.variant_index(value) != index:
            raise ExpressionError(f"the variant holds alternative {operands.variant_index(value)}, so this would throw")
        view.content.type = copy.copy(view.content.type)
        view.content.type.shows_name = False
        return view.content
    return element(value, size_value(value, index), "it") if kind in ("tuple", "pair", "array") else None


def _extreme(runner: Runner, name: str, first: Value, second: Value) -> Value:
    chosen = second if (compare(runner, "<", second, first) if name == "min" else compare(runner, "<", first, second)) else first
    return assignment.convert(chosen, operators.common_type(first, second)) or chosen if first.type.name != second.type.name else chosen


def _bitset_method(value: Value, view: Sequence, name: str, arguments: list[Value]) -> Value | None:
    if name == "test" and len(arguments) == 1:
        return view.items(index_number(arguments[0], view.length), 1)[0]
    if arguments or name not in ("count", "any", "none", "all", "size"):
        return None
    count = view.length if name == "size" else sum(bit.integer() for bit in keys.scan(view.items, view.length))
    truths = {"any": count > 0, "none": count == 0, "all": count == view.length}
    return operands.boolean(value, truths[name]) if name in truths else size_value(value, count)


def _number_method(runner: Runner, value: Value, name: str, arguments: list[Value]) -> Value | None:
    """Those of Rust's numbers, which are seldom compiled."""
    if value.type.language.converts_implicitly or (value := operands.plain(value)).type.kind not in (INT, FLOAT):
        return None
    number = value.number()
    if name == "abs" and not arguments:
        return operators.unary("-" if number < 0 else "+", value)
    if name == "is_nan" and not arguments:
        return operands.boolean(value, number != number)
    if name in ("min", "max") and len(arguments) == 1 and value.type.kind == INT:
        return _extreme(runner, name, value, operands.plain(arguments[0]))
    symbol = {"wrapping_add": "+%", "wrapping_sub": "-%", "wrapping_mul": "*%"}.get(name)
    return operators.binary(symbol, value, arguments[0]) if symbol and len(arguments) == 1 else None


def _holder_method(value: Value, name: str, arguments: list[Value], source: str) -> Value | None:
    view, language, kind = content_of(value)[1], value.type.language, base_name(value.type.name)
    if name in ("value_or", "unwrap_or") and len(arguments) == 1 and language.is_optional(value.type):
        return unwrap(value, source) if operands.has_value(value) else arguments[0]
    if arguments:
        return None
    if isinstance(view, Record) and name.startswith("is_") and name[3:].capitalize() in view.variants:
        return operands.boolean(value, view.variant == name[3:].capitalize())
    if name == "has_value" and kind == "optional":
        return operands.boolean(value, operands.has_value(value))
    if name == "value" and kind == "optional":
        return unwrap(value, source)
    if name == "unwrap" and isinstance(view, Record) and view.variants:
        return unwrap(value, source)
    if name == "get" and kind in ("unique_ptr", "shared_ptr"):
        return operands.as_pointer(value)
    if name == "use_count" and kind in ("shared_ptr", "weak_ptr"):
        return _count(value, "strong", integer_type(value.program.word_size, True))
    if name == "index" and kind == "variant" and isinstance(view_of(value), Wrapper):
        return size_value(value, operands.variant_index(value))
    if name == "expired" and kind == "weak_ptr":
        return operands.boolean(value, operands.is_null(value))
    if name in ("strong_count", "weak_count") and kind == "Weak":
        return _count(value, name.removesuffix("_count"))
    if (kind, name) in (("RefCell", "borrow"), ("Cell", "get"), ("NonZero", "get"), ("atomic", "load"), ("reference_wrapper", "get")) \
            or (name == "load" and kind.startswith("Atomic")):
        content = held(value)
        if name != "borrow" or content.address is None:
            return content
        guard = Type(POINTER, f"&{content.type.name}", value.program.word_size, language=language)
        guard.target = content.type
        return from_number(value.program, guard, content.address)
    if name in ("borrow", "get") and kind in ("Rc", "Arc", "Box") and isinstance(own := view_of(value), Pointer) and own.pointee:
        return _holder_method(own.pointee, name, arguments, source) if language.is_standard(own.pointee.type) else None
    return None


def _count(value: Value, which: str, datatype: Type | None = None) -> Value:
    while value.type.kind == POINTER:
        value = value.pointee()
    view = view_of(value)
    is_empty = isinstance(view, Word) and view.is_null
    counts = view.counts if isinstance(view, Pointer) else (0, 0) if is_empty and not _has_control_block(value) else None
    if counts is None:
        raise ExpressionError(f"the reference counts of this {short_name(value.type)} cannot be read")
    number = counts[which == "weak"]
    return size_value(value, number) if datatype is None else from_number(value.program, datatype, number)


def _has_control_block(value: Value) -> bool:
    """A null shared_ptr may have owners all the same."""
    return base_name(value.type.name) == "shared_ptr" and any(value.read(value.program.word_size))


def _optional(like: Value, content: Value | None) -> Value:
    """Make what Rust's or Zig's `get` returns."""
    language = like.type.language
    name = short_name(content.type) if content else "_"
    datatype = Type(STRUCT, f"core::option::Option<&{name}>" if language.success_variants else f"?{name}", 0, language=language)
    if language.success_variants:
        variant = "Some" if content else "None"
        datatype.decoder = lambda _: Record([("0", content)] if content else [], variant, True, variant, ("None", "Some"))
    else:
        datatype.decoder = lambda _: Wrapper(content) if content else Word(language.null_text, is_null=True)
    return Value(like.program, datatype)


def _container_method(runner: Runner, value: Value, view: Text | Sequence | Mapping, name: str, arguments: list[Value],
                      source: str) -> Value | None:
    language, kind = value.type.language, base_name(value.type.name)
    if kind == "bitset" and isinstance(view, Sequence):
        return _bitset_method(value, view, name, arguments)
    if language.has_classes and ("stream" in kind or "buf" in kind or kind == "path"):  # these read as text, but are not strings
        return subrange(value, None, None, source) if name in ("str", "view", "string", "native") and not arguments else None
    if not arguments:
        if name in language.length_methods:
            return size_value(value, length_of(view))
        if name in ("is_empty", "empty"):
            return operands.boolean(value, view.length == 0)
        if name in ("front", "back", "first", "last") and not isinstance(view, Mapping) and (name in ("front", "back") or language.success_variants):
            found = element(value, size_value(value, 0 if name in ("front", "first") else length_of(view) - 1), source) if view.length else None
            if found is None and not language.success_variants:
                raise ExpressionError(f"{source} is empty")
            return _optional(value, found) if language.success_variants else found
        if name in ("as_str", "as_slice") and not isinstance(view, Mapping):
            return value
        if name in ("data", "as_ptr", "c_str") and not isinstance(view, Mapping):
            storage = storage_of(view)
            return operands.as_pointer(storage) if storage else None
    if isinstance(view, Text) and language.has_classes and name == "substr" and len(arguments) in (1, 2):
        start = index_number(arguments[0], view.length + 1)
        end = min(start + index_number(arguments[1]) % (1 << 64), view.length) if arguments[1:] else view.length
        return subrange(value, size_value(value, start), size_value(value, end), source)
    if len(arguments) != 1:
        return None
    argument, is_keyed = arguments[0], isinstance(view, Mapping) or (isinstance(view, Sequence) and view.is_set)
    if name == "at":
        return element(value, argument, source, lambda container, mapping: keys.look_up(runner, container, mapping, argument))
    if isinstance(view, Text):
        return _text_method(value, name, argument)
    if name == "get" and not language.lldb_can_compile:
        if is_keyed:
            return _optional(value, keys.look_up(runner, value, view, argument))
        return _optional(value, element(value, argument, source) if 0 <= index_number(argument) < view.length else None)
    if name in ("contains", "contains_key") or (name == "count" and "multi" not in value.type.name.partition("<")[0]):
        is_found = keys.look_up(runner, value, view, argument) is not None
        return size_value(value, is_found) if name == "count" else operands.boolean(value, is_found)
    return None


def _text_method(value: Value, name: str, argument: Value) -> Value | None:
    is_character = operands.plain(argument).type.kind == CHAR and 0 <= operands.plain(argument).integer() < 0x80
    part = bytes([operands.plain(argument).integer()]) if is_character else operands.text_of(argument)
    if part is not None and name in ("find", "rfind") and value.type.language.has_classes and "<char," in value.type.name:
        text = operands.text_of(value) or b""
        return size_value(value, text.find(part) if name == "find" else text.rfind(part))
    if part is None or name not in ("contains", "starts_with", "ends_with"):
        return None
    text = operands.text_of(value, len(part) if name == "starts_with" else None) or b""
    if name == "contains":
        return operands.boolean(value, part in text)
    return operands.boolean(value, text.startswith(part) if name == "starts_with" else text.endswith(part))


def function(runner: Runner, name: str, arguments: list[Value]) -> Value | None:
    """Answer the standard functions that conditions use. Calling them is slow, if they are compiled at all."""
    if len(arguments) == 1 and (count := _COUNT.fullmatch(name)):
        return _count(arguments[0], count[1])
    if name in ("std::min", "std::max", "std::cmp::min", "std::cmp::max", "@min", "@max") and len(arguments) == 2 \
            and all(hierarchy.as_declared(each).type.kind in (INT, FLOAT) for each in arguments):
        return _extreme(runner, name[-3:], *map(hierarchy.as_declared, arguments))
    if name in ("std::size", "std::empty") and len(arguments) == 1:
        return method(runner, arguments[0], name.removeprefix("std::"), [], "it")
    if (index := re.fullmatch(r"std::get<(\d+)>", name)) and len(arguments) == 1:
        return _get(hierarchy.as_declared(arguments[0]), int(index[1]))
    name = name.removeprefix("std::")
    if (name, len(arguments)) not in (("strlen", 1), ("strcmp", 2), ("strncmp", 3)):
        return None
    limit = max(index_number(arguments[2]), 0) if name == "strncmp" else None
    texts = []
    for argument in arguments[:2]:
        if argument.type.kind == POINTER and argument.type.target.kind != CHAR and argument.type.target.size <= 1:
            argument = from_number(argument.program, pointer_to(CHARACTER, argument.program), argument.integer())
        text = operands.text_of(argument, limit)
        if text is None:
            raise ExpressionError(f"{name} needs readable strings, not {Rendering(argument).text}")
        texts.append(text)
    if name == "strlen":
        return size_value(arguments[0], len(texts[0]))
    return from_number(arguments[0].program, integer_type(4, True), order_of(*texts))
