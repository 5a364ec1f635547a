const std = @import("std");

const Point = struct {
    x: i32,
    y: i32,
    const Self = @This();

    fn make() Self {
        return .{ .x = 8, .y = 9 }; // @mark:own
    }
};

fn maybe(n: u32) error{Bad}!?u32 {
    return n; // @mark:nested
}

fn same(comptime T: type, value: T, is_good: bool) !T {
    return if (is_good) value else error.Bad; // @mark:generic
}

pub fn main() !void {
    const point = Point.make();
    const number = try maybe(7);
    const copy = try same(Point, point, true);
    std.debug.print("{any} {any} {any}\n", .{ number, copy, same(Point, copy, true) });
}
