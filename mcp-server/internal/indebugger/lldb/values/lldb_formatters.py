"""Views from the formatters that the user has given LLDB, for the types that have no decoder here.

LLDB's own formatters are never used. On a layout that they do not know, they give an empty container, or crash.
"""
from __future__ import annotations

import lldb

from .. import state
from . import basic_views
from .datatypes import array_of
from .primitives import CHARACTER
from .values import Value, from_lldb
from .views import Mapping, Record, Sequence, Text, View, Word, checked_length

_MOST_CHILDREN = 10_000_000
_MOST_MEMBERS = 256
_LIBRARY_NAMESPACES = ("std::", "__gnu_", "__cxxabiv1::")  # all that LLDB's own formatters of classes match
_OWN_CATEGORIES = ("cplusplus", "system", "VectorTypes", "objc")
_FAILURES = ("error: ", "<error", "Summary Unavailable")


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
    if not value.type.is_described or (value.type.written in unformatted and value.type.fields):
        return basic_views.record(value)
    synthetic = value.to_lldb().GetNonSyntheticValue()  # a copy, so that the original stays raw
    has_summary, has_children = _formatters_of(value, synthetic)
    if not has_summary and not has_children:
        unformatted.add(value.type.written)
        return basic_views.record(value)
    synthetic.SetPreferSyntheticValue(has_children)
    view = _from_children(value, synthetic) if synthetic.IsSynthetic() else None
    if isinstance(view, (Sequence, Mapping)):
        return view
    summary = (synthetic.GetSummary() or "") if has_summary else ""
    # A formatter that fails has no children, as an empty container has none. The members tell which it is.
    if not summary or any(sign in summary for sign in _FAILURES) or (view is None and has_children and "size=0" in summary):
        return view or basic_views.record(value)
    if len(summary) > 1 and summary[0] == summary[-1] == '"' and "\\" not in summary:
        data = summary[1:-1].encode(errors="replace")
        return Text(Value(value.program, array_of(CHARACTER, len(data)), None, data))
    return Word(" ".join(summary.split()), is_null=summary == "nullptr")


def _formatters_of(value: Value, raw: lldb.SBValue) -> tuple[bool, bool]:
    """Tell whether the user has a summary for a value, and whether children."""
    summary = raw.GetTypeSummary()
    if not value.type.name.startswith(_LIBRARY_NAMESPACES):
        raw.SetPreferSyntheticValue(True)
        return summary.IsValid(), raw.IsSynthetic()
    debugger, children = value.program.target.GetDebugger(), raw.GetTypeSynthetic()
    categories = [category for category in map(debugger.GetCategoryAtIndex, range(debugger.GetNumCategories()))
                  if category.GetName() not in _OWN_CATEGORIES]
    return (any(each.GetSummaryAtIndex(index) == summary for each in categories for index in range(each.GetNumSummaries())),
            any(each.GetSyntheticAtIndex(index) == children for each in categories for index in range(each.GetNumSynthetics())))


def _from_children(value: Value, synthetic: lldb.SBValue) -> Sequence | Mapping | Record | None:
    def child(index: int) -> Value:
        return from_lldb(value.program, synthetic.GetChildAtIndex(index), value.type.language)

    def children(start: int, count: int) -> list[Value]:
        return [child(index) for index in range(start, start + count)]

    length = checked_length(synthetic.GetNumChildren(_MOST_CHILDREN), capacity=_MOST_CHILDREN - 1)
    if not length:
        return None
    if synthetic.GetChildAtIndex(0).GetName() != "[0]":
        members = [(synthetic.GetChildAtIndex(index).GetName() or "", child(index)) for index in range(min(length, _MOST_MEMBERS))]
        if length > _MOST_MEMBERS:
            members.append(basic_views.left_out(value.program, f"{length - _MOST_MEMBERS} more, which LLDB's own commands show"))
        return Record(members)
    if "map<" in value.type.name.partition("<")[0] + "<" and child(0).has("first") and child(0).has("second"):
        return Mapping(length, lambda start, count: [(e["first"], e["second"]) for e in children(start, count)])
    return Sequence(length, children)
