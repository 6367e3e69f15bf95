//! Finds where blanks, tokens and lines end in a slice of bytes.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// How long the blank at the start is, or 0.
#[inline(always)]
pub fn blank_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b' ' | b'\t'..=b'\r', ..] => 1,
        // The no-break spaces U+00A0, U+2007 and U+202F.
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0x87 | 0xaf, ..] => 3,
        _ => 0,
    }
}

/// How long the line break at the start is, or 0.
#[inline(always)]
pub fn break_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r' | b'\n', ..] => blank_length(bytes),
        _ => 0,
    }
}

/// How many bytes at the start are ASCII and `lowest` or above. It looks at eight at a
/// time, and so stops short of the last few.
pub fn ascii_length(bytes: &[u8], lowest: u8) -> usize {
    let mut length = 0;
    while let Some(&[a, b, c, d, e, f, g, h]) = bytes.get(length..length + 8) {
        let eight = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        // A smaller byte borrows, and so gets the top bit that marks what is not ASCII.
        let others = (eight.wrapping_sub(EACH_BYTE * u64::from(lowest)) | eight) & (EACH_BYTE << 7);
        if others != 0 {
            return length + others.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length
}
