//! Rebuilds when a bundled sample is added, removed or changed, because the binary embeds them.

fn main() {
    for folder in ["props", "scenes", "skits", "themes"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
