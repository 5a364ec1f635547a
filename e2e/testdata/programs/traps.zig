// Values and expressions that are easy to get wrong. traps_test.go has the right answers.
pub const panic = @import("std").debug.no_panic; // the default takes seconds to compile

const Message = struct { tag: enum { ping, data }, payload: u32 };

pub fn main() void {
    var message = Message{ .tag = .data, .payload = 6 };
    var four: ?i32 = 4;
    _ = &four;
    message.payload += 1; // @mark:stop
}
