//! `input!`, from a scanner and from standard input.

use cp_io::marker::{Bytes, Chars, Isize1, Usize1};
use cp_io::{input, Scanner};
use std::io::{BufRead, BufReader, Write};
use std::net::Ipv4Addr;
use std::process::{Child, Command, Stdio};

#[test]
fn every_form_of_declaration() {
    let text = "2 3  1 2 3 4 5 6  1 2 3 1  ab cé 0  2 7 8 0  9 x 1.5  4 5 1.2.3.4 1 6  5 6 7";
    let mut scanner = Scanner::new(text.as_bytes());
    input! {
        from &mut scanner,
        rows: u32,
        columns: usize,
        mut grid: [[i64; columns]; rows],
        edges: [(Usize1, Usize1); columns - 1],
        bytes: Bytes,
        chars: Chars,
        below: Isize1,
        jagged: [[u8]; 2],
        (mut first, (letter, _)): (u8, (char, f64)),
        paths: [std::num::NonZeroU8; grid.len()],
        mixed: (Ipv4Addr, [std::primitive::u8]),
    }
    (grid[0][0], first) = (0, first + 1);
    assert_eq!((grid, edges), (vec![vec![0, 2, 3], vec![4, 5, 6]], vec![(0, 1), (2, 0)]));
    assert_eq!((bytes, chars, below), (b"ab".to_vec(), vec!['c', 'é'], -1));
    assert_eq!((jagged, first, letter), (vec![vec![7, 8], vec![]], 10, 'x'));
    assert_eq!((paths[1].get(), mixed), (5, (Ipv4Addr::new(1, 2, 3, 4), vec![6])));

    let borrowed = &mut scanner;
    input!(from borrowed, from: u8, _: u8);
    input!(from borrowed, scanner: std::primitive::u8);
    assert_eq!((from, scanner), (5, 7));
}

const IS_CHILD: &str = "CP_IO_TEST_CHILD";

/// Runs one test of this file as a program.
fn start_child(test: &str) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([test, "--nocapture"]).env(IS_CHILD, "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn read_length() -> usize {
    input! { length: usize }
    length
}

/// Answers each question with a sum, if this process is the child of the test below.
fn answer_questions() {
    for _ in 0..read_length() {
        input! { rows: [[Usize1; read_length()]; 1] }
        let in_thread = std::thread::spawn(read_length).join().unwrap();
        println!("sum {}", rows[0].iter().sum::<usize>() + in_thread);
    }
    std::process::exit(0);
}

#[test]
fn standard_input_is_shared_and_never_read_ahead_of_need() {
    if std::env::var_os(IS_CHILD).is_some() {
        answer_questions();
    }
    let start = || start_child("standard_input_is_shared");
    let mut child = start();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for (question, reply) in [("2 2 5 6 1\n", "sum 10"), ("1 3 40\r\n", "sum 42")] {
        child.stdin.as_ref().unwrap().write_all(question.as_bytes()).unwrap();
        assert!(replies.find(|line| line.contains("sum")).unwrap().ends_with(reply));
    }
    assert!(child.wait().unwrap().success());

    for (input, message) in [
        ("1\n1\n0\n", "error: line 3 (rows): expected a value from 1 to"),
        ("x", "error: line 1 (length): expected a value that fits usize, found \"x\""),
        ("1 4000000000000000000 1", "error: line 1 (rows): expected a value from 1 to"),
    ] {
        let mut child = start();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(stderr.starts_with(message) && stderr.lines().count() == 1, "{stderr}");
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn lines_and_the_end_come_from_the_same_stream() {
    if std::env::var_os(IS_CHILD).is_some() {
        let mut records = Vec::new();
        while !cp_io::is_stdin_empty() {
            records.push((read_length(), cp_io::read_stdin_line()));
        }
        eprint!("{records:?}");
        std::process::exit(0);
    }
    for (input, stderr) in [
        (&b"1\n a b\n\n2 c\r\n3\n"[..], r#"[(1, Some(" a b")), (2, Some("c")), (3, None)]"#),
        (b" \n", "[]"),
        (
            b"1 \xff",
            "error: line 1: expected UTF-8 without NUL, found binary data, UTF-16 or the like\n",
        ),
    ] {
        let mut child = start_child("lines_and_the_end");
        child.stdin.take().unwrap().write_all(input).unwrap();
        assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap(), stderr);
    }
}

#[test]
fn the_least_isize_has_none_below_it() {
    use cp_io::declared::Readable;
    let read =
        |number: isize| Isize1::read_from(&mut Scanner::new(number.to_string().as_bytes())).ok();
    assert_eq!([isize::MIN, isize::MIN + 1].map(read), [None, Some(isize::MIN)]);
}

/// Reads a tree in which each node is its number of children, and gives its depth.
fn read_depth() -> usize {
    input! { children: usize }
    let mut depth = 0;
    for _ in 0..children {
        depth = depth.max(read_depth());
    }
    depth + 1
}

#[test]
fn a_recursive_read_goes_100_000_deep_on_a_stack_of_8_mib() {
    if std::env::var_os(IS_CHILD).is_some() {
        let reader = std::thread::Builder::new().stack_size(8 << 20).spawn(read_depth);
        eprint!("{}", reader.unwrap().join().unwrap());
        std::process::exit(0);
    }
    let mut child = start_child("a_recursive_read");
    // A child that overflows its stack stops reading, and says so below.
    let _ = child.stdin.take().unwrap().write_all(("1 ".repeat(99_999) + "0").as_bytes());
    assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap(), "100000");
}
