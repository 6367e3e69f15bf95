//! The command lines of a problem's generator, reference solver and exhaustive check.

use crate::system::{console, files};
use crate::{Result, Rng};
use std::io;
use std::path::Path;
use std::process::ExitCode;

/// Inputs with a name each.
pub type NamedInputs = Vec<(String, String)>;

/// `SEED SIZE` prints a random input; `--worst DIR` saves the worst cases in a folder.
pub fn generator(random: fn(&mut Rng, usize) -> String, worst: fn() -> NamedInputs) -> ExitCode {
    console::exit_code(generate(random, worst))
}

fn generate(random: fn(&mut Rng, usize) -> String, worst: fn() -> NamedInputs) -> Result<()> {
    const USAGE: &str = "usage: SEED SIZE (whole numbers, SIZE from 1), or --worst DIR";
    let [first, second] = &console::arguments()?[..] else { return Err(USAGE.into()) };
    if first == "--worst" {
        for (name, input) in worst() {
            files::create(&Path::new(second).join(format!("{name}.in")), input.as_bytes())?;
        }
        return Ok(());
    }
    match (first.parse(), second.parse()) {
        (Ok(seed), Ok(size @ 1..)) => console::print(&random(&mut Rng::new(seed), size)),
        _ => Err(USAGE.into()),
    }
}

/// Prints the answer to standard input, or with `--explain` how it is reached.
pub fn reference(
    answer: fn(&str) -> Result<String>,
    explain: fn(&str) -> Result<String>,
) -> ExitCode {
    console::exit_code(respond(answer, explain))
}

fn respond(answer: fn(&str) -> Result<String>, explain: fn(&str) -> Result<String>) -> Result<()> {
    let response_to = match &console::arguments()?[..] {
        [] => answer,
        [flag] if flag == "--explain" => explain,
        _ => return Err("usage: [--explain] < INPUT".into()),
    };
    let input = io::read_to_string(io::stdin());
    let input = input.map_err(|error| format!("cannot read the input: {error}"))?;
    console::print(&response_to(input.trim_start_matches('\u{feff}'))?)
}

/// Splits `0..count` over the cores. Each gets its numbers and returns one result.
pub fn on_all_cores<T: Send>(
    count: u64,
    work: impl Fn(std::ops::Range<u64>) -> T + Sync,
) -> Vec<T> {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for core in 0..cores {
            let share = count * core / cores..count * (core + 1) / cores;
            threads.push(scope.spawn(|| work(share)));
        }
        threads.into_iter().map(|thread| thread.join().expect("a worker panicked")).collect()
    })
}
