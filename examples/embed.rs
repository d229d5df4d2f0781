//! Uses stickstage as a game would: checks a prop, directs a run and draws it.
//!
//! ```sh
//! cargo run --example embed --no-default-features -- embed.png
//! ```

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use stickstage::{Action, Bone, Camera, Edit, Hand, Prop, Run, Scene, Theme, Vec2};

const SCENE: &str = r#"{
  "version": "1.0",
  "scene_name": "Yard",
  "objects": [
    {"id": "ground", "type": "terrain", "template": "ground", "position": {"x": 0, "y": 60}, "scale": {"x": 10, "y": 2}},
    {"id": "sam", "type": "stickman", "position": {"x": -80, "y": 0}},
    {"id": "sword", "type": "prop", "asset_id": "props/sword.prop", "position": {"x": 80, "y": -20}}
  ]
}"#;

fn main() -> Result<(), Box<dyn Error>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR"));
    let picture = env::args_os().nth(1).unwrap_or_else(|| "embed.png".into());

    // Validate a prop's text, and read its shapes and its collider.
    let text = fs::read_to_string(assets.join("props/sword.prop"))?;
    for finding in stickstage::validate(&text, "sword.prop") {
        println!("line {}: {}", finding.line, finding.problem);
    }
    let (sword, _) = Prop::parse(&text)?;
    let collider = sword.collider().ok_or("the sword has no collider")?;
    println!("{} has {} shapes", sword.name(), sword.shapes().len());
    println!("its collider has {} corners", collider.hull().len());

    // Give a paused run two actions, and play until they are over.
    let (scene, _) = Scene::parse(SCENE, assets.join("yard.scene"))?;
    let mut run = Run::start(&scene);
    run.pause();
    for action in [Action::equip("sword").hand(Hand::Right), Action::aim(Vec2 { x: 400.0, y: -400.0 })] {
        run.submit(Edit::Append { actor: "sam", action: &action })?;
    }
    run.resume();
    while !run.is_idle() {
        for event in run.advance() {
            println!("{}  {event}", run.timestamp());
        }
    }

    // Read the figure's queue, what it holds and its pose.
    let sam = run.figure("sam").ok_or("sam is not a stickman")?;
    for entry in sam.queue() {
        println!("{}: {}", entry.summary, entry.status);
    }
    let held = sam.held().ok_or("sam holds nothing")?;
    println!("sam holds {} by {} in the {} hand", held.id, held.grip.id, held.hand);
    let (_, neck) = sam.bone(Bone::Torso);

    // Draw it with a theme and a camera of our own.
    let (theme, _) = Theme::load(assets.join("themes/light.json"))?;
    let image = stickstage::draw(&run, &theme, &Camera::new(neck, 0.8), 640, 480);
    fs::write(picture, image.to_png())?;
    Ok(())
}
