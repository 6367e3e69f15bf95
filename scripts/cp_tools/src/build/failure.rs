//! Why a build gave no program.

use std::fmt::{self, Display};

pub enum Failure {
    /// `errors` are the compiler's own words, and the first of them lies in `file`.
    Compiler { file: String, errors: String, suspect: Suspect },
    /// The program cannot be one file, though cargo might build it.
    NotOneFile(String),
    /// A compiler could not be run, or the like.
    Other(String),
}

/// What the compiler's errors point to.
#[derive(Clone, Copy, PartialEq)]
pub enum Suspect {
    /// The user's source, which cargo would refuse too.
    Source,
    /// A library, or the way in which it was inlined.
    Library,
    /// A crate that was left out of the bundle.
    MissingCrate,
}

impl Failure {
    /// The cause in one line, if cargo might succeed where the bundle has failed.
    pub fn reason_to_try_cargo(&self) -> Option<String> {
        match self {
            Failure::Compiler { suspect: Suspect::Source, .. } | Failure::Other(_) => None,
            Failure::Compiler { file, errors, .. } => {
                let headline = Vec::from_iter(errors.lines().take(2).map(str::trim)).join(" ");
                Some(format!("{file} does not compile in the bundle: {headline}"))
            }
            Failure::NotOneFile(cause) => Some(cause.clone()),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Compiler { file, errors, .. } => {
                write!(formatter, "{file} does not compile:\n{}", errors.trim_end())
            }
            Failure::NotOneFile(cause) | Failure::Other(cause) => formatter.write_str(cause),
        }
    }
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Failure::Other(cause)
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> Self {
        failure.to_string()
    }
}
