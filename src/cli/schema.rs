//! `stickstage schema`.

use super::args::word;
use super::{Console, Problem};
use crate::export::schema::Subject;

/// Print a JSON Schema, for completion in editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stickstage schema prop > prop.schema.json")]
pub(super) struct Args {
    /// The kind of file
    #[arg(value_parser = word::<Subject>())]
    kind: Subject,
}

pub(super) fn run(args: Args, console: &mut Console) -> Result<(), Problem> {
    console.json(&args.kind.schema());
    Ok(())
}
