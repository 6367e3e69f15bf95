//! Runs a solution on parts of an input that starts with a count. It knows nothing of the format,
//! so only those runs tell which lines a test reads, and which it prints.

use crate::build::Program;
use crate::judge::compare::{with_plain_spaces, Difference, Rule};
use crate::judge::excerpt::count_lines;
use crate::judge::{panic::Panic, Judge, Outcome, BOM};
use crate::project::cases::Case;
use crate::system::process::{Ending, Limits, Run};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

pub const BUDGET: Duration = Duration::from_secs(2);
/// The search holds several copies of the input and the output, and 16 bytes for each line.
pub const MAX_LINES: usize = 2_000_000;
pub const MAX_MIB: usize = 32;
/// A run on a part of the input has hung if it takes this much more than three whole runs.
const PATIENCE: Duration = Duration::from_millis(250);
/// `read_line` takes the end of the input for an empty line, but fails on this, which is not text.
const FENCE: &[u8] = b"\xff\n";

pub struct Parts<'a> {
    pub count: usize,
    /// The lines after the count.
    pub input: Vec<&'a [u8]>,
    judge: &'a Judge<'a>,
    solution: &'a Program,
    /// The failure on the whole input.
    outcome: &'a Outcome,
    deadline: Instant,
}

impl<'a> Parts<'a> {
    /// `tests` is the text after the count.
    pub fn new(
        judge: &'a Judge,
        solution: &'a Program,
        outcome: &'a Outcome,
        count: usize,
        tests: &'a [u8],
    ) -> Self {
        let deadline = Instant::now() + BUDGET;
        Parts { count, input: lines(tests), judge, solution, outcome, deadline }
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// `None` if the solution hangs, or if the time is up.
    pub fn run(&self, input: &[u8]) -> Option<Run> {
        let time_left = self.deadline.checked_duration_since(Instant::now())?;
        let time = time_left.min(self.outcome.run.time * 3 + PATIENCE);
        let limits = Limits { time, ..self.judge.limits };
        let case = Case::of_text("part", input).ok()?;
        let run = self.judge.run_once(self.solution, &case, limits).ok()?.run;
        (run.ending != Ending::TimedOut(time)).then_some(run)
    }

    /// `None` unless the solution ends well on this input.
    pub fn output_on(&self, input: &[u8]) -> Option<Vec<u8>> {
        let run = self.run(input)?;
        (run.ending.is_success() && !is_too_large(&run.stdout)).then_some(run.stdout)
    }

    /// Whether a run has the status and the panic of the one on the whole input.
    pub fn ends_alike(&self, run: &Run) -> bool {
        run.ending == self.outcome.run.ending && Panic::of(&run.stderr) == self.outcome.panic()
    }
}

/// Where the tests end, in the input and in the output, as far as runs have shown it.
pub struct Split<'a> {
    parts: &'a Parts<'a>,
    output: &'a [&'a [u8]],
    /// For each count that was tried, how many lines the solution prints, and how many it needs.
    printed: BTreeMap<usize, usize>,
    needed: BTreeMap<usize, usize>,
    /// What follows the input when the question is whether that is enough.
    fence: &'static [u8],
    /// The `Case #` of `Case #7`, if each test has such a heading.
    label: Option<&'a [u8]>,
}

/// One test, and what it does alone.
pub struct Isolated {
    /// It starts with a count of 1.
    pub input: Vec<u8>,
    /// Its lines in the whole output.
    pub printed: Range<usize>,
    /// What it prints alone, if that is something else.
    pub other_output: Option<Vec<u8>>,
}

impl<'a> Split<'a> {
    /// `output` is what the first `tests` print. `None` if that is too little for them.
    pub fn new(parts: &'a Parts, tests: usize, output: &'a [&'a [u8]]) -> Option<Self> {
        let label = output.get(..tests)?.first()?.split(u8::is_ascii_digit).next()?;
        let (mut rest, heading) =
            (output.iter(), |it: usize| [label, it.to_string().as_bytes()].concat());
        let has_headings = label.iter().any(u8::is_ascii_alphabetic)
            && (1..=tests).map(heading).all(|it| rest.any(|line| line.starts_with(&it)));
        // The fence suits only a solution that fails when it reads that line, and not before.
        let has_fence = parts.output_on(FENCE).is_none()
            && parts.output_on(&[b"0\n", FENCE].concat()).is_some();
        Some(Split {
            parts,
            output,
            printed: BTreeMap::from([(0, 0), (tests, output.len())]),
            needed: BTreeMap::from([(0, 0), (parts.count, parts.input.len())]),
            fence: if has_fence { FENCE } else { b"" },
            label: has_headings.then_some(label),
        })
    }

    pub fn isolate(&mut self, number: usize) -> Option<Isolated> {
        let (end, start) = (self.end_of(number)?, self.end_of(number - 1)?);
        let input = with_count(1, &self.parts.input[start..end]);
        let printed = self.printed_by(number - 1)?..self.printed_by(number)?;
        let alone = self.parts.output_on(&input)?;
        let is_same = self.gist(&lines(&alone)) == self.gist(&self.output[printed.clone()]);
        Some(Isolated { input, printed, other_output: (!is_same).then_some(alone) })
    }

    /// Whether the output swaps its halves when the first tests do. The values of a list and
    /// queries that need each other seldom behave like that.
    pub fn can_swap_halves(&mut self, tests: usize) -> Option<bool> {
        if tests < 2 {
            return Some(false);
        }
        let end = self.end_of(tests)?;
        let (mut input, mut output) = (self.parts.input[..end].to_vec(), self.output.to_vec());
        input.rotate_left(self.end_of(tests / 2)?);
        output.rotate_left(self.printed_by(tests / 2)?);
        let swapped = self.parts.output_on(&with_count(tests, &input))?;
        Some(self.gist(&lines(&swapped)) == self.gist(&output))
    }

    /// Whether the answer goes on with this output after some lines, as far as comparing can tell.
    pub fn is_right(&self, skipped_lines: usize, output: &[u8]) -> bool {
        let Parts { judge, outcome, .. } = self.parts;
        let (Some(answer), None) = (&outcome.answer, &judge.checker) else { return true };
        let answer = self.gist(lines(answer).get(skipped_lines..).unwrap_or_default());
        let difference = self.difference(&answer, &self.gist(&lines(output)));
        difference.is_none_or(|it| it.actual.text.is_none())
    }

    /// Whether the first wrong line is right in what its test prints alone. The earlier tests print
    /// `skipped_lines`. `None` if no line is wrong, or if the test alone does not reach that line.
    pub fn mends_line(&self, skipped_lines: usize, alone: &[u8]) -> Option<bool> {
        let outcome = self.parts.outcome;
        let wrong_line = outcome.mismatch.as_ref()?.difference.actual.line;
        let mut output = lines(&outcome.run.stdout);
        output.resize(wrong_line - 1, b"");
        // The blank lines in front may be the previous test's, so both outputs are counted from
        // their first text.
        let offset = output.get(skipped_lines..)?.iter().skip_while(|it| is_blank(it)).count();
        let alone = alone.split_inclusive(|&byte| byte == b'\n');
        output.push(alone.skip_while(|it| is_blank(it)).nth(offset)?);
        let answer = self.without_numbers(&lines(outcome.answer.as_ref()?));
        let difference = self.difference(&answer, &self.without_numbers(&output));
        Some(difference.is_none_or(|it| it.actual.line > wrong_line))
    }

    fn difference(&self, answer: &[u8], output: &[u8]) -> Option<Difference> {
        let answer = with_plain_spaces(answer, output);
        Rule::of(self.parts.judge.settings).first_difference(&answer, output)
    }

    /// The fewest lines that hold these tests. Each test must have a line of its own.
    pub fn end_of(&mut self, tests: usize) -> Option<usize> {
        let (&more_tests, &their_end) = self.needed.range(tests..).next()?;
        if more_tests > tests {
            let too_many = their_end - (more_tests - tests) + 1;
            let guess = their_end * tests / more_tests;
            let end = least(tests..too_many, guess, |end| self.is_enough(tests, end));
            self.needed.insert(tests, end.filter(|&it| it < too_many)?);
        }
        self.needed.get(&tests).copied()
    }

    pub fn is_enough(&mut self, tests: usize, end: usize) -> Option<bool> {
        let printed = self.printed_by(tests)?;
        let input = [&with_count(tests, &self.parts.input[..end]), self.fence].concat();
        Some(self.parts.output_on(&input).is_some_and(|it| lines(&it) == self.output[..printed]))
    }

    /// How many lines the first tests print. They must be the start of the whole output, and each
    /// test must add to them.
    pub fn printed_by(&mut self, tests: usize) -> Option<usize> {
        if let Some(&known) = self.printed.get(&tests) {
            return Some(known);
        }
        let output = self.parts.output_on(&with_count(tests, &self.parts.input))?;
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

    /// Leaves out what depends on a test's place: blank lines, and the number in its heading.
    fn gist(&self, lines: &[&[u8]]) -> Vec<u8> {
        self.without_numbers(&Vec::from_iter(lines.iter().copied().filter(|it| !is_blank(it))))
    }

    /// Joins the lines, and takes the number out of each heading.
    fn without_numbers(&self, lines: &[&[u8]]) -> Vec<u8> {
        let mut text = Vec::new();
        for &line in lines {
            let rest = match self.label.and_then(|label| line.strip_prefix(label)) {
                Some(rest) => &rest[rest.iter().take_while(|it| it.is_ascii_digit()).count()..],
                None => line,
            };
            text.extend_from_slice(rest);
            text.push(b'\n');
        }
        text
    }
}

/// The count on the first line, if it is above 1, and the text after it.
pub fn split_off_count(input: &[u8]) -> Option<(usize, &[u8])> {
    let text = input.strip_prefix(BOM).unwrap_or(input).trim_ascii_start();
    let (first_line, rest) = text.split_at(text.iter().position(|&byte| byte == b'\n')? + 1);
    let count = std::str::from_utf8(first_line).ok()?.trim().parse().ok()?;
    (count > 1).then_some((count, rest))
}

pub fn is_too_large(text: &[u8]) -> bool {
    text.len() > MAX_MIB << 20 || count_lines(text) > MAX_LINES
}

/// An input of these lines.
pub fn with_count(tests: usize, lines: &[&[u8]]) -> Vec<u8> {
    [format!("{tests}\n").into(), lines.join(&b'\n'), vec![b'\n']].concat()
}

/// The least number in the range for which a claim holds, or else the range's end. Each try is a
/// run, so this starts at a guess, and takes ever longer steps until it can search by halves.
pub fn least(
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
pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').take(length_in_lines(text)).collect()
}

/// The number of the last line that is not blank.
pub fn length_in_lines(text: &[u8]) -> usize {
    text.iter().rposition(|&byte| byte > b' ').map_or(0, |last| count_lines(&text[..=last]))
}

pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|&byte| byte <= b' ')
}
