//! Turns tokens into values.

use super::cursor::Cursor;
use super::error::{fitting, Error};
use std::{fmt::Display, io::Read, ops::RangeInclusive, str::FromStr};

/// Reads tokens and lines from any reader, a chunk at a time.
pub struct Scanner<R> {
    cursor: Cursor<R>,
}

impl<R: Read> Scanner<R> {
    /// Reads nothing yet. The reader needs no buffering of its own.
    pub fn new(reader: R) -> Self {
        Scanner { cursor: Cursor::new(reader) }
    }

    /// Reads one token as an integer, a float, a `char`, a `String` or any other
    /// [`FromStr`] type. Fails where `str::parse` does, so overflow is an error.
    #[inline(always)]
    pub fn read<T: FromStr>(&mut self) -> Result<T, Error> {
        match self.cursor.take_token()?.map(str::parse) {
            Some(Ok(value)) => Ok(value),
            _ => Err(self.cursor.error(&fitting(std::any::type_name::<T>()))),
        }
    }

    /// Reads one token and fails unless its value lies in `range`.
    pub fn read_in<T>(&mut self, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        match self.cursor.take_token()?.map(str::parse) {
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

    /// Reads one token as bytes, which need not be UTF-8.
    pub fn read_bytes(&mut self) -> Result<&[u8], Error> {
        self.cursor.take_token()?;
        match self.cursor.token_bytes() {
            [] => Err(self.reject("a word")),
            word => Ok(word),
        }
    }

    /// Fills `row` exactly as repeated `read_in(0..=max)` would, but much faster
    /// when the values are single digits on one line, one space apart.
    pub fn read_digits(&mut self, mut row: &mut [u8], max: u8) -> Result<(), Error> {
        while let Some((first, rest)) = row.split_first_mut() {
            *first = self.read_in(0..=max)?;
            let count = rest.len().min(self.cursor.unread().len().saturating_sub(1) / 2);
            let (run, later) = rest.split_at_mut(count);
            if !self.cursor.take_digits(run, max) {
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
        self.cursor.take_line()
    }

    /// Skips blanks and blank lines, and tells whether the input has ended.
    #[inline(always)]
    pub fn at_end(&mut self) -> Result<bool, Error> {
        self.cursor.skip_blanks()
    }

    /// Fails if a token is left.
    pub fn expect_end(&mut self) -> Result<(), Error> {
        self.cursor.take_token()?;
        match self.cursor.token_bytes() {
            [] => Ok(()),
            _ => Err(self.reject("the end of input")),
        }
    }

    /// The current line, from 1. After a token is read, that is the token's line.
    pub fn line_number(&self) -> usize {
        self.cursor.line
    }

    /// An error saying that the last token is not what the caller `expected`.
    pub fn reject(&self, expected: impl Display) -> Error {
        self.cursor.error(&expected)
    }
}
