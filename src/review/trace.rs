//! Traces: JSON lines with each tick's events and then its state hash. The first line has the revision.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::base::escape::{JsonWriter, excerpt, printable};
use crate::fs::read::{self, Opened};
use crate::json::{Error, lfs};
use crate::model::scene::time::MAX_TICKS;
use crate::project::problem::Problem;
use crate::sim::{Event, FIRST_REVISION, REVISION, Run};

#[derive(Serialize, Deserialize)]
struct Line {
    tick: u32,
    /// Left out of the lines for events.
    hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<u32>,
    /// An event's other keys.
    #[serde(flatten)]
    event: Map<String, Value>,
}

pub(crate) fn write_tick(out: &mut dyn Write, run: &Run, events: &[Event]) -> io::Result<()> {
    for event in events {
        serde_json::to_writer(JsonWriter(&mut *out), event)?;
        writeln!(out)?;
    }
    let revision = (run.tick() == 0).then_some(REVISION);
    let line = Line { tick: run.tick(), hash: Some(run.state_hash()), revision, event: Map::new() };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}

pub(crate) struct Trace {
    revision: u32,
    /// By tick. There is at least one.
    hashes: BTreeMap<u32, String>,
    /// By tick, as JSON text. Kept only for a trace of another revision, whose hashes can't be compared.
    events: BTreeMap<u32, Vec<String>>,
}

impl Trace {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let Opened { file, is_link, .. } = read::open(path)?;
        let mut file = BufReader::new(file);
        let start = file.fill_buf().map_err(|cause| Error::read(path, cause))?;
        lfs::refuse_pointer(path, start)?;
        // The parser's errors quote what it read.
        if is_link && !start.starts_with(b"{\"tick\":") {
            return Err(Problem::refused(path, "it is a link to a file that is no trace"));
        }
        let mut trace = Self { revision: FIRST_REVISION, hashes: BTreeMap::new(), events: BTreeMap::new() };
        for line in serde_json::Deserializer::from_reader(file).into_iter() {
            let Line { tick, hash, revision, event } =
                line.map_err(|error| Problem::refused(path, format!("this is not a whole trace: {error}")))?;
            if tick > MAX_TICKS {
                return Err(Problem::refused(
                    path,
                    format!("tick {tick} is past the limit of one simulated hour"),
                ));
            }
            trace.revision = revision.unwrap_or(trace.revision);
            match hash {
                Some(hash) => _ = trace.hashes.insert(tick, hash),
                None if trace.revision == REVISION => {}
                None => trace.events.entry(tick).or_default().push(canonical(event.into())),
            }
        }
        if trace.hashes.is_empty() {
            Err(Problem::refused(path, "this trace has no hashes"))
        } else {
            Ok(trace)
        }
    }

    pub fn last_tick(&self) -> u32 {
        self.hashes.keys().next_back().copied().unwrap_or_default()
    }

    /// What to tell the user, if it is from another revision.
    pub fn revision_note(&self) -> Option<String> {
        (self.revision != REVISION).then(|| {
            format!(
                "this trace is from revision {} of the simulation and this is revision {REVISION}, so its events \
                 are compared, and not its hashes",
                self.revision
            )
        })
    }

    /// How a tick that has just been played differs from the trace.
    pub fn difference(&self, run: &Run, events: &[Event]) -> Option<String> {
        let hash = self.hashes.get(&run.tick())?;
        if self.revision == REVISION {
            let actual = run.state_hash();
            return (*hash != actual)
                .then(|| format!("the trace has {}, and this run {actual}", excerpt(hash)));
        }
        let expected = self.events.get(&run.tick()).map_or(&[][..], Vec::as_slice);
        let actual: Vec<_> = events.iter().map(|event| canonical(json!(event))).collect();
        let first =
            (0..expected.len().max(actual.len())).find(|index| expected.get(*index) != actual.get(*index))?;
        let shown = |event: Option<&String>| {
            event.map_or("no such event".into(), |event| printable(event).to_string())
        };
        Some(format!(
            "the trace has {}, and this run {}",
            shown(expected.get(first)),
            shown(actual.get(first))
        ))
    }
}

/// An event's JSON without its tick, with its keys in order.
fn canonical(mut event: Value) -> String {
    if let Some(members) = event.as_object_mut() {
        members.shift_remove("tick");
    }
    event.sort_all_objects();
    event.to_string()
}
