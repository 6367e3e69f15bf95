//! Times cp_io against what contestants write instead. Every program is one crate with
//! cp_io as a module, built with plain `rustc -O`, and prints a checksum of its input.

use cp_tools::{Rng, Scratch};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const COUNT: usize = 1_000_000;
const ROUNDS: usize = 41;

/// The body of each `main`. It has `scanner` and `sum`, and the input starts with a count.
type Reader = (&'static str, &'static str);

const INTEGERS: [Reader; 6] = [
    (
        "unchecked byte loop",
        "let mut bytes = Vec::new();
        stdin().read_to_end(&mut bytes).unwrap();
        let mut at = 0;
        let mut next = || {
            while bytes[at] <= b' ' { at += 1 }
            let negative = bytes[at] == b'-';
            at += usize::from(negative);
            let mut value = 0;
            while bytes[at] > b' ' { value = value * 10 + i64::from(bytes[at] - b'0'); at += 1 }
            if negative { -value } else { value }
        };
        for _ in 0..next() { sum ^= next() }",
    ),
    ("split and parse", "for word in read_to_string(stdin()).unwrap().split_ascii_whitespace().skip(1) { sum ^= word.parse::<i64>().unwrap() }"),
    ("read", "for _ in 0..scanner.read().unwrap() { sum ^= scanner.read::<i64>().unwrap() }"),
    ("read_in", "for _ in 0..scanner.read().unwrap() { sum ^= scanner.read_in(-1_i64 << 60..=1 << 60).unwrap() }"),
    ("read_vec, 1000 at a time", "for _ in 0..scanner.read::<u32>().unwrap() / 1000 { for value in scanner.read_vec::<i64>(1000).unwrap() { sum ^= value } }"),
    ("input!, 1000 at a time", "input! { n: u32 } for _ in 0..n / 1000 { input! { values: [i64; 1000] } for value in values { sum ^= value } }"),
];
const FLOATS: [Reader; 2] = [
    ("split and parse", "for word in read_to_string(stdin()).unwrap().split_ascii_whitespace().skip(1) { sum ^= word.parse::<f64>().unwrap() as i64 }"),
    ("read", "for _ in 0..scanner.read().unwrap() { sum ^= scanner.read::<f64>().unwrap() as i64 }"),
];
const WORDS: [Reader; 2] = [
    ("split and parse", "for word in read_to_string(stdin()).unwrap().split_ascii_whitespace().skip(1) { sum += black_box(word.parse::<String>().unwrap()).len() as i64 }"),
    ("read", "for _ in 0..scanner.read().unwrap() { sum += black_box(scanner.read::<String>().unwrap()).len() as i64 }"),
];
const LINES: [Reader; 2] = [
    ("lines()", "for line in stdin().lines() { sum += black_box(line.unwrap()).len() as i64 }"),
    ("read_line", "while let Some(line) = scanner.read_line().unwrap() { sum += black_box(line).len() as i64 }"),
];

fn main() {
    let mut rng = Rng::new(1);
    let mut up_to = |max: usize, offset: i64| -> Vec<String> {
        (0..COUNT).map(|_| (rng.range(0..=max) as i64 - offset).to_string()).collect()
    };
    let huge = 10_usize.pow(18);
    let (small, medium, large) =
        (up_to(200_000, 0), up_to(1_000_000_000, 0), up_to(2 * huge, huge as i64));
    let input = |words: &[String], blank: &str| format!("{COUNT}\n{}\n", words.join(blank));
    let mut inputs = Vec::new();
    for (size, words) in [("2e5", &small), ("1e9", &medium), ("1e18", &large)] {
        for (name, blank) in [("spaces", " "), ("LF", "\n"), ("CRLF", "\r\n")] {
            inputs.push((format!("{size}, {name}"), input(words, blank)));
        }
    }
    compare(&INTEGERS, &inputs);
    let floats = Vec::from_iter(small.iter().zip(&medium).map(|(a, b)| format!("{a}.{b}")));
    compare(&FLOATS, &[("floats".into(), input(&floats, " "))]);
    compare(&WORDS, &[("words".into(), input(&medium, " "))]);
    let lines = [("one long line", " "), ("short lines", "\n"), ("short lines, CRLF", "\r\n")];
    compare(&LINES, &lines.map(|(name, blank)| (name.into(), input(&medium, blank))));
}

/// Prints each reader's median time, and its ratio to the first reader's.
fn compare(readers: &[Reader], inputs: &[(String, String)]) {
    let dir = Scratch::new().unwrap();
    let build_numbered = |(number, reader): (usize, &Reader)| {
        build(reader.1, &dir.path().join(format!("reader{number}.exe")))
    };
    let programs = Vec::from_iter(readers.iter().enumerate().map(build_numbered));
    println!("\n| ms | {} |", Vec::from_iter(readers.iter().map(|reader| reader.0)).join(" | "));
    for (name, text) in inputs {
        let file = dir.path().join("input");
        fs::write(&file, text).unwrap();
        let checksum = run(&programs[0], &file).1;
        let mut times = vec![Vec::new(); programs.len()];
        for _ in 0..ROUNDS {
            for (program, times) in programs.iter().zip(&mut times) {
                let (time, output) = run(program, &file);
                assert_eq!(output, checksum, "{} misreads {name}", program.display());
                times.push(time);
            }
        }
        times.iter_mut().for_each(|times| times.sort());
        let medians =
            Vec::from_iter(times.iter().map(|times| times[ROUNDS / 2].as_secs_f64() * 1e3));
        let cells =
            medians.iter().map(|median| format!("{median:.1} ({:.2})", median / medians[0]));
        println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
    }
}

fn build(body: &str, program: &Path) -> PathBuf {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs");
    let source = format!(
        "#![allow(warnings)]
        use std::{{hint::black_box, io::*}};
        fn main() {{
            let (mut scanner, mut sum) = (cp_io::Scanner::new(stdin()), 0_i64);
            {body}
            println!(\"{{sum}}\");
        }}
        #[path = {library:?}] mod cp_io;
        use cp_io::declared;"
    );
    let file = program.with_extension("rs");
    fs::write(&file, source).unwrap();
    let status =
        Command::new("rustc").args(["-O", "--edition=2021", "-o"]).args([program, &file]).status();
    assert!(status.unwrap().success());
    program.into()
}

fn run(program: &Path, input: &Path) -> (Duration, Vec<u8>) {
    let (input, start) = (File::open(input).unwrap(), Instant::now());
    let output = Command::new(program).stdin(input).output().unwrap();
    assert!(output.status.success(), "{} failed", program.display());
    (start.elapsed(), output.stdout)
}
