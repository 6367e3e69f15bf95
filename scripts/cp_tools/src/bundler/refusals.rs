//! Finds what cannot work in a single file that is built without cargo.

use super::syntax::{
    bindings, defined_macros, enclosing_macro, has_next_segment, is_first_segment,
};
use super::token::{walk, Token, Tokens};
use super::LIBRARY;
use crate::project::problem::Problem;
use crate::Result;
use std::collections::HashSet;

const STD_CRATES: [&str; 3] = ["std", "core", "alloc"];
const BUILT_IN_PATHS: &str = "crate self super bool char str f32 f64 \
    i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

struct Checker<'a> {
    dependencies: Vec<String>,
    has_default_features: bool,
    macros: Vec<String>,
    /// Names that an item or an import gives a meaning somewhere.
    bound: HashSet<String>,
    /// Words that stand alone somewhere, and so might be made a module by a macro.
    mentioned: HashSet<&'a str>,
    /// After `use std::*`, a module can be in scope without ever being named.
    has_std_glob: bool,
}

pub fn check(tokens: &[Token], problem: &Problem) -> Result<()> {
    let (mut found, mut mentioned) = (Vec::new(), HashSet::new());
    walk(tokens, &mut |list, index| {
        if index == 0 {
            found.extend(bindings(list));
        }
        if list.text(index + 1) != "::" {
            mentioned.insert(list.text(index));
        }
    });
    let checker = Checker {
        dependencies: problem
            .package
            .dependencies
            .iter()
            .map(|it| it.key().replace('-', "_"))
            .collect(),
        has_default_features: problem
            .package
            .features
            .get("default")
            .is_some_and(|on| !on.is_empty()),
        macros: defined_macros(tokens),
        has_std_glob: found.iter().any(|b| b.name == "*" && STD_CRATES.contains(&&*b.origin)),
        bound: found.into_iter().filter(|b| b.origin != b.name).map(|b| b.name).collect(),
        mentioned,
    };
    checker.check(tokens, false)
}

impl Checker<'_> {
    /// In the `free_form` input of a macro or attribute, a path need not name anything.
    fn check(&self, tokens: &[Token], free_form: bool) -> Result<()> {
        for (index, token) in tokens.iter().enumerate() {
            if let Some(cause) = self.objection(tokens, index, free_form) {
                return Err(token.error(&cause));
            }
            let in_macro = enclosing_macro(tokens, index);
            let previous = tokens.text_before(index, 1);
            let in_attribute = previous == "#" || previous == "!" && token.text == "[";
            if previous != "::" && in_macro != Some("stringify") {
                self.check(&token.inner, free_form || in_macro.is_some() || in_attribute)?;
            }
        }
        Ok(())
    }

    fn objection(&self, tokens: &[Token], index: usize, free_form: bool) -> Option<String> {
        let name = tokens.text(index);
        let calls_std_macro = enclosing_macro(tokens, index + 2) == Some(name)
            && !self.macros.iter().any(|own| own == name);
        Some(match name {
            "include" | "include_str" | "include_bytes" if calls_std_macro => {
                format!("`{name}!` needs a file that the judge will not have")
            }
            "env" | "option_env"
                if calls_std_macro
                    && (name == "env"
                        || tokens[index + 2].inner.text(0).starts_with("\"CARGO")) =>
            {
                format!("`{name}!` needs a variable that the judge will not set")
            }
            "feature"
                if free_form && self.has_default_features && tokens.text(index + 1) == "=" =>
            {
                "a default cargo feature will be off on the judge".into()
            }
            _ if self.is_outside_crate(tokens, index, free_form) => {
                format!("`{name}` is an outside crate; a bundle can use only std and {LIBRARY}")
            }
            _ => return None,
        })
    }

    fn is_outside_crate(&self, tokens: &[Token], index: usize, free_form: bool) -> bool {
        let name = tokens.text(index);
        let built_in =
            STD_CRATES.contains(&name) || BUILT_IN_PATHS.split(' ').any(|path| path == name);
        if built_in || name == LIBRARY || !is_first_segment(tokens, index) {
            return false;
        }
        let previous = [tokens.text_before(index, 2), tokens.text_before(index, 1)];
        let starts_path = previous[1] == "use" || has_next_segment(tokens, index);
        let declared = self.dependencies.iter().any(|dependency| dependency == name);
        let unexplained = name.starts_with(char::is_lowercase)
            && !(free_form || self.has_std_glob || self.mentioned.contains(name));
        previous == ["extern", "crate"]
            || starts_path && !self.bound.contains(name) && (declared || unexplained)
    }
}
