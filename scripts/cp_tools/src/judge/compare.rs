//! The one rule for comparing an output with an answer.

/// The first line that differs. A side that has already ended is `None`.
pub struct Difference<'a> {
    pub line: usize,
    pub expected: Option<&'a [u8]>,
    pub actual: Option<&'a [u8]>,
}

/// Ignores CRLF, trailing spaces and trailing blank lines, and nothing else.
/// With a tolerance, numbers may differ by that absolute or relative error.
pub fn first_difference<'a>(
    expected: &'a [u8],
    actual: &'a [u8],
    tolerance: Option<f64>,
) -> Option<Difference<'a>> {
    let (mut expected_lines, mut actual_lines) = (lines(expected), lines(actual));
    let mut line = 0;
    loop {
        line += 1;
        let (expected, actual) = (expected_lines.next(), actual_lines.next());
        expected.or(actual)?;
        // Past its end a text reads as blank lines, which is why trailing ones are ignored.
        let (left, right) = (expected.unwrap_or_default(), actual.unwrap_or_default());
        if left != right && !tolerance.is_some_and(|tolerance| is_close(left, right, tolerance)) {
            return Some(Difference { line, expected, actual });
        }
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let mut line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        while let [rest @ .., b' '] = line {
            line = rest;
        }
        line
    })
}

fn is_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let is_space = |byte: &u8| *byte == b' ';
    let is_integer = |word: &[u8]| word.iter().all(|&byte| byte == b'-' || byte.is_ascii_digit());
    let number = |word: &[u8]| std::str::from_utf8(word).ok()?.parse::<f64>().ok();
    let words_agree = |(left, right): (&[u8], &[u8])| match (number(left), number(right)) {
        _ if left == right => true,
        // A count or an index printed beside the floats must still be exact.
        _ if is_integer(left) && is_integer(right) => false,
        (Some(x), Some(y)) => x.is_finite() && (x - y).abs() <= tolerance * x.abs().max(1.0),
        _ => false,
    };
    expected.split(is_space).count() == actual.split(is_space).count()
        && expected.split(is_space).zip(actual.split(is_space)).all(words_agree)
}

#[cfg(test)]
mod tests {
    fn differs_at(expected: &str, actual: &str, tolerance: Option<f64>) -> Option<usize> {
        super::first_difference(expected.as_bytes(), actual.as_bytes(), tolerance).map(|d| d.line)
    }

    #[test]
    fn ignores_line_ends_and_nothing_else() {
        for same in ["1 2\n3", "1 2\r\n3\r\n", "1 2  \n3 \n\n \n"] {
            assert_eq!(differs_at("1 2\n3\n", same, None), None, "{same:?}");
            assert_eq!(differs_at(same, "1 2\n3\n", None), None, "{same:?}");
        }
        for other in [" 1 2\n3", "1  2\n3", "1 2\t\n3", "\n1 2\n3", "1 2\r3", "1 2 3", ""] {
            assert_eq!(differs_at("1 2\n3\n", other, None), Some(1), "{other:?}");
        }
        assert_eq!(differs_at("1\n2\n", "1\n", None), Some(2));
        assert_eq!(differs_at("1\n", "1\n\n2\n", None), Some(3));
        assert_eq!(differs_at("1.0", "1.00", None), Some(1));
    }

    #[test]
    fn tolerance_is_absolute_or_relative() {
        for (expected, actual) in [("0", "0.0000009"), ("x 1e9", "x 1000000900.0"), ("2.0", "2")] {
            assert_eq!(differs_at(expected, actual, Some(1e-6)), None, "{actual}");
        }
        let wrong = [("0", "0.000002"), ("1.0", "NaN"), ("inf", "1.0"), ("1.0", "1.0 1.0")];
        for (expected, actual) in wrong.into_iter().chain([("1000000000", "1000000001")]) {
            assert_eq!(differs_at(expected, actual, Some(1e-6)), Some(1), "{actual}");
        }
    }
}
