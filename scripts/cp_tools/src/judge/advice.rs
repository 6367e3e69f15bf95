//! Names the settings under which a wrong output would not fail.

use super::{by_eye, compare::Rule, Outcome, Retrial};
use crate::project::settings::Comparison;

/// For an output that this more lenient rule accepts.
pub(super) fn remedy(rule: Rule) -> String {
    let mut settings = Vec::new();
    match rule.comparison {
        Comparison::Lines => {}
        Comparison::Tokens => settings.push("checker = \"tokens\"".into()),
        Comparison::AnyCase => settings.push("checker = \"any-case\"".into()),
    }
    if let Some(tolerance) = rule.tolerance {
        settings.push(format!("float-tolerance = {tolerance:e}"));
    }
    format!(
        "{} would accept it; if the statement allows that, put it under [package.metadata.judge] \
         in Cargo.toml",
        settings.join(" and ")
    )
}

/// For a failure that may only be another right answer.
pub fn try_a_checker(Outcome { evidence, retrial, .. }: &Outcome) -> Option<String> {
    let needs_lf = matches!(retrial, Some(Retrial::WithCrlf { .. }));
    // A thread can panic in a program that ends well.
    let is_sound = evidence.has_ended_well() && evidence.panic().is_none();
    if evidence.mismatch.is_none() || !is_sound || needs_lf {
        return None;
    }
    let mut advice =
        String::from("if other answers are right too, set a checker (scripts/judging.md)");
    if by_eye::conflict(evidence.answer.as_ref()?, &evidence.run.stdout).is_none() {
        advice += ", or put checker = \"by-eye\" in Cargo.toml and compare them yourself";
    }
    Some(advice)
}
