//! Tests of what a user sees: the real binary, run in a fresh folder. They share one test binary,
//! because linking is the slow part of the build.

mod anchors;
mod bad_input;
mod changed;
mod config;
mod diff;
mod direction;
mod editor;
mod every_field;
mod expectations;
mod export;
mod frozen;
mod hazards;
mod hostile_text;
mod import;
mod integration;
mod interruption;
mod known_findings;
mod library;
mod normalize;
mod normalize_properties;
mod preview;
mod project;
mod release;
mod simulate;
mod snapshot;
mod snapshot_cache;
mod support;
mod theme;
mod thumbnail;
mod validate;
mod watch;
