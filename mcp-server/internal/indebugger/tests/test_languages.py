"""Which language a file is in, and how each names its types."""
import re
import unittest
from types import SimpleNamespace

import support
from memory_image import LANGUAGES

registry, language, datatypes, type_names = (
    support.load("values." + name) for name in ("registry", "language", "datatypes", "type_names"))


def language_of(filename, *includer):
    return registry.language_of(SimpleNamespace(GetFilename=lambda: filename), *includer).name


class Registry(unittest.TestCase):
    def test_the_extension_decides(self):
        for filename, name in [("a.c", "C"), ("a.cpp", "C++"), ("a.cc", "C++"), ("a.h", "C++"), ("vector", "C++"), (None, "C++"),
                               ("lib.rs", "Rust"), ("a.c.zig", "Zig")]:
            self.assertEqual(language_of(filename), name, filename)

    def test_a_header_is_in_the_language_that_can_include_it(self):
        self.assertEqual([language_of("a.h", LANGUAGES[name]) for name in ("C", "C++", "Rust", "Zig")], ["C", "C++", "C++", "C++"])
        self.assertEqual(language_of("a.rs", LANGUAGES["C"]), "Rust")

    def test_no_extension_is_claimed_twice(self):
        extensions = [extension for each in registry.LANGUAGES for extension in each.extensions]
        self.assertCountEqual(extensions, set(extensions))

    def test_a_language_sets_only_what_is_asked_of_it(self):
        """A misspelt override would silently leave C's default in force."""
        for each in registry.LANGUAGES:
            self.assertEqual(set(dir(each)) - set(dir(language.BUILT_IN)), set(), each.name)

    def test_shared_code_imports_no_language(self):
        package = support.INDEBUGGER / "lldb"
        files = [*package.glob("values/*.py"), *package.glob("expressions/*.py")]
        importers = [file.name for file in files if re.search(r"^from \S*\b(c_family|rust|zig)\b", file.read_text("utf-8"), re.M)]
        self.assertEqual(importers, ["registry.py"])


class TypeNames(unittest.TestCase):
    def check(self, name, rows):
        """Each row is a name as LLDB gives it, and as the language's programmers write it."""
        for given, want in rows:
            datatype = datatypes.Type(datatypes.OTHER, given, 0, language=LANGUAGES[name])
            datatype.is_renamed = True
            self.assertEqual(type_names.short_name(datatype), want)

    def test_cpp(self):
        string = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >"
        self.check("C++", [
            (string, "std::string"), ("std::basic_string_view<wchar_t, std::char_traits<wchar_t> >", "std::wstring_view"),
            (f"std::vector<{string}, std::allocator<{string} > >", "std::vector<std::string>"),
            ("std::map<int, long, std::less<int>, std::allocator<std::pair<const int, long> > >", "std::map<int, long>"),
            ("std::set<int, std::greater<int>, std::allocator<int> >", "std::set<int, std::greater<int>>"),
            ("(anonymous namespace)::Point *", "Point *"),
        ])

    def test_a_typedef_is_kept_unless_it_is_a_containers_alias(self):
        self.assertEqual(type_names.short_c_name("uint8_t", "unsigned char"), "uint8_t")
        self.assertEqual(type_names.short_c_name("std::vector<int>::value_type", "int"), "int")

    def test_rust(self):
        self.check("Rust", [
            ("alloc::vec::Vec<unsigned char, alloc::alloc::Global>", "Vec<u8>"), ("void", "()"),
            ("std::collections::hash::map::HashMap<alloc::string::String, double, std::hash::random::RandomState>",
             "HashMap<String, f64>"),
            ("app::Point **", "&&Point"), ("char32_t", "char"), ("char", "i8"), ("&[char]", "&[char]"),
        ])

    def test_zig(self):
        self.check("Zig", [("array_list.Aligned(u32,null)", "ArrayList(u32)"), ("main.Point *", "*Point")])

    def test_arrays(self):
        for name, element, want in [("C++", "int", "int[2][3]"), ("Rust", "i32", "[[i32; 3]; 2]"), ("Zig", "u8", "[2][3]u8")]:
            row = datatypes.array_of(datatypes.Type(datatypes.INT, element, 4, language=LANGUAGES[name]), 3)
            self.assertEqual(type_names.short_name(datatypes.array_of(row, 2)), want)

    def test_base_names(self):
        self.assertEqual(type_names.base_name("core::option::Option<fn() -> a::B>::Some<fn() -> a::B>"), "Some")
