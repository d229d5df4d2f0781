use fastrand::Rng;
use png::{BitDepth, ColorType};

use crate::import::{CLEAR, RED, bounds, svg};
use crate::support::{Sandbox, column, files_under};

const BLUE: [u8; 4] = [0, 0, 255, 255];

fn encode(size: [usize; 2], color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0] as u32, size[1] as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[0, 0, 0, 255, 0, 0][..]);
        encoder.set_trns(&[0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

pub fn paint(size: [usize; 2], color_at: impl Fn(usize, usize) -> [u8; 4]) -> Vec<u8> {
    let pixels: Vec<_> = (0..size[0] * size[1]).flat_map(|at| color_at(at % size[0], at / size[0])).collect();
    encode(size, ColorType::Rgba, BitDepth::Eight, &pixels)
}

#[test]
fn pixel_art_is_drawn_back_exactly_however_it_was_enlarged() {
    const SIDE: usize = 14;
    let mut rng = Rng::with_seed(15);
    for enlargement in [1, 1, 3, 8] {
        let palette = [CLEAR, CLEAR, RED, RED, BLUE, [0, 200, 0, 128]];
        let mut sprite: Vec<_> = (0..SIDE * SIDE).map(|_| rng.choice(palette).unwrap()).collect();
        (sprite[0], sprite[SIDE * SIDE - 1]) = (RED, BLUE);
        let sandbox = Sandbox::new();
        sandbox.write(
            "a.png",
            paint([SIDE * enlargement; 2], |x, y| sprite[y / enlargement * SIDE + x / enlargement]),
        );
        sandbox.run("import a.png -o a.prop --size 140").exits(0);
        sandbox.run("validate --strict a.prop").exits(0);
        // A thumbnail's margin is a sixteenth of its side, so each of the sprite's pixels is 10 px.
        sandbox.run("thumbnail a.prop -o drawn.png --size 160").exits(0);
        let drawn = sandbox.image("drawn.png");
        for (x, y) in (0..140).flat_map(|y| (0..140).map(move |x| (x, y))) {
            let (found, wanted) = (drawn.at(10 + x, 10 + y), sprite[y / 10 * SIDE + x / 10]);
            assert!((0..4).all(|part| found[part].abs_diff(wanted[part]) <= 1), "({x}, {y}) is {found:?}");
        }
    }
}

#[test]
fn pixels_of_one_colour_merge_whatever_the_kind_of_png() {
    let corner = [1, 0, 0, 1, 0, 0, 1, 1, 1];
    let rgba = corner.map(|is_set| if is_set == 1 { RED } else { CLEAR }).concat();
    let deep: Vec<_> = rgba.iter().flat_map(|level| [*level; 2]).collect();
    let sandbox = Sandbox::new();
    sandbox.write("a.png", encode([3, 3], ColorType::Rgba, BitDepth::Eight, &rgba));
    sandbox.write("b.PNG", encode([3, 3], ColorType::Rgba, BitDepth::Sixteen, &deep));
    sandbox.write("c.png", encode([3, 3], ColorType::Indexed, BitDepth::Eight, &corner));
    sandbox.write("d.png", encode([3, 3], ColorType::Indexed, BitDepth::One, &[0x80, 0x80, 0xe0]));
    sandbox.run("import . -o .").exits(0);
    let shapes = sandbox.json("a.prop")["shapes"].take();
    assert_eq!(column(&shapes, "fill_color"), ["#ff0000ff"]);
    assert_eq!(shapes[0]["points"].as_array().unwrap().len(), 6);
    for other in ["b.prop", "c.prop", "d.prop"] {
        assert_eq!(sandbox.json(other)["shapes"], shapes, "{other}");
    }
}

#[test]
fn smooth_art_is_traced_in_its_own_colours() {
    // A red disc with a blue middle, and soft edges.
    let disc = |x: usize, y: usize| {
        let radius = libm::hypot(x as f64 - 149.5, y as f64 - 149.5);
        let [inner, outer] =
            [60.0, 140.0].map(|edge: f64| ((edge + 0.5 - radius).clamp(0.0, 1.0) * 255.0) as u8);
        [255 - inner, 0, inner, outer]
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.png", paint([300, 300], disc)).run("import a.png -o a.prop --size 280").exits(0);
    let shapes = sandbox.json("a.prop")["shapes"].take();
    assert_eq!(column(&shapes, "fill_color"), ["#ff0000ff", "#0000ffff"]);
    for (shape, radius) in [(0, 140.0), (1, 60.0)] {
        let points = shapes[shape]["points"].as_array().unwrap();
        assert!((20..200).contains(&points.len()), "{} points", points.len());
        for point in points {
            let distance = libm::hypot(point["x"].as_f64().unwrap(), point["y"].as_f64().unwrap());
            assert!((distance - radius).abs() < 1.0, "{point}");
        }
    }
}

#[test]
fn a_backdrop_is_pointed_out_and_dropped() {
    let art =
        paint([20, 20], |x, y| if (2..18).contains(&x) && (8..12).contains(&y) { RED } else { [255; 4] });
    let sandbox = Sandbox::new();
    sandbox.write("a.png", art).run("import a.png -o a.prop").exits(0).complains("--drop-background");
    sandbox.run("import a.png -o a.prop --force --drop-background").exits(0);
    assert_eq!(bounds(&sandbox), [-64.0, -16.0, 128.0, 32.0]);
}

#[test]
fn a_bad_png_is_refused_by_name_and_the_batch_goes_on() {
    let good = paint([4, 4], |_, _| RED);
    let sandbox = Sandbox::new();
    sandbox.write("good.png", &good).write("cut.png", &good[..good.len() - 20]).write("text.png", "hello");
    sandbox.write("clear.png", paint([4, 4], |_, _| CLEAR)).write("wide.png", paint([4097, 1], |_, _| RED));
    sandbox.write("drawing.svg", svg(r#"<circle r="9"/>"#)).write("drawing.png", &good);
    let output = sandbox.run("import . -o out").exits(1).complains("cut.png: ").complains("text.png: ");
    output.complains("clear.png: every pixel is clear").complains("the limit is 4,096 px a side");
    assert_eq!(files_under(&sandbox.path("out")), ["drawing.prop", "good.prop"]);
}
