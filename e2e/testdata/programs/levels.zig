const std = @import("std");

fn Box(comptime T: type) type {
    return struct {
        value: T,

        noinline fn get(self: *const @This()) T {
            var cells: [40]T = @splat(self.value);
            std.mem.doNotOptimizeAway(&cells);
            return cells[3]; // @mark:memory
        }
    };
}

pub fn main() u8 {
    const box = Box(u8){ .value = 0 };
    return box.get();
}
