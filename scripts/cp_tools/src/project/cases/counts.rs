//! Tells whether an input may start with a count of tests. Only runs can show that it does.

use crate::system::text::{length_in_lines, whole_lines, BOM};

/// The positive number that is alone on the first line, and the text after it. Each test needs a
/// line of input of its own, and one of the output if that is known.
pub fn split_off_count<'a>(input: &'a [u8], output: Option<&[u8]>) -> Option<(usize, &'a [u8])> {
    let text = input.strip_prefix(BOM).unwrap_or(input).trim_ascii_start();
    let first_line = whole_lines(text).next()?;
    let tests = &text[first_line.len()..];
    let count = std::str::from_utf8(first_line).ok()?.trim().parse().ok()?;
    let is_too_short = |text: &[u8]| length_in_lines(text) < count;
    if count == 0 || is_too_short(tests) || output.is_some_and(is_too_short) {
        return None;
    }
    Some((count, tests))
}

/// Each sample is an input with its answer. Counts of 1 alone could be the length of anything.
pub fn start_with_counts(samples: &[(String, String)]) -> bool {
    let mut has_several_tests = false;
    for (input, answer) in samples {
        let Some((count, _)) = split_off_count(input.as_bytes(), Some(answer.as_bytes())) else {
            return false;
        };
        has_several_tests |= count > 1;
    }
    has_several_tests
}

#[cfg(test)]
mod tests {
    fn are_counted(samples: &[(&str, &str)]) -> bool {
        let owned = samples.iter().map(|&(input, answer)| (input.into(), answer.into()));
        super::start_with_counts(&Vec::from_iter(owned))
    }

    const TWO_TESTS: (&str, &str) = ("2\na\nb\n", "A\nB\n");
    const ONE_TEST: (&str, &str) = ("1\na\n", "A\n");

    #[test]
    fn one_count_must_be_2_or_more() {
        assert!(are_counted(&[TWO_TESTS, ONE_TEST]));
        assert!(!are_counted(&[ONE_TEST, ONE_TEST]));
        assert!(!are_counted(&[]));
    }

    #[test]
    fn every_sample_needs_a_count_and_the_lines_for_it() {
        for sample in [
            ("2\na\n\n", "A\nB\n"),
            ("2\na\nb\n", "A\n\n"),
            ("2 2\na\nb\n", "A\nB\n"),
            ("0\na\n", "A\n"),
            ("-2\na\nb\n", "A\nB\n"),
            ("", ""),
        ] {
            assert!(!are_counted(&[TWO_TESTS, sample]), "{sample:?}");
        }
    }

    #[test]
    fn a_bom_spaces_and_crlf_change_nothing() {
        assert!(are_counted(&[("\u{feff} 2 \r\na\r\nb", "A\r\nB")]));
    }
}
