//! Cutting a sheet into sprites: by a grid, by an atlas's frames, or where they don't touch.

mod atlas;
mod islands;

use std::path::PathBuf;

pub(crate) use atlas::framed;
pub(super) use islands::{Known, islands, note_if_sheet};
pub(crate) use sprite::Sprite;
pub(super) use sprite::cells;

mod sprite;

/// Where the prop of an atlas's sprite goes. No name leads out of the folder, or is one that Windows refuses.
pub(super) fn file_name(sprite: &str) -> PathBuf {
    const PICTURES: [&str; 6] = ["png", "ase", "aseprite", "psd", "jpg", "webp"];
    let is_picture = |extension: &str| PICTURES.iter().any(|it| it.eq_ignore_ascii_case(extension));
    let stem = sprite
        .rsplit_once('.')
        .filter(|(_, extension)| is_picture(extension))
        .map_or(sprite, |(stem, _)| stem);
    let plain = |name: &str| {
        let name = name.replace(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c), "-");
        name.trim_matches(['.', ' ']).chars().take(60).collect::<String>()
    };
    let path: PathBuf = stem.split(['/', '\\']).map(plain).filter(|name| !name.is_empty()).collect();
    if path.as_os_str().is_empty() { "sprite.png".into() } else { path.with_added_extension("png") }
}
