//! Compares an output with an answer.

use crate::project::settings::{Checker, Comparison, Settings};
use crate::system::text::numbered_lines;

/// The tolerances that statements usually ask for, the strictest first.
const USUAL_TOLERANCES: &[f64] = &[1e-9, 1e-6, 1e-4];
/// testlib widens a tolerance by this, so that a value on the boundary passes.
const ROUNDING: f64 = 1e-15;
const ZERO_WIDTH_SPACE: char = '\u{200b}';

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub comparison: Comparison,
    /// The absolute or relative error by which numbers may differ.
    pub tolerance: Option<f64>,
}

/// A line or a token, and where it starts. Its text is `None` past the end.
#[derive(Clone, Copy, Default)]
pub struct Piece<Text> {
    pub line: usize,
    /// How many bytes of its line come before it.
    pub column: usize,
    pub text: Option<Text>,
}

impl Piece<&[u8]> {
    fn copied(self) -> Piece<Vec<u8>> {
        Piece { line: self.line, column: self.column, text: self.text.map(Vec::from) }
    }
}

pub struct Difference {
    pub expected: Piece<Vec<u8>>,
    pub actual: Piece<Vec<u8>>,
}

impl Rule {
    /// How an output is compared when no program judges it.
    pub fn of(settings: &Settings) -> Self {
        let comparison = match settings.checker {
            Some(Checker::Builtin(comparison)) => comparison,
            _ => Comparison::Lines,
        };
        Rule { comparison, tolerance: settings.float_tolerance }
    }

    pub fn first_difference(self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        match self.comparison {
            Comparison::Lines => {
                first_unlike(lines(expected), lines(actual), |a, b| self.is_same_line(a, b))
            }
            _ => first_unlike(tokens(expected), tokens(actual), |a, b| self.is_same_word(a, b)),
        }
    }

    /// The strictest rule that accepts the output. A tolerance that is set is taken to be
    /// the statement's.
    pub fn remedy(self, expected: &[u8], actual: &[u8]) -> Option<Rule> {
        let mut tolerances = vec![self.tolerance];
        if self.tolerance.is_none() {
            tolerances.extend(USUAL_TOLERANCES.iter().copied().map(Some));
        }
        for tolerance in tolerances {
            for comparison in [self.comparison, Comparison::Tokens, Comparison::AnyCase] {
                let rule = Rule { comparison, tolerance };
                if rule.first_difference(expected, actual).is_none() {
                    return Some(rule);
                }
            }
        }
        None
    }

    pub fn is_same_word(self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual
            || (self.comparison == Comparison::AnyCase && expected.eq_ignore_ascii_case(actual))
            || self.tolerance.is_some_and(|tolerance| is_close(expected, actual, tolerance))
    }

    fn is_same_line(self, expected: &[u8], actual: &[u8]) -> bool {
        if self.tolerance.is_none() {
            return expected == actual;
        }
        words(expected).count() == words(actual).count()
            && words(expected).zip(words(actual)).all(|(a, b)| self.is_same_word(a, b))
    }

    /// Whether more text could make the expected line, or token, of one that is unfinished.
    pub fn can_become(self, expected: &[u8], unfinished: &[u8]) -> bool {
        let unfinished = unfinished.strip_suffix(b"\r").unwrap_or(unfinished);
        let mut wanted_words = words(expected);
        let mut got_words = words(unfinished).peekable();
        while let Some(got) = got_words.next() {
            let wanted = wanted_words.next().unwrap_or_default();
            if !self.is_same_word(wanted, got) {
                return got_words.peek().is_none() && self.can_start_with(wanted, got);
            }
        }
        true
    }

    /// Under a tolerance, any start of a number is taken to be right, as an exponent may follow.
    fn can_start_with(self, expected: &[u8], start: &[u8]) -> bool {
        if self.tolerance.is_some() && number(expected).is_some() {
            let with_one_more_digit = [start, b"0"].concat();
            if number(&with_one_more_digit).is_some() {
                return true;
            }
        }
        expected.get(..start.len()).is_some_and(|wanted| self.is_same_word(wanted, start))
    }
}

/// An answer that was copied from a page may have no-break spaces, or invisible ones, where the
/// judge's has none. They stay if the solution prints such characters too.
pub fn with_plain_spaces(answer: Vec<u8>, output: &[u8]) -> Vec<u8> {
    let is_odd = |c: char| c == ZERO_WIDTH_SPACE || (c.is_whitespace() && !c.is_ascii());
    let Ok(text) = std::str::from_utf8(&answer) else { return answer };
    if text.is_ascii() || String::from_utf8_lossy(output).contains(is_odd) {
        return answer;
    }
    text.replace(ZERO_WIDTH_SPACE, "").replace(is_odd, " ").into()
}

/// The text up to its last line break.
pub fn finished_lines(text: &[u8]) -> &[u8] {
    let length = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    &text[..length]
}

pub fn first_unlike<'a>(
    mut expected: impl Iterator<Item = Piece<&'a [u8]>>,
    mut actual: impl Iterator<Item = Piece<&'a [u8]>>,
    is_same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Difference> {
    let end_after = |last: Piece<&[u8]>| Piece { line: last.line + 1, column: 0, text: None };
    let mut wanted = Piece::default();
    let mut got = Piece::default();
    loop {
        wanted = expected.next().unwrap_or(end_after(wanted));
        got = actual.next().unwrap_or(end_after(got));
        if wanted.text.is_none() && got.text.is_none() {
            return None;
        }
        // Past its end a text reads as blank lines, which is why trailing ones are ignored.
        if !is_same(wanted.text.unwrap_or_default(), got.text.unwrap_or_default()) {
            return Some(Difference { expected: wanted.copied(), actual: got.copied() });
        }
    }
}

/// Without their line breaks and trailing spaces.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Piece<&[u8]>> {
    numbered_lines(text).map(|(text, line)| {
        let mut text = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text);
        while let [rest @ .., b' '] = text {
            text = rest;
        }
        Piece { line, column: 0, text: Some(text) }
    })
}

/// Two spaces in a row have an empty word between them, so the spacing counts.
pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| byte == b' ')
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = Piece<&[u8]>> {
    lines(text).flat_map(|Piece { line, text, .. }| {
        let mut next_column = 0;
        text.unwrap_or_default().split(u8::is_ascii_whitespace).filter_map(move |word| {
            let column = next_column;
            next_column += word.len() + 1;
            if word.is_empty() {
                return None;
            }
            Some(Piece { line, column, text: Some(word) })
        })
    })
}

fn is_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_integer = |word: &[u8]| word.iter().all(|&byte| byte == b'-' || byte.is_ascii_digit());
    if is_integer(expected) && is_integer(actual) {
        // A count or an index printed beside the floats must still be exact.
        return matches!((expected, actual), (b"0", b"-0") | (b"-0", b"0"));
    }
    let Some(expected) = number(expected) else { return false };
    let Some(actual) = number(actual) else { return false };
    // The error is absolute up to 1, and relative from there on.
    let allowed = (tolerance + ROUNDING) * expected.abs().max(1.0);
    expected.is_finite() && (expected - actual).abs() <= allowed
}

pub fn number(word: &[u8]) -> Option<f64> {
    std::str::from_utf8(word).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::Comparison::{self, AnyCase, Lines, Tokens};
    use super::Rule;

    fn differs_at(
        expected: &str,
        actual: &str,
        by: Comparison,
        tolerance: Option<f64>,
    ) -> Option<usize> {
        Rule { comparison: by, tolerance }
            .first_difference(expected.as_bytes(), actual.as_bytes())
            .map(|it| it.actual.line)
    }

    #[test]
    fn lines_ignore_their_ends_and_nothing_else() {
        for same in ["1 2\n3", "1 2\r\n3\r\n", "1 2  \n3 \n\n \n"] {
            assert_eq!(differs_at("1 2\n3\n", same, Lines, None), None, "{same:?}");
            assert_eq!(differs_at(same, "1 2\n3\n", Lines, None), None, "{same:?}");
        }
        for other in [" 1 2\n3", "1  2\n3", "1 2\t\n3", "\n1 2\n3", "1 2\r3", "1 2 3", ""] {
            assert_eq!(differs_at("1 2\n3\n", other, Lines, None), Some(1), "{other:?}");
        }
        assert_eq!(differs_at("1\n2\n", "1\n", Lines, None), Some(2));
        assert_eq!(differs_at("1\n", "1\n\n2\n", Lines, None), Some(3));
        assert_eq!(differs_at("1.0", "1.00", Lines, None), Some(1));
        assert_eq!(differs_at("0", "-0", Lines, None), Some(1));
    }

    #[test]
    fn tokens_ignore_spacing_and_any_case_letters_too() {
        assert_eq!(differs_at("a b\nc", "\n a\t\r\nb  c\n\n", Tokens, None), None);
        assert_eq!(differs_at("YES 1", "\nYes 1", Tokens, None), Some(2));
        assert_eq!(differs_at("YES 1", "\nYes 1", AnyCase, None), None);
        for other in ["a", "a b c", "ab", ""] {
            assert!(differs_at("a b", other, AnyCase, None).is_some(), "{other:?}");
        }
    }

    #[test]
    fn tolerance_is_absolute_or_relative_and_includes_its_boundary() {
        for (expected, actual, is_close) in [
            ("0.5", "0.500001", true),
            ("0.5", "0.499999", true),
            ("0.5", "0.50000101", false),
            ("0.5", "0.49999899", false),
            ("99.0", "0.5", false),
            ("0.5", "99.0", false),
            ("x 1e9", "x 1000001000.0", true),
            ("x -1e9", "x -1000001000.0", true),
            ("x 1e9", "x 1000001001.0", false),
            ("2.0", "2", true),
            ("2", "2.0", true),
            ("0", "-0", true),
            ("1000000000", "1000000001", false),
            ("-1000000000", "-1000000001", false),
            ("1.0", "NaN", false),
            ("inf", "1.0", false),
            ("1.0", "1.0 1.0", false),
        ] {
            for by in [Lines, Tokens] {
                assert_eq!(
                    differs_at(expected, actual, by, Some(1e-6)).is_none(),
                    is_close,
                    "{actual}"
                );
            }
        }
    }

    #[test]
    fn the_remedy_is_the_strictest_rule_that_accepts() {
        for (tolerance, actual, remedy) in [
            (None, "A\n2.50", Some((Tokens, None))),
            (None, "a 2.50", Some((AnyCase, None))),
            (None, "A 2.5", Some((Lines, Some(1e-9)))),
            (None, "a 2.500001", Some((AnyCase, Some(1e-6)))),
            (None, "A 2.6", None),
            (Some(1e-9), "A 2.500001", None),
        ] {
            let found = Rule { comparison: Lines, tolerance }.remedy(b"A 2.50", actual.as_bytes());
            assert_eq!(found.map(|rule| (rule.comparison, rule.tolerance)), remedy, "{actual}");
        }
    }
}
