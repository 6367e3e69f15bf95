//! Turns text into tokens, lines and values.

use super::chunks::{decode, ends_line, fill, MAX_BYTES, TOO_LONG};
use super::Error;
use std::io::{BufReader, Read};
use std::ops::{Range, RangeInclusive};
use std::{fmt::Display, str::FromStr};

/// Not whole pages: some processors copy very slowly between buffers that far apart.
const READ_BYTES: usize = 62 << 10;
const SHOWN_CHARS: usize = 24;
const CTRL_Z: char = '\x1a';

/// Reads tokens and lines from any reader, a chunk at a time.
pub struct Scanner<R> {
    reader: BufReader<R>,
    has_ended: bool,
    /// The current chunk.
    text: String,
    /// Where in the text the unread part starts, and where the last token or line lies.
    position: usize,
    token: Range<usize>,
    line: usize,
}

impl<R: Read> Scanner<R> {
    /// Reads nothing yet. The reader needs no buffering of its own.
    pub fn new(reader: R) -> Self {
        let reader = BufReader::with_capacity(READ_BYTES, reader);
        Scanner { reader, has_ended: false, text: String::new(), position: 0, token: 0..0, line: 1 }
    }

    /// Reads one token as an integer, a float, a `char`, a `String` or any other
    /// [`FromStr`] type. Fails where `str::parse` does, so overflow is an error.
    #[inline(always)]
    pub fn read<T: FromStr>(&mut self) -> Result<T, Error> {
        match self.take_token()?.map(str::parse) {
            Some(Ok(value)) => Ok(value),
            _ => Err(self.misfit(std::any::type_name::<T>())),
        }
    }

    /// Reads one token and fails unless its value lies in `range`.
    pub fn read_in<T>(&mut self, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        match self.take_token()?.map(str::parse) {
            Some(Ok(value)) if range.contains(&value) => Ok(value),
            _ => Err(self.reject(format!("a value from {} to {}", range.start(), range.end()))),
        }
    }

    /// Reads `count` tokens. Memory grows with the input, not with `count`.
    pub fn read_vec<T: FromStr>(&mut self, count: usize) -> Result<Vec<T>, Error> {
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(self.read()?);
        }
        Ok(values)
    }

    /// Reads one token as bytes, without copying it.
    #[inline]
    pub fn read_bytes(&mut self) -> Result<&[u8], Error> {
        match self.take_token()? {
            Some(_) => Ok(self.token().as_bytes()),
            None => Err(self.reject("a word")),
        }
    }

    /// Fills `row` exactly as repeated `read_in(0..=max)` would, but much faster
    /// when the values are single digits on one line, one space apart.
    pub fn read_digits(&mut self, mut row: &mut [u8], max: u8) -> Result<(), Error> {
        while let Some((first, rest)) = row.split_first_mut() {
            *first = self.read_in(0..=max)?;
            let count = rest.len().min(self.unread().len().saturating_sub(1) / 2);
            let (run, later) = rest.split_at_mut(count);
            if !self.take_digits(run, max) {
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
    #[inline]
    pub fn read_line(&mut self) -> Result<Option<String>, Error> {
        let mut is_mid_line = !self.token.is_empty() && self.token.end == self.position;
        while self.has_more()? && is_mid_line && self.unread()[0] <= b' ' {
            is_mid_line = !self.skip_line_break();
            if is_mid_line {
                self.position += 1;
            }
        }
        let is_plain = !self.take_to_line_break().ends_with(CTRL_Z) && self.skip_line_break();
        Ok(if is_plain { Some(self.token().into()) } else { self.finish_line()? })
    }

    /// Skips blanks and blank lines, and tells whether the input has ended.
    #[inline(always)]
    pub fn at_end(&mut self) -> Result<bool, Error> {
        loop {
            match self.unread() {
                [b'!'..=u8::MAX, ..] => return Ok(false),
                [] if self.has_ended => return Ok(true),
                [] => self.refill()?,
                blanks => {
                    self.line += usize::from(ends_line(blanks));
                    self.position += 1;
                }
            }
        }
    }

    /// Fails if a token is left.
    pub fn expect_end(&mut self) -> Result<(), Error> {
        match self.take_token()? {
            Some(_) => Err(self.reject("the end of input")),
            None => Ok(()),
        }
    }

    /// The current line, from 1. After a token is read, that is the token's line.
    pub fn line_number(&self) -> usize {
        self.line
    }

    /// An error saying that the last token is not what the caller `expected`.
    pub fn reject(&self, expected: impl Display) -> Error {
        let start = format!("{:.SHOWN_CHARS$}", self.token());
        let more = if start.len() < self.token.len() { "..." } else { "" };
        match &*start {
            "" => Error::new(self.line, format!("expected {expected}, found the end of input")),
            _ => Error::new(self.line, format!("expected {expected}, found {start:?}{more}")),
        }
    }

    #[cold]
    fn misfit(&self, type_name: &str) -> Error {
        self.reject(format_args!("a value that fits {type_name}"))
    }

    #[inline(always)]
    fn take_token(&mut self) -> Result<Option<&str>, Error> {
        let has_token = !self.at_end()?;
        self.token = self.position..self.position + length_above(b' ', self.unread());
        self.position = self.token.end;
        Ok(has_token.then_some(self.token()))
    }

    /// Fills `run` with single digits up to `max`, each after one space, and tells whether
    /// it found them. If not, it takes nothing. The chunk must hold the byte after them.
    fn take_digits(&mut self, run: &mut [u8], max: u8) -> bool {
        let (pairs, after) = self.unread().split_at(2 * run.len());
        // No early exit, so that the loop is vectorised.
        let mut highest = 0;
        for (digit, pair) in run.iter_mut().zip(pairs.chunks_exact(2)) {
            // A space and a digit differ from " 0" by the digit's value, any other pair by more.
            let pair = u16::from_le_bytes([pair[0], pair[1]]);
            let value = (pair ^ u16::from_le_bytes(*b" 0")).swap_bytes();
            highest = highest.max(value);
            *digit = value as u8;
        }
        let are_digits = !run.is_empty() && highest <= max.min(9).into() && after[0] <= b' ';
        if are_digits {
            self.position += pairs.len();
            self.token = self.position - 1..self.position;
        }
        are_digits
    }

    /// Takes what the chunk has of the current line.
    #[inline(always)]
    fn take_to_line_break(&mut self) -> &str {
        let unread = self.unread();
        let mut length = length_above(b'\r', unread);
        while !matches!(unread.get(length), None | Some(b'\n' | b'\r')) {
            length += 1 + length_above(b'\r', &unread[length + 1..]);
        }
        self.token = self.position..self.position + length;
        self.position += length;
        self.token()
    }

    /// Completes a line that fills the rest of its chunk, or that ends in a Ctrl-Z.
    #[cold]
    fn finish_line(&mut self) -> Result<Option<String>, Error> {
        let mut line = String::from(self.token());
        while self.unread().is_empty() && self.has_more()? {
            line += self.take_to_line_break();
            // An error is to show the start of the line, with which the new chunk begins.
            self.token.start = 0;
            if line.len() > MAX_BYTES {
                return Err(Error::new(self.line, TOO_LONG));
            }
        }
        self.skip_line_break();
        if line.ends_with(CTRL_Z) {
            if self.has_more()? {
                // That may have fetched a chunk, in which the line must not pass for a token.
                self.token = 0..0;
            } else {
                line.pop();
            }
        }
        Ok(if line.is_empty() { None } else { Some(line) })
    }

    /// Tells whether there was one.
    fn skip_line_break(&mut self) -> bool {
        self.position += match self.unread() {
            [b'\r', b'\n', ..] => 2,
            [b'\r' | b'\n', ..] => 1,
            _ => return false,
        };
        self.line += 1;
        true
    }

    fn unread(&self) -> &[u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn token(&self) -> &str {
        self.text.get(self.token.clone()).unwrap_or_default()
    }

    /// Waits for an unread byte, and tells whether one has come.
    #[inline(always)]
    fn has_more(&mut self) -> Result<bool, Error> {
        while self.unread().is_empty() && !self.has_ended {
            self.refill()?;
        }
        Ok(!self.unread().is_empty())
    }

    /// Replaces a text that is all read with the next chunk.
    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        // A failure ends the input, so that no later read starts in the middle of a token.
        self.has_ended = true;
        // An error may yet show the last token, so the new chunk begins with its start.
        let mut chunk = format!("{:.*}", SHOWN_CHARS + 1, self.token()).into_bytes();
        let kept = chunk.len();
        let is_last = fill(&mut chunk, &mut self.reader, self.line)?;
        // A BOM at the start is skipped, and so is the second half of a CRLF.
        let position = match (self.text.as_bytes(), &chunk[kept..]) {
            ([], [0xef, 0xbb, 0xbf, ..]) => 3,
            ([.., b'\r'], [b'\n', ..]) => kept + 1,
            _ => kept,
        };
        chunk[kept..position].fill(b' ');
        self.text = decode(chunk, self.line)?;
        self.token = 0..kept;
        self.position = position;
        self.has_ended = is_last;
        Ok(())
    }
}

/// How many bytes at the start are above `highest`, which must be a blank.
fn length_above(highest: u8, bytes: &[u8]) -> usize {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let mut length = 0;
    while let Some(&[a, b, c, d, e, f, g, h]) = bytes.get(length..length + 8) {
        let eight = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        // Eight bytes are tested at once. A low one borrows, and so gains a top bit.
        let low = eight.wrapping_sub(EACH_BYTE * (highest as u64 + 1)) & !eight & (EACH_BYTE << 7);
        if low != 0 {
            return length + low.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    while length < bytes.len() && bytes[length] > highest {
        length += 1;
    }
    length
}
