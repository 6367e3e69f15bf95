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
//! Tokens are separated by blanks, which are the bytes up to the space and no-break spaces.
//! A leading BOM and a final Ctrl-Z are skipped. Reading takes time linear in the input, and
//! waits for nothing past the ASCII blank that ends its last token.
//!
//! # Errors
//! Besides the failures each method names, a read fails on an I/O error, on input that is not
//! UTF-8 or has a NUL, and on a token or line of more than 64 MiB. Do not read on after those.

mod chunks;
#[doc(hidden)]
pub mod declared;
mod error;
pub mod marker;
mod scanner;

pub use error::Error;
pub use scanner::Scanner;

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
    (@let $from:tt []) => {};
    (@let $from:tt [] mut $($rest:tt)+) => { $crate::input!(@let $from [mut] $($rest)+); };
    (@let $from:tt [$($mut:tt)?] $name:tt : $kind:tt $(, $($rest:tt)*)?) => {
        let $($mut)? $name = $crate::input!(@read $from $name $kind);
        $crate::input!(@let $from [] $($($rest)*)?);
    };
    (@let $from:tt $mut:tt $name:tt : $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@let $from $mut $name : $kind, $($($rest)*)?);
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
        $crate::input!(@let [scanner] [] $($rest)*);
    };
    ($($rest:tt)*) => { $crate::input!(@let [] [] $($rest)*); };
}

/// Whether only blanks are left on standard input. It consumes them, as [`input!`] would.
pub fn is_stdin_empty() -> bool {
    declared::with_stdin(Scanner::at_end).unwrap_or_else(|error| declared::exit(error))
}

/// [`Scanner::read_line`] on the standard input that [`input!`] reads.
pub fn read_stdin_line() -> Option<String> {
    declared::with_stdin(Scanner::read_line).unwrap_or_else(|error| declared::exit(error))
}
