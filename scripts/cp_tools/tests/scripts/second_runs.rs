//! A case is run again only for a known cause, and no second run makes a verdict up.

use crate::workspace::{Outcome, Workspace};

/// Its solution runs `body`, in which `run` counts the runs so far from 1. Every answer is empty.
pub fn counting(name: &'static str, settings: &str, body: &str, cases: &[&str]) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.settings(settings);
    workspace.write("runs", "");
    let log = workspace.root.join("runs");
    let main = format!(
        "#![allow(unused)] use std::{{fs, hint::black_box, thread, time::Duration}};
        fn descend(n: u32) -> u32 {{ if n == 0 {{ 0 }} else {{ let it = black_box([n; 256]); descend(n - 1) ^ black_box(it)[0] }} }}
        fn main() {{ let log = fs::read_to_string({log:?}).unwrap() + \"x\";
        fs::write({log:?}, &log).unwrap(); let run = log.len(); {body} }} // {:?}",
        std::time::SystemTime::now()
    );
    workspace.source("main.rs", &main);
    cases.iter().for_each(|case| workspace.case(case, "", ""));
    workspace
}

#[test]
fn only_one_passing_case_runs_twice() {
    let workspace = counting("single", "", "", &["1", "2", "3"]);
    workspace.on_problem("bundle", &[]).passes(&["3 of 3"]);
    assert_eq!(workspace.read("runs").len(), 3 + 1);
}

#[test]
fn a_verdict_comes_from_a_run_without_a_cap_and_no_run_has_its_allocator_changed() {
    let body = r#"assert!(std::env::var_os("MALLOC_ARENA_MAX").is_none());
        let limits = fs::read_to_string("/proc/self/limits").unwrap();
        let line = limits.lines().find(|it| it.contains("address space")).unwrap();
        assert_eq!(line.contains(" 104857600 "), run == 3);"#;
    let workspace = counting("uncapped", "memory-limit = 100", body, &["1", "2"]);
    let mut script = workspace.script("test", &["uncapped"]);
    assert_eq!(Outcome::of(script.env_remove("MALLOC_ARENA_MAX")).passes(&["2 of 2"]).stderr, "");
}

#[test]
fn a_crash_that_does_not_recur_is_still_a_crash() {
    let body = "if run == 1 { unsafe { std::ptr::write_volatile(8 as *mut u8, 0) } }
        assert!(run != 2);";
    let workspace = counting("flaky", "", body, &["faults", "panics"]);
    let outcome = workspace.on_problem("test", &[]).fails(&[]);
    assert_eq!(outcome.verdicts(), "faults=RE panics=RE");
    assert!(!outcome.stderr.contains("address space"), "{}", outcome.stderr);
}

#[test]
fn each_way_to_reserve_too_much_passes_with_one_warning() {
    for (name, body) in [
        (
            "reserves_late",
            "thread::sleep(Duration::from_millis(50)); black_box(vec![0_u8; 200 << 20]);",
        ),
        (
            "reserves_thread",
            "thread::Builder::new().stack_size(1 << 30).spawn(|| ()).unwrap().join();",
        ),
        (
            "reserves_quietly",
            "let large = thread::Builder::new().stack_size(1 << 30);
            if large.spawn(|| ()).is_err() { std::process::exit(1) }",
        ),
        ("reserves_stack", "let it = black_box(vec![0_u8; 90 << 20]); black_box(descend(20_000));"),
    ] {
        let workspace = counting(name, "memory-limit = 100\ntime-limit = 20", body, &["1", "2"]);
        let said = workspace.on_problem("test", &[]).passes(&["2 of 2"]).stderr;
        assert_eq!(said.matches("address space limited to 100 MiB").count(), 1, "{name}: {said}");
    }
}

#[test]
fn a_thread_that_finds_no_room_for_its_heap_gets_the_warning() {
    let body = "let vectors = || black_box(Vec::from_iter((0..200_000).map(|it| vec![it])));
        thread::Builder::new().stack_size(200 << 20).spawn(vectors).unwrap().join().unwrap();";
    let workspace = counting("threaded", "memory-limit = 256\ntime-limit = 20", body, &["big"]);
    let warning = "warning: with its address space limited to 256 MiB, big ends in MLE: asked for";
    workspace.on_problem("bundle", &[]).passes(&[warning, "1 of 1"]);
}

#[test]
fn a_thread_that_may_fail_to_start_in_silence_is_judged_as_it_runs() {
    let body = r#"let solve = || { println!("ask"); black_box(vec![1_u8; MEBIBYTES << 20]); };
        if let Ok(it) = thread::Builder::new().stack_size(256 << 20).spawn(solve) { it.join(); }"#;
    let settings = "memory-limit = 64\ntime-limit = 20\ninteractor = 'talk.sh'";
    let workspace = counting("unstarted", settings, &body.replace("MEBIBYTES", "1"), &["1"]);
    workspace.shell_script("unstarted/talk.sh", "read question");
    workspace.on_problem("test", &[]).passes(&["1 ends in WA: the interactor rejects it"]);
    workspace.shell_script("unstarted/talk.sh", "read question || exit 3");
    workspace.on_problem("test", &[]).passes(&["1 gets no verdict: the interactor"]);
    workspace.settings("memory-limit = 64\ntime-limit = 20");
    workspace.edit("unstarted/src/main.rs", "1 << 20", "100 << 20");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "1=MLE");
}

#[test]
fn the_cap_is_tried_on_the_longest_input_that_has_not_failed() {
    let body = "thread::Builder::new().stack_size(1 << 30).spawn(|| ()).expect(\"no thread\");";
    let workspace = counting("longest", "memory-limit = 100", body, &["a", "d"]);
    workspace.write("testdata/longest/b.in", "long");
    workspace.case("c", "the longest", "other");
    let warning =
        "MiB, b ends in RE: crashed (exit status: 101); panic at longest/src/main.rs:4: no thread";
    workspace.on_problem("test", &[]).fails(&[warning]);
    workspace.shell_script("longest/gen.sh", "[ $1 = 2 ] && echo long; echo $1");
    workspace.on_problem("stress", &["--runs=3"]).passes(&["MiB, stress-2 ends in RE"]);
}

#[test]
fn only_the_first_launch_is_forgiven_its_sleep() {
    let body = "while run == 1 || run == 4 { thread::park() }";
    let workspace = counting("sleepy", "time-limit = 2", body, &["1", "2", "3", "4"]);
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "1=AC 2=AC 3=TLE 4=AC");
    workspace.write("runs", "");
    assert_eq!(workspace.on_problem("test", &["1"]).verdicts(), "1=TLE");
}

#[test]
fn a_run_during_which_the_script_was_suspended_does_not_count() {
    let body = r#"if run == 2 {
        let judge = std::os::unix::process::parent_id();
        let pause = format!("kill -s STOP {judge}; sleep 2.5; kill -s CONT {judge}");
        std::process::Command::new("sh").args(["-c", &pause]).status(); }"#;
    let workspace = counting("paused", "time-limit = 2", body, &["1", "2"]);
    workspace.on_problem("test", &[]).passes(&["2 of 2", "this is a second run"]);
}

#[test]
fn a_run_that_waited_for_a_core_does_not_count() {
    let body = r#"if run == 2 {
        for _ in 0..4 * thread::available_parallelism().unwrap().get() {
            std::process::Command::new("sh").args(["-c", "while :; do :; done"]).spawn(); }
        loop {} }"#;
    let workspace = counting("crowded", "time-limit = 1", body, &["1", "2"]);
    workspace.on_problem("test", &[]).passes(&["2 of 2", "this is a second run"]);
}

#[test]
fn an_unoptimised_build_that_gave_out_is_not_tried_again() {
    let body = "fn count(n: u32) -> u32 { if n == 0 { 0 } else { count(n - 1) } }
        print!(\"{}\", count(black_box(1 << 20)));";
    let workspace = counting("learning", "stack-size = 1", body, &["1", "2", "3"]);
    workspace.on_problem("test", &[]).fails(&["3 of 3 cases failed"]);
    assert_eq!(workspace.read("runs").len(), 3 + 1 + 3);
}

#[test]
fn a_panic_prints_no_backtrace_that_could_break_the_memory_limit() {
    let workspace = counting("traced", "memory-limit = 8", "panic!()", &["1"]);
    let outcome = Outcome::of(workspace.script("test", &["traced"]).env("RUST_BACKTRACE", "1"));
    assert_eq!(outcome.verdicts(), "1=RE");
    assert!(!outcome.stdout.contains("stack backtrace"), "{}", outcome.stdout);
}

#[test]
fn no_variable_of_std_comes_from_the_shell() {
    let body = "thread::spawn(|| black_box(descend(20_000))).join();";
    let workspace = counting("shelled", "", body, &["1"]);
    let run = |script| {
        let mut command = workspace.script(script, &["shelled"]);
        Outcome::of(command.env("RUST_MIN_STACK", "268435456").env("RUST_LIB_BACKTRACE", "1"))
    };
    run("bundle").refuses(&["(RE)", "has overflowed its stack"]);
    let mut cargo = workspace.command("cargo");
    cargo.args(["test", "-p", "shelled", "--test", "cases"]).env("RUST_MIN_STACK", "268435456");
    Outcome::of(&mut cargo).fails(&["has overflowed its stack", "0 passed; 2 failed"]);

    let main = "use std::backtrace::*;
        fn main() { assert_eq!(Backtrace::capture().status(), BacktraceStatus::Disabled) }";
    workspace.source("main.rs", main);
    run("test").passes(&["1 of 1"]);
}

#[test]
fn output_that_the_disk_cannot_hold_gives_no_verdict() {
    let body = "std::io::Write::write_all(&mut std::io::stdout(), &[b'1'; 1 << 20]);";
    let workspace = counting("full_disk", "", body, &[]);
    workspace.case("long", "", &"1".repeat(1 << 20));
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
    // A limit on the size of files makes a write fail as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 256; exec bash scripts/test.sh full_disk";
    let outcome = Outcome::of(workspace.command("bash").args(["-c", script]));
    assert_eq!(outcome.fails(&["??? long: cannot keep", "temporary folder"]).verdicts(), "");
}

#[test]
fn memory_that_is_reserved_and_never_touched_gets_a_warning() {
    let workspace = Workspace::new("reserving");
    workspace.settings("memory-limit = 100");
    // A run without a pause ends between two readings. In the others, the thread makes the C
    // library reserve 128 MiB that it can do without.
    let main = "fn main() { cp_io::input! { mebibytes: usize, pause: u64 }
        if pause > 0 { std::thread::spawn(|| std::hint::black_box(vec![1])).join().unwrap(); }
        std::hint::black_box(vec![0_u8; mebibytes << 20]);
        std::thread::sleep(std::time::Duration::from_millis(pause)) }";
    workspace.source("main.rs", main);
    for (input, is_too_much) in
        [("101 0", true), ("101 50", true), ("20 0", false), ("20 50", false)]
    {
        workspace.case("only", input, "");
        for script in ["test", "bundle"] {
            let said = workspace.on_problem(script, &[]).passes(&["1 of 1"]).stderr;
            let warns = said.contains("address space limited to 100 MiB, only ends in");
            assert_eq!(warns, is_too_much, "{input}: {said}");
        }
    }
}
