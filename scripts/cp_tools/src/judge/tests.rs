//! The judge on programs that need no compiler, and the report of each outcome.

use super::evidence::Role;
use super::protocol::HelperFiles;
use super::report::{self, Detail};
use super::*;
use crate::build::Program;
use crate::project::{cases::Case, problem::Problem, settings::Settings};
use crate::system::files::Scratch;
use crate::system::json::Json;
use crate::system::process::{Ending, Input, Limits, Process, Run};
use crate::Result;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

/// One case, with the settings to judge it by.
pub struct Bench {
    dir: Scratch,
    settings: Settings,
    case: Case,
}

impl Bench {
    pub fn new(settings: &str, input: &str, answer: Option<&str>) -> Self {
        let dir = Scratch::new().unwrap();
        let write = |name: &str, text: &str| {
            std::fs::write(dir.path().join(name), text).unwrap();
            dir.path().join(name)
        };
        let case = Case::new("case".into(), write("in", input), answer.map(|it| write("out", it)));
        let settings = Settings::read(&Json::parse(&format!("{{{settings}}}")).unwrap()).unwrap();
        Bench { dir, settings, case }
    }

    fn script(&self, name: &str, body: &str) -> Program {
        let path = self.dir.path().join(name);
        // By another process: a file that we hold open while a test forks cannot be run.
        let mut writer = std::process::Command::new("sh");
        writer.args(["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\""]).arg(&path).arg(body);
        assert!(writer.status().unwrap().success());
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        let mut program = Program::at(path);
        program.title = format!("the {name}");
        program
    }

    fn judge(&self, checker: Option<&str>, interactor: Option<&str>) -> Judge<'_> {
        let checker = checker.map(|body| self.script("checker", body));
        let interactor = interactor.map(|body| self.script("interactor", body));
        Judge {
            working_dir: self.dir.path(),
            root: self.dir.path(),
            settings: &self.settings,
            checker,
            interactor,
            stored: Vec::new(),
            needs_answers: Default::default(),
        }
    }

    pub fn assess(&self, checker: Option<&str>, run: Run) -> Result<Outcome> {
        self.judge(checker, None).judge_run(&self.case, run)
    }
}

pub fn run(status: i32, stdout: &str, stderr: &str) -> Run {
    let ending = Ending::Exited(ExitStatusExt::from_raw(status << 8));
    Run { ending, stdout: stdout.into(), stderr: stderr.into(), ..Run::default() }
}

/// The verdict, and what the report says below it.
pub fn reported(judged: &Result<Outcome>, detail: Detail) -> String {
    let entry = report::entry("case", judged, detail)
        .replace("\x1b[31m", "")
        .replace("\x1b[32m", "")
        .replace("\x1b[0m", "");
    match entry.split_once(" MiB  case") {
        Some((head, rest)) => format!("{}{rest}", head[..3].trim()),
        None => entry,
    }
}

fn compared(answer: Option<&str>, run: Run, detail: Detail) -> String {
    reported(&Bench::new("", "in", answer).assess(None, run), detail)
}

#[test]
fn an_accepted_run_shows_its_standard_error_only_when_debugging() {
    let accepted = |detail| compared(Some("\u{feff}1\r\n"), run(0, "1\n", "aside"), detail);
    assert_eq!(accepted(Detail::Output), "AC\n");
    assert_eq!(accepted(Detail::Debug), "AC\n  standard error:\n    aside\n");
    assert_eq!(compared(Some("1"), run(0, "1", ""), Detail::Debug), "AC\n");
}

#[test]
fn a_wrong_answer_shows_the_line_that_differs() {
    let report = "WA
  wrong answer on line 2: expected \"2\", got the end of the output
  the output has 1 line fewer than the answer
  input:\n    in
  expected:\n     1 | 1\n>    2 | 2
  actual:\n     1 | 1
  standard error:\n    aside\n";
    assert_eq!(compared(Some("1\n2\n"), run(0, "1\n", "aside"), Detail::Brief), report);
}

#[test]
fn a_long_line_is_shown_from_near_its_difference() {
    let line = |end: &str| format!("{}{}{end}", "a".repeat(100), "b".repeat(60));
    let report = compared(Some(&line("c")), run(0, &line("d"), ""), Detail::Brief);
    assert!(
        report.contains(&format!("expected ...\"{0}c\", got ...\"{0}d\"", "b".repeat(60))),
        "{report}"
    );
}

#[test]
fn a_long_line_names_its_first_wrong_token() {
    let line = |word: &str, end: &str| format!("1\n{}{end}\n", format!("{word} ").repeat(56));
    for (settings, actual, said) in [
        ("", line("0.5", "8 9"), "line 2, token 57: expected ..."),
        ("", line("0.5", "7"), "line 2, token 58: expected ..."),
        ("", line("0.5", "\n7 9"), "line 2, token 57: expected ..."),
        ("", line("0.5", " 7 9"), "line 2: expected ..."),
        (r#""float-tolerance": 1e-6"#, line("0.50", "8 9"), "0.50 8 9\"\n  input"),
        (r#""checker": "tokens""#, line("0.5", "8 9").replace('\n', " "), "line 1, token 58: "),
    ] {
        let bench = Bench::new(settings, "", Some(&line("0.5", "7 9")));
        let report = reported(&bench.assess(None, run(0, &actual, "")), Detail::Brief);
        assert!(report.contains(said), "{report}");
    }
}

#[test]
fn a_short_input_is_shown_whole_and_a_long_one_has_its_path() {
    let report = |input: &str, is_temporary| {
        let mut bench = Bench::new("", input, Some("1"));
        bench.case.is_temporary = is_temporary;
        reported(&bench.assess(None, run(0, "2", "")), Detail::Brief)
    };
    let shown = |report: String| (report.matches("x\n").count(), report.contains("the input in:"));
    assert_eq!(shown(report(&"x\n".repeat(60), false)), (60, false));
    assert_eq!(shown(report(&"x\n".repeat(61), false)), (12, true));
    assert_eq!(shown(report(&"x\n".repeat(61), true)), (12, false));
    assert_eq!(shown(report(&"x".repeat(7200), false)), (1, false));
    assert_eq!(shown(report(&"x".repeat(7201), false)), (0, true));
}

#[test]
fn a_timeout_after_many_lines_gets_the_hint_to_buffer() {
    let has_hint = |ending: &Ending, lines| {
        let run = Run { ending: ending.clone(), stdout: b"1\n".repeat(lines), ..Run::default() };
        compared(Some("1"), run, Detail::Brief).contains("BufWriter")
    };
    let (timed_out, crashed) = (Ending::TimedOut(Duration::ZERO), run(1, "", "").ending);
    assert!(has_hint(&timed_out, 10_000));
    assert!(!has_hint(&timed_out, 9_999) && !has_hint(&crashed, 10_000));
}

#[test]
fn a_remedy_is_given_as_the_lines_to_add() {
    let report = compared(Some("YES 2.50"), run(0, "yes 2.5", ""), Detail::Brief);
    assert!(
        report.contains("\n  checker = \"any-case\" and float-tolerance = 1e-9 would accept it;"),
        "{report}"
    );
}

#[test]
fn a_built_in_checker_is_used() {
    let judged =
        Bench::new(r#""checker": "tokens""#, "", Some("1 2")).assess(None, run(0, "1\n2", ""));
    assert_eq!(reported(&judged, Detail::Brief), "AC\n");
}

#[test]
fn a_crash_is_no_pass_even_with_the_right_output() {
    let report =
        "RE\n  crashed (exit status: 3)\n  input:\n    in\n  expected:\n     1 | 1\n  actual:\n     1 | 1\n";
    assert_eq!(compared(Some("1"), run(3, "1", ""), Detail::Brief), report);
}

pub fn numbers_to(last: usize) -> String {
    (1..=last).map(|number| format!("{number}\n")).collect()
}

/// The reports of runs that print this and do not end well. The answer counts to 90.
fn cut_short(settings: &str, checker: Option<&str>, output: &str) -> [String; 4] {
    let bench = Bench::new(settings, "in", Some(&numbers_to(90)));
    let flooded = Ending::Flooded { stream: "standard error".into() };
    let out_of_memory = Ending::OutOfMemory { limit_mib: 4 };
    [run(3, "", "").ending, Ending::TimedOut(Duration::ZERO), out_of_memory, flooded].map(
        |ending| {
            let run = Run { ending, stdout: output.into(), ..Run::default() };
            reported(&bench.assess(checker, run), Detail::Brief)
        },
    )
}

#[test]
fn a_wrong_line_before_a_crash_or_a_broken_limit_is_shown() {
    let output = numbers_to(20).replace("14", "x");
    for settings in ["", r#""checker": "tokens""#] {
        for (report, verdict) in
            cut_short(settings, None, &output).iter().zip(["RE", "TLE", "MLE", "WA"])
        {
            let said =
                "\n  before that, wrong answer on line 14: expected \"14\", got \"x\"\n  input:";
            assert!(report.starts_with(verdict) && report.contains(said), "{report}");
            assert!(
                report.contains(">   14 | 14\n") && report.contains(">   14 | x\n"),
                "{report}"
            );
        }
    }
}

#[test]
fn a_line_that_a_crash_has_cut_is_not_wrong_and_the_windows_are_there() {
    for report in cut_short("", None, &(numbers_to(70) + "7")) {
        let end = "    74 | 74\n    ... and 16 more lines\n  actual:
    68 | 68\n    69 | 69\n    70 | 70\n    71 | 7\n";
        assert!(report.ends_with(end) && report.contains("expected:\n    68 | 68\n"), "{report}");
        assert!(!report.contains("wrong") && !report.contains('>'), "{report}");
    }
}

#[test]
fn a_crash_is_not_compared_where_a_program_judges() {
    for report in cut_short(r#""checker": "c""#, Some("exit 0"), "x\n") {
        assert!(!report.contains("wrong") && !report.contains('>'), "{report}");
    }
    let bench = Bench::new(r#""interactor": "i""#, "", Some("1\n"));
    let judged = bench.judge(None, Some("exit 0")).judge_run(&bench.case, run(3, "x\n", ""));
    assert!(judged.unwrap().evidence.mismatch.is_none());
}

#[test]
fn a_crash_of_a_file_problem_is_compared_by_its_file_alone() {
    let bench = Bench::new(r#""output-file": "a.out""#, "", Some("1\n"));
    for (solution, is_wrong) in [("echo 2 > a.out; exit 1", true), ("echo 2; exit 1", false)] {
        let judged =
            bench.judge(None, None).judge(&bench.script("solution", solution), &bench.case);
        let report = reported(&judged, Detail::Brief);
        assert!(report.starts_with("RE\n  crashed"), "{report}");
        assert_eq!(report.contains("wrong answer"), is_wrong, "{report}");
    }
}

#[test]
fn the_windows_show_a_difference_far_along_a_line() {
    let line =
        |word: &str, count, end: &str| format!("{}{end}\n", format!("{word} ").repeat(count));
    let (third, longer_third) = (format!("0.{}", "3".repeat(30)), format!("0.{}", "3".repeat(60)));
    for (settings, answer, output) in [
        ("", line("5", 5000, "7"), line("5", 5000, "8")),
        (r#""checker": "tokens""#, line("5", 5000, "7"), line("5 ", 5000, "8")),
        (r#""checker": "any-case""#, "A".repeat(9000) + "7\n", "a".repeat(9000) + "8\n"),
        (r#""float-tolerance": 1e-6"#, line(&third, 300, "7"), line(&longer_third, 300, "8")),
    ] {
        let bench = Bench::new(settings, "", Some(&answer));
        let report = reported(&bench.assess(None, run(0, &output, "")), Detail::Brief);
        assert!(
            report.contains("7\n  actual:\n>    1 | ...") && report.ends_with("8\n"),
            "{report}"
        );
        assert!(report.contains("7\", got ") && report.contains("8\"\n"), "{report}");
    }
}

#[test]
fn the_windows_show_where_a_long_line_was_cut() {
    let start = "5 ".repeat(5000);
    let report =
        compared(Some(&format!("{start}789")), run(3, &format!("{start}78"), ""), Detail::Brief);
    assert!(report.contains(" 789\n  actual:") && report.ends_with(" 78\n"), "{report}");
}

#[test]
fn a_long_output_without_an_answer_is_shown_whole_only_if_asked_for() {
    let shown_lines = |lines, detail| {
        let report = compared(None, run(0, &"x\n".repeat(lines), ""), detail);
        assert!(
            report.starts_with("--\n  not judged, as it has no answer\n  output:\n"),
            "{report}"
        );
        report.matches("x\n").count()
    };
    assert_eq!(shown_lines(60, Detail::Brief), 60);
    assert_eq!([shown_lines(61, Detail::Brief), shown_lines(61, Detail::Output)], [12, 61]);
}

#[test]
fn a_bom_in_the_input_is_pointed_out_on_a_failure() {
    let report = |output| {
        reported(
            &Bench::new("", "\u{feff}1", Some("1")).assess(None, run(0, output, "")),
            Detail::Brief,
        )
    };
    assert!(report("2").contains("the input starts with a BOM"));
    assert_eq!(report("1"), "AC\n");
}

#[test]
fn an_answer_in_utf_16_gives_no_verdict() {
    for bytes in [b"\xff\xfe1\0", b"\xfe\xff\x001"] {
        let bench = Bench::new("", "", Some(""));
        std::fs::write(bench.dir.path().join("out"), bytes).unwrap();
        let report = reported(&bench.assess(None, run(0, "1", "")), Detail::Brief);
        assert!(report.starts_with("??? case: ") && report.contains("is UTF-16"), "{report}");
    }
}

#[test]
fn memory_is_never_shown_within_a_limit_that_it_broke() {
    let mut run = Run { ending: Ending::OutOfMemory { limit_mib: 4 }, ..Run::default() };
    (run.peak_bytes, run.time) = ((4 << 20) + 1, Duration::from_millis(12));
    let entry = report::entry("case", &Bench::new("", "", None).assess(None, run), Detail::Brief);
    assert!(
        entry.contains("MLE")
            && entry.contains(" 12 ms    4.1 MiB  case\n  needed more than 4 MiB"),
        "{entry}"
    );
}

#[test]
fn memory_that_was_not_measured_to_the_end_is_marked() {
    for (peak_bytes, may_miss_peak, shown) in [
        (0, true, "ms      ? MiB"),
        (1_300_000, true, "ms  > 1.2 MiB"),
        (1_300_000, false, "ms    1.3 MiB"),
    ] {
        let run = Run { peak_bytes, may_miss_peak, ..Run::default() };
        let heading = report::heading("case", &Bench::new("", "", None).assess(None, run));
        assert!(heading.contains(shown), "{heading}");
    }
}

#[test]
fn the_tally_counts_each_kind_of_end() {
    let mut tally = Tally::default();
    let mut after = |answer, status| {
        tally.count(&Bench::new("", "", answer).assess(None, run(status, "", "")));
        tally.to_string()
    };
    assert_eq!(after(Some(""), 0), "1 of 1 cases passed");
    assert_eq!(after(None, 0), "1 passed, 1 not judged");
    assert_eq!(after(None, 1), "1 of 3 cases failed");
}

#[test]
fn a_problems_files_stand_in_for_the_streams() {
    let bench = Bench::new(r#""input-file": "a.in", "output-file": "a.out""#, "1", Some("1"));
    for (solution, start) in [
        ("cat a.in - > a.out", "AC\n"),
        ("cat a.in", "WA\n  it did not write a.out\n"),
        ("exit 1", "RE\n"),
    ] {
        let judged =
            bench.judge(None, None).judge(&bench.script("solution", solution), &bench.case);
        assert!(reported(&judged, Detail::Brief).starts_with(start), "{solution}");
    }
}

#[test]
fn a_first_run_that_is_held_up_does_not_count() {
    for interactor in [None, Some("read a")] {
        let settings = if interactor.is_some() { r#", "interactor": "i""# } else { "" };
        let bench = Bench::new(&format!(r#""time-limit": 2{settings}"#), "", Some("1"));
        let solution = bench.script("solution", "mkdir \"$0.ran\" && sleep 600; echo 1");
        let report =
            reported(&bench.judge(None, interactor).judge(&solution, &bench.case), Detail::Brief);
        assert!(report.starts_with("AC\n  this is a second run;"), "{report}");
    }
}

#[test]
fn a_run_was_held_up_only_with_little_cpu_time_and_a_known_cause() {
    for (clock, cpu, delay, is_first_launch, expected) in [
        (1000, 749, 0, true, true),
        (1000, 750, 250, true, false),
        (5000, 1000, 4000, false, true),
        (5000, 1001, 3999, false, false),
        (1000, 0, 201, false, true),
        (1000, 0, 200, false, false),
    ] {
        let [time, cpu_time, delay] = [clock, cpu, delay].map(Duration::from_millis);
        let run = Run { time, cpu_time, delay, ..run(0, "", "") };
        let found = steps::was_held_up(&run, Duration::from_secs(1), is_first_launch);
        assert_eq!(found, expected, "{clock} {cpu} {delay:?}");
    }
}

#[test]
fn a_no_break_space_in_an_answer_is_a_space() {
    let verdict =
        |answer, output| compared(Some(answer), run(0, output, ""), Detail::Brief)[..2].to_string();
    assert_eq!(verdict("1\u{a0}2\u{202f}\n\u{200b}é", "1 2\né"), "AC");
    assert_eq!(verdict("1\u{a0}2", "1\u{a0}2"), "AC");
    assert_eq!(verdict("1 2", "1\u{a0}2"), "WA");
}

fn checked(protocol: &str, checker: &str) -> Result<Outcome> {
    let settings = format!(r#""checker": "c", "protocol": "{protocol}""#);
    Bench::new(&settings, "\u{feff}in", Some("answer")).assess(Some(checker), run(0, "output", ""))
}

#[test]
fn each_protocol_has_its_arguments_and_its_message() {
    let testlib = checked("testlib", "cat \"$@\" - >&2");
    assert_eq!(reported(&testlib, Detail::Brief), "AC\n  the checker says: inoutputanswer\n");
    let kattis = checked("kattis", "cat \"$1\" \"$2\" - > \"$3judgemessage.txt\"; exit 43");
    let start = "WA\n  the checker rejects it\n  the checker says: inansweroutput\n";
    assert!(reported(&kattis, Detail::Brief).starts_with(start));
}

#[test]
fn a_checkers_status_gives_the_verdict() {
    use Verdict::*;
    for (protocol, checker, expected) in [
        ("testlib", "exit 0", Ok(Accepted)),
        ("testlib", "exit 1", Ok(WrongAnswer)),
        ("testlib", "exit 2", Ok(WrongAnswer)),
        ("testlib", "exit 8", Ok(WrongAnswer)),
        ("testlib", "echo 'SyntaxError' >&2; exit 1", Ok(WrongAnswer)),
        ("testlib", "echo 'points 0.5' >&2; exit 7", Ok(PartlyCorrect)),
        ("testlib", "echo 'partially correct (0)' >&2", Ok(PartlyCorrect)),
        ("testlib", "echo 'partially correct (50)' >&2; exit 50", Ok(PartlyCorrect)),
        ("testlib", "exit 3", Err("reports its own failure")),
        ("testlib", "exit 42", Err("answers as Kattis's do; set protocol = \"kattis\"")),
        ("testlib", "exit 5", Err("exited with status 5, which is no verdict")),
        ("testlib", "kill -s KILL $$", Err("crashed (signal: 9 (SIGKILL))")),
        ("kattis", "exit 42", Ok(Accepted)),
        ("kattis", "exit 0", Err("exited with status 0, which is no verdict")),
        (
            "kattis",
            "touch \"$3nextpass.in\"; exit 42",
            Err("wrote nextpass.in, but multi-pass problems are not supported"),
        ),
    ] {
        let found = checked(protocol, checker).map(|it| it.verdict);
        let found = found.map_err(|cause| cause.lines().next().unwrap().to_string());
        assert_eq!(found, expected.map_err(|it| format!("the checker {it}")), "{checker}");
    }
}

#[test]
fn a_partial_score_is_shown_and_is_a_failure() {
    let judged = checked("testlib", "echo 'points 0.5' >&2; exit 7");
    let start = "PC\n  the checker gives it a partial score\n  the checker says: points 0.5\n";
    assert!(reported(&judged, Detail::Brief).starts_with(start));
}

#[test]
fn a_checkers_failure_is_shown_with_what_it_said() {
    let report = reported(&checked("testlib", "echo no jury; exit 3"), Detail::Brief);
    let start = "??? case: the checker reports its own failure\n  it said:\n    no jury\n";
    assert_eq!(report, format!("{start}  input:\n    \u{feff}in\n  output:\n    output\n"));
}

#[test]
fn a_run_on_the_answer_decides_what_a_crash_means() {
    let [accept, reject, crash] = ["exit 0", "exit 1", "kill -s KILL $$"];
    let second = "given the answer as the output, the checker";
    for (on_output, on_answer, verdict, end_of_line) in [
        (crash, accept, "WA", Some("accepts that")),
        (crash, reject, "???", Some("rejects that too")),
        (crash, crash, "???", Some("crashed (signal: 9 (SIGKILL))")),
        (reject, accept, "WA", None),
        (reject, reject, "WA", Some("rejects that too")),
        (reject, crash, "WA", Some("crashed (signal: 9 (SIGKILL))")),
        ("exit 3", accept, "???", None),
        ("exit 5", accept, "???", None),
        ("exit 101", accept, "???", None),
        (
            "echo memory allocation of 9 bytes failed >&2; kill -s ABRT $$",
            accept,
            "WA",
            Some("accepts that"),
        ),
        (accept, crash, "AC", None),
    ] {
        let checker = format!("if cmp -s \"$2\" \"$3\"; then {on_answer}; else {on_output}; fi");
        let report = reported(&checked("testlib", &checker), Detail::Brief);
        let told = report.lines().find_map(|line| line.trim().strip_prefix(second));
        assert!(report.starts_with(verdict), "{checker}: {report}");
        assert_eq!(told.map(str::trim), end_of_line, "{checker}");
    }
}

#[test]
fn a_checker_that_times_out_is_not_asked_again() {
    let mut bench = Bench::new(r#""checker": "c""#, "", Some("answer"));
    bench.settings.helper_limits.time = Duration::from_millis(200);
    let judged = bench.assess(Some("cmp -s \"$2\" \"$3\" || sleep 600"), run(0, "output", ""));
    let report = reported(&judged, Detail::Brief);
    assert!(report.starts_with("??? case: the checker timed out"), "{report}");
}

fn by_eye(answer: &str, output: &str) -> String {
    let bench = Bench::new(r#""checker": "by-eye""#, "in", Some(answer));
    reported(&bench.assess(None, run(0, output, "")), Detail::Brief)
}

#[test]
fn by_eye_states_the_broken_rule_and_marks_only_its_lines() {
    let report = "WA
  the lines that say only YES, NO or -1 must agree, but the answer has -1 on line 2, and the output has no further one
  input:\n    in
  expected:\n     1 | 1\n>    2 | -1
  actual:\n     1 | 2\n     2 | 3\n";
    assert_eq!(by_eye("1\n-1\n", "2\n3\n"), report);
    assert!(by_eye("1", "").starts_with("WA\n  the output is empty, and the answer is not\n"));
}

#[test]
fn by_eye_advises_no_other_setting() {
    let report = by_eye("YES", "Yes");
    assert!(report.starts_with("--\n") && !report.contains("any-case"), "{report}");
}

#[test]
fn an_interactors_failure_is_shown_with_the_dialogue() {
    let report = dialogue("read a; exit 3", "echo ask");
    let end = "  input: (empty)\n  end of the dialogue:\n    solution:   ask\n";
    assert!(report.starts_with("??? case: the interactor") && report.ends_with(end), "{report}");
}

#[test]
fn a_rejection_without_an_answer_says_so() {
    let bench = Bench::new(r#""checker": "c""#, "", None);
    let mentions_it = |checker| {
        reported(&bench.assess(Some(checker), run(0, "", "")), Detail::Brief)
            .contains("given an empty one")
    };
    assert_eq!([mentions_it("exit 1"), mentions_it("exit 0")], [true, false]);
}

#[test]
fn an_exception_in_python_is_the_checkers_own_failure() {
    let bench = Bench::new("", "", None);
    let files = HelperFiles::new(&bench.settings, b"", b"").unwrap();
    let checker = Program::at("check.py".into());
    let ruling = files.ruling(Role::Checker, &checker, run(1, "", "SyntaxError"));
    assert!(ruling.verdict.unwrap_err().ends_with("raised an exception"));
}

#[test]
fn an_explanation_is_the_report_without_its_first_line() {
    let judged = Bench::new("", "in", None).assess(None, run(3, "", ""));
    let explanation = report::explanation(&judged.ok().unwrap());
    assert_eq!(explanation, "crashed (exit status: 3)\n  input:\n    in\n  actual: (empty)\n");
}

/// A problem with these settings, in a workspace whose files hold their own names.
fn problem(settings: &str, files: &[&str]) -> (Scratch, Problem) {
    let root = Scratch::new().unwrap();
    let write = |name: &str, text: &str| {
        let file = root.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    };
    write("Cargo.toml", "[workspace]\nmembers = ['p']");
    write("p/Cargo.toml", &format!("[package]\nname = 'p'\n[package.metadata.judge]\n{settings}"));
    files.iter().chain(&["p/src/main.rs"]).for_each(|name| write(name, name));
    let problem = Problem::load(root.path(), &root.path().join("p")).unwrap();
    (root, problem)
}

#[cfg(target_os = "linux")]
#[test]
fn the_caveats_are_an_unused_helper_and_a_lowered_stack() {
    for (settings, starts) in [
        ("checker = 'tokens'\nstack-size = 512", &[][..]),
        ("", &["check.py is not used until you put checker = \"check.py\""]),
        ("checker = 'tokens'\nstack-size = 513", &["the stack is lowered to 512 MiB"]),
    ] {
        let (_root, problem) = problem(settings, &["p/check.py"]);
        let found = steps::caveats(&problem, crate::system::os::Linker::Apple).unwrap();
        assert_eq!(found.len(), starts.len(), "{found:?}");
        assert!(found.iter().zip(starts).all(|(it, start)| it.starts_with(start)), "{found:?}");
    }
}

#[test]
fn only_a_program_takes_the_ans_beside_another_out() {
    let files = ["testdata/p/1.in", "testdata/p/1.out", "testdata/p/1.ans", "p/c"];
    let answer = |settings| {
        let (_root, problem) = problem(settings, &files);
        Judge::new(&problem, Vec::new())
            .unwrap()
            .answer(&crate::project::cases::find(&problem).unwrap()[0])
    };
    assert_eq!(answer("checker = 'c'").unwrap().unwrap(), b"testdata/p/1.ans");
    assert!(answer("").unwrap_err().ends_with("that differ"));
}

#[test]
fn a_checker_judges_the_log_of_a_dialogue_that_was_accepted() {
    let bench = Bench::new(r#""interactor": "i", "checker": "c""#, "", None);
    for (interactor, start) in [
        ("echo log > \"$2\"", "WA\n  the checker rejects it\n  the checker says: log\n"),
        ("exit 1", "WA\n  the interactor rejects it\n  input"),
    ] {
        let judge = bench.judge(Some("cat \"$2\"; exit 1"), Some(interactor));
        let report =
            reported(&judge.judge(&bench.script("solution", ":"), &bench.case), Detail::Brief);
        assert!(report.starts_with(start), "{report}");
    }
}

#[test]
fn a_checker_cannot_overrule_an_interactor_that_rejects_after_the_solutions_end() {
    let bench = Bench::new(r#""interactor": "i", "checker": "c""#, "", None);
    let judge = bench.judge(Some("exit 0"), Some("cat; exit 1"));
    let judged = judge.judge(&bench.script("solution", ":"), &bench.case);
    assert_eq!(judged.unwrap().verdict, Verdict::WrongAnswer);
}

#[test]
fn a_log_that_is_compared_is_measured_as_the_output() {
    let bench = Bench::new(r#""interactor": "i", "checker": "tokens""#, "", Some("1\n2\n"));
    let report = |log: &str| {
        let judge = bench.judge(None, Some(&format!("printf '{log}' > \"$2\"")));
        reported(&judge.judge(&bench.script("solution", ":"), &bench.case), Detail::Brief)
    };
    assert_eq!(report("1 2"), "AC\n");
    assert!(report("3").contains("the output has 1 line fewer"));
    assert!(!report("1\n3").contains("fewer"));
}

/// The report of a dialogue, within a limit of one second.
fn dialogue(interactor: &str, solution: &str) -> String {
    let bench = Bench::new(r#""interactor": "i", "time-limit": 1"#, "", None);
    let judge = bench.judge(None, Some(interactor));
    reported(&judge.judge(&bench.script("solution", solution), &bench.case), Detail::Brief)
}

#[test]
fn a_failure_shows_the_end_of_a_dialogue_and_debugging_shows_all_of_any() {
    let bench = Bench::new(r#""interactor": "i""#, "", None);
    let solution = bench.script("solution", "seq 20");
    let shown_lines = |interactor, detail| {
        let judged = bench.judge(None, Some(interactor)).judge(&solution, &bench.case);
        reported(&judged, detail).matches("solution: ").count()
    };
    let (accepts, rejects) = ("cat > log", "cat > log; exit 1");
    assert_eq!(
        [shown_lines(accepts, Detail::Output), shown_lines(accepts, Detail::Debug)],
        [0, 20]
    );
    assert_eq!(
        [shown_lines(rejects, Detail::Output), shown_lines(rejects, Detail::Debug)],
        [12, 20]
    );
}

#[test]
fn a_slow_reply_does_not_cost_the_solution_its_time() {
    assert_eq!(dialogue("read a; sleep 1.5; echo yes", "echo ask; read a"), "AC\n");
}

#[test]
fn a_slow_end_does_not_cost_the_solution_its_time() {
    assert_eq!(dialogue("read a; sleep 1.5", "echo ask; cat"), "AC\n");
}

#[test]
fn a_deadlock_gets_its_possible_causes() {
    let report = dialogue("echo go; read a", "read a; read b");
    assert!(report.starts_with("TLE\n  timed out"), "{report}");
    assert!(["flush", "newline", "end of the input"].iter().all(|it| report.contains(it)));
    assert!(report.ends_with("end of the dialogue:\n    interactor: go\n"), "{report}");
}

#[test]
fn a_solution_that_works_too_long_gets_no_hint() {
    let report = dialogue("read a", "while :; do :; done");
    assert!(report.starts_with("TLE\n") && !report.contains("flush"), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_solution_that_sleeps_gets_no_hint() {
    let report = dialogue("read a", "exec sleep 600");
    assert!(report.starts_with("TLE\n") && !report.contains("flush"), "{report}");
}

#[test]
fn an_acceptance_does_not_excuse_a_hang() {
    assert!(dialogue("exit 0", "sleep 600").starts_with("TLE\n"));
}

#[test]
fn an_acceptance_does_not_excuse_a_crash() {
    assert!(dialogue("exit 0", "cat; exit 1").starts_with("RE\n"));
}

#[test]
fn a_rejection_comes_before_the_solutions_own_failure() {
    for solution in ["cat; exit 1", "sleep 600"] {
        assert!(dialogue("exit 1", solution).starts_with("WA\n  the interactor rejects it\n"));
    }
}

#[test]
fn a_rejection_that_a_crash_has_caused_does_not_count() {
    assert!(dialogue("read a; exit 1", "exit 1").starts_with("RE\n"));
}

#[test]
fn a_solution_that_ends_too_soon_is_the_interactors_to_judge() {
    assert!(dialogue("read a; exit 1", "exit 0").starts_with("WA\n"));
}

fn shell(script: &str, limit_millis: u64) -> Process {
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script]);
    let limits = Limits {
        time: Duration::from_millis(limit_millis),
        memory_mib: 64,
        stack_mib: 8,
        address_space_mib: None,
    };
    Process::start(command, Input::Dialogue, limits).unwrap()
}

#[test]
fn work_that_is_done_while_the_interactor_talks_counts() {
    let solution = shell("(ulimit -c 0; ulimit -t 1; while :; do :; done); exit 0", 900);
    let interactor = shell("while echo; do sleep 0.05; done & cat", 60_000);
    let talk = interaction::interact(solution, interactor, Ending::is_success).unwrap();
    assert_eq!(talk.solution.ending, Ending::TimedOut(Duration::from_millis(900)));
}

/// The interactor has 0.3 s. Returns its ending, if its opinion counts.
fn with_hasty_limits(interactor: &str, solution: &str) -> Option<Ending> {
    let talk =
        interaction::interact(shell(solution, 500), shell(interactor, 300), Ending::is_success);
    talk.unwrap().interactor.map(|run| run.ending)
}

#[test]
fn an_interactor_that_takes_too_long_is_to_blame() {
    let timed_out = Some(Ending::TimedOut(Duration::from_millis(300)));
    assert_eq!(with_hasty_limits("sleep 600", "read a"), timed_out);
    assert_eq!(
        with_hasty_limits("while read a; do sleep 0.1; echo; done", "while echo; do read a; done"),
        timed_out
    );
}

#[test]
fn an_interactor_that_only_seemed_to_work_is_not_to_blame() {
    assert_eq!(with_hasty_limits("cat; exit 1", "read a"), None);
}
