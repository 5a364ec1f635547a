"""The limits of the integer types, under the names that each language's library gives them. None is in the debug information."""
from __future__ import annotations

import re

from ..values.datatypes import CHAR, INT
from ..values.scopes import Scope
from ..values.values import Value, from_number
from . import naming

_MACROS = {"INT": "int", "UINT": "unsigned", "LONG": "long", "ULONG": "unsigned long", "LLONG": "long long", "ULLONG": "unsigned long long",
           "SIZE": "size_t"}
_LIMIT = re.compile(r"(?P<macro>U?INT(?:32|64)?|U?LL?ONG|SIZE)_(MAX|MIN)|(?P<rust>[iu](?:\d+|size))::(MAX|MIN)"
                    r"|std::numeric_limits<(?P<cpp>.*)>::(max|min|lowest)")


def named(scope: Scope, name: str) -> Value | None:
    found = _LIMIT.fullmatch(name)
    if found is None:
        return None
    datatype = naming.type_named(scope, found["rust"] or found["cpp"] or _MACROS.get(found["macro"], f"{found['macro']}_t".lower()))
    if datatype is None or datatype.kind not in (INT, CHAR):
        return None
    lowest = -(1 << datatype.bits - 1) * datatype.signed
    return from_number(scope.program, datatype, lowest + (1 << datatype.bits) - 1 if name.lower().endswith("max") else lowest)
