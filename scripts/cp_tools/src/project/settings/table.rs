//! Every setting by its name, with the way to read its value.

use super::{is_edition, Checker, Comparison, Protocol, Settings, MAX_MIB, MAX_SECONDS};
use crate::project::sites::{numbers, SourceLimit};
use crate::system::files;
use crate::system::json::Json;
use crate::Result;
use std::time::Duration;

const MAX_SOURCE_BYTES: f64 = 1e9;

/// Its error is advice, in words that follow the setting's name.
type Setter = fn(&mut Settings, &Json) -> Result<()>;

const SETTERS: &[(&str, Setter)] = &[
    ("time-limit", |settings, value| {
        settings.limits.time = Duration::from_secs_f64(number(value, MAX_SECONDS)?);
        Ok(())
    }),
    ("memory-limit", |settings, value| {
        settings.limits.memory_mib = mebibytes(value)?;
        Ok(())
    }),
    ("stack-size", |settings, value| {
        settings.limits.stack_mib = mebibytes(value)?;
        Ok(())
    }),
    ("float-tolerance", |settings, value| {
        // A relative error of 1 would accept nearly anything.
        settings.float_tolerance = match number(value, 1.0) {
            Ok(tolerance) if tolerance < 1.0 => Some(tolerance),
            _ => return Err("must be above 0 and below 1, such as 1e-6".into()),
        };
        Ok(())
    }),
    ("checker", |settings, value| {
        settings.checker = Some(match text(value)? {
            "tokens" => Checker::Builtin(Comparison::Tokens),
            "any-case" => Checker::Builtin(Comparison::AnyCase),
            "by-eye" => Checker::ByEye,
            file => Checker::Program(file.into()),
        });
        Ok(())
    }),
    ("interactive", |settings, value| {
        let Json::Bool(is_interactive) = value else { return Err("must be true or false".into()) };
        settings.is_interactive = *is_interactive;
        Ok(())
    }),
    ("interactor", |settings, value| {
        settings.interactor = Some(text(value)?.into());
        Ok(())
    }),
    ("protocol", |settings, value| {
        settings.protocol = match text(value)? {
            "testlib" => Protocol::Testlib,
            "kattis" => Protocol::Kattis,
            _ => return Err("must be \"testlib\" or \"kattis\"".into()),
        };
        Ok(())
    }),
    ("input-file", |settings, value| {
        settings.input_file = Some(file_name(value)?);
        Ok(())
    }),
    ("output-file", |settings, value| {
        settings.output_file = Some(file_name(value)?);
        Ok(())
    }),
    ("generator", |settings, value| {
        settings.generator = Some(text(value)?.into());
        Ok(())
    }),
    ("reference", |settings, value| {
        settings.reference = Some(text(value)?.into());
        Ok(())
    }),
    // It has been read already, as the other settings win over its row.
    ("site", |_, _| Ok(())),
    ("edition", |settings, value| {
        settings.edition = match value.text() {
            Some(year) if is_edition(year) => Some(year.into()),
            _ => return Err("must be a year in quotes, such as \"2021\"".into()),
        };
        Ok(())
    }),
    ("rustc-version", |settings, value| {
        let version = value.text().unwrap_or_default();
        settings.rustc_version = match numbers(version)[..] {
            [1, _] | [1, _, _] => Some(version.into()),
            _ => return Err("must be a version in quotes, such as \"1.90\"".into()),
        };
        Ok(())
    }),
    ("source-limit", |settings, value| {
        let bytes = number(value, MAX_SOURCE_BYTES)? as usize;
        settings.source_limit = Some(SourceLimit::Bytes(bytes));
        Ok(())
    }),
    ("cfgs", |settings, value| {
        settings.defines.cfgs = names(value)?;
        Ok(())
    }),
    ("variables", set_variables),
    ("crates", add_crates),
];

pub fn set(settings: &mut Settings, name: &str, value: &Json) -> Result<()> {
    let Some((_, setter)) = SETTERS.iter().find(|(known, _)| *known == name) else {
        let mut names = Vec::from_iter(SETTERS.iter().map(|(name, _)| *name));
        let last = names.pop().unwrap_or_default();
        return Err(format!("{name} is unknown; use {} or {last}", names.join(", ")));
    };
    setter(settings, value).map_err(|advice| format!("{name} {advice}"))
}

/// A variable that the site sets too keeps the site's value.
fn set_variables(settings: &mut Settings, list: &Json) -> Result<()> {
    let variables = &mut settings.defines.variables;
    let of_site = std::mem::take(variables);
    for name in names(list)? {
        let value = of_site.get(&name).unwrap_or(&"true");
        variables.insert(name, value);
    }
    Ok(())
}

/// The site's other crates stay, and so do its features for these.
fn add_crates(settings: &mut Settings, table: &Json) -> Result<()> {
    const ADVICE: &str = "must be a table of whole versions, such as { proconio = \"0.5.0\" }";
    let Json::Object(crates) = table else { return Err(ADVICE.into()) };
    for (package, version) in crates {
        let version = version.text().unwrap_or_default();
        if !is_word(&package.replace('-', "_")) || numbers(version).len() != 3 {
            return Err(ADVICE.into());
        }
        settings.crates.entry(package.clone()).or_default().version = version.into();
    }
    Ok(())
}

fn text(value: &Json) -> Result<&str> {
    match value.text() {
        None | Some("") => Err("must be a name in quotes".into()),
        Some(text) => Ok(text),
    }
}

fn file_name(value: &Json) -> Result<String> {
    let name = text(value)?;
    if !files::is_plain_name(name) {
        return Err("must be a file's name, without a folder".into());
    }
    Ok(name.into())
}

/// The value of the setting `cfgs` or `variables`.
fn names(list: &Json) -> Result<Vec<String>> {
    const ADVICE: &str = "must be a list of names, such as [\"ONLINE_JUDGE\"] or []";
    let Json::List(items) = list else { return Err(ADVICE.into()) };
    let name_in = |item: &Json| match item.text() {
        Some(name) if is_word(name) => Ok(name.into()),
        _ => Err(ADVICE.into()),
    };
    items.iter().map(name_in).collect()
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A number in quotes counts too.
fn number(value: &Json, max: f64) -> Result<f64> {
    let number = match value.text() {
        Some(quoted) => quoted.replace('_', "").parse().ok(),
        None => value.number(),
    };
    match number {
        Some(number) if number > 0.0 && number <= max => Ok(number),
        _ => Err(format!("must be a number above 0 and at most {max}")),
    }
}

fn mebibytes(value: &Json) -> Result<u64> {
    Ok(number(value, MAX_MIB)?.ceil() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_gets_a_list_of_all_settings() {
        let message = set(&mut Settings::default(), "x", &Json::Null).unwrap_err();
        let list = message.strip_prefix("x is unknown; use ").unwrap().replace(" or ", ", ");
        assert!(list.split(", ").eq(SETTERS.iter().map(|(name, _)| *name)), "{message}");
        assert!(message.ends_with("variables or crates"), "{message}");
    }
}
