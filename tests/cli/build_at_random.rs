//! Seeded redraws, edits, moves and builds, in any order. `STICKSTAGE_BUILDS` sets how many seeds.

use std::fs;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::build::SETTINGS;
use crate::import_merge::svg;
use crate::support::Sandbox;

/// A rectangle of the art, in a column of its own.
struct Block {
    column: u32,
    height: u32,
    color: String,
}

struct Item {
    art: String,
    blocks: Vec<Block>,
    /// Once it has been built.
    prop: Option<String>,
    /// Each is a key and a value that some shape of the prop must have.
    marks: Vec<(String, Value)>,
    is_recolored: bool,
    zoom: f64,
}

struct Team {
    sandbox: Sandbox,
    rng: Rng,
    items: Vec<Item>,
    serial: u32,
}

impl Team {
    fn fresh(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn fresh_color(&mut self) -> String {
        format!("#{:06x}ff", self.fresh() * 9973)
    }

    fn fresh_path(&mut self, top: &str, extension: &str) -> String {
        let folder = ["", "a/", "a/b/"][self.rng.usize(..3)];
        format!("{top}/{folder}n{}.{extension}", self.fresh())
    }

    fn redraw(&mut self, index: usize) {
        let block =
            Block { column: self.rng.u32(..8), height: self.rng.u32(30..90), color: self.fresh_color() };
        let item = &mut self.items[index];
        match item.blocks.iter().position(|it| it.column == block.column) {
            None => item.blocks.insert(self.rng.usize(..=item.blocks.len()), block),
            Some(at) if item.blocks.len() > 1 && self.rng.u8(..3) == 0 => drop(item.blocks.remove(at)),
            Some(at) if self.rng.bool() => item.blocks[at].height = block.height,
            Some(at) => item.blocks[at].color = block.color,
        }
        let rect = |it: &Block| {
            format!(r#"<rect x="{}" width="10" height="{}" fill="{}"/>"#, it.column * 12, it.height, it.color)
        };
        self.sandbox.write(&item.art, svg(&[&item.blocks.iter().map(rect).collect::<String>()]));
    }

    fn edit(&mut self, index: usize, prop: &str) {
        let color = self.fresh_color();
        let key = format!("key{}", self.fresh());
        let mut file = self.sandbox.json(prop);
        let shapes = file["shapes"].as_array_mut().unwrap();
        let at = self.rng.usize(..shapes.len());
        let old = shapes[at]["fill_color"].as_str().unwrap().to_owned();
        let item = &mut self.items[index];
        match self.rng.u8(..5) {
            0 => {
                self.sandbox.run(&format!("set {prop} --color {old}={color}")).exits(0);
                item.marks.retain(|(_, value)| *value != old);
                item.marks.push(("fill_color".into(), json!(color)));
                item.is_recolored = true;
                return;
            }
            1 => {
                item.zoom *= 1.5;
                self.sandbox.run(&format!("transform {prop} --scale 1.5")).exits(0);
                return;
            }
            2 => {
                shapes[at]["solid"] = json!(false);
                shapes.push(json!({"shape_type": "circle", "radius": 2, "fill_color": color}));
                item.marks.extend([("solid".into(), json!(false)), ("fill_color".into(), json!(color))]);
            }
            _ => {
                shapes[at][&key] = json!(1);
                item.marks.push((key, json!(1)));
            }
        }
        self.sandbox.write(prop, serde_json::to_string_pretty(&file).unwrap());
    }

    fn act(&mut self) {
        let index = self.rng.usize(..self.items.len().max(1));
        let prop = self.items.get(index).and_then(|item| item.prop.clone());
        match (self.rng.u8(..12), prop) {
            (choice, _) if choice == 0 || self.items.is_empty() => {
                let art = self.fresh_path("art", "svg");
                self.items.push(Item {
                    art,
                    blocks: vec![],
                    prop: None,
                    marks: vec![],
                    is_recolored: false,
                    zoom: 1.0,
                });
                self.redraw(self.items.len() - 1);
            }
            (1..=3, _) => self.redraw(index),
            (4..=6, Some(prop)) => self.edit(index, &prop),
            (7, Some(prop)) => {
                let top = ["props", "elsewhere"][self.rng.usize(..2)];
                let to = self.fresh_path(top, "prop");
                self.sandbox.run(&format!("mv {prop} {to}")).exits(0);
                self.items[index].prop = Some(to);
            }
            (8, _) => {
                let to = self.fresh_path("art", "svg");
                self.sandbox.run(&format!("mv {} {to}", self.items[index].art)).exits(0);
                self.items[index].art = to;
            }
            (9, _) if self.items[index].marks.is_empty() && self.items[index].zoom == 1.0 => {
                fs::remove_file(self.sandbox.path(&self.items.remove(index).art)).unwrap();
            }
            _ => self.build(),
        }
    }

    fn build(&mut self) {
        let sandbox = &self.sandbox;
        let before = sandbox.everything();
        let check = sandbox.run("build --check");
        assert!(sandbox.everything() == before, "--check wrote something");
        let built = sandbox.run("build --format json");
        assert!(built.code == 0 || built.stderr.contains("conflict"), "{}", built.stderr);
        let after = sandbox.everything();
        check.exits(i32::from(after != before));
        sandbox.run("build").exits(0).says("up to date");
        assert!(sandbox.everything() == after, "a second build changed something");

        let count = |end: &str| after.keys().filter(|name| name.ends_with(end)).count();
        assert_eq!(count(".prop"), self.items.len());
        assert_eq!(count(".tscn"), after.keys().filter(|name| name.starts_with("props/")).count());
        for item in &mut self.items {
            let prop = item.prop.get_or_insert(item.art.replace("art/", "props/").replace(".svg", ".prop"));
            let file = sandbox.json(prop);
            let shapes = file["shapes"].as_array().unwrap();
            for (key, value) in &item.marks {
                assert!(shapes.iter().any(|shape| shape[key] == *value), "{prop} has lost {key} {value}");
            }
            for block in &item.blocks {
                let has_height = |shape: &&Value| {
                    let y = |corner: usize| shape["points"][corner]["y"].as_f64().unwrap_or_default();
                    (y(2) - y(0) - f64::from(block.height) * item.zoom).abs() < 0.02
                };
                let mut candidates = shapes.iter().filter(has_height);
                let is_there =
                    candidates.any(|shape| shape["fill_color"] == block.color || item.is_recolored);
                assert!(is_there, "{prop} lacks the block in column {}", block.column);
            }
        }
    }
}

#[test]
fn no_edit_is_lost_and_a_check_fails_exactly_when_a_build_would_change_something() {
    let seeds = std::env::var("STICKSTAGE_BUILDS").map_or(6, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut team =
            Team { sandbox: Sandbox::new(), rng: Rng::with_seed(seed), items: Vec::new(), serial: 0 };
        team.sandbox
            .write("stickstage.toml", SETTINGS.replace("to = \"props\"", "to = \"props\"\nscale = 1"));
        for _ in 0..60 {
            team.act();
        }
        team.build();
    }
}
