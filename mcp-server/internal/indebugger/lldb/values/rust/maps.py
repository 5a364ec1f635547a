"""Views of Rust's hash tables and B-trees."""
from __future__ import annotations

from collections.abc import Iterator

from ...errors import Corrupt
from ..datatypes import INT
from ..hash_tables import HIGH_BIT_CLEAR, check_shape, full_slots
from ..memory import LinkReader
from ..values import Value, from_number
from ..views import Entry, Key, Mapping, Record, checked_length

_SEARCH_CHUNK = 1 << 16  # slots
_TALLEST_TREE = 32


def hash_map(table: Value) -> Mapping:
    """Read a hashbrown RawTable. Its entries grow downwards from its control bytes."""
    program, pair = table.program, table.type.argument(0)
    length, slots = table["table.items"].integer(), table["table.bucket_mask"].integer() + 1
    control = table["table.ctrl.pointer"].integer()
    check_shape(length, slots)

    def entry(slot: int) -> Entry:
        stored = table.at(control - (slot + 1) * pair.size, pair)
        return stored["__0"], stored["__1"]

    def holding(number: int) -> Iterator[Entry]:
        """Search the raw entries for the key's bytes, as its hash is not known."""
        field = pair.members["__0"]
        needle = from_number(program, field.type, number).data
        for first in range(0, slots if length else 0, _SEARCH_CHUNK):
            end = min(first + _SEARCH_CHUNK, slots)
            data = program.read(control - end * pair.size, (end - first) * pair.size)
            flags = program.read(control + first, end - first)
            position = data.find(needle, field.offset)
            while position >= 0:
                index, rest = divmod(position - field.offset, pair.size)
                if not rest and HIGH_BIT_CLEAR[flags[-1 - index]]:
                    yield entry(end - 1 - index)
                position = data.find(needle, (index + 1) * pair.size + field.offset)

    def candidates(key: Key) -> Iterator[Entry] | None:
        return holding(key.integer) if key.integer is not None and pair.members["__0"].type.kind == INT else None

    def entries(start: int, count: int) -> list[Entry]:
        return [entry(slot) for slot in full_slots(program, control, slots, HIGH_BIT_CLEAR, start, count)]

    return Mapping(length, entries, candidates)


def btree_map(tree: Value, root: Record) -> Mapping:
    """Read a BTreeMap, given the view of its optional root."""
    length = checked_length(tree["length"].integer())
    if not root.members or not length:
        return Mapping(0, lambda start, count: [])
    program, reference = tree.program, root.members[0][1]
    leaf = reference["node.pointer"].pointee().type
    top, height = reference["node.pointer"].integer(), reference["height"].integer()
    if height > _TALLEST_TREE:
        raise Corrupt(f"invalid height {height}")
    word_size = program.word_size
    key_type, value_type = tree.type.argument(0), tree.type.argument(1)
    keys, values, used = (leaf.members[name].offset for name in ("keys", "vals", "len"))
    edges = -(-leaf.size // word_size) * word_size  # an internal node is a leaf, then its edges

    def entry(node: int, index: int) -> Entry:
        return (tree.at(node + keys + index * key_type.size, key_type),
                tree.at(node + values + index * value_type.size, value_type))

    def occupancy(reader: LinkReader, node: int) -> int:
        count = reader.word(node + used - used % word_size) >> used % word_size * 8 & 0xFFFF
        if count > 64:
            raise Corrupt(f"invalid node length {count}")
        return count

    def entries(start: int, count: int) -> list[Entry]:
        reader = LinkReader(program)
        found: list[Entry] = []
        skip = start

        def visit(node: int, level: int) -> None:
            nonlocal skip
            held = occupancy(reader, node)
            if level == 0 and skip >= held:
                skip -= held
                return
            for index in range(held + 1):
                if level and len(found) < count:
                    visit(reader.word(node + edges + index * word_size), level - 1)
                if index == held or len(found) == count:
                    return
                if skip:
                    skip -= 1
                else:
                    found.append(entry(node, index))

        visit(top, height)
        if len(found) < count:
            raise Corrupt("fewer entries than its length")
        return found

    def descend(key: Key) -> Iterator[Entry]:
        reader, node = LinkReader(program), top
        for level in range(height, -1, -1):
            edge = 0
            for index in range(occupancy(reader, node)):
                yield entry(node, index)
                if key.precedes(entry(node, index)[0]):
                    break
                edge += 1
            if level:
                node = reader.word(node + edges + edge * word_size)

    # Other keys may define an order of their own.
    is_ordered = key_type.kind == INT or key_type.name in ("alloc::string::String", "&str")
    return Mapping(length, entries, descend if is_ordered else None)
