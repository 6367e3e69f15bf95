//! The lines of inputs and outputs, which need not be UTF-8.

pub const BOM: &[u8] = "\u{feff}".as_bytes();

/// Each has its line break.
pub fn whole_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// Lines are counted from 1.
pub fn numbered_lines(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    whole_lines(text).zip(1..)
}

pub fn count_lines(text: &[u8]) -> usize {
    whole_lines(text).count()
}

/// The number of the last line that is not blank.
pub fn length_in_lines(text: &[u8]) -> usize {
    let Some(last) = text.iter().rposition(|&byte| byte > b' ') else { return 0 };
    count_lines(&text[..=last])
}
