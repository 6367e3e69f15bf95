//! The syntax of `input!`. The functions that it calls are in `declared`.

/// Declares variables and reads them, from standard input or `from` a [`Scanner`](crate::Scanner).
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
