// Each row prints an expression and its value. The debugger must give the same in the caller of the next stop().
const std = @import("std");

fn row(text: []const u8, value: anytype) void {
    std.debug.print("{s}\t{any}\n", .{ text, value });
}
fn stop() void {
    std.debug.print("stop\n", .{}); // @mark:stop
}

var level: u32 = 1;
threadlocal var depth: u32 = 2;
const Config = struct {
    n: u32,
    m: u32,
    var level: u32 = 10;
    var visits: u32 = 20;

    fn sum(self: *const Config, k: u32) u32 {
        return self.n + k;
    }
    fn product(self: Config) u32 {
        return self.n * self.m;
    }
    fn show() void {
        visits += 1;
        row("visits", visits);
        stop();
    }
};

fn subtract(a: i32, b: i32) i32 {
    return a - b;
}
fn length(text: []const u8) usize {
    return text.len;
}
export fn halve(x: f64) f64 {
    return x / 2;
}

pub fn main() !void {
    var config = Config{ .n = 2, .m = 3 };
    var byte: u8 = 200;
    var small: u3 = 5;
    var names = std.StringHashMap(i32).init(std.heap.page_allocator);
    try names.put("ann", 1);
    level += 1;
    depth += 1;
    Config.level += 1;
    _ = .{ &config, &byte, &small };
    row("level", level);
    row("depth", depth);
    row("Config.level", Config.level);
    row("subtract(5, 2)", subtract(5, 2));
    row("length(\"abc\")", length("abc"));
    row("halve(3)", halve(3));
    row("config.sum(4)", config.sum(4));
    row("config.product()", config.product());
    row("byte +% 100", byte +% 100);
    row("~byte", ~byte);
    row("small +% 4", small +% 4);
    row("names.get(\"ann\")", names.get("ann"));
    row("names.get(\"bob\")", names.get("bob"));
    row("names.get(\"bob\") orelse 7", names.get("bob") orelse 7);
    stop();
    Config.show();
}
