//! A place in the input. It moves on by tokens and lines, and fetches chunks as it goes.

use super::blanks::{ascii_length, blank_length, break_length};
use super::chunks::{self, MAX_BYTES, WITHIN_LIMIT};
use super::error::{excerpt, unexpected, Error};
use std::io::{BufReader, Read};
use std::{fmt::Display, ops::Range};

/// Not whole pages: some processors copy very slowly between buffers that far apart.
const READ_BYTES: usize = 62 << 10;

pub struct Cursor<R> {
    reader: BufReader<R>,
    is_exhausted: bool,
    /// It is checked as UTF-8 all at once, and stays bytes if that fails.
    chunk: Result<String, Vec<u8>>,
    /// Empty, except after a failed read, which the caller may try again.
    next_chunk: Vec<u8>,
    /// Where in the chunk the last token lies, and where the unread part starts.
    token: Range<usize>,
    position: usize,
    /// Empty, unless the last token began in an earlier chunk. Then errors show this instead.
    old_token: Vec<u8>,
    pub line: usize,
}

impl<R: Read> Cursor<R> {
    pub fn new(reader: R) -> Self {
        Cursor {
            reader: BufReader::with_capacity(READ_BYTES, reader),
            is_exhausted: false,
            chunk: Ok(String::new()),
            next_chunk: Vec::new(),
            token: 0..0,
            position: 0,
            old_token: Vec::new(),
            line: 1,
        }
    }

    /// Returns its text, unless the input has ended or the token is not UTF-8.
    #[inline(always)]
    pub fn take_token(&mut self) -> Result<Option<&str>, Error> {
        self.token = 0..0;
        self.old_token.clear();
        while !self.find_token() {
            if self.is_exhausted {
                return Ok(None);
            }
            self.refill()?;
        }
        self.take_until(blank_length, b'!')?;
        Ok(self.token_text())
    }

    /// Takes the rest of the last token's line, or the next line if only blanks are left.
    pub fn take_line(&mut self) -> Result<Option<String>, Error> {
        let mut is_mid_line = !self.token.is_empty() && self.token.end == self.position;
        self.token = 0..0;
        self.old_token.clear();
        while self.has_more()? && is_mid_line && blank_length(self.unread()) > 0 {
            is_mid_line = break_length(self.unread()) == 0;
            self.skip_blank();
        }
        if self.unread().is_empty() {
            return Ok(None);
        }
        self.take_until(break_length, b' ')?;
        let text = match self.unread() {
            [] => self.take_rest_of_line()?,
            _ => self.token_text().map(String::from),
        };
        let line = text.ok_or_else(|| self.error(&"a line of text"));
        self.skip_blank();
        line.map(Some)
    }

    /// Fills `run` with single digits up to `max`, each after one space, and tells whether
    /// it found them. If not, it takes nothing. The chunk must hold the byte after them.
    pub fn take_digits(&mut self, run: &mut [u8], max: u8) -> bool {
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
        let are_digits = !run.is_empty() && highest <= max.min(9).into() && blank_length(after) > 0;
        if are_digits {
            self.position += pairs.len();
            self.token = self.position - 1..self.position;
        }
        are_digits
    }

    /// Tells whether the input ends after them.
    #[inline(always)]
    pub fn skip_blanks(&mut self) -> Result<bool, Error> {
        while !self.find_token() {
            if !self.has_more()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An error about the last token or line.
    pub fn error(&self, expected: &dyn Display) -> Error {
        let token = if self.old_token.is_empty() { self.token_bytes() } else { &self.old_token };
        unexpected(self.line, expected, token)
    }

    pub fn token_bytes(&self) -> &[u8] {
        &self.bytes()[self.token.clone()]
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes()[self.position..]
    }

    fn bytes(&self) -> &[u8] {
        self.chunk.as_ref().map_or_else(Vec::as_slice, String::as_bytes)
    }

    #[inline(always)]
    fn token_text(&self) -> Option<&str> {
        match &self.chunk {
            Ok(text) => text.get(self.token.clone()),
            Err(_) => std::str::from_utf8(self.token_bytes()).ok(),
        }
    }

    /// Skips blanks, and tells whether a token follows them in this chunk.
    #[inline(always)]
    fn find_token(&mut self) -> bool {
        loop {
            match self.unread() {
                [b'!'..=b'~', ..] => return true,
                [b' ', ..] => self.position += 1,
                [] => return false,
                unread if blank_length(unread) == 0 => return true,
                _ => self.skip_blank(),
            }
        }
    }

    /// Takes all that comes before the next `end` in the chunk. No ASCII byte from `plain` up
    /// may start one. A NUL is taken too, and is an error.
    #[inline(always)]
    fn take_until(&mut self, end: fn(&[u8]) -> usize, plain: u8) -> Result<(), Error> {
        let unread = self.unread();
        let mut length = ascii_length(unread, plain);
        let mut has_nul = false;
        while !has_nul && length < unread.len() && end(&unread[length..]) == 0 {
            has_nul = unread[length] == 0;
            length += 1;
        }
        self.token = self.position..self.position + length;
        self.position += length;
        if has_nul {
            return Err(self.error(&"UTF-8 text"));
        }
        Ok(())
    }

    #[inline(always)]
    fn skip_blank(&mut self) {
        self.line += usize::from(matches!(self.unread(), [b'\r' | b'\n', ..]));
        self.position += blank_length(self.unread());
    }

    /// Follows a line that fills the rest of the chunk. Returns all of it, if it is UTF-8.
    #[cold]
    fn take_rest_of_line(&mut self) -> Result<Option<String>, Error> {
        let mut line = self.token_bytes().to_vec();
        while self.unread().is_empty() && !self.is_exhausted {
            self.refill()?;
            let has_nul = self.take_until(break_length, b' ').is_err();
            line.extend_from_slice(self.token_bytes());
            if has_nul {
                self.old_token = line;
                return Err(self.error(&"UTF-8 text"));
            } else if line.len() > MAX_BYTES {
                return Err(unexpected(self.line, &WITHIN_LIMIT, &line));
            }
        }
        let line = String::from_utf8(line);
        self.old_token = line.as_deref().map_or_else(|error| error.as_bytes(), excerpt).to_vec();
        Ok(line.ok())
    }

    /// Waits for an unread byte, and tells whether one has come.
    #[inline(always)]
    fn has_more(&mut self) -> Result<bool, Error> {
        while self.unread().is_empty() && !self.is_exhausted {
            if self.old_token.is_empty() {
                self.old_token = self.token_text().map_or(self.token_bytes(), excerpt).to_vec();
            }
            self.refill()?;
        }
        Ok(!self.unread().is_empty())
    }

    /// Replaces a chunk that is all read with the next. The last token is gone with it.
    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        self.is_exhausted = chunks::fill(&mut self.next_chunk, &mut self.reader, self.line)?;
        let bytes = std::mem::take(&mut self.next_chunk);
        self.token = 0..0;
        // A BOM at the start is skipped, and so is the second half of a CRLF.
        self.position = match (self.bytes(), &bytes[..]) {
            ([], [0xef, 0xbb, 0xbf, ..]) => 3,
            ([.., b'\r'], [b'\n', ..]) => 1,
            _ => 0,
        };
        self.chunk = String::from_utf8(bytes).map_err(|error| error.into_bytes());
        Ok(())
    }
}
