"""Says which bytes of a type's values to record, and what they mean, so that the sidecar can spell them when the program has gone."""
from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..errors import ExpressionError
from ..gates.compiling import containers
from ..gates.compiling.operands import Operand, Undecidable, is_scalar
from ..machine import terms
from ..values.c_family import library
from ..values.datatypes import ARRAY, BOOL, CHAR, ENUM, FLOAT, FUNCTION, INT, NUMBERS, POINTER, REFERENCE, STRUCT, Field, Type
from ..values.memory import Program
from ..values.type_names import base_name

if TYPE_CHECKING:
    from ..operations.contract import Copy, Form, FormKind, Layout

MOST_BYTES = 48  # of a value, and of each copy
_MOST_COPIES, _MOST_MEMBERS, _DEEPEST = 3, 6, 4
_WORD = 8
_NUMBER_KINDS: dict[str, FormKind] = {INT: "integer", BOOL: "bool", CHAR: "character", FLOAT: "float", ENUM: "enum"}
_OPEN_TYPES = ("(", "core::ops::range::", "std::pair<")  # standard ones whose members are their meaning
_TYPE_IN_EXCEPTION = -80  # from the unwinder's part, in both C++ runtimes


def word(text: str) -> Form:
    return {"kind": "word", "text": text}


def whole_words(size: int) -> int:
    return -(-size // _WORD) * _WORD


class Layouts:
    """Numbers them."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.all: list[Layout] = [{"form": word("?"), "size": 0}]
        self.names: list[dict[str, str]] = []
        self._numbers: dict[tuple[Type, bool], int] = {}
        self._names: dict[str, int] = {}

    def of(self, datatype: Type, is_by_address: bool = False) -> int:
        if (datatype, is_by_address) not in self._numbers:
            self._numbers[datatype, is_by_address] = self._add(_Maker(self).layout(datatype, is_by_address))
        return self._numbers[datatype, is_by_address]

    def of_exception(self) -> int:
        """That of the unwinder's argument."""
        copies: list[Copy] = [{"from": 0, "at": 8, "size": 8}, {"from": 0, "offset": _TYPE_IN_EXCEPTION, "at": 24, "size": 8},
                              {"from": 32, "offset": _WORD, "at": 40, "size": 8}, {"from": 48, "at": 56, "size": 2 * MOST_BYTES}]
        parts: list[Form] = [{"kind": "cString", "copy": 8}, {"kind": "cString", "at": 48, "copy": 56}]
        return self._add({"form": {"kind": "record", "parts": parts}, "size": 64 + 2 * MOST_BYTES, "copies": copies})

    def _add(self, layout: Layout) -> int:
        self.all.append(layout)
        return len(self.all) - 1

    def names_of(self, key: str, names: dict[int, str]) -> int:
        key += str(len(names)) + next(iter(names.values()), "")  # enums may have no name
        if key not in self._names:
            self._names[key] = len(self.names)
            self.names.append({str(number): name for number, name in names.items()})
        return self._names[key]


class _Maker:
    def __init__(self, layouts: Layouts) -> None:
        self._layouts, self._size = layouts, 0
        self._copies: list[Copy] = []

    def layout(self, datatype: Type, is_by_address: bool) -> Layout:
        self._size = _WORD if is_by_address else whole_words(min(datatype.size, MOST_BYTES))
        if is_by_address:
            form = self._reference(datatype, 0, 0, is_partial=True) or word("{…}")
        else:
            form = self._form(datatype, 0, self._size, 0)
        return {"form": form, "size": 0 if form["kind"] == "word" else self._size, "copies": [] if form["kind"] == "word" else self._copies}

    def _copy(self, pointer_at: int, size: int) -> int:
        """Return where it is, or 0 if there is no room."""
        if len(self._copies) == _MOST_COPIES:
            return 0
        self._copies.append({"from": pointer_at, "at": self._size, "size": whole_words(size)})
        self._size += _WORD + whole_words(size)
        return self._copies[-1]["at"]

    def _form(self, datatype: Type, at: int, end: int, depth: int) -> Form:
        """Only the bytes before `end` are recorded."""
        try:
            if datatype.kind == STRUCT:
                return self._struct(datatype, at, end, depth) if depth < _DEEPEST and datatype.is_complete else word("{…}")
            if datatype.kind == ARRAY:
                return word("[…]")
            if at + datatype.size <= end and datatype.kind in (POINTER, REFERENCE) and datatype.size == _WORD:
                return self._pointer(datatype, at, depth)
            if at + datatype.size <= end and is_scalar(datatype):
                return self._number(datatype, at)
        except (ExpressionError, Undecidable, KeyError):
            pass
        return word("…")

    def _number(self, datatype: Type, at: int) -> Form:
        form: Form = {"kind": _NUMBER_KINDS.get(datatype.kind, "pointer"), "at": at, "size": datatype.size, "isSigned": datatype.signed}
        if datatype.bits < 8 * datatype.size:
            form["bits"] = datatype.bits
        elif form["kind"] == "bool" and datatype.language.passes_bool_as_bit:
            form["bits"] = 1
        if datatype.name == "anyerror":
            return self._error(datatype, at)
        if datatype.kind == ENUM:
            names = {number: datatype.language.enumerator_text(datatype, name) for name, number in reversed(datatype.enumerators.items())}
            form["names"] = self._layouts.names_of(datatype.name, names)
        return form

    def _error(self, code: Type, at: int) -> Form:
        errors = code.language.error_names(self._layouts.program) or []
        names = self._layouts.names_of("error", {0: "no error", **{number: f"error.{name}" for number, name in enumerate(errors, 1)}})
        return {"kind": "enum", "at": at, "size": code.size, "text": "error #", "names": names}

    def _pointer(self, datatype: Type, at: int, depth: int) -> Form:
        language = datatype.language
        plain: Form = {"kind": "pointer", "at": at, "size": _WORD, "text": language.null_text}
        target = datatype.target
        is_reference = datatype.kind == REFERENCE or (language.pointers_read_as_content and not language.is_raw_pointer(datatype))
        if is_reference and target.kind != FUNCTION and (form := self._reference(target, at, depth)):
            form["mayBeUnset"] = datatype.kind == REFERENCE and "const" not in datatype.written
            return form
        if target.kind == CHAR and target.size == 1 and language.has_c_strings and (copy := self._copy(at, MOST_BYTES)):
            return {**plain, "kind": "cString", "copy": copy, "mayBeUnset": "const" not in datatype.written}
        return plain

    def _reference(self, target: Type, at: int, depth: int, is_partial: bool = False) -> Form | None:
        before, size = (len(self._copies), self._size), min(target.size, MOST_BYTES)
        if size and (is_partial or size == target.size) and (copy := self._copy(at, size)):
            content = self._form(target, copy + _WORD, copy + _WORD + size, depth + 1)
            if content["kind"] != "word":
                return {"kind": "reference", "at": at, "size": size, "copy": copy, "parts": [content]}
        del self._copies[before[0]:]
        self._size = before[1]
        return None

    def _struct(self, datatype: Type, at: int, end: int, depth: int) -> Form:
        members, name = datatype.members, datatype.name
        if extent := containers.extent_of(Operand(datatype, terms.constant(at), is_place=True)):
            return self._sequence(extent, end, datatype.language.null_text)
        if datatype.variant_part:
            return self._rust_enum(datatype, at, end, depth)
        if name.startswith("?") and {"some", "data"} <= set(members):
            empty = word(datatype.language.null_text)
            return self._variant(members["some"], at, end, [{**empty, "tag": 0}, self._member(members["data"], at, end, depth)])
        if datatype.language.is_error_union(datatype):
            return self._variant(members["tag"], at, end, [{**self._member(members["value"], at, end, depth), "tag": 0},
                                                           self._error(members["tag"].type, at + members["tag"].offset)])
        if set(members) == {"payload", "tag"} and members["tag"].type.kind == ENUM:
            return self._zig_union(members["tag"], members["payload"], at, end, depth)
        is_standard = datatype.language.is_standard(datatype) or library.parse(name).base
        if datatype.is_union or (is_standard and not name.startswith(_OPEN_TYPES)):
            return word("{…}")
        return self._record(datatype, "", at, end, depth)

    def _member(self, field: Field, at: int, end: int, depth: int) -> Form:
        if field.virtual_bases or at + field.offset >= end + (not field.type.size):
            return word("…")
        if not field.bit_size:
            return self._form(field.type, at + field.offset, end, depth + 1)
        shift, size = field.bit_offset % 8, (field.bit_offset % 8 + field.bit_size + 7) // 8
        if field.type.kind not in NUMBERS or size > _WORD or at + field.offset + size > end:
            return word("…")
        return {**self._number(field.type, at + field.offset), "size": size, "shift": shift, "bits": field.bit_size}

    def _record(self, datatype: Type, label: str, at: int, end: int, depth: int) -> Form:
        members = [(name, field) for name, field in datatype.members.items() if field.type.size and not name.startswith("_vptr")]
        parts: list[Form] = [{**self._member(field, at, end, depth), "name": "" if re.fullmatch(r"(__)?\d+", name) else name}
                              for name, field in members[:_MOST_MEMBERS]]
        if not parts:
            return word(label or datatype.language.void_text if datatype.name == "()" or label else "{}")
        return {"kind": "record", "text": label, "parts": parts + [word("…")] * (len(members) > _MOST_MEMBERS)}

    def _variant(self, tag: Field, at: int, end: int, parts: list[Form]) -> Form:
        if not 0 < tag.type.size <= _WORD or at + tag.offset + tag.type.size > end:
            return word("{…}")
        return {"kind": "variant", "at": at + tag.offset, "size": tag.type.size, "bits": tag.type.bits, "parts": parts}

    def _rust_enum(self, datatype: Type, at: int, end: int, depth: int) -> Form:
        assert datatype.variant_part is not None
        tag, variants = datatype.variant_part
        prefix = "" if datatype.language.is_standard(datatype) else base_name(datatype.name) + "::"
        parts = [self._record(field.type, prefix + base_name(field.type.name), at, end, depth) for _, field in variants]
        if tag is None:
            return parts[0] if len(parts) == 1 else word("{…}")
        for part, (number, _) in zip(parts, variants):
            if number is not None:
                part["tag"] = number % (1 << min(tag.type.bits, 64))
        return self._variant(tag, at, end, parts)

    def _zig_union(self, tag: Field, payload: Field, at: int, end: int, depth: int) -> Form:
        parts: list[Form] = []
        for name, number in tag.type.enumerators.items():
            field = payload.type.members.get(name)
            content = word("." + name)
            if field is not None:
                content = {"kind": "record", "parts": [{**self._member(field, at + payload.offset, end, depth), "name": name}]}
            parts.append({**content, "tag": number % (1 << tag.type.bits)})
        return self._variant(tag, at, end, parts)

    def _sequence(self, extent: containers.Extent, end: int, null_text: str) -> Form:
        length = extent.length.parts[1] if extent.length.operation == "if" and extent.length.parts[0] == extent.start else extent.length
        has_end = length.operation == "unsigned divide"
        start_at, length_at = _loaded_from(extent.start), _loaded_from(length.parts[0].parts[0] if has_end else length)
        if max(start_at, length_at) + _WORD > end:
            raise Undecidable
        form: Form = {"kind": "sequence", "at": start_at, "lengthAt": length_at, "hasEnd": has_end, "size": extent.element.size}
        if length is not extent.length:  # an optional one has the same type
            form["text"] = null_text
        if extent.is_text and extent.element.size == 1:
            return {**form, "kind": "text", "copy": self._copy(start_at, MOST_BYTES)}
        if extent.element.kind in NUMBERS and is_scalar(extent.element):
            return {**form, "copy": self._copy(start_at, MOST_BYTES), "parts": [self._number(extent.element, 0)]}
        return form


def _loaded_from(term: terms.Term) -> int:
    if term.operation != "load" or term.number != _WORD or term.parts[0].operation != "constant":
        raise Undecidable
    return term.parts[0].number
