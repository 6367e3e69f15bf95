//! Runs a solution on parts of an input that starts with a count. It knows nothing of the format,
//! so only those runs tell which lines a test reads, and which it prints.

use crate::build::Program;
use crate::judge::compare::Rule;
use crate::judge::{panic::Panic, Evidence, Judge};
use crate::project::cases::Case;
use crate::system::process::{Limits, Run};
use crate::system::text::{count_lines, length_in_lines, whole_lines};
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
    pub whole: &'a Evidence,
    deadline: Instant,
}

impl<'a> Parts<'a> {
    /// `tests` is the text after the count.
    pub fn new(
        judge: &'a Judge,
        solution: &'a Program,
        whole: &'a Evidence,
        count: usize,
        tests: &'a [u8],
    ) -> Self {
        let deadline = Instant::now() + BUDGET;
        Parts { count, input: lines(tests), judge, solution, whole, deadline }
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// `None` if the solution hangs, or if the time is up.
    pub fn run(&self, input: &[u8]) -> Option<Run> {
        let time_left = self.deadline.checked_duration_since(Instant::now())?;
        let time = time_left.min(self.whole.run.time * 3 + PATIENCE);
        let limits = Limits { time, ..self.judge.settings.limits };
        let case = Case::of_text("part", input).ok()?;
        let run = self.judge.run_once(self.solution, &case, limits).ok()?.run;
        if run.ending.is_timeout() {
            return None;
        }
        Some(run)
    }

    /// `None` unless the solution ends well on this input.
    pub fn output_on(&self, input: &[u8]) -> Option<Vec<u8>> {
        let run = self.run(input)?;
        if !run.ending.is_success() || is_too_large(&run.stdout) {
            return None;
        }
        Some(run.stdout)
    }

    /// Whether a run has the status and the panic of the one on the whole input.
    pub fn ends_alike(&self, run: &Run) -> bool {
        run.ending == self.whole.run.ending && Panic::of(&run.stderr) == self.whole.panic()
    }
}

/// Where the tests end, in the input and in the output, as far as runs have shown it.
pub struct Split<'a> {
    parts: &'a Parts<'a>,
    output: &'a [&'a [u8]],
    rule: Rule,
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
        if tests == 0 || output.len() < tests {
            return None;
        }
        // The fence suits only a solution that fails when it reads that line, and not before.
        let has_fence = parts.output_on(FENCE).is_none()
            && parts.output_on(&[b"0\n", FENCE].concat()).is_some();
        Some(Split {
            parts,
            output,
            rule: Rule::of(parts.judge.settings),
            printed: BTreeMap::from([(0, 0), (tests, output.len())]),
            needed: BTreeMap::from([(0, 0), (parts.count, parts.input.len())]),
            fence: if has_fence { FENCE } else { b"" },
            label: label_of_headings(output, tests),
        })
    }

    pub fn isolate(&mut self, number: usize) -> Option<Isolated> {
        let end = self.end_of(number)?;
        let start = self.end_of(number - 1)?;
        let input = with_count(1, &self.parts.input[start..end]);
        let printed = self.printed_by(number - 1)?..self.printed_by(number)?;
        let alone = self.parts.output_on(&input)?;
        let is_same = self.gist(&lines(&alone)) == self.gist(&self.output[printed.clone()]);
        let other_output = if is_same { None } else { Some(alone) };
        Some(Isolated { input, printed, other_output })
    }

    /// Whether the output swaps its halves when the first tests do. The values of a list and
    /// queries that need each other seldom behave like that.
    pub fn can_swap_halves(&mut self, tests: usize) -> Option<bool> {
        if tests < 2 {
            return Some(false);
        }
        let end = self.end_of(tests)?;
        let mut input = self.parts.input[..end].to_vec();
        let mut output = self.output.to_vec();
        input.rotate_left(self.end_of(tests / 2)?);
        output.rotate_left(self.printed_by(tests / 2)?);
        let swapped = self.parts.output_on(&with_count(tests, &input))?;
        Some(self.gist(&lines(&swapped)) == self.gist(&output))
    }

    /// Whether the answer goes on with this output after some lines, as far as comparing can tell.
    pub fn is_right(&self, skipped_lines: usize, output: &[u8]) -> bool {
        let Some(answer) = &self.parts.whole.answer else { return true };
        if self.parts.judge.settings.allows_other_answers() {
            return true;
        }
        let rest = self.gist(lines(answer).get(skipped_lines..).unwrap_or_default());
        let difference = self.rule.first_difference(&rest, &self.gist(&lines(output)));
        // The answer goes on to the later tests, so the output may end first.
        difference.is_none_or(|it| it.actual.text.is_none())
    }

    /// Whether the first wrong line is right in what its test prints alone. The earlier tests print
    /// `skipped_lines`. `None` if no line is wrong, or if the test alone does not reach that line.
    pub fn mends_line(&self, skipped_lines: usize, alone: &[u8]) -> Option<bool> {
        let whole = self.parts.whole;
        let wrong_line = whole.mismatch.as_ref()?.difference.actual.line;
        // The lines before the wrong one stay, and the test's own line takes its place.
        let mut output = lines(&whole.run.stdout);
        output.resize(wrong_line - 1, b"");
        // The blank lines in front may be the previous test's, so both outputs are counted from
        // their first text.
        let offset = output.get(skipped_lines..)?.iter().skip_while(|it| is_blank(it)).count();
        output.push(whole_lines(alone).skip_while(|it| is_blank(it)).nth(offset)?);
        let answer = self.without_numbers(&lines(whole.answer.as_ref()?));
        let difference = self.rule.first_difference(&answer, &self.without_numbers(&output));
        Some(difference.is_none_or(|it| it.actual.line > wrong_line))
    }

    /// The fewest lines that hold these tests. Each test must have a line of its own.
    pub fn end_of(&mut self, tests: usize) -> Option<usize> {
        let (&more_tests, &their_end) = self.needed.range(tests..).next()?;
        if more_tests > tests {
            let too_many = their_end - (more_tests - tests) + 1;
            let guess = their_end * tests / more_tests;
            let end = least(tests..too_many, guess, |end| self.is_enough(tests, end))?;
            if end >= too_many {
                return None;
            }
            self.needed.insert(tests, end);
        }
        self.needed.get(&tests).copied()
    }

    /// Whether the first tests print the same when the input has only its first `end` lines.
    pub fn is_enough(&mut self, tests: usize, end: usize) -> Option<bool> {
        let printed = self.printed_by(tests)?;
        let input = [&with_count(tests, &self.parts.input[..end]), self.fence].concat();
        let Some(output) = self.parts.output_on(&input) else { return Some(false) };
        Some(lines(&output) == self.output[..printed])
    }

    /// How many lines the first tests print. They must be the start of the whole output, and each
    /// test must add to them.
    pub fn printed_by(&mut self, tests: usize) -> Option<usize> {
        if let Some(&known) = self.printed.get(&tests) {
            return Some(known);
        }
        let output = self.parts.output_on(&with_count(tests, &self.parts.input))?;
        let output = lines(&output);
        // The nearest counts that are known bound this one.
        let (fewer_tests, fewer_lines) = self.printed.range(..tests).next_back()?;
        let (more_tests, more_lines) = self.printed.range(tests..).next()?;
        let possible = fewer_lines + (tests - fewer_tests)..=more_lines - (more_tests - tests);
        if !possible.contains(&output.len()) || !self.output.starts_with(&output) {
            return None;
        }
        self.printed.insert(tests, output.len());
        Some(output.len())
    }

    /// Leaves out what depends on a test's place: blank lines, and the number in its heading.
    fn gist(&self, lines: &[&[u8]]) -> Vec<u8> {
        let filled = Vec::from_iter(lines.iter().copied().filter(|line| !is_blank(line)));
        self.without_numbers(&filled)
    }

    /// Joins the lines, and takes the number out of each heading.
    fn without_numbers(&self, lines: &[&[u8]]) -> Vec<u8> {
        let mut text = Vec::new();
        for &line in lines {
            let rest = match self.label.and_then(|label| line.strip_prefix(label)) {
                Some(numbered) => {
                    let digits = numbered.iter().take_while(|byte| byte.is_ascii_digit()).count();
                    &numbered[digits..]
                }
                None => line,
            };
            text.extend_from_slice(rest);
            text.push(b'\n');
        }
        text
    }
}

/// The text before the first number, if it starts a heading for each of the tests in turn.
fn label_of_headings<'a>(output: &[&'a [u8]], tests: usize) -> Option<&'a [u8]> {
    let label = output.first()?.split(u8::is_ascii_digit).next()?;
    if !label.iter().any(u8::is_ascii_alphabetic) {
        return None;
    }
    let mut rest = output.iter();
    for number in 1..=tests {
        let heading = [label, number.to_string().as_bytes()].concat();
        if !rest.any(|line| line.starts_with(&heading)) {
            return None;
        }
    }
    Some(label)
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

pub fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|&byte| byte <= b' ')
}
