//! Loads a crate as one token tree: module files inlined, test code removed.

use crate::bundler::syntax::cfg::{self, Unwanted};
use crate::bundler::syntax::items::inner_attributes;
use crate::bundler::syntax::lexer::lex;
use crate::bundler::syntax::token::{remove, walk, words, Kind, Token, Tokens};
use crate::bundler::syntax::{
    enclosing_macro, find_attribute, macro_definitions, outer_attributes,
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
        let text = files::read_text(file)?;
        let malformed = |cause| Error { cause, malformed_file: Some(file.into()) };
        let mut tokens = lex(&text, &files::shown(file, self.root)).map_err(malformed)?;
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
            if let ["mod", _, ";" | "{"] = tokens.texts::<3>(index) {
                if !is_switched_off(tokens, index) {
                    let path = take_path_attribute(tokens, &mut index)?;
                    self.inline_module(&mut tokens[index + 1..], path, folders)?;
                }
                index += 2;
            } else if enclosing_macro(tokens, index).is_some() {
                refuse_module_files(&tokens[index].inner)?;
            } else {
                self.inline_modules(&mut tokens[index].inner, folders)?;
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
        let file = self.choose_file(&candidates).map_err(|cause| {
            let names = Vec::from_iter(candidates.iter().map(|file| files::shown(file, self.root)));
            body.error(&format!("module `{name}` {cause}: {}", names.join(" or ")))
        })?;
        let contents = self.load_file(file, children)?;
        make_block(body, contents);
        Ok(())
    }

    /// The one candidate that exists. An error follows the name of the module.
    fn choose_file<'a>(&self, candidates: &'a [PathBuf]) -> Result<&'a Path, &'static str> {
        let is_open = |file: &Path| file.canonicalize().is_ok_and(|real| self.open.contains(&real));
        match Vec::from_iter(candidates.iter().filter(|file| file.is_file()))[..] {
            [] => Err("has a missing file"),
            [file] if is_open(file) => Err("includes itself"),
            [file] => Ok(file),
            _ => Err("has two files; keep one"),
        }
    }
}

/// Turns the `;` of `mod name;` into braces around the tokens of its file.
fn make_block(semicolon: &mut Token, mut contents: Vec<Token>) {
    contents[0].before.insert(0, '\n');
    if let Some(end) = contents.last_mut() {
        end.before = format!("{}\n", end.before.trim_end());
        end.text = "}".into();
    }
    semicolon.kind = Kind::Group;
    semicolon.before.push(' ');
    semicolon.text = "{".into();
    semicolon.inner = contents;
}

fn is_switched_off(tokens: &[Token], keyword: usize) -> bool {
    outer_attributes(tokens, keyword).any(|inside| cfg::is_off(inside, "cfg"))
}

/// Which file a macro's `mod` means depends on where and how the macro expands.
fn refuse_module_files(macro_input: &[Token]) -> crate::Result<()> {
    for (list, index) in walk(macro_input) {
        let is_file = matches!(list.texts::<4>(index), ["mod", "$", _, ";"] | ["mod", _, ";", _]);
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
    if has_unusual_path(tokens, *keyword) {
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

/// Whether the `mod` at `keyword` gets a path in any way but a plain `#[path]` before it.
fn has_unusual_path(tokens: &[Token], keyword: usize) -> bool {
    let is_conditional = |inside: &[Token]| {
        inside.text(0) == "cfg_attr"
            && words(inside).contains(&"path")
            && !cfg::is_off(inside, "cfg_attr")
    };
    let mut inner = inner_attributes(&tokens[keyword + 2].inner);
    outer_attributes(tokens, keyword).any(is_conditional)
        || inner.any(|inside| inside.text(0) == "path" || is_conditional(inside))
}
