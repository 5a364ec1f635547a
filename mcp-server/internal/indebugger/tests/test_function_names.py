"""Names as people write them, against names as the two LLDBs give them."""
import random
import unittest

import support

names = support.load("control.function_names")

STRING = "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char>>"

# Each function's name, what finds it, and what must not.
TABLE = (
    ("main", ["main", "::main", "main()", "int main(void)"], ["mai", "app::main", ""]),
    ("parse.constprop.0", ["parse"], []),
    ("parse.cold", [], ["parse"]),
    ("greet[abi:cxx11]()", ["greet", "greet()", "greet(void)", "greet[abi:cxx11]"], ["greet(int)"]),
    ("User::name[abi:cxx11]() const", ["name", "User::name", "User.name", "User::name() const"], ["User", "::name", "Other::name"]),
    ("User::User(int)", ["User", "User::User", "User(int)"], ["~User", "User(void)"]),
    ("Box<int>::~Box()", ["~Box", "Box::~Box", "Box<int>::~Box", "Box<T>::~Box"], ["Box", "Box<long>::~Box"]),
    (f"{STRING} largest<{STRING}>({STRING}, {STRING})", ["largest", "largest<std::string>"], ["largest<int>", "basic_string"]),
    (f"add({STRING} const&, int)", ["add(const std::string &s, int n)", "add (string const&, int)"], ["add(int, int)", "add(int)"]),
    ("long Box<unsigned int>::as<long>()", ["Box::as", "as<long>", "Box<unsigned>::as"], ["Box<int>::as"]),
    ("int (*pick<int>(int))(int)", ["pick"], ["int"]),
    ("decltype(fp + 1) next<int>(int)", ["next"], ["decltype"]),
    ("User::operator()(int)", ["User::operator()", "operator()(int)"], ["operator[]"]),
    ("bool operator<<<int>(Box<int>&, int)", ["operator<<", "operator <<"], ["operator<"]),
    ("bool operator<<int>(Box<int>&, int)", ["operator<"], ["operator<<"]),
    ("Box<int>::operator->() const", ["Box::operator->"], ["Box::operator-"]),
    ("operator new[](unsigned long)", ["operator new[]", "operator new [](size_t)"], ["operator new"]),
    (f"Box<int>::operator {STRING}() const", ["Box::operator std::string"], ["Box::operator bool"]),
    ("lib::(anonymous namespace)::v2::api(int)", ["lib::api", "::lib::api", "v2::api"], ["other::api"]),
    ("Outer::Inner::run()", ["Inner::run"], ["Outer::run"]),
    ("app::read(int)::'lambda'(int)::operator()(int) const", [], ["read", "app::read"]),
    ("non-virtual thunk to Both::run()", [], ["run", "Both::run"]),
    ("add(int) (.cold)", [], ["add"]),
    ("app::Stack$LT$T$GT$::push::h30fa8933a30d98c7", ["push", "Stack::push", "crate::Stack::push", "Stack<u8>::push"], ["crate::push"]),
    ("<app::Stack<u8>>::push", ["Stack::push", "Stack::<u8>::push", "Stack<T>::push"], ["Stack<i32>::push"]),
    ("_$LT$app..Sq$u20$as$u20$app..Shape$GT$::area::ha8d4da38218cf2c5",
     ["Sq::area", "Shape::area", "<Sq as Shape>::area", "app::Sq::area"], ["<Ring as Shape>::area", "Sq"]),
    ("app::geo::<impl app::Shape for bool>::area", ["bool::area", "Shape::area", "geo::area"], ["Sq::area"]),
    ("<&[u8] as app::Shape>::area", ["Shape::area", "<&[u8] as Shape>::area"], ["u8::area"]),
    ("app::block::<app::fetch::{closure#0}>", ["block", "fn block"], ["fetch"]),
    ("app::geo::read", ["geo::read", "crate::geo::read", "app::read", "self::read"], ["crate::read", "io::read"]),
    ("app::geo::read::{{closure}}", ["read::{closure#0}"], ["read", "geo::read"]),
    ("alloc::vec::Vec<T,A>::push", ["Vec::push", "std::vec::Vec::push"], ["Stack::push"]),
    ("z.Stack([]const u8).push", ["push", "Stack.push", "z.Stack.push", "Stack([]const u8).push"], ["Stack", "Stack(u32).push"]),
    ("z.largest__anon_23203", ["largest", "z.largest"], ["util.largest"]),
    ("z.odd name", ['@"odd name"'], ["name"]),
)


class FunctionNames(unittest.TestCase):
    def test_the_table(self):
        for function, found_by, not_by in TABLE:
            for written in found_by + not_by:
                with self.subTest(written=written, function=function):
                    self.assertEqual(names.matches(written, function), written in found_by)

    def test_any_text_is_answered(self):
        pieces = ["a", "operator", "<", ">", "(", ")", "::", ".", " ", "{", "}", "impl ", " as ", "*", "'", "$LT$", "$uffff$", ",", "crate", "["]
        for seed in support.seeds(2000):
            chance = random.Random(seed)
            one, other = ("".join(chance.choices(pieces, k=chance.randrange(9))) + "::f" for _ in range(2))
            self.assertFalse(names.matches(one, "g"), one)
            self.assertIn(names.matches(one, other), (True, False))
