const std = @import("std");

const Kind = enum(u2) { plain, quick, rare };
const Flags = packed struct(u16) { on: bool, kind: Kind, level: i5, inner: packed struct { low: u2, high: u6 } };
const Tagged = union(enum) { none, small: u8 };
const OnlyTags = union(enum) { first, second };

fn callback(n: u8) u8 {
    return n;
}

pub fn main() !void {
    const allocator = std.heap.page_allocator;
    var flags = Flags{ .on = true, .kind = .rare, .level = -3, .inner = .{ .low = 1, .high = 60 } };
    var only: OnlyTags = .second;
    var nothing: ?void = {};
    var rows: [2][2:0]u16 = .{ .{ 1, 2 }, .{ 3, 4 } };
    var ended: [2][3:0]u32 = .{ .{ 1, 2, 3 }, .{ 4, 5, 6 } };
    var plain: [2][3]u32 = .{ .{ 1, 2, 3 }, .{ 4, 5, 6 } };
    var mask: @Vector(3, bool) = .{ true, false, true };
    var odd: [3]u24 = .{ 1, 2, 3 };
    var wide: f128 = 0.1;
    var function: *const fn (u8) u8 = callback;
    var level = &flags.level;
    var kinds = std.StringHashMap(Kind).init(allocator);
    try kinds.put("k", .quick);
    var ordered = std.AutoArrayHashMap(Kind, Tagged).init(allocator);
    try ordered.put(.rare, .{ .small = 2 });
    _ = .{ &only, &nothing, &rows, &ended, &plain, &mask, &odd, &wide, &function, &level };
    std.debug.print("{d}\n", .{flags.level}); // @mark:stop
}
