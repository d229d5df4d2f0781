//! Putting a text scene together.

use std::fmt::{Display, Write};

use super::fingerprint;
use super::value::{is_forbidden_in_name, string};
use crate::base::words::keywords;
use crate::import::marker::EXPORTED;

keywords! {
    pub(crate) enum Version {
        Three = "3",
        Four = "4",
    }
}

/// The path of the root.
pub(super) const ROOT: &str = ".";
/// Godot's number for the `process_mode` that takes a body out of the physics.
pub(super) const PROCESS_DISABLED: u8 = 4;

pub(super) fn child_path(parent: &str, child: &str) -> String {
    if parent == ROOT { child.into() } else { format!("{parent}/{child}") }
}

pub(super) struct Tscn {
    pub version: Version,
    /// The type and the path of each file that it uses.
    externals: Vec<(&'static str, String)>,
    resources: Vec<String>,
    /// The root's properties. They are apart, so that they can be given at any time.
    root: String,
    /// All the other nodes.
    nodes: String,
    /// The instances whose own nodes it changes.
    editable: Vec<String>,
}

/// A key and its value.
pub(super) type Property = (String, String);

pub(super) fn property(key: &str, value: impl Display) -> Property {
    (key.into(), value.to_string())
}

impl Tscn {
    /// The root is called `fallback` if Godot allows nothing of `name`.
    pub fn new(version: Version, name: &str, fallback: &str, kind: &str) -> Self {
        let allowed = name.replace(is_forbidden_in_name, "");
        let name = if allowed.trim().is_empty() { fallback } else { allowed.trim() };
        let root = format!("\n[node name={} type=\"{kind}\"]\n", string(name));
        Self {
            version,
            externals: Vec::new(),
            resources: Vec::new(),
            root,
            nodes: String::new(),
            editable: Vec::new(),
        }
    }

    /// The one for its version of Godot.
    pub fn choose<T>(&self, three: T, four: T) -> T {
        if self.version == Version::Three { three } else { four }
    }

    /// A reference to another file. `path` starts from this one's folder.
    pub fn external(&mut self, kind: &'static str, path: String) -> String {
        let place = self.externals.iter().position(|(_, known)| *known == path).unwrap_or_else(|| {
            self.externals.push((kind, path));
            self.externals.len() - 1
        });
        format!("ExtResource(\"{}\")", place + 1)
    }

    /// A reference to a resource that it holds. Equal ones are held once.
    pub fn resource(&mut self, kind: &str, properties: &[Property]) -> String {
        let lines: String = properties.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        let resource = format!("{kind}\n{lines}");
        let place = self.resources.iter().position(|known| *known == resource).unwrap_or_else(|| {
            self.resources.push(resource);
            self.resources.len() - 1
        });
        self.choose(format!("SubResource( {} )", place + 1), format!("SubResource(\"{}\")", place + 1))
    }

    pub fn script(&mut self, source: &str) -> String {
        // A text may span lines, which keeps the script readable.
        let text = format!("\"{}\"", source.replace("\r\n", "\n").replace('\\', "\\\\").replace('"', "\\\""));
        self.resource("GDScript", &[property("script/source", text)])
    }

    /// Begins a node, and returns its path.
    pub fn node(&mut self, parent: &str, name: &str, kind: &str) -> String {
        self.begin(parent, name, format!("type=\"{kind}\" parent={}", string(parent)))
    }

    /// Like [`Tscn::node`], for an instance of the scene at `path`.
    pub fn instance(&mut self, parent: &str, name: &str, path: String) -> String {
        let scene = self.external("PackedScene", path);
        self.begin(parent, name, format!("parent={} instance={scene}", string(parent)))
    }

    /// Begins changes to a child that an instance has.
    pub fn change(&mut self, instance: &str, child: &str) {
        self.editable.push(instance.into());
        self.begin(instance, child, format!("parent={}", string(instance)));
    }

    fn begin(&mut self, parent: &str, name: &str, attributes: String) -> String {
        let _ = writeln!(self.nodes, "\n[node name={} {attributes}]", string(name));
        child_path(parent, name)
    }

    /// Of the node that was begun last.
    pub fn set(&mut self, key: &str, value: impl Display) {
        let _ = writeln!(self.nodes, "{key} = {value}");
    }

    pub fn set_on_root(&mut self, key: &str, value: impl Display) {
        let _ = writeln!(self.root, "{key} = {value}");
    }

    pub fn finish(mut self) -> String {
        if self.version == Version::Four {
            let fingerprint = fingerprint::of(&self.text()).map(|found| found.actual).unwrap_or_default();
            self.set_on_root(fingerprint::KEY, string(&fingerprint));
        }
        self.text()
    }

    fn text(&self) -> String {
        let steps = self.externals.len() + self.resources.len() + 1;
        let mut text =
            format!("[gd_scene load_steps={steps} format={}]\n\n; {EXPORTED}\n", self.choose(2, 3));
        for (id, (kind, path)) in (1..).zip(&self.externals) {
            let _ = writeln!(text, "\n[ext_resource type=\"{kind}\" path={} id=\"{id}\"]", string(path));
        }
        for (id, resource) in (1..).zip(&self.resources) {
            let (kind, lines) = resource.split_once('\n').unwrap_or_default();
            let id = self.choose(format!("{id}"), format!("\"{id}\""));
            let _ = write!(text, "\n[sub_resource type=\"{kind}\" id={id}]\n{lines}");
        }
        text += &self.root;
        text += &self.nodes;
        for path in &self.editable {
            let _ = writeln!(text, "\n[editable path={}]", string(path));
        }
        text
    }
}
