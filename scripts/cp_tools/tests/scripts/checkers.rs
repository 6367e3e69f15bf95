//! Problems whose verdict comes from a checker or an interactor.

use crate::workspace::{Outcome, Workspace, ECHO};

/// Accepts any even number.
const EVEN_CHECKER: &str = r#"fn main() {
    let output = std::fs::File::open(std::env::args().nth(2).unwrap()).unwrap();
    let number: i32 = cp_io::Scanner::new(output).read().unwrap();
    eprintln!("{number} leaves {}", number % 2);
    std::process::exit(number % 2);
}"#;

/// Doubles numbers, and misbehaves on a word.
const DOUBLER: &str = r#"fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        match &*line {
            "end" => return,
            "lie" => println!("1"),
            number => println!("{}", 2 * number.parse::<u32>().unwrap()),
        }
    }
    panic!("the pipe closed");
}"#;

/// Says each word of the input, and expects even replies.
const ASKER: &str = r#"for word in $(cat "$1"); do
    echo "$word"
    read -r reply || exit 2
    if [ $((reply % 2)) = 1 ]; then echo sorry; echo "$reply is odd" >&2; exit 1; fi
    echo "$reply" >> "$2"
done
echo end"#;

fn echoing(name: &'static str, settings: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.source("main.rs", ECHO);
    workspace.settings(settings);
    workspace.write(&format!("testdata/{name}/even.in"), "4");
    workspace
}

#[test]
fn a_checker_decides_in_every_runner() {
    let workspace = echoing("checked", "checker = 'check.rs'\ngenerator = 'gen'");
    workspace.write("checked/check.rs", EVEN_CHECKER);
    for outcome in workspace.in_every_runner() {
        outcome.passes(&[]);
    }
    workspace.shell_script("checked/gen", "echo \"$1\"");
    workspace.on_problem("stress", &["--seed=6", "--runs=1"]).passes(&["are accepted"]);
    workspace.on_problem("stress", &["--seed=7", "--runs=1"]).fails(&["7 leaves 1", "stress-7.in"]);
    for outcome in workspace.in_every_runner() {
        outcome.fails(&["WA", "the checker says: 7 leaves 1"]);
    }
}

#[test]
fn a_kattis_validator_gets_its_own_arguments() {
    let workspace = echoing("kattis", "checker = 'validate'\nprotocol = 'kattis'");
    let validator = r#"said=$(cat); echo "$said for $(cat "$1")" > "$3judgemessage.txt"
        [ "$said" = "$(cat "$2")" ] && exit 42; exit 43"#;
    workspace.shell_script("kattis/validate", validator);
    workspace.case("even", "4", "only shown");
    workspace.write("testdata/kattis/even.ans", "\u{feff}4");
    workspace.case("odd", "5", "6");
    assert_eq!(workspace.on_problem("test", &[]).fails(&["5 for 5"]).verdicts(), "even=AC odd=WA");
    workspace.shell_script("kattis/validate", "exit 0");
    assert_eq!(
        workspace.on_problem("test", &[]).fails(&["status 0, which is no verdict"]).verdicts(),
        ""
    );
}

#[test]
fn a_broken_checker_gives_no_verdict() {
    let workspace = echoing("broken", "checker = 'check.rs'");
    let blames =
        |cause| assert_eq!(workspace.on_problem("test", &[]).fails(&[cause]).verdicts(), "");
    blames("the checker broken/check.rs is missing");
    workspace.write("broken/check.rs", "fn main() { typo }");
    blames("the checker broken/check.rs does not build");
    workspace.settings("checker = 'check'");
    workspace.write("broken/check", "not executable");
    blames("the checker broken/check: cannot run");
    for (body, cause) in [
        (
            "echo jury is wrong >&2; exit 3",
            "reports its own failure\n  it said:\n    jury is wrong",
        ),
        ("exit 42", "set protocol = \"kattis\""),
        ("kill -s KILL $$", "the checker broken/check crashed"),
    ] {
        workspace.shell_script("broken/check", body);
        blames(cause);
    }
}

fn talking(name: &'static str, settings: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.source("main.rs", DOUBLER);
    workspace.settings(&format!("interactor = 'ask'\n{settings}"));
    workspace.shell_script(&format!("{name}/ask"), ASKER);
    workspace.write(&format!("testdata/{name}/fine.in"), "1 2 3");
    workspace
}

#[test]
fn an_interactor_decides_in_every_runner() {
    let workspace = talking("talk", "");
    let [_, _, cargo_test] = workspace.in_every_runner().map(|outcome| outcome.passes(&[]));
    // assert_cmd cannot hold a dialogue, so it gets no credit.
    cargo_test.passes(&["passed on the binary"]);
    workspace.shell_script("talk/gen", "echo \"$1\" \"$2\"");
    workspace.on_problem("stress", &["--runs=3"]).passes(&["are accepted"]);
}

#[test]
fn a_rejection_shows_the_dialogue() {
    let workspace = talking("lying", "");
    workspace.write("testdata/lying/fine.in", "21 lie");
    let dialogue =
        "solution:   42\n    interactor: lie\n    solution:   1\n    interactor: sorry\n";
    workspace.on_problem("test", &[]).fails(&["WA", "1 is odd", dialogue]);
}

#[test]
fn after_a_rejection_the_run_with_checks_tells_only_of_an_overflow() {
    let workspace = talking("rejected", "");
    // It rejects only once the solution has spoken. The second run has panicked by then.
    workspace.shell_script("rejected/ask", "read reply; exit 1");
    let ran = workspace.root.join("ran");
    for (failure, is_told) in [("panic!()", false), ("std::hint::black_box(u8::MAX) + 1", true)] {
        let _ = std::fs::remove_dir(&ran);
        let main = format!(
            "fn main() {{ let fail = || {failure};
            if std::fs::create_dir({ran:?}).is_err() {{ let _ = std::panic::catch_unwind(fail); }}
            println!() }}"
        );
        workspace.source("main.rs", &main);
        let said = workspace.on_problem("test", &[]).fails(&["the interactor rejects it"]).stdout;
        assert_eq!(said.contains("with checks on"), is_told, "{said}");
    }
}

#[test]
fn a_checker_judges_the_interactors_log() {
    let workspace = talking("logged", "checker = 'tokens'");
    workspace.write("testdata/logged/fine.ans", "2 4 7");
    workspace.on_problem("test", &[]).fails(&["expected \"7\", got \"6\""]);
}

#[test]
fn a_checker_that_no_setting_names_is_pointed_out_and_not_used() {
    let workspace = Workspace::with_sum("unnamed");
    for file in ["check.sh", "interactor.sh"] {
        workspace.shell_script(&format!("unnamed/{file}"), "exit 1");
    }
    workspace
        .on_problem("test", &[])
        .passes(&["put checker = \"check.sh\"", "put interactor = \"interactor.sh\""]);
}

#[test]
fn a_missing_answer_is_no_failure_where_the_checker_needs_one() {
    let workspace = Workspace::with_sum("comparing");
    workspace.settings("checker = 'check'");
    workspace.write("testdata/comparing/max.in", "9 9");
    workspace.shell_script("comparing/gen", "echo $1 $2");
    // This answer is no valid output, so only the stored case shows that it is needed.
    workspace.case("sample-1", "1 2", "best 3");
    for status in [1, 3] {
        let checker = format!(r#"[ "best $(cat "$2")" = "$(cat "$3")" ] || exit {status}"#);
        workspace.shell_script("comparing/check", &checker);
        assert_eq!(workspace.on_problem("test", &[]).passes(&[]).verdicts(), "sample-1=AC max=--");
    }
    for outcome in workspace.in_every_runner() {
        outcome.passes(&["not judged"]);
    }
    workspace.on_problem("stress", &["--size=1000", "--runs=2"]).passes(&["no answer was checked"]);
}

#[test]
fn a_checker_that_seldom_needs_the_answer_still_judges_the_rest() {
    let workspace = echoing("seldom", "checker = 'check'");
    let checker = r#"case $(cat "$2") in NO) cmp "$2" "$3";; 4) ;; *) exit 1;; esac"#;
    workspace.shell_script("seldom/check", checker);
    workspace.case("sample-1", "4", "6");
    workspace.write("testdata/seldom/none.in", "NO");
    workspace.write("testdata/seldom/odd.in", "5");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "sample-1=AC even=AC none=-- odd=WA");
}

#[test]
fn a_missing_answer_is_no_failure_where_the_interactor_needs_one() {
    let workspace = talking("consulting", "");
    workspace.edit("consulting/ask", "\nfor", "\n[ -s \"$3\" ] || exit 1\nfor");
    workspace.case("sample-1", "1", "anything");
    let outcome = workspace.on_problem("test", &[]).passes(&[]);
    assert_eq!((&*outcome.verdicts(), &*outcome.stderr), ("sample-1=AC fine=--", ""));
}

#[test]
fn an_overflow_is_found_in_a_dialogue() {
    let workspace = talking("doubled", "");
    workspace.edit("doubled/src/main.rs", "2 * number.parse::<u32>()", "3 * number.parse::<u32>()");
    workspace.write("testdata/doubled/fine.in", "2 4000000001");
    workspace.on_problem("test", &[]).fails(&["WA", "overflow at doubled/src/main.rs:6"]);
}

#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn a_python_checker_that_exits_with_a_message_rejects_any_bytes() {
    let workspace = echoing("exiting", "checker = 'check.py'");
    let checker = r#"import re, sys
if not re.fullmatch(rb"-?\d*[02468]", open(sys.argv[2], "rb").read().strip()):
    sys.exit("not an even number")"#;
    workspace.write("exiting/check.py", checker);
    for (name, output) in [("odd", "5"), ("text", "abc"), ("two", "2 4"), ("void", "")] {
        workspace.write(&format!("testdata/exiting/{name}.in"), output);
    }
    std::fs::write(workspace.root.join("testdata/exiting/x.in"), b"\x80").unwrap();
    assert_eq!(
        workspace.on_problem("test", &[]).verdicts(),
        "even=AC odd=WA text=WA two=WA void=WA x=WA"
    );
}

#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn the_manuals_interactor_works_as_it_stands() {
    let workspace = Workspace::new("manual_guess");
    workspace.settings("interactor = 'guess.py'\ntime-limit = 10");
    let (_, start) = include_str!("../../../judging.md").split_once("```python").unwrap();
    workspace.write("manual_guess/guess.py", start.split("```").next().unwrap());
    let main = r#"fn main() { for guess in 1.. {
        println!("{}", if guess == 2 && false { "abc".into() } else { guess.to_string() });
        if std::io::stdin().lines().next().unwrap().unwrap() == "=" { break } } }"#;
    workspace.write("testdata/manual_guess/20.in", "20");
    workspace.write("testdata/manual_guess/21.in", "21");
    workspace.source("main.rs", main);
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "20=AC 21=WA");
    workspace.source("main.rs", &main.replace(" && false", ""));
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "20=WA 21=WA");
}

#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn an_exception_in_python_is_no_verdict() {
    let workspace = echoing("polyglot", "checker = 'check.py'");
    workspace.write("testdata/polyglot/odd.in", "5");
    workspace
        .write("polyglot/check.py", "import sys\r\nsys.exit(int(open(sys.argv[2]).read()) % 2)");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "even=AC odd=WA");
    for source in ["if:", "print(typo)"] {
        workspace.write("polyglot/check.py", source);
        assert_eq!(
            workspace.on_problem("test", &[]).fails(&["raised an exception"]).verdicts(),
            ""
        );
    }
}

/// The solution repeats its input, and 4 is the only right output.
fn asserting(name: &'static str, file: &str, checker: &str, settings: &str) -> Workspace {
    let workspace = Workspace::new(name);
    workspace.source("main.rs", ECHO);
    workspace.settings(&format!("checker = '{file}'\n{settings}"));
    workspace.write(&format!("{name}/{file}"), checker);
    workspace.case("right", "4", "4");
    workspace.case("void", "", "4");
    workspace.case("wrong", "5", "4");
    workspace
}

const ASSERTS_IN_RUST: &str = r#"fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    assert_eq!(output.trim().parse::<u8>().unwrap(), 4);
}"#;
const BOTH_RUNS: &str = "given the answer as the output, the checker accepts that";

#[test]
fn a_panic_on_a_wrong_output_is_a_rejection_in_every_runner() {
    let workspace = asserting("unwrapping", "check.rs", ASSERTS_IN_RUST, "");
    let phrases = ["on this output the checker unwrapping/check.rs panicked", BOTH_RUNS];
    let [test, ..] = workspace.in_every_runner().map(|outcome| outcome.fails(&phrases));
    assert_eq!(test.fails(&["unwrapping/check.rs:3"]).verdicts(), "right=AC void=WA wrong=WA");
}

#[test]
#[ignore = "needs python3; .ci/run includes it"]
fn an_exception_on_a_wrong_output_is_a_rejection_under_either_protocol() {
    for (name, checker, settings) in [
        ("next", "import sys\nassert next(open(sys.argv[2])) == '4'", ""),
        ("next_kattis", "assert input() == '4'\nexit(42)", "protocol = 'kattis'"),
    ] {
        let outcome = asserting(name, "check.py", checker, settings).on_problem("test", &[]);
        let outcome = outcome.fails(&["raised an exception", "AssertionError", BOTH_RUNS]);
        assert_eq!(outcome.verdicts(), "right=AC void=WA wrong=WA");
    }
}

#[test]
fn stress_saves_what_the_checker_crashes_on() {
    let workspace = asserting("crashing", "check.rs", ASSERTS_IN_RUST, "");
    workspace.shell_script("crashing/gen", "echo $1");
    let phrases = ["??? with seed 5, size 5: the checker", "panicked", "no verdict; saved as"];
    workspace.on_problem("stress", &["--seed=4"]).fails(&phrases);
    assert_eq!(workspace.read("testdata/crashing/stress-5.in"), "5\n");
    workspace.shell_script("crashing/brute", "echo 4");
    workspace.on_problem("stress", &["--seed=6"]).fails(&["WA with seed 6", BOTH_RUNS]);
    assert_eq!(workspace.read("testdata/crashing/stress-6.out"), "4\n");
}

#[test]
fn stress_saves_nothing_where_the_checker_or_the_reference_is_at_fault() {
    let workspace = echoing("faulty", "checker = 'check'");
    workspace.shell_script("faulty/gen", "echo $1");
    workspace.shell_script("faulty/check", "exit 3");
    workspace.on_problem("stress", &[]).refuses(&["reports its own failure"]);
    workspace.shell_script("faulty/check", "kill -s KILL $$");
    workspace.shell_script("faulty/brute", "echo 4");
    workspace.on_problem("stress", &[]).refuses(&["given the answer as the output, the checker"]);
    assert!(!workspace.root.join("testdata/faulty/stress-1.in").exists());
}

fn with_cpp_checker(name: &'static str) -> Workspace {
    let workspace = echoing(name, "checker = 'check.cpp'");
    workspace.write(
        &format!("{name}/check.cpp"),
        "#include \"status.h\"\nint main() { return STATUS; }",
    );
    workspace
}

#[test]
#[ignore = "needs g++; .ci/run includes it"]
fn a_cpp_checker_that_is_saved_during_its_build_is_built_again() {
    let workspace = with_cpp_checker("raced");
    workspace.write("raced/status.h", &format!("#define STATUS 0 * {}", std::process::id()));
    let save = format!(
        "case \"$*\" in *' -o '*) echo '#define STATUS 1' > {:?};; esac",
        workspace.root.join("raced/status.h")
    );
    workspace.shell_script("compiler", &format!("g++ \"$@\" || exit; {save}"));
    let test =
        || Outcome::of(workspace.script("test", &["raced"]).env("CXX", "./compiler")).verdicts();
    assert_eq!([test(), test()], ["even=AC", "even=WA"]);
}

#[test]
#[ignore = "needs g++; .ci/run includes it"]
fn a_cpp_checker_follows_its_headers() {
    let workspace = with_cpp_checker("headed");
    workspace.write("headed/status.h", "#define STATUS 0");
    workspace.on_problem("test", &[]).passes(&[]);
    workspace.write("headed/status.h", "#define STATUS 1");
    assert_eq!(workspace.on_problem("test", &[]).verdicts(), "even=WA");
    workspace.write("headed/status.h", "");
    workspace.on_problem("test", &[]).refuses(&["the checker headed/check.cpp does not build"]);
}
