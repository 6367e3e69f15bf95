//! `stress.sh` finds a failing input, makes it small, and saves it.

use crate::workspace::Workspace;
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
fn examples_can_use_cp_tools() {
    let workspace = Workspace::with_sum("sum");
    workspace.example("generator", GENERATOR);
    workspace.example("reference", REFERENCE);
    workspace.on_problem("stress", &["--runs=40", "--seed", "5"]).passes(&["40 runs from seed 5"]);
    workspace.on_problem("bench", &[]).passes(&["big.in"]);
}

/// The solution is wrong from size 5. The second number is long except for seed 65.
#[cfg(unix)]
fn wrong_from_five(name: &'static str) -> Workspace {
    let workspace = Workspace::with_sum(name);
    workspace.source("main.rs", &crate::workspace::SUM.replace("a + b", "a.min(4) + b"));
    let generator = r#"if [ "$1" = 65 ]; then b=0; else b=1000; fi; printf '%s %s\r\n' "$2" $b"#;
    workspace.shell_script(&format!("{name}/gen.sh"), generator);
    workspace
        .shell_script(&format!("{name}/brute.sh"), r#"read -r a b; printf '%s\r\n' $((a + b))"#);
    workspace
}

#[cfg(unix)]
#[test]
fn every_size_comes_early_and_the_failure_is_shrunk_and_saved_without_crlf() {
    let workspace = wrong_from_five("shrunk");
    workspace.on_problem("stress", &["--runs=4"]).passes(&[]);
    workspace
        .on_problem("stress", &["--runs=5"])
        .fails(&["WA with seed 65, size 5:", "saved as testdata/shrunk/stress-65.in"]);
    assert_eq!(workspace.read("testdata/shrunk/stress-65.in"), "5 0\n");
    assert_eq!(workspace.read("testdata/shrunk/stress-65.out"), "5\n");
}

#[cfg(unix)]
#[test]
fn a_seed_alone_gives_its_failure_again_and_no_case_is_overwritten() {
    let workspace = wrong_from_five("again");
    workspace.case("stress-65", "1 1", "2");
    workspace
        .on_problem("stress", &["--seed=65", "--runs=1"])
        .fails(&["size 5:", "stress-65-2.in"]);
    assert_eq!(workspace.read("testdata/again/stress-65.in"), "1 1");
}

#[cfg(unix)]
#[test]
#[ignore = "waits 10 s for the reference; .ci/run includes it"]
fn sizes_that_are_too_large_for_the_reference_are_left_out() {
    let workspace = wrong_from_five("slow");
    workspace.shell_script(
        "slow/brute.sh",
        r#"read -r a b; [ "$a" = 4 ] && sleep 600; echo $((a + b))"#,
    );
    workspace
        .on_problem("stress", &["--runs=9"])
        .passes(&["going on with sizes up to 3", "9 runs"]);
}

#[test]
fn two_files_for_one_role_need_a_setting() {
    let workspace = Workspace::with_sum("twofold");
    ["gen.py", "gen.rs", "gen.exe"]
        .iter()
        .for_each(|file| workspace.write(&format!("twofold/{file}"), ""));
    workspace.on_problem("stress", &[]).refuses(&["both gen.py and gen.rs could be the generator"]);
}

#[test]
fn stress_does_not_blame_the_solution_for_its_helpers() {
    let workspace = Workspace::with_sum("helpers");
    let stress = || workspace.on_problem("stress", &[]);
    stress().refuses(&["write helpers/gen.py", "write helpers/brute.py"]);
    workspace.settings("generator = 'gen.rs'\nreference = 'brute.rs'");
    workspace.write("helpers/brute.rs", "fn main() { broken }");
    stress().refuses(&[
        "the generator helpers/gen.rs is missing",
        "the reference helpers/brute.rs does not build",
    ]);
    workspace.write("helpers/gen.rs", "fn main() { panic!(\"oops\") }");
    workspace.write("helpers/brute.rs", "fn main() { std::process::exit(2) }");
    stress().refuses(&["the generator helpers/gen.rs crashed", "oops"]);
    workspace.write("helpers/gen.rs", "fn main() { println!(\"1 1\") }");
    stress().refuses(&["the reference helpers/brute.rs crashed", "seed 1"]);
    assert_eq!(fs::read_dir(workspace.root.join("testdata/helpers")).unwrap().count(), 2);
}
