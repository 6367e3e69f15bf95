//! The scanner's peak memory. The test has this process to itself, as it reads the peak of that.
#![cfg(target_os = "linux")]

use std::io::{self, Read};

#[test]
fn a_huge_word_is_held_once() {
    // Neither a BOM nor a letter that is not ASCII may cause a copy.
    let word = io::repeat(b'w').take(47_999_998).chain("é".as_bytes());
    let mut scanner = cp_io::Scanner::new("\u{feff}".as_bytes().chain(word).chain(&b"\n"[..]));
    assert!(!scanner.at_end().unwrap());
    assert_eq!(scanner.read_bytes().unwrap().len(), 48_000_000);
    assert!(scanner.at_end().unwrap());

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    assert!(peak.parse::<usize>().unwrap() * 1024 < 60_000_000, "{peak} KiB");
}
