//! Finds the places at which an output differs from its answer, for the report to show.

use super::compare::{finished_lines, tokens, words, Difference, Piece, Rule};
use super::excerpt::{Place, SHORT_LINES};
use crate::project::settings::Comparison;
use crate::system::text::{count_lines, length_in_lines, numbered_lines};

/// In a line with more tokens, a difference is hard to find by eye.
const FEW_TOKENS: usize = 10;

/// Why an output is not its answer.
pub struct Mismatch {
    /// The first one.
    pub difference: Difference,
    /// The number of the wrong token, in a long line.
    pub token: Option<usize>,
    /// A more lenient rule that would accept the output.
    pub remedy: Option<Rule>,
    /// Where each wrong line first differs, for as many lines as a report can show. The first
    /// place is that of `difference`.
    pub in_answer: Vec<Place>,
    pub in_output: Vec<Place>,
    /// How many lines are wrong, if both texts have as many lines and those pair up.
    pub wrong_lines: Option<usize>,
}

impl Mismatch {
    /// The expected and the actual piece, each with how many bytes at its start are right.
    pub fn sides(&self) -> [(&Piece<Vec<u8>>, usize); 2] {
        let Difference { expected, actual } = &self.difference;
        [
            (expected, self.in_answer[0].column - expected.column),
            (actual, self.in_output[0].column - actual.column),
        ]
    }
}

/// An answer and an output, or one line of each.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub rule: Rule,
    pub expected: &'a [u8],
    pub actual: &'a [u8],
    /// After a crash or a broken limit, the output is wrong only if no more text could mend it.
    pub is_cut_short: bool,
}

impl<'a> Texts<'a> {
    pub fn mismatch(self) -> Option<Mismatch> {
        let difference = self.difference()?;
        let mut marks = vec![self.places(&difference)];
        let mut wrong_lines = None;
        if self.do_lines_pair_up() {
            let later_lines = self.line_by_line().skip(difference.actual.line);
            let mut wrong = later_lines.filter_map(|(pair, line)| Some((pair.difference()?, line)));
            for (within_line, line) in wrong.by_ref().take(SHORT_LINES) {
                let (in_answer, in_output) = self.places(&within_line);
                marks.push((Place { line, ..in_answer }, Place { line, ..in_output }));
            }
            if length_in_lines(self.expected) == length_in_lines(self.actual) {
                wrong_lines = Some(marks.len() + wrong.count());
            }
        }
        // No rule would accept a run that was cut short.
        let remedy =
            if self.is_cut_short { None } else { self.rule.remedy(self.expected, self.actual) };
        let token = self.wrong_token(&difference);
        let (in_answer, in_output) = marks.into_iter().unzip();
        Some(Mismatch { difference, token, remedy, in_answer, in_output, wrong_lines })
    }

    fn difference(self) -> Option<Difference> {
        if self.expected == self.actual {
            return None;
        }
        let difference = self.rule.first_difference(self.expected, self.actual)?;
        if self.is_cut_short && self.could_be_mended(&difference) {
            return None;
        }
        Some(difference)
    }

    /// Whether the difference lies at the end of the output, and more text could remove it.
    fn could_be_mended(self, Difference { expected, actual }: &Difference) -> bool {
        if actual.text.is_none() {
            return true;
        }
        let finished = finished_lines(self.actual);
        if actual.line <= count_lines(finished) {
            return false;
        }
        let unfinished = &self.actual[finished.len() + actual.column..];
        self.rule.can_become(expected.text.as_deref().unwrap_or_default(), unfinished)
    }

    /// Each pair of lines with its number. Past its end a text reads as blank lines, unless it was
    /// cut short.
    fn line_by_line(self) -> impl Iterator<Item = (Texts<'a>, usize)> {
        let mut answer = numbered_lines(self.expected);
        let mut output = numbered_lines(self.actual);
        std::iter::from_fn(move || {
            let wanted = answer.next();
            let got = output.next();
            let (_, number) = if self.is_cut_short { got? } else { got.or(wanted)? };
            let (expected, _) = wanted.unwrap_or_default();
            let (actual, _) = got.unwrap_or_default();
            let is_cut_short = self.is_cut_short && !actual.ends_with(b"\n");
            Some((Texts { expected, actual, is_cut_short, ..self }, number))
        })
    }

    /// Where spacing is ignored, a line belongs to the one of its number only if all such pairs
    /// have as many tokens.
    fn do_lines_pair_up(self) -> bool {
        self.rule.comparison == Comparison::Lines
            || self.line_by_line().all(|(line, _)| line.has_as_many_tokens())
    }

    fn has_as_many_tokens(self) -> bool {
        if self.expected == self.actual {
            return true;
        }
        let wanted = tokens(self.expected).count();
        let got = tokens(self.actual).count();
        got == wanted || (self.is_cut_short && got < wanted)
    }

    /// The first wrong byte of the answer, and that of the output.
    fn places(self, difference: &Difference) -> (Place, Place) {
        let Difference { expected, actual } = difference;
        let [right_of_expected, right_of_actual] = self.right_bytes(difference);
        (
            Place { line: expected.line, column: expected.column + right_of_expected },
            Place { line: actual.line, column: actual.column + right_of_actual },
        )
    }

    /// The two counts can differ, as `0.5` agrees with `0.50` under a tolerance.
    fn right_bytes(self, difference: &Difference) -> [usize; 2] {
        let expected = difference.expected.text.as_deref().unwrap_or_default();
        let actual = difference.actual.text.as_deref().unwrap_or_default();
        let mut counts = [0, 0];
        for (wanted, got) in words(expected).zip(words(actual)) {
            if !self.rule.is_same_word(wanted, got) {
                let bytes = wanted.chunks(1).zip(got.chunks(1));
                let alike = bytes.take_while(|(a, b)| self.rule.is_same_word(a, b)).count();
                return counts.map(|count| count + alike);
            }
            counts[0] += wanted.len() + 1;
            counts[1] += got.len() + 1;
        }
        // One has ended, so the space after the last word is a difference already.
        counts.map(|count| count - 1)
    }

    /// Which token of the output's line is the first wrong one, if that line or the answer's is
    /// long. `None` also if only their spacing differs.
    fn wrong_token(self, at: &Difference) -> Option<usize> {
        let Texts { rule, expected, actual, .. } = self;
        let lines = [line_of(expected, at.expected.line), line_of(actual, at.actual.line)];
        let has_more_than = |count| lines.iter().any(|line| tokens(line).nth(count).is_some());
        if !has_more_than(FEW_TOKENS) || at.actual.text.is_none() {
            return None;
        }
        let mut number = 1;
        for (wanted, got) in tokens(expected).zip(tokens(actual)) {
            let is_misplaced = rule.comparison == Comparison::Lines && wanted.line != got.line;
            if is_misplaced || !rule.is_same_word(wanted.text?, got.text?) {
                break;
            }
            if got.line == at.actual.line {
                number += 1;
            }
        }
        if has_more_than(number - 1) {
            Some(number)
        } else {
            None
        }
    }
}

/// Lines are counted from 1.
fn line_of(text: &[u8], number: usize) -> &[u8] {
    let (line, _) = numbered_lines(text).nth(number - 1).unwrap_or_default();
    line
}
