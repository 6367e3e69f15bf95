//! What is wrong with the input, in words.

use std::fmt::{self, Display};

/// What is wrong with the input, and where. Displays as one short line.
#[derive(Debug)]
pub struct Error {
    place: String,
    cause: String,
}

impl Error {
    /// An error about a line of the input, counted from 1.
    pub fn new(line: usize, cause: impl Display) -> Self {
        Error { place: format!("line {line}"), cause: format!("{cause}") }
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
