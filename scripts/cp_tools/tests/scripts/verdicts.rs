//! Every runner finds the cases, keeps the limits and explains a failure.

use crate::workspace::{Outcome, Workspace, SUM};

/// Does what the first word of its input says, and prints `1` and `2` if that goes well.
const OBEDIENT: &str = r#"use std::{hint::black_box, io::BufRead};
fn descend(depth: u32) -> u32 {
    let frame = black_box([depth; 8]);
    if depth == 0 { 0 } else { descend(depth - 1) ^ black_box(frame)[0] }
}
fn main() {
    match std::io::stdin().lock().lines().next().unwrap().unwrap().as_str() {
        "overflow" => return println!("{}", black_box(i32::MAX) + 1),
        "wrap" => drop(black_box(black_box(u8::MAX) + 1)),
        "hang" => loop { std::thread::park() },
        "crash" => panic!("on purpose"),
        "flood" => loop { print!("{}", "x".repeat(1 << 20)) },
        "flood-errors" => loop { eprint!("{}", "x".repeat(1 << 20)) },
        "hoard" => loop { black_box(vec![1_u8; 1 << 20].leak()); },
        "impossible" => drop(black_box(vec![1_u8; 1 << 60])),
        "hold" => drop(black_box(vec![1_u8; 40 << 20])),
        "deep" => drop(black_box(descend(1_000_000))),
        "deep-thread" => drop(std::thread::Builder::new().stack_size(1 << 30).spawn(|| descend(u32::MAX)).unwrap().join()),
        "shout" => return println!("{}", "1".repeat(30 << 20)),
        "chat" => eprintln!("thinking aloud"),
        _ => {}
    }
    println!("1\n2");
}"#;

fn obedient(name: &'static str, settings: &str, orders: &[&str]) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.settings(settings);
    workspace.source("main.rs", OBEDIENT);
    orders.iter().for_each(|order| workspace.case(order, order, "1\n2\n"));
    workspace
}

#[test]
fn each_ending_gets_its_verdict() {
    let workspace =
        obedient("endings", "time-limit = 30", &["crash", "deep", "flood", "flood-errors"]);
    let report = workspace.on_problem("test", &[]).fails(&[
        "on purpose",
        "64 MiB of output to standard output",
        "64 MiB of output to standard error",
        "3 of 4 cases failed",
    ]);
    assert_eq!(report.verdicts(), "crash=RE deep=AC flood=WA flood-errors=WA");
    assert!(report.stdout.len() < 6000 && !report.stdout.contains(['\x1b']));
}

#[test]
fn the_limits_are_the_problems_own() {
    let workspace = obedient("limits", "time-limit = 0.7\nstack-size = 8", &["deep", "hang"]);
    let report = workspace.on_problem("test", &[]).fails(&["killed after 700ms"]);
    assert_eq!(report.verdicts(), "deep=RE hang=TLE");
}

#[test]
fn cargo_test_allows_ten_times_the_time_limit() {
    let workspace = obedient("tenfold", "time-limit = 0.07", &["hang"]);
    workspace.cargo_test().fails(&["TLE hang: timed out and was killed after 700ms"]);
}

#[test]
fn an_overflow_is_found_after_every_verdict_is_shown() {
    let workspace = obedient("overflow", "", &["overflow", "wrap"]);
    workspace
        .on_problem("test", &[])
        .fails(&["wrap\noverflow: with checks on: overflow at overflow/src/main.rs:8"]);
    workspace.on_problem("bundle", &[]).refuses(&["overflow at overflow/src/main.rs:8"]);
}

#[test]
fn an_overflow_is_found_where_an_unoptimised_build_gives_out() {
    let workspace = obedient("too_deep", "stack-size = 1", &["overflow"]);
    let main = "fn count(n: u32) -> u32 { if n == 0 { 0 } else { count(n - 1) } }
        fn main() { print!(\"{}\", count(std::hint::black_box(1 << 20)) - 1) }";
    workspace.source("main.rs", main);
    workspace.on_problem("test", &[]).fails(&["overflow at too_deep/src/main.rs:2"]);
}

#[test]
fn debugging_turns_the_checks_on_and_shows_standard_error() {
    let workspace = obedient("debugged", "", &["chat", "wrap"]);
    assert!(!workspace.on_problem("test", &[]).passes(&[]).stdout.contains("thinking aloud"));
    let debugged = workspace.on_problem("test", &["--debug"]).fails(&["thinking aloud"]);
    assert_eq!(debugged.verdicts(), "chat=AC wrap=RE");
}

#[test]
fn bundle_sh_warns_of_standard_error_on_a_passing_case() {
    let workspace = obedient("chatty", "", &["chat", "a-quiet-one"]);
    workspace
        .on_problem("bundle", &[])
        .passes(&["warning: the solution writes to standard error on chat,"]);
    workspace.case("crash", "crash", "");
    workspace.on_problem("bundle", &[]).refuses(&["(RE)", "standard error on chat,"]);
}

#[test]
fn force_warns_of_standard_error_unless_that_may_only_be_a_crashs_message() {
    let workspace = obedient("forced_chat", "time-limit = 1", &[]);
    workspace.edit("forced_chat/src/main.rs", "\"hang\" => ", "\"hang\" if dbg!(true) => ");
    for (order, verdict, warns) in
        [("chat", "WA", true), ("hang", "TLE", true), ("crash", "RE", false)]
    {
        workspace.case("only", order, "other");
        let said = workspace.on_problem("bundle", &["--force"]).passes(&[verdict]).stderr;
        assert_eq!(said.contains("writes to standard error on only,"), warns, "{said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_the_solutions_own_and_has_a_limit() {
    let workspace = obedient(
        "memory",
        "memory-limit = 100\ntime-limit = 20",
        &["hoard", "hold", "impossible", "tiny"],
    );
    // The judge itself holds these outputs just before the tiny case.
    for name in ["shout-1", "shout-2"] {
        workspace.case(name, "shout", &"1".repeat(30 << 20));
    }
    let report = workspace.on_problem("test", &[]).fails(&["needed more than 100 MiB"]);
    assert_eq!(report.verdicts(), "hoard=MLE hold=AC impossible=MLE shout-1=AC shout-2=AC tiny=AC");
    let mebibytes = |case: &str| -> f64 {
        let start = report.stdout.split_once(&format!(" MiB  {case}\n")).unwrap().0;
        // A short run may end before its memory is read.
        start.rsplit(' ').next().unwrap().replace('?', "0").parse().unwrap()
    };
    assert!(
        (40.0..50.0).contains(&mebibytes("hold")) && mebibytes("tiny") < 10.0,
        "{}",
        report.stdout
    );
    std::fs::remove_dir_all(&workspace.root).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn the_stack_is_named_when_it_is_what_breaks_the_memory_limit() {
    let workspace = obedient(
        "recursing",
        "memory-limit = 16\nstack-size = 16",
        &["deep", "deep-thread", "hoard"],
    );
    workspace.on_problem("test", &["deep"]).fails(&["MLE", "most of that was the stack"]);
    workspace.on_problem("test", &["deep-thread"]).fails(&["MLE", "a thread's stack counts"]);
    assert!(!workspace.on_problem("test", &["hoard"]).fails(&["MLE"]).stdout.contains("stack"));
}

#[test]
fn every_runner_passes_what_a_judge_would() {
    let workspace = obedient("alike", "float-tolerance = 1e-6", &["deep", "wrap"]);
    workspace.write("testdata/alike/secret/group/close.IN", "fine");
    workspace.write("testdata/alike/secret/group/close.ans", "1\n2.0000001");
    workspace.write("testdata/alike/input1.txt", "fine");
    workspace
        .write("testdata/alike/unanswered.in", &format!("fine\n{}", "unread ".repeat(1 << 18)));
    let [_, _, cargo_test] = workspace.in_every_runner().map(|outcome| {
        outcome.passes(&["warning: not run", "testdata/alike/input1.txt", "not judged"])
    });
    cargo_test.passes(&["wrap passes only when optimised; with checks on: overflow at"]);
}

#[test]
fn every_runner_fails_what_a_judge_would() {
    let workspace = Workspace::with_sum("strict");
    workspace.case("sample-1", "1 2", "3.0000000000");
    for outcome in workspace.in_every_runner() {
        outcome.fails(&["sample-1", "float-tolerance = 1e-9 would accept it"]);
    }
}

#[cfg(unix)]
#[test]
fn assert_cmd_itself_runs_the_binary() {
    let workspace = Workspace::with_sum("asserted");
    // Only assert_cmd gives a pipe for the output. The input is a file all the same.
    let main = r#"use std::{fs::File, os::fd::AsFd};
        fn is_file(stream: impl AsFd) -> bool { File::from(stream.as_fd().try_clone_to_owned().unwrap()).metadata().unwrap().is_file() }
        fn main() { print!("{}", if is_file(std::io::stdout()) { 3 } else { 4 + u8::from(is_file(std::io::stdin())) }) }"#;
    workspace.source("main.rs", main);
    workspace.cargo_test().fails(&["bundle_passes_every_case ... ok", "got \"5\""]);
}

#[test]
fn a_solver_in_memory_tells_a_right_stored_answer_from_a_wrong_one() {
    let workspace = Workspace::with_sum("confirmed");
    let test = r#"#[test]
        fn answers() {
            cp_tools::testing::check_stored_answers(env!("CARGO_MANIFEST_DIR"), |input| {
                Ok(input.split_whitespace().flat_map(str::parse::<u8>).sum::<u8>().to_string())
            });
        }"#;
    workspace.write("confirmed/tests/cases.rs", test);
    workspace.write("testdata/confirmed/open.in", "2 2");
    workspace.cargo_test().passes(&["1 passed", "open is not judged"]);
    workspace.case("wrong", "1 2", "4");
    workspace.cargo_test().fails(&["WA wrong", "expected \"4\", got \"3\""]);
}

#[test]
fn plain_cargo_test_counts_the_cases_that_passed_and_leaves_out_the_tooling() {
    let workspace = Workspace::with_sum("counted");
    workspace.case("second", "2 2\n", "4\n");
    workspace.write("testdata/counted/unanswered.in", "3 3\n");
    workspace.library("tools/failing", "", "#[test] fn of_the_tooling() { panic!() }");
    workspace.edit("Cargo.toml", "\nmembers = [", "\nmembers = [\"tools/failing\", ");
    let cargo = |arguments: &[&str]| Outcome::of(workspace.command("cargo").args(arguments));
    cargo(&["test"]).passes(&[
        "counted: 2 cases passed through assert_cmd\n",
        "counted: 2 cases passed on the bundle\n",
    ]);
    cargo(&["test", "--workspace"]).fails(&["of_the_tooling"]);
}

#[test]
fn a_problem_may_read_and_write_files() {
    let workspace = Workspace::with_sum("filed");
    workspace.settings("input-file = 'sum.in'\noutput-file = 'sum.out'\ngenerator = 'gen.rs'\nreference = 'brute.rs'");
    let reads_file = SUM.replace("std::io::stdin()", "std::fs::File::open(\"sum.in\").unwrap()");
    workspace.source("main.rs", &reads_file);
    workspace.on_problem("test", &[]).fails(&["WA", "it did not write sum.out"]);
    let writes_file = "std::fs::write(\"sum.out\", (a + b).to_string()).unwrap()";
    workspace.source("main.rs", &reads_file.replace("println!(\"{}\", a + b)", writes_file));
    for outcome in workspace.in_every_runner() {
        outcome.passes(&[]);
    }
    workspace
        .write("filed/gen.rs", "fn main() { print!(\"5 {}\", std::env::args().nth(1).unwrap()) }");
    workspace.write("filed/brute.rs", SUM);
    workspace.on_problem("stress", &["--runs=3"]).passes(&["3 runs"]);
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_outlives_a_run() {
    use crate::workspace::eventually;
    use std::os::unix::process::CommandExt;
    let workspace = Workspace::new("orphans");
    workspace.settings("time-limit = 0.3");
    let id_file = workspace.root.join("child");
    let main = format!(
        "fn main() {{ let child = std::process::Command::new(\"sleep\").arg(\"600\").spawn().unwrap();
        std::fs::write({id_file:?}, child.id().to_string()).unwrap(); loop {{ std::thread::park() }} }}"
    );
    workspace.source("main.rs", &main);
    workspace.case("unread", &"1 ".repeat(1 << 20), "");
    let is_dead = || {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", workspace.read("child")));
        status.map_or(true, |status| status.contains(") Z "))
    };
    workspace.cargo_test().fails(&["TLE unread"]);
    assert!(eventually(is_dead));

    workspace.settings("time-limit = 600");
    workspace.write("child", "");
    let mut script = workspace.script("test", &["orphans"]).process_group(0).spawn().unwrap();
    assert!(eventually(|| !workspace.read("child").is_empty()));
    // What Ctrl-C does, but with a signal that no shell can have set to be ignored.
    workspace
        .command("sh")
        .args(["-c", &format!("kill -s TERM -- -{}", script.id())])
        .status()
        .unwrap();
    script.wait().unwrap();
    assert!(eventually(is_dead));
}

#[cfg(unix)]
#[test]
fn a_solution_that_ends_while_the_judge_is_stopped_is_still_too_slow() {
    let workspace = Workspace::with_sum("suspended");
    workspace.settings("time-limit = 0.5");
    // What Ctrl-Z and `fg` do. The judge goes on only after the solution has ended.
    let main = r#"fn main() {
        let judge = std::os::unix::process::parent_id();
        let pause = format!("kill -s STOP {judge}; sleep 1.5; kill -s CONT {judge}");
        std::process::Command::new("sh").args(["-c", &pause]).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_secs(1));
        print!("3");
    }"#;
    workspace.source("main.rs", main);
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "sample-1=TLE");
}

#[cfg(target_os = "linux")]
#[test]
fn the_tokens_of_a_long_solution_are_not_charged_to_it() {
    let workspace = Workspace::with_sum("tabled");
    workspace.settings("memory-limit = 12");
    let table = "    (1, 2),\n".repeat(20_000);
    workspace.source("main.rs", &format!("{SUM}pub const TABLE: &[(u8, u8)] = &[\n{table}];"));
    workspace.on_problem("bundle", &[]).passes(&["1 of 1"]);
}
