"""The standard methods and functions that are answered from memory, without running the program."""
from __future__ import annotations

from ..errors import ExpressionError
from ..values.datatypes import REFERENCE
from ..values.decoding import content_of
from ..values.primitives import integer_type
from ..values.rendering import Rendering
from ..values.values import Value, from_number
from ..values.views import Mapping, Record, Sequence, Text, Word, storage_of
from . import operands
from .access import element, index_number, length_of, look_up, null_error, scan, size_value, unwrap
from .comparison import compare, order_of


def method(value: Value, name: str, arguments: list[Value], source: str) -> Value | None:
    """Answer a call on a standard type from memory. Returns None if the program's own code must run."""
    holder = value.pointee() if value.type.kind == REFERENCE else value
    if not arguments and holder.type.language.is_standard(holder.type):
        answer = _holder_method(holder, name, source)
        if answer is not None:
            return answer
    content, view = content_of(value, through_pointers=True)
    if isinstance(view, (Text, Sequence, Mapping)):
        return _container_method(content, view, name, arguments, source)
    if isinstance(view, Word) and view.is_null:
        raise null_error(source, view)
    return None


def _holder_method(value: Value, name: str, source: str) -> Value | None:
    view = content_of(value)[1]
    if isinstance(view, Record) and name.startswith("is_") and name[3:].capitalize() in view.variants:
        return operands.boolean(value, view.variant == name[3:].capitalize())
    if name == "has_value" and "optional<" in value.type.name:
        return operands.boolean(value, operands.has_value(value))
    if (name == "value" and "optional<" in value.type.name) or (name == "unwrap" and isinstance(view, Record) and view.variants):
        return unwrap(value, source)
    if name == "get" and "_ptr<" in value.type.name:
        return operands.as_pointer(value)
    if name in ("borrow", "get", "load") and value.type.name.startswith(("core::", "alloc::", "std::atomic<")):
        return content_of(value)[0]
    return None


def _container_method(value: Value, view: Text | Sequence | Mapping, name: str, arguments: list[Value], source: str) -> Value | None:
    if not arguments:
        if name in value.type.language.length_methods:
            return size_value(value, length_of(view))
        if name in ("is_empty", "empty"):
            return operands.boolean(value, view.length == 0)
        if name in ("front", "back") and not isinstance(view, Mapping):
            if not view.length:
                raise ExpressionError(f"{source} is empty")
            return element(value, size_value(value, 0 if name == "front" else length_of(view) - 1), source)
        if name in ("c_str", "as_str") and isinstance(view, Text):
            return value
        if name in ("data", "as_ptr") and not isinstance(view, Mapping):
            storage = storage_of(view)
            return operands.as_pointer(storage) if storage else None
    if len(arguments) != 1:
        return None
    argument = arguments[0]
    if name == "at":
        return element(value, argument, source)
    if isinstance(view, Text):
        return _text_method(value, name, argument)
    if name in ("contains", "contains_key") or (name == "count" and "multi" not in value.type.name.partition("<")[0]):
        if isinstance(view, Mapping):
            found = look_up(view, argument) is not None
        else:
            found = any(compare("==", item, argument) for item in scan(view.items, view.length))
        return size_value(value, found) if name == "count" else operands.boolean(value, found)
    return None


def _text_method(value: Value, name: str, argument: Value) -> Value | None:
    part = operands.text_of(argument)
    if part is None or name not in ("contains", "starts_with", "ends_with"):
        return None
    text = operands.text_of(value, len(part) if name == "starts_with" else None) or b""
    if name == "contains":
        return operands.boolean(value, part in text)
    return operands.boolean(value, text.startswith(part) if name == "starts_with" else text.endswith(part))


def c_function(name: str, arguments: list[Value]) -> Value | None:
    """Answer the string functions that conditions use. Calling them is slow, and libc seldom has their types."""
    if (name, len(arguments)) not in (("strlen", 1), ("strcmp", 2), ("strncmp", 3)):
        return None
    limit = max(index_number(arguments[2]), 0) if name == "strncmp" else None
    texts = []
    for argument in arguments[:2]:
        text = operands.text_of(argument, limit)
        if text is None:
            raise ExpressionError(f"{name} needs readable strings, not {Rendering(argument).text}")
        texts.append(text)
    if name == "strlen":
        return size_value(arguments[0], len(texts[0]))
    return from_number(arguments[0].program, integer_type(4, True), order_of(*texts))
