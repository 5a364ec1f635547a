const std = @import("std");

pub fn main() void {
    std.debug.print("last\n", .{}); // @mark:last
}

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["@last"]}
//> step_into
//+ Stopped: step
