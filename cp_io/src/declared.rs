//! What `input!` expands to. Not for other use.

use super::{Error, Scanner};
use std::io::{self, Read};
use std::{panic, process, str::FromStr, sync::Mutex, thread};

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
/// Inlined, a read would enlarge every stack frame of a recursive caller.
#[inline(never)]
pub fn with_stdin<T>(read: impl FnOnce(&mut Scanner<io::Stdin>) -> T) -> T {
    static SCANNER: Mutex<Option<Scanner<io::Stdin>>> = Mutex::new(None);
    let mut scanner = SCANNER.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    read(scanner.get_or_insert_with(|| Scanner::new(io::stdin())))
}

pub fn value<T: Readable<V>, V>(scanner: &mut Scanner<impl Read>, name: &str) -> V {
    T::read_from(scanner).unwrap_or_else(|error| exit(error.within(name)))
}

/// The main thread unwinds first, so that a `BufWriter` writes out what it holds. If another
/// thread did that, the rest of the program could wait for it forever.
pub fn exit(error: Error) -> ! {
    eprintln!("error: {error}");
    let can_unwind = cfg!(panic = "unwind") && !thread::panicking();
    if can_unwind && thread::current().name() == Some("main") {
        panic::resume_unwind(Box::new(ExitOnDrop));
    }
    process::exit(1)
}

/// Rust drops this once `main` has unwound, and would otherwise exit with status 101.
struct ExitOnDrop;

impl Drop for ExitOnDrop {
    fn drop(&mut self) {
        process::exit(1)
    }
}
