//! Excerpts that are short and safe to show on a terminal.

use crate::system::text::{count_lines, numbered_lines};

pub const SHOWN_LINES: usize = 12;
pub const SHOWN_WIDTH: usize = 120;
/// A text of up to this many lines is shown whole. A sample with many tests is seldom longer.
pub const SHORT_LINES: usize = 60;
/// For output that was asked for, and is cut only to spare the terminal.
const GENEROUS_LINES: usize = 2000;
const GENEROUS_WIDTH: usize = 10_000;
/// How many lines a window has on each side of its place.
const NEARBY_LINES: usize = 3;
const MAX_CHARACTER_BYTES: usize = 4;

/// The part of a text to show.
#[derive(Clone, Copy)]
pub enum Part {
    Start,
    /// A panic comes last, or first if a backtrace follows it.
    BothEnds,
    Whole,
}

/// A byte of a text. Lines are counted from 1.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: usize,
    /// How many bytes of its line come before it.
    pub column: usize,
}

/// What matters in an output or an answer, and so is shown even if that text is long.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    /// Where the output was cut short.
    End(Place),
    /// The places in the wrong lines, which get a mark. The window lies around the first, or at
    /// the start if there is none.
    Wrong(&'a [Place]),
}

pub fn excerpt(title: &str, text: &[u8], part: Part) -> String {
    let count = count_lines(text);
    let from_nearer_end = |number: usize| number.min(count + 1 - number);
    let is_shown = |number: usize| match part {
        Part::Start => number <= SHOWN_LINES,
        Part::BothEnds => from_nearer_end(number) <= SHOWN_LINES,
        Part::Whole => from_nearer_end(number) <= GENEROUS_LINES / 2,
    };
    let width = if matches!(part, Part::Whole) { GENEROUS_WIDTH } else { SHOWN_WIDTH };
    let mut shown = heading(title, text);
    let mut last = 0;
    for (line, number) in numbered_lines(text).filter(|&(_, number)| is_shown(number)) {
        if number > last + 1 {
            shown += &format!("    ... {} lines left out\n", number - last - 1);
        }
        shown += &format!("    {}\n", printable(&shorten(line.trim_ascii_end(), width)));
        last = number;
    }
    shown + &footing(count - last)
}

/// Any of the tests in a short text may be the one that fails, so it is shown whole.
pub fn whole_or_start(title: &str, text: &[u8]) -> String {
    excerpt(title, text, if is_short(text) { Part::Whole } else { Part::Start })
}

/// All of a short text, or a part of a long one. Each line has its number in the whole text.
pub fn window(title: &str, text: &[u8], focus: Focus) -> String {
    let count = count_lines(text);
    let is_whole = is_short(text);
    let (places, mark) = match &focus {
        Focus::End(place) => (std::slice::from_ref(place), ' '),
        Focus::Wrong(places) => (*places, '>'),
    };
    let (first, last) = if is_whole { (1, count) } else { lines_around(places.first(), count) };
    let mut shown = heading(title, text);
    for (content, number) in numbered_lines(text).take(last).skip(first.saturating_sub(1)) {
        let (mark, column) = match places.iter().find(|place| place.line == number) {
            Some(place) => (mark, place.column),
            None => (' ', 0),
        };
        let content = content.trim_ascii_end();
        let content = if is_whole || content.len() <= SHOWN_WIDTH {
            shorten(content, GENEROUS_WIDTH)
        } else {
            let (dots, part) = near(content, column);
            format!("{dots}{part}")
        };
        shown += &format!("{mark}{number:5} | {}\n", printable(&content));
    }
    shown + &footing(count.saturating_sub(last))
}

/// The first and the last line of a window on a text of `count` lines.
fn lines_around(place: Option<&Place>, count: usize) -> (usize, usize) {
    let Some(&Place { line, .. }) = place else { return (1, SHOWN_LINES) };
    // A text that ends before that line shows its end.
    (line.min(count + 1).saturating_sub(NEARBY_LINES), line + NEARBY_LINES)
}

fn heading(title: &str, text: &[u8]) -> String {
    format!("  {title}:{}\n", if text.is_empty() { " (empty)" } else { "" })
}

fn footing(lines_left: usize) -> String {
    if lines_left == 0 {
        return String::new();
    }
    format!("    ... and {lines_left} more lines\n")
}

/// The part of a line that starts half a width before the column. The dots go in front of it, and
/// are empty if it is the line's start.
pub fn near(line: &[u8], column: usize) -> (&'static str, String) {
    let wanted_start = column.min(line.len()).saturating_sub(SHOWN_WIDTH / 2);
    let start = start_of_character(line, wanted_start);
    let dots = if start > 0 { "..." } else { "" };
    (dots, shorten(&line[start..], SHOWN_WIDTH))
}

/// Nothing, if standard error is empty.
pub fn of_errors(text: &[u8]) -> String {
    if text.is_empty() {
        String::new()
    } else {
        excerpt("standard error", text, Part::BothEnds)
    }
}

/// A long input gets its path, as only its start is shown.
pub fn of_input(text: &[u8], path: Option<&str>) -> String {
    match path {
        Some(path) if !is_short(text) => {
            excerpt(&format!("the start of the input {path}"), text, Part::Start)
        }
        _ => whole_or_start("input", text),
    }
}

pub fn is_short(text: &[u8]) -> bool {
    text.len() <= SHORT_LINES * SHOWN_WIDTH && count_lines(text) <= SHORT_LINES
}

/// Whether even `Part::Whole` may leave some of it out.
pub fn is_too_long(text: &[u8]) -> bool {
    let is_wide = |line: &[u8]| line.len() > GENEROUS_WIDTH;
    count_lines(text) > GENEROUS_LINES || text.split(|&byte| byte == b'\n').any(is_wide)
}

/// A program's message as one line.
pub fn one_line(text: &[u8]) -> String {
    let text = shorten(text, 8 * SHOWN_WIDTH);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    printable(&Vec::from_iter(lines).join("; "))
}

pub fn shorten(line: &[u8], width: usize) -> String {
    if line.len() <= width {
        return String::from_utf8_lossy(line).into();
    }
    let end = start_of_character(line, width);
    format!("{}...", String::from_utf8_lossy(&line[..end]))
}

/// Where the character that holds this byte starts. A cut elsewhere would show as U+FFFD.
fn start_of_character(line: &[u8], index: usize) -> usize {
    let is_continuation = |at: usize| matches!(line.get(at), Some(0x80..=0xbf));
    let mut nearest = (0..=index).rev().take(MAX_CHARACTER_BYTES);
    nearest.find(|&at| !is_continuation(at)).unwrap_or(index)
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "?")
}

#[cfg(test)]
mod tests {
    use super::{excerpt, one_line, window, Focus, Part, Place};

    /// The lines that are shown of `1` to `count`, without their indentation.
    fn shown(count: usize, part: Part) -> Vec<String> {
        let text: String = (1..=count).map(|number| format!("{number}\n")).collect();
        excerpt("a", text.as_bytes(), part).lines().skip(1).map(|line| line.trim().into()).collect()
    }

    #[test]
    fn the_start_is_twelve_lines() {
        assert_eq!(shown(12, Part::Start)[10..], ["11", "12"]);
        assert_eq!(shown(15, Part::Start)[11..], ["12", "... and 3 more lines"]);
    }

    #[test]
    fn a_window_has_three_lines_on_each_side() {
        let around = |line| {
            let text = "abcdefghij".repeat(7).replace("", "\n");
            let focus = Focus::Wrong(&[Place { line, column: 0 }]);
            window("a", text.trim_start().as_bytes(), focus).replace(' ', "")
        };
        assert_eq!(around(5), "a:\n2|b\n3|c\n4|d\n>5|e\n6|f\n7|g\n8|h\n...and62morelines\n");
        assert_eq!(around(200), "a:\n68|h\n69|i\n70|j\n");
    }

    #[test]
    fn both_ends_leave_out_the_middle() {
        assert_eq!(shown(25, Part::BothEnds)[11..14], ["12", "... 1 lines left out", "14"]);
        assert_eq!(shown(2005, Part::Whole)[999..1002], ["1000", "... 5 lines left out", "1006"]);
    }

    #[test]
    fn a_long_line_is_cut() {
        for (part, width) in [(Part::Start, 120), (Part::Whole, 10_000)] {
            let line = "x".repeat(width);
            assert_eq!(excerpt("a", line.as_bytes(), part), format!("  a:\n    {line}\n"));
            assert_eq!(
                excerpt("a", format!("{line}y").as_bytes(), part),
                format!("  a:\n    {line}...\n")
            );
        }
    }

    #[test]
    fn control_characters_do_not_reach_the_terminal() {
        assert_eq!(excerpt("a", b"\x1b[2J\tx\r\n", Part::Start), "  a:\n    ?[2J\tx\n");
    }

    #[test]
    fn a_message_becomes_one_short_line() {
        assert_eq!(one_line(b" a\n\nb\n"), "a; b");
        assert_eq!(one_line(&[b'x'; 2000]).len(), 960 + "...".len());
    }
}
