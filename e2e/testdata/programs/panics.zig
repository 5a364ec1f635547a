// Indexes past the end of a slice.
fn pick(scores: []const u32, place: usize) u32 {
    return scores[place];
}

pub fn main() u8 {
    const scores = [_]u32{ 4, 5, 6 };
    return @intCast(pick(&scores, scores.len));
}
