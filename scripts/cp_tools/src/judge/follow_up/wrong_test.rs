//! Finds the test that is wrong, or that crashes, in an input that starts with a count of tests.
//! It claims only what its runs have shown. So it never takes a part of the answer for the answer
//! of one test, as no run shows where that part begins or ends.

use super::parts::{is_blank, least, length_in_lines, lines, with_count, Parts, Split};
use crate::build::Program;
use crate::judge::{Judge, Outcome, Verdict};

pub enum Discovery {
    Test(WrongTest),
    /// A second run on the whole input has given another result.
    Unsteady,
    /// The solution does not need all of the input, so its runs cannot show where a test ends.
    UnreadLine,
    /// It crashes with this count and not with one less, but nothing shows that tests are counted.
    CrashingCount(usize),
    OutOfTime,
}

pub struct WrongTest {
    pub number: usize,
    pub count: usize,
    /// It starts with a count of 1.
    pub input: Vec<u8>,
    pub symptom: Symptom,
    /// What the solution prints for this test alone, unless it then fails in the same way.
    pub other_output: Option<Vec<u8>>,
}

pub enum Symptom {
    /// What the test prints among the others, and the first wrong line of that.
    Output { text: Vec<u8>, line: usize },
    /// A crash does not show where its test ends, so the test's input holds all later ones too.
    Crash,
}

/// `None` if the runs have shown nothing worth telling, as for any input that is not of tests.
pub fn find(judge: &Judge, solution: &Program, outcome: &Outcome) -> Option<Discovery> {
    // The search runs the solution just as when it passed.
    if outcome.retrial.is_some() {
        return None;
    }
    let (wrong_line, whole_output) = match &outcome.mismatch {
        _ if outcome.dialogue.is_some() => return None,
        Some(it) => (Some(it.difference.actual.line), Some(&outcome.run.stdout)),
        None if outcome.verdict == Verdict::RuntimeError => (None, outcome.answer.as_ref()),
        None => return None,
    };
    // Each test needs a line of output of its own.
    let has_room = |parts: &Parts| whole_output.is_none_or(|it| length_in_lines(it) >= parts.count);
    let parts = Parts::of(judge, solution, outcome).filter(has_room)?;
    let discovery = parts.run(&outcome.input).and_then(|again| match wrong_line {
        _ if again.stdout != outcome.run.stdout || !parts.ends_alike(&again) => {
            Some(Discovery::Unsteady)
        }
        Some(line) => find_wrong_output(&parts, &lines(&again.stdout), line),
        None => find_crash(&parts, length_in_lines(&again.stdout) + 1),
    });
    parts.is_out_of_time().then_some(Discovery::OutOfTime).or(discovery)
}

fn find_wrong_output(parts: &Parts, output: &[&[u8]], wrong_line: usize) -> Option<Discovery> {
    let (count, mut split) = (parts.count, Split::new(parts, parts.count, output)?);
    // No run shows whose a blank line is, so it counts towards the text above it.
    let place = output.iter().take(wrong_line).rposition(|it| !is_blank(it)).unwrap_or(0);
    let guess = count * place / output.len() + 1;
    let number = least(1..count, guess, |tests| Some(split.printed_by(tests)? > place))?;
    // A list may look like tests near that place by chance, so a later place is tried too.
    split.printed_by((number + count) / 2)?;
    if split.is_enough(count, parts.input.len() - 1)? {
        return Some(Discovery::UnreadLine);
    }
    // In a list, such as one of running sums, even a right line needs the values before it. The
    // first line never does, so it is no witness.
    let (test, witness) = (split.isolate(number)?, split.isolate((number - 1).max(2))?);
    if witness.other_output.is_some_and(|it| !split.is_right(witness.printed.start, &it)) {
        return None;
    }
    let line = wrong_line - test.printed.start;
    let symptom = Symptom::Output { text: output[test.printed].join(&b'\n'), line };
    let (input, other_output) = (test.input, test.other_output);
    Some(Discovery::Test(WrongTest { number, count, input, symptom, other_output }))
}

fn find_crash(parts: &Parts, guess: usize) -> Option<Discovery> {
    let crashes = |tests| Some(parts.ends_alike(&parts.run(&with_count(tests, &parts.input))?));
    let number = least(1..parts.count, guess, crashes)?;
    let before = parts.output_on(&with_count(number - 1, &parts.input))?;
    let only_the_count = (number < parts.count).then_some(Discovery::CrashingCount(number));
    crashing_test(parts, number, &before).map(Discovery::Test).or(only_the_count)
}

/// `before` is what the earlier tests print. Only they can show that the input holds tests.
fn crashing_test(parts: &Parts, number: usize, before: &[u8]) -> Option<WrongTest> {
    let output = lines(before);
    let mut split = Split::new(parts, number - 1, &output)?;
    // A solution that has lost its place in the input would give a test that starts anywhere. The
    // signs of that are a wrong output, and the same crash as on an input that ends too soon.
    let reads_past_end = parts.ends_alike(&parts.run(b"1\n")?);
    if reads_past_end || !split.is_right(0, before) || !split.can_swap_halves(number - 1)? {
        return None;
    }
    let input = with_count(1, &parts.input[split.end_of(number - 1)?..]);
    let other_output = match parts.run(&input)? {
        alone if parts.ends_alike(&alone) => None,
        alone if alone.ending.is_success() => Some(alone.stdout),
        _ => return None,
    };
    Some(WrongTest { number, count: parts.count, input, symptom: Symptom::Crash, other_output })
}
