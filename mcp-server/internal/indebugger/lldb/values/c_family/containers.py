"""The shapes that libstdc++ and libc++ share. Each library's decoders find the members, and these make the view."""
from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Callable

from ... import stacks
from ...errors import Corrupt, UnknownLayout, Unreadable
from .. import basic_views
from ..datatypes import ARRAY, INT, OTHER, POINTER, Type
from ..decoding import view_of
from ..memory import LinkReader, Program
from ..primitives import BOOLEAN
from ..type_names import short_name
from ..values import Value
from ..views import Entry, Key, Mapping, Pointer, Record, Sequence, View, Word, Wrapper, array_view, checked_length
from . import library
from .nodes import DEEPEST_TREE, Nodes, chain_length, chain_nodes, tree_nodes

Payload = Callable[[int], Value]  # the element in the node at an address

_NULLOPT, _EXPIRED = Word("nullopt", is_null=True), Word("expired", is_null=True)
_FIRST_COUNT = 1000  # nodes of a list that stores no length, until an expression or a page needs it
_LONGEST_RING = 2000  # of the lists whose end is told, as each stop may have to go round
_END = Type(OTHER, "the end of a container", 0)
_END.decoder = lambda value: Word("<past the end>")


def aligned(offset: int, datatype: Type) -> int:
    return -(-offset // datatype.alignment) * datatype.alignment


def size_of(element: Type) -> int:
    if not element.size:
        raise UnknownLayout(f"the size of {element.name} is not known")
    return element.size


def extent(datatype: Type) -> int:
    """Return the number that is a template's last argument."""
    number = re.fullmatch(r"(\d+)[uUlL]*", "".join(library.parse(datatype.name).arguments[-1:]))
    if not number:
        raise UnknownLayout(datatype.name)
    return int(number[1])


def vector(start: Value, finish: Value, end_of_storage: Value) -> View:
    first = start.pointee()
    length, rest = divmod(finish.integer() - start.integer(), size_of(first.type))
    if rest:
        raise Corrupt("invalid bounds")
    return basic_views.items_at(first, length, (end_of_storage.integer() - start.integer()) // first.type.size)


def items(start: Value, length: int) -> View:
    first = start.pointee()
    size_of(first.type)
    return basic_views.items_at(first, length)


def array(value: Value, member: str) -> View:
    if not extent(value.type):
        return Sequence(0, lambda start, count: [])
    elements = value[member]
    if elements.type.kind != ARRAY or elements.type.length != extent(value.type):
        raise UnknownLayout(value.type.name)
    size_of(elements.type.target)
    return array_view(elements)


def bit(words: Value, index: int) -> Value:
    value = words.part(index // 8, BOOLEAN)
    value.bit_range = (index % 8, 1)
    return value


def bits(words: Value, length: int) -> View:
    if words.program.byte_order != "little":
        raise UnknownLayout("bits in big-endian words")
    return Sequence(checked_length(length), lambda first, count: [bit(words, i) for i in range(first, first + count)])


def bit_reference(word: Value, mask: Value) -> View:
    if bin(mask.integer()).count("1") != 1:
        raise Corrupt("invalid mask")
    return Wrapper(bit(word.pointee(), mask.integer().bit_length() - 1))


def deque(value: Value, element: Type, blocks: int, per_block: int, skipped: int, length: int) -> View:
    program = value.program

    def item(index: int) -> Value:
        block, position = divmod(index + skipped, per_block)
        return value.at(program.word(blocks + block * program.word_size) + position * element.size, element)

    return Sequence(checked_length(length, element.size), lambda first, count: [item(i) for i in range(first, first + count)])


def after_links(value: Value, element: Type, link_words: int) -> Payload:
    """A node is its links, then its element."""
    offset = aligned(link_words * value.program.word_size, element)
    return lambda node: value.at(node + offset, element)


def linked(length: int, nodes: Nodes, payload: Payload, is_set: bool = False) -> Sequence:
    return Sequence(length, lambda start, count: [payload(node) for node in nodes(start, count)], is_set=is_set)


def uncounted(value: Value, first: int, end: int = 0, link_words: int = 1, limit: float = _FIRST_COUNT) -> Sequence:
    """Read a list that stores no length, and whose nodes start with the link to the next."""
    length = chain_length(value.program, first, limit, end)
    view = linked(length, chain_nodes(value.program, first), after_links(value, value.type.argument(0), link_words))
    if length == limit:
        view.read_rest = lambda: uncounted(value, first, end, link_words, math.inf)
    return view


def _entry(pair: Value) -> Entry:
    return pair["first"], pair["second"]


def is_map(value: Value) -> bool:
    return library.parse(value.type.name).base.endswith("map")


def _third_argument(value: Value) -> library.Name:
    """Return a map's comparison, or its hash function."""
    return library.parse("".join(library.parse(value.type.name).arguments[2:3]))


def tree(value: Value, root: int, length: int, left_word: int, payload: Payload) -> View:
    """Read a map or a set. In a node, the link to the right child follows that to the left."""
    program = value.program
    nodes = tree_nodes(program, root, checked_length(length, 32), left_word)
    if bool(root) != bool(length):
        raise Corrupt(f"invalid length {length}")
    if not is_map(value):
        return linked(length, nodes, payload, is_set=True)

    def descend(key: Key) -> Iterator[Entry]:
        node = root
        for _ in range(DEEPEST_TREE):
            if not node:
                return
            entry = _entry(payload(node))
            yield entry
            node = program.word(node + (left_word + (not key.precedes(entry[0]))) * program.word_size)

    is_ascending = _third_argument(value).base == "less" and value.type.argument(0).kind != POINTER
    return Mapping(length, lambda start, count: [_entry(payload(node)) for node in nodes(start, count)],
                   descend if is_ascending else None)


def hash_table(value: Value, first: int, length: int, buckets: int, bucket_count: int, payload: Payload) -> View:
    """Read an unordered map or set. Its nodes form one chain, and a bucket points to the node before its first."""
    program = value.program
    nodes = chain_nodes(program, first)
    if bool(first) != bool(checked_length(length, 16)):
        raise Corrupt(f"invalid length {length}")
    if not is_map(value):
        return linked(length, nodes, payload, is_set=True)

    def bucket(key: Key) -> Iterator[Entry]:
        modulus = 1 << program.word_size * 8
        index = key_type.wrap(key.integer or 0) % modulus % bucket_count
        node = program.word(buckets + index * program.word_size)
        for _ in range(length):
            node = node and program.word(node)
            if not node or payload(node)["first"].integer() % modulus % bucket_count != index:
                return
            yield _entry(payload(node))

    # std::hash of an integer is the integer.
    key_type = value.type.argument(0)
    hashes_to_itself = key_type.kind == INT and key_type.size <= program.word_size and _third_argument(value).base == "hash"
    return Mapping(length, lambda start, count: [_entry(payload(node)) for node in nodes(start, count)],
                   lambda key: bucket(key) if hashes_to_itself and bucket_count and key.integer is not None else None)


def pair(value: Value) -> View:
    return Record([("first", value["first"]), ("second", value["second"])], is_tuple=True)


def tuple_of(value: Value, parts: list[Value]) -> View:
    if len(parts) < len(library.parse(value.type.name).arguments) or (not parts and value.type.size > 1):
        raise UnknownLayout(value.type.name)
    return Record([(str(index), part) for index, part in enumerate(parts)], is_tuple=True)


def optional(is_engaged: Value, content: Value) -> View:
    if is_engaged.integer() > 1:
        raise Corrupt("invalid flag")
    if library.parse(content.type.name).base == "optional":  # or a full one that holds an empty one would read as empty
        content.type = content.type.showing_name
    return Wrapper(content) if is_engaged.integer() else _NULLOPT


def variant(value: Value, index: Value, union: Value, rest: str, alternative: Callable[[Value], Value]) -> View:
    """The alternatives are a union of the first and the rest."""
    number, spelled = index.integer(), library.parse(value.type.name).arguments
    if number in (-1, (1 << index.type.bits) - 1):
        return Word("valueless")
    if spelled and not 0 <= number < len(spelled):
        raise Corrupt(f"invalid index {number}")
    for _ in range(number):
        union = union[rest]
    content = alternative(union)
    if spelled and spelled.count(spelled[number]) > 1:
        content.type = content.type.shown_as(f"{short_name(content.type)}, index {number}")
    content.type = content.type.showing_name
    return Wrapper(content)


def smart_pointer(pointer: Value, counts: tuple[int, int] | None = None) -> View:
    pointee = pointer.pointee()
    if not pointee.address:
        return basic_views.NULLPTR
    view = basic_views.pointer_view(pointee)
    view.counts = counts
    return view


def shared_pointer(pointer: Value, counts: tuple[int, int] | None, is_weak: bool) -> View:
    """The counts are as both libraries keep them: all the strong references together are one more weak one."""
    if counts is None:
        return smart_pointer(pointer)
    strong, weak = counts
    if is_weak and strong == 0:
        return _EXPIRED
    if strong < 0 or weak < (strong > 0):
        raise Corrupt("invalid reference counts")
    return smart_pointer(pointer, (strong, weak - (strong > 0)))


def iterator(element: Value, is_contiguous: bool) -> View:
    if not element.address:
        return basic_views.NULLPTR
    return Pointer(element.address, element, is_iterator=True, is_contiguous=is_contiguous)


def node_iterator(node: int, payload: Payload, is_end: Callable[[int], bool] = lambda node: False) -> View:
    if not node:
        return basic_views.NULLPTR
    return iterator(payload(node).part(0, _END) if is_end(node) else payload(node), False)


def is_list_head(program: Program, node: int) -> bool:
    """A list is a ring of nodes, and its head has the length where the others have an element.

    An element may equal the length too. The head is then the one that is in a variable, if only one is.
    """
    word, offset = LinkReader(program).word, 2 * program.word_size
    try:
        length, ring = word(node + offset), [node]
        while len(ring) <= length <= _LONGEST_RING and (following := word(ring[-1])) != node:
            ring.append(following)
        if len(ring) != length + 1 or word(ring[-1]) != node:
            return False
        rivals = any(word(other + offset) == length for other in ring[1:])
    except Unreadable:
        return False
    return not rivals or (_is_in_variable(program, node) and not any(_is_in_variable(program, other) for other in ring[1:]))


def _is_in_variable(program: Program, address: int) -> bool:
    return program.target.ResolveLoadAddress(address).GetSection().IsValid() \
        or stacks.frame_holding(program.process.GetSelectedThread(), address) is not None


def reverse_iterator(value: Value) -> View:
    """It stands for the element before the one that it points to. Only in an array is that simple to find."""
    current = value["current"]
    base = Pointer(current.integer(), current.pointee()) if current.type.kind == POINTER else view_of(current)
    if not isinstance(base, Pointer) or not base.is_contiguous or not base.address or base.pointee is None:
        return Record([("base()", current)])
    return iterator(base.pointee.part(-size_of(base.pointee.type), base.pointee.type), False)
