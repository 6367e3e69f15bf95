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
const READ_BYTES: usize = 62 << 10;
/// Bounds the time and memory that an endless token can take.
const MAX_TOKEN_BYTES: usize = 64 << 20;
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

/// Reads tokens and lines from any reader, a chunk at a time.
pub struct Scanner<R> {
    reader: R,
    is_exhausted: bool,
    /// Whole tokens only. They are checked as UTF-8 all at once, and stay bytes if that fails.
    chunk: Result<String, Vec<u8>>,
    /// What has arrived after the chunk.
    tail: Vec<u8>,
    /// Where in the chunk the last token lies, and where the unread part starts.
    token: Range<usize>,
    position: usize,
    line: usize,
}

impl<R: Read> Scanner<R> {
    /// Reads nothing yet. The reader needs no buffering of its own.
    pub fn new(reader: R) -> Self {
        Scanner {
            reader,
            is_exhausted: false,
            chunk: Ok(String::new()),
            tail: Vec::new(),
            token: 0..0,
            position: 0,
            line: 1,
        }
    }

    /// Reads one token as an integer, a float, a `char`, a `String` or any other
    /// [`FromStr`] type. Fails where `str::parse` does, so overflow is an error.
    #[inline(always)]
    pub fn read<T: FromStr>(&mut self) -> Result<T, Error> {
        match self.take_token()?.map(str::parse) {
            Some(Ok(value)) => Ok(value),
            _ => Err(self.reject(fitting(std::any::type_name::<T>()))),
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

    /// Reads one token as bytes, which need not be UTF-8.
    pub fn read_bytes(&mut self) -> Result<&[u8], Error> {
        self.take_token()?;
        if self.token.is_empty() {
            return Err(self.reject("a word"));
        }
        Ok(self.token_bytes())
    }

    /// Fills `row` exactly as repeated `read_in(0..=max)` would, but much faster
    /// when the values are single digits on one line, one space apart.
    pub fn read_digits(&mut self, mut row: &mut [u8], max: u8) -> Result<(), Error> {
        while let Some((first, rest)) = row.split_first_mut() {
            *first = self.read_in(0..=max)?;
            let unread = self.unread();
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
            if count > 0 && highest <= max.min(9).into() && blank_length(&unread[2 * count..]) > 0 {
                self.position += 2 * count;
                self.token = self.position - 1..self.position;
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
        let mut is_mid_line = !self.token.is_empty() && self.token.end == self.position;
        self.token = 0..0;
        while self.has_more()? && is_mid_line && blank_length(self.unread()) > 0 {
            is_mid_line = break_length(self.unread()) == 0;
            self.skip_blank();
        }
        if self.unread().is_empty() {
            return Ok(None);
        }
        self.token = self.position..self.position;
        self.extend_token(LINE_BREAK)?;
        if self.unread().is_empty() {
            self.refill(LINE_BREAK)?;
            self.extend_token(LINE_BREAK)?;
        }
        let line = self.token_text().map(String::from).ok_or_else(|| self.reject("a line of text"));
        self.skip_blank();
        line.map(Some)
    }

    /// Skips blanks and blank lines, and tells whether the input has ended.
    #[inline(always)]
    pub fn at_end(&mut self) -> Result<bool, Error> {
        loop {
            match self.unread() {
                [b'!'..=b'~', ..] => return Ok(false),
                [b' ', ..] => self.position += 1,
                [] if self.is_exhausted => return Ok(true),
                [] => self.refill(BLANK)?,
                unread if blank_length(unread) == 0 => return Ok(false),
                _ => self.skip_blank(),
            }
        }
    }

    /// Fails if a token is left.
    pub fn expect_end(&mut self) -> Result<(), Error> {
        self.take_token()?;
        if !self.token.is_empty() {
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
        unexpected(self.line, &expected, self.token_bytes())
    }

    fn bytes(&self) -> &[u8] {
        match &self.chunk {
            Ok(text) => text.as_bytes(),
            Err(bytes) => bytes,
        }
    }

    fn unread(&self) -> &[u8] {
        &self.bytes()[self.position..]
    }

    fn token_bytes(&self) -> &[u8] {
        &self.bytes()[self.token.clone()]
    }

    #[inline(always)]
    fn token_text(&self) -> Option<&str> {
        match &self.chunk {
            Ok(text) => text.get(self.token.clone()),
            Err(_) => from_utf8(self.token_bytes()).ok(),
        }
    }

    /// Returns its text, unless the input has ended or the token is not UTF-8.
    #[inline(always)]
    fn take_token(&mut self) -> Result<Option<&str>, Error> {
        self.token = 0..0;
        let is_at_end = self.at_end()?;
        self.token.start = self.position;
        self.extend_token(BLANK)?;
        Ok(if is_at_end { None } else { self.token_text() })
    }

    /// Moves on to the next `end` in the chunk.
    #[inline(always)]
    fn extend_token(&mut self, end: Separator) -> Result<(), Error> {
        let unread = self.unread();
        let mut length = ascii_length(unread, end.lowest_other);
        let mut has_nul = false;
        while !has_nul && length < unread.len() && (end.length)(&unread[length..]) == 0 {
            has_nul = unread[length] == 0;
            length += 1;
        }
        self.position += length;
        self.token.end = self.position;
        if has_nul {
            return Err(self.reject("UTF-8 text"));
        }
        Ok(())
    }

    #[inline(always)]
    fn skip_blank(&mut self) {
        self.line += usize::from(matches!(self.unread(), [b'\r' | b'\n', ..]));
        self.position += blank_length(self.unread());
    }

    fn has_more(&mut self) -> Result<bool, Error> {
        while self.unread().is_empty() && !self.is_exhausted {
            self.refill(BLANK)?;
        }
        Ok(!self.unread().is_empty())
    }

    /// Replaces a chunk that is all read, but for the last token, with what arrives up to an `end`.
    #[cold]
    fn refill(&mut self, end: Separator) -> Result<(), Error> {
        let needless = match self.bytes().last() {
            None if self.line == 1 => "\u{feff}",
            Some(b'\r') => "\n",
            _ => "",
        };
        let cut = self.wait_for(end)?;
        let (fresh, rest) = self.tail.split_at(cut);
        let mut bytes = self.token_bytes().to_vec();
        bytes.extend_from_slice(fresh.strip_prefix(needless.as_bytes()).unwrap_or(fresh));
        self.chunk = String::from_utf8(bytes).map_err(|error| error.into_bytes());
        self.tail = rest.to_vec();
        self.token = 0..self.token.len();
        self.position = self.token.end;
        Ok(())
    }

    /// Reads until the tail holds an `end`, and returns its length through the last one.
    fn wait_for(&mut self, end: Separator) -> Result<usize, Error> {
        let mut searched = 0;
        loop {
            let tail = without_ctrl_z(&self.tail);
            searched += ascii_length(&tail[searched..], end.lowest_other);
            match (searched..tail.len()).rfind(|&at| (end.length)(&tail[at..]) > 0) {
                _ if self.is_exhausted => return Ok(tail.len()),
                Some(at) => return Ok(at + (end.length)(&tail[at..])),
                None if tail.len() > MAX_TOKEN_BYTES => {
                    return Err(unexpected(self.line, &"at most 64 MiB in one piece", tail));
                }
                // A blank of three bytes may have arrived in part.
                None => searched = tail.len().saturating_sub(2),
            }
            let mut buffer = [0; READ_BYTES];
            match self.reader.read(&mut buffer) {
                Ok(0) => self.is_exhausted = true,
                Ok(count) => self.tail.extend_from_slice(&buffer[..count]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    return Err(Error::new(self.line, format!("cannot read the input: {error}")))
                }
            }
        }
    }
}

/// What ends a token or a line.
struct Separator {
    /// How long the one at the start of the bytes is, or 0.
    length: fn(&[u8]) -> usize,
    /// No ASCII byte from here up starts one.
    lowest_other: u8,
}

const BLANK: Separator = Separator { length: blank_length, lowest_other: b'!' };
const LINE_BREAK: Separator = Separator { length: break_length, lowest_other: b' ' };

fn break_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r' | b'\n', ..] => blank_length(bytes),
        _ => 0,
    }
}

#[inline(always)]
fn blank_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b' ' | b'\t'..=b'\r', ..] => 1,
        // The no-break spaces U+00A0, U+2007 and U+202F.
        [0xc2, 0xa0, ..] => 2,
        [0xe2, 0x80, 0x87 | 0xaf, ..] => 3,
        _ => 0,
    }
}

/// How many bytes at the start are ASCII and `lowest` or above. It looks at eight at a
/// time, and so stops short of the last few.
fn ascii_length(bytes: &[u8], lowest: u8) -> usize {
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

/// Leaves off a Ctrl-Z that has at most a line break after it, and so may be the last.
fn without_ctrl_z(bytes: &[u8]) -> &[u8] {
    match bytes {
        [rest @ .., CTRL_Z] => rest,
        [rest @ .., CTRL_Z, b' ' | b'\t'..=b'\r'] => rest,
        [rest @ .., CTRL_Z, b' ' | b'\t'..=b'\r', b' ' | b'\t'..=b'\r'] => rest,
        _ => bytes,
    }
}

fn fitting(type_path: &str) -> String {
    format!("a value that fits {}", type_path.rsplit(':').next().unwrap_or_default())
}

fn unexpected(line: usize, expected: &dyn Display, token: &[u8]) -> Error {
    let found = match (token, from_utf8(token)) {
        ([], _) => "the end of input".into(),
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..], _) => "UTF-16 text".into(),
        ([.., 0], _) => "a NUL byte (UTF-16 or binary data)".into(),
        (_, Err(_)) => "binary data or text that is not UTF-8".into(),
        (_, Ok(text)) => match format!("{text:.SHOWN_CHARS$}") {
            start if start.len() < text.len() => format!("{start:?}..."),
            whole => format!("{whole:?}"),
        },
    };
    Error::new(line, format!("expected {expected}, found {found}"))
}

/// Whether only blanks are left on standard input. It consumes them, as [`input!`] would.
pub fn is_stdin_empty() -> bool {
    declared::with_stdin(Scanner::at_end).unwrap_or_else(|error| declared::exit(error))
}

/// [`Scanner::read_line`] on the standard input that [`input!`] reads.
pub fn read_stdin_line() -> Option<String> {
    declared::with_stdin(Scanner::read_line).unwrap_or_else(|error| declared::exit(error))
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
        #[inline(always)]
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

    #[inline(always)]
    pub fn value<T: Readable<V>, V>(scanner: &mut Scanner<impl Read>, name: &str) -> V {
        T::read_from(scanner).unwrap_or_else(|error| exit(error.within(name)))
    }

    pub fn exit(error: Error) -> ! {
        eprintln!("error: {error}");
        std::process::exit(1)
    }
}
