package inspect

import "testing"

func TestShortFunctionName(t *testing.T) {
	for name, want := range map[string]string{
		"main":     "main",
		"::main()": "main",
		"Cart::total(std::vector<int, std::allocator<int> > const&) const": "Cart::total",
		"int largest<int>(std::vector<int> const&)":                        "largest",
		"(anonymous namespace)::parse[abi:cxx11](char const*)":             "parse",
		"std::vector<int>::operator[](unsigned long)":                      "std::vector::operator[]",
		"Point::operator<(Point const&) const":                             "Point::operator<",
		"operator new(unsigned long)":                                      "operator new",
		"main::{lambda(int)#1}::operator()(int) const":                     "main::{lambda#1}::operator()",
		"shop::restock::h0123456789abcdef":                                 "shop::restock",
		"<shop::Item as core::fmt::Display>::fmt::h0123456789abcdef":       "<shop::Item as core::fmt::Display>::fmt",
		"core::option::Option<T>::unwrap":                                  "core::option::Option::unwrap",
		"main.(*Server).Serve":                                             "main.(*Server).Serve",
		"<module>":                                                         "<module>",
	} {
		if got := ShortFunctionName(name); got != want {
			t.Errorf("ShortFunctionName(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestIsLibrarySource(t *testing.T) {
	for path, want := range map[string]bool{
		"":                                      true,
		"./nptl/pthread_kill.c":                 true,
		"/usr/include/c++/12/bits/stl_vector.h": true,
		"/rustc/59807616/library/core/src/option.rs": true,
		"/opt/zig/lib/std/debug.zig":                 true,
		"/home/dev/shop/src/main.c":                  false,
		"/home/dev/shop/lib/cart.c":                  false,
		"/usr/src/app/main.c":                        false,
	} {
		if got := isLibrarySource(path); got != want {
			t.Errorf("isLibrarySource(%q) = %v, want %v", path, got, want)
		}
	}
}
