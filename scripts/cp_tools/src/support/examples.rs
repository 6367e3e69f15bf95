//! The command lines of a problem's generator, reference solver and exhaustive check.

use crate::system::{console, files};
use crate::{Result, Rng};
use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;

/// Inputs with a name each.
pub type NamedInputs = Vec<(String, String)>;

/// `SEED SIZE` prints a random input; `--worst DIR` saves the worst cases in a folder.
pub fn generator(random: fn(&mut Rng, usize) -> String, worst: fn() -> NamedInputs) -> ExitCode {
    let usage = || "usage: SEED SIZE (whole numbers, SIZE from 1), or --worst DIR".to_string();
    console::exit_code(console::arguments().and_then(|arguments| match &arguments[..] {
        [flag, dir] if flag == "--worst" => worst().iter().try_for_each(|(name, input)| {
            files::create(&Path::new(dir).join(format!("{name}.in")), input.as_bytes())
        }),
        [seed, size] => match (seed.parse(), size.parse()) {
            (Ok(seed), Ok(size @ 1..)) => console::print(&random(&mut Rng::new(seed), size)),
            _ => Err(usage()),
        },
        _ => Err(usage()),
    }))
}

/// Prints the answer to standard input, or with `--explain` how it is reached.
pub fn reference(
    answer: fn(&str) -> Result<String>,
    explain: fn(&str) -> Result<String>,
) -> ExitCode {
    console::exit_code(console::arguments().and_then(|arguments| {
        let respond = match &arguments[..] {
            [] => answer,
            [flag] if flag == "--explain" => explain,
            _ => return Err("usage: [--explain] < INPUT".into()),
        };
        let mut input = String::new();
        let read = io::stdin().read_to_string(&mut input);
        read.map_err(|error| format!("cannot read the input: {error}"))?;
        console::print(&respond(input.trim_start_matches('\u{feff}'))?)
    }))
}

/// Splits `0..count` over the cores. Each gets its numbers and returns one result.
pub fn on_all_cores<T: Send>(
    count: u64,
    work: impl Fn(std::ops::Range<u64>) -> T + Sync,
) -> Vec<T> {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    std::thread::scope(|scope| {
        let work = &work;
        let share = |core| count * core / cores..count * (core + 1) / cores;
        let threads = Vec::from_iter((0..cores).map(share).map(|part| scope.spawn(|| work(part))));
        threads.into_iter().map(|thread| thread.join().expect("a worker panicked")).collect()
    })
}
