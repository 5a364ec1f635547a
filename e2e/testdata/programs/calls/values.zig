// Calls with each kind of argument and result.
const Point = struct { x: i32, y: i32 };
const Mode = enum { fast, slow };

fn clamp(value: i64, low: i64, high: i64) i64 {
    if (value > high) return low;
    return value;
}

fn count(text: []const u8, mode: Mode) usize {
    return if (mode == .slow) text.len else 0;
}

fn find(items: []const i32, wanted: i32) ?usize {
    for (items, 0..) |item, at| {
        if (item == wanted) return at;
    }
    return null;
}

fn half(number: u32) error{Odd}!u32 {
    if (number % 2 == 1) return error.Odd;
    return number / 2;
}

fn swapped(point: Point) Point {
    return .{ .x = point.y, .y = point.x };
}

fn coldScale(by: f64, is_on: bool) f64 {
    return if (is_on) by * 2 else by;
}

pub fn main() void {
    _ = clamp(300, 0, 255);
    _ = count("hello", .slow);
    _ = find(&.{ 3, 4, 5 }, 5);
    _ = find(&.{ 3, 4, 5 }, 6);
    _ = half(8) catch 0;
    _ = half(7) catch 0;
    _ = swapped(.{ .x = 1, .y = -2 });
    _ = coldScale(1.25, true);
}
