"""Views of libc++'s types, from their raw layout.

Its members were renamed over the years: most gained a last underscore in 16, and those that shared a
__compressed_pair with an allocator became plain ones in 20. `_member` takes each name that one has had.
"""
from __future__ import annotations

import contextlib

from ...errors import Corrupt, UnknownLayout
from .. import basic_views
from ..datatypes import ARRAY, BOOL, STRUCT, Field, Type
from ..primitives import integer_type
from ..values import Value
from ..views import Decoder, View, Wrapper, checked_length
from . import abi, containers, library
from .nodes import DEEPEST_TREE, list_nodes

_DEQUE_BLOCK_BYTES, _FEWEST_PER_BLOCK = 4096, 16


def _member(value: Value, *names: str) -> Value:
    """Return the first that exists. Of a compressed pair, return its first half."""
    name = next((name for name in names if value.has(name)), names[0])
    part = value[name]
    if library.parse(part.type.name).base != "__compressed_pair":
        return part
    if not part.type.fields:
        raise UnknownLayout(part.type.name)
    return part.field(part.type.fields[0])["__value_"]


def _string(value: Value) -> View:
    both = _member(value, "__rep_", "__r_")
    short, long = both["__s"], both["__l"]
    is_alternate = long.has("__data_") and long.type.members["__data_"].offset == 0  # as on Apple's arm64
    if not short.has("__is_long_"):  # before 15, masks did the work of the bit fields
        return abi.libcxx_string(both, long["__data_"].pointee().type, is_alternate)
    if long["__is_long_"].integer():
        is_halved = is_alternate == (value.program.byte_order == "big")
        return basic_views.text_at(long["__data_"].pointee(), long["__size_"].integer(), long["__cap_"].integer() << is_halved)
    units = short["__data_"]
    return abi.short_string(units, units.type.target, short["__size_"].integer(), units.type.length)


def _vector(value: Value) -> View:
    if not value.has("__end_") and value.type.argument(0).kind == BOOL:
        length, words = value["__size_"].integer(), _member(value, "__cap_", "__cap_alloc_").integer()
        return containers.bits(value["__begin_"].pointee(), checked_length(length, capacity=words * value.program.word_size * 8))
    return containers.vector(value["__begin_"], value["__end_"], _member(value, "__cap_", "__end_cap_"))


def _bitset(value: Value) -> View:
    length = containers.extent(value.type)
    return containers.bits(value["__first_"] if length else value, length)


def _span(value: Value) -> View:
    is_dynamic = value.has("__size_") or value.has("__size")
    length = _member(value, "__size_", "__size").integer() if is_dynamic else containers.extent(value.type)
    return containers.items(_member(value, "__data_", "__data"), length)


def _deque(value: Value) -> View:
    blocks, element = value["__map_"], value.type.argument(0)
    per_block = max(_DEQUE_BLOCK_BYTES // containers.size_of(element), _FEWEST_PER_BLOCK)
    first, skipped, length = blocks["__begin_"].integer(), value["__start_"].integer(), _member(value, "__size_").integer()
    block_count = (blocks["__end_"].integer() - first) // value.program.word_size
    return containers.deque(value, element, first, per_block, skipped, checked_length(length, capacity=block_count * per_block - skipped))


def _list(value: Value) -> View:
    head, length = value["__end_"], checked_length(_member(value, "__size_", "__size_alloc_").integer(), 16)
    nodes = list_nodes(value.program, head["__next_"].integer(), head["__prev_"].integer(), length, next_word=1)
    return containers.linked(length, nodes, containers.after_links(value, value.type.argument(0), 2))


def _payload(value: Value, node: Type) -> containers.Payload:
    """A map's node holds its pair, or until 21 a class with only that in it."""
    field = node.members.get("__value_")
    if field is None:
        raise UnknownLayout(node.name)
    if library.parse(field.type.name).base in ("__value_type", "__hash_value_type"):
        if len(field.type.fields) != 1:
            raise UnknownLayout(field.type.name)
        field = field.type.fields[0].within(field)
    offset, element = field.offset, field.type
    return lambda address: value.at(address + offset, element)


def _table_payload(value: Value, table: Value, old_pair: str, header: int) -> containers.Payload:
    """Take the element's place from the node's type. Clang describes that only in a unit that makes nodes."""
    with contextlib.suppress(UnknownLayout):
        allocator = table[old_pair].type.argument(1) if table.has(old_pair) else table["__node_alloc_"].type
        return _payload(value, allocator.argument(0))
    element = value.type.argument(0)
    if containers.is_map(value):
        element = _pair_of(element, value.type.argument(1))
    offset = containers.aligned(header, element)
    return lambda address: value.at(address + offset, element)


def _pair_of(key: Type, mapped: Type) -> Type:
    offset = containers.aligned(containers.size_of(key), mapped)
    pair = Type(STRUCT, f"std::pair<const {key.name}, {mapped.name}>", offset + mapped.size, language=key.language)
    pair.fields = [Field("first", key, 0, 0), Field("second", mapped, offset * 8, 0)]
    return pair


def _ordered(value: Value) -> View:
    """A node is its left child, its right, its parent and one byte of colour. The element may use the padding after that."""
    tree = value["__tree_"]
    root, length = _member(tree, "__end_node_", "__pair1_")["__left_"].integer(), _member(tree, "__size_", "__pair3_").integer()
    return containers.tree(value, root, length, 0, _table_payload(value, tree, "__pair1_", 3 * value.program.word_size + 1))


def _unordered(value: Value) -> View:
    table, word = value["__table_"], value.program.word_size
    first, length = _member(table, "__first_node_", "__p1_")["__next_"].integer(), _member(table, "__size_", "__p2_").integer()
    # A unique_ptr, whose deleter holds the count.
    buckets, bucket_count = (table["__bucket_list_"].part(offset, integer_type(word, False)).integer() for offset in (0, word))
    return containers.hash_table(value, first, length, buckets, bucket_count, _table_payload(value, table, "__p1_", 2 * word))


def _tuple(value: Value) -> View:
    """Each item has a base class of its own, which holds it, or derives from it if it is empty."""
    holder = value["__base_"] if value.type.fields else value
    leaves = [holder.field(field) for field in holder.type.fields]
    if any(library.parse(leaf.type.name).base != "__tuple_leaf" or len(leaf.type.fields) != 1 for leaf in leaves):
        raise UnknownLayout(value.type.name)
    return containers.tuple_of(value, [leaf.field(leaf.type.fields[0]) for leaf in leaves])


def _variant(value: Value) -> View:
    holder = _member(value, "__impl_", "__impl")
    return containers.variant(value, holder["__index"], holder["__data"], "__tail", lambda union: union["__head.__value"])


def _shared(value: Value, is_weak: bool) -> View:
    """The counts follow the control block's virtual table, each less one. Its class is rarely described."""
    block, word, counts = value["__cntrl_"].integer(), value.program.word_size, None
    if block:
        strong, weak = (value.at(block + offset, integer_type(word, True)).integer() + 1 for offset in (word, 2 * word))
        counts = strong, weak
    return containers.shared_pointer(value["__ptr_"], counts, is_weak)


def _atomic(value: Value) -> View:
    """Its member is a C11 atomic, which LLDB cannot look into."""
    content = value.type.argument(0)
    if content.kind == ARRAY or value["__a_"].type.size != value.type.size:
        raise UnknownLayout(value.type.name)
    return Wrapper(value.part(0, content))


def _list_iterator(value: Value) -> View:
    return containers.node_iterator(value["__ptr_"].integer(), containers.after_links(value, value.type.argument(0), 2),
                                    lambda node: containers.is_list_head(value.program, node))


def _node_iterator(member: str) -> Decoder:
    """Its first argument points to a node."""
    return lambda value: containers.node_iterator(value[member].integer(), _payload(value, value.type.argument(0).target))


def _tree_iterator(value: Value) -> View:
    program = value.program

    def is_end(node: int) -> bool:
        """The end node has only a left child, the root. It lies in the tree's object, after the link to the leftmost node."""
        leftmost = node
        for _ in range(DEEPEST_TREE):
            child = program.word(leftmost)
            if not child:
                return program.is_readable(node - program.word_size) and program.word(node - program.word_size) == leftmost
            leftmost = child
        raise Corrupt("its links form a cycle")

    return containers.node_iterator(value["__ptr_"].integer(), _payload(value, value.type.argument(1).target), is_end)


def _inner_iterator(value: Value) -> View:
    """Some iterators only wrap another, or a pointer."""
    inner = _member(value, "__i_", "__i", "__current_")
    if inner.type.kind != STRUCT:
        return containers.iterator(inner.pointee(), True)
    decoder = library.decoder_for(inner.type)
    if decoder is None:
        raise UnknownLayout(inner.type.name)
    return decoder(inner)


DECODERS: dict[str, Decoder] = {
    "basic_string": _string, "vector": _vector, "bitset": _bitset, "span": _span, "deque": _deque, "list": _list,
    "pair": containers.pair, "tuple": _tuple, "variant": _variant, "atomic": _atomic, "reverse_iterator": containers.reverse_iterator,
    "basic_string_view": lambda value: basic_views.text_at(_member(value, "__data_", "__data").pointee(),
                                                           _member(value, "__size_", "__size").integer()),
    "path": lambda value: Wrapper(value["__pn_"]),
    "array": lambda value: containers.array(value, "__elems_"),
    "valarray": lambda value: containers.vector(value["__begin_"], value["__end_"], value["__end_"]),
    "initializer_list": lambda value: containers.items(value["__begin_"], value["__size_"].integer()),
    "forward_list": lambda value: containers.uncounted(value, _member(value, "__before_begin_")["__next_"].integer()),
    "optional": lambda value: containers.optional(value["__engaged_"], value["__val_"]),
    "unique_ptr": lambda value: containers.smart_pointer(_member(value, "__ptr_")),
    "shared_ptr": lambda value: _shared(value, False), "weak_ptr": lambda value: _shared(value, True),
    "reference_wrapper": lambda value: basic_views.reference(value["__f_"]),
    "__deque_iterator": lambda value: containers.iterator(value["__ptr_"].pointee(), False),
    **dict.fromkeys(("stack", "queue", "priority_queue"), lambda value: Wrapper(value["c"])),
    **dict.fromkeys(("map", "multimap", "set", "multiset"), _ordered),
    **dict.fromkeys(("unordered_map", "unordered_multimap", "unordered_set", "unordered_multiset"), _unordered),
    **dict.fromkeys(("__bit_reference", "__bit_const_reference"), lambda value: containers.bit_reference(value["__seg_"], value["__mask_"])),
    **dict.fromkeys(("__list_iterator", "__list_const_iterator"), _list_iterator),
    **dict.fromkeys(("__forward_list_iterator", "__forward_list_const_iterator"), _node_iterator("__ptr_")),
    **dict.fromkeys(("__hash_iterator", "__hash_const_iterator"), _node_iterator("__node_")),
    **dict.fromkeys(("__tree_iterator", "__tree_const_iterator"), _tree_iterator),
    **dict.fromkeys(("__wrap_iter", "__bounded_iter", "__static_bounded_iter", "__map_iterator", "__map_const_iterator",
                     "__hash_map_iterator", "__hash_map_const_iterator"), _inner_iterator),
}
