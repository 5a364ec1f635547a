const std = @import("std");
const Flags = packed struct(u16) { on: bool, lvl: u3, n: i12 };
pub fn main() void {
    var q: f128 = 2.5;
    var e: f80 = 1.5;
    var f = Flags{ .on = true, .lvl = 5, .n = -2 };
    std.mem.doNotOptimizeAway(.{ &q, &e, &f });
    std.debug.print("{d} {d} {}\n", .{ @as(f64, @floatCast(q)), @as(f64, @floatCast(e)), f.lvl }); // @mark:here
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@here"]}
//= q  ->  2\.5
//= e  ->  1\.5
//= f.lvl  ->  5
//= f.n  ->  -2
