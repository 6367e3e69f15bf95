//! An interactor. Copy it into a problem's folder, set `interactor = "interactor.rs"`, and write
//! `play_test`. A case's input is the secret, which the solution never sees.

#[allow(unused_imports)]
use cp_io::{input, marker::*, Scanner};
use std::panic::{self, AssertUnwindSafe};
use std::{env, fs::File, process};

type Text = Scanner<File>;

/// Whether the input starts with a count of tests. The solution is then told that count.
const HAS_COUNT: bool = false;

/// Plays one test, and panics if the solution is wrong. `println!` speaks to the solution, and a
/// plain `input!` listens to it. For example:
///
///     input! { from input, secret: i64 }
///     loop {
///         input! { kind: char, guess: i64 }
///         if kind == '!' {
///             return assert_eq!(guess, secret, "wrong answer");
///         }
///         questions.count_one_of(20);
///         println!("{}", if secret < guess { "<" } else { ">=" });
///     }
#[allow(unused_variables)]
fn play_test(input: &mut Text, questions: &mut Questions) {
    eprintln!("play_test is not written yet");
    process::exit(3);
}

/// How many questions the solution has asked in one test.
struct Questions(usize);

impl Questions {
    #[allow(dead_code)]
    fn count_one_of(&mut self, limit: usize) {
        self.0 += 1;
        assert!(self.0 <= limit, "more than {} questions", limit);
    }
}

fn main() {
    let path = env::args_os().nth(1).expect("the first argument is INPUT");
    let mut input = Scanner::new(File::open(path).expect("INPUT names no file"));
    // A long message is cut, so that the test's number after it is still shown.
    panic::set_hook(Box::new(|info| eprintln!("{:.400}", info.to_string())));
    let mut most_questions = 0;
    for test in 1..=tell_count(&mut input) {
        // This skips the blanks in front of the test, and so gets to its first line.
        let _ = input.at_end();
        let line = input.line_number();
        let mut questions = Questions(0);
        let play = || play_test(&mut input, &mut questions);
        let result = panic::catch_unwind(AssertUnwindSafe(play));
        if result.is_err() {
            reject(&format!("in test {test}, which starts on line {line} of the input"));
        }
        most_questions = most_questions.max(questions.0);
    }
    // This waits for the solution to end.
    if !cp_io::is_stdin_empty() {
        reject("the solution goes on after the last test");
    }
    eprintln!("the most questions in one test: {most_questions}");
}

fn tell_count(input: &mut Text) -> usize {
    if !HAS_COUNT {
        return 1;
    }
    let count = input.read().expect("HAS_COUNT is true, but the input starts with no count");
    println!("{count}");
    count
}

fn reject(reason: &str) -> ! {
    eprintln!("{reason}");
    process::exit(1)
}
