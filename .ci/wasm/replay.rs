//! Replays a take that the native build saved. `.ci/platforms` builds this for WebAssembly.

use std::process::ExitCode;

use stickstage::{Film, Take, Theme};

fn main() -> ExitCode {
    let (take, _) = Take::parse(include_str!(env!("TAKE"))).unwrap();
    let has_native_hash = take.replay().state_hash() == env!("NATIVE_HASH");
    let mut film = Film::of_take(&take, &Theme::default(), 320, 180);
    let has_native_pixels = film.frame(film.seconds()).to_png() == include_bytes!(env!("NATIVE_FRAME"));
    if has_native_hash && has_native_pixels { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
