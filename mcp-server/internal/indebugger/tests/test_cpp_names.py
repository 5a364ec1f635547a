"""The names of C++'s library types, as GCC, Clang and the demangler spell them."""
import unittest

import support

library, type_names, vtables = (support.load("values." + name) for name in ("c_family.library", "type_names", "vtables"))


class Names(unittest.TestCase):
    def test_a_class_of_the_library(self):
        for name, want in (
                ("std::__1::map<int, std::__1::pair<A, B> >", ("std::__1::", "map", ("int", "std::__1::pair<A, B>"))),
                ("std::__debug::vector<void (*)(int, int)>", ("std::__debug::", "vector", ("void (*)(int, int)",))),
                ("std::tuple<Sign<'>'>, main()::<lambda(int, int)> >", ("std::", "tuple", ("Sign<'>'>", "main()::<lambda(int, int)>"))),
                ("std::tuple<>", ("std::", "tuple", ())),
                ("std::filesystem::__cxx11::path", ("std::filesystem::__cxx11::", "path", ()))):
            self.assertEqual(library.parse(name), want)

    def test_what_only_starts_like_one(self):
        for name in ("std::vector<int>::node<char>", "std::vector<int>::iterator", "mine::std::vector<int>", "std::vector<int> *"):
            self.assertEqual(library.parse(name).base, "", name)

    def test_short_names(self):
        for name, want in (
                ("std::__1::basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >", "std::string"),
                ("std::__debug::set<int, std::less<int>, std::allocator<int> >", "std::set<int>"),
                ("std::__cxx1998::__cxx11::list<int>", "std::list<int>"),
                ("std::__ndk1::array<int, 3UL>", "std::array<int, 3>"),
                ("std::__cxx11::basic_ostringstream<wchar_t, std::char_traits<wchar_t> >", "std::wostringstream")):
            self.assertEqual(type_names.short_c_name(name, name), want)

    def test_classes_that_may_have_namesakes(self):
        for name in ("(anonymous namespace)::Impl", "make()::Local", "main::Local", "Box<main::$_0>", "A::f() const::Local"):
            self.assertTrue(vtables.is_private(name), name)
        for name in ("domain::Impl", "Box<int (int)>"):
            self.assertFalse(vtables.is_private(name), name)
