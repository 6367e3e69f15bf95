//! Excerpts that are short and safe to show on a terminal.

pub const SHOWN_LINES: usize = 12;
pub const SHOWN_WIDTH: usize = 120;
/// A sample with many tests is seldom longer.
const INPUT_LINES: usize = 60;
/// For output that was asked for, and is cut only to spare the terminal.
const GENEROUS_LINES: usize = 2000;
const GENEROUS_WIDTH: usize = 10_000;
/// How many lines a window has on each side of its place.
const NEARBY_LINES: usize = 3;

/// The part of a text to show.
#[derive(Clone, Copy)]
pub enum Part {
    Start,
    /// A panic comes last, or first if a backtrace follows it.
    BothEnds,
    Whole,
}

/// The part of an output or of an answer to show.
#[derive(Clone, Copy)]
pub enum Window {
    Start,
    /// The lines around this byte of this line. A line that is wrong gets a mark.
    Around {
        line: usize,
        column: usize,
        is_wrong: bool,
    },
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

/// Each line has its number in the whole text.
pub fn window(title: &str, text: &[u8], window: Window) -> String {
    let count = count_lines(text);
    let (first, last) = match window {
        Window::Start => (1, SHOWN_LINES),
        // A text that ends before that line shows its end.
        Window::Around { line, .. } => {
            (line.min(count + 1).saturating_sub(NEARBY_LINES), line + NEARBY_LINES)
        }
    };
    let mut shown = heading(title, text);
    for (content, number) in numbered_lines(text).take(last).skip(first.saturating_sub(1)) {
        let (mark, column) = match window {
            Window::Around { line, column, is_wrong: true } if line == number => ('>', column),
            Window::Around { line, column, .. } if line == number => (' ', column),
            _ => (' ', 0),
        };
        let content = shorten_around(content.trim_ascii_end(), column);
        shown += &format!("{mark}{number:5} | {}\n", printable(&content));
    }
    shown + &footing(count.saturating_sub(last))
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

fn numbered_lines(text: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    text.split_inclusive(|&byte| byte == b'\n').zip(1..)
}

/// A line too long to show whole starts half a width before the column.
fn shorten_around(line: &[u8], column: usize) -> String {
    let skipped = column.min(line.len()).saturating_sub(SHOWN_WIDTH / 2);
    if skipped == 0 || line.len() <= SHOWN_WIDTH {
        return shorten(line, SHOWN_WIDTH);
    }
    format!("...{}", shorten(&line[skipped..], SHOWN_WIDTH))
}

/// Nothing, if standard error is empty.
pub fn of_errors(text: &[u8]) -> String {
    if text.is_empty() {
        String::new()
    } else {
        excerpt("standard error", text, Part::BothEnds)
    }
}

/// A short input is shown whole, as any of its tests may be the one that fails. Of a longer one
/// only the start is shown, with its path.
pub fn of_input(text: &[u8], path: Option<&str>) -> String {
    if is_short(text) {
        return excerpt("input", text, Part::Whole);
    }
    match path {
        Some(path) => excerpt(&format!("the start of the input {path}"), text, Part::Start),
        None => excerpt("input", text, Part::Start),
    }
}

fn is_short(input: &[u8]) -> bool {
    input.len() <= INPUT_LINES * SHOWN_WIDTH && count_lines(input) <= INPUT_LINES
}

/// Whether even `Part::Whole` may leave some of it out.
pub fn is_too_long(text: &[u8]) -> bool {
    let is_wide = |line: &[u8]| line.len() > GENEROUS_WIDTH;
    count_lines(text) > GENEROUS_LINES || text.split(|&byte| byte == b'\n').any(is_wide)
}

pub fn count_lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

/// A program's message as one line.
pub fn one_line(text: &[u8]) -> String {
    let text = shorten(text, 8 * SHOWN_WIDTH);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    printable(&Vec::from_iter(lines).join("; "))
}

pub fn shorten(line: &[u8], width: usize) -> String {
    let dots = if line.len() > width { "..." } else { "" };
    let kept = String::from_utf8_lossy(&line[..line.len().min(width)]);
    format!("{kept}{dots}")
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "?")
}

#[cfg(test)]
mod tests {
    use super::{excerpt, one_line, window, Part, Window};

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
            let place = Window::Around { line, column: 0, is_wrong: true };
            window("a", b"a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n", place).replace(' ', "")
        };
        assert_eq!(around(5), "a:\n2|b\n3|c\n4|d\n>5|e\n6|f\n7|g\n8|h\n...and2morelines\n");
        assert_eq!(around(200), "a:\n8|h\n9|i\n10|j\n");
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
