//! Each case is a small workspace, whose bundle must print what cargo's build prints.
//! Whatever must not reach a bundle has `doomed` in its name.

mod crates;
mod editions;
mod layout;
mod macros;
mod modules;
mod pruning;
mod refusals;

use super::read::Crate;
use super::syntax::lexer::lex;
use super::{Bundle, Libraries};
use crate::build::Recipe;
use crate::project::problem::Problem;
use crate::system::files::Scratch;
use crate::Result;
use std::process::Command;

/// For the tests of one stage: a program and the libraries `a` and `b`, each of which knows
/// those after it.
pub fn crates_of(main: &str, libraries: &[&str]) -> Vec<Crate> {
    let names = &["app", "a", "b"][..=libraries.len()];
    let crate_of = |(index, source): (usize, &&str)| Crate {
        name: names[index].into(),
        tokens: lex(source, "lib.rs").unwrap(),
        externs: (index + 1..names.len()).map(|later| (names[later].into(), later)).collect(),
        ..Crate::default()
    };
    [main].iter().chain(libraries).enumerate().map(crate_of).collect()
}

struct Project {
    dir: Scratch,
}

/// A program with one library, `algo`.
fn with_algo(algo: &str, main: &str) -> Project {
    Project::new(main, "algo").library("algo", "", algo)
}

impl Project {
    /// The program is the package `app`. `dependencies` are names with spaces between them.
    fn new(main: &str, dependencies: &str) -> Self {
        let project = Project { dir: Scratch::new().unwrap() };
        let project = project.file("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['app']");
        project.package("app", dependencies).file("app/src/main.rs", main)
    }

    fn library(self, name: &str, dependencies: &str, source: &str) -> Self {
        self.package(name, dependencies).file(&format!("{name}/src/lib.rs"), source)
    }

    fn package(self, name: &str, dependencies: &str) -> Self {
        let lines = dependencies.split_whitespace().map(|it| format!("{it}.path = '../{it}'\n"));
        let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n[dependencies]\n");
        self.file(&format!("{name}/Cargo.toml"), &(manifest + &String::from_iter(lines)))
    }

    /// Adds to a manifest, which so far ends among its dependencies.
    fn manifest(self, name: &str, more: &str) -> Self {
        self.edit(name, |text| format!("{text}{more}\n"))
    }

    fn edition(self, name: &str, year: &str) -> Self {
        self.edit(name, |text| text.replace("2021", year))
    }

    fn edit(self, name: &str, edit: impl Fn(String) -> String) -> Self {
        let path = format!("{name}/Cargo.toml");
        let text = std::fs::read_to_string(self.dir.path().join(&path)).unwrap();
        self.file(&path, &edit(text))
    }

    fn file(self, path: &str, text: &str) -> Self {
        let path = self.dir.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self
    }

    fn try_bundle(&self) -> Result<Bundle> {
        self.bundle_with(Libraries::Pruned)
    }

    fn bundle_with(&self, libraries: Libraries) -> Result<Bundle> {
        let problem = Problem::load(self.dir.path(), &self.dir.path().join("app"))?;
        let reviewed = Recipe { libraries, ..Recipe::of(&problem) }.review_bundle();
        let with_warnings = |(bundle, review): (Bundle, crate::build::Review)| {
            let warnings = review.notes.iter().map(|it| it.replacen("warning: ", "", 1));
            Bundle { warnings: warnings.collect(), ..bundle }
        };
        reviewed.map(with_warnings).map_err(|failure| {
            // The bundler's own cause, which the recipe may have replaced with rustc's.
            let own = Bundle::of(&problem, &problem.binary.source, libraries).err();
            own.map_or(failure.into(), |error| error.cause)
        })
    }

    /// Checks that there is a bundle, and that nothing named `doomed` is in it. Returns its text.
    #[track_caller]
    fn bundles_without_doomed(&self) -> String {
        let text = self.try_bundle().unwrap().text;
        assert!(!text.to_lowercase().contains("doomed"), "{text}");
        text
    }

    #[track_caller]
    fn runs_as_under_cargo(&self) -> String {
        let (text, dir) = (self.bundles_without_doomed(), self.dir.path());
        // Straight from the toolchain, as rustup's proxies would take a good part of the time.
        let rustc = std::path::Path::new(env!("CARGO")).with_file_name("rustc");
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["run", "-q", "--offline", "--package=app", "--target-dir=target"])
            .env("RUSTC", &rustc);
        cargo.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        let expected = output_of(cargo.current_dir(dir), "cargo fails");
        assert!(!expected.is_empty(), "the case prints nothing");
        std::fs::write(dir.join("bundle.rs"), &text).unwrap();
        output_of(
            Command::new(rustc).args(["--edition=2021", "bundle.rs"]).current_dir(dir),
            &text,
        );
        assert_eq!(output_of(&mut Command::new(dir.join("bundle")), &text), expected, "{text}");
        text
    }

    #[track_caller]
    fn is_refused(&self, start: &str) {
        let message = self.try_bundle().map(|bundle| bundle.text).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

#[track_caller]
fn output_of(command: &mut Command, context: &str) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}\n{context}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
