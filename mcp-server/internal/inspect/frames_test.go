package inspect

import (
	"strings"
	"testing"
)

func TestShortFunctionName(t *testing.T) {
	for name, want := range map[string]string{
		"main":     "main",
		"::main()": "main",
		"Cart::total(std::vector<int, std::allocator<int> > const&) const": "Cart::total",
		"int largest<int>(std::vector<int> const&)":                        "largest<int>",
		"(anonymous namespace)::parse[abi:cxx11](char const*)":             "parse",
		"std::vector<int>::operator[](unsigned long)":                      "std::vector<int>::operator[]",
		"Point::operator<(Point const&) const":                             "Point::operator<",
		"operator new(unsigned long)":                                      "operator new",
		"main::{lambda(int)#1}::operator()(int) const":                     "main::{lambda#1}::operator()",
		"shop::restock::h0123456789abcdef":                                 "shop::restock",
		"<shop::Item as core::fmt::Display>::fmt::h0123456789abcdef":       "<shop::Item as core::fmt::Display>::fmt",
		"core::option::Option<T>::unwrap":                                  "core::option::Option<T>::unwrap",
		"std::vector<int> Box<std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> > >::all() const": "Box<std::string>::all",
		"std::ostream& operator<< <int>(std::ostream&, Box<int> const&)":                                                      "operator<< <int>",
		"bool operator==<int>(Box<int>, Box<int>)":                                                                            "operator==<int>",
		"Box<int>::operator bool() const":                                                                                     "Box<int>::operator bool",
		"void call<void (*)(int), 3>(void (*)(int))":                                                                          "call<void (*)(int), 3>",
		"void f<A<" + strings.Repeat("Long, ", 30) + "B>, int>()":                                                             "f<A<…>, int>",
		"void f<" + strings.Repeat("Long, ", 30) + "int>()":                                                                   "f<…>",
		"list.Aligned(u32,null).append":                                                                                       "list.Aligned(u32,null).append",
		"_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..Drop$GT$::drop::h0123456789abcdef":                           "<alloc::vec::Vec<T,A> as core::ops::Drop>::drop",
		"std::rt::lang_start::_$u7b$$u7b$closure$u7d$$u7d$":                                                                   "std::rt::lang_start::{{closure}}",
		"main.(*Server).Serve":                                                                                                "main.(*Server).Serve",
		"<module>":                                                                                                            "<module>",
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
		"/rustc/59807616/library/core/src/option.rs":                         true,
		"/opt/zig/lib/std/debug.zig":                                         true,
		"/opt/homebrew/include/fmt/format.h":                                 true,
		"/Applications/Xcode_16.2.app/Contents/Developer/usr/include/math.h": true,
		"/Users/dev/Xcode/shop/main.c":                                       false,
		"/home/dev/shop/src/main.c":                                          false,
		"/home/dev/shop/lib/cart.c":                                          false,
		"/usr/src/app/main.c":                                                false,
	} {
		if got := IsLibrarySource(path); got != want {
			t.Errorf("IsLibrarySource(%q) = %v, want %v", path, got, want)
		}
	}
}

func TestLibrarySourcesOnWindows(t *testing.T) {
	for path, want := range map[string]bool{
		"C:/Program Files/Microsoft Visual Studio/2022/Community/VC/Tools/MSVC/14.44.35207/include/vector": true,
		"C:/Program Files (x86)/Windows Kits/10/Include/10.0.26100.0/ucrt/stdio.h":                         true,
		"D:/a/_work/1/s/src/vctools/crt/vcstartup/src/startup/exe_common.inl":                              true,
		"C:/M/B/src/mingw-w64/mingw-w64-crt/crt/crtexe.c":                                                  true,
		"C:/msys64/ucrt64/include/stdio.h":                                                                 true,
		"C:/msys64/home/dev/shop/include/cart.h":                                                           false,
		"C:/Users/dev/source/repos/shop/main.cpp":                                                          false,
	} {
		if got := libraryPath.MatchString(path); got != want {
			t.Errorf("%s is a library's: %v, want %v", path, got, want)
		}
	}
}
