//! The scanner against the standard library, on seeded random bytes in random chunks.

use cp_io::Scanner;
use cp_tools::Rng;
use std::fmt::Debug;
use std::io::{self, ErrorKind, Read};
use std::str::{from_utf8, FromStr};

const ROUNDS: u64 = 4000;
const BLANKS: [&str; 10] =
    [" ", "\t", "\n", "\r", "\r\n", "\x0b", "\x0c", "\u{a0}", "\u{202f}", "\u{2007}"];

struct Chunks<'a> {
    rest: &'a [u8],
    rng: Rng,
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.rng.pick(&[0, 1, 2, 3, 7, 50, 1000]).min(buffer.len()) {
            0 => Err(ErrorKind::Interrupted.into()),
            size => self.rest.read(&mut buffer[..size]),
        }
    }
}

fn chunked(bytes: &[u8], seed: u64) -> Scanner<Chunks<'_>> {
    Scanner::new(Chunks { rest: bytes, rng: Rng::new(seed) })
}

fn random_input(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    for _ in 0..rng.range(0..=30) {
        let near_a_limit = (1_u128 << rng.pick(&[7, 8, 15, 16, 31, 32, 63, 64, 127])) - 1;
        match rng.weighted(&[6, 3, 3, 1]) {
            0 => bytes.extend(rng.pick(&BLANKS).bytes()),
            1 => bytes.extend((near_a_limit + rng.range(0..=2) as u128).to_string().bytes()),
            2 => bytes.extend(
                rng.pick(&["-", "+", ".", "e", "0", "9", "inf", "é", "\u{feff}", "\x1a"]).bytes(),
            ),
            _ => bytes.push(rng.range(0..=255) as u8),
        }
    }
    bytes
}

/// Each token and its line, found by replacing and splitting the whole input.
fn split(input: &[u8]) -> Vec<(Vec<u8>, usize)> {
    let latin1 = |bytes: &[u8]| bytes.iter().map(|&byte| char::from(byte)).collect::<String>();
    let mut text = latin1(input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input));
    if let Some((start, end)) = text.rsplit_once('\x1a') {
        if end.len() <= 2 && end.chars().all(|c| c.is_ascii() && c.is_whitespace()) {
            text = start.to_string();
        }
    }
    text = text.replace("\r\n", "\n").replace('\r', "\n");
    for blank in BLANKS.iter().filter(|&&blank| blank != "\n") {
        text = text.replace(&latin1(blank.as_bytes()), " ");
    }
    let mut tokens = Vec::new();
    for (line, number) in text.split('\n').zip(1..) {
        let words = line.split(' ').filter(|word| !word.is_empty());
        tokens.extend(words.map(|word| (word.chars().map(|c| c as u8).collect(), number)));
    }
    tokens
}

fn agrees_with_std<T: FromStr + Debug>() {
    'inputs: for seed in 0..ROUNDS {
        let input = random_input(&mut Rng::new(seed));
        let context = format!("seed {seed}: {}", input.escape_ascii());
        let mut scanner = chunked(&input, seed);
        for (token, line) in split(&input) {
            let actual = scanner.read::<T>().ok();
            if token.contains(&0) {
                assert!(actual.is_none(), "{context}");
                continue 'inputs;
            }
            let expected = from_utf8(&token).ok().and_then(|text| text.parse::<T>().ok());
            assert_eq!(format!("{actual:?}"), format!("{expected:?}"), "{context}");
            assert_eq!(scanner.line_number(), line, "{context}");
        }
        assert!(scanner.at_end().unwrap(), "{context}");
    }
}

#[test]
fn values_agree_with_std() {
    macro_rules! check {
        ($($kind:ty)*) => { $(agrees_with_std::<$kind>();)* };
    }
    check!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 char String);
}

#[test]
fn the_bulk_path_agrees_with_single_reads() {
    for seed in 0..10 * ROUNDS {
        let mut rng = Rng::new(seed);
        let (count, max) = (rng.range(1..=80), rng.pick(&[4, 9, 99]));
        let mut input: Vec<u8> = (0..count).flat_map(|_| [rng.pick(b"01234"), b' ']).collect();
        for _ in 0..rng.range(0..=2) {
            let any = rng.range(0..=255) as u8;
            input[rng.range(0..=2 * count - 1)] = rng.pick(&[any, b'1', b'5', b':', b' ', b'\n']);
        }
        let (mut bulk, mut single) = (chunked(&input, seed), Scanner::new(&input[..]));
        let mut row = vec![0; rng.range(0..=count)];
        let expected: Result<Vec<u8>, _> = row.iter().map(|_| single.read_in(0..=max)).collect();
        let actual = bulk.read_digits(&mut row, max).map(|()| row);
        assert_eq!(
            format!("{:?}", (actual, bulk.reject("x"), bulk.read_bytes())),
            format!("{:?}", (expected, single.reject("x"), single.read_bytes())),
            "seed {seed}: {}",
            input.escape_ascii()
        );
    }
}
