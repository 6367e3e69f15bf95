//! The process layer on every platform. The programs are this very test binary, so that no
//! compiler and no shell is needed.

use super::files::Scratch;
use super::os;
use super::process::{self, Ending, Input, Limits, Process, Run};
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::time::{Duration, Instant};

const ORDER: &str = "CP_TOOLS_TEST_ORDER";
const LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory_mib: 512,
    stack_mib: 8,
    address_space_mib: None,
};

#[test]
#[ignore = "no test, but the program that the others run"]
fn obey() {
    let Ok(order) = std::env::var(ORDER) else { return };
    match &*order {
        "fail" => eprint!("aside"),
        "hang" => loop {
            std::thread::park();
        },
        "flood" => loop {
            print!("{}", "x".repeat(1 << 20));
        },
        "hold" => drop(black_box(vec![1_u8; 100 << 20])),
        "work" => (0..30_000_000_u64).for_each(|step| _ = black_box(step)),
        "double" => {
            for line in std::io::stdin().lines() {
                println!("\n{}", 2 * line.unwrap().parse::<u32>().unwrap());
            }
        }
        // For .ci/windows, which links with these.
        "cpp" => println!("\n{}", os::Linker::OF_GCC.cpp_arguments(256 << 20).join(" ")),
        "stack" => println!("\n{}", os::Linker::OF_RUSTC.stack_argument(256 << 20).unwrap()),
        // The child shares our standard output, which therefore ends only when both have.
        "abandon" => std::mem::forget(program("hang").spawn().unwrap()),
        _ => panic!("no order {order}"),
    }
    std::process::exit(if order == "fail" { 3 } else { 0 });
}

fn program(order: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["process_tests::obey", "--ignored", "--nocapture"]).env(ORDER, order);
    command
}

fn run(order: &str, limits: Limits) -> Run {
    process::run(program(order), Input::Nothing, limits).unwrap()
}

#[test]
fn the_status_and_standard_error_come_back() {
    let run = run("fail", LIMITS);
    assert_eq!((run.ending.code(), &run.stderr[..]), (Some(3), &b"aside"[..]));
}

#[test]
fn a_file_is_the_input() {
    let scratch = Scratch::new().unwrap();
    let file = scratch.path().join("input");
    std::fs::write(&file, "21\n").unwrap();
    let run = process::run(program("double"), Input::File(&file), LIMITS).unwrap();
    assert!(run.ending.is_success() && run.stdout.ends_with(b"\n42\n"));
}

#[test]
fn a_hang_ends_at_the_time_limit() {
    let time = Duration::from_millis(300);
    let run = run("hang", Limits { time, ..LIMITS });
    assert_eq!(run.ending, Ending::TimedOut(time));
}

#[test]
fn a_flood_ends_at_the_limit_on_output() {
    let run = run("flood", LIMITS);
    assert_eq!(run.ending, Ending::Flooded { stream: "standard output".into() });
    assert_eq!(run.stdout.len(), 64 << 20);
}

#[test]
fn memory_is_measured_and_limited() {
    assert!(run("hold", LIMITS).peak_bytes >= 100 << 20);
    assert_eq!(
        run("hold", Limits { memory_mib: 99, ..LIMITS }).ending,
        Ending::OutOfMemory { limit_mib: 99 }
    );
}

#[test]
fn our_own_memory_is_not_charged_to_a_program() {
    let _ballast = black_box(vec![1_u8; 60 << 20]);
    let run = run("fail", Limits { memory_mib: 50, ..LIMITS });
    assert_eq!(run.ending.code(), Some(3), "{} at {}", run.ending, run.peak_bytes);
    assert!(run.peak_bytes < 50 << 20, "{}", run.peak_bytes);
    assert_eq!(run.may_miss_peak, cfg!(target_os = "linux"));
}

#[test]
fn cpu_time_is_measured() {
    assert_ne!(run("work", LIMITS).cpu_time, Duration::ZERO);
}

#[test]
fn a_dialogue_goes_over_pipes() {
    let mut process = Process::start(program("double"), Input::Dialogue, LIMITS).unwrap();
    let (mut questions, replies) = process.take_pipes();
    let mut replies =
        BufReader::new(replies).lines().filter_map(|line| line.unwrap().parse::<u32>().ok());
    for number in [1, 21] {
        writeln!(questions, "{number}").unwrap();
        assert_eq!(replies.next(), Some(2 * number));
    }
    drop(questions);
    assert!(process.run_to_end().unwrap().ending.is_success());
}

#[test]
fn the_children_of_a_program_that_has_ended_are_killed() {
    let mut process = Process::start(program("abandon"), Input::Dialogue, LIMITS).unwrap();
    let (_stdin, mut stdout) = process.take_pipes();
    let reader = std::thread::spawn(move || std::io::copy(&mut stdout, &mut std::io::sink()));
    assert!(process.run_to_end().unwrap().ending.is_success());
    let start = Instant::now();
    while !reader.is_finished() {
        assert!(start.elapsed() < LIMITS.time, "the child still holds the pipe");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_lock_is_had_by_one_at_a_time() {
    let scratch = Scratch::new().unwrap();
    let first = os::lock_folder(scratch.path()).unwrap();
    std::thread::scope(|scope| {
        let second = scope.spawn(|| os::lock_folder(scratch.path()).map(drop));
        std::thread::sleep(Duration::from_millis(100));
        assert!(!second.is_finished());
        drop(first);
        second.join().unwrap().unwrap();
    });
}

/// A folder in the lock file's place gives the same error as a lock file that is being deleted.
#[cfg(windows)]
#[test]
fn a_lock_that_is_denied_is_tried_again_for_a_limited_time() {
    let scratch = Scratch::new().unwrap();
    let obstacle = scratch.path().join(".new-problem.lock");
    std::fs::create_dir(&obstacle).unwrap();
    assert_eq!(os::lock_folder(scratch.path()).unwrap_err().raw_os_error(), Some(5));
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        std::fs::remove_dir(obstacle).unwrap();
    });
    os::lock_folder(scratch.path()).unwrap();
}
