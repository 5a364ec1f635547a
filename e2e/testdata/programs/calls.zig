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

fn scale(point: Point, by: i5, name: []const u8, ratio: f64, is_on: bool) f64 {
    if (!is_on) return ratio;
    return @floatFromInt(point.x * by + name[0]);
}

pub fn main() !void {
    const point = Point.make();
    _ = scale(point, 1, "one", 0.5, false) + scale(point, -2, "two", 1.5, true);
    const number = try maybe(7);
    const copy = try same(Point, point, true);
    std.debug.print("{any} {any} {any}\n", .{ number, copy, same(Point, copy, true) });
}
