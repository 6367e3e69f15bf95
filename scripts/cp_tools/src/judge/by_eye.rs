//! Finds the differences that make an output wrong even where several answers are right.

use super::compare::{first_unlike, lines, number, tokens, Difference, Piece};
use crate::system::text::{length_in_lines, whole_lines};

pub enum Conflict {
    EmptyOutput,
    /// The first YES, NO or -1 on which the two texts disagree.
    Decision(Difference),
}

pub fn conflict(answer: &[u8], output: &[u8]) -> Option<Conflict> {
    if output == answer {
        return None;
    }
    if length_in_lines(output) == 0 && length_in_lines(answer) > 0 {
        return Some(Conflict::EmptyOutput);
    }
    let may_be_a_value = has_negative_value(answer) || has_negative_value(output);
    let is_decision = |piece: &Piece<&[u8]>| {
        let says = |word| is_alike(word, piece.text.unwrap_or_default());
        says(b"YES") || says(b"NO") || (says(b"-1") && !may_be_a_value)
    };
    first_unlike(lines(answer).filter(is_decision), lines(output).filter(is_decision), is_alike)?;
    // Most checkers read tokens, and so accept a YES that shares its line with what follows it.
    first_unlike(tokens(answer).filter(is_decision), tokens(output).filter(is_decision), is_alike)
        .map(Conflict::Decision)
}

fn is_alike(first: &[u8], second: &[u8]) -> bool {
    first.trim_ascii().eq_ignore_ascii_case(second.trim_ascii())
}

/// Whether the text has any negative number but for its lines that say only -1.
fn has_negative_value(text: &[u8]) -> bool {
    let other_lines = whole_lines(text).filter(|line| !is_alike(line, b"-1"));
    let words = other_lines.flat_map(|line| line.split(u8::is_ascii_whitespace));
    words.filter_map(number).any(|value| value < 0.0)
}

#[cfg(test)]
mod tests {
    use super::Conflict;

    /// The lines of the conflict in the answer and in the output. A `/` stands for a line break.
    fn conflict(answer: &str, output: &str) -> Option<[Option<usize>; 2]> {
        let [answer, output] = [answer, output].map(|text| text.replace('/', "\n"));
        Some(match super::conflict(answer.as_bytes(), output.as_bytes())? {
            Conflict::EmptyOutput => [None, None],
            Conflict::Decision(it) => {
                [it.expected, it.actual].map(|piece| piece.text.and(Some(piece.line)))
            }
        })
    }

    #[test]
    fn decisions_must_agree_in_order_and_in_number() {
        assert_eq!(conflict("YES/2 4/NO/YES/4 5 6", "Yes/5 1/No/Yes/7 8"), None);
        assert_eq!(conflict("YES/2 4/NO/YES/4 5 6", "YES/5 1/NO/NO"), Some([Some(4), Some(4)]));
        assert_eq!(conflict("YES/NO", "YES/1/2/yes"), Some([Some(2), Some(4)]));
        assert_eq!(conflict("-1", "2/1 2"), Some([Some(1), None]));
        assert_eq!(conflict("2/1 2", "-1"), Some([None, Some(1)]));
    }

    #[test]
    fn blanks_around_a_decision_do_not_hide_it() {
        assert_eq!(conflict(" NO\t\r/", "1"), Some([Some(1), None]));
        assert_eq!(conflict("-1 \r/", "1"), Some([Some(1), None]));
    }

    #[test]
    fn minus_one_is_a_value_beside_any_other_negative_number() {
        assert_eq!(conflict("9/-9/-1", "9/-3/4"), None);
        for other in ["-2", "5 -1", "5\t-0.5"] {
            assert_eq!(conflict(&format!("{other}/-1"), "1/1"), None, "{other}");
            assert_eq!(conflict("1/-1", &format!("{other}/1")), None, "{other}");
        }
        assert!(conflict("a-b - 0/-1", "1/1").is_some());
        assert!(conflict("-2/NO", "-2/YES").is_some());
    }

    #[test]
    fn a_word_in_a_longer_line_is_no_decision_but_can_stand_for_one() {
        assert_eq!(conflict("no way", "yes way"), None);
        assert_eq!(conflict("YES/1 2/NO", "YES 2 1/NO"), None);
        assert_eq!(conflict("YES/1 2/NO", "YES 2 1/YES 3 4"), Some([Some(3), Some(2)]));
    }

    #[test]
    fn only_an_empty_answer_allows_an_empty_output() {
        assert_eq!(conflict("1", " /"), Some([None, None]));
        assert_eq!(conflict("/", ""), None);
        assert_eq!(conflict("", "1"), None);
    }
}
