//! Excerpts that are short and safe to show on a terminal.

pub const SHOWN_LINES: usize = 12;
pub const SHOWN_WIDTH: usize = 120;
/// A sample with many tests is seldom longer.
const INPUT_LINES: usize = 60;
/// For output that was asked for, and is cut only to spare the terminal.
const GENEROUS_LINES: usize = 2000;
const GENEROUS_WIDTH: usize = 10_000;

/// The part of a text to show.
#[derive(Clone, Copy)]
pub enum Part {
    Start,
    /// The numbered lines around this one.
    Near(usize),
    /// A panic comes last, or first if a backtrace follows it.
    BothEnds,
    Whole,
}

pub fn excerpt(title: &str, text: &[u8], part: Part) -> String {
    let (lines, count) = (text.split_inclusive(|&byte| byte == b'\n'), count_lines(text));
    let is_shown = |number: usize| match part {
        Part::Start => number <= SHOWN_LINES,
        Part::Near(line) => number.abs_diff(line.min(count)) < SHOWN_LINES / 2,
        Part::BothEnds => number.min(count + 1 - number) <= SHOWN_LINES,
        Part::Whole => number.min(count + 1 - number) <= GENEROUS_LINES / 2,
    };
    let width = if matches!(part, Part::Whole) { GENEROUS_WIDTH } else { SHOWN_WIDTH };
    let mut shown = format!("  {title}:{}\n", if text.is_empty() { " (empty)" } else { "" });
    let mut last = 0;
    for (line, number) in lines.zip(1..).filter(|&(_, number)| is_shown(number)) {
        if number > last + 1 {
            shown += &format!("    ... {} lines left out\n", number - last - 1);
        }
        let margin = match part {
            Part::Near(line) => {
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
    match path {
        _ if is_short(text) => excerpt("input", text, Part::Whole),
        Some(path) => excerpt(&format!("the start of the input {path}"), text, Part::Start),
        None => excerpt("input", text, Part::Start),
    }
}

pub fn is_short(input: &[u8]) -> bool {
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
    printable(
        &Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty())).join("; "),
    )
}

pub fn shorten(line: &[u8], width: usize) -> String {
    let dots = if line.len() > width { "..." } else { "" };
    format!("{}{dots}", String::from_utf8_lossy(&line[..line.len().min(width)]))
}

fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "?")
}

#[cfg(test)]
mod tests {
    use super::{excerpt, one_line, Part};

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
    fn a_line_is_shown_with_five_on_each_side() {
        let lines = shown(100, Part::Near(50));
        assert_eq!(lines[..2], ["... 44 lines left out", "45 | 45"]);
        assert_eq!(lines[6], ">   50 | 50");
        assert_eq!(lines[11..], ["55 | 55", "... and 45 more lines"]);
        assert_eq!(shown(100, Part::Near(200))[6..], ["100 | 100"]);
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
