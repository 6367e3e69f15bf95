//! The errors with which a script ends, and their layout.

use std::fmt::{self, Display};

/// What starts the first line of an error.
pub const LABEL: &str = "error: ";

/// One error or more. Each starts a new line, and may have several.
pub struct Errors {
    earlier: Vec<String>,
    last: String,
}

impl Errors {
    /// `None` if there are no causes.
    pub fn of_each(causes: &[String]) -> Option<Self> {
        let (last, earlier) = causes.split_last()?;
        Some(Errors { earlier: earlier.into(), last: last.clone() })
    }

    /// Adds another error.
    pub fn and(mut self, cause: &str) -> Self {
        self.earlier.push(self.last);
        self.last = cause.into();
        self
    }

    /// The advice continues the last line.
    pub fn with_advice(self, advice: &str) -> Self {
        Errors { last: format!("{}; {advice}", self.last), ..self }
    }

    /// Adds what follows from all the errors. After several lines it gets its own, or it would
    /// seem to be a part of the last.
    pub fn with_consequence(mut self, consequence: &str) -> Self {
        self.last = self.last.trim_end().into();
        let is_one_line = self.earlier.is_empty() && !self.last.contains('\n');
        if is_one_line {
            self.with_advice(consequence)
        } else {
            self.and(consequence)
        }
    }
}

impl<Cause: Into<String>> From<Cause> for Errors {
    fn from(cause: Cause) -> Self {
        Errors { earlier: Vec::new(), last: cause.into() }
    }
}

/// The first label is left to `console::error`, as a test's panic shows the errors without it.
impl Display for Errors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cause in &self.earlier {
            write!(formatter, "{cause}\n{LABEL}")?;
        }
        formatter.write_str(&self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::Errors;

    #[test]
    fn advice_continues_the_last_of_several_errors() {
        let errors = Errors::of_each(&["a".into(), "b".into()]).unwrap().and("c");
        assert_eq!(errors.with_advice("d").to_string(), "a\nerror: b\nerror: c; d");
    }

    #[test]
    fn a_consequence_shares_its_line_only_with_one_error_of_one_line() {
        let ending = |errors: Errors| errors.with_consequence("so").to_string();
        assert_eq!(ending("a\n".into()), "a; so");
        assert_eq!(ending("a\nb\n".into()), "a\nb\nerror: so");
        assert_eq!(ending(Errors::from("a").and("b")), "a\nerror: b\nerror: so");
    }
}
