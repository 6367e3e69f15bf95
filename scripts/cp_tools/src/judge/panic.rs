//! Reads the place and the message of a panic from a Rust program's standard error.

/// Parts of the paths of code that the user did not write: std, with and without the `rust-src`
/// component, and the crates that cargo has downloaded.
const FOREIGN_PATHS: &[&str] = &[
    "/rustc/",
    "/rust/deps/",
    "library/alloc/src/",
    "library/core/src/",
    "library/std/src/",
    "/registry/src/",
];

#[derive(Debug, PartialEq)]
pub struct Panic {
    /// A file and a line.
    pub place: String,
    pub message: String,
}

impl Panic {
    /// If it lies in foreign code and a backtrace follows, the place is the user's innermost call.
    pub fn of(stderr: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(stderr);
        let (_, report) = text.split_once(" panicked at ")?;
        let (place, message) = match report.strip_prefix('\'') {
            Some(quoted) => split_old_report(quoted)?,
            None => report.split_once('\n')?,
        };
        let mut place = file_and_line(place.trim_end().trim_end_matches(':'))?;
        if is_foreign(&place) {
            let frames = report.lines().filter_map(|line| line.trim().strip_prefix("at "));
            let own = frames.filter_map(file_and_line).find(|caller| !is_foreign(caller));
            place = own.unwrap_or(place);
        }
        Some(Panic { place, message: message.lines().next()?.into() })
    }

    pub fn is_overflow(&self) -> bool {
        self.message.ends_with("with overflow")
    }

    pub fn is_foreign(&self) -> bool {
        is_foreign(&self.place)
    }
}

/// Before Rust 1.73 a report is `'message', place`, and the message may have several lines. This
/// takes the text after the first quote, and gives the place and the message.
fn split_old_report(quoted: &str) -> Option<(&str, &str)> {
    let mut endings = quoted.lines().filter_map(|line| line.rsplit_once("', "));
    let (_, place) = endings.find(|(_, ending)| file_and_line(ending).is_some())?;
    let (message, _) = quoted.split_once(&format!("', {place}"))?;
    Some((place, message))
}

fn is_foreign(place: &str) -> bool {
    FOREIGN_PATHS.iter().any(|part| place.contains(part))
}

/// `FILE:LINE`, if the text is that or `FILE:LINE:COLUMN`. An MSVC backtrace has no columns.
fn file_and_line(place: &str) -> Option<String> {
    let start = before_last_number(place)?;
    let has_column = before_last_number(start).is_some();
    let wanted = if has_column { start } else { place };
    Some(wanted.replace('\\', "/"))
}

/// The `TEXT` of `TEXT:NUMBER`.
fn before_last_number(place: &str) -> Option<&str> {
    let (text, number) = place.rsplit_once(':')?;
    number.parse::<u32>().ok()?;
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::Panic;
    use crate::judge::follow_up::overflow::OverflowCheck;

    fn read(report: &str) -> String {
        let stderr = format!("aside\nthread 'main' panicked at {report}\nnote: run with\n");
        Panic::of(stderr.as_bytes()).unwrap().to_string()
    }

    #[test]
    fn a_panic_is_reported_with_its_line() {
        for (message, kind) in [("attempt to add with overflow", "overflow"), ("oops", "panic")] {
            let stderr =
                format!("aside\nthread 'main' panicked at p\\src\\main.rs:8:3:\n{message}\n");
            let line = OverflowCheck::Panicked(Panic::of(stderr.as_bytes()).unwrap()).to_string();
            assert_eq!(line, format!("with checks on: {kind} at p/src/main.rs:8: {message}"));
        }
        assert_eq!(Panic::of(b"aside"), None);
    }

    #[test]
    fn the_form_of_rust_1_66_is_read_too() {
        for (report, expected) in [
            (
                "'attempt to add with overflow', a.rs:8:3",
                "overflow at a.rs:8: attempt to add with overflow",
            ),
            ("'not 'x', 'y'\n  left: `1`', a.rs:8:3", "panic at a.rs:8: not 'x', 'y'"),
        ] {
            assert_eq!(read(report), expected);
        }
    }

    #[test]
    fn a_backtrace_gives_the_innermost_line_outside_std() {
        let std = "/rustc/0/library/core/src/num/mod.rs";
        let start = format!("{std}:3:5:\noops\nstack backtrace:\n  0: pow\n    at .{std}:4:5");
        assert_eq!(read(&start), format!("panic at {std}:3: oops"));
        let own_calls = "\n  1: solve\n    at a.rs:7:1\n  2: main\n    at a.rs:9:1";
        assert_eq!(read(&format!("{start}{own_calls}")), "panic at a.rs:7: oops");
        let without_columns = "\n  1: solve\n    at C:\\p\\a.rs:7";
        assert_eq!(read(&(start + without_columns)), "panic at C:/p/a.rs:7: oops");
    }
}
