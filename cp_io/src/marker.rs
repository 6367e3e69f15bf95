//! Types for [`input!`](crate::input!) that say how to read something else.

use super::{declared::Readable, Error, Scanner};
use std::io::Read;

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
