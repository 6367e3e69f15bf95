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
//! consumes, and waits for nothing past the ASCII blank that ends its last token.
//!
//! # Errors
//! Besides the failures each method names, a read fails on an I/O error, on a NUL
//! byte, and on a token or line of more than 64 MiB.

mod blanks;
mod chunks;
mod cursor;
#[doc(hidden)]
pub mod declared;
mod error;
mod input;
pub mod marker;
mod scanner;

pub use error::Error;
pub use scanner::Scanner;

/// Whether only blanks are left on standard input. It consumes them, as [`input!`] would.
pub fn is_stdin_empty() -> bool {
    declared::with_stdin(Scanner::at_end).unwrap_or_else(|error| declared::exit(error))
}

/// [`Scanner::read_line`] on the standard input that [`input!`] reads.
pub fn read_stdin_line() -> Option<String> {
    declared::with_stdin(Scanner::read_line).unwrap_or_else(|error| declared::exit(error))
}
