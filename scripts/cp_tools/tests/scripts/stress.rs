//! `stress.sh` with the examples of a problem.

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
    let workspace = Workspace::with_sum("sum");
    workspace.edit_manifest("assert_cmd.workspace = true", "");
    workspace.source("main.rs", &SUM.replace("a + b", "a | b"));
    workspace.on_problem("test", &[]).passes(&["AC ", "sample-1"]);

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
    stress().refuses(&["add helpers/examples/helpers_generator.rs", "reference = \"brute.py\""]);
    workspace.settings("generator = 'gen.rs'\nreference = 'brute.rs'");
    workspace.write("helpers/brute.rs", "fn main() { broken }");
    stress().refuses(&[
        "the generator helpers/gen.rs is missing",
        "the reference helpers/brute.rs does not compile",
    ]);
    workspace.write("helpers/gen.rs", "fn main() { panic!(\"oops\") }");
    workspace.write("helpers/brute.rs", "fn main() { std::process::exit(2) }");
    stress().refuses(&["the generator helpers/gen.rs crashed", "oops"]);
    workspace.write("helpers/gen.rs", "fn main() { println!(\"1 1\") }");
    stress().refuses(&["the reference helpers/brute.rs crashed", "seed 1"]);
    assert_eq!(fs::read_dir(workspace.root.join("testdata/helpers")).unwrap().count(), 2);
}
