//! A checker. Copy it into a problem's folder, set `checker = "check.rs"`, and write `check_test`.

#[allow(unused_imports)]
use cp_io::{input, marker::*, Scanner};
use std::panic::{self, AssertUnwindSafe};
use std::{env, fs::File, process};

type Text = Scanner<File>;

/// Whether the input starts with a count of tests.
const HAS_COUNT: bool = true;

/// Reads one test from each text, and panics if the output is wrong. For example:
///
///     input! { from input, n: i64 }
///     input! { from output, a: i64, b: i64 }
///     assert_eq!(a + b, n, "wrong sum");
#[allow(unused_variables)]
fn check_test(input: &mut Text, output: &mut Text, answer: &mut Text) {
    eprintln!("check_test is not written yet");
    process::exit(3);
}

fn main() {
    let [mut input, mut output, mut answer] = [1, 2, 3].map(open_argument);
    // A long message is cut, so that the test's number after it is still shown.
    panic::set_hook(Box::new(|info| eprintln!("{:.400}", info.to_string())));
    for test in 1..=read_count(&mut input) {
        // This skips the blanks in front of the test, and so gets to its first line.
        let _ = input.at_end();
        let line = input.line_number();
        let check = || check_test(&mut input, &mut output, &mut answer);
        let result = panic::catch_unwind(AssertUnwindSafe(check));
        if result.is_err() {
            reject(&format!("in test {test}, which starts on line {line} of the input"));
        }
    }
    if let Err(error) = output.expect_end() {
        reject(&format!("the output goes on after the last test: {error}"));
    }
}

fn open_argument(number: usize) -> Text {
    let path = env::args_os().nth(number).expect("the arguments are INPUT OUTPUT ANSWER");
    Scanner::new(File::open(path).expect("an argument names no file"))
}

fn read_count(input: &mut Text) -> usize {
    if !HAS_COUNT {
        return 1;
    }
    input.read().expect("HAS_COUNT is true, but the input starts with no count")
}

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(1)
}
