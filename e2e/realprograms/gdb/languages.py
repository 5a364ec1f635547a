"""The types of each language that we show by their meaning. gdb's own printers read them, where it has any."""
from __future__ import annotations

import re

import gdb
from matching import NULLS, RECORDS, Matcher, NoMatch, fields_of, plain_type, read
from shown import Shown


def _names(value: gdb.Value) -> list[str]:
    return [field.name for field in fields_of(value)] if plain_type(value).code in RECORDS else []


def _is_raw(shown: Shown) -> bool:
    """Whether we show the members that the type declares."""
    return shown.kind == "{" and (any(isinstance(name, str) for name, _ in shown.parts) or (shown.is_cut and shown.length is None))


def _children(printer) -> object:
    return (child for _, child in printer.children())


class Cpp(Matcher):
    @staticmethod
    def load_printers() -> None:
        from libstdcxx.v6 import register_libstdcxx_printers

        register_libstdcxx_printers(None)

    def real(self, pointee: gdb.Value) -> gdb.Value:
        try:
            pointee = pointee.cast(plain_type(pointee))
            is_base = pointee.dynamic_type.sizeof < pointee.type.sizeof  # as in a constructor or a destructor
            return pointee if is_base else pointee.cast(pointee.dynamic_type)
        except gdb.error:
            return pointee

    def match_special(self, path: str, shown: Shown, value: gdb.Value) -> bool:
        name = (plain_type(value).name or "").replace("__cxx11::", "").partition("<")[0]
        if name in ("std::function", "std::any") and shown.text != "empty":
            raise NoMatch(f"gdb does not find what a {name} holds")
        if plain_type(value).code not in RECORDS or _is_raw(shown):
            return False
        printer = gdb.default_visualizer(value)
        if name == "std::basic_string":
            self.elements(path, shown, value["_M_dataplus"]["_M_p"], int(value["_M_string_length"]))
        elif name == "std::initializer_list":
            self.elements(path, shown, value["_M_array"], int(value["_M_len"]))
        elif name == "std::array":
            self.match(path, shown, lambda: value["_M_elems"])
        elif name in ("std::unique_ptr", "std::shared_ptr"):
            self.match(path, shown, lambda: next(_children(printer)))
        elif name == "__gnu_cxx::__normal_iterator":
            self.match(path, shown, lambda: value["_M_current"])
        elif name == "std::reverse_iterator" and shown.kind == "pointer":
            current = value["current"]
            self.match(path, shown, lambda: (current["_M_current"] if _names(current) else current) - 1)
        elif name == "std::function" and shown.text == "empty":
            self.expect(path, 0, int(value["_M_manager"]))
        elif name in ("std::basic_stringstream", "std::basic_ostringstream") and shown.kind == "string" and _names(value):
            buffer = value["_M_stringbuf"]
            end = max(int(buffer["_M_out_cur"]), int(buffer["_M_in_end"]))
            self.elements(path, shown, buffer["_M_out_beg"], end - int(buffer["_M_out_beg"]))
        elif name.endswith("_iterator") and printer and shown.kind == "pointer":
            self._node_iterator(path, shown, value)
        elif name == "std::atomic":
            self.match(path, shown, lambda: value["_M_base"]["_M_i"] if "_M_base" in _names(value) else value["_M_i"])
        elif hasattr(printer, "children"):
            self.items(path, shown, _children(printer))
        else:
            return False
        return True

    def _node_iterator(self, path: str, shown: Shown, value: gdb.Value) -> None:
        """The element follows the node's links."""
        if "_M_node" not in _names(value) or "_M_cur" in _names(value):
            raise NoMatch(f"an iterator, {value.type}")
        self.match(path, shown, lambda: (value["_M_node"] + 1).cast(plain_type(value).template_argument(0).pointer()))


class Rust(Matcher):
    @staticmethod
    def load_printers() -> None:
        import gdb_lookup

        gdb_lookup.register_printers(gdb.current_progspace())

    def match_special(self, path: str, shown: Shown, value: gdb.Value) -> bool:
        datatype, names = plain_type(value), _names(value)
        name = (datatype.name or "").partition("<")[0]
        if datatype.code == gdb.TYPE_CODE_PTR:
            return self._reference(path, shown, value)
        if datatype.code not in RECORDS:
            return False
        sized = [field for field in fields_of(value) if field.type.sizeof]
        if names == ["data_ptr", "length"] and shown.kind == "pointer":
            self.expect(path, int(shown.text, 16), int(value["data_ptr"]))
            if shown.parts and shown.parts[0][1].kind != "problem":
                self.elements(path, shown.parts[0][1], value["data_ptr"], int(value["length"]))
        elif names == ["data_ptr", "length"] and _is_raw(shown):
            raise NoMatch("gdb does not find the length of a struct's unsized tail")
        elif names == ["data_ptr", "length"] and shown.kind == "word":
            self.match(path, shown, lambda: value["data_ptr"])
        elif names == ["data_ptr", "length"]:
            self.elements(path, shown, value["data_ptr"], int(value["length"]))
        elif names == ["pointer", "vtable"]:
            raise NoMatch("gdb does not find the type behind dyn")
        elif name == "alloc::string::String":
            self.match(path, shown, lambda: value["vec"])
        elif name == "alloc::vec::Vec":
            printer = gdb.default_visualizer(value)
            self.elements(path, shown, printer._data_ptr, printer._length)
        elif re.search(r"::(BTree(Map|Set)|Hash(Map|Set)|VecDeque)$", name):
            self.items(path, shown, _children(gdb.default_visualizer(value)))
        elif name.endswith("::MaybeUninit") and shown.kind == "(":
            for _, content in shown.parts:
                self.match(path, content, lambda: value["value"])
        elif re.search(r"^core::.*::(\w*Cell|ManuallyDrop|MaybeDangling|NonNull|Unique|NonZero\w*|Ref|RefMut|Pin|Atomic\w*)$", name) and sized:
            self.match(path, shown, lambda: value["value"] if "value" in names else value[sized[0]])
        elif name == "core::str::iter::Chars" and shown.kind == "string":
            self.match(path, shown, lambda: value["iter"])
        elif re.fullmatch(r"core::slice::iter::Iter(Mut)?|alloc::vec::into_iter::IntoIter", name) and not _is_raw(shown):
            first = value["ptr"]["pointer"]
            self.elements(path, shown, first, int(value["end" if "end" in names else "end_or_len"] - first))
        elif variant := self._variant(value):
            if self.expect(f"the variant of {path}", shown.text.rpartition("::")[2], variant.name) and shown.kind != "word":
                self.record(path, shown, value[variant])
        elif shown.kind == "word" and not sized:
            pass  # a unit has no scalar
        else:
            return False
        return True

    @staticmethod
    def _variant(value: gdb.Value) -> gdb.Field | None:
        """gdb leaves an enum only the active variant, whose type is named within the enum's."""
        fields = [field for field in fields_of(value) if not field.artificial]
        return fields[0] if len(fields) == 1 and fields[0].type.name == f"{plain_type(value).name}::{fields[0].name}" else None

    def _reference(self, path: str, shown: Shown, value: gdb.Value) -> bool:
        """A reference and a Box read as what they point to."""
        is_function = plain_type(value).target().code == gdb.TYPE_CODE_FUNC
        is_own = shown.kind == "pointer" and int(shown.text, 16) == int(value) or (shown.text in NULLS and not int(value))
        if is_function or is_own:
            return False
        self.match(f"(*{path})", shown, value.dereference)
        return True


class Zig(Matcher):
    """gdb reads Zig as C, so it shows the structs that the compiler lowers each type to."""

    def number(self, value: gdb.Value) -> int:
        """gdb is wrong to read a u3 as a whole byte: the program loads three bits, and the rest may be anything."""
        datatype, number = plain_type(value), int(value)
        if datatype.code == gdb.TYPE_CODE_ENUM and (constants := [field.enumval for field in datatype.fields()]):
            is_masked = min(constants) >= 0 and number not in constants
            return number % (1 << max(constants).bit_length()) if is_masked else number
        if width := re.fullmatch(r"([ui])(\d+)", datatype.name or ""):
            half = (width[1] == "i") << max(int(width[2]) - 1, 0)
            return (number + half) % (1 << int(width[2])) - half
        return number

    def array_text(self, shown: Shown, array: gdb.Value) -> bytes:
        return array.bytes if array.address is None else read(int(array.address), array.type.sizeof)

    def match_special(self, path: str, shown: Shown, value: gdb.Value) -> bool:
        names, name = _names(value), plain_type(value).name or ""
        if shown.kind == "word" and shown.text == "undefined":
            self.expect(path, {0xAA}, set((value[names[-1] if name.startswith("?") else "tag"] if names else value).bytes))
        elif name == "anyerror" and shown.text == "no error":
            self.expect(path, 0, int(value))
        elif names == ["ptr", "len"] and name.lstrip("?").startswith("["):
            if shown.kind == "word":
                self.match(path, shown, lambda: value["ptr"])
            else:
                self.elements(path, shown, value["ptr"], int(value["len"]))
        elif name.startswith("?") and len(names) == 2:
            is_null = shown.kind == "word" and shown.text == "null"
            if self.expect(f"whether {path} is null", is_null, not int(value[names[1]])) and not is_null:
                self.match(path, shown, lambda: value[names[0]])
        elif "!" in name and sorted(names) in (["tag", "value"], ["error", "payload"]):
            error, payload = sorted(names)
            if shown.text.startswith("error.") and shown.kind == "word":
                self.match(path, shown, lambda: value[error])
            elif self.expect(f"the error of {path}", 0, int(value[error])):
                self.match(path, shown, lambda: value[payload])
        elif sorted(names) == ["payload", "tag"] and plain_type(value["payload"]).code == gdb.TYPE_CODE_UNION and not (shown.is_cut and not shown.parts):
            variant = shown.parts[0][0] if shown.parts else shown.text
            self.match(f"the tag of {path}", Shown("word", variant), lambda: value["tag"])
            if shown.parts:
                self.record(path, shown, value["payload"])
        elif "unmanaged" in names and not _is_raw(shown):
            self.match(path, shown, lambda: value["unmanaged"])
        elif re.match(r"\w*hash_map\.\w*HashMapUnmanaged\(.*\)$", name) and not _is_raw(shown):
            self.length(path, shown, int(value["size"] if "size" in names else value["entries"]["len"]))
            if shown.parts:
                raise NoMatch("gdb cannot find a Zig map's entries")
        elif "items" in names and shown.kind in ("[", "string", "word"):
            self.match(path, shown, lambda: value["items"])
        else:
            return False
        return True


MATCHERS = {"c": Matcher, "c++": Cpp, "rust": Rust, "zig": Zig}
