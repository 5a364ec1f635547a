// Each function logs its call first, and `calls` counts those before it.
const std = @import("std");

var calls: u32 = 0;
fn note(tag: []const u8) void {
    std.debug.print("call {d} {s}\n", .{ calls, tag });
    calls += 1;
}

fn Stack(comptime T: type) type {
    return struct {
        top: T,
        fn push(self: *@This(), item: T) void {
            note("push");
            self.top = item;
        }
    };
}

const Point = struct {
    fn init() void {
        note("init");
    }
};

fn largest(comptime T: type, a: T, b: T) T {
    note("largest");
    return if (a > b) a else b;
}

fn write(_: anytype) void {
    note("write");
}

fn ghost() void {}

pub fn main() void {
    note("main");
    var numbers = Stack(u32){ .top = 1 };
    numbers.push(2);
    var words = Stack([]const u8){ .top = "" };
    words.push("a");
    Point.init();
    write(largest(u32, 1, numbers.top));
    write(largest(f32, 1, 2));
}
