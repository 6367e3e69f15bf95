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
    assert_eq!(fs::read_dir(workspace.root.join("testdata/shrunk")).unwrap().count(), 4);
}

#[cfg(unix)]
#[test]
fn the_first_failure_is_shown_and_saved_before_the_search_for_a_smaller_one() {
    let workspace = wrong_from_five("prompt");
    // Seed 31 is the first that only the search for a smaller input asks for.
    let spy = format!(
        "[ \"$1\" = 31 ] && (cd {:?}; [ -e seen ] || cat said testdata/prompt/stress-5.in > seen)",
        workspace.root
    );
    workspace.edit("prompt/gen.sh", "\nif", &format!("\n{spy}\nif"));
    let said = fs::File::create(workspace.root.join("said")).unwrap();
    workspace.script("stress", &["prompt"]).stdout(said).output().unwrap();
    let seen = workspace.read("seen");
    assert!(seen.starts_with("WA with seed 5, size 5:") && seen.ends_with("\n5 1000\n"), "{seen}");
}

#[cfg(unix)]
#[test]
fn a_smaller_input_replaces_no_case_that_was_there_before_or_is_edited_meanwhile() {
    let workspace = wrong_from_five("kept");
    workspace.case("stress-5", "5 1000\n", "1005\n");
    workspace.on_problem("stress", &[]).fails(&["stress-65.in"]);
    assert_eq!(workspace.read("testdata/kept/stress-5.in"), "5 1000\n");

    fs::remove_dir_all(workspace.root.join("testdata/kept")).unwrap();
    let edit =
        format!("[ \"$1\" = 31 ] && echo mine > {:?}/testdata/kept/stress-5.out", workspace.root);
    workspace.edit("kept/gen.sh", "\nif", &format!("\n{edit}\nif"));
    workspace.on_problem("stress", &[]).fails(&["stress-65.in"]);
    assert_eq!(workspace.read("testdata/kept/stress-5.out"), "mine\n");
}

#[cfg(unix)]
#[test]
fn size_fixes_the_size_of_every_input() {
    let workspace = wrong_from_five("sized");
    workspace.on_problem("stress", &["--size=4", "--runs=9"]).passes(&["9 runs"]);
    workspace
        .on_problem("stress", &["--size=77"])
        .fails(&["seed 1, size 77:", "seed 65, size 77:"]);
    workspace.on_problem("stress", &["--size=0"]).refuses(&["--size must be at least 1"]);
}

#[cfg(unix)]
#[test]
fn few_distinct_inputs_get_a_warning() {
    let workspace = wrong_from_five("repeating");
    workspace.shell_script("repeating/gen.sh", "echo 1 $(($1 % 3))");
    for (runs, warns) in [("--runs=5", false), ("--runs=6", true)] {
        let said = workspace.on_problem("stress", &[runs]).passes(&["distinct inputs: 3\n"]).stderr;
        assert_eq!(said.contains("warning: few inputs were distinct"), warns);
    }
}

#[cfg(unix)]
#[test]
fn without_a_reference_it_hunts_for_crashes_and_overflows() {
    let workspace = Workspace::with_sum("alone");
    let generator = "case $1 in 3) echo 9223372036854775807 1;; 4) echo x;; *) echo $1 1;; esac";
    workspace.shell_script("alone/gen.sh", generator);
    workspace.on_problem("stress", &["--runs=2"]).passes(&["2 runs", "no answer was checked"]);
    workspace.on_problem("stress", &["--seed=4"]).fails(&["RE with seed 4"]);
    workspace.shell_script("alone/gen.sh", &generator.replace("4)", "0)"));
    workspace.on_problem("stress", &[]).fails(&["seed 3", "overflow at alone/src/main.rs:5"]);
    assert!(!workspace.root.join("testdata/alone/stress-3.out").exists());
    workspace.settings("interactive = true");
    workspace.on_problem("stress", &[]).refuses(&["alone is interactive"]);
}

#[test]
fn a_reference_is_built_and_run_as_on_a_judge_and_a_generator_is_not() {
    let workspace = Workspace::with_sum("judgelike");
    let generator = "fn main() { assert!(!cfg!(ONLINE_JUDGE)); print!(\"1 2\") }";
    workspace.write("judgelike/gen.rs", generator);
    let rust = "fn main() { if cfg!(ONLINE_JUDGE) { print!(\"3\") } }";
    workspace.write("judgelike/brute.rs", rust);
    workspace.on_problem("stress", &["--runs=1"]).passes(&["agree"]);
    workspace.write("judgelike/brute.rs", "fn main() {}");
    fs::remove_dir_all(workspace.root.join("testdata/judgelike")).unwrap();
    workspace.on_problem("stress", &["--runs=1"]).fails(&["the reference printed nothing"]);
}

#[test]
#[ignore = "needs g++ and python3; .ci/run includes it"]
fn a_reference_in_cpp_or_python_sees_online_judge() {
    let workspace = Workspace::with_sum("freopen");
    workspace.write("freopen/gen.py", "print(1, 2)");
    let cpp = "#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE
        freopen(\"out.txt\", \"w\", stdout);\n#endif\nputs(\"3\"); }";
    let python = "import os\nif 'ONLINE_JUDGE' in os.environ: print(3)";
    for (file, source) in [("brute.cpp", cpp), ("brute.py", python)] {
        workspace.write(&format!("freopen/{file}"), source);
        workspace.settings(&format!("reference = '{file}'"));
        workspace.on_problem("stress", &["--runs=1"]).passes(&["agree"]);
    }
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

#[cfg(unix)]
#[test]
#[ignore = "waits 10 s for the reference; .ci/run includes it"]
fn at_a_fixed_size_a_reference_that_is_too_slow_is_left_out() {
    let workspace = wrong_from_five("too_slow");
    workspace.shell_script("too_slow/brute.sh", "sleep 600");
    workspace
        .on_problem("stress", &["--size=9", "--runs=2"])
        .passes(&["going on without it", "no answer was checked"]);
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

#[cfg(unix)]
#[test]
fn a_reference_that_fails_a_stored_case_is_named_and_nothing_is_saved() {
    let workspace = wrong_from_five("misled");
    workspace.shell_script("misled/brute.sh", "read -r a b; echo $((a * b))");
    workspace.on_problem("stress", &[]).refuses(&["the reference misled/brute.sh fails sample-1"]);
    assert_eq!(fs::read_dir(workspace.root.join("testdata/misled")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn the_answer_of_a_reference_that_crashes_on_a_sample_is_shown_but_not_saved() {
    let workspace = wrong_from_five("doubted");
    workspace.shell_script("doubted/brute.sh", "read -r a b; [ $b != 2 ] && echo 0");
    workspace
        .on_problem("stress", &[])
        .fails(&["WA with seed 1", "crashes on sample-1, so no answer"]);
    assert_eq!(fs::read_dir(workspace.root.join("testdata/doubted")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_reference_may_give_out_on_a_stored_case_or_at_a_fixed_size() {
    let workspace = wrong_from_five("shallow");
    workspace.case("deep", "4 9000", "9004");
    let reference = "read -r a b; [ $b = 9000 ] || [ $a = 9 ] && { echo too deep >&2; exit 1; }";
    workspace.shell_script("shallow/brute.sh", &format!("{reference}; echo $((a + b))"));
    workspace.on_problem("stress", &["--runs=4"]).passes(&["not be checked on deep", "agree"]);
    let phrases = ["crashed", "going on without it", "too deep", "no answer was checked"];
    workspace.on_problem("stress", &["--size=9", "--runs=2"]).passes(&phrases);
}

#[cfg(unix)]
#[test]
fn under_a_checker_a_reference_may_print_only_the_first_line() {
    let workspace = wrong_from_five("terse");
    workspace.case("sample-1", "1 2", "3\nand how\n");
    workspace.settings("checker = 'check'");
    let checker = r#"read -r a b < "$1"; [ $b != 2 ] || cmp "$2" "$3""#;
    workspace.shell_script("terse/check", checker);
    workspace.on_problem("stress", &["--runs=2"]).passes(&["are accepted"]);
    workspace.shell_script("terse/brute.sh", "echo 4");
    workspace.on_problem("stress", &["--runs=2"]).refuses(&["brute.sh fails sample-1"]);
}
