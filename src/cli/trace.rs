//! Traces: JSON lines with each tick's events and then its state hash.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Problem;
use crate::document;
use crate::document::escape::JsonWriter;
use crate::scene::time::MAX_TICKS;
use crate::sim::{Event, Run};

#[derive(Serialize, Deserialize)]
struct Line {
    tick: u32,
    /// Left out of the lines for events.
    hash: Option<String>,
}

pub(super) fn write_tick(out: &mut dyn Write, run: &Run, events: &[Event]) -> io::Result<()> {
    for event in events {
        serde_json::to_writer(JsonWriter(&mut *out), event)?;
        writeln!(out)?;
    }
    serde_json::to_writer(&mut *out, &Line { tick: run.tick(), hash: Some(run.state_hash()) })?;
    writeln!(out)
}

/// Each tick's hash. There is at least one.
pub(super) fn read(path: &Path) -> Result<BTreeMap<u32, String>, Problem> {
    let (file, _) = document::open(path)?;
    let mut hashes = BTreeMap::new();
    for line in serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter() {
        let Line { tick, hash } =
            line.map_err(|error| Problem::refused(path, format!("this is not a whole trace: {error}")))?;
        if tick > MAX_TICKS {
            return Err(Problem::refused(
                path,
                format!("tick {tick} is past the limit of one simulated hour"),
            ));
        }
        hashes.extend(hash.map(|hash| (tick, hash)));
    }
    if hashes.is_empty() { Err(Problem::refused(path, "this trace has no hashes")) } else { Ok(hashes) }
}
