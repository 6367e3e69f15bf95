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
        let generate = if seed % 4 == 0 { everyday_input } else { random_input };
        let input = generate(&mut Rng::new(seed));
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

/// Mostly numbers, of lengths around multiples of eight, and now and then something odd.
fn everyday_input(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    let oddities = rng.pick(&[0, 1]);
    for _ in 0..rng.range(0..=60) {
        let length = rng.pick(&[1, 1, 2, 7, 8, 9, 15, 16, 17, 19, 20, 31, 32, 33, 40]);
        bytes.extend((0..length).map(|_| rng.pick(b"0000111999")));
        match rng.weighted(&[20, 4, 2, oddities]) {
            0 => bytes.extend(rng.pick(&[" ", "\n", "\r\n"]).bytes()),
            1 => bytes.extend([rng.pick(&BLANKS[..7]), rng.pick(&BLANKS[..7])].concat().bytes()),
            2 => bytes.extend(rng.pick(&[" -", " +", "!", "\x7f", "\x1f", "\x1a", "\0"]).bytes()),
            _ => bytes.extend(rng.pick(&["\u{a0}".as_bytes(), "é".as_bytes(), b"\xff"])),
        }
    }
    bytes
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
        let input = everyday_input(&mut rng);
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
        let mut input = everyday_input(&mut Rng::new(seed));
        input.retain(|byte| !b"\0\x1a\xff".contains(byte));
        let text = from_utf8(&input).unwrap().replace("\r\n", "\n").replace('\r', "\n");
        let mut scanner = chunked(&input, seed);
        let lines = Vec::from_iter(std::iter::from_fn(|| scanner.read_line().unwrap()));
        assert_eq!(lines, Vec::from_iter(text.lines()), "seed {seed}");
    }
}
