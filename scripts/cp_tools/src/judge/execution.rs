//! Runs a program on one input, through the problem's files if it has any.

use crate::project::settings::Settings;
use crate::system::files::{self, Scratch};
use crate::system::process::{self, Input, Limits, Process, Run};
use crate::Result;
use std::path::Path;
use std::process::Command;

/// A judge that puts the input into a named file gives the solution no standard input.
pub fn solutions_stdin<'a>(settings: &Settings, input: &'a Path) -> Input<'a> {
    match settings.input_file {
        Some(_) => Input::Nothing,
        None => Input::File(input),
    }
}

pub struct Execution {
    /// If the problem has an output file and it was written, its text replaces the standard output.
    pub run: Run,
    pub missing_file: Option<String>,
}

pub fn execute(
    settings: &Settings,
    mut command: Command,
    input: &Path,
    stdin: Input,
    limits: Limits,
) -> Result<Execution> {
    let workdir = Workdir::new(settings, input)?;
    command.current_dir(workdir.path());
    let mut process = Process::start(command, stdin, limits)?;
    if let Some(name) = &settings.output_file {
        process.watch(workdir.path().join(name));
    }
    workdir.collect(process.run_to_end()?)
}

/// A folder to run in, which holds nothing but the problem's input file, if it has one.
pub struct Workdir<'a> {
    settings: &'a Settings,
    scratch: Scratch,
}

impl<'a> Workdir<'a> {
    pub fn new(settings: &'a Settings, input: &Path) -> Result<Self> {
        let scratch = Scratch::new()?;
        if let Some(name) = &settings.input_file {
            files::create(&scratch.path().join(name), &files::read(input)?)?;
        }
        Ok(Workdir { settings, scratch })
    }

    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    pub fn collect(&self, mut run: Run) -> Result<Execution> {
        if let Some(name) = &self.settings.output_file {
            let file = self.path().join(name);
            if !file.is_file() {
                return Ok(Execution { run, missing_file: Some(name.clone()) });
            }
            run.stdout = process::read_output(&file)?;
        }
        Ok(Execution { run, missing_file: None })
    }
}
