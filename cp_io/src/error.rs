//! What is wrong with the input, in words.

use std::fmt::{self, Display};

const SHOWN_CHARS: usize = 24;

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

/// `token` is what stood in the place of the expected value.
pub fn unexpected(line: usize, expected: &dyn Display, token: &[u8]) -> Error {
    let found = match (token, std::str::from_utf8(token)) {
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

pub fn fitting(type_path: &str) -> String {
    format!("a value that fits {}", type_path.rsplit(':').next().unwrap_or_default())
}

/// The start of a token, long enough for `unexpected` to say the same of it as of the whole.
pub fn excerpt(token: &str) -> &[u8] {
    // A character has at most four bytes.
    match (4 * SHOWN_CHARS + 1..token.len()).find(|&end| token.is_char_boundary(end)) {
        Some(end) if !token.ends_with('\0') => &token.as_bytes()[..end],
        _ => token.as_bytes(),
    }
}
