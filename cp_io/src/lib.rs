//! A strict, streaming scanner for contest input.
//!
//! ```no_run
//! use cp_io::{input, marker::{Bytes, Usize1}};
//! input! { n: usize, m: usize, edges: [(Usize1, Usize1); m], grid: [Bytes; n] }
//! ```
//!
//! [`input!`] ends the program on bad input. A [`Scanner`] returns the error instead:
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
use std::ops::{Range, RangeInclusive};
use std::str::{from_utf8, FromStr};

/// Not whole pages: some processors copy very slowly between buffers that far apart.
const BUFFER_BYTES: usize = 62 << 10;
/// Bounds the time and memory that an endless token can take.
const MAX_TOKEN_BYTES: usize = 1 << 26;
/// Room for a CRLF, a token of 32 bytes and a blank. Longer tokens take the slow path.
const WINDOW_BYTES: usize = 2 + 32 + 1;
const SHOWN_CHARS: usize = 24;
const CTRL_Z: u8 = 0x1a;
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// What is wrong with the input, and where. Displays as one short line.
#[derive(Debug)]
pub struct Error {
    place: String,
    cause: String,
}

impl Error {
    /// An error about a line of the input, counted from 1.
    pub fn new(line: usize, cause: impl Display) -> Self {
        Error { place: format!("line {line}"), cause: cause.to_string() }
    }

    /// Names the part of the input that was being read, such as `"row 3"`.
    pub fn within(self, part: impl Display) -> Self {
        Error { place: format!("{} ({part})", self.place), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}

impl std::error::Error for Error {}

/// A window on the reader's bytes, which remembers the last token.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    /// A copy of the bytes if they are all ASCII, so that no token needs a check of its own.
    text: String,
    /// The unread bytes are `bytes[start..end]`.
    start: usize,
    end: usize,
    exhausted: bool,
    /// Where the last token lies. If that is nowhere, it is in `copied_token`.
    token: Range<usize>,
    copied_token: Vec<u8>,
}

impl Buffer {
    fn unread(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    /// Empty if the input ended instead.
    fn last_token(&self) -> &[u8] {
        match &self.bytes[self.token.clone()] {
            [] => &self.copied_token,
            token => token,
        }
    }

    fn forget_token(&mut self) {
        self.token = 0..0;
        self.copied_token.clear();
    }

    fn refill(&mut self, reader: &mut impl Read) -> Result<(), String> {
        if !self.token.is_empty() {
            self.copied_token = self.bytes[std::mem::take(&mut self.token)].to_vec();
        }
        self.bytes.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        self.text.clear();
        match reader.read(&mut self.bytes[self.end..]) {
            Ok(0) => self.exhausted = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(format!("cannot read the input: {error}")),
        }
        self.text.extend(from_utf8(&self.bytes[..self.end]).ok().filter(|text| text.is_ascii()));
        Ok(())
    }
}

/// Reads tokens and lines from any reader through a fixed buffer.
pub struct Scanner<R> {
    reader: R,
    buffer: Buffer,
    line: usize,
    /// Whether the current line has given a token.
    mid_line: bool,
    /// Whether the last byte was a CR, whose LF is not another line break.
    after_cr: bool,
}

impl<R: Read> Scanner<R> {
    /// Reads nothing yet. The reader needs no buffering of its own.
    pub fn new(reader: R) -> Self {
        let buffer = Buffer { bytes: vec![0; BUFFER_BYTES], ..Buffer::default() };
        Scanner { reader, buffer, line: 1, mid_line: false, after_cr: false }
    }

    /// Reads one token as an integer, a float, a `char`, a `String` or any other
    /// [`FromStr`] type. Fails where `str::parse` does, so overflow is an error.
    #[inline(always)]
    pub fn read<T: FromStr>(&mut self) -> Result<T, Error> {
        let name = || std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        self.read_value()?.ok_or_else(|| self.reject(format!("a value that fits {}", name())))
    }

    /// Reads one token and fails unless its value lies in `range`.
    pub fn read_in<T>(&mut self, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: FromStr + PartialOrd + Display,
    {
        match self.read_value()? {
            Some(value) if range.contains(&value) => Ok(value),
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
        if self.take_plain_token().is_none() && !self.take_any_token()? {
            return Err(self.reject("a word"));
        }
        Ok(self.buffer.last_token())
    }

    /// Fills `row` exactly as repeated `read_in(0..=max)` would, but much faster
    /// when the values are single digits on one line, one space apart.
    pub fn read_digits(&mut self, mut row: &mut [u8], max: u8) -> Result<(), Error> {
        while let Some((first, rest)) = row.split_first_mut() {
            *first = self.read_in(0..=max)?;
            let unread = self.buffer.unread();
            let count = rest.len().min(unread.len().saturating_sub(1) / 2);
            let (run, later) = rest.split_at_mut(count);
            // No early exit, so that the loop is vectorised.
            let mut highest = 0;
            for (digit, pair) in run.iter_mut().zip(unread.chunks_exact(2)) {
                // A space and a digit differ from " 0" by the digit's value, any other pair by more.
                let pair = u16::from_le_bytes([pair[0], pair[1]]);
                let value = (pair ^ u16::from_le_bytes(*b" 0")).swap_bytes();
                highest = highest.max(value);
                *digit = value as u8;
            }
            if count > 0 && highest <= max.min(9).into() && is_blank(unread[2 * count]) {
                self.buffer.start += 2 * count;
                self.buffer.token = self.buffer.start - 1..self.buffer.start;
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
        self.buffer.forget_token();
        while self.mid_line && self.skip_blank()? {}
        if self.after_cr && self.peek(0)? == Some(b'\n') {
            (self.buffer.start, self.after_cr) = (self.buffer.start + 1, false);
        }
        if self.is_drained()? {
            return Ok(None);
        }
        while !matches!(self.peek(0)?, Some(b'\r' | b'\n')) && !self.is_drained()? {
            self.copy_to_token(length_from(b' ', self.buffer.unread()).max(1))?;
        }
        // A long line is handed over, and only its start is kept for an error to show.
        let copy = &mut self.buffer.copied_token;
        let is_long = copy.len() > BUFFER_BYTES;
        let line = String::from_utf8(if is_long { std::mem::take(copy) } else { copy.clone() });
        match &line {
            Ok(line) if is_long => *copy = format!("{:.*}", 2 * SHOWN_CHARS, line).into(),
            Err(invalid) => *copy = invalid.as_bytes().into(),
            Ok(_) => {}
        }
        let line = line.map_err(|_| self.reject("a line of text"));
        self.skip_blank()?;
        line.map(Some)
    }

    /// Skips blanks and blank lines, and tells whether the input has ended.
    pub fn at_end(&mut self) -> Result<bool, Error> {
        self.skip_bom()?;
        while self.skip_blank()? {}
        self.is_drained()
    }

    /// Fails if a token is left.
    pub fn expect_end(&mut self) -> Result<(), Error> {
        if self.take_any_token()? {
            return Err(self.reject("the end of input"));
        }
        Ok(())
    }

    /// The current line, from 1. After a token is read, that is the token's line.
    pub fn line_number(&self) -> usize {
        self.line
    }

    /// An error saying that the last token is not what the caller `expected`.
    pub fn reject(&self, expected: impl Display) -> Error {
        let found = describe(self.buffer.last_token());
        Error::new(self.line, format!("expected {expected}, found {found}"))
    }

    #[inline(always)]
    fn read_value<T: FromStr>(&mut self) -> Result<Option<T>, Error> {
        if let Some(token) = self.take_plain_token() {
            return Ok(token.parse().ok());
        }
        let token = self.take_any_token()?.then(|| self.buffer.last_token());
        Ok(token.and_then(|token| from_utf8(token).ok()?.parse().ok()))
    }

    /// The usual case: one blank, a short ASCII token and a blank, all within the buffer.
    #[inline(always)]
    fn take_plain_token(&mut self) -> Option<&str> {
        let Buffer { text, start, token, .. } = &mut self.buffer;
        // With a window of a fixed size, the compiler drops the checks of bounds.
        let window = text.as_bytes().get(*start..*start + WINDOW_BYTES)?;
        let (gap, line_breaks) = match window {
            [b' ', ..] => (1, 0),
            [b'\n', ..] if !self.after_cr => (1, 1),
            [b'\r', b'\n', ..] => (2, 1),
            _ => (0, 0),
        };
        let length = length_from(b'!', &window[gap..][..WINDOW_BYTES - 3]);
        if length == 0 || !is_blank(window[gap + length]) {
            return None;
        }
        *token = *start + gap..*start + gap + length;
        (*start, self.line) = (token.end, self.line + line_breaks);
        (self.mid_line, self.after_cr) = (true, false);
        text.get(token.clone())
    }

    /// Copes with everything, a byte at a time. False at the end of input.
    #[cold]
    fn take_any_token(&mut self) -> Result<bool, Error> {
        self.buffer.forget_token();
        if self.at_end()? {
            return Ok(false);
        }
        loop {
            let rest = &self.buffer.unread()[1..];
            self.copy_to_token(1 + rest.iter().take_while(|b| b.is_ascii_graphic()).count())?;
            if self.blank_length()? > 0 || self.is_drained()? {
                return Ok(true);
            }
        }
    }

    /// Only the first of the bytes may be a NUL.
    fn copy_to_token(&mut self, count: usize) -> Result<(), Error> {
        let bytes = &self.buffer.bytes[self.buffer.start..][..count];
        self.buffer.start += count;
        (self.mid_line, self.after_cr) = (true, false);
        if self.buffer.copied_token.len() + count > MAX_TOKEN_BYTES {
            return Err(self.reject("at most 64 MiB in one piece"));
        }
        self.buffer.copied_token.extend_from_slice(bytes);
        if bytes[0] == 0 {
            return Err(self.reject("UTF-8 text"));
        }
        Ok(())
    }

    fn skip_bom(&mut self) -> Result<(), Error> {
        if self.line == 1 && !self.mid_line {
            self.buffer.start += self.match_length("\u{feff}")?;
        }
        Ok(())
    }

    fn skip_blank(&mut self) -> Result<bool, Error> {
        let length = self.blank_length()?;
        if length > 0 {
            let byte = self.buffer.bytes[self.buffer.start];
            if byte == b'\r' || byte == b'\n' && !self.after_cr {
                (self.line, self.mid_line) = (self.line + 1, false);
            }
            self.after_cr = byte == b'\r';
            self.buffer.start += length;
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
        while self.buffer.start + offset >= self.buffer.end && !self.buffer.exhausted {
            self.buffer.refill(&mut self.reader).map_err(|cause| Error::new(self.line, cause))?;
        }
        Ok(self.buffer.bytes[..self.buffer.end].get(self.buffer.start + offset).copied())
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// How many bytes at the start are `lowest` or above. It looks at eight at a time, and so
/// stops short of a shorter tail.
fn length_from(lowest: u8, bytes: &[u8]) -> usize {
    for (index, chunk) in bytes.chunks_exact(8).enumerate() {
        let eight = u64::from_le_bytes(std::array::from_fn(|i| chunk[i]));
        // Subtracting from a smaller byte borrows, which sets a top bit that was clear.
        let below = eight.wrapping_sub(EACH_BYTE * u64::from(lowest)) & !eight & (EACH_BYTE << 7);
        if below != 0 {
            // The first byte is the lowest, and a borrow disturbs only later ones.
            return 8 * index + below.trailing_zeros() as usize / 8;
        }
    }
    bytes.len() / 8 * 8
}

fn describe(token: &[u8]) -> String {
    match (token, from_utf8(token)) {
        ([], _) => "the end of input".into(),
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) => "UTF-16 text".into(),
        ([.., 0], _) => "a NUL byte (UTF-16 or binary data)".into(),
        (_, Err(_)) => "binary data or text that is not UTF-8".into(),
        (_, Ok(text)) if text.chars().count() <= SHOWN_CHARS => format!("{text:?}"),
        (_, Ok(text)) => format!("{:?}...", text.chars().take(SHOWN_CHARS).collect::<String>()),
    }
}

/// Declares variables and reads them, from standard input or `from` a [`Scanner`].
///
/// ```
/// use cp_io::{input, marker::Chars};
/// let mut scanner = cp_io::Scanner::new("2 7 ab 8 c 1 5".as_bytes());
/// input! { from &mut scanner, n: usize, pairs: [(u8, Chars); n], mut counted: [i32] }
/// counted.push(6);
/// assert_eq!((pairs, counted), (vec![(7, vec!['a', 'b']), (8, vec!['c'])], vec![5, 6]));
/// ```
///
/// On bad input it prints one line with the variable's name, and exits with status 1.
#[macro_export]
macro_rules! input {
    // `$from` is `[scanner]`, or `[]` for standard input. A type of several tokens is
    // matched as `ty` and passed on, which makes it one token.
    (@let $from:tt) => {};
    (@let $from:tt mut $($rest:tt)+) => { $crate::input!(@bind $from [mut] $($rest)+); };
    (@let $from:tt $($rest:tt)+) => { $crate::input!(@bind $from [] $($rest)+); };
    (@bind $from:tt [$($mut:tt)?] $name:tt : $kind:tt $(, $($rest:tt)*)?) => {
        let $($mut)? $name = $crate::input!(@read $from $name $kind);
        $crate::input!(@let $from $($($rest)*)?);
    };
    (@bind $from:tt $mut:tt $name:tt : $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@bind $from $mut $name : $kind, $($($rest)*)?);
    };

    // Standard input is locked once for a flat array, but never while a length is worked
    // out, as that may read input too.
    (@read [] $name:tt [$($plain:ident)? $(($($part:ident),*))?; $length:expr]) => {{
        let length = $length;
        $crate::declared::with_stdin(|scanner| {
            $crate::input!(@read [scanner] $name [$($plain)? $(($($part),*))?; length])
        })
    }};
    (@read $from:tt $name:tt [$kind:tt; $length:expr]) => {
        // Unlike `map`, this reserves no memory for a length that may be wrong.
        (0..$length).map_while(|_| Some($crate::input!(@read $from $name $kind))).collect::<Vec<_>>()
    };
    (@read $from:tt $name:tt [$kind:tt]) => {
        $crate::input!(@read $from $name [$kind; $crate::input!(@read $from $name usize)])
    };
    (@read $from:tt $name:tt [$kind:ty $(; $length:expr)?]) => {
        $crate::input!(@read $from $name [$kind $(; $length)?])
    };
    (@read $from:tt $name:tt ($($parts:tt)*)) => { $crate::input!(@tuple $from $name [] $($parts)*) };
    (@read [] $name:tt $kind:ty) => {
        $crate::declared::with_stdin(|scanner| $crate::input!(@read [scanner] $name $kind))
    };
    (@read [$scanner:ident] $name:tt $kind:ty) => {
        $crate::declared::value::<$kind, _>($scanner, ::std::stringify!($name))
    };

    (@tuple $from:tt $name:tt [$($done:tt)*]) => { ($($crate::input!(@read $from $name $done)),*) };
    (@tuple $from:tt $name:tt [$($done:tt)*] $kind:tt $(, $($rest:tt)*)?) => {
        $crate::input!(@tuple $from $name [$($done)* $kind] $($($rest)*)?)
    };
    (@tuple $from:tt $name:tt [$($done:tt)*] $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@tuple $from $name [$($done)* $kind] $($($rest)*)?)
    };

    (@$($rest:tt)*) => { ::std::compile_error!("expected `name: Type`, separated by commas"); };
    (from $scanner:expr, $($rest:tt)*) => {
        let scanner: &mut $crate::Scanner<_> = $scanner;
        $crate::input!(@let [scanner] $($rest)*);
    };
    ($($rest:tt)*) => { $crate::input!(@let [] $($rest)*); };
}

/// Types for [`input!`] that say how to read something else.
pub mod marker {
    use super::{declared::Readable, Error, Read, Scanner};

    /// A word as a `Vec<u8>`.
    pub enum Bytes {}

    impl Readable<Vec<u8>> for Bytes {
        fn read_from(scanner: &mut Scanner<impl Read>) -> Result<Vec<u8>, Error> {
            Ok(scanner.read_bytes()?.to_vec())
        }
    }

    /// A word as a `Vec<char>`.
    pub enum Chars {}

    impl Readable<Vec<char>> for Chars {
        fn read_from(scanner: &mut Scanner<impl Read>) -> Result<Vec<char>, Error> {
            Ok(scanner.read::<String>()?.chars().collect())
        }
    }

    /// A `usize` that counts from 1, as one that counts from 0.
    pub enum Usize1 {}

    impl Readable<usize> for Usize1 {
        fn read_from(scanner: &mut Scanner<impl Read>) -> Result<usize, Error> {
            Ok(scanner.read_in(1..=usize::MAX)? - 1)
        }
    }

    /// An `isize`, less 1.
    pub enum Isize1 {}

    impl Readable<isize> for Isize1 {
        fn read_from(scanner: &mut Scanner<impl Read>) -> Result<isize, Error> {
            Ok(scanner.read_in(isize::MIN + 1..=isize::MAX)? - 1)
        }
    }
}

/// What [`input!`] expands to. Not for other use.
#[doc(hidden)]
pub mod declared {
    use super::{Error, FromStr, Read, Scanner};
    use std::{io, sync::Mutex};

    /// A type as it is written in a declaration, which gives a `Value`.
    pub trait Readable<Value> {
        fn read_from(scanner: &mut Scanner<impl Read>) -> Result<Value, Error>;
    }

    impl<T: FromStr> Readable<T> for T {
        fn read_from(scanner: &mut Scanner<impl Read>) -> Result<T, Error> {
            scanner.read()
        }
    }

    /// All threads share the scanner, as it may hold input that none has asked for yet.
    pub fn with_stdin<T>(read: impl FnOnce(&mut Scanner<io::Stdin>) -> T) -> T {
        static SCANNER: Mutex<Option<Scanner<io::Stdin>>> = Mutex::new(None);
        let mut scanner = SCANNER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        read(scanner.get_or_insert_with(|| Scanner::new(io::stdin())))
    }

    pub fn value<T: Readable<V>, V>(scanner: &mut Scanner<impl Read>, name: &str) -> V {
        T::read_from(scanner).unwrap_or_else(|error| {
            eprintln!("error: {}", error.within(name));
            std::process::exit(1)
        })
    }
}
