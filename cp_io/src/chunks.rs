//! Cuts a stream into chunks that end in an ASCII blank, and so hold whole tokens only.

use super::error::{unexpected, Error};
use std::io::{BufRead, ErrorKind};

/// Bounds the time and memory that an endless token or line can take.
pub const MAX_BYTES: usize = 64 << 20;
pub const WITHIN_LIMIT: &str = "at most 64 MiB in one piece";
const CTRL_Z: u8 = 0x1a;

/// Appends to a chunk until it is whole, and tells whether the input ends with it.
/// `line` is for errors.
pub fn fill(chunk: &mut Vec<u8>, reader: &mut impl BufRead, line: usize) -> Result<bool, Error> {
    loop {
        let text = without_ctrl_z(chunk);
        if text.len() == chunk.len() && text.last().map_or(false, is_blank) {
            return Ok(false);
        } else if text.len() > MAX_BYTES {
            return Err(unexpected(line, &WITHIN_LIMIT, text));
        }
        match reader.fill_buf() {
            Ok([]) => {
                chunk.truncate(text.len());
                return Ok(true);
            }
            Ok(arrived) => {
                let last_blank = without_ctrl_z(arrived).iter().rposition(is_blank);
                let length = last_blank.map_or(arrived.len(), |at| at + 1);
                chunk.extend_from_slice(&arrived[..length]);
                reader.consume(length);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::new(line, format!("cannot read the input: {error}"))),
        }
    }
}

/// Leaves off a Ctrl-Z that has at most two blanks after it, such as CRLF, and so may be the last.
fn without_ctrl_z(bytes: &[u8]) -> &[u8] {
    let blanks = bytes.iter().rev().take(2).take_while(|byte| is_blank(byte)).count();
    bytes[..bytes.len() - blanks].strip_suffix(&[CTRL_Z]).unwrap_or(bytes)
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}
