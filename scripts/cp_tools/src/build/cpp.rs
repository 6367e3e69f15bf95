//! Compiles a helper that is written in C++.

use super::cache::Entry;
use super::{Profile, Program};
use crate::project::problem::Problem;
use crate::project::settings::Defines;
use crate::system::os::Linker;
use crate::system::{console, files, process};
use crate::Result;
use std::path::Path;
use std::process::Command;

/// The preprocessed text is both hashed and compiled. So a changed header gives a new build, and an
/// edit during the build cannot put the wrong program into the cache.
pub fn build(problem: &Problem, source: &Path, defines: &Defines) -> Result<Program> {
    let version = output_of(compiler().arg("--version"))?;
    let mut preprocessor = compiler();
    preprocessor.args(defines.variables.keys().map(|name| format!("-D{name}")));
    preprocessor.arg("-E").arg("-I").arg(&problem.package.dir).arg(source);
    let text = output_of(&mut preprocessor)?;
    let linking = Linker::OF_GCC.cpp_arguments(problem.settings.helper_limits.stack_mib << 20);
    let entry = Entry::find_or_make(&problem.root, (version, &text, &linking), |draft| {
        console::note(&format!("Building {}", problem.shown(source)));
        let file = draft.dir.join("helper.ii");
        files::create(&file, &text)?;
        output_of(compiler().arg(file).args(&linking).arg("-o").arg(draft.program()))?;
        Ok::<_, String>(String::new())
    })?;
    entry.keep_as_latest(&problem.root, source, Profile::Optimised);
    Ok(Program::in_cache(entry))
}

fn compiler() -> Command {
    let mut command = Command::new(process::tool("CXX", "g++"));
    command.args(["-O2", "-std=c++20"]);
    command
}

fn output_of(compiler: &mut Command) -> Result<Vec<u8>> {
    let complaint = |errors: &str| format!("the compiler says:\n{errors}");
    Ok(process::checked_output(compiler, complaint)?.stdout)
}
