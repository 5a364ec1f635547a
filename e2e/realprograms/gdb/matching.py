"""Follows each path in our text through gdb's value, for the types that all languages share."""
from __future__ import annotations

import math
import re
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import gdb
from shown import Shown

SAME, DIFFERENT = "same", "different"
WITHHELD = "withheld"  # we say that it cannot be read, and gdb reads it
UNMATCHED = "unmatched"  # gdb has nothing to compare it with
LACKING = "lacking"  # a variable that only gdb lists

_INTEGERS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)
_LIBRARY = re.compile(r"(std|core|alloc)::")
RECORDS = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)
NULLS = ("NULL", "nullptr", "null")
LONGEST = 5000  # elements that are counted one by one

Member = tuple[str, gdb.Value, gdb.Field]


class Verdict:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.notes: list[dict[str, str]] = []
        self.context = ""
        self.retry_at = 0

    def add(self, outcome: str, text: str = "", count: int = 1) -> None:
        self.counts[outcome] += count
        if outcome != SAME and count:
            self.notes.append({"outcome": outcome, "text": (text + self.context).encode(errors="replace").decode()})


class NoMatch(Exception):
    """gdb cannot tell what we show."""


class Mismatch(Exception):
    """Our text has a shape that gdb's value has not."""


def plain_type(value: gdb.Value) -> gdb.Type:
    return value.type.strip_typedefs().unqualified()


def fields_of(value: gdb.Value) -> list[gdb.Field]:
    """Static members have no position."""
    return [field for field in plain_type(value).fields() if hasattr(field, "bitpos")]


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


class Matcher:
    """Serves C. The other languages add their own types in `match_special`."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict

    @staticmethod
    def load_printers() -> None:
        pass

    def match(self, path: str, shown: Shown, get: Callable[[], gdb.Value]) -> None:
        try:
            value = get()
            if plain_type(value).code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
                value = self.real(value.referenced_value())
            if shown.text == "<cycle>" and shown.kind == "problem":
                return
            if shown.kind == "problem":
                self._problem(path, shown, value)
            elif not self.match_special(path, shown, value):
                self.match_plain(path, shown, value)
        except (Mismatch, TypeError) as error:
            self.verdict.add(DIFFERENT, f"{path}: {error}")
        except NoMatch as reason:
            self.verdict.add(UNMATCHED, f"{path}: {reason}", shown.scalars())
        except gdb.error as error:
            if shown.kind == "problem" or "<unreadable>" in (part.text for _, part in shown.parts):
                self.verdict.add(SAME)
            elif shown.text == "nullptr" and "generic pointer" in str(error):
                self.verdict.add(UNMATCHED, f"{path}: gdb takes nullptr_t for void")
            else:
                self.verdict.add(DIFFERENT, f"{path}: gdb says: {error}", shown.scalars())

    def match_special(self, path: str, shown: Shown, value: gdb.Value) -> bool:
        return False

    def real(self, pointee: gdb.Value) -> gdb.Value:
        return pointee

    def number(self, value: gdb.Value) -> int:
        return int(value)

    def expect(self, path: str, ours: object, theirs: object) -> bool:
        self.verdict.add(SAME if ours == theirs else DIFFERENT, f"{path} is {ours!r}, and in gdb {theirs!r}")
        return ours == theirs

    def _problem(self, path: str, shown: Shown, value: gdb.Value) -> None:
        value.fetch_lazy()
        self.verdict.add(SAME if value.is_optimized_out else WITHHELD, f"{path}: {shown.text}")

    def match_plain(self, path: str, shown: Shown, value: gdb.Value) -> None:
        code = plain_type(value).code
        if code in _INTEGERS and shown.kind in ("word", "character", "pointer"):
            self._integer(path, shown, value)
        elif code == gdb.TYPE_CODE_FLT and shown.kind == "word":
            self._float(path, shown, value)
        elif code == gdb.TYPE_CODE_PTR:
            self.pointer(path, shown, value)
        elif code == gdb.TYPE_CODE_FUNC and shown.kind == "word":
            self._function(path, shown, int(value.address))
        elif code in (gdb.TYPE_CODE_METHODPTR, gdb.TYPE_CODE_MEMBERPTR):
            self._member_pointer(path, shown, value)
        elif code == gdb.TYPE_CODE_ARRAY:
            self._array(path, shown, value)
        elif not shown.scalars() and (code == gdb.TYPE_CODE_FUNC or not value.type.sizeof or value.type.name in ("()", "anyopaque", "void")):
            pass  # it holds nothing
        elif code in RECORDS and shown.kind in "{(":
            self.record(path, shown, value)
        elif code in RECORDS and _LIBRARY.match(plain_type(value).name or ""):
            raise NoMatch(f"gdb shows only the members of {plain_type(value).name}")
        else:
            raise Mismatch(f"a {shown.kind} for {value.type}")

    def _integer(self, path: str, shown: Shown, value: gdb.Value) -> None:
        datatype, number = plain_type(value), self.number(value)
        if shown.kind == "character":
            code = ord(shown.text)
            self.expect(path, code & 0xFF if datatype.sizeof == 1 else code, min(number % (1 << 8 * datatype.sizeof), 0x10FFFF))
        elif shown.text.lstrip("-")[:1].isdigit():
            self.expect(path, int(shown.text, 0), int(value) if int(shown.text, 0) == int(value) else number)
        elif datatype.code == gdb.TYPE_CODE_BOOL:
            self.expect(path, shown.text, {0: "false", 1: "true"}.get(number))
        elif datatype.code == gdb.TYPE_CODE_ENUM:
            constants = {field.name.rpartition("::")[2]: field.enumval for field in datatype.fields()}
            names = [name.rpartition("::")[2].lstrip(".") for name in shown.text.removeprefix("error.").split(" | ")]
            modulus = 1 << 8 * datatype.sizeof
            self.expect(f"{path} ({shown.text})", sum(constants.get(name, math.nan) for name in names) % modulus, number % modulus)
        else:
            raise Mismatch(f"{shown.text} for {value.type}")

    def _float(self, path: str, shown: Shown, value: gdb.Value) -> None:
        code = {2: "e", 4: "f", 8: "d"}.get(value.type.sizeof)
        if code is None:
            raise NoMatch("a float that is wider than Python's")
        self.expect(path, repr(struct.unpack(code, struct.pack(code, float(shown.text)))[0]), repr(float(value)))

    def pointer(self, path: str, shown: Shown, value: gdb.Value) -> None:
        address, target = int(value), plain_type(value).target().strip_typedefs()
        if shown.kind == "pointer":
            if self.expect(path, int(shown.text, 16), address) and shown.parts:
                pointee = shown.parts[0][1]
                is_text = pointee.kind == "string" and target.code in _INTEGERS
                self.match(f"(*{path})", pointee, lambda: value if is_text else self.real(value.dereference()))
        elif shown.text in NULLS and shown.kind == "word":
            self.expect(path, 0, address)
        elif shown.kind == "word" and (target.code == gdb.TYPE_CODE_FUNC or target.name == "anyopaque"):
            self._function(path, shown, address)
        elif shown.kind == "string" and target.code in _INTEGERS:
            self.text(path, shown, _terminated(address, target.sizeof, math.inf), target.sizeof)
        else:
            raise Mismatch(f"a {shown.kind} for {value.type}")

    def _function(self, path: str, shown: Shown, address: int) -> None:
        symbol = re.fullmatch(r"\w+ <(.*)>", gdb.format_address(address))
        if symbol is None:
            raise NoMatch("gdb has no symbol there")
        self.expect(path, last_name(shown.text), last_name(symbol[1]))

    def _member_pointer(self, path: str, shown: Shown, value: gdb.Value) -> None:
        theirs = str(value)
        if shown.text in NULLS:
            self.expect(path, "NULL", theirs)
        elif shown.text.startswith("&") and (name := re.search(r"(?:&|0x\w+ <)(?!virtual table)(?:virtual )?(.*?)>?$", theirs)):
            self.expect(path, last_name(shown.text), last_name(name[1]))
        else:
            raise NoMatch("gdb does not name the member")

    def text(self, path: str, shown: Shown, data: bytes, unit: int = 1) -> None:
        theirs = data.decode(errors="surrogateescape") if unit == 1 else data.decode(f"utf-{8 * unit}-le", "replace")
        self.expect(path, shown.text, theirs[:len(shown.text)] if shown.is_cut else theirs)
        self.length(path, shown, len(data) // unit)

    def length(self, path: str, shown: Shown, length: int) -> None:
        if shown.length is not None and not shown.is_open:
            self.expect(f"the length of {path}", shown.length, length)
        elif shown.kind != "string" and not shown.is_cut:
            self.expect(f"the length of {path}", sum(part.repeats for _, part in shown.parts), length)

    def _array(self, path: str, shown: Shown, value: gdb.Value) -> None:
        element, length = plain_type(value).target(), plain_type(value).range()[1] + 1
        if shown.kind == "pointer":
            self.expect(path, int(shown.text, 16), int(value.address))
        elif shown.kind == "string":
            self.text(path, shown, self.array_text(shown, value), element.sizeof)
        else:
            self.items(path, shown, (value[i] for i in range(length)), length)

    def array_text(self, shown: Shown, array: gdb.Value) -> bytes:
        """A trailing array of one element or none goes on beyond its struct."""
        unit, size = plain_type(array).target().sizeof, array.type.sizeof
        if array.address is None:
            return array.bytes.partition(b"\0")[0]
        return _terminated(int(array.address), unit, size if size > unit or len(shown.text) == size else math.inf)

    def elements(self, path: str, shown: Shown, first: gdb.Value, length: int) -> None:
        """Match what a pointer and a length stand for."""
        unit = plain_type(first).target().sizeof
        if shown.kind != "string":
            self.items(path, shown, ((first + i).dereference() if unit else first.dereference() for i in range(length)), length)
            return
        data = read(int(first), min(length, 4 * len(shown.text) + 4) * unit)
        self.text(path, Shown("string", shown.text, is_cut=shown.is_cut), data, unit)
        self.length(path, shown, length)

    def items(self, path: str, shown: Shown, items: Iterable[gdb.Value], length: int | None = None) -> None:
        """Match a sequence, or a map's keys and values in turn."""
        if shown.kind not in "[{(" or any(isinstance(key, str) for key, _ in shown.parts):
            raise Mismatch(f"a {shown.kind} for a container")
        rest, index, is_map = iter(items), 0, any(key for key, _ in shown.parts)
        for key, part in shown.parts:
            for number in range(min(part.repeats, LONGEST)):
                if key:
                    self.match(f"{path}.key[{index}]", key, lambda: _next(rest))
                before = self.verdict.counts[SAME]
                self.match(f"{path}[{index}]", part, lambda: _next(rest))
                if number:  # a run is one scalar in our text
                    self.verdict.counts[SAME] = before
                index += 1
            if part.repeats > LONGEST:
                break
        if length is None and (shown.parts or not shown.is_cut) and (shown.length or 0) < LONGEST:
            length = index + sum(1 for _ in islice(rest, 2 * LONGEST)) // (1 + is_map)
        if length is not None:
            self.length(path, shown, length)

    def record(self, path: str, shown: Shown, value: gdb.Value) -> None:
        value = value.cast(plain_type(value)) if value.type.code == gdb.TYPE_CODE_TYPEDEF else value
        members = list(self.members(value))
        for index, (name, part) in enumerate(shown.parts):
            if isinstance(name, Shown) or (name is None and shown.kind == "{"):
                raise Mismatch(f"a container for {value.type}")
            found = _named(members, name) if name else members[index:index + 1]
            if not found and _LIBRARY.match(plain_type(value).name or ""):
                raise NoMatch(f"{name} is our own name for a part of {value.type}")
            if not found:
                raise Mismatch(f"{value.type} has no member {name or index}")
            _, owner, field = found[-1]  # a class's own member hides its base's
            self.match(f"{path}.{name or index}", part, lambda owner=owner, field=field: _part(owner, field))
        if not shown.parts and not shown.is_cut and any(field.type.sizeof and not field.is_base_class for _, _, field in members):
            self.verdict.add(DIFFERENT, f"{path} is empty, and in gdb it has members")

    def members(self, value: gdb.Value) -> Iterator[Member]:
        """Yield each member's name, the value that holds it, and its field."""
        for field in fields_of(value):
            if field.is_base_class or not field.name:
                part = value.cast(field.type) if field.is_base_class else value[field]
                if field.is_base_class and field.name.startswith("std::"):
                    yield field.name, value, field
                if plain_type(part).code in RECORDS:
                    yield from self.members(part)
            elif not field.name.startswith("_vptr"):
                yield field.name, value, field


def last_name(function: str) -> str:
    """The two debuggers spell scopes and templates in their own ways."""
    function = function.replace("->", "").removesuffix(" [inlined]")
    while (shorter := re.sub(r"<[^<>]*>|\([^()]*\)|\[abi:\w+\]", "", function)) != function:
        function = shorter
    return re.split(r"::|\.| ", re.sub(r"( const|__anon_\d+|::h[0-9a-f]{16})$", "", function))[-1]


def _part(owner: gdb.Value, field: gdb.Field) -> gdb.Value:
    return owner[field if field.is_base_class else field.name]


def _named(members: list[Member], name: str) -> list[Member]:
    """We name a hidden member with its class, and a base in the standard library by its type. GCC calls a capture __name."""
    found = [member for member in members if member[0] == name] or [member for member in members if member[0] == "__" + name]
    if not found and "::" in name:
        found = [member for member in members if f"{plain_type(member[1]).name}::{member[0]}".endswith(name)]
    return found or [member for member in members if member[2].is_base_class and last_name(member[0]) == last_name(name)]


def _next(items: Iterator[gdb.Value]) -> gdb.Value:
    for item in items:
        return item if isinstance(item, gdb.Value) else gdb.Value(item)
    raise gdb.error("no such element")


def _terminated(address: int, unit: int, limit: float) -> bytes:
    data = bytearray()
    while len(data) < limit and any(character := read(address + len(data), unit)):
        data += character
    return bytes(data)
