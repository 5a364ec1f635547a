//! Appends a checksum byte to each frame of a serial protocol.
const std = @import("std");

const Frame = struct {
    address: u8,
    payload: []const u8,

    fn checksum(frame: Frame) u8 {
        var sum: u8 = frame.address;
        for (frame.payload) |byte| {
            sum += byte;
        }
        return ~sum;
    }
};

fn send(frame: Frame) void {
    std.debug.print("to {d}: {s} {x}\n", .{ frame.address, frame.payload, frame.checksum() });
}

pub fn main() void {
    send(.{ .address = 1, .payload = "ON" });
    send(.{ .address = 2, .payload = "DIM 40" });
}
