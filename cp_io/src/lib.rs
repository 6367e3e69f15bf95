//! A strict, streaming scanner for contest input.
//!
//! ```
//! let mut scanner = cp_io::Scanner::new("3\n10 -20 30\n".as_bytes());
//! let n: usize = scanner.read_in(1..=100)?;
//! let values: Vec<i64> = scanner.read_vec(n)?;
//! scanner.expect_end()?;
//! assert_eq!(values, [10, -20, 30]);
//! # Ok::<(), cp_io::Error>(())
//! ```
//!
//! Tokens are separated by ASCII white space and no-break spaces. A leading BOM
//! and a final Ctrl-Z are skipped. Every read takes time linear in the bytes it
//! consumes, and waits for nothing past the blank that ends its last token.
//!
//! # Errors
//! Besides the failures each method names, a read fails on an I/O error, on a NUL
//! byte, and on a token or line of more than 64 MiB.

use std::fmt::{self, Display};
use std::io::{ErrorKind, Read};
use std::ops::RangeInclusive;
use std::str::{from_utf8, FromStr};

const BUFFER_BYTES: usize = 1 << 16;
/// Bounds the time and memory that an endless token can take.
const MAX_TOKEN_BYTES: usize = 1 << 26;
const SHOWN_CHARS: usize = 24;
const CTRL_Z: u8 = 0x1a;

/// What was expected, what was found and where. Displays as one short line.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    /// Names the part of the input that was being read, such as `"row 3"`.
    pub fn within(self, part: impl Display) -> Self {
        Error(self.0.replacen(':', &format!(" ({part}):"), 1))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Reads tokens and lines from any reader through a fixed buffer.
pub struct Scanner<R> {
    reader: R,
    /// The unread bytes are `buffer[start..end]`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    exhausted: bool,
    /// The last token or line; empty if the input ended instead.
    token: Vec<u8>,
    line: usize,
    /// Whether the current line has given a token.
    mid_line: bool,
    /// Whether the last byte was a CR, whose LF is not another line break.
    after_cr: bool,
}

impl<R: Read> Scanner<R> {
    /// Reads nothing yet. The reader needs no buffering of its own.
    pub fn new(reader: R) -> Self {
        Scanner {
            reader,
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            exhausted: false,
            token: Vec::new(),
            line: 1,
            mid_line: false,
            after_cr: false,
        }
    }

    /// Reads one token as an integer, a float, a `char`, a `String` or any other
    /// [`FromStr`] type. Fails where `str::parse` does, so overflow is an error.
    pub fn read<T: FromStr>(&mut self) -> Result<T, Error> {
        let name = || std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        self.read_value()?.ok_or_else(|| self.reject(format!("a value that fits {}", name())))
    }

    /// Reads one token and fails unless its value lies in `range`.
    pub fn read_in<T>(&mut self, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        let value = self.read_value()?.filter(|value| range.contains(value));
        let (low, high) = (range.start(), range.end());
        value.ok_or_else(|| self.reject(format!("a value from {low} to {high}")))
    }

    /// Reads `count` tokens. Memory grows with the input, not with `count`.
    pub fn read_vec<T: FromStr>(&mut self, count: usize) -> Result<Vec<T>, Error> {
        (0..count).map(|_| self.read()).collect()
    }

    /// Reads one token as bytes, which need not be UTF-8.
    pub fn read_bytes(&mut self) -> Result<&[u8], Error> {
        self.next_token()?.then_some(&self.token[..]).ok_or_else(|| self.reject("a word"))
    }

    /// Fills `row` exactly as repeated `read_in(0..=max)` would, but much faster
    /// when the values are single digits on one line, one space apart.
    pub fn read_digits(&mut self, mut row: &mut [u8], max: u8) -> Result<(), Error> {
        while let Some((first, rest)) = row.split_first_mut() {
            *first = self.read_in(0..=max)?;
            let unread = &self.buffer[self.start..self.end];
            let count = rest.len().min(unread.len().saturating_sub(1) / 2);
            let (run, later) = rest.split_at_mut(count);
            // No early exit, so that the loop is vectorised.
            let mut highest = 0;
            for (digit, pair) in run.iter_mut().zip(unread.chunks_exact(2)) {
                let pair = u16::from_le_bytes([pair[0], pair[1]]);
                let value = (pair ^ u16::from_le_bytes(*b" 0")).swap_bytes();
                highest = highest.max(value);
                *digit = value as u8;
            }
            if count > 0 && highest <= max.min(9).into() && is_blank(unread[2 * count]) {
                self.token.clear();
                self.token.push(unread[2 * count - 1]);
                self.start += 2 * count;
            } else {
                for digit in run {
                    *digit = self.read_in(0..=max)?;
                }
            }
            row = later;
        }
        Ok(())
    }

    /// Reads a line without its line break, or `None` at the end of input. After a
    /// token, that is the rest of its line, or the next line if only blanks are left.
    /// Fails unless the line is UTF-8.
    pub fn read_line(&mut self) -> Result<Option<String>, Error> {
        self.skip_bom()?;
        self.token.clear();
        while self.mid_line && self.skip_blank()? {}
        if self.after_cr && self.peek(0)? == Some(b'\n') {
            self.skip_blank()?;
        }
        if self.is_drained()? {
            return Ok(None);
        }
        while !self.is_drained()? && !matches!(self.peek(0)?, Some(b'\r' | b'\n')) {
            self.take(1)?;
        }
        let text = self.parse_token().ok_or_else(|| self.reject("a line of text"));
        self.skip_blank()?;
        text.map(Some)
    }

    /// Skips blanks and blank lines, and tells whether the input has ended.
    pub fn at_end(&mut self) -> Result<bool, Error> {
        self.skip_bom()?;
        while self.skip_blank()? {}
        self.is_drained()
    }

    /// Fails if a token is left.
    pub fn expect_end(&mut self) -> Result<(), Error> {
        (!self.next_token()?).then_some(()).ok_or_else(|| self.reject("the end of input"))
    }

    /// The current line, from 1. After a token is read, that is the token's line.
    pub fn line_number(&self) -> usize {
        self.line
    }

    /// An error saying that the last token is not what the caller `expected`.
    pub fn reject(&self, expected: impl Display) -> Error {
        self.error(format!("expected {expected}, found {}", describe(&self.token)))
    }

    fn error(&self, cause: String) -> Error {
        Error(format!("line {}: {cause}", self.line))
    }

    fn read_value<T: FromStr>(&mut self) -> Result<Option<T>, Error> {
        Ok(self.next_token()?.then(|| self.parse_token()).flatten())
    }

    fn parse_token<T: FromStr>(&self) -> Option<T> {
        from_utf8(&self.token).ok()?.parse().ok()
    }

    fn next_token(&mut self) -> Result<bool, Error> {
        self.token.clear();
        if self.at_end()? {
            return Ok(false);
        }
        loop {
            let rest = &self.buffer[self.start + 1..self.end];
            self.take(1 + rest.iter().take_while(|b| b.is_ascii_graphic()).count())?;
            if self.blank_length()? > 0 || self.is_drained()? {
                return Ok(true);
            }
        }
    }

    /// Moves bytes to the token. Only the first of them may be a NUL.
    fn take(&mut self, count: usize) -> Result<(), Error> {
        let bytes = &self.buffer[self.start..self.start + count];
        self.start += count;
        (self.mid_line, self.after_cr) = (true, false);
        if self.token.len() + count > MAX_TOKEN_BYTES {
            return Err(self.reject("at most 64 MiB in one piece"));
        }
        self.token.extend_from_slice(bytes);
        if bytes[0] == 0 {
            return Err(self.reject("UTF-8 text"));
        }
        Ok(())
    }

    fn skip_bom(&mut self) -> Result<(), Error> {
        if self.line == 1 && !self.mid_line {
            self.start += self.match_length("\u{feff}")?;
        }
        Ok(())
    }

    fn skip_blank(&mut self) -> Result<bool, Error> {
        let length = self.blank_length()?;
        if length > 0 {
            let byte = self.buffer[self.start];
            if byte == b'\r' || byte == b'\n' && !self.after_cr {
                self.line += 1;
                self.mid_line = false;
            }
            self.after_cr = byte == b'\r';
            self.start += length;
        }
        Ok(length > 0)
    }

    fn blank_length(&mut self) -> Result<usize, Error> {
        match self.peek(0)? {
            Some(0xc2) => self.match_length("\u{a0}"),
            Some(0xe2) => Ok(self.match_length("\u{202f}")? + self.match_length("\u{2007}")?),
            byte => Ok(usize::from(byte.map_or(false, is_blank))),
        }
    }

    /// True if nothing is left, or only a Ctrl-Z and perhaps its line break.
    fn is_drained(&mut self) -> Result<bool, Error> {
        let mut offset = usize::from(self.peek(0)? == Some(CTRL_Z));
        while (1..3).contains(&offset) && self.peek(offset)?.map_or(false, is_blank) {
            offset += 1;
        }
        Ok(self.peek(offset)?.is_none())
    }

    /// The length of `text` if it comes next, else 0.
    fn match_length(&mut self, text: &str) -> Result<usize, Error> {
        for (offset, byte) in text.bytes().enumerate() {
            if self.peek(offset)? != Some(byte) {
                return Ok(0);
            }
        }
        Ok(text.len())
    }

    fn peek(&mut self, offset: usize) -> Result<Option<u8>, Error> {
        while self.start + offset >= self.end {
            if self.exhausted {
                return Ok(None);
            }
            self.refill()?;
        }
        Ok(Some(self.buffer[self.start + offset]))
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        self.start = 0;
        match self.reader.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.exhausted = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(self.error(format!("cannot read the input: {error}"))),
        }
        Ok(())
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn describe(token: &[u8]) -> String {
    match (token, from_utf8(token)) {
        ([], _) => "the end of input".into(),
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) => "UTF-16 text".into(),
        ([.., 0], _) => "a NUL byte (UTF-16 or binary data)".into(),
        (_, Err(_)) => "binary data or text that is not UTF-8".into(),
        (_, Ok(text)) => match text.char_indices().nth(SHOWN_CHARS) {
            Some((cut, _)) => format!("{:?}...", &text[..cut]),
            None => format!("{text:?}"),
        },
    }
}
