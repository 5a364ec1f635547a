// One of each kind of Zig value, for e2e/testdata/values/values.zig.tsv.
const std = @import("std");

const Point = struct { x: i32, y: i32 };
const Color = enum { red, green };
const Shape = union(enum) { circle: i32, corner: Point, empty };
const Flags = packed struct { ready: bool, level: u3 };
const Error = error{ NotFound, Denied };

var counter: i32 = 14;

fn find(found: bool) Error!i32 {
    return if (found) 5 else error.NotFound;
}

pub fn main() !void {
    const allocator = std.heap.page_allocator;
    var n: i32 = 3;
    var byte: u8 = 200;
    var narrow: i5 = -3;
    var ratio: f64 = 2.5;
    var yes = true;
    var text: []const u8 = "text";
    var terminated: [*:0]const u8 = "zero";
    var numbers = [_]i32{ 1, 2, 3 };
    var slice: []i32 = numbers[1..];
    var point = Point{ .x = 1, .y = 2 };
    var p = &point;
    var some: ?i32 = 7;
    var none: ?i32 = null;
    var some_text: ?[]const u8 = "maybe";
    var no_text: ?[]const u8 = null;
    var some_pointer: ?*Point = &point;
    var no_pointer: ?*Point = null;
    var ok = find(true);
    var failed = find(false);
    var done: Error!void = {};
    var cause: Error = error.Denied;
    var color = Color.green;
    var circle = Shape{ .circle = 2 };
    var empty: Shape = .empty;
    var flags = Flags{ .ready = true, .level = 5 };
    var t: struct { i32, bool } = .{ 1, true };
    var list: std.ArrayList(i32) = .empty;
    try list.appendSlice(allocator, &.{ 4, 5 });
    var m = std.StringHashMap(i32).init(allocator);
    try m.put("a", 1);
    _ = .{ &n, &byte, &narrow, &ratio, &yes, &text, &terminated, &slice, &p, &some, &none, &some_text, &no_text };
    _ = .{ &some_pointer, &no_pointer, &ok, &failed, &done, &cause, &color, &circle, &empty, &flags, &t };
    counter += 1; // @mark:stop
    const later = counter + n;
    counter = later;
}
