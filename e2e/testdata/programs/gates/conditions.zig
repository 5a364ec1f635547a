// As conditions.c, with each condition after `if`.
const std = @import("std");

const Kind = enum { plain, rare, odd };
const Node = struct { key: i32 };
const Item = struct { id: u64, delta: i8, narrow: u5, weight: f64, kind: Kind, name: []const u8, counts: []const u32, next: ?*const Node, grid: [3]i16, spare: ?u16 };
var seen: [4000][2]u32 = undefined;
var count: usize = 0;
var rounds: u32 = 0;

fn note(line: u32, i: usize) void {
    seen[count] = .{ line, @intCast(i) };
    count += 1;
}

fn check(i: usize, item: *const Item, odd: bool) void {
    rounds += 2;
    if (i % 7 == 3) note(@src().line, i);
    if (item.id * 3 + 1 > 200 and !odd) note(@src().line, i);
    if (item.delta < -20 or item.delta > item.narrow) note(@src().line, i);
    if (item.narrow +% 20 < 5) note(@src().line, i);
    if (item.weight * 2.0 > 30.5) note(@src().line, i);
    if (item.kind == .rare) note(@src().line, i);
    if (item.name.len == 3 and item.name[0] == 't') note(@src().line, i);
    if (item.counts.len > 1 and item.counts[1] > 50) note(@src().line, i);
    if (item.next == null) note(@src().line, i);
    if (item.next != null and item.next.?.key > 60) note(@src().line, i);
    if (item.*.grid[i % 3] > 100) note(@src().line, i);
    if (item.spare == null or item.spare.? > 99) note(@src().line, i);
    if (rounds % 12 == 0) note(@src().line, i);
}

pub fn main() void {
    const names = [_][]const u8{ "one", "two", "", "twos" };
    for (0..120) |i| {
        const n: u8 = @intCast(i);
        const counts, const node = .{ [_]u32{ n, n, n }, Node{ .key = n } };
        const item = Item{
            .id = i, .delta = @bitCast(n *% 37), .narrow = @truncate(n), .weight = @as(f64, @floatFromInt(i)) * 0.3, .kind = @enumFromInt(n % 3),
            .name = names[i % 4], .counts = counts[0 .. i % 4], .next = if (i % 3 > 0) &node else null, .grid = .{ n, 0, 2 * @as(i16, n) },
            .spare = if (n % 4 > 0) n else null,
        };
        check(i, &item, i % 2 == 1);
    }
    for (seen[0..count]) |each| std.debug.print("true {} {}\n", .{ each[0], each[1] });
    count = 0; // @mark:end
}
