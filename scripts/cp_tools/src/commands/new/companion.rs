//! Imports what the Competitive Companion browser extension posts: one request for each
//! problem, with the size of its batch.

use super::names;
use crate::project::cases::counts::start_with_counts;
use crate::project::scaffold::{as_text, Draft, Scaffold};
use crate::project::settings::{MAX_MIB, MAX_SECONDS};
use crate::system::console::{error, note, print, warn};
use crate::system::files;
use crate::system::inbox::Inbox;
use crate::system::json::Json;
use crate::Result;
use std::path::Path;
use std::time::Duration;

const PORTS: &[u16] = &[1327, 4244, 6174, 10042, 10043, 10045, 27121];
/// The extension does not send a problem again, so a contest may stay incomplete.
const BATCH_PATIENCE: Duration = Duration::from_secs(30);

/// An empty Rust program needs 2 MiB. Some judges send a limit of 1.
const MIN_MIB: f64 = 4.0;

struct Delivery {
    batch: Json,
    draft: Draft,
    /// What could not be taken over.
    warnings: Vec<String>,
}

/// If it stays, a problem that cannot be created is reported, and the wait for the next goes on.
pub fn import(root: &Path, port: Option<u16>, stays: bool) -> Result<()> {
    let inbox = listen(port)?;
    loop {
        let first = inbox.receive(Duration::MAX).ok_or("the listener has stopped")?;
        let imported = import_batch(root, first, &inbox);
        if !stays {
            return imported;
        }
        if let Err(cause) = imported {
            error(cause);
        }
        note("Still listening; Ctrl-C ends it");
    }
}

fn listen(port: Option<u16>) -> Result<Inbox<Delivery>> {
    let inbox = match port {
        Some(port) => Inbox::open(port, read)?,
        None => {
            let free = PORTS.iter().find_map(|&port| Inbox::open(port, read).ok());
            free.ok_or("all of the extension's ports are in use; add one in its settings, and give it with --port")?
        }
    };
    note(&format!("Listening on port {}; click the Competitive Companion button", inbox.port));
    Ok(inbox)
}

/// Creates this problem, and waits for the rest of its contest if it is part of one.
fn import_batch(root: &Path, mut delivery: Delivery, inbox: &Inbox<Delivery>) -> Result<()> {
    let batch = delivery.batch.clone();
    let size = (batch["size"].number().unwrap_or(1.0) as usize).max(1);
    let mut failed = 0;
    for arrived in 1..=size {
        if let Err(cause) = create(root, &mut delivery) {
            note(&format!("Not created: {cause}"));
            failed += 1;
        }
        if arrived < size {
            delivery = next_of(&batch, inbox)
                .ok_or(format!("only {arrived} of {size} problems arrived"))?;
        }
    }
    if failed > 0 {
        return Err(format!("{failed} of {size} problems were not created"));
    }
    print("Next: write src/main.rs, and run scripts/bundle.sh --copy in the problem's folder\n")
}

fn next_of(batch: &Json, inbox: &Inbox<Delivery>) -> Option<Delivery> {
    loop {
        let delivery = inbox.receive(BATCH_PATIENCE)?;
        if delivery.batch["id"] == batch["id"] {
            return Some(delivery);
        }
        let name = delivery.draft.name;
        warn(&format!("{name} is not part of this contest; send it again afterwards"));
    }
}

fn create(root: &Path, delivery: &mut Delivery) -> Result<()> {
    let Delivery { draft, warnings, .. } = delivery;
    if names::is_reserved(&draft.name, root) {
        draft.name += "_problem";
    }
    let scaffold = Scaffold::open(root)?;
    let first_choice = draft.name.clone();
    let mut number = 1;
    while let Err(cause) = scaffold.check_free(&draft.name) {
        if is_there_already(root, draft) {
            return Err(cause);
        }
        if number == 1 {
            warnings.push(format!("it has a number because {cause}"));
        }
        number += 1;
        draft.name = format!("{first_choice}_{number}");
    }
    scaffold.create(draft)?;
    let name = &draft.name;
    let samples = match draft.samples.len() {
        1 => "1 sample".into(),
        count => format!("{count} samples"),
    };
    if draft.is_interactive {
        print(&format!(
            "Created {name}, which is interactive; its samples are in {name}/README.md\n"
        ))?;
    } else {
        print(&format!("Created {name} with {samples}\n"))?;
    }
    for warning in warnings {
        warn(&format!("{name}: {warning}"));
    }
    Ok(())
}

/// Whether the folder of the draft's name holds this very problem. Different ones can share
/// a title, and even a link.
fn is_there_already(root: &Path, draft: &Draft) -> bool {
    let write_up = files::read_text(&root.join(&draft.name).join("README.md")).unwrap_or_default();
    let has_line = |text: &str| write_up.lines().any(|line| line == as_text(text));
    // A problem that was started by name has that for its title.
    let mut titles = draft.title.iter().chain([&draft.name]);
    if !titles.any(|title| has_line(&format!("# {title}"))) {
        return false;
    }
    let Some(url) = &draft.url else { return true };
    has_line(url) || names::from_link(url).as_ref() == Some(&draft.name)
}

fn read(body: &str) -> Result<Delivery> {
    // The extension puts this line first on port 4243.
    let json = Json::parse(body.strip_prefix("json\n").unwrap_or(body))?;
    const NO_PROBLEM: &str = "expected a problem with a name and tests";
    let title = json["name"].text().ok_or(NO_PROBLEM)?;
    let Json::List(tests) = &json["tests"] else { return Err(NO_PROBLEM.into()) };
    let samples: Option<Vec<_>> = tests.iter().map(sample_in).collect();
    let samples = samples.ok_or("expected an input and an output in every test")?;
    let url = json["url"].text().filter(|url| !url.is_empty());
    let name = names::from_page(title, url.unwrap_or_default());
    let mut draft =
        Draft { name, title: Some(title.into()), url: url.map(String::from), ..Draft::default() };
    draft.is_interactive = json["interactive"].is_true();
    if draft.is_interactive {
        draft.settings.push(("interactive", "true".into()));
        draft.appendix = samples.iter().map(as_markdown).collect();
    } else {
        draft.samples = samples;
    }
    draft.has_count =
        json["testType"].text() == Some("multiNumber") || start_with_counts(&draft.samples);
    let warnings = take_settings(&json, &mut draft);
    Ok(Delivery { batch: json["batch"].clone(), draft, warnings })
}

fn sample_in(test: &Json) -> Option<(String, String)> {
    let input = test["input"].text()?;
    let output = test["output"].text()?;
    Some((input.into(), output.into()))
}

/// Returns a warning for each setting that is missing or unusable.
fn take_settings(json: &Json, draft: &mut Draft) -> Vec<String> {
    let seconds = json["timeLimit"].number().map(|milliseconds| milliseconds / 1000.0);
    let seconds = seconds.filter(|&seconds| seconds > 0.0 && seconds <= MAX_SECONDS);
    let mebibytes = json["memoryLimit"].number().filter(|it| (MIN_MIB..=MAX_MIB).contains(it));
    let mut settings = vec![
        ("time-limit", seconds.map(|it| it.to_string())),
        ("memory-limit", mebibytes.map(|it| it.to_string())),
    ];
    let mut warnings = Vec::new();
    if json["input"]["type"].text() == Some("regex") {
        // On such a site you download the input, and run the solution yourself.
        warnings.push(format!(
            "its input file is named by the pattern {:?}, so input-file and output-file are left \
             out; use standard input and output, and for a downloaded file run \
             `cargo run --release < INPUT > OUTPUT` in the problem's folder",
            json["input"]["pattern"].text().unwrap_or_default()
        ));
    } else {
        for (setting, stream) in [("input-file", &json["input"]), ("output-file", &json["output"])]
        {
            if stream["type"].text() == Some("file") {
                settings.push((setting, quoted_file_name(stream)));
            }
        }
    }
    for (setting, value) in settings {
        match value {
            Some(value) => draft.settings.push((setting, value)),
            None => {
                warnings.push(format!("the page gave no usable {setting}; set it in Cargo.toml"))
            }
        }
    }
    warnings
}

/// A plain name has no backslash and no line break, so only its quotes need escaping for TOML.
fn quoted_file_name(stream: &Json) -> Option<String> {
    let name = stream["fileName"].text().filter(|name| files::is_plain_name(name))?;
    Some(format!("\"{}\"", name.replace('"', "\\\"")))
}

fn as_markdown((input, output): &(String, String)) -> String {
    let indented = |text: &str| String::from_iter(text.lines().map(|line| format!("    {line}\n")));
    let input = indented(input);
    let output = indented(output);
    format!("\n## Sample\n\nThe judge says:\n\n{input}\nThe solution says:\n\n{output}")
}
