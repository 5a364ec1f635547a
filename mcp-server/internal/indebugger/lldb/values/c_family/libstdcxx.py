"""Views of libstdc++'s types, from their raw layout."""
from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Callable

from ...errors import Corrupt, UnknownLayout
from .. import basic_views
from ..datatypes import ARRAY, INT, POINTER, Type, pointer_to
from ..primitives import BOOLEAN, CHARACTER
from ..values import Value
from ..views import Decoder, Entry, Key, Mapping, Pointer, Record, Sequence, View, Word, Wrapper, array_view, checked_length
from .nodes import Nodes, chain_length, chain_nodes, list_nodes, tree_nodes

_TEMPLATE = re.compile(r"(?:std|__gnu_cxx)::(?:__cxx11::|__detail::)?(\w+)<")
_DEQUE_BLOCK_BYTES = 512
_FIRST_COUNT = 1000  # nodes of a forward_list, until an expression or a page needs its length


def decoder_for(datatype: Type) -> Decoder | None:
    match = _TEMPLATE.match(datatype.name)
    return _DECODERS.get(match[1]) if match and datatype.name.endswith(">") else None


def _string(value: Value) -> View:
    program = value.program
    if not value.type.fields and value.address is not None and "__cxx11" in value.type.name:
        # Clang leaves the definition to libstdc++'s own debug information, which is rarely installed.
        if "basic_string<char," not in value.type.name and "basic_string<char>" not in value.type.name:
            raise UnknownLayout(value.type.name)
        first = value.at(program.word(value.address), CHARACTER)
        return basic_views.text_at(first, program.word(value.address + program.word_size))
    first, local = value["_M_dataplus._M_p"].pointee(), value["_M_local_buf"]
    is_local = first.address == local.address or value.address is None
    capacity = None if is_local else value["_M_allocated_capacity"].integer()
    return basic_views.text_at(first, value["_M_string_length"].integer(), capacity)


def _string_view(value: Value) -> View:
    return basic_views.text_at(value["_M_str"].pointee(), value["_M_len"].integer())


def _vector(value: Value) -> View:
    start, finish = value["_M_impl._M_start"], value["_M_impl._M_finish"]
    if start.type.kind != POINTER:
        return _bit_vector(start, finish)
    first = start.pointee()
    if not first.type.size:
        raise UnknownLayout(value.type.name)
    length, rest = divmod(finish.integer() - start.integer(), first.type.size)
    if rest:
        raise Corrupt("invalid bounds")
    capacity = (value["_M_impl._M_end_of_storage"].integer() - start.integer()) // first.type.size
    return basic_views.items_at(first, length, capacity)


def _bit_vector(start: Value, finish: Value) -> View:
    word = start["_M_p"].pointee()
    length = (finish["_M_p"].integer() - start["_M_p"].integer()) * 8 + finish["_M_offset"].integer()

    def bit(index: int) -> Value:
        value = word.part(index // 8, BOOLEAN)
        value.bit_range = (index % 8, 1)
        return value

    return Sequence(checked_length(length), lambda first, count: [bit(i) for i in range(first, first + count)])


def _array(value: Value) -> View:
    elements = value["_M_elems"]
    return array_view(elements) if elements.type.kind == ARRAY else Sequence(0, lambda start, count: [])


def _span(value: Value) -> View:
    extent = value["_M_extent"]
    if extent.has("_M_extent_value"):
        return basic_views.items_at(value["_M_ptr"].pointee(), extent["_M_extent_value"].integer())
    fixed = re.search(r"(\d+)\w*>$", value.type.name)
    if not fixed:
        raise UnknownLayout(value.type.name)
    return basic_views.items_at(value["_M_ptr"].pointee(), int(fixed[1]))


def _initializer_list(value: Value) -> View:
    return basic_views.items_at(value["_M_array"].pointee(), value["_M_len"].integer())


def _deque(value: Value) -> View:
    program, start, finish = value.program, value["_M_impl._M_start"], value["_M_impl._M_finish"]
    element = start["_M_cur"].type.target
    per_block = max(_DEQUE_BLOCK_BYTES // element.size, 1)
    skipped, in_last = ((end["_M_cur"].integer() - end["_M_first"].integer()) // element.size for end in (start, finish))
    blocks = start["_M_node"].integer()
    length = (finish["_M_node"].integer() - blocks) // program.word_size * per_block + in_last - skipped

    def item(index: int) -> Value:
        block, position = divmod(index + skipped, per_block)
        return value.at(program.word(blocks + block * program.word_size) + position * element.size, element)

    checked_length(length, element.size)
    return Sequence(length, lambda first, count: [item(i) for i in range(first, first + count)])


def _payload_reader(value: Value, element: Type, link_words: int) -> Callable[[int], Value]:
    """A node is its links, then its element."""
    offset = -(-link_words * value.program.word_size // element.alignment) * element.alignment
    return lambda node: value.at(node + offset, element)


def _linked(length: int, nodes: Nodes, payload: Callable[[int], Value], is_set: bool = False) -> Sequence:
    return Sequence(length, lambda start, count: [payload(node) for node in nodes(start, count)], is_set=is_set)


def _entry(pair: Value) -> Entry:
    return pair["first"], pair["second"]


def _list(value: Value) -> View:
    head = value["_M_impl._M_node"]
    length = checked_length(head["_M_size"].integer(), 16)
    nodes = list_nodes(value.program, head["_M_next"].integer(), head["_M_prev"].integer(), length)
    return _linked(length, nodes, _payload_reader(value, value.type.argument(0), 2))


def _forward_list(value: Value, limit: float = _FIRST_COUNT) -> Sequence:
    program, first = value.program, value["_M_impl._M_head._M_next"].integer()
    length = chain_length(program, first, limit)
    view = _linked(length, chain_nodes(program, first), _payload_reader(value, value.type.argument(0), 1))
    if length == limit:
        view.read_rest = lambda: _forward_list(value, math.inf)
    return view


def _ordered(value: Value, is_map: bool) -> View:
    tree, program = value["_M_t"], value.program
    length = checked_length(tree["_M_impl._M_node_count"].integer(), 32)
    root = tree["_M_impl._M_header._M_parent"].integer()
    nodes, payload = tree_nodes(program, root, length), _payload_reader(value, tree.type.argument(1), 4)
    if not is_map:
        return _linked(length, nodes, payload, is_set=True)

    def descend(key: Key) -> Iterator[Entry]:
        node = root
        for _ in range(128):  # no valid tree is deeper
            if not node:
                return
            entry = _entry(payload(node))
            yield entry
            node = program.word(node + (2 if key.precedes(entry[0]) else 3) * program.word_size)

    is_ascending = tree.type.argument(3).name.startswith("std::less<") and tree.type.argument(0).kind != POINTER
    return Mapping(length, lambda start, count: [_entry(payload(node)) for node in nodes(start, count)],
                   descend if is_ascending else None)


def _unordered(value: Value, is_map: bool) -> View:
    table, program = value["_M_h"], value.program
    length = checked_length(table["_M_element_count"].integer(), 16)
    nodes = chain_nodes(program, table["_M_before_begin._M_nxt"].integer())
    payload = _payload_reader(value, table.type.argument(1), 1)
    if not is_map:
        return _linked(length, nodes, payload, is_set=True)

    def bucket(key: Key) -> Iterator[Entry]:
        buckets, modulus = max(table["_M_bucket_count"].integer(), 1), 1 << program.word_size * 8
        index = (key.integer or 0) % modulus % buckets
        node = program.word(table["_M_buckets"].integer() + index * program.word_size)  # the one before the first
        for _ in range(length):
            node = node and program.word(node)
            if not node or payload(node)["first"].integer() % modulus % buckets != index:
                return
            yield _entry(payload(node))

    # std::hash of an integer is the integer.
    hashes_to_itself = table.type.argument(0).kind == INT and table.type.argument(5).name.startswith("std::hash<")
    return Mapping(length, lambda start, count: [_entry(payload(node)) for node in nodes(start, count)],
                   lambda key: bucket(key) if hashes_to_itself and key.integer is not None else None)


def _pair(value: Value) -> View:
    return Record([("first", value["first"]), ("second", value["second"])], is_tuple=True)


def _tuple_items(value: Value) -> list[Value]:
    """Each _Tuple_impl derives from the rest of the tuple, and from a _Head_base with one item."""
    head, rest = [], []
    for field in value.type.fields:
        base = value.field(field)
        if field.type.name.startswith("std::_Tuple_impl<"):
            rest = _tuple_items(base)
        elif field.type.name.startswith("std::_Head_base<"):
            head = [base.field(base.type.fields[0])] if base.type.fields else [base]
        else:
            raise UnknownLayout(value.type.name)
    return head + rest


def tuple_arguments(datatype: Type) -> list[Type]:
    """Find a tuple's type arguments in its base classes."""
    if datatype.name.startswith("std::_Head_base<"):
        return [field.type for field in datatype.fields[:1]]
    return [argument for field in reversed(datatype.fields) for argument in tuple_arguments(field.type)]


def _tuple(value: Value) -> View:
    return Record([(str(index), item) for index, item in enumerate(_tuple_items(value))], is_tuple=True)


def _optional(value: Value) -> View:
    if not value["_M_payload._M_engaged"].integer():
        return Word("nullopt", is_null=True)
    return Wrapper(value["_M_payload._M_payload._M_value"])


def _variant(value: Value) -> View:
    index, union = value["_M_index"], value["_M_u"]
    if index.integer() in (-1, (1 << index.type.bits) - 1):
        return Word("valueless")
    for _ in range(index.integer()):
        union = union["_M_rest"]
    return Wrapper(union.part(0, union["_M_first"].type.argument(0)))


def _smart_pointer(pointer: Value) -> View:
    return basic_views.pointer_view(pointer.pointee()) if pointer.integer() else basic_views.NULLPTR


def _unique_ptr(value: Value) -> View:
    # The pointer comes last, after any deleter. The tuple that holds both is of no use:
    # LLDB 22 confuses GCC's tuples with each other, and drops all but the first it meets.
    owned, program = value.type.argument(0), value.program
    pointer = pointer_to(owned.target if owned.kind == ARRAY else owned, program)
    return _smart_pointer(value.part(value.type.size - program.word_size, pointer))


def _weak_ptr(value: Value) -> View:
    counts = value["_M_refcount._M_pi"]
    if counts.integer() and counts.pointee()["_M_use_count"].integer() == 0:
        return Word("expired", is_null=True)
    return _smart_pointer(value["_M_ptr"])


def _atomic(value: Value) -> View:
    holder = next((value[name] for name in ("_M_base", "_M_b") if value.has(name)), value)
    return Wrapper(holder["_M_p" if holder.has("_M_p") else "_M_i"])


def _iterator(element: Value, is_contiguous: bool) -> View:
    if not element.address:
        return basic_views.NULLPTR
    return Pointer(element.address, element, is_iterator=True, is_contiguous=is_contiguous)


def _node_iterator(member: str, link_words: int) -> Decoder:
    def decode(value: Value) -> View:
        node = value[member].integer()
        if not node:
            return basic_views.NULLPTR
        return _iterator(_payload_reader(value, value.type.argument(0), link_words)(node), False)
    return decode


_DECODERS: dict[str, Decoder] = {
    "basic_string": _string, "basic_string_view": _string_view, "vector": _vector, "array": _array,
    "span": _span, "initializer_list": _initializer_list, "deque": _deque, "list": _list,
    "forward_list": _forward_list, "pair": _pair, "tuple": _tuple, "optional": _optional, "variant": _variant,
    "unique_ptr": _unique_ptr, "shared_ptr": lambda value: _smart_pointer(value["_M_ptr"]), "weak_ptr": _weak_ptr,
    "atomic": _atomic, "reference_wrapper": lambda value: Wrapper(value["_M_data"].pointee()),
    "__normal_iterator": lambda value: _iterator(value["_M_current"].pointee(), True),
    "_Deque_iterator": lambda value: _iterator(value["_M_cur"].pointee(), False),
    **dict.fromkeys(("stack", "queue", "priority_queue"), lambda value: Wrapper(value["c"])),
    **dict.fromkeys(("map", "multimap"), lambda value: _ordered(value, True)),
    **dict.fromkeys(("set", "multiset"), lambda value: _ordered(value, False)),
    **dict.fromkeys(("unordered_map", "unordered_multimap"), lambda value: _unordered(value, True)),
    **dict.fromkeys(("unordered_set", "unordered_multiset"), lambda value: _unordered(value, False)),
    **dict.fromkeys(("_List_iterator", "_List_const_iterator"), _node_iterator("_M_node", 2)),
    **dict.fromkeys(("_Rb_tree_iterator", "_Rb_tree_const_iterator"), _node_iterator("_M_node", 4)),
    **dict.fromkeys(("_Node_iterator", "_Node_const_iterator"), _node_iterator("_M_cur", 1)),
}
