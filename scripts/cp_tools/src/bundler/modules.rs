//! Loads a crate as one token tree: module files inlined, test code removed.

use super::cfg;
use super::items::inner_attributes;
use super::lexer::lex;
use super::syntax::{attribute, enclosing_macro, find_attribute, item_start};
use super::token::{remove, walk, words, Kind, Token, Tokens};
use crate::system::files;
use crate::Result;
use std::path::{Path, PathBuf};

pub struct Loader<'a> {
    root: &'a Path,
    pub sources: Vec<PathBuf>,
    /// The files being loaded, to notice one that includes itself.
    open: Vec<PathBuf>,
}

/// Where rustc looks for the files of the modules declared at some place.
struct Folders {
    by_name: PathBuf,
    by_path_attribute: PathBuf,
}

impl<'a> Loader<'a> {
    pub fn new(root: &'a Path) -> Self {
        Loader { root, sources: Vec::new(), open: Vec::new() }
    }

    pub fn load_crate(&mut self, file: &Path) -> Result<Vec<Token>> {
        let mut tokens = self.load_file(file, None)?;
        // Only now can a module file with `#![cfg(test)]` be seen together with its `mod`.
        cfg::strip_tests(&mut tokens);
        Ok(tokens)
    }

    fn shown(&self, file: &Path) -> String {
        files::shown(file, self.root)
    }

    /// The file's own modules are in `children`, or else beside it.
    fn load_file(&mut self, file: &Path, children: Option<PathBuf>) -> Result<Vec<Token>> {
        let mut tokens = lex(&files::read_text(file)?, &self.shown(file))?;
        cfg::strip_tests(&mut tokens);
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

    fn inline_modules(&mut self, tokens: &mut Vec<Token>, folders: &Folders) -> Result<()> {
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
    ) -> Result<()> {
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
            let names = Vec::from_iter(candidates.iter().map(|file| self.shown(file)));
            Err(body.error(&format!("module `{name}` {cause}: {}", names.join(" or "))))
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
        // Not indented, so that every line stays as it was written.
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
fn refuse_module_files(macro_input: &[Token]) -> Result<()> {
    let mut outcome = Ok(());
    walk(macro_input, &mut |list, index| {
        if let ["mod", "$", _, ";"] | ["mod", _, ";", _] =
            [0, 1, 2, 3].map(|offset| list.text(index + offset))
        {
            if !is_switched_off(list, index) {
                outcome = Err(list[index].error(
                    "cannot tell which file a `mod` inside a macro means; declare it outside",
                ));
            }
        }
    });
    outcome
}

/// Removes the `#[path]` of the `mod` at `keyword`, which moves with it.
fn take_path_attribute(tokens: &mut Vec<Token>, keyword: &mut usize) -> Result<Option<String>> {
    let (outer, body) = (item_start(tokens, *keyword)..*keyword, &tokens[*keyword + 2].inner);
    let is_conditional = |inside: &[Token]| {
        inside.text(0) == "cfg_attr"
            && words(inside).contains(&"path")
            && !cfg::is_off(inside, "cfg_attr")
    };
    if outer.clone().filter_map(|index| attribute(tokens, index)).any(is_conditional)
        || inner_attributes(body).any(|inside| inside.text(0) == "path" || is_conditional(inside))
    {
        return Err(
            tokens[*keyword].error("cannot choose a module file by `cfg_attr` or `#![path]`")
        );
    }
    let Some(index) = find_attribute(tokens, *keyword, "path") else { return Ok(None) };
    let quoted = tokens[index + 1].inner.text(2).trim_start_matches('r').trim_matches('#');
    let path = quoted.trim_matches('"').replace(r"\\", r"\");
    remove(tokens, index..index + 2);
    *keyword -= 2;
    Ok(Some(path))
}
