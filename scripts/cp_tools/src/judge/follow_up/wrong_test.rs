//! Finds the test that is wrong, or that crashes, in an input that starts with a count of tests.
//! It claims only what its runs have shown. So it never takes a part of the answer for the answer
//! of one test, as no run shows where that part begins or ends.

use super::parts::{is_blank, is_too_large, least, lines, with_count, Parts, Split};
use crate::build::Program;
use crate::judge::{Evidence, Judge, Outcome, Verdict};
use crate::project::cases::counts::split_off_count;
use crate::system::text::length_in_lines;

pub enum Discovery {
    Test(WrongTest),
    /// A second run on the whole input has given another result.
    Unsteady,
    /// The solution does not need all of the input, so its runs cannot show where a test ends.
    UnreadLine,
    TooLarge,
    OutOfTime,
}

pub struct WrongTest {
    pub number: usize,
    pub count: usize,
    /// It starts with a count of 1.
    pub input: Vec<u8>,
    pub symptom: Symptom,
    pub alone: Alone,
}

pub enum Symptom {
    /// The test prints the first wrong line.
    Output,
    /// A crash does not show where its test ends, so the test's input holds all later ones too.
    Crash,
}

/// What a test does when it is the only one.
#[derive(PartialEq)]
pub enum Alone {
    DoesTheSame,
    /// It ends well, with another output. If that reaches the line that was wrong, the field tells
    /// whether the line is now right.
    Differs {
        is_line_right: Option<bool>,
    },
}

/// `None` if the runs have shown nothing worth telling, as for any input that is not of tests.
pub fn find(judge: &Judge, solution: &Program, outcome: &Outcome) -> Option<Discovery> {
    let whole = &outcome.evidence;
    // The search runs the solution on its stored input, where a retried case has passed. An output
    // that is for the eye is not known to be wrong.
    if outcome.retrial.is_some() || whole.dialogue.is_some() || outcome.is_for_the_eye() {
        return None;
    }
    let has_crashed = outcome.verdict == Verdict::RuntimeError;
    let wrong_line = if has_crashed { None } else { Some(first_wrong_line(whole)?) };
    // After a crash, only the answer has the lines of all the tests.
    let complete_output =
        if has_crashed { whole.answer.as_deref() } else { Some(&*whole.run.stdout) };
    let (count @ 2.., tests) = split_off_count(&whole.input, complete_output)? else { return None };
    let answer = whole.answer.as_deref().unwrap_or_default();
    if [tests, answer, &whole.run.stdout].into_iter().any(is_too_large) {
        return Some(Discovery::TooLarge);
    }
    let parts = Parts::new(judge, solution, whole, count, tests);
    let discovery = search(&parts, wrong_line);
    if parts.is_out_of_time() {
        return Some(Discovery::OutOfTime);
    }
    discovery
}

/// `None` also if a setting would accept the output, as every test may then be right.
fn first_wrong_line(whole: &Evidence) -> Option<usize> {
    let mismatch = whole.mismatch.as_ref()?;
    if mismatch.remedy.is_some() || !whole.has_ended_well() {
        return None;
    }
    Some(mismatch.difference.actual.line)
}

/// There is no wrong line after a crash.
fn search(parts: &Parts, wrong_line: Option<usize>) -> Option<Discovery> {
    let again = parts.run(&parts.whole.input)?;
    if again.stdout != parts.whole.run.stdout || !parts.ends_alike(&again) {
        return Some(Discovery::Unsteady);
    }
    match wrong_line {
        Some(line) => find_wrong_output(parts, &lines(&again.stdout), line),
        None => find_crash(parts, length_in_lines(&again.stdout) + 1).map(Discovery::Test),
    }
}

fn find_wrong_output(parts: &Parts, output: &[&[u8]], wrong_line: usize) -> Option<Discovery> {
    let count = parts.count;
    let mut split = Split::new(parts, count, output)?;
    // No run shows whose a blank line is, so it counts towards the text above it.
    let place = output.iter().take(wrong_line).rposition(|it| !is_blank(it)).unwrap_or(0);
    let guess = count * place / output.len() + 1;
    let number = least(1..count, guess, |tests| Some(split.printed_by(tests)? > place))?;
    // A list may look like tests near that place by chance, so a later place is tried too.
    split.printed_by((number + count) / 2)?;
    if split.is_enough(count, parts.input.len() - 1)? {
        return Some(Discovery::UnreadLine);
    }
    let test = split.isolate(number)?;
    // In a list, such as one of running sums, even a right line needs the values before it. The
    // first line never does, so it is no witness.
    let witness = split.isolate((number - 1).max(2))?;
    if let Some(other) = &witness.other_output {
        if !split.is_right(witness.printed.start, other) {
            return None;
        }
    }
    let alone = match test.other_output {
        Some(other) => {
            Alone::Differs { is_line_right: split.mends_line(test.printed.start, &other) }
        }
        None => Alone::DoesTheSame,
    };
    let symptom = Symptom::Output;
    Some(Discovery::Test(WrongTest { number, count, input: test.input, symptom, alone }))
}

/// Only what the tests before the crash print can show that the input holds tests.
fn find_crash(parts: &Parts, guess: usize) -> Option<WrongTest> {
    let crashes = |tests| {
        let run = parts.run(&with_count(tests, &parts.input))?;
        Some(parts.ends_alike(&run))
    };
    let number = least(1..parts.count, guess, crashes)?;
    let before = parts.output_on(&with_count(number - 1, &parts.input))?;
    let output = lines(&before);
    let mut split = Split::new(parts, number - 1, &output)?;
    // A solution that has lost its place in the input would give a test that starts anywhere. The
    // signs of that are a wrong output, and the same crash as on an input that ends too soon.
    let reads_past_end = parts.ends_alike(&parts.run(b"1\n")?);
    if reads_past_end || !split.is_right(0, &before) || !split.can_swap_halves(number - 1)? {
        return None;
    }
    let start = split.end_of(number - 1)?;
    let input = with_count(1, &parts.input[start..]);
    let run = parts.run(&input)?;
    let alone = if parts.ends_alike(&run) {
        Alone::DoesTheSame
    } else if run.ending.is_success() {
        Alone::Differs { is_line_right: split.mends_line(output.len(), &run.stdout) }
    } else {
        return None;
    };
    Some(WrongTest { number, count: parts.count, input, symptom: Symptom::Crash, alone })
}
