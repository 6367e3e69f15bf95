//! What a report shows of an answer and an output, and which of their lines it marks.

use super::report::Detail;
use super::tests::{numbers_to, reported, run, Bench};

const TOKENS: &str = r#""checker": "tokens""#;
const ANY_CASE: &str = r#""checker": "any-case""#;
const FLOATS: &str = r#""float-tolerance": 1e-6"#;
const ENDS_WELL: i32 = 0;
const CRASHES: i32 = 3;

fn report(settings: &str, answer: &str, output: &str, status: i32) -> String {
    let judged = Bench::new(settings, "", Some(answer)).assess(None, run(status, output, ""));
    reported(&judged, Detail::Brief)
}

/// The numbers of the lines that start with one of these marks, in the answer and in the output.
fn lines_with(marks: &[char], report: &str) -> [Vec<usize>; 2] {
    let (answer, output) = report.split_once("  actual:").unwrap();
    let number = |line: &str| line.strip_prefix(marks)?.split_once(" |")?.0.trim().parse().ok();
    [answer, output].map(|text| text.lines().filter_map(number).collect())
}

fn marked(report: &str) -> [Vec<usize>; 2] {
    lines_with(&['>'], report)
}

fn shown(report: &str) -> [Vec<usize>; 2] {
    lines_with(&['>', ' '], report)
}

/// Counts to `last`, but has an `x` after each of the wrong numbers.
fn wrong_on(wrong: &[usize], last: usize) -> String {
    let line = |it| if wrong.contains(&it) { format!("{it}x\n") } else { format!("{it}\n") };
    (1..=last).map(line).collect()
}

#[test]
fn short_texts_are_shown_whole_with_every_wrong_line_marked() {
    for settings in ["", TOKENS, ANY_CASE, FLOATS] {
        let report = report(settings, &numbers_to(10), &wrong_on(&[1, 7, 10], 10), ENDS_WELL);
        assert_eq!(marked(&report), [[1, 7, 10]; 2], "{report}");
        assert_eq!(shown(&report).map(|lines| lines.len()), [10, 10], "{report}");
        assert!(!report.contains("lines differ"), "{report}");
    }
}

#[test]
fn a_text_is_short_up_to_60_lines() {
    let lines = |answer, output| {
        let report = report("", &numbers_to(answer), &"x\n".repeat(output), ENDS_WELL);
        marked(&report).map(|lines| lines.len())
    };
    assert_eq!([lines(60, 60), lines(60, 61), lines(61, 60)], [[60, 60], [60, 4], [4, 60]]);
}

#[test]
fn a_text_is_short_up_to_7200_bytes() {
    let is_whole = |bytes| {
        let line = "x".repeat(bytes);
        report("", "y", &line, ENDS_WELL).ends_with(&format!("| {line}\n"))
    };
    assert_eq!([is_whole(7200), is_whole(7201)], [true, false]);
}

#[test]
fn a_short_output_that_a_checker_rejects_or_fails_on_is_shown_whole() {
    let bench = Bench::new(r#""checker": "c""#, "", Some(&numbers_to(60)));
    let report = |checker| {
        reported(&bench.assess(Some(checker), run(0, &numbers_to(60), "")), Detail::Brief)
    };
    assert_eq!(shown(&report("exit 1")).map(|lines| lines.len()), [60, 60]);
    assert!(report("exit 3").ends_with("    59\n    60\n"));
}

#[test]
fn a_line_that_the_problems_rule_accepts_has_no_mark() {
    for (settings, answer, output) in [
        ("", "1\n2\n3\n", "x\n2  \r\nx\n\n"),
        (FLOATS, "1.0\n2.0\n3.0\n", "1.1\n2.0000001\n3.1\n"),
        (TOKENS, "1\n2 2\n3\n", "x\n 2\t2\nx\n\n"),
        (ANY_CASE, "NO\nYES\nNO\n", "Yes\nYes\nYes\n"),
    ] {
        assert_eq!(marked(&report(settings, answer, output, ENDS_WELL)), [[1, 3]; 2], "{output}");
    }
}

#[test]
fn lines_that_are_missing_or_left_over_are_marked() {
    assert_eq!(marked(&report("", "1\n2\n3\n", "1\n", ENDS_WELL)), [vec![2, 3], vec![]]);
    assert_eq!(marked(&report("", "1\n", "1\n2\n3\n", ENDS_WELL)), [vec![], vec![2, 3]]);
}

#[test]
fn where_spacing_is_ignored_and_lines_do_not_pair_up_only_the_first_is_marked() {
    for (output, first) in [("x\n2 3\nx\n", 1), ("x 2\n3\n", 1), ("\nx 2\n3\nx\n", 2)] {
        let report = report(TOKENS, "1 2\n3\n4\n", output, ENDS_WELL);
        assert_eq!(marked(&report), [[1], [first]], "{report}");
    }
}

#[test]
fn a_long_output_has_marks_in_its_window_and_a_count() {
    let report = report("", &numbers_to(500), &wrong_on(&[100, 103, 500], 500), ENDS_WELL);
    assert_eq!(shown(&report), [[97, 98, 99, 100, 101, 102, 103]; 2]);
    assert_eq!(marked(&report), [[100, 103]; 2]);
    assert!(report.contains("\n  3 of 500 lines differ\n"), "{report}");
}

#[test]
fn the_count_needs_as_many_lines_that_pair_up() {
    for (settings, output, count) in [
        ("", "x\n".repeat(500) + "\n", Some("500 of 500 lines differ")),
        (TOKENS, wrong_on(&[9], 500), Some("1 of 500 lines differs")),
        ("", "x\n".repeat(499), None),
        (TOKENS, "x x\n".repeat(500), None),
    ] {
        let report = report(settings, &numbers_to(500), &output, ENDS_WELL);
        let said = report.lines().find(|line| line.contains("lines differ"));
        assert_eq!(said.map(str::trim), count, "{report}");
    }
    assert!(!report("", &"x".repeat(9999), "y", ENDS_WELL).contains("lines differ"));
}

#[test]
fn each_wrong_line_of_a_window_is_shown_at_its_own_difference() {
    let lines = |end| format!("{end}\n{}{end}\n", "5 ".repeat(4000));
    let report = report("", &lines("7"), &lines("8"), ENDS_WELL);
    assert!(report.contains(" 5 7\n  actual:") && report.ends_with(" 5 8\n"), "{report}");
}

#[test]
fn after_a_crash_the_lines_that_were_not_reached_have_no_mark() {
    for settings in ["", TOKENS] {
        for end in ["", "4", "44 "] {
            let output = format!("x\n2\nx\n{end}");
            let report = report(settings, "1\n2\n3\n44 4\n5\n", &output, CRASHES);
            assert_eq!(marked(&report), [[1, 3]; 2], "{report}");
        }
    }
}

#[test]
fn an_unfinished_line_is_wrong_only_if_it_cannot_become_the_expected_one() {
    for (settings, answer, output, is_wrong) in [
        ("", "123", "12", false),
        ("", "123", "13", true),
        ("", "123", "1234", true),
        ("", "123", "12 ", true),
        ("", "123", "123  \r", false),
        ("", "1 23", "1 ", false),
        ("", "1 23", "1 2", false),
        ("", "1 23", "1  ", true),
        ("", "1 23", "2 2", true),
        ("", "1\n", "1\n2", true),
        ("", "YES", "Ye", true),
        (ANY_CASE, "YES", "Ye", false),
        (ANY_CASE, "YES", "N", true),
        (TOKENS, "1 23", "1\n  2", false),
        (TOKENS, "1 23", "1 2\t", true),
        (TOKENS, "1 23", "1 3", true),
        (FLOATS, "0.5 1", "0.49", false),
        (FLOATS, "0.5 1", "0.49 ", true),
        (FLOATS, "0.5 12", "0.4999999 1", false),
        (FLOATS, "-0.5", "-", false),
        (FLOATS, "0.5", "NaN", true),
        (FLOATS, "NO", "0", true),
    ] {
        let report = report(settings, answer, output, CRASHES);
        assert_eq!(report.contains("before that, wrong answer"), is_wrong, "{report}");
        assert_eq!(report.contains("\n>"), is_wrong, "{report}");
    }
}

#[test]
fn a_long_unfinished_line_is_shown_at_its_difference_and_not_at_its_end() {
    for last in [100, 5000] {
        let answer = String::from_iter((0..last).map(|number| format!("{number} ")));
        let output = answer.replacen(" 2 ", " 99 ", 1);
        let report = report("", &answer, &output, CRASHES);
        for said in ["line 1, token 3:", ">    1 | 0 1 2 3 ", ">    1 | 0 1 99 3 "] {
            assert!(report.contains(said), "{report}");
        }
    }
}

#[test]
fn no_cut_splits_a_character() {
    for letter in ["é", "語", "🦀"] {
        for shift in 0..4 {
            let half = format!("{0}{1}{0}", "x".repeat(shift), letter.repeat(4000));
            let line = |middle| format!("{half}\n{half}{middle}{half}\n");
            let bench = Bench::new("", &line("a"), Some(&line("a")));
            let judged = bench.assess(None, run(0, &line("b"), &half));
            for detail in [Detail::Brief, Detail::Debug] {
                let report = reported(&judged, detail);
                assert!(report.contains("...") && !report.contains('\u{fffd}'), "{report}");
            }
        }
    }
}
