//! Compares an output with an answer.

use crate::project::settings::Comparison;

/// A line or a token, and the number of its line. Its text is `None` past the end.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub line: usize,
    pub text: Option<&'a [u8]>,
}

pub struct Difference<'a> {
    pub expected: Piece<'a>,
    pub actual: Piece<'a>,
}

/// With a tolerance, numbers may differ by that absolute or relative error.
pub fn first_difference<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    comparison: Comparison,
    tolerance: Option<f64>,
) -> Option<Difference<'a>> {
    let same_word = |left: &[u8], right: &[u8]| {
        left == right
            || comparison == Comparison::AnyCase && left.eq_ignore_ascii_case(right)
            || tolerance.is_some_and(|tolerance| is_close(left, right, tolerance))
    };
    let same_line = |left: &[u8], right: &[u8]| {
        let is_space = |byte: &u8| *byte == b' ';
        left == right
            || left.split(is_space).count() == right.split(is_space).count()
                && left.split(is_space).zip(right.split(is_space)).all(|(a, b)| same_word(a, b))
    };
    match comparison {
        Comparison::Lines => first_mismatch(lines(expected), lines(actual), same_line),
        _ => first_mismatch(tokens(expected), tokens(actual), same_word),
    }
}

fn first_mismatch<'a>(
    mut expected: impl Iterator<Item = Piece<'a>>,
    mut actual: impl Iterator<Item = Piece<'a>>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Difference<'a>> {
    let start = Piece { line: 0, text: None };
    let mut pair = Difference { expected: start, actual: start };
    loop {
        let end_after = |last: Piece| Piece { line: last.line + 1, text: None };
        pair.expected = expected.next().unwrap_or(end_after(pair.expected));
        pair.actual = actual.next().unwrap_or(end_after(pair.actual));
        pair.expected.text.or(pair.actual.text)?;
        // Past its end a text reads as blank lines, which is why trailing ones are ignored.
        if !same(pair.expected.text.unwrap_or_default(), pair.actual.text.unwrap_or_default()) {
            return Some(pair);
        }
    }
}

/// Without their line breaks and trailing spaces.
fn lines(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    text.split_inclusive(|&byte| byte == b'\n').zip(1..).map(|(text, line)| {
        let mut text = text.strip_suffix(b"\r\n").or(text.strip_suffix(b"\n")).unwrap_or(text);
        while let [rest @ .., b' '] = text {
            text = rest;
        }
        Piece { line, text: Some(text) }
    })
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    lines(text).flat_map(|Piece { line, text }| {
        let words = text.unwrap_or_default().split(u8::is_ascii_whitespace);
        words.filter(|word| !word.is_empty()).map(move |word| Piece { line, text: Some(word) })
    })
}

fn is_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_integer = |word: &[u8]| word.iter().all(|&byte| byte == b'-' || byte.is_ascii_digit());
    if is_integer(expected) && is_integer(actual) {
        // A count or an index printed beside the floats must still be exact.
        return matches!((expected, actual), (b"0", b"-0") | (b"-0", b"0"));
    }
    let number = |word: &[u8]| std::str::from_utf8(word).ok()?.parse::<f64>().ok();
    let (Some(expected), Some(actual)) = (number(expected), number(actual)) else { return false };
    expected.is_finite() && (expected - actual).abs() <= tolerance * expected.abs().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::Comparison::{self, AnyCase, Lines, Tokens};

    fn differs_at(
        expected: &str,
        actual: &str,
        by: Comparison,
        tolerance: Option<f64>,
    ) -> Option<usize> {
        super::first_difference(expected.as_bytes(), actual.as_bytes(), by, tolerance)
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
    fn tolerance_is_absolute_or_relative() {
        for by in [Lines, Tokens] {
            for (expected, actual) in
                [("0", "0.0000009"), ("x 1e9", "x 1000000900.0"), ("2.0", "2"), ("0", "-0")]
            {
                assert_eq!(differs_at(expected, actual, by, Some(1e-6)), None, "{actual}");
            }
            let wrong = [("0", "0.000002"), ("1.0", "NaN"), ("inf", "1.0"), ("1.0", "1.0 1.0")];
            for (expected, actual) in wrong.into_iter().chain([("1000000000", "1000000001")]) {
                assert_eq!(differs_at(expected, actual, by, Some(1e-6)), Some(1), "{actual}");
            }
        }
    }
}
