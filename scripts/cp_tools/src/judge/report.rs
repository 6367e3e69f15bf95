//! Words a failure, in excerpts that are short and safe to show on a terminal.

use super::compare::Difference;

const SHOWN_LINES: usize = 12;
const SHOWN_WIDTH: usize = 120;
/// For output that was asked for, and is cut only to spare the terminal.
const GENEROUS_LINES: usize = 2000;
const GENEROUS_WIDTH: usize = 10_000;

/// The part of a text to show.
#[derive(Clone, Copy)]
pub enum Part {
    Start,
    /// The numbered lines around this one.
    Around(usize),
    /// A panic comes last, or first if a backtrace follows it.
    BothEnds,
    Whole,
}

pub fn excerpt(title: &str, text: &[u8], part: Part) -> String {
    let lines = || text.split_inclusive(|&byte| byte == b'\n');
    let count = lines().count();
    let is_shown = |number: usize| match part {
        Part::Start => number <= SHOWN_LINES,
        Part::Around(line) => number.abs_diff(line.min(count)) < SHOWN_LINES / 2,
        Part::BothEnds => number.min(count + 1 - number) <= SHOWN_LINES,
        Part::Whole => number.min(count + 1 - number) <= GENEROUS_LINES / 2,
    };
    let width = if matches!(part, Part::Whole) { GENEROUS_WIDTH } else { SHOWN_WIDTH };
    let mut shown = format!("  {title}:{}\n", if text.is_empty() { " (empty)" } else { "" });
    let mut last = 0;
    for (line, number) in lines().zip(1..).filter(|&(_, number)| is_shown(number)) {
        if number > last + 1 {
            shown += &format!("    ... {} lines left out\n", number - last - 1);
        }
        let margin = match part {
            Part::Around(line) => {
                format!("{}{number:5} | ", if number == line { '>' } else { ' ' })
            }
            _ => "    ".into(),
        };
        shown += &format!("{margin}{}\n", printable(&shorten(line.trim_ascii_end(), width)));
        last = number;
    }
    if last < count {
        shown += &format!("    ... and {} more lines\n", count - last);
    }
    shown
}

pub fn describe(Difference { expected, actual }: &Difference) -> String {
    // Starts near the difference, which may be far along a long line.
    let pairs = expected.text.unwrap_or_default().iter().zip(actual.text.unwrap_or_default());
    let skipped = pairs.take_while(|(a, b)| a == b).count().saturating_sub(SHOWN_WIDTH / 2);
    let dots = if skipped > 0 { "..." } else { "" };
    let [wanted, got] = [expected, actual].map(|piece| match piece.text {
        Some(text) => format!("{dots}{:?}", shorten(&text[skipped..], SHOWN_WIDTH)),
        None => "the end of the output".into(),
    });
    format!("wrong answer on line {}: expected {wanted}, got {got}", actual.line)
}

/// A checker's message as one line.
pub fn message(text: &[u8]) -> String {
    let text = shorten(text, 8 * SHOWN_WIDTH);
    printable(
        &Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty())).join("; "),
    )
}

/// The place and the message of a Rust program's panic.
pub fn panic_in(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let mut lines = text.split_once(" panicked at ")?.1.lines();
    let (place, _column) = lines.next()?.trim_end_matches(':').rsplit_once(':')?;
    let cause = message(lines.next()?.as_bytes());
    let kind = if cause.ends_with("with overflow") { "overflow" } else { "panic" };
    Some(format!("{kind} at {}: {cause}", place.replace('\\', "/")))
}

fn shorten(line: &[u8], width: usize) -> String {
    let dots = if line.len() > width { "..." } else { "" };
    format!("{}{dots}", String::from_utf8_lossy(&line[..line.len().min(width)]))
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "?")
}

#[cfg(test)]
mod tests {
    use super::{excerpt, Part};

    #[test]
    fn shows_the_lines_around_a_late_difference() {
        let text: String = (1..=100).map(|number| format!("n{number}\n")).collect();
        let shown = excerpt("actual", text.as_bytes(), Part::Around(50));
        assert!(
            shown.starts_with("  actual:\n    ... 44 lines left out\n    45 | n45\n"),
            "{shown}"
        );
        assert!(
            shown.contains("\n>   50 | n50\n")
                && shown.ends_with("n55\n    ... and 45 more lines\n")
        );
        assert!(excerpt("actual", text.as_bytes(), Part::Around(101)).ends_with("100 | n100\n"));
    }

    #[test]
    fn control_characters_do_not_reach_the_terminal() {
        assert_eq!(excerpt("a", b"\x1b[2J\r\n", Part::Start), "  a:\n    ?[2J\n");
    }
}
