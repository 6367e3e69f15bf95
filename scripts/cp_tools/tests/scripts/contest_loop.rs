//! `new.sh`, `test.sh`, `stress.sh` and `cargo test` on a new problem.

use crate::workspace::{Workspace, SUM};
use std::fs;

const GENERATOR: &str = "fn main() -> std::process::ExitCode {
    let random = |rng: &mut cp_tools::Rng, size: usize| {
        format!(\"{} {}\\n\", rng.range(0..=size * size), rng.range(0..=size * size))
    };
    cp_tools::examples::generator(random, || vec![(\"big\".into(), \"900 900\".into())])
}";
const REFERENCE: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
}";

#[test]
fn a_bug_that_the_sample_misses_is_found_saved_and_fixed() {
    let workspace = Workspace::new("sum");
    assert!(workspace.read("sum/README.md").contains("https://example.org/a"));
    workspace.cargo_test().fails(&["no cases"]);
    workspace.on_problem("test", &[]).refuses(&["no cases"]);
    workspace.case("sample-1", "1 2\n", "3\n");
    workspace.on_problem("test", &[]).fails(&["RE ", "not yet implemented"]);

    workspace.source("main.rs", &SUM.replace("a + b", "a | b"));
    workspace.cargo_test().passes(&["2 passed"]);
    workspace.on_problem("test", &[]).passes(&["AC ", "sample-1"]);
    workspace.on_problem("bundle", &[]).passes(&[]);

    workspace.example("generator", GENERATOR);
    workspace.example("reference", REFERENCE);
    let found =
        workspace.on_problem("stress", &["--runs", "3"]).fails(&["WA with seed", "size 1:"]);
    let saved = found.stderr.split("saved as ").nth(1).unwrap().trim().trim_end_matches(".in");
    assert_eq!(workspace.read(&format!("{saved}.in")), "1 1\n");
    assert_eq!(workspace.read(&format!("{saved}.out")), "2\n");
    workspace.on_problem("bundle", &[]).refuses(&["stress-", "expected \"2\", got \"1\""]);

    workspace.write(&format!("{saved}.in"), "2 0\n");
    workspace.on_problem("stress", &["--runs", "3"]).fails(&[&format!("{saved}-2.in")]);
    assert_eq!(workspace.read(&format!("{saved}.in")), "2 0\n");

    workspace.source("main.rs", SUM);
    workspace.on_problem("stress", &["--runs=40", "--seed", "5"]).passes(&["40 runs from seed 5"]);
    workspace.on_problem("bundle", &[]).passes(&["3 of 3 cases passed", "a + b"]);
    workspace.on_problem("bench", &[]).passes(&["big.in"]);
}

#[test]
fn stress_does_not_blame_the_solution_for_its_helpers() {
    let workspace = Workspace::with_sum("helpers");
    let stress = || workspace.on_problem("stress", &[]);
    stress().refuses(&["add helpers/examples/helpers_generator.rs", "helpers_reference.rs"]);
    workspace.example("generator", "fn main() { panic!(\"oops\") }");
    workspace.example("reference", "fn main() { broken }");
    stress().refuses(&["the reference does not build"]);
    workspace.example("reference", "fn main() { std::process::exit(2) }");
    stress().refuses(&["the generator crashed", "oops"]);
    workspace.example("generator", GENERATOR);
    stress().refuses(&["the reference crashed", "seed 1"]);
    assert_eq!(fs::read_dir(workspace.root.join("testdata/helpers")).unwrap().count(), 2);
}

#[test]
fn each_case_gets_its_verdict() {
    let workspace = Workspace::new("verdicts");
    workspace.edit_manifest("time-limit = 2", "time-limit = 1.5");
    let main = r#"fn main() {
        match std::io::read_to_string(std::io::stdin()).unwrap().as_str() {
            "hang" => loop { std::thread::park() },
            "crash" => panic!("on purpose"),
            "flood" => loop { print!("{}", "x".repeat(1 << 20)) },
            _ => println!("1\n2"),
        }
    }"#;
    workspace.source("main.rs", main);
    workspace.case("right", "", "1 \r\n2\r\n\r\n");
    workspace.case("wrong", &"input\n".repeat(100), "1\n3\n");
    for name in ["hang", "crash", "flood"] {
        workspace.case(name, name, "");
    }
    let report = workspace.on_problem("test", &[]).fails(&[
        "on line 2: expected \"3\", got \"2\"",
        "and 88 more lines",
        "on purpose",
        "killed after 1.5s",
        "64 MiB of output",
        "4 of 5 cases failed",
    ]);
    let lines = report.stdout.lines().filter(|line| !line.starts_with(' '));
    let verdicts = Vec::from_iter(lines.map(|line| line[..3].trim()));
    assert_eq!(verdicts, ["RE", "WA", "TLE", "AC", "WA"]);
    assert!(report.stdout.len() < 5000 && !report.stdout.contains('\x1b'));
    workspace.on_problem("test", &["right", "testdata/verdicts/right.in"]).passes(&["2 of 2"]);
    workspace.on_problem("test", &["typo"]).refuses(&["no case \"typo\""]);
}

#[test]
fn the_three_runners_judge_alike() {
    let workspace = Workspace::with_sum("alike");
    let run_all = || {
        [
            workspace.cargo_test(),
            workspace.on_problem("test", &[]),
            workspace.on_problem("bundle", &[]),
        ]
    };
    workspace.write("testdata/alike/close.in", "1 1");
    workspace.write("testdata/alike/close.ans", "2.0000001");
    for outcome in run_all() {
        outcome.fails(&["close", "expected \"2.0000001\", got \"2\""]);
    }
    workspace.edit_manifest("# float-tolerance", "float-tolerance");
    for outcome in run_all() {
        outcome.passes(&[]);
    }
    workspace.write("testdata/alike/lonely.in", "1 1");
    for outcome in run_all() {
        outcome.fails(&["lonely has no answer"]);
    }
    workspace.case("wrong", "1 1", "5");
    workspace.cargo_test().fails(&["2 of 4 cases failed", "lonely", "wrong: wrong answer"]);
    workspace.edit_manifest("time-limit", "timelimit");
    workspace.on_problem("test", &[]).refuses(&["timelimit is unknown"]);
}

#[test]
fn new_refuses_a_bad_name_and_leaves_nothing() {
    let workspace = Workspace::new("taken");
    let state = || (workspace.read("Cargo.toml"), fs::read_dir(&workspace.root).unwrap().count());
    let before = state();
    for name in ["taken", "scripts", "cp_io"] {
        workspace.run("new", &[name]).refuses(&["already exists"]);
    }
    for name in ["", "1a", "A", "a b", "../a", "fn", "test", "target", "assert_cmd", "cp-tools"] {
        workspace.run("new", &[name]).refuses(&["invalid name"]);
    }
    fs::write(workspace.root.join("scripts/template/zz.tpl"), b"\xff").unwrap();
    workspace.run("new", &["halfway"]).refuses(&["not UTF-8"]);
    assert_eq!(state(), before);
}
