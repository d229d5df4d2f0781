//! Seeded damage to JSON, other text and PNG files.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const NUMBERS: [f64; 16] = [
    0.0, -0.0, 1.0, -1.0, 0.001, 1e-9, 1e-300, 0.5, 90.0, 180.0, 4096.0, 999_999.0, -999_999.0, 4e9, 1e19,
    -1e308,
];
const TEXTS: [&str; 8] = ["", " ", "../..", "\0\u{1b}[2J", "\u{202e}é🗡\u{200d}\n", "#", "res://", "1e99999"];
const FRAGMENTS: [&str; 8] = ["{", "]", "\"", ",", "\\", "e99999", "-", "\u{feff}"];
/// Bytes before a PNG's first chunk.
const PNG_SIGNATURE_LENGTH: usize = 8;

fn collect_pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, item)| (key.replace('~', "~0").replace('/', "~1"), item)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        all.push(format!("{at}/{key}"));
        collect_pointers(child, &format!("{at}/{key}"), all);
    }
}

/// Mostly keeps a value's type, so that the change gets past the reader to what lies behind it.
fn change_value(root: &mut Value, rng: &mut Rng) {
    let mut all = Vec::new();
    collect_pointers(root, "", &mut all);
    let Some((target, any)) = rng.choice(&all).zip(rng.choice(&all)) else { return };
    let key = |pointer: &str| pointer.rsplit('/').next().map(String::from);
    let namesakes: Vec<_> = all.iter().filter(|other| key(other) == key(target)).collect();
    let [any, namesake] =
        [any, namesakes[rng.usize(..namesakes.len())]].map(|at| root.pointer(at).unwrap().clone());
    let value = root.pointer_mut(target).unwrap();
    match (rng.u8(..10), &mut *value) {
        (0, _) => *value = [any, json!(null), json!([]), json!({}), json!(true)][rng.usize(..5)].clone(),
        (1..=5, Value::Number(_)) => *value = json!(rng.choice(NUMBERS)),
        (6..=8, Value::Number(old)) => {
            *value = json!(old.as_f64().map(|old| old * rng.f64() * 8.0 - old * 4.0))
        }
        (_, Value::String(text)) if text.starts_with('{') => *text = damaged(text, rng),
        (1..=2, Value::String(text)) => {
            *text = rng.choice(TEXTS).unwrap().repeat(rng.choice([1, 1, 500]).unwrap())
        }
        (1..=5, Value::Array(items)) if !items.is_empty() => {
            let item = items.remove(rng.usize(..items.len()));
            for _ in 0..rng.choice([0, 1, 2, 20]).unwrap() {
                items.insert(rng.usize(..=items.len()), item.clone());
            }
        }
        (1..=3, Value::Object(members)) => members.retain(|_, _| rng.u8(..4) > 0),
        (4..=6, Value::Object(members)) if members.contains_key("position") => {
            members.insert("scale".into(), json!({"x": rng.choice(NUMBERS), "y": rng.choice(NUMBERS)}));
            members.insert("rotation_deg".into(), json!(rng.choice(NUMBERS)));
        }
        _ => *value = namesake,
    }
}

/// JSON has some of its values changed, and any other text some of its numbers. One in ten also gets a stray
/// piece of syntax.
pub(super) fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    let anywhere = |text: &str, rng: &mut Rng| text.floor_char_boundary(rng.usize(..=text.len()));
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    if let Ok(mut root) = serde_json::from_str::<Value>(&text) {
        for _ in 0..rng.u8(1..12) {
            change_value(&mut root, rng);
        }
        text = root.to_string();
    } else {
        for _ in 0..rng.u8(1..5) {
            let from = anywhere(&text, rng);
            let start = text[from..].find(is_numeric).map_or(from, |at| from + at);
            let end = text[start..].find(|c| !is_numeric(c)).map_or(start, |at| start + at);
            text.replace_range(start..end, &format!("{:?}", rng.choice(NUMBERS).unwrap()));
        }
    }
    if rng.u8(..10) == 0 {
        let start = anywhere(&text, rng);
        let end = text.floor_char_boundary(start + rng.usize(..4));
        text.replace_range(start..end, rng.choice(FRAGMENTS).unwrap());
    }
    text
}

/// Drops, repeats or moves some short stretches of a text, as a hand does, and sometimes changes its numbers.
pub(super) fn mistyped(text: &str, rng: &mut Rng) -> String {
    let mut text = if rng.u8(..3) == 0 { damaged(text, rng) } else { text.to_owned() };
    let stretch = |text: &str, rng: &mut Rng| {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let longest = rng.choice([1, 3, 30]).unwrap();
        start..text.floor_char_boundary(start + rng.usize(..=longest))
    };
    for _ in 0..rng.u8(1..4) {
        let copied = text[stretch(&text, rng)].to_owned();
        let new = match rng.u8(..8) {
            0..=2 => String::new(),
            3..=5 => copied,
            6 => copied.repeat(200),
            _ => rng.choice([&TEXTS[..], &FRAGMENTS].concat()).unwrap().into(),
        };
        text.replace_range(stretch(&text, rng), &new);
    }
    text
}

/// The text of `sound` with the members of `part` added, and only those damaged. Both are objects.
pub(super) fn with_damaged_members(sound: &Map<String, Value>, part: &Value, rng: &mut Rng) -> String {
    let sound = json!(sound).to_string();
    let part = damaged(&part.to_string(), rng);
    format!("{},{}", sound.strip_suffix('}').unwrap(), part.strip_prefix('{').unwrap_or(&part))
}

/// A snapshot's text or one of a PNG's notes. It may claim another revision, and lose or repeat a line.
pub(super) fn damaged_snapshot_text(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    let label = rng.choice(["simulation ", "renderer "]).unwrap();
    if let Some(start) = text.rfind(label).map(|at| at + label.len()) {
        let digits = text[start..].bytes().take_while(u8::is_ascii_digit).count();
        text.replace_range(start..start + digits, &rng.choice([0, 1, 2, 99, u32::MAX]).unwrap().to_string());
    }
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    if !lines.is_empty() {
        let line = rng.usize(..lines.len());
        match rng.u8(..6) {
            0 => drop(lines.drain(line..)),
            1 => drop(lines.drain(..line)),
            2 => lines.insert(rng.usize(..=lines.len()), lines[line]),
            _ => {}
        }
    }
    if rng.bool() { damaged(&lines.concat(), rng) } else { lines.concat() }
}

#[derive(Clone)]
struct Chunk {
    kind: [u8; 4],
    data: Vec<u8>,
}

impl Chunk {
    /// `png` must be sound.
    fn all_in(png: &[u8]) -> Vec<Self> {
        let mut chunks = Vec::new();
        let mut rest = &png[PNG_SIGNATURE_LENGTH..];
        while let Some((length, after_length)) = rest.split_first_chunk() {
            let (kind, after_kind) = after_length.split_first_chunk().unwrap();
            let (data, after_data) = after_kind.split_at(u32::from_be_bytes(*length) as usize);
            chunks.push(Self { kind: *kind, data: data.into() });
            rest = &after_data[size_of::<u32>()..];
        }
        chunks
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut crc = flate2::Crc::new();
        crc.update(&self.kind);
        crc.update(&self.data);
        [&(self.data.len() as u32).to_be_bytes(), &self.kind, &self.data[..], &crc.sum().to_be_bytes()]
            .concat()
    }
}

pub(super) fn damage_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    if bytes.is_empty() {
        return;
    }
    let at = rng.usize(..bytes.len());
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.choice([0, 1, 16, 255]).unwrap(),
        _ => bytes[at] ^= 1 << rng.u8(..8),
    }
}

/// Changes, drops or repeats a chunk. Its checksum is mostly made right again, or the decoder would stop there.
pub(super) fn damaged_png(png: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut chunks = Chunk::all_in(png);
    let target = rng.usize(..chunks.len());
    match (rng.u8(..6), &chunks[target].kind) {
        (0, _) => drop(chunks.remove(target)),
        (1, _) => chunks.insert(rng.usize(..=chunks.len()), chunks[target].clone()),
        (2..=4, b"tEXt" | b"iTXt") => {
            let note = String::from_utf8_lossy(&chunks[target].data);
            chunks[target].data = damaged_snapshot_text(&note, rng).into_bytes();
        }
        _ => damage_bytes(&mut chunks[target].data, rng),
    }
    let mut bytes = png[..PNG_SIGNATURE_LENGTH].to_vec();
    bytes.extend(chunks.iter().flat_map(Chunk::to_bytes));
    if rng.u8(..10) == 0 {
        damage_bytes(&mut bytes, rng);
    }
    bytes
}

/// A sound file with a senseless picture: runs of pixels in random colours.
pub(super) fn random_png(rng: &mut Rng) -> Vec<u8> {
    let [width, height] = [0; 2].map(|_| rng.choice([1, 2, 7, 40, 300]).unwrap());
    let color =
        |rng: &mut Rng| [rng.u8(..), rng.u8(..), rng.u8(..), rng.choice([0, 1, 128, 255, 255]).unwrap()];
    let palette: Vec<_> = (0..rng.choice([1, 2, 5, 400]).unwrap()).map(|_| color(rng)).collect();
    let mut pixels = Vec::new();
    let longest_run = rng.choice([1, 9, 500]).unwrap();
    while pixels.len() < width * height {
        pixels.extend([*rng.choice(&palette).unwrap()].repeat(rng.usize(1..=longest_run)));
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels[..width * height].as_flattened()).unwrap();
    bytes
}
