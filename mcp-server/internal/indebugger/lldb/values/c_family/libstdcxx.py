"""Views of libstdc++'s types, from their raw layout: in both its ABIs, and in debug mode."""
from __future__ import annotations

from ...errors import Corrupt, UnknownLayout
from .. import basic_views
from ..datatypes import ARRAY, STRUCT, Type, pointer_to
from ..decoding import view_of
from ..primitives import integer_type
from ..values import Value
from ..views import Decoder, Record, View, Wrapper, checked_length
from . import abi, containers, library
from .nodes import list_nodes

_DEQUE_BLOCK_BYTES = 512


def _as(part: Value) -> View:
    """Read a value as a part of it reads, which must be recognised too."""
    view = view_of(part)
    if isinstance(view, Record):
        raise UnknownLayout(part.type.name)
    return view


def unchecked(value: Value) -> View:
    """In debug mode, a container derives from the ordinary one of its name."""
    for field in value.type.fields:
        if field.is_base and library.parse(field.type.name).base == library.parse(value.type.name).base:
            return _as(value.field(field))
    raise UnknownLayout(value.type.name)


def _safe_iterator(value: Value) -> View:
    """In debug mode, an iterator derives from that of the next weaker category, and the last from the ordinary one."""
    for field in value.type.fields:
        if not field.type.name.startswith("__gnu_debug::_Safe_") or "<" in field.type.name:
            return _as(value.field(field))
    raise UnknownLayout(value.type.name)


def _string(value: Value) -> View:
    first = value["_M_dataplus._M_p"].pointee()
    if len(value.type.fields) == 1:
        return abi.shared_string(first)
    is_local = first.address == value["_M_local_buf"].address or value.address is None
    capacity = None if is_local else value["_M_allocated_capacity"].integer()
    return basic_views.text_at(first, value["_M_string_length"].integer(), capacity)


def _vector(value: Value) -> View:
    start, finish = value["_M_impl._M_start"], value["_M_impl._M_finish"]
    if start.type.kind != STRUCT:
        return containers.vector(start, finish, value["_M_impl._M_end_of_storage"])
    length = (finish["_M_p"].integer() - start["_M_p"].integer()) * 8 + finish["_M_offset"].integer()
    capacity = (value["_M_impl._M_end_of_storage"].integer() - start["_M_p"].integer()) * 8
    return containers.bits(start["_M_p"].pointee(), checked_length(length, capacity=capacity))


def _bitset(value: Value) -> View:
    length = containers.extent(value.type)
    return containers.bits(value["_M_w"] if length else value, length)


def _span(value: Value) -> View:
    is_dynamic = value.has("_M_extent") and value["_M_extent"].has("_M_extent_value")
    return containers.items(value["_M_ptr"], value["_M_extent._M_extent_value"].integer() if is_dynamic else containers.extent(value.type))


def _deque(value: Value) -> View:
    start, finish = value["_M_impl._M_start"], value["_M_impl._M_finish"]
    element = start["_M_cur"].pointee().type
    per_block = max(_DEQUE_BLOCK_BYTES // containers.size_of(element), 1)
    skipped, in_last = ((end["_M_cur"].integer() - end["_M_first"].integer()) // element.size for end in (start, finish))
    blocks = start["_M_node"].integer()
    if blocks and start["_M_last"].integer() - start["_M_first"].integer() != per_block * element.size:
        raise Corrupt("invalid bounds")
    length = (finish["_M_node"].integer() - blocks) // value.program.word_size * per_block + in_last - skipped
    return containers.deque(value, element, blocks, per_block, skipped, length)


def _list(value: Value) -> View:
    head = value["_M_impl._M_node"]
    if not head.has("_M_size"):  # the old ABI
        first = head["_M_next"].integer()
        return containers.uncounted(value, first, head.address or value.program.word(first + value.program.word_size), 2)
    length = checked_length(head["_M_size"].integer(), 16)
    nodes = list_nodes(value.program, head["_M_next"].integer(), head["_M_prev"].integer(), length)
    return containers.linked(length, nodes, containers.after_links(value, value.type.argument(0), 2))


def _ordered(value: Value) -> View:
    tree = value["_M_t"]
    return containers.tree(value, tree["_M_impl._M_header._M_parent"].integer(), tree["_M_impl._M_node_count"].integer(), 2,
                           containers.after_links(value, tree.type.argument(1), 4))


def _unordered(value: Value) -> View:
    table = value["_M_h"]
    first, length, buckets, bucket_count = (
        table[name].integer() for name in ("_M_before_begin._M_nxt", "_M_element_count", "_M_buckets", "_M_bucket_count"))
    return containers.hash_table(value, first, length, buckets, bucket_count, containers.after_links(value, table.type.argument(1), 1))


def _tuple_items(value: Value) -> list[Value]:
    """Each _Tuple_impl derives from the rest of the tuple, and from a _Head_base with one item."""
    head, rest = [], []
    for field in value.type.fields:
        base, name = value.field(field), library.parse(field.type.name).base
        if name == "_Tuple_impl":
            rest = _tuple_items(base)
        elif name == "_Head_base" and base.type.is_complete:
            head = [base.field(base.type.fields[0])] if base.type.fields else [base]
        else:
            raise UnknownLayout(value.type.name)
    return head + rest


def tuple_arguments(datatype: Type) -> list[Type]:
    """Find a tuple's type arguments in its base classes."""
    if datatype.name.startswith("std::_Head_base<"):
        return [field.type for field in datatype.fields[:1]]
    return [argument for field in reversed(datatype.fields) for argument in tuple_arguments(field.type)]


def _optional(value: Value) -> View:
    return containers.optional(value["_M_payload._M_engaged"], value["_M_payload._M_payload._M_value"])


def _variant(value: Value) -> View:
    return containers.variant(value, value["_M_index"], value["_M_u"], "_M_rest",
                              lambda union: union.part(0, union["_M_first"].type.argument(0)))


def _unique_ptr(value: Value) -> View:
    if not value.type.is_renamed:
        holder = value["_M_t"]
        return containers.smart_pointer(_tuple_items(holder["_M_t"] if holder.has("_M_t") else holder)[0])
    # LLDB 22 confuses GCC's tuples with each other, and drops all but the first it meets. The pointer comes after any deleter.
    owned, program = value.type.argument(0), value.program
    pointer = pointer_to(owned.target if owned.kind == ARRAY else owned, program)
    return containers.smart_pointer(value.part(value.type.size - program.word_size, pointer))


def _shared(value: Value, is_weak: bool) -> View:
    """The counts follow the control block's virtual table. Clang may only declare its class."""
    block, counts = value["_M_refcount._M_pi"].integer(), None
    if block:
        strong, weak = (value.at(block + value.program.word_size + offset, integer_type(4, True)).integer() for offset in (0, 4))
        counts = strong, weak
    return containers.shared_pointer(value["_M_ptr"], counts, is_weak)


def _atomic(value: Value) -> View:
    holder = next((value[name] for name in ("_M_base", "_M_b") if value.has(name)), value)
    return Wrapper(holder[next((name for name in ("_M_p", "_M_fp") if holder.has(name)), "_M_i")])


def _element_type(iterator: Type) -> Type:
    """GCC leaves out the arguments of a template that was first declared without names for them."""
    try:
        return iterator.argument(0)
    except UnknownLayout:
        return iterator.nested("reference").target


def _node_iterator(member: str, link_words: int) -> Decoder:
    return lambda value: containers.node_iterator(value[member].integer(), containers.after_links(value, _element_type(value.type), link_words))


def _list_iterator(value: Value) -> View:
    def is_head(node: int) -> bool:
        """In the old ABI it has no length, and so looks like any node."""
        try:
            return containers.is_list_head(value.program, node) and "_M_size" in value.type.sibling("std::__detail::_List_node_header").members
        except UnknownLayout:
            return False

    return containers.node_iterator(value["_M_node"].integer(), containers.after_links(value, _element_type(value.type), 2), is_head)


def _tree_iterator(value: Value) -> View:
    program = value.program

    def is_header(node: int) -> bool:
        """The header and the root are each other's parent, and only the header is red."""
        parent = program.word(node + program.word_size)
        return not any(program.read(node, 4)) and (not parent or program.word(parent + program.word_size) == node)

    return containers.node_iterator(value["_M_node"].integer(), containers.after_links(value, _element_type(value.type), 4), is_header)


DECODERS: dict[str, Decoder] = {
    "basic_string": _string, "vector": _vector, "bitset": _bitset, "span": _span, "deque": _deque, "list": _list,
    "pair": containers.pair, "optional": _optional, "variant": _variant, "unique_ptr": _unique_ptr, "atomic": _atomic,
    "basic_string_view": lambda value: basic_views.text_at(value["_M_str"].pointee(), value["_M_len"].integer()),
    "path": lambda value: Wrapper(value["_M_pathname"]),
    "array": lambda value: containers.array(value, "_M_elems"),
    "valarray": lambda value: containers.items(value["_M_data"], value["_M_size"].integer()),
    "initializer_list": lambda value: containers.items(value["_M_array"], value["_M_len"].integer()),
    "forward_list": lambda value: containers.uncounted(value, value["_M_impl._M_head._M_next"].integer()),
    "tuple": lambda value: containers.tuple_of(value, _tuple_items(value)),
    "shared_ptr": lambda value: _shared(value, False), "weak_ptr": lambda value: _shared(value, True),
    "reference_wrapper": lambda value: basic_views.reference(value["_M_data"]),
    "_Bit_reference": lambda value: containers.bit_reference(value["_M_p"], value["_M_mask"]),
    "__normal_iterator": lambda value: containers.iterator(value["_M_current"].pointee(), True),
    "_Deque_iterator": lambda value: containers.iterator(value["_M_cur"].pointee(), False),
    "_Safe_iterator": _safe_iterator, "reverse_iterator": containers.reverse_iterator,
    **dict.fromkeys(("stack", "queue", "priority_queue"), lambda value: Wrapper(value["c"])),
    **dict.fromkeys(("map", "multimap", "set", "multiset"), _ordered),
    **dict.fromkeys(("unordered_map", "unordered_multimap", "unordered_set", "unordered_multiset"), _unordered),
    **dict.fromkeys(("_List_iterator", "_List_const_iterator"), _list_iterator),
    **dict.fromkeys(("_Fwd_list_iterator", "_Fwd_list_const_iterator"), _node_iterator("_M_node", 1)),
    **dict.fromkeys(("_Rb_tree_iterator", "_Rb_tree_const_iterator"), _tree_iterator),
    **dict.fromkeys(("_Node_iterator", "_Node_const_iterator"), _node_iterator("_M_cur", 1)),
}
