use cp_io::input;
#[allow(unused_imports)]
use cp_io::marker::*; // Bytes, Chars, Isize1 and Usize1
use std::io::{self, Write};

/// Flushes, because the judge cannot answer a line that is still in a buffer.
fn say(line: &str) {
    println!("{line}");
    io::stdout().flush().expect("the judge has stopped listening");
}

fn ask(question: &str) -> i64 {
    say(question);
    input! { reply: i64 }
    reply
}

fn solve() {
    input! { n: usize }

    let reply = ask(&format!("? {n}"));
    say(&format!("! unsolved: {reply}"));
}

fn main() {
    {{count_of_tests}}
    for _ in 0..tests {
        solve();
    }
}
