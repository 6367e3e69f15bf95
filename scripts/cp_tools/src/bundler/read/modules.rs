//! Loads a crate as one token tree: module files inlined, test code removed.

use crate::bundler::syntax::cfg::{self, Unwanted};
use crate::bundler::syntax::items::inner_attributes;
use crate::bundler::syntax::lexer::lex;
use crate::bundler::syntax::token::{remove, walk, words, Kind, Token, Tokens};
use crate::bundler::syntax::{
    attribute, enclosing_macro, find_attribute, item_start, macro_definitions,
};
use crate::bundler::Error;
use crate::system::files;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Loader<'a> {
    pub root: &'a Path,
    pub features: &'a BTreeSet<String>,
    pub is_library: bool,
    pub sources: &'a mut Vec<PathBuf>,
    /// The files being loaded, to notice one that includes itself.
    pub open: Vec<PathBuf>,
}

/// Where rustc looks for the files of the modules declared at some place.
struct Folders {
    by_name: PathBuf,
    by_path_attribute: PathBuf,
}

impl Loader<'_> {
    pub fn load_crate(mut self, file: &Path) -> Result<Vec<Token>, Error> {
        let mut tokens = self.load_file(file, None)?;
        // Only now can a module file with `#![cfg(test)]` be seen together with its `mod`.
        self.strip(&mut tokens);
        Ok(tokens)
    }

    /// The program stays as it was written, as far as it can.
    fn strip(&self, tokens: &mut Vec<Token>) {
        cfg::strip(tokens, if self.is_library { Unwanted::AllThatIsOff } else { Unwanted::Tests });
    }

    /// The file's own modules are in `children`, or else beside it.
    fn load_file(&mut self, file: &Path, children: Option<PathBuf>) -> Result<Vec<Token>, Error> {
        let mut tokens = lex(&files::read_text(file)?, &files::shown(file, self.root))
            .map_err(|cause| Error { cause, malformed_file: Some(file.into()) })?;
        if self.is_library {
            cfg::fix_features(&mut tokens, self.features)?;
        } else {
            // No other crate can call the program's macros, so they test the program's own
            // features.
            let own_macros = macro_definitions(&tokens).into_iter().flat_map(|it| it.rules);
            let mut all = Vec::from_iter(tokens.iter().chain(own_macros).cloned());
            if let Some(test) = cfg::fix_features(&mut all, self.features)? {
                return Err(test.error("a default cargo feature will be off on the judge").into());
            }
        }
        self.strip(&mut tokens);
        let real = file.canonicalize().map_err(files::cannot("find", file))?;
        self.sources.push(real.clone());
        self.open.push(real);
        let beside = file.with_file_name("");
        let folders =
            Folders { by_name: children.unwrap_or(beside.clone()), by_path_attribute: beside };
        self.inline_modules(&mut tokens, &folders)?;
        self.open.pop();
        Ok(tokens)
    }

    fn inline_modules(&mut self, tokens: &mut Vec<Token>, folders: &Folders) -> Result<(), Error> {
        let mut index = 0;
        while index < tokens.len() {
            match [0, 1, 2].map(|offset| tokens.text(index + offset)) {
                ["mod", _, ";" | "{"] if is_switched_off(tokens, index) => index += 2,
                ["mod", _, ";" | "{"] => {
                    let path = take_path_attribute(tokens, &mut index)?;
                    self.inline_module(&mut tokens[index + 1..], path, folders)?;
                    index += 2;
                }
                _ if enclosing_macro(tokens, index).is_some() => {
                    refuse_module_files(&tokens[index].inner)?
                }
                _ => self.inline_modules(&mut tokens[index].inner, folders)?,
            }
            index += 1;
        }
        Ok(())
    }

    /// `tokens` start with the module's name, and then its body or `;`.
    fn inline_module(
        &mut self,
        tokens: &mut [Token],
        path: Option<String>,
        folders: &Folders,
    ) -> Result<(), Error> {
        let name = tokens[0].name().to_string();
        let body = &mut tokens[1];
        let dir = folders.by_name.join(&name);
        let path = path.map(|path| folders.by_path_attribute.join(path));
        if body.kind == Kind::Group {
            let dir = path.unwrap_or(dir);
            let folders = Folders { by_name: dir.clone(), by_path_attribute: dir };
            return self.inline_modules(&mut body.inner, &folders);
        }
        let (candidates, children) = match path {
            Some(path) => (vec![path], None),
            None => (vec![dir.with_extension("rs"), dir.join("mod.rs")], Some(dir)),
        };
        let refuse = |cause: &str| {
            let names = Vec::from_iter(candidates.iter().map(|file| files::shown(file, self.root)));
            Err(body.error(&format!("module `{name}` {cause}: {}", names.join(" or "))).into())
        };
        let file = match Vec::from_iter(candidates.iter().filter(|file| file.is_file()))[..] {
            [] => return refuse("has a missing file"),
            [file] if file.canonicalize().is_ok_and(|real| self.open.contains(&real)) => {
                return refuse("includes itself");
            }
            [file] => file,
            _ => return refuse("has two files; keep one"),
        };
        body.inner = self.load_file(file, children)?;
        (body.kind, body.text) = (Kind::Group, "{".into());
        body.before.push(' ');
        body.inner[0].before.insert(0, '\n');
        if let Some(end) = body.inner.last_mut() {
            (end.before, end.text) = (end.before.trim_end().to_string() + "\n", "}".into());
        }
        Ok(())
    }
}

fn is_switched_off(tokens: &[Token], keyword: usize) -> bool {
    let mut attributes =
        (item_start(tokens, keyword)..keyword).filter_map(|index| attribute(tokens, index));
    attributes.any(|inside| cfg::is_off(inside, "cfg"))
}

/// Which file a macro's `mod` means depends on where and how the macro expands.
fn refuse_module_files(macro_input: &[Token]) -> crate::Result<()> {
    for (list, index) in walk(macro_input) {
        let start = [0, 1, 2, 3].map(|offset| list.text(index + offset));
        let is_file = matches!(start, ["mod", "$", _, ";"] | ["mod", _, ";", _]);
        if is_file && list.text_before(index, 1) != "$" && !is_switched_off(list, index) {
            let cause = "cannot tell which file a `mod` inside a macro means; declare it outside";
            return Err(list[index].error(cause));
        }
    }
    Ok(())
}

/// Removes the `#[path]` of the `mod` at `keyword`, which moves with it.
fn take_path_attribute(
    tokens: &mut Vec<Token>,
    keyword: &mut usize,
) -> crate::Result<Option<String>> {
    let (outer, body) = (item_start(tokens, *keyword)..*keyword, &tokens[*keyword + 2].inner);
    let is_conditional = |inside: &[Token]| {
        inside.text(0) == "cfg_attr"
            && words(inside).contains(&"path")
            && !cfg::is_off(inside, "cfg_attr")
    };
    if outer.clone().filter_map(|index| attribute(tokens, index)).any(is_conditional)
        || inner_attributes(body).any(|inside| inside.text(0) == "path" || is_conditional(inside))
    {
        let cause = "cannot choose a module file by `cfg_attr` or `#![path]`";
        return Err(tokens[*keyword].error(cause));
    }
    let Some(index) = find_attribute(tokens, *keyword, "path") else { return Ok(None) };
    let quoted = tokens[index + 1].inner.text(2).trim_start_matches('r').trim_matches('#');
    let path = quoted.trim_matches('"').replace(r"\\", r"\");
    remove(tokens, index..index + 2);
    *keyword -= 2;
    Ok(Some(path))
}
