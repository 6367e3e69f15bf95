//! Each promise of the scanner, on small constructed inputs.

use cp_io::Scanner;
use std::io::{self, ErrorKind, Read};

/// Gives one piece per read. Reading past them is waiting for input that has not come.
struct Pieces(std::vec::IntoIter<io::Result<Vec<u8>>>);

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let piece = self.0.next().expect("waited for more input than was needed")?;
        buffer[..piece.len()].copy_from_slice(&piece);
        Ok(piece.len())
    }
}

fn scan(text: &str) -> Scanner<&[u8]> {
    Scanner::new(text.as_bytes())
}

fn message<T: std::fmt::Debug>(result: Result<T, cp_io::Error>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn reads_every_kind_of_value() {
    let mut scanner = scan("-128 255 +7 -2.5e3 é word bytes 1 2 3");
    assert_eq!(scanner.read::<i8>().unwrap(), -128);
    assert_eq!(scanner.read::<u8>().unwrap(), 255);
    assert_eq!(scanner.read_in(7..=7_u128).unwrap(), 7);
    assert_eq!(scanner.read::<f64>().unwrap(), -2500.0);
    assert_eq!(scanner.read::<char>().unwrap(), 'é');
    assert_eq!(scanner.read::<String>().unwrap(), "word");
    assert_eq!(scanner.read_bytes().unwrap(), b"bytes");
    assert!(!scanner.at_end().unwrap());
    assert_eq!(scanner.read_vec::<usize>(3).unwrap(), [1, 2, 3]);
    assert!(scanner.at_end().unwrap());
}

#[test]
fn a_type_is_named_as_rust_names_it() {
    let name = std::any::type_name::<std::num::NonZeroU8>();
    let zero = message(scan("0").read::<std::num::NonZeroU8>());
    assert!(zero.contains(&format!(" fits {name}, ")), "{zero}");
}

#[test]
fn errors_give_the_line_the_expectation_and_the_find() {
    let overflow = scan("\n\r\n\r 128").read::<i8>();
    assert_eq!(message(overflow), "line 4: expected a value that fits i8, found \"128\"");
    let outside = scan("6").read_in(1..=5).map_err(|error| error.within("rows"));
    assert_eq!(message(outside), "line 1 (rows): expected a value from 1 to 5, found \"6\"");
    let no_word = format!("fits {}, found the end of input", std::any::type_name::<String>());
    assert!(message(scan("").read::<String>()).ends_with(&no_word));
    assert!(message(scan("1 2").read_vec::<u8>(usize::MAX)).ends_with("the end of input"));
    assert!(message(scan("x").expect_end()).ends_with("the end of input, found \"x\""));
    assert!(message(scan("a\u{200b}").read::<char>()).ends_with(r#""a\u{200b}""#));
    let long = message(scan(&"é".repeat(1000)).read::<u8>());
    assert!(long.ends_with(&format!("found \"{}\"...", "é".repeat(24))), "{long}");
}

#[test]
fn survives_one_byte_reads_and_interruptions() {
    let text = "\u{feff}12\u{a0}-345\r\nword\u{202f}7\x1a";
    let pieces = text.bytes().flat_map(|byte| [Err(ErrorKind::Interrupted.into()), Ok(vec![byte])]);
    let pieces: Vec<_> = pieces.chain([Ok(Vec::new())]).collect();
    let mut scanner = Scanner::new(Pieces(pieces.into_iter()));
    assert_eq!(scanner.read_vec::<String>(4).unwrap(), ["12", "-345", "word", "7"]);
    assert_eq!(scanner.line_number(), 2);
    scanner.expect_end().unwrap();
}

#[test]
fn tokens_straddle_refills_and_outgrow_the_buffer() {
    let word = "w".repeat(200_000);
    for padding in 63_475..63_490 {
        let text = format!("{}123456\u{a0}{word} 9", " ".repeat(padding));
        assert_eq!(scan(&text).read_vec::<String>(3).unwrap(), ["123456", &word, "9"]);
    }
}

#[test]
fn never_waits_for_input_it_does_not_need() {
    let reply = |text: &str| Scanner::new(Pieces(vec![Ok(text.into())].into_iter()));
    assert_eq!(reply("5\n").read::<u8>().unwrap(), 5);
    assert_eq!(reply("5\r").read::<u8>().unwrap(), 5);
    assert_eq!(reply("5 6").read::<u8>().unwrap(), 5);
    assert_eq!(reply("5 \x1a\n").read::<u8>().unwrap(), 5);
    assert_eq!(reply("a b\r").read_line().unwrap().unwrap(), "a b");
    let mut row = [0; 3];
    reply("1 2 3\n").read_digits(&mut row, 9).unwrap();
    assert_eq!(row, [1, 2, 3]);
}

#[test]
fn a_token_that_came_with_a_line_needs_no_more_input() {
    let pieces = ["a ", "b\n5 "].map(|piece| Ok(piece.into()));
    let mut scanner = Scanner::new(Pieces(Vec::from(pieces).into_iter()));
    assert_eq!(scanner.read_line().unwrap().unwrap(), "a b");
    assert_eq!(scanner.read::<u8>().unwrap(), 5);
}

#[test]
fn a_token_may_have_64_mib() {
    let read = |length| Scanner::new(io::repeat(b'7').take(length)).read_bytes().map(<[u8]>::len);
    assert_eq!(read(64 << 20).unwrap(), 64 << 20);
    assert!(message(read((64 << 20) + 1)).contains("at most 64 MiB"));
}

#[test]
fn the_token_before_does_not_count_towards_the_64_mib() {
    let mut scanner = Scanner::new(b"first ".chain(io::repeat(b'7').take(64 << 20)));
    assert_eq!(scanner.read_bytes().unwrap(), b"first");
    assert_eq!(scanner.read_bytes().unwrap().len(), 64 << 20);
}

#[test]
fn a_line_of_many_chunks_may_have_64_mib() {
    let read = |length| Scanner::new(io::repeat(b' ').take(length)).read_line();
    assert_eq!(read(64 << 20).unwrap().unwrap().len(), 64 << 20);
    assert!(message(read((64 << 20) + 1).map(drop)).contains("at most 64 MiB"));
}

#[test]
fn no_read_starts_in_the_middle_of_a_token_after_a_failure() {
    let pieces = vec![Ok("12".into()), Err(ErrorKind::WouldBlock.into()), Ok("3 ".into())];
    let mut scanner = Scanner::new(Pieces(pieces.into_iter()));
    assert!(message(scanner.read::<u8>()).contains("cannot read the input"));
    assert!(message(scanner.read::<u8>()).ends_with("found the end of input"));
}

#[test]
fn an_error_shows_the_last_token_after_its_chunk_is_gone() {
    let (shown, long) = ("\u{1f404}".repeat(24), "\u{1f404}".repeat(99));
    for (first, found) in [("ab\n", "\"ab\""), (&format!("{long}\n"), &format!("\"{shown}\"..."))] {
        let mut scanner = Scanner::new(first.as_bytes().chain(&b" "[..]).chain(&b"5"[..]));
        scanner.read_bytes().unwrap();
        assert!(!scanner.at_end().unwrap());
        assert_eq!(scanner.reject("x").to_string(), format!("line 2: expected x, found {found}"));
        assert!(message(scanner.read::<bool>()).ends_with("found \"5\""));
    }
}

#[test]
fn an_empty_line_may_end_a_chunk() {
    let mut scanner = Scanner::new(b"a\n".chain(&b"b\n\n"[..]));
    scanner.read::<char>().unwrap();
    scanner.at_end().unwrap();
    assert_eq!(scanner.read_line().unwrap().unwrap(), "b");
    assert_eq!(scanner.read_line().unwrap().unwrap(), "");
    assert!(scanner.at_end().unwrap());
    assert!(scanner.reject("x").to_string().ends_with("found the end of input"));
}

#[test]
fn what_is_not_text_is_an_error_on_its_own_line() {
    let cause = "expected UTF-8 without NUL, found binary data, UTF-16 or the like";
    for rest in [&b"\n2\r3\r\n\xe9\n5\n"[..], b"\n2\n\n4\0\n5\n", b"\n\n\n\xc3"] {
        let words = Scanner::new(b"1\r".chain(rest)).read_vec::<String>(5);
        assert_eq!(message(words), format!("line 4: {cause}"), "{}", rest.escape_ascii());
    }
    // The good start of a line must not pass for the whole line.
    for end in [b"b\0\n", b"b\xff\n"] {
        let line = Scanner::new(b"a ".chain(&end[..])).read_line();
        assert_eq!(message(line), format!("line 1: {cause}"));
    }
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = Vec::from_iter("12 3".encode_utf16().flat_map(to_bytes));
        assert_eq!(message(Scanner::new(&utf16[..]).read_bytes()), format!("line 1: {cause}"));
    }
}

#[test]
fn a_ctrl_z_is_dropped_from_a_line_only_at_the_end_of_the_input() {
    let mut scanner = Scanner::new(b"a\x1a\n".chain(&b" b\n\x1a"[..]));
    let lines = Vec::from_iter(std::iter::from_fn(|| scanner.read_line().unwrap()));
    assert_eq!(lines, ["a\x1a", " b"]);
}

#[test]
fn reports_read_errors_and_binary_input() {
    let broken = Pieces(vec![Ok(b"12".to_vec()), Err(ErrorKind::BrokenPipe.into())].into_iter());
    assert!(message(Scanner::new(broken).read::<u8>()).contains("cannot read the input"));
    assert!(message(Scanner::new(io::repeat(0)).read_line()).contains("NUL"));
    assert!(message(scan(&"a\0".repeat(20)).read_line()).contains("UTF-16"));
}

#[test]
fn lines_mix_with_tokens() {
    let mut scanner = scan("\u{feff}title\r\n2 \r\n a b\r\n\r\n3 rest \rlast\x1a\r\n");
    assert_eq!(scanner.read_line().unwrap().unwrap(), "title");
    assert_eq!(scanner.read::<u8>().unwrap(), 2);
    assert_eq!(scanner.read_line().unwrap().unwrap(), " a b");
    assert_eq!(scanner.read_line().unwrap().unwrap(), "");
    assert_eq!(scanner.read::<u8>().unwrap(), 3);
    assert_eq!(scanner.read_line().unwrap().unwrap(), "rest ");
    assert_eq!(scanner.read_line().unwrap().unwrap(), "last");
    assert_eq!(scanner.read_line().unwrap(), None);
}

#[test]
fn the_bulk_path_is_strict() {
    let mut row = [0; 3];
    scan("1 11 1\n").read_digits(&mut row, 11).unwrap();
    assert_eq!(row, [1, 11, 1]);
    for (text, found) in [
        ("1 11 1\n", "11"),
        ("1 1 11\n", "11"),
        ("1 5 1\n", "5"),
        ("1 1,1\n", "1,1"),
        ("1\nA\nA\n", "A"),
    ] {
        assert!(message(scan(text).read_digits(&mut row, 4)).ends_with(&format!("found {found:?}")));
    }
}

#[test]
fn an_error_can_show_a_line_that_outgrew_the_buffer() {
    let text = format!("{}\nnext", "é".repeat(100_000));
    let mut scanner = scan(&text);
    assert_eq!(scanner.read_line().unwrap().unwrap().len(), 200_000);
    assert_eq!(
        scanner.reject("x").to_string(),
        format!("line 2: expected x, found \"{}\"...", "é".repeat(24))
    );
}

#[test]
fn an_error_of_your_own_has_the_same_form() {
    let error = cp_io::Error::new(3, "too short").within("a: b").within("row 2");
    assert_eq!(error.to_string(), "line 3 (a: b) (row 2): too short");
}
