//! Runs a little of Zig's standard library: JSON, its own parser, maps, sorting, big integers and hashes.
const std = @import("std");

const Order = struct { id: u32, price: f64, tags: []const ?[]const u8, state: enum { open, paid } };
const order =
    \\{"id": 7, "price": 12.625, "tags": ["t\u00e9a", null], "state": "paid"}
;

pub fn main() !void {
    var arena = std.heap.ArenaAllocator.init(std.heap.page_allocator);
    defer arena.deinit();
    const allocator = arena.allocator();

    const typed = try std.json.parseFromSliceLeaky(Order, allocator, order, .{});
    const dynamic = try std.json.parseFromSliceLeaky(std.json.Value, allocator, order, .{});
    const text = try std.json.Stringify.valueAlloc(allocator, dynamic, .{ .whitespace = .indent_2 });

    var counts = std.StringHashMap(u32).init(allocator);
    var words = std.mem.tokenizeScalar(u8, "the quick fox and the slow fox", ' ');
    while (words.next()) |word| {
        (try counts.getOrPutValue(word, 0)).value_ptr.* += 1;
    }

    var numbers = [_]i16{ 5, -3, 900, 0, 12, -700, 8 };
    std.mem.sortUnstable(i16, &numbers, {}, std.sort.asc(i16));

    var big = try std.math.big.int.Managed.initSet(allocator, 123456789012345678901234567890);
    try big.mul(&big, &big);

    const tree = try std.zig.Ast.parse(allocator, "fn add(a: u8) u8 { return a + 2 * 3; }", .zig);
    const uri = try std.Uri.parse("scheme://user@example.invalid:8080/a/b?q=1#top");
    const version = try std.SemanticVersion.parse("1.22.3-rc.1+build");
    var digest: [32]u8 = undefined;
    std.crypto.hash.sha2.Sha256.hash(text, &digest, .{});

    std.debug.print("{d} {d} {any} {s} {d} {?d} {f} {x}\n", .{
        typed.price, counts.count(), numbers, try big.toString(allocator, 10, .lower), tree.nodes.len, uri.port, version, digest,
    });
}
