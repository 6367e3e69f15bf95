//! Cuts a stream into chunks that hold whole tokens only, and turns them into text.
//! Every byte up to the space is a blank.

use super::Error;
use std::io::{BufRead, ErrorKind};

/// Bounds the time and memory that an endless token or line can take.
pub const MAX_BYTES: usize = 64 << 20;
pub const TOO_LONG: &str = "expected at most 64 MiB in one piece";
const NOT_TEXT: &str = "expected UTF-8 without NUL, found binary data, UTF-16 or the like";

/// Appends what has arrived, up to its last blank, and waits only while it has none.
/// Tells whether the input ends with the chunk. `line` is for errors.
pub fn fill(chunk: &mut Vec<u8>, reader: &mut impl BufRead, line: usize) -> Result<bool, Error> {
    let limit = chunk.len() + MAX_BYTES;
    while chunk.len() <= limit {
        let arrived = match reader.fill_buf() {
            Ok([]) => return Ok(true),
            Ok(arrived) => arrived,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(Error::new(line, format!("cannot read the input: {error}"))),
        };
        let last_blank = arrived.iter().rposition(|&byte| byte <= b' ');
        let length = last_blank.map_or(arrived.len(), |at| at + 1);
        chunk.extend_from_slice(&arrived[..length]);
        reader.consume(length);
        if last_blank.is_some() {
            return Ok(false);
        }
    }
    Err(Error::new(line, TOO_LONG))
}

/// The chunk starts on `line`, from which an error counts on to its own.
pub fn decode(mut chunk: Vec<u8>, line: usize) -> Result<String, Error> {
    let mut highest = 0_u8;
    for byte in &mut chunk {
        // UTF-16 digits would pass for UTF-8, so their NUL becomes a byte that cannot.
        *byte = if *byte == 0 { 0xff } else { *byte };
        highest = highest.max(*byte);
    }
    // The BOM and the no-break spaces come with text that was saved, or copied from a page.
    let is_odd_space = |letter| matches!(letter, '\u{feff}' | '\u{a0}' | '\u{2007}' | '\u{202f}');
    match String::from_utf8(chunk) {
        Ok(text) if highest.is_ascii() || !text.contains(is_odd_space) => Ok(text),
        Ok(text) => Ok(text.replace(is_odd_space, " ")),
        Err(error) => {
            let valid = 0..error.utf8_error().valid_up_to();
            let breaks = valid.filter(|&at| ends_line(&error.as_bytes()[at..])).count();
            Err(Error::new(line + breaks, NOT_TEXT))
        }
    }
}

/// Whether the first byte is the last of a line break, which is LF, CRLF or CR.
pub fn ends_line(bytes: &[u8]) -> bool {
    matches!(bytes, [b'\n' | b'\r', ..]) && !matches!(bytes, [b'\r', b'\n', ..])
}
