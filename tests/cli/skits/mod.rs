//! Scenes that are written as scripts.

mod files;
mod mistakes;
mod staging;

use serde_json::Value;

use crate::support::{Sandbox, repository};

fn monday() -> String {
    std::fs::read_to_string(repository().join("skits/monday.skit")).unwrap()
}

fn with_skit(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.skit", text);
    sandbox
}

/// The summary of its run.
fn played(sandbox: &Sandbox, options: &str) -> Value {
    sandbox.run(&format!("simulate a.skit --format json {options}")).exits(0).json()
}
