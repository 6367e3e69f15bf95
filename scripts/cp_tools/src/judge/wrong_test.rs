//! Finds the first wrong test of an input that starts with a count of tests. It knows nothing of
//! the format: it runs the solution on parts of the input, and claims only what those runs show.

use super::compare::{with_plain_spaces, Difference};
use super::{Finding, Judge, Outcome, BOM};
use crate::build::Program;
use crate::project::cases::Case;
use crate::system::files::{self, Scratch};
use crate::system::process::Limits;
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

pub const BUDGET: Duration = Duration::from_secs(2);
/// A run on a part of the input has hung if it takes this much more than three whole runs.
const PATIENCE: Duration = Duration::from_millis(250);
/// `read_line` takes the end of the input for an empty line, but fails on this, which is not text.
const FENCE: &[u8] = b"\xff\n";

pub enum Discovery {
    Test(WrongTest),
    /// The solution does not need all of the input, so its runs cannot show where a test ends.
    UnreadLine,
    OutOfTime,
}

pub struct WrongTest {
    pub number: usize,
    pub count: usize,
    /// It starts with a count of 1.
    pub input: Vec<u8>,
    pub actual: Vec<u8>,
    /// The lines of the answer at the same place.
    pub expected: Vec<u8>,
    /// The line of those two that differs.
    pub line: usize,
    /// Whether `expected` is known to be all of this test's answer, and no more.
    pub is_certain: bool,
    /// Whether the cause may also be that the test before it has printed too few lines.
    pub may_be_earlier: bool,
    pub alone: Alone,
}

/// What the solution prints when a test is the only one.
pub enum Alone {
    Same { answer: Option<Vec<u8>> },
    Other { output: Vec<u8> },
}

/// `None` unless the outcome is a difference in one of several tests.
pub fn find(judge: &Judge, solution: &Program, outcome: &Outcome) -> Option<Discovery> {
    let Finding::Differs { difference, .. } = &outcome.finding else { return None };
    let deadline = Instant::now() + BUDGET;
    let text = outcome.input.strip_prefix(BOM).unwrap_or(&outcome.input).trim_ascii_start();
    let (first_line, rest) = text.split_at(text.iter().position(|&byte| byte == b'\n')? + 1);
    let count: usize = std::str::from_utf8(first_line).ok()?.trim().parse().ok()?;
    let [input, output, answer] = [rest, &outcome.run.stdout, outcome.answer.as_ref()?].map(lines);
    if !(2..=input.len().min(output.len())).contains(&count) {
        return None;
    }
    let mut search = Search {
        judge,
        solution,
        scratch: Scratch::new().ok()?,
        deadline,
        time_limit: outcome.run.time * 3 + PATIENCE,
        fence: FENCE,
        count,
        printed: BTreeMap::from([(0, 0), (count, output.len())]),
        input,
        output,
        answer,
    };
    // The fence suits only a solution that fails when it reads that line, and not before.
    if search.run(FENCE).is_some() || search.run(&search.input_of(0, 0..0)).is_none() {
        search.fence = b"";
    }
    let discovery = search.discover(difference);
    if Instant::now() < deadline {
        discovery
    } else {
        Some(Discovery::OutOfTime)
    }
}

struct Search<'a> {
    judge: &'a Judge<'a>,
    solution: &'a Program,
    scratch: Scratch,
    deadline: Instant,
    time_limit: Duration,
    /// What follows the input of each run.
    fence: &'static [u8],
    count: usize,
    /// For each count that was tried, how many lines the solution printed.
    printed: BTreeMap<usize, usize>,
    /// Without the line of the count.
    input: Vec<&'a [u8]>,
    output: Vec<&'a [u8]>,
    answer: Vec<&'a [u8]>,
}

/// One test, as ranges of lines.
struct Test {
    input: Range<usize>,
    output: Range<usize>,
    /// What the solution prints for it alone.
    alone: Vec<u8>,
    is_same_alone: bool,
}

impl Search<'_> {
    fn discover(&mut self, difference: &Difference) -> Option<Discovery> {
        let (count, all) = (self.count, self.input.len());
        let wrong_line = difference.actual.line.min(self.output.len());
        let guess = (count * wrong_line).div_ceil(self.output.len());
        let number = least(1..count, guess, |tests| Some(self.printed_by(tests)? >= wrong_line))?;
        // A list may look like tests near that place by chance, so a later place is tried too.
        self.printed_by((number + count) / 2)?;
        if self.is_enough(count, all - 1)? {
            return Some(Discovery::UnreadLine);
        }
        let end = if number == count { all } else { self.end_of(number, count, all)? };
        let test = self.isolate(number, end)?;
        let wrong_test = self.describe(number, &test, difference);
        // If a right output needs the earlier lines, these are queries or values, and not tests.
        // The first is always the same alone, so the second has to be its own witness.
        let are_tests = match number {
            1 | 2 => {
                test.is_same_alone
                    || self.matches(&self.as_first(&wrong_test.expected, 2), &test.alone)
            }
            _ => self.isolate(number - 1, test.input.start)?.is_same_alone,
        };
        are_tests.then_some(Discovery::Test(wrong_test))
    }

    fn describe(&self, number: usize, test: &Test, difference: &Difference) -> WrongTest {
        let count = self.count;
        let (Range { start, end }, size) = (test.output.clone(), test.output.len());
        let line = difference.actual.line - start;
        let from_there = self.answer.iter().skip(difference.expected.line.saturating_sub(line));
        let expected = join(from_there.take(size.max(line)));
        let actual = join(&self.output[start..end]);
        let answer = self.as_first(&expected, number);
        let is_right = |part: Range<usize>| {
            self.matches(&join(&self.answer[part.clone()]), &join(&self.output[part]))
        };
        let are_tests_alike = start == (number - 1) * size && self.output.len() == count * size;
        let is_certain = self.answer.len() == self.output.len()
            && is_right(0..start)
            && (are_tests_alike || is_right(end..self.output.len()));
        let has_same_layout = lines(&test.alone).len() == size;
        WrongTest {
            number,
            count,
            input: [b"1\n".to_vec(), join(&self.input[test.input.clone()])].concat(),
            actual,
            expected,
            line,
            is_certain,
            may_be_earlier: number > 1 && line == 1 && self.output.len() < self.answer.len(),
            alone: if test.is_same_alone {
                Alone::Same { answer: (is_certain && has_same_layout).then_some(answer) }
            } else {
                Alone::Other { output: test.alone.clone() }
            },
        }
    }

    /// Finds the start of a test whose end is known, and runs it alone.
    fn isolate(&mut self, number: usize, end: usize) -> Option<Test> {
        let input = if number == 1 { 0 } else { self.end_of(number - 1, number, end)? }..end;
        let output = self.printed_by(number - 1)?..self.printed_by(number)?;
        let alone = self.run(&self.input_of(1, input.clone()))?;
        let among_others = self.as_first(&join(&self.output[output.clone()]), number);
        let is_same_alone = alone.trim_ascii() == among_others.trim_ascii();
        Some(Test { input, output, alone, is_same_alone })
    }

    /// The fewest lines that hold these tests, given the lines that hold some more. Each test must
    /// have a line of its own.
    fn end_of(&mut self, tests: usize, more_tests: usize, their_end: usize) -> Option<usize> {
        let too_many = their_end - (more_tests - tests) + 1;
        let guess = their_end * tests / more_tests;
        least(tests..too_many, guess, |end| self.is_enough(tests, end)).filter(|&it| it < too_many)
    }

    fn is_enough(&mut self, tests: usize, end: usize) -> Option<bool> {
        let printed = self.printed_by(tests)?;
        let output = self.run(&self.input_of(tests, 0..end));
        Some(output.is_some_and(|it| lines(&it) == self.output[..printed]))
    }

    /// How many lines the first tests print. They must be the start of the whole output, and each
    /// test must add to them.
    fn printed_by(&mut self, tests: usize) -> Option<usize> {
        if let Some(&known) = self.printed.get(&tests) {
            return Some(known);
        }
        let output = self.run(&self.input_of(tests, 0..self.input.len()))?;
        let output = lines(&output);
        let (fewer, shorter) = self.printed.range(..tests).next_back()?;
        let (more, longer) = self.printed.range(tests..).next()?;
        let possible = shorter + (tests - fewer)..=longer - (more - tests);
        if !possible.contains(&output.len()) || !self.output.starts_with(&output) {
            return None;
        }
        self.printed.insert(tests, output.len());
        Some(output.len())
    }

    fn input_of(&self, tests: usize, part: Range<usize>) -> Vec<u8> {
        [format!("{tests}\n").into(), join(&self.input[part]), self.fence.into()].concat()
    }

    /// `None` if the solution fails, or if the time is up.
    fn run(&self, input: &[u8]) -> Option<Vec<u8>> {
        let time = self.deadline.checked_duration_since(Instant::now())?.min(self.time_limit);
        let file = self.scratch.path().join("input");
        std::fs::write(&file, input).ok()?;
        let case = Case::temporary(files::name(&file), file, None);
        let limits = Limits { time, ..self.judge.limits };
        let run = self.judge.probe(self.solution.command(), limits, &case).ok()?;
        run.ending.is_success().then_some(run.stdout)
    }

    /// Turns a heading such as `Case #7` into `Case #1`, if the answer starts with that.
    fn as_first(&self, text: &[u8], number: usize) -> Vec<u8> {
        let first_line = self.answer.first().copied().unwrap_or_default();
        let label = first_line.split(u8::is_ascii_digit).next().unwrap_or_default();
        let heading = |number: usize| [label, number.to_string().as_bytes()].concat();
        let is_heading =
            label.iter().any(u8::is_ascii_alphabetic) && first_line.starts_with(&heading(1));
        match text.trim_ascii_start().strip_prefix(&*heading(number)) {
            Some(rest) if is_heading => [&heading(1), rest].concat(),
            _ => text.into(),
        }
    }

    fn matches(&self, answer: &[u8], output: &[u8]) -> bool {
        self.judge.rule().first_difference(&with_plain_spaces(answer, output), output).is_none()
    }
}

/// The least number in the range for which a claim holds, or else the range's end. Each try is a
/// run, so this starts at a guess, and takes ever longer steps until it can search by halves.
fn least(
    Range { mut start, mut end }: Range<usize>,
    mut guess: usize,
    mut holds: impl FnMut(usize) -> Option<bool>,
) -> Option<usize> {
    let mut step = 1;
    while start < end {
        guess = guess.clamp(start, end - 1);
        if holds(guess)? {
            end = guess;
            guess = guess.saturating_sub(step).max((start + end) / 2);
        } else {
            start = guess + 1;
            guess = (guess + step).min((start + end) / 2);
        }
        step = (2 * step).min(end);
    }
    Some(start)
}

/// Without the blank lines at the end.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::from_iter(text.split(|&byte| byte == b'\n'));
    while lines.last().is_some_and(|line| line.iter().all(|&byte| byte <= b' ')) {
        lines.pop();
    }
    lines
}

fn join<'a>(lines: impl IntoIterator<Item = &'a &'a [u8]>) -> Vec<u8> {
    Vec::from_iter(lines.into_iter().flat_map(|&line| [line, b"\n"])).concat()
}
