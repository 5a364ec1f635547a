"""The tree of entries in .debug_info. Only the units and entries that are asked for are read."""
from __future__ import annotations

import bisect
import functools
from collections.abc import Iterator
from typing import Callable

from . import codes, forms

# Reads up to a number of bytes at an offset in the named section.
ReadSection = Callable[[str, int, int], bytes]

_LARGEST_UNIT = 256 << 20
_LARGEST_ABBREVIATIONS = 1 << 18
_WHOLE_UNITS = (1, 3)  # DW_UT_compile and DW_UT_partial
_SPLIT_UNITS = (4, 5)  # DW_UT_skeleton and DW_UT_split_compile


class Unsupported(Exception):
    """A unit is stored in a way that this reader does not know."""


class DebugInfo:
    """That of one executable, library, .dwo file or object file."""

    first_id = 0  # what LLDB adds to an entry's offset, to make its id
    is_linked = True

    def __init__(self, read: ReadSection) -> None:
        self.read = read
        self._starts = [0]  # of the units found so far, and of the next
        self._units: dict[int, Unit | None] = {}
        self._strings: dict[tuple[str, int], str] = {}

    def linked_address(self, address: int) -> int:
        """Return where the function or variable that the entries have at an address is in the module, or 0."""
        return address

    def entry(self, offset: int) -> Entry | None:
        """Return the entry at an offset in .debug_info, or None if its unit cannot be read."""
        unit = self._unit_at(offset)
        return unit.entry(offset) if unit else None

    def units(self) -> Iterator[Unit]:
        """Yield all that can be read."""
        self._unit_at(1 << 64)
        return filter(None, map(self._unit_at, self._starts[:-1]))

    def numbered_unit(self, index: int) -> Unit | None:
        self._unit_at(1 << 64)
        return self._unit_at(self._starts[index]) if index < len(self._starts) - 1 else None

    def _unit_at(self, offset: int) -> Unit | None:
        starts = self._starts
        while starts[-1] <= offset:
            length = int.from_bytes(self.read(".debug_info", starts[-1], 4), "little")
            if not 0 < length < _LARGEST_UNIT:
                return None
            starts.append(starts[-1] + 4 + length)
        index = bisect.bisect_right(starts, offset) - 1
        if index not in self._units:
            try:
                self._units[index] = Unit(self, starts[index], starts[index + 1])
            except Unsupported:
                self._units[index] = None
        return self._units[index]

    def string(self, section: str, offset: int) -> str:
        if (section, offset) not in self._strings:
            size = 256
            while 0 not in (data := self.read(section, offset, size)) and len(data) == size:
                size *= 8
            self._strings[section, offset] = data.partition(b"\0")[0].decode(errors="replace")
        return self._strings[section, offset]


class _Abbreviation:
    """The tag and attributes that many entries share."""

    def __init__(self, tag: int, has_children: bool, attributes: list[tuple[int, int, int]], address_size: int) -> None:
        self.tag, self.has_children = tag, has_children
        self.held = {name: (form, value) for name, form, value in attributes if form in (forms.IMPLICIT, forms.PRESENT)}  # by the form itself
        self.stored = [(name, form, forms.fixed_size(form, address_size)) for name, form, _ in attributes if name not in self.held]
        self.has_sibling = any(name == codes.AT_sibling for name, _, _ in attributes)
        # To pass an entry: go so many bytes and read a form, for each of these, and then go the rest.
        self.variable_parts: list[tuple[int, int]] = []
        self.rest = 0
        for _, form, _ in attributes:
            size = forms.fixed_size(form, address_size)
            if size is None:
                self.variable_parts.append((self.rest, form))
            self.rest = 0 if size is None else self.rest + size


class Unit:
    """What one run of a compiler described."""

    def __init__(self, info: DebugInfo, start: int, end: int) -> None:
        self.info, self.start, self.end = info, start, end
        self.data = data = info.read(".debug_info", start, end - start)
        version = int.from_bytes(data[4:6], "little")
        if len(data) != end - start or version not in (3, 4, 5) or (version == 5 and data[6] not in _WHOLE_UNITS + _SPLIT_UNITS):
            raise Unsupported
        self.version = version
        table, self.address_size, first = (data[8:12], data[7], 12) if version == 5 else (data[6:10], data[10], 11)
        self.abbreviations = self._abbreviations(int.from_bytes(table, "little"))
        self._entries: dict[int, Entry] = {}
        self._ends: dict[int, int] = {}  # by an entry's position: the position after its last descendant
        is_split = version == 5 and data[6] in _SPLIT_UNITS
        self.root = self.entry(start + first + 8 * is_split)
        # What a skeleton and the unit in its .dwo file share.
        self.split_id = int.from_bytes(data[12:20], "little") if is_split else self.root.number(codes.AT_GNU_dwo_id)
        self.string_offsets = self.root.section_offset(codes.AT_str_offsets_base) or 8 * is_split

    @functools.cached_property
    def producer(self) -> str:
        return self.root.text(codes.AT_producer)

    def _abbreviations(self, offset: int) -> dict[int, _Abbreviation]:
        data, position, found = self.info.read(".debug_abbrev", offset, _LARGEST_ABBREVIATIONS), 0, {}
        try:
            while data[position]:
                code, position = forms.unsigned_leb(data, position)
                tag, position = forms.unsigned_leb(data, position)
                has_children, position, attributes = data[position] != 0, position + 1, []
                while data[position]:
                    name, position = forms.unsigned_leb(data, position)
                    form, position = forms.unsigned_leb(data, position)
                    value, position = forms.signed_leb(data, position) if form == forms.IMPLICIT else (1, position)
                    if form not in forms.KNOWN:
                        raise Unsupported
                    attributes.append((name, form, value))
                found[code] = _Abbreviation(tag, has_children, attributes, self.address_size)
                position += 2
        except IndexError:
            raise Unsupported from None
        return found

    def entry(self, offset: int) -> Entry:
        if offset not in self._entries:
            self._entries[offset] = Entry(self, offset)
        return self._entries[offset]

    def indexed_address(self, index: int) -> int:
        start = (self.root.section_offset(codes.AT_addr_base) or 0) + index * self.address_size
        return int.from_bytes(self.info.read(".debug_addr", start, self.address_size), "little")

    def offsets_from(self, position: int, before: int = 0) -> list[int]:
        """Return the offsets of the entry at a position, and of its later siblings, up to the first with the tag `before`."""
        offsets = []
        while position < len(self.data) and self.data[position]:
            if before and self.abbreviations[forms.unsigned_leb(self.data, position)[0]].tag == before:
                break
            offsets.append(self.start + position)
            position = self._ends.get(position) or self._pass(position)
        return offsets

    def scan(self, first: Entry, tags: tuple[int, ...], most: int) -> Iterator[Entry]:
        """Go through some entries in the order that they are stored in, at any depth, and yield those with one of the tags."""
        data, position = self.data, first.offset - self.start
        for _ in range(most):
            if position >= len(data):
                return
            offset = self.start + position
            code, position = forms.unsigned_leb(data, position)
            if code:
                abbreviation = self.abbreviations[code]
                if abbreviation.tag in tags:
                    yield self.entry(offset)
                for size, form in abbreviation.variable_parts:
                    position = forms.read(form, data, position + size, self.address_size)[1]
                position += abbreviation.rest

    def _pass(self, position: int) -> int:
        """Return the position after an entry and all below it. This runs over whole units, so it makes no objects."""
        data, abbreviations, ends, address_size = self.data, self.abbreviations, self._ends, self.address_size
        unfinished: list[int] = []
        while True:
            start, code = position, data[position]
            code, position = (code, position + 1) if code < 0x80 else forms.unsigned_leb(data, position)
            if not code:
                ends[unfinished.pop()] = position
            elif (abbreviation := abbreviations[code]).has_sibling and not unfinished:
                sibling = self.entry(self.start + start).offset_of(codes.AT_sibling)
                assert sibling is not None
                return sibling - self.start
            else:
                for size, form in abbreviation.variable_parts:
                    position = forms.read(form, data, position + size, address_size)[1]
                position += abbreviation.rest
                if abbreviation.has_children:
                    unfinished.append(start)
            if not unfinished:
                return position


class Entry:
    """A type, a variable, a function or a part of one. It has the attributes of what it defines or is an instance of, too."""

    def __init__(self, unit: Unit, offset: int) -> None:
        self.unit, self.offset = unit, offset
        code, position = forms.unsigned_leb(unit.data, offset - unit.start)
        abbreviation = unit.abbreviations[code]
        self.tag = abbreviation.tag
        self._attributes: dict[int, tuple[int, forms.Stored]] = {**abbreviation.held}
        data, attributes = unit.data, self._attributes
        for name, form, size in abbreviation.stored:
            if size is None:
                stored, position = forms.read(form, data, position, unit.address_size)
                attributes[name] = form, stored
            else:
                attributes[name] = form, int.from_bytes(data[position:position + size], "little")
                position += size
        self._first_child = position if abbreviation.has_children else None

    @property
    def lldb_id(self) -> int:
        return self.unit.info.first_id + self.offset

    @functools.cached_property
    def origin(self) -> Entry | None:
        """The declaration that this defines, or the abstract entry that it is an instance of."""
        offset = self.offset_of(codes.AT_abstract_origin) or self.offset_of(codes.AT_specification)
        return None if offset is None else self._at(offset)

    def _at(self, offset: int) -> Entry | None:
        return self.unit.entry(offset) if self.unit.start <= offset < self.unit.end else self.unit.info.entry(offset)

    def _holder(self, name: int) -> Entry | None:
        entry: Entry | None = self
        while entry is not None and name not in entry._attributes:
            entry = entry.origin
        return entry

    def _stored(self, name: int) -> tuple[int, forms.Stored]:
        holder = self._holder(name)
        return holder._attributes[name] if holder else (0, 0)

    def form_of(self, name: int) -> int:
        return self._stored(name)[0]

    def has(self, name: int) -> bool:
        return self._holder(name) is not None

    @property
    def is_declaration(self) -> bool:
        return codes.AT_declaration in self._attributes

    def offset_of(self, name: int) -> int | None:
        """Return the offset that one of this very entry's attributes refers to."""
        form, stored = self._attributes.get(name, (0, 0))
        if isinstance(stored, bytes) or (form not in forms.LOCAL_REFERENCES and form != forms.GLOBAL_REFERENCE):
            return None
        return stored if form == forms.GLOBAL_REFERENCE else self.unit.start + stored

    def reference(self, name: int) -> Entry | None:
        holder = self._holder(name)
        offset = holder.offset_of(name) if holder else None
        return holder._at(offset) if holder and offset is not None else None

    def number(self, name: int, signed: bool = False) -> int | None:
        """Return a constant. With `signed`, one of a fixed size is taken to have a sign."""
        form, stored = self._stored(name)
        if isinstance(stored, bytes) or form not in forms.CONSTANTS:
            return None
        bits = forms.DATA_SIZES.get(form, 0) * 8
        return stored - (1 << bits) if signed and bits and stored >> (bits - 1) else stored

    def section_offset(self, name: int) -> int | None:
        """Return a position in another section."""
        form, stored = self._stored(name)
        return stored if form and isinstance(stored, int) else None

    def address(self, name: int) -> int | None:
        """Return an address in the module."""
        form, stored = self._stored(name)
        if form in forms.ADDRESS_INDEXES and isinstance(stored, int):
            return self.unit.info.linked_address(self.unit.indexed_address(stored))
        return self.unit.info.linked_address(stored) if form == forms.ADDRESS and isinstance(stored, int) else None

    def block(self, name: int) -> bytes | None:
        """Return an expression, or the bytes of a constant."""
        stored = self._stored(name)[1]
        return stored if isinstance(stored, bytes) else None

    def text(self, name: int) -> str:
        holder = self._holder(name)
        if holder is None:
            return ""
        (form, stored), unit = holder._attributes[name], holder.unit
        if isinstance(stored, bytes):
            return stored.decode(errors="replace")
        if form in forms.STRING_INDEXES:
            stored = int.from_bytes(unit.info.read(".debug_str_offsets", unit.string_offsets + 4 * stored, 4), "little")
        return unit.info.string(".debug_line_str" if form == forms.LINE_STRING_OFFSET else ".debug_str", stored)

    @functools.cached_property
    def name(self) -> str:
        return self.text(codes.AT_name)

    @functools.cached_property
    def type(self) -> Entry | None:
        """None is void."""
        return self.reference(codes.AT_type)

    @functools.cached_property
    def _child_offsets(self) -> list[int]:
        return [] if self._first_child is None else self.unit.offsets_from(self._first_child)

    def children(self, *tags: int, before: int = 0) -> list[Entry]:
        """Return those that have one of the tags, up to the first with the tag `before`."""
        unit = self.unit
        offsets = unit.offsets_from(self._first_child, before) if before and self._first_child else self._child_offsets
        return [unit.entry(offset) for offset in offsets
                if unit.abbreviations[forms.unsigned_leb(unit.data, offset - unit.start)[0]].tag in tags]

    @functools.cached_property
    def parent(self) -> Entry | None:
        """The first use in a unit passes over all of it, unless the compiler recorded siblings, as GCC does."""
        parent, entry = None, self.unit.root
        while entry is not self:
            offsets = entry._child_offsets
            parent, entry = entry, self.unit.entry(offsets[bisect.bisect_right(offsets, self.offset) - 1])
        return parent

    @property
    def scope(self) -> Entry | None:
        """What this was declared in. A definition may stand elsewhere."""
        return self.origin.scope if self.origin else self.parent
