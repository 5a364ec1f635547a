package wholerun

import "github.com/debugger-mcp/debugger-mcp/e2e/harness"

// A kind of value holds a number of 0 to 1008 in its own way.
type kind int

const (
	wide kind = iota
	negative
	fraction
	truth
	kinds
	none = kinds
)

// A spelling is a kind's type, and how a number becomes one and back.
type spelling struct{ name, from, to string }

// A language has a format for each statement. Each program has note(event, place, number), which logs and returns the number.
type language struct {
	extension string
	compiler  harness.Tool
	arguments func(source, output, level string) []string
	kinds     [kinds]spelling
	void      string

	prelude                                 string
	head, parameter, declare, main, endMain string
	loop, test, discard                     string
	write, free, allocate, address, store   string
	// throw and attempt are empty where an escape stops the program, or there is none. escaped is how a trace tells of one.
	throw, attempt, escaped string
	cell                    string
}

const cPrelude = `#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
struct cell { long spare[2], value; } *cell;
long g0, g1, salt;
jmp_buf *handler;
__attribute__((noinline)) long note(int event, long place, long number) { if (!salt) printf("%c %ld %ld\n", event, place, number); return number; }
long begin(char *input) { struct timespec now; clock_gettime(CLOCK_REALTIME, &now); return atol(input) ? atol(input) : (salt = now.tv_nsec + 1); }`

var c = language{
	extension: "c", compiler: harness.GCC,
	arguments: func(source, output, level string) []string {
		return []string{"-g", "-w", "-O" + level, "-o", output, source}
	},
	kinds: [kinds]spelling{{"long", "%s", "%s"}, {"int", "(int)-(%s)", "-(long)%s"}, {"double", "(%s + 0.5)", "(long)%s"}, {"bool", "(%s %% 2 == 1)", "(long)%s"}},
	void:  "void", prelude: cPrelude,
	head: "__attribute__((noinline)) %[3]s %[1]s(%[2]s) {", parameter: "%[2]s %[1]s", declare: "volatile long acc = 1;",
	main: "int main(int argc, char **argv) { volatile long acc = begin(argv[1]);", endMain: "return 0; }",
	loop: "for (volatile int i = 0; i < %d; i++) {", test: "if (%s) {", discard: "%s;",
	write: "g%d = %s;", free: "free(cell);", allocate: "cell = (struct cell *)malloc(sizeof *cell);", address: "(long)cell", store: "cell->value = %s;",
	throw:   "longjmp(*handler, 1);",
	attempt: "{ jmp_buf here, *outer = handler; handler = &here; if (!setjmp(here)) { %s } else { %s } handler = outer; }",
	escaped: "was left by longjmp", cell: "cell->value",
}

func cpp(compiler harness.Tool) language {
	own := c
	own.extension, own.compiler, own.prelude = "cpp", compiler, cPrelude+"\nstruct Problem {};"
	own.throw, own.attempt, own.escaped = "throw Problem();", "try { %s } catch (const Problem &) { %s }", "threw Problem"
	return own
}

var rust = language{
	extension: "rs", compiler: harness.Rustc,
	arguments: func(source, output, level string) []string {
		return []string{"-g", "-Awarnings", "-Copt-level=" + level, "-o", output, source}
	},
	kinds: [kinds]spelling{
		{"i64", "%s", "%s"}, {"i32", "(-(%s) as i32)", "(-%s as i64)"}, {"f64", "((%s) as f64 + 0.5)", "(%s as i64)"}, {"bool", "(%s %% 2 == 1)", "(%s as i64)"},
	},
	void: "()",
	prelude: `use std::alloc::{alloc, dealloc, Layout};
#[repr(C)] struct Cell { spare: [i64; 2], value: i64 }
static mut cell: *mut Cell = 0 as *mut Cell;
static mut g0: i64 = 0; static mut g1: i64 = 0; static mut salt: i64 = 0;
#[inline(never)] unsafe fn note(event: char, place: i64, number: i64) -> i64 { if salt == 0 { println!("{} {} {}", event, place, number); } number }
unsafe fn begin() -> i64 { let input: i64 = std::env::args().nth(1).unwrap().parse().unwrap();
    if input == 0 { salt = std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos() as i64 + 1; salt } else { input } }`,
	head: "#[inline(never)] unsafe fn %s(%s) -> %s {", parameter: "%s: %s", declare: "let mut acc: i64 = 1;",
	main: "fn main() { unsafe { let mut acc = begin();", endMain: "} }",
	loop: "for i in 0..%d {", test: "if %s {", discard: "%s;",
	write: "g%d = %s;", free: "dealloc(cell as *mut u8, Layout::new::<Cell>());", allocate: "cell = alloc(Layout::new::<Cell>()) as *mut Cell;",
	address: "cell as i64", store: "(*cell).value = %s;", cell: "cell->value",
}

var zig = language{
	extension: "zig", compiler: harness.Zig,
	arguments: func(source, output, level string) []string {
		mode := map[string]string{"0": "Debug", "2": "ReleaseSafe"}[level]
		return []string{"build-exe", "-fllvm", "-O" + mode, "-femit-bin=" + output, source, "--cache-dir", harness.ZigCache(), "--global-cache-dir", harness.ZigCache()}
	},
	kinds: [kinds]spelling{
		{"i64", "%s", "%s"}, {"i32", "@as(i32, @intCast(-(%s)))", "-@as(i64, %s)"},
		{"f64", "(@as(f64, @floatFromInt(%s)) + 0.5)", "@as(i64, @intFromFloat(%s))"}, {"bool", "(@rem(%s, 2) == 1)", "@as(i64, @intFromBool(%s))"},
	},
	void: "void",
	prelude: `const std = @import("std");
const Cell = struct { spare: [2]i64, value: i64 };
const heap = std.heap.smp_allocator;
var cell: *Cell = undefined;
var g0: i64 = 0; var g1: i64 = 0; var salt: i64 = 0;
noinline fn note(event: u8, place: i64, number: i64) i64 { if (salt == 0) std.debug.print("{c} {d} {d}\n", .{ event, place, number }); return number; }
fn begin() i64 { const input = std.fmt.parseInt(i64, std.mem.span(std.os.argv[1]), 10) catch 1;
    if (input == 0) salt = @intCast(@rem(std.time.nanoTimestamp(), 1000000000) + 1);
    return input + salt; }`,
	head: "noinline fn %s(%s) %s {", parameter: "%s: %s", declare: "var acc: i64 = 1; _ = &acc;",
	main: "pub fn main() void { var acc = begin();", endMain: "}",
	loop: "for (0..%d) |_| {", test: "if (%s) {", discard: "_ = %s;",
	write: "g%d = %s;", free: "heap.rawFree(std.mem.asBytes(cell), .@\"8\", 0);", allocate: "cell = @ptrCast(@alignCast(heap.rawAlloc(24, .@\"8\", 0).?));",
	address: "@intCast(@intFromPtr(cell))", store: "cell.value = %s;", cell: "cell.value",
}

var languages = map[string]language{"c": c, "cpp": cpp(harness.GXX), "cpp-clang": cpp(harness.ClangXX), "rust": rust, "zig": zig}
