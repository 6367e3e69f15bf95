//! Puts the judge's outcomes into words.

use super::advice;
use super::by_eye::Conflict;
use super::compare::{finished_lines, Difference, Piece};
use super::evidence::{Evidence, HelperRuling, Role};
use super::excerpt::{self, excerpt, one_line, Focus, Part, Place, SHOWN_LINES};
use super::follow_up::parts::{BUDGET, MAX_LINES, MAX_MIB};
use super::follow_up::wrong_test::{Alone, Discovery, Symptom, WrongTest};
use super::follow_up::{overflow::OverflowCheck, FollowUp};
use super::interaction::KEPT_LINES;
use super::mismatch::Mismatch;
use super::outcome::{Outcome, Tally, Verdict};
use super::panic::Panic;
use super::retrial::Retrial;
use crate::system::console::paint;
use crate::system::process::{Ending, Run};
use crate::system::text::{count_lines, length_in_lines, BOM};
use crate::Result;
use std::fmt::{self, Display};

/// From about this many lines, writing each one separately takes a noticeable time.
const MANY_LINES: usize = 10_000;
const HASH_ORDER: &str = "one possible cause is the order of a HashMap or a HashSet";
const DEADLOCK: &str = "it was waiting, not working; possible causes are a missing flush or \
    newline after a question, and a read to the end of the input";
const UNSTARTED_THREAD: &str = "a thread cannot start unless there is room for all its stack_size";
const SECOND_RUN: &str =
    "this is a second run; the first was over the limit, but little of that was CPU time";

/// How much to show of a run that has not failed.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Brief,
    /// All of an output that has no answer.
    Output,
    /// That, all of standard error, and the dialogue with an interactor.
    Debug,
}

impl Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passed = self.of(Verdict::Accepted);
        match (self.of(Verdict::NotJudged), self.failed()) {
            (0, 0) => write!(formatter, "{passed} of {passed} cases passed"),
            (unjudged, 0) => write!(formatter, "{passed} passed, {unjudged} not judged"),
            (_, failed) => write!(formatter, "{failed} of {} cases failed", self.total()),
        }
    }
}

/// How many cases have each verdict, as in `2 AC, 1 RE`.
pub fn kinds(tally: &Tally) -> String {
    let mut kinds = Vec::new();
    for (verdict, count) in &tally.counts {
        let kind = verdict.map_or("???".into(), |verdict| verdict.to_string());
        if *count > 0 {
            kinds.push(format!("{count} {kind}"));
        }
    }
    kinds.join(", ")
}

pub fn entry(case: &str, judged: &Result<Outcome>, detail: Detail) -> String {
    let mut entry = heading(case, judged);
    if let Ok(outcome) = judged {
        entry += &body(outcome, detail);
    }
    entry
}

/// The start of an entry: the verdict with the time and the memory, or else why there is none.
pub fn heading(case: &str, judged: &Result<Outcome>) -> String {
    let outcome = match judged {
        Ok(outcome) => outcome,
        Err(cause) => return format!("{} {case}: {cause}\n", paint("???", false)),
    };
    let verdict = paint(&format!("{:3}", outcome.verdict), !outcome.verdict.is_failure());
    let run = &outcome.evidence.run;
    format!("{verdict} {:5} ms {:>6} MiB  {case}\n", run.time.as_millis(), peak_in_mebibytes(run))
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
    let mut body = String::new();
    for reason in reasons(outcome) {
        body += &format!("  {reason}\n");
    }
    body + &excerpts(outcome, detail)
}

/// Why a case failed, to follow a colon.
pub fn explanation(outcome: &Outcome) -> String {
    body(outcome, Detail::Brief).trim_start().into()
}

/// `FailsAfterAll` gets a whole entry. Anything else is one line, which is a warning unless it
/// tells of a failure.
pub fn follow_up(follow_up: &FollowUp) -> String {
    match follow_up {
        FollowUp::FailsCapped { case, limit_mib, judged } => format!(
            "warning: with its address space limited to {limit_mib} MiB, {case} {}; one possible \
             cause is that limit, which some judges set",
            end_of(judged)
        ),
        FollowUp::PanicsAfterAll { case, panic } => {
            format!("{case} fails with checks on: {panic}; {}", earlier_pass(Retrial::Unsteady))
        }
        FollowUp::FailsAfterAll { case, judged } => {
            entry(case, judged, Detail::Brief).trim_end().into()
        }
        FollowUp::Overflow { case, verdict, check } => match verdict {
            Verdict::Accepted => format!("warning: {case} passes only when optimised; {check}"),
            Verdict::NotJudged => format!("warning: {case}: {check}"),
            _ => format!("{case}: {check}"),
        },
    }
}

/// How the checker or the interactor has failed, with its message and what it was asked to judge.
pub fn of_failed_helper(failure: &str, ruling: &HelperRuling, evidence: &Evidence) -> String {
    let second_run = on_answer(ruling).map_or(String::new(), |line| format!("  {line}\n"));
    let said = last_words(ruling);
    let judged = match &evidence.dialogue {
        Some(lines) => dialogue_of(lines, Detail::Brief),
        None => excerpt::whole_or_start("output", &evidence.run.stdout),
    };
    format!("{failure}\n{second_run}{said}{}{}", input_of(evidence), judged.trim_end())
}

/// What the checker has made of the answer. After a rejection, an acceptance goes without saying.
fn on_answer(ruling: &HelperRuling) -> Option<String> {
    let result = match ruling.on_answer.as_ref()? {
        Ok(Verdict::Accepted) if !ruling.has_crashed => return None,
        Ok(Verdict::Accepted) => "the checker accepts that",
        Ok(_) => "the checker rejects that too",
        Err(failure) => failure,
    };
    Some(format!("given the answer as the output, {result}"))
}

/// The cause of a crash comes at the end of a traceback, which one line would cut off.
fn last_words(ruling: &HelperRuling) -> String {
    excerpt("it said", ruling.message.trim_ascii(), Part::BothEnds)
}

/// How a case has failed, in one line that follows its name.
fn end_of(judged: &Result<Outcome>) -> String {
    match judged {
        Ok(outcome) => {
            let mut causes = Vec::from_iter(main_reason(outcome));
            if let Some(panic) = outcome.evidence.panic() {
                causes.push(panic.to_string());
            }
            if outcome.evidence.has_unstarted_thread() {
                causes.push(UNSTARTED_THREAD.into());
            }
            format!("ends in {}: {}", outcome.verdict, causes.join("; "))
        }
        Err(cause) => format!("gets no verdict: {}", one_line(cause.as_bytes())),
    }
}

/// How a run differs from the one before it, in which the case has not failed.
pub(super) fn earlier_pass(retrial: Retrial) -> String {
    match retrial {
        Retrial::WithCrlf { site } => format!(
            "it passes with LF line ends, but {site} sends CRLF, and so did this run; trim_end() \
             cuts off either"
        ),
        Retrial::DiffersWithCrlf => {
            "this run had the CRLF that the judge sends; a run with LF printed something else"
                .into()
        }
        Retrial::Unsteady => {
            format!("an earlier run on the same input did not fail; {HASH_ORDER}")
        }
    }
}

/// What the search among the tests of one input has found.
fn discovery(discovery: &Discovery) -> String {
    match discovery {
        Discovery::Test(WrongTest { number, count, symptom, .. }) => match symptom {
            Symptom::Crash => format!("the crash is in test {number} of {count}"),
            Symptom::Output => format!("the first difference is in test {number} of {count}"),
        },
        Discovery::Unsteady => {
            format!("a second run on the same input gave another result; {HASH_ORDER}")
        }
        Discovery::UnreadLine => String::from(
            "it prints the same without the last line of the input; does a test return before it \
             has read all of its lines?",
        ),
        Discovery::TooLarge => format!(
            "no single test was looked for, as the input or the output is over {MAX_LINES} lines \
             or {MAX_MIB} MiB"
        ),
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
    let Evidence { run, answer, mismatch, .. } = &outcome.evidence;
    if mismatch.is_none() || !run.ending.is_success() {
        return None;
    }
    let wanted = length_in_lines(answer.as_ref()?);
    let got = length_in_lines(&run.stdout);
    let gap = match got.abs_diff(wanted) {
        0 => return None,
        1 => "1 line".into(),
        count => format!("{count} lines"),
    };
    let way = if got > wanted { "more" } else { "fewer" };
    let is_later_test = outcome.wrong_test().is_some_and(|test| test.number > 1);
    let doubt = if is_later_test { ", so the mistake may be in an earlier test" } else { "" };
    Some(format!("the output has {gap} {way} than the answer{doubt}"))
}

/// How many lines are wrong, where the report cannot show them all.
fn count_of_wrong_lines(Evidence { run, answer, mismatch, .. }: &Evidence) -> Option<String> {
    let wrong = mismatch.as_ref()?.wrong_lines?;
    if excerpt::is_short(&run.stdout) && excerpt::is_short(answer.as_ref()?) {
        return None;
    }
    let verb = if wrong == 1 { "differs" } else { "differ" };
    match length_in_lines(&run.stdout) {
        total @ 2.. => Some(format!("{wrong} of {total} lines {verb}")),
        _ => None,
    }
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
        Ending::TimedOut(_) => match count_lines(&run.stdout) {
            lines @ MANY_LINES.. => Some(format!(
                "it had printed {lines} lines; if it prints them one by one with println!, write \
                 to a BufWriter instead"
            )),
            _ => None,
        },
        _ => None,
    }
}

/// What has decided the verdict. An acceptance needs no reason.
pub fn main_reason(outcome: &Outcome) -> Option<String> {
    let evidence = &outcome.evidence;
    if let Some(HelperRuling { by, verdict, .. }) = evidence.objection() {
        Some(match verdict {
            Ok(Verdict::PartlyCorrect) => format!("{by} gives it a partial score"),
            Ok(_) => format!("{by} rejects it"),
            Err(crash) => format!("on this output {crash}"),
        })
    } else if outcome.is_for_the_eye() {
        Some("not judged, as it differs from the answer; compare the two yourself".into())
    } else if outcome.verdict == Verdict::NotJudged {
        Some("not judged, as it has no answer".into())
    } else if !evidence.has_ended_well() {
        Some(evidence.run.ending.to_string())
    } else if let Some(file) = &evidence.missing_file {
        Some(format!("it did not write {file}"))
    } else if let Some(conflict) = &evidence.conflict {
        Some(broken_rule(conflict))
    } else {
        evidence.mismatch.as_ref().map(describe)
    }
}

/// The lines below a verdict, in the order in which they are shown.
fn reasons(outcome: &Outcome) -> Vec<String> {
    let evidence = &outcome.evidence;
    let mut reasons = Vec::from_iter(main_reason(outcome));
    if let Some(mismatch) = &evidence.mismatch {
        if !evidence.has_ended_well() {
            reasons.push(format!("before that, {}", describe(mismatch)));
        }
    }
    reasons.extend(outcome.retrial.map(earlier_pass));
    if let Some(Mismatch { remedy: Some(rule), .. }) = evidence.mismatch {
        if !outcome.is_for_the_eye() {
            reasons.push(advice::remedy(rule));
        }
    }
    if evidence.was_deadlocked && outcome.verdict == Verdict::TimeLimit {
        reasons.push(DEADLOCK.into());
    }
    reasons.extend(outcome.discovery.as_ref().map(discovery));
    reasons.extend(outcome.wrong_test().and_then(dependence));
    reasons.extend(length_gap(outcome));
    reasons.extend(count_of_wrong_lines(evidence));
    reasons.extend(hint(&evidence.run));
    for ruling @ HelperRuling { by, verdict, message, .. } in &evidence.rulings {
        if ruling.has_crashed {
            reasons.push(last_words(ruling).trim().into());
        } else if !message.trim_ascii().is_empty() {
            reasons.push(format!("{by} says: {}", one_line(message)));
        }
        reasons.extend(on_answer(ruling));
        let is_checkers_rejection = *by == Role::Checker && *verdict == Ok(Verdict::WrongAnswer);
        if is_checkers_rejection && evidence.answer.is_none() {
            reasons.push("the case has no answer, so the checker was given an empty one".into());
        }
    }
    if evidence.is_second_run {
        reasons.push(SECOND_RUN.into());
    }
    if outcome.verdict.is_failure() && evidence.input.starts_with(BOM) {
        reasons.push("the input starts with a BOM, which no judge sends".into());
    }
    reasons
}

/// The parts of the input and the outputs that follow the reasons.
fn excerpts(outcome: &Outcome, detail: Detail) -> String {
    let Outcome { verdict, evidence, .. } = outcome;
    let run = &evidence.run;
    let mut shown = String::new();
    if *verdict == Verdict::NotJudged && evidence.answer.is_none() {
        shown += &match detail {
            Detail::Brief => excerpt::whole_or_start("output", &run.stdout),
            _ => excerpt("output", &run.stdout, Part::Whole),
        };
    } else if *verdict != Verdict::Accepted {
        shown += &match outcome.wrong_test() {
            Some(test) => input_of_test(test),
            None => input_of(evidence),
        };
        if evidence.dialogue.is_none() || !verdict.is_failure() {
            shown += &answer_and_output(evidence);
        }
    }
    if let Some(lines) = &evidence.dialogue {
        if verdict.is_failure() || detail == Detail::Debug {
            shown += &dialogue_of(lines, detail);
        }
    }
    if detail == Detail::Debug && !run.stderr.is_empty() {
        shown += &excerpt("standard error", &run.stderr, Part::Whole);
    } else if *verdict != Verdict::Accepted {
        shown += &excerpt::of_errors(&run.stderr);
    }
    shown
}

/// Long ones are shown at their first difference, or else where the output was cut short.
fn answer_and_output(Evidence { answer, mismatch, conflict, run, .. }: &Evidence) -> String {
    let decisions = match conflict {
        Some(Conflict::Decision(Difference { expected, actual })) => {
            [expected, actual].map(place_of)
        }
        _ => [None; 2],
    };
    let [in_answer, in_output] = match mismatch {
        Some(mismatch) => [Focus::Wrong(&mismatch.in_answer), Focus::Wrong(&mismatch.in_output)],
        None if run.ending.is_success() => {
            decisions.each_ref().map(|it| Focus::Wrong(it.as_slice()))
        }
        None => [Focus::End(end_of_text(&run.stdout)); 2],
    };
    let output = excerpt::window("actual", &run.stdout, in_output);
    match answer {
        Some(answer) => excerpt::window("expected", answer, in_answer) + &output,
        None => output,
    }
}

/// `None` if the text has ended.
fn place_of(piece: &Piece<Vec<u8>>) -> Option<Place> {
    piece.text.as_ref()?;
    Some(Place { line: piece.line, column: piece.column })
}

fn end_of_text(text: &[u8]) -> Place {
    let finished = finished_lines(text);
    Place { line: count_lines(finished) + 1, column: text.len() - finished.len() }
}

/// A solution that returns before it has read all of a test takes other lines for the next one. So
/// the titles claim only what it reads.
fn input_of_test(test: &WrongTest) -> String {
    let title = match test.symptom {
        Symptom::Output => "what the solution reads as this test",
        Symptom::Crash => "the input that the earlier tests have not read, with a count of 1",
    };
    excerpt::whole_or_start(title, &test.input)
}

pub fn input_of(evidence: &Evidence) -> String {
    excerpt::of_input(&evidence.input, evidence.input_path.as_deref())
}

fn dialogue_of(lines: &[String], detail: Detail) -> String {
    let is_debugging = detail == Detail::Debug;
    let is_whole = is_debugging && lines.len() < KEPT_LINES;
    let title = if is_whole { "dialogue" } else { "end of the dialogue" };
    let start = if is_debugging { 0 } else { lines.len().saturating_sub(SHOWN_LINES) };
    excerpt(title, lines[start..].concat().as_bytes(), Part::Whole)
}

fn describe(mismatch: &Mismatch) -> String {
    let [wanted, got] = mismatch.sides().map(|(piece, right_bytes)| {
        let Some(text) = &piece.text else { return "the end of the output".into() };
        // It starts near the difference, which may be far along a long line.
        let (dots, part) = excerpt::near(text, right_bytes);
        format!("{dots}{part:?}")
    });
    let line = mismatch.difference.actual.line;
    let token = mismatch.token.map_or(String::new(), |number| format!(", token {number}"));
    format!("wrong answer on line {line}{token}: expected {wanted}, got {got}")
}

fn broken_rule(conflict: &Conflict) -> String {
    let Conflict::Decision(Difference { expected, actual }) = conflict else {
        return "the output is empty, and the answer is not".into();
    };
    let [wanted, got] = [expected, actual].map(|piece| match &piece.text {
        Some(text) => format!("{} on line {}", one_line(text), piece.line),
        None => "no further one".into(),
    });
    format!(
        "the lines that say only YES, NO or -1 must agree, but the answer has {wanted}, and the \
         output has {got}"
    )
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
            Self::Wrapped { place, other_case } => write!(
                formatter,
                "the overflow checks stop at {place}, which also wraps on {other_case}, a case that does not fail; a method such as wrapping_add lets them go on"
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
