//! Puts the judge's outcomes into words.

use super::compare::{finished_lines, Mismatch, Rule};
use super::excerpt::{self, excerpt, one_line, shorten, Part, Window, SHOWN_LINES, SHOWN_WIDTH};
use super::follow_up::parts::{length_in_lines, BUDGET, MAX_LINES, MAX_MIB};
use super::follow_up::wrong_test::{Alone, Discovery, Symptom, WrongTest};
use super::follow_up::{overflow::OverflowCheck, FollowUp};
use super::interaction::KEPT_LINES;
use super::outcome::{HelperRuling, Outcome, Role, Tally, Verdict};
use super::panic::Panic;
use super::retrial::Retrial;
use super::BOM;
use crate::project::settings::Comparison;
use crate::system::console::paint;
use crate::system::process::{Ending, Run};
use crate::Result;
use std::fmt::{self, Display};

/// From about this many lines, writing each one separately takes a noticeable time.
const MANY_LINES: usize = 10_000;
const HASH_ORDER: &str = "one possible cause is the order of a HashMap or a HashSet";

/// How much to show of a run that has not failed.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Brief,
    /// All of an output that was not judged.
    Output,
    /// That, all of standard error, and the dialogue with an interactor.
    Debug,
}

impl Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { passed, unjudged, failed } = *self;
        match (unjudged, failed) {
            (0, 0) => write!(formatter, "{passed} of {passed} cases passed"),
            (_, 0) => write!(formatter, "{passed} passed, {unjudged} not judged"),
            _ => write!(formatter, "{failed} of {} cases failed", self.total()),
        }
    }
}

pub fn entry(case: &str, judged: &Result<Outcome>, detail: Detail) -> String {
    heading(case, judged) + &judged.as_ref().map_or(String::new(), |it| body(it, detail))
}

/// The start of an entry: the verdict with the time and the memory, or else why there is none.
pub fn heading(case: &str, judged: &Result<Outcome>) -> String {
    let outcome = match judged {
        Ok(outcome) => outcome,
        Err(cause) => return format!("{} {case}: {cause}\n", paint("???", false)),
    };
    let verdict = paint(&format!("{:3}", outcome.verdict), !outcome.verdict.is_failure());
    let millis = outcome.run.time.as_millis();
    format!("{verdict} {millis:5} ms {:>6} MiB  {case}\n", peak_in_mebibytes(&outcome.run))
}

/// What broke a limit is never shown within it, so a figure is rounded up unless it follows a `>`.
fn peak_in_mebibytes(run: &Run) -> String {
    let tenths = (run.peak_bytes * 10) as f64 / f64::from(1 << 20);
    let rounded = if run.may_miss_peak { tenths.floor() } else { tenths.ceil() };
    marked_peak(run, rounded / 10.0)
}

/// `figure` is the run's peak memory in MiB or MB. It is marked unless it was measured to the end.
pub fn marked_peak(run: &Run, figure: f64) -> String {
    if figure < 0.1 {
        "?".into()
    } else if run.may_miss_peak {
        format!("> {figure:.1}")
    } else {
        format!("{figure:.1}")
    }
}

/// The rest of an entry.
pub fn body(outcome: &Outcome, detail: Detail) -> String {
    let reasons = reasons(outcome).into_iter().map(|reason| format!("  {reason}\n"));
    reasons.chain([evidence(outcome, detail)]).collect()
}

/// Why a case failed, to follow a colon.
pub fn explanation(outcome: &Outcome) -> String {
    format!("{}\n{}", reasons(outcome).join("\n  "), evidence(outcome, Detail::Brief))
}

/// The entry of a case that fails after all. Anything else is one line, which is a warning unless
/// it explains a failure.
pub fn follow_up(follow_up: &FollowUp) -> String {
    match follow_up {
        FollowUp::FailsCapped { case, limit_mib, judged } => format!(
            "warning: with its address space limited to {limit_mib} MiB, {case} {}; one possible cause is that limit, which some judges set",
            end_of(judged)
        ),
        FollowUp::FailsAfterAll { case, judged } => entry(case, judged, Detail::Brief).trim_end().into(),
        FollowUp::Overflow { case, verdict, check } => match verdict {
            Verdict::Accepted => format!("warning: {case} passes only when optimised; {check}"),
            Verdict::NotJudged => format!("warning: {case}: {check}"),
            _ => format!("{case}: {check}"),
        },
    }
}

/// How the checker or the interactor has failed, if it has, with what it was asked to judge.
pub fn of_failed_helper(outcome: &Outcome) -> Option<String> {
    let HelperRuling { verdict: Err(failure), message, .. } = outcome.rulings.last()? else {
        return None;
    };
    let said = excerpt("it said", message.trim_ascii(), Part::BothEnds);
    let judged = match &outcome.dialogue {
        Some(lines) => dialogue_of(lines, Detail::Brief),
        None => excerpt("output", &outcome.run.stdout, Part::Start),
    };
    Some(format!("{failure}\n{said}{}{}", input_of(outcome), judged.trim_end()))
}

/// How a case has failed, in one line that follows its name.
fn end_of(judged: &Result<Outcome>) -> String {
    match judged {
        Ok(outcome) => {
            let panic = outcome.panic().map(|it| it.to_string());
            let causes = Vec::from_iter(main_reason(outcome).into_iter().chain(panic));
            format!("ends in {}: {}", outcome.verdict, causes.join("; "))
        }
        Err(cause) => format!("gets no verdict: {}", one_line(cause.as_bytes())),
    }
}

/// How a failure differs from the run before it, in which the case has passed.
fn earlier_pass(retrial: Retrial) -> String {
    match retrial {
        Retrial::WithCrlf { site } => format!(
            "it passes with LF line ends, but {site} sends CRLF, and so did this run; trim_end() cuts off either"
        ),
        Retrial::Unchanged => format!("an earlier run on the same input did not fail; {HASH_ORDER}"),
    }
}

/// What the search among the tests of one input has found.
fn discovery(discovery: &Discovery) -> String {
    match discovery {
        Discovery::Test(WrongTest { number, count, symptom, .. }) => match symptom {
            Symptom::Crash => format!("the crash is in test {number} of {count}"),
            Symptom::Output => format!("the first difference is in test {number} of {count}"),
        },
        Discovery::Unsteady => format!("a second run on the same input gave another result; {HASH_ORDER}"),
        Discovery::UnreadLine => "it prints the same without the last line of the input; does a test return before it has read all of its lines?".into(),
        Discovery::TooLarge => format!("no single test was looked for, as the input or the output is over {MAX_LINES} lines or {MAX_MIB} MiB"),
        Discovery::OutOfTime => format!("no single wrong test was found within {BUDGET:?}"),
    }
}

/// What a test does alone, unless it fails in the same way.
fn dependence(test: &WrongTest) -> Option<String> {
    let Alone::Differs { is_line_right } = test.alone else { return None };
    let change = match test.symptom {
        Symptom::Output => "prints something else",
        Symptom::Crash => "does not crash",
    };
    let line = match is_line_right {
        Some(true) => "; the marked line is then the expected one",
        Some(false) => "; the marked line is then not the expected one either",
        None => "",
    };
    Some(format!("alone that test {change}, so it depends on what came before{line}"))
}

/// By how many lines an output that differs from its answer is too long or too short, if at all.
fn length_gap(outcome: &Outcome) -> Option<String> {
    if outcome.mismatch.is_none() || !outcome.run.ending.is_success() {
        return None;
    }
    let answer = outcome.answer.as_ref()?;
    let [wanted, got] = [answer, &outcome.run.stdout].map(|text| length_in_lines(text));
    let (gap, way) = (got.abs_diff(wanted), if got > wanted { "more" } else { "fewer" });
    let unit = if gap == 1 { "line" } else { "lines" };
    let is_later_test = outcome.wrong_test().is_some_and(|test| test.number > 1);
    let doubt = if is_later_test { ", so the mistake may be in an earlier test" } else { "" };
    (gap > 0).then(|| format!("the output has {gap} {unit} {way} than the answer{doubt}"))
}

/// Names a likely cause of a broken limit.
fn hint(run: &Run) -> Option<String> {
    match run.ending {
        Ending::OutOfMemory { .. } if run.last_reading.stack_bytes > run.peak_bytes / 2 => Some(
            "most of that was the stack; look for a recursion that is endless or too deep".into(),
        ),
        Ending::OutOfMemory { .. } if run.last_reading.has_threads => Some(
            "a thread's stack counts too, so an endless recursion is one possible cause".into(),
        ),
        Ending::TimedOut(_) => {
            let lines = excerpt::count_lines(&run.stdout);
            (lines >= MANY_LINES).then(|| format!(
                "it had printed {lines} lines; if it prints them one by one with println!, write to a BufWriter instead"
            ))
        }
        _ => None,
    }
}

/// What has decided the verdict. An acceptance needs no reason.
fn main_reason(outcome: &Outcome) -> Option<String> {
    if let Some(HelperRuling { by, verdict, .. }) = outcome.objection() {
        let is_partial = *verdict == Ok(Verdict::PartlyCorrect);
        Some(format!("{by} {}", if is_partial { "gives it a partial score" } else { "rejects it" }))
    } else if outcome.verdict == Verdict::NotJudged {
        Some("not judged, as it has no answer".into())
    } else if !outcome.run.ending.is_success() {
        Some(outcome.run.ending.to_string())
    } else if let Some(file) = &outcome.missing_file {
        Some(format!("it did not write {file}"))
    } else {
        outcome.mismatch.as_ref().map(describe)
    }
}

fn reasons(outcome: &Outcome) -> Vec<String> {
    let mut reasons = Vec::from_iter(main_reason(outcome));
    if !outcome.run.ending.is_success() {
        reasons
            .extend(outcome.mismatch.as_ref().map(|it| format!("before that, {}", describe(it))));
    }
    reasons.extend(outcome.retrial.map(earlier_pass));
    reasons.extend(outcome.mismatch.as_ref().and_then(|it| it.remedy).map(advise));
    if outcome.was_deadlocked && outcome.verdict == Verdict::TimeLimit {
        reasons.push("it was waiting, not working; possible causes are a missing flush or newline after a question, and a read to the end of the input".into());
    }
    reasons.extend(outcome.discovery.as_ref().map(discovery));
    reasons.extend(outcome.wrong_test().and_then(dependence));
    reasons.extend(length_gap(outcome));
    reasons.extend(hint(&outcome.run));
    for HelperRuling { by, verdict, message } in &outcome.rulings {
        if !message.trim_ascii().is_empty() {
            reasons.push(format!("{by} says: {}", one_line(message)));
        }
        if *by == Role::Checker && *verdict == Ok(Verdict::WrongAnswer) && outcome.answer.is_none()
        {
            reasons.push("the case has no answer, so the checker was given an empty one".into());
        }
    }
    if outcome.is_second_run {
        let reason =
            "this is a second run; the first was over the limit, but little of that was CPU time";
        reasons.push(reason.into());
    }
    if outcome.verdict.is_failure() && outcome.input.starts_with(BOM) {
        reasons.push("the input starts with a BOM, which no judge sends".into());
    }
    reasons
}

fn evidence(outcome: &Outcome, detail: Detail) -> String {
    let Outcome { verdict, ref run, ref answer, ref dialogue, .. } = *outcome;
    let mut shown = String::new();
    if verdict == Verdict::NotJudged {
        let part = if detail == Detail::Brief { Part::Start } else { Part::Whole };
        shown += &excerpt("output", &run.stdout, part);
    } else if verdict.is_failure() {
        shown += &outcome.wrong_test().map_or_else(|| input_of(outcome), input_of_test);
        if dialogue.is_none() {
            let [expected, actual] = windows(outcome);
            shown.extend(answer.as_ref().map(|it| excerpt::window("expected", it, expected)));
            shown += &excerpt::window("actual", &run.stdout, actual);
        }
    }
    if verdict.is_failure() || detail == Detail::Debug {
        shown.extend(dialogue.as_ref().map(|lines| dialogue_of(lines, detail)));
    }
    match detail {
        _ if run.stderr.is_empty() => shown,
        Detail::Debug => shown + &excerpt("standard error", &run.stderr, Part::Whole),
        _ if verdict == Verdict::Accepted => shown,
        _ => shown + &excerpt::of_errors(&run.stderr),
    }
}

/// Where to show the answer and the output: at their first difference, or else where the output
/// was cut short.
fn windows(Outcome { mismatch, run, .. }: &Outcome) -> [Window; 2] {
    if let Some(mismatch) = mismatch {
        return mismatch.sides().map(|(piece, right_bytes)| Window::Around {
            line: piece.line,
            column: piece.column + right_bytes,
            is_wrong: true,
        });
    }
    if run.ending.is_success() {
        return [Window::Start; 2];
    }
    let finished = finished_lines(&run.stdout);
    let line = excerpt::count_lines(finished) + 1;
    let column = run.stdout.len() - finished.len();
    [Window::Around { line, column, is_wrong: false }; 2]
}

/// A solution that returns before it has read all of a test takes other lines for the next one. So
/// the titles claim only what it reads.
fn input_of_test(test: &WrongTest) -> String {
    let title = match test.symptom {
        Symptom::Output => "what the solution reads as this test",
        Symptom::Crash => "the input that the earlier tests have not read, with a count of 1",
    };
    excerpt(title, &test.input, Part::Start)
}

pub fn input_of(outcome: &Outcome) -> String {
    excerpt::of_input(&outcome.input, outcome.input_path.as_deref())
}

fn dialogue_of(lines: &[String], detail: Detail) -> String {
    let (title, start) = match detail {
        Detail::Debug if lines.len() < KEPT_LINES => ("dialogue", 0),
        Detail::Debug => ("end of the dialogue", 0),
        _ => ("end of the dialogue", lines.len().saturating_sub(SHOWN_LINES)),
    };
    excerpt(title, lines[start..].concat().as_bytes(), Part::Whole)
}

fn describe(mismatch: &Mismatch) -> String {
    let [wanted, got] = mismatch.sides().map(|(piece, right_bytes)| {
        let Some(text) = &piece.text else { return "the end of the output".into() };
        // It starts near the difference, which may be far along a long line.
        let skipped = right_bytes.saturating_sub(SHOWN_WIDTH / 2);
        let dots = if skipped > 0 { "..." } else { "" };
        format!("{dots}{:?}", shorten(&text[skipped..], SHOWN_WIDTH))
    });
    let line = mismatch.difference.actual.line;
    let token = mismatch.token.map_or(String::new(), |number| format!(", token {number}"));
    format!("wrong answer on line {line}{token}: expected {wanted}, got {got}")
}

fn advise(Rule { comparison, tolerance }: Rule) -> String {
    let checker = match comparison {
        Comparison::Lines => None,
        Comparison::Tokens => Some("checker = \"tokens\"".into()),
        Comparison::AnyCase => Some("checker = \"any-case\"".into()),
    };
    let lines = checker.into_iter().chain(tolerance.map(|it| format!("float-tolerance = {it:e}")));
    let lines = Vec::from_iter(lines).join(" and ");
    format!("{lines} would accept it; if the statement allows that, put it under [package.metadata.judge] in Cargo.toml")
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Verdict::Accepted => "AC",
            Verdict::WrongAnswer => "WA",
            Verdict::PartlyCorrect => "PC",
            Verdict::RuntimeError => "RE",
            Verdict::TimeLimit => "TLE",
            Verdict::MemoryLimit => "MLE",
            Verdict::NotJudged => "--",
            Verdict::HelperFailed => "???",
        })
    }
}

impl Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Role::Checker => "the checker",
            Role::Interactor => "the interactor",
        })
    }
}

impl Display for OverflowCheck {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panicked(panic) => write!(formatter, "with checks on: {panic}"),
            Self::Wrapped { place, passing_case } => write!(
                formatter,
                "the overflow checks stop at {place}, which also wraps on {passing_case}, a case that passes; a method such as wrapping_add lets them go on"
            ),
            Self::NotRun => write!(formatter, "it cannot be built or run with overflow checks"),
            Self::Unfinished(ending) => {
                write!(formatter, "with checks on it {ending}, so an overflow may be hidden")
            }
        }
    }
}

impl Display for Panic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_overflow() { "overflow" } else { "panic" };
        write!(formatter, "{kind} at {}: {}", self.place, one_line(self.message.as_bytes()))
    }
}
