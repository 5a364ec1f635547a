const std = @import("std");

const Node = struct { key: u32, next: ?*Node };
const Header = extern struct { kind: u8, length: u32 };
const Bits = packed struct { low: u3, high: u9 };

pub fn main() void {
    var last = Node{ .key = 2, .next = null };
    var first = Node{ .key = 1, .next = &last };
    var headers = [_]Header{ .{ .kind = 1, .length = 10 }, .{ .kind = 2, .length = 20 } };
    var small: i5 = -1;
    var bits = Bits{ .low = 5, .high = 300 };
    var holds_null: ??i32 = @as(?i32, null);
    _ = .{ &first, &headers, &small, &bits, &holds_null };
    std.debug.print("{d}\n", .{first.key + headers[0].length}); // @mark:stop
}
