//! The scanner against the standard library, on seeded random input in random chunks.

use cp_io::Scanner;
use cp_tools::Rng;
use std::fmt::Debug;
use std::io::{self, ErrorKind, Read};
use std::str::FromStr;

const ROUNDS: u64 = 4000;
const BLANKS: [&str; 8] = [" ", "\t", "\n", "\r", "\r\n", "\x0b", "\x01", "\x1a"];
const ODD_SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2007}', '\u{feff}'];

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

fn random_input(rng: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..rng.range(0..=30) {
        let near_a_limit = (1_u128 << rng.pick(&[7, 8, 15, 16, 31, 32, 63, 64, 127])) - 1;
        match rng.weighted(&[5, 1, 3, 3, 1]) {
            0 => text += rng.pick(&BLANKS),
            1 => text.push(rng.pick(&ODD_SPACES)),
            2 => text += &(near_a_limit + rng.range(0..=2) as u128).to_string(),
            3 => text += rng.pick(&["-", "+", ".", "e", "0", "9", "inf", "é", "\u{2003}"]),
            _ => text.push(char::from(rng.range(1..=255) as u8)),
        }
    }
    text
}

/// The lines, found by replacing and splitting the whole input.
fn lines_of(input: &str) -> Vec<String> {
    let text = input.strip_prefix('\u{feff}').unwrap_or(input).replace(ODD_SPACES, " ");
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text.strip_suffix("\x1a\n").or(text.strip_suffix('\x1a')).unwrap_or(&text);
    text.lines().map(String::from).collect()
}

/// Each token and its line.
fn split(input: &str) -> Vec<(String, usize)> {
    let mut tokens = Vec::new();
    for (line, number) in lines_of(input).iter().zip(1..) {
        let words = line.split(|letter| letter <= ' ').filter(|word| !word.is_empty());
        tokens.extend(words.map(|word| (word.into(), number)));
    }
    tokens
}

fn any_input(seed: u64) -> String {
    let generate = if seed % 2 == 0 { everyday_input } else { random_input };
    generate(&mut Rng::new(seed))
}

fn agrees_with_std<T: FromStr + Debug>() {
    for seed in 0..ROUNDS {
        let input = any_input(seed);
        let context = format!("seed {seed}: {input:?}");
        let mut scanner = chunked(input.as_bytes(), seed);
        for (token, line) in split(&input) {
            let (actual, expected) = (scanner.read::<T>().ok(), token.parse::<T>().ok());
            assert_eq!(format!("{actual:?}"), format!("{expected:?}"), "{context}");
            assert_eq!(scanner.line_number(), line, "{context}");
        }
        assert!(scanner.at_end().unwrap(), "{context}");
    }
}

#[test]
fn a_byte_that_is_not_text_is_reported_and_nothing_is_misread() {
    for seed in 0..ROUNDS {
        let (before, after) = (any_input(seed) + "x", any_input(seed + 1));
        let bad = Rng::new(seed).pick(&[0, 0x80, 0xc0, 0xff]);
        let input = [before.as_bytes(), &[bad], after.as_bytes()].concat();
        let (mut scanner, mut tokens) = (chunked(&input, seed), split(&before));
        let (_, last_line) = tokens.pop().unwrap();
        let mut tokens = tokens.into_iter().map(|(token, _)| token);
        let error = loop {
            match scanner.read::<String>() {
                Ok(token) => assert_eq!(Some(token), tokens.next(), "seed {seed}"),
                Err(error) => break error.to_string(),
            }
        };
        assert!(error.starts_with(&format!("line {last_line}: expected UTF-8")), "{seed}: {error}");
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
            let any = rng.range(1..=127) as u8;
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

/// Mostly numbers, of lengths around multiples of eight, and now and then something odd.
fn everyday_input(rng: &mut Rng) -> String {
    let mut text = String::new();
    let oddities = rng.pick(&[0, 1]);
    for _ in 0..rng.range(0..=60) {
        let length = rng.pick(&[1, 1, 2, 7, 8, 9, 15, 16, 17, 19, 20, 31, 32, 33, 40]);
        text.extend((0..length).map(|_| char::from(rng.pick(b"0000111999"))));
        match rng.weighted(&[20, 4, 2, oddities]) {
            0 => text += rng.pick(&[" ", "\n", "\r\n"]),
            1 => text.extend([rng.pick(&BLANKS), rng.pick(&BLANKS)]),
            2 => text += rng.pick(&[" -", " +", "!", "\x7f", "\x1f"]),
            _ => text += rng.pick(&["\u{a0}", "é"]),
        }
    }
    text
}

#[test]
fn the_size_of_the_chunks_makes_no_difference() {
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }
    fn step(scanner: &mut Scanner<impl Read>, choice: usize) -> String {
        let outcome = match choice {
            0 => format!("{:?}", scanner.read::<i64>()),
            1 => format!("{:?}", scanner.read_in(1..=1_u64 << 40)),
            2 => format!("{:?}", scanner.read_vec::<f64>(2)),
            3 => format!("{:?}", scanner.read_bytes()),
            4 => format!("{:?}", scanner.read_line()),
            _ => format!("{:?}", scanner.at_end()),
        };
        format!("{outcome}, {}", scanner.reject("x"))
    }
    for seed in 0..ROUNDS {
        let mut rng = Rng::new(seed);
        let input = any_input(seed).into_bytes();
        let (mut chunks, mut bytes) = (chunked(&input, seed), Scanner::new(Trickle(&input)));
        for _ in 0..60 {
            let choice = rng.weighted(&[6, 2, 2, 2, 1, 1]);
            let (actual, expected) = (step(&mut chunks, choice), step(&mut bytes, choice));
            assert_eq!(actual, expected, "seed {seed}: {}", input.escape_ascii());
        }
    }
}

#[test]
fn lines_agree_with_std() {
    for seed in 0..ROUNDS {
        let input = any_input(seed);
        let mut scanner = chunked(input.as_bytes(), seed);
        let lines = Vec::from_iter(std::iter::from_fn(|| scanner.read_line().unwrap()));
        assert_eq!(lines, lines_of(&input), "seed {seed}: {input:?}");
    }
}
