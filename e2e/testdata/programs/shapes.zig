const std = @import("std");

fn area(width: i32, height: f64, scale: i32) f64 {
    const wide = @as(f64, @floatFromInt(width)) > height;
    const result = @as(f64, @floatFromInt(width * scale)) * height;
    return if (wide) result else -result; // @mark:stop
}

pub fn main() void {
    std.debug.print("{d}\n", .{area(4, 2.5, 3)}); // @mark:call
}
