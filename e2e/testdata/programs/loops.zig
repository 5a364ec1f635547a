const std = @import("std");

fn leaf(rounds: u64) u64 {
    var sum: u64 = 0;
    for (0..rounds) |i| sum += i % 3;
    return sum;
}

fn run(wanted: u64) void {
    std.debug.print("looping\n", .{});
    while (leaf(100000) != wanted) {}
}

pub fn main() void {
    run(7);
}
