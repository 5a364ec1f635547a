"""Views from LLDB's formatters, for the types that have no decoder here."""
from __future__ import annotations

import lldb

from .. import state
from . import basic_views
from .datatypes import POINTER, array_of
from .primitives import CHARACTER
from .values import Value, from_lldb
from .views import Mapping, Record, Sequence, Text, View, Word, checked_length

_MOST_CHILDREN = 10_000_000
_MOST_MEMBERS = 256


class _Unformatted(set[str]):
    """The names of the types that LLDB has no formatter for. Asking it costs more than the rest of a small struct."""


def forget_types(process: lldb.SBProcess) -> None:
    """Ask LLDB again about each type, as a formatter may have been added."""
    program = state.of_process(process).program
    if program is not None:
        program.cache(_Unformatted).clear()


def formatted_or_record(value: Value) -> View:
    if not value.type.is_complete:  # a formatter would take it for an empty container
        return basic_views.INCOMPLETE
    unformatted = value.program.cache(_Unformatted)
    if value.type.written in unformatted and value.type.fields:
        return basic_views.record(value)
    synthetic = value.to_lldb().GetNonSyntheticValue()  # a copy, so that the original stays raw
    synthetic.SetPreferSyntheticValue(True)
    view = _from_children(value, synthetic) if synthetic.IsSynthetic() else None
    if isinstance(view, (Sequence, Mapping)):
        return view
    summary = synthetic.GetSummary()
    if not summary:
        if view is None and not synthetic.GetTypeSummary().IsValid():
            unformatted.add(value.type.written)
        return view or basic_views.record(value)
    if len(summary) > 1 and summary[0] == summary[-1] == '"' and "\\" not in summary:
        data = summary[1:-1].encode(errors="replace")
        return Text(Value(value.program, array_of(CHARACTER, len(data)), None, data))
    if view is not None and view.members and "_ptr<" in value.type.name and view.members[0][1].type.kind == POINTER:
        return basic_views.pointer(view.members[0][1])
    return Word(" ".join(summary.split()), is_null=summary == "nullptr")


def _from_children(value: Value, synthetic: lldb.SBValue) -> Sequence | Mapping | Record:
    def child(index: int) -> Value:
        return from_lldb(value.program, synthetic.GetChildAtIndex(index), value.type.language)

    def children(start: int, count: int) -> list[Value]:
        return [child(index) for index in range(start, start + count)]

    length = checked_length(synthetic.GetNumChildren(_MOST_CHILDREN), capacity=_MOST_CHILDREN - 1)
    if length and synthetic.GetChildAtIndex(0).GetName() != "[0]":
        members = [(synthetic.GetChildAtIndex(index).GetName() or "", child(index)) for index in range(min(length, _MOST_MEMBERS))]
        if length > _MOST_MEMBERS:
            members.append(basic_views.left_out(value.program, f"{length - _MOST_MEMBERS} more, which LLDB's own commands show"))
        return Record(members)
    if not length and not (synthetic.GetSummary() or "size=0").startswith("size="):
        return Record([])
    if "map<" in value.type.name.partition("<")[0] + "<" and (not length or child(0).has("second")):
        return Mapping(length, lambda start, count: [(e["first"], e["second"]) for e in children(start, count)])
    return Sequence(length, children)
