//! Every runner finds the cases, keeps the limits and explains a failure.

use crate::workspace::{Workspace, SUM};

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
        "count" => return (1..=100).for_each(|number| println!("{number}")),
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
fn each_case_gets_its_verdict_and_its_reason() {
    let orders = ["chat", "crash", "deep", "flood", "flood-errors", "hang", "overflow", "wrap"];
    let workspace = obedient("verdicts", "time-limit = 2.5", &orders);
    workspace.case("saved", "fine", "\u{feff}1 \r\n2\r\n\r\n");
    workspace.case("spaced", &"input\n".repeat(100), "1 2\n");
    let numbers: String = (1..=100).map(|number| format!("{number}\n")).collect();
    workspace.case("late", "count", &numbers.replace("70", "7"));
    let report = workspace.on_problem("test", &[]).fails(&[
        "on line 70: expected \"7\", got \"70\"",
        "\n    69 | 69\n>   70 | 70\n",
        "and 88 more lines",
        "checker = \"tokens\" would accept it",
        "on purpose",
        "killed after 2.5s",
        "64 MiB of output to standard output",
        "64 MiB of output to standard error",
        "overflow at verdicts/src/main.rs:8",
        "7 of 11 cases failed",
    ]);
    let expected =
        "chat=AC crash=RE deep=AC flood=WA flood-errors=WA hang=TLE late=WA overflow=WA \
        saved=AC spaced=WA wrap=AC";
    assert_eq!(report.verdicts(), expected);
    assert!(report.stdout.len() < 6000 && !report.stdout.contains(['\x1b']));
    assert!(!report.stdout.contains("thinking aloud"));

    let debugged =
        workspace.on_problem("test", &["--debug", "chat", "wrap"]).fails(&["thinking aloud"]);
    assert_eq!(debugged.verdicts(), "chat=AC wrap=RE");
    workspace.settings("checker = 'tokens'\nstack-size = 8");
    assert_eq!(workspace.on_problem("test", &["spaced", "deep"]).verdicts(), "spaced=AC deep=RE");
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
        start.rsplit(' ').next().unwrap().parse().unwrap()
    };
    assert!(
        (40.0..50.0).contains(&mebibytes("hold")) && mebibytes("tiny") < 10.0,
        "{}",
        report.stdout
    );
    std::fs::remove_dir_all(&workspace.root).unwrap();
}

#[test]
fn the_runners_judge_alike() {
    let workspace = obedient("alike", "float-tolerance = 1e-6", &["deep", "wrap"]);
    workspace.write("testdata/alike/secret/group/close.IN", "fine");
    workspace.write("testdata/alike/secret/group/close.ans", "1\n2.0000001");
    workspace.write("testdata/alike/input1.txt", "fine");
    for outcome in workspace.in_every_runner() {
        outcome.passes(&["warning: not run", "testdata/alike/input1.txt"]);
    }
    for extension in ["in", "out"] {
        std::fs::remove_file(workspace.root.join(format!("testdata/alike/deep.{extension}")))
            .unwrap();
    }
    workspace.settings("");
    workspace.write("testdata/alike/unanswered.in", "fine");
    let [test, bundle, cargo_test] = workspace.in_every_runner();
    let wrong = "expected \"2.0000001\", got \"2\"";
    bundle.refuses(&["secret/group/close", wrong]);
    for outcome in [test, cargo_test] {
        outcome.fails(&["secret/group/close", wrong, "has no answer", "2 of 3 cases failed"]);
    }
    workspace.write("testdata/alike/lonely.in", "fine");
    workspace.on_problem("bundle", &[]).refuses(&["lonely has no answer"]);
}

#[test]
fn a_path_means_that_file() {
    let workspace = Workspace::with_sum("paths");
    let test = |case| workspace.on_problem("test", &[case]);
    workspace.write("other/sample-1.in", "20 22");
    test("other/sample-1.in").passes(&["not judged", "    42\n"]);
    workspace.write("other/sample-1.out", "41");
    test("other/sample-1.in").fails(&["expected \"41\", got \"42\""]);
    workspace.write("other/in/a.txt", "1 1");
    workspace.write("other/out/a.txt", "2");
    test("other/in/a.txt").passes(&["1 of 1"]);
    for stored in ["sample-1", "sample-1.in", "testdata/paths/sample-1.in"] {
        test(stored).passes(&["1 of 1"]);
    }
    test("gone/sample-1.in").refuses(&["no case \"gone/sample-1.in\", and no such file"]);
    std::fs::write(workspace.root.join("other/sample-1.out"), b"\xff\xfe4\x002\0").unwrap();
    test("other/sample-1.in").fails(&["is UTF-16"]);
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

#[test]
fn libraries_are_optimised_whatever_the_workspace_says() {
    let workspace = Workspace::with_sum("levels");
    let profile =
        "[profile.release]\noverflow-checks = true\n[profile.release.package.'*']\nopt-level = 0\n";
    workspace.edit(
        "Cargo.toml",
        "[workspace]",
        &format!("{profile}[workspace]\nexclude = ['far']"),
    );
    workspace.library(
        "far/level",
        "",
        "pub const LEVEL: u8 = include!(concat!(env!(\"OUT_DIR\"), \"/level\"));",
    );
    let build = "fn main() { let get = |name| std::env::var(name).unwrap();
        std::fs::write(get(\"OUT_DIR\") + \"/level\", get(\"OPT_LEVEL\")).unwrap() }";
    workspace.write("far/level/build.rs", build);
    workspace.edit_manifest("cp_io.workspace = true", "level.path = '../far/level'");
    workspace.source(
        "main.rs",
        "fn main() { print!(\"{}\", level::LEVEL + std::hint::black_box(255) + 1) }",
    );
    workspace.on_problem("test", &[]).passes(&["1 of 1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_outlives_a_run() {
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
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            holds()
        })
    };
    let is_dead = || {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", workspace.read("child")));
        status.map_or(true, |status| status.contains(") Z "))
    };
    workspace.cargo_test().fails(&["TLE unread"]);
    assert!(eventually(&is_dead));

    workspace.settings("time-limit = 600");
    workspace.write("child", "");
    let mut script = workspace.script("test", &["orphans"]).process_group(0).spawn().unwrap();
    assert!(eventually(&|| !workspace.read("child").is_empty()));
    // What Ctrl-C does, but with a signal that no shell can have set to be ignored.
    workspace
        .command("sh")
        .args(["-c", &format!("kill -s TERM -- -{}", script.id())])
        .status()
        .unwrap();
    script.wait().unwrap();
    assert!(eventually(&is_dead));
}
