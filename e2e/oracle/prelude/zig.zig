// What generated Zig programs share: random values, and printing. Both go by a type's own description.
const std = @import("std");

// Stack traces would take most of the time to compile.
pub const panic = std.debug.no_panic;
pub const std_options: std.Options = .{ .enable_segfault_handler = false };

const Failure = error{ NotFound, TooLong, Denied };

var truth: std.posix.fd_t = 0;
var pending: [1 << 16]u8 = undefined;
// Zig 0.15 fails to start a program whose thread-locals are all less aligned than a pointer.
threadlocal var pending_size: usize = 0;
var random_state: u64 = 0;
var nesting: usize = 0;
var heap_bytes: [1 << 26]u8 = undefined;
var heap_state: std.heap.FixedBufferAllocator = undefined;
const heap = heap_state.allocator();

fn begin() void {
    truth = std.posix.openZ(std.os.argv[1], .{ .ACCMODE = .WRONLY, .CREAT = true, .TRUNC = true }, 0o600) catch unreachable;
    for (std.mem.span(std.os.argv[2])) |digit| random_state = random_state * 10 + digit - '0';
    heap_state = .init(&heap_bytes);
}

noinline fn flush() void {
    _ = std.posix.write(truth, pending[0..pending_size]) catch unreachable;
    pending_size = 0;
}
noinline fn write(text: []const u8) void {
    if (pending_size + text.len > pending.len) flush();
    @memcpy(pending[pending_size..][0..text.len], text);
    pending_size += text.len;
}
noinline fn writeNumber(n: u128, base: u8) void {
    if (n >= base) writeNumber(n / base, base);
    write("0123456789abcdef"[@intCast(n % base)..][0..1]);
}
noinline fn word(text: []const u8) void { write("\t"); write(text); }
noinline fn before(probe: u32) void { write("\nbefore\t"); writeNumber(probe, 10); }
noinline fn after(probe: u32) void { write("\nafter\t"); writeNumber(probe, 10); }
noinline fn returned(site: u32) void { write("\nreturned\t"); writeNumber(site, 10); }
noinline fn reach(site: u32) void { write("\nreach\t"); writeNumber(site, 10); write("\n"); flush(); }
noinline fn stay() void { asm volatile ("" ::: .{ .memory = true }); }

noinline fn next() u64 {
    random_state +%= 0x9e3779b97f4a7c15;
    var z = random_state;
    z = (z ^ z >> 30) *% 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) *% 0x94d049bb133111eb;
    return z ^ z >> 31;
}
fn below(limit: usize) usize { return next() % limit; }

noinline fn randomInteger(bits: u8) u128 {
    return switch (below(8)) {
        0 => (@as(u128, 1) << @intCast(bits - 1)) - below(2),
        1 => @as(u128, below(3)) -% 1,
        2, 3 => @as(u128, below(200)) -% 100,
        else => @as(u128, next()) << 64 | next(),
    };
}
noinline fn randomFloat() f64 {
    const edges = [_]f64{ 0.0, -0.0, std.math.inf(f64), -std.math.inf(f64), std.math.nan(f64), 1e-42, 1e-310, 1e30, 1e300, 0.1 };
    if (below(6) == 0) return edges[below(edges.len)];
    return @as(f64, @floatFromInt(@as(i64, @bitCast(next())) >> @intCast(below(64)))) / 1000;
}
noinline fn randomText() [:0]const u8 {
    const text = heap.allocSentinel(u8, if (below(12) == 0) below(200) else below(9), 0) catch unreachable;
    const letters = "abcXYZ 07\"\\\n',}<\x01\xff";
    const kinds = if (below(2) == 0) 9 else letters.len;
    for (text) |*c| c.* = letters[below(kinds)];
    return text;
}

// Only an outermost container may be long.
fn enter() usize {
    const count = if (nesting == 0 and below(5) == 0) 10 + below(150) else below(if (nesting > 1) 3 else 6);
    nesting += 2;
    return count;
}

fn isList(comptime T: type) bool { return @hasField(T, "items") and @hasField(T, "capacity"); }
fn isMap(comptime T: type) bool { return @hasDecl(T, "KV"); }

noinline fn make(comptime T: type) T {
    switch (@typeInfo(T)) {
        .void => {},
        .bool => return below(2) == 0,
        .int => |info| return @bitCast(@as(std.meta.Int(.unsigned, info.bits), @truncate(randomInteger(info.bits)))),
        .float => return @as(T, @floatCast(randomFloat())) / 3,
        .@"enum" => return std.enums.values(T)[below(std.enums.values(T).len)],
        .error_set => return ([_]Failure{ error.NotFound, error.TooLong, error.Denied })[below(3)],
        .error_union => |info| return if (below(3) == 0) make(Failure) else make(info.payload),
        .optional => |info| return if (below(3) == 0) null else @as(T, make(info.child)),
        .vector => |info| return make([info.len]info.child),
        .array => |info| {
            var it: T = undefined;
            for (&it) |*item| item.* = make(info.child);
            return it;
        },
        .pointer => |info| {
            if (info.size == .one) {
                const it = heap.create(info.child) catch unreachable;
                it.* = make(info.child);
                return it;
            }
            if (info.child == u8 and info.is_const) return randomText();
            const it = heap.alloc(info.child, enter()) catch unreachable;
            defer nesting -= 2;
            for (it) |*item| item.* = make(info.child);
            return it;
        },
        .@"union" => |info| {
            const chosen = below(info.fields.len);
            inline for (info.fields, 0..) |field, i| if (i == chosen) return @unionInit(T, field.name, make(field.type));
            unreachable;
        },
        .@"struct" => |info| {
            if (comptime isList(T)) return .fromOwnedSlice(make(@FieldType(T, "items")));
            if (comptime isMap(T)) return makeMap(T);
            var it: T = undefined;
            inline for (info.fields) |field| @field(it, field.name) = make(field.type);
            return it;
        },
        else => comptime unreachable,
    }
}

fn makeMap(comptime T: type) T {
    var it: T = .init(heap);
    defer nesting -= 2;
    for (0..enter()) |_| {
        const key = make(@FieldType(T.KV, "key"));
        it.put(key, make(@FieldType(T.KV, "value"))) catch unreachable;
        if (below(5) == 0) _ = if (@hasDecl(T, "swapRemove")) it.swapRemove(key) else it.remove(key);
    }
    return it;
}

noinline fn putInteger(kind: []const u8, is_negative: bool, size: u128) void {
    word(kind);
    if (is_negative) write("-");
    writeNumber(size, 10);
}
noinline fn putBytes(kind: []const u8, bytes: []const u8) void {
    word(kind);
    for (bytes) |byte| { writeNumber(byte / 16, 16); writeNumber(byte % 16, 16); }
}
fn part(how: []const u8, it: anytype) void { word(how); show(it); }

fn showItems(items: anytype, comptime path: []const u8) void {
    word("list(");
    for (items, 0..) |item, i| {
        word("=" ++ path ++ "[");
        writeNumber(i, 10);
        write("]");
        show(item);
    }
    part("?" ++ path ++ ".len", items.len);
    word(")");
}

fn show(it: anytype) void {
    const T = @TypeOf(it);
    switch (@typeInfo(T)) {
        .void => word("word:{}"),
        .bool => word(if (it) "word:true" else "word:false"),
        .int => putInteger(if (T == u8) "byte:" else "int:", it < 0, @abs(it)),
        .float => |info| putBytes("float:", std.mem.asBytes(&it)[0 .. info.bits / 8]),
        .@"enum" => { word("word:."); write(@tagName(it)); },
        .error_set => { word("word:error."); write(@errorName(it)); },
        .error_union => if (it) |content| { if (@TypeOf(content) == void) return word("word:no error"); word("holder("); part("=%", content); word(")"); } else |failure| show(failure),
        .optional => |info| if (it) |content| { word("holder("); part("=%.?", content); word(")"); } else word(if (info.child == Failure) "word:no error" else "word:null"),
        .vector => |info| showItems(&@as([info.len]info.child, it), "%"),
        .array => showItems(&it, "%"),
        .pointer => |info| {
            if (info.size == .slice) return if (info.child == u8 and info.is_const) putBytes("text:", it) else showItems(it, "%");
            word("pointer:0x");
            writeNumber(@intFromPtr(it), 16);
            write("(");
            part("=%.*", it.*);
            word(")");
        },
        .@"union" => switch (it) {
            inline else => |content, tag| {
                if (@TypeOf(content) == void) return word("word:." ++ @tagName(tag));
                word("struct(");
                part("." ++ @tagName(tag), content);
                word(")");
            },
        },
        .@"struct" => |info| {
            if (comptime isList(T)) return showItems(it.items, "%.items");
            if (comptime isMap(T)) return showMap(it);
            word(if (info.is_tuple) "tuple(" else "struct(");
            inline for (info.fields) |field| {
                if (@sizeOf(field.type) == 0) continue; // the debug information has no such member
                part(if (info.is_tuple) "=%[" ++ field.name ++ "]" else "." ++ field.name, @field(it, field.name));
            }
            word(")");
        },
        else => comptime unreachable,
    }
}

fn showMap(it: anytype) void {
    word(if (@hasDecl(@TypeOf(it), "swapRemove")) "map(" else "hashmap(");
    var entries = it.iterator();
    while (entries.next()) |entry| {
        show(entry.key_ptr.*);
        part("=%[#]", entry.value_ptr.*);
    }
    part("?%.count()", it.count());
    word(")");
}

noinline fn some(comptime T: type) ?T { return @as(?T, make(T)); }
// Zig refuses a variable that is never used.
inline fn stays(_: anytype) void {}

