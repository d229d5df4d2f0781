//! The props that need no file: four plain ones, which take their colours from their material, and the kit.

use std::sync::{Arc, OnceLock};

use crate::base::geometry::{Color, Rect, Vec2, vec2};
use crate::base::words::{Keyword, keywords, nearest, spells};
use crate::json::Document;
use crate::model::prop::{self, Geometry, Material, Prop, Shape, Stroke};

const KIT_SCHEME: &str = "kit://";

macro_rules! builtins {
    ($($variant:ident = $word:literal in $file:literal,)+) => {
        keywords! {
            pub(crate) enum Builtin {
                Crate = "crate",
                Ball = "ball",
                Plank = "plank",
                Triangle = "triangle",
                $($variant = $word,)+
            }
        }

        impl Builtin {
            /// `None` for a plain one.
            pub fn text(self) -> Option<&'static str> {
                match self {
                    Self::Crate | Self::Ball | Self::Plank | Self::Triangle => None,
                    $(Self::$variant => Some(include_str!($file)),)+
                }
            }

            /// Whether it is also one of the sample files, of which a project may have its own copy.
            pub fn is_sample(self) -> bool {
                $((self == Self::$variant && !$file.starts_with("kit/")))||+
            }
        }
    };
}

builtins! {
    Desk = "kit://desk" in "kit/desk.prop",
    Table = "kit://table" in "kit/table.prop",
    Chair = "kit://chair" in "kit/chair.prop",
    Sofa = "kit://sofa" in "kit/sofa.prop",
    Bed = "kit://bed" in "kit/bed.prop",
    Shelf = "kit://shelf" in "kit/shelf.prop",
    Door = "kit://door" in "kit/door.prop",
    Doorway = "kit://doorway" in "kit/doorway.prop",
    Window = "kit://window" in "kit/window.prop",
    Mug = "kit://mug" in "kit/mug.prop",
    Plate = "kit://plate" in "kit/plate.prop",
    Book = "kit://book" in "kit/book.prop",
    Phone = "kit://phone" in "kit/phone.prop",
    Football = "kit://football" in "kit/football.prop",
    Pistol = "kit://pistol" in "kit/pistol.prop",
    Bow = "kit://bow" in "kit/bow.prop",
    Arrow = "kit://arrow" in "kit/arrow.prop",
    Cart = "kit://cart" in "kit/cart.prop",
    Wheel = "kit://wheel" in "kit/wheel.prop",
    Domino = "kit://domino" in "kit/domino.prop",
    Balloon = "kit://balloon" in "kit/balloon.prop",
    Hat = "kit://hat" in "kit/hat.prop",
    Cap = "kit://cap" in "kit/cap.prop",
    Crown = "kit://crown" in "kit/crown.prop",
    Helmet = "kit://helmet" in "kit/helmet.prop",
    Glasses = "kit://glasses" in "kit/glasses.prop",
    Tie = "kit://tie" in "kit/tie.prop",
    Cape = "kit://cape" in "kit/cape.prop",
    ShortHair = "kit://short_hair" in "kit/short_hair.prop",
    LongHair = "kit://long_hair" in "kit/long_hair.prop",
    Briefcase = "kit://briefcase" in "../../props/briefcase.prop",
    Extinguisher = "kit://extinguisher" in "../../props/extinguisher.prop",
    Flashlight = "kit://flashlight" in "../../props/flashlight.prop",
    FryingPan = "kit://frying_pan" in "../../props/frying_pan.prop",
    Guitar = "kit://guitar" in "../../props/guitar.prop",
    Halberd = "kit://halberd" in "../../props/halberd.prop",
    Hammer = "kit://hammer" in "../../props/hammer.prop",
    Lantern = "kit://lantern" in "../../props/lantern.prop",
    Megaphone = "kit://megaphone" in "../../props/megaphone.prop",
    Shield = "kit://shield" in "../../props/shield.prop",
    Staff = "kit://staff" in "../../props/staff.prop",
    Sword = "kit://sword" in "../../props/sword.prop",
    Umbrella = "kit://umbrella" in "../../props/umbrella.prop",
    WateringCan = "kit://watering_can" in "../../props/watering_can.prop",
    Tree = "kit://tree" in "kit/tree.prop",
    Meadow = "kit://meadow" in "kit/meadow.prop",
    Clouds = "kit://clouds" in "kit/clouds.prop",
    Pine = "kit://pine" in "../../scenes/scenery/pine.prop",
    Hills = "kit://hills" in "../../scenes/scenery/hills.prop",
    Mountains = "kit://mountains" in "../../scenes/scenery/mountains.prop",
    Moon = "kit://moon" in "../../scenes/scenery/moon.prop",
}

impl Builtin {
    /// A plain one may be named with `kit://` too.
    pub fn parse(reference: &str) -> Option<Self> {
        match Self::name_in_kit(reference) {
            Some(name) => Self::ALL.iter().copied().find(|builtin| spells(name, builtin.stem())),
            None => Self::plain().find(|builtin| spells(reference, builtin.name())),
        }
    }

    /// What follows `kit://`, whether or not there is such a prop.
    pub fn name_in_kit(reference: &str) -> Option<&str> {
        reference.trim_start().strip_prefix(KIT_SCHEME)
    }

    pub fn plain() -> impl Iterator<Item = Self> {
        [Self::Crate, Self::Ball, Self::Plank, Self::Triangle].into_iter()
    }

    /// Whether its outline is a circle about its origin.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Ball | Self::Wheel)
    }

    /// Its name without `kit://`, as a file is called after it.
    pub fn stem(self) -> &'static str {
        self.name().trim_start_matches(KIT_SCHEME)
    }

    /// A remedy for a name that is not one of these.
    pub fn advice(reference: &str) -> String {
        let name = Self::name_in_kit(reference).unwrap_or(reference);
        let stems = || Self::ALL.iter().map(|builtin| builtin.stem());
        let meant = nearest(name, stems()).and_then(|stem| Self::ALL.iter().find(|it| it.stem() == stem));
        match meant {
            Some(builtin) => format!("write \"{builtin}\" if you meant that"),
            None if name == reference => "use crate, ball, plank, triangle or a kit:// name".into(),
            None => format!("use one of {}", Vec::from_iter(stems()).join(", ")),
        }
    }

    /// The prop in its usual material.
    pub fn prop(self) -> Prop {
        static READ: [OnceLock<Prop>; Builtin::ALL.len()] = [const { OnceLock::new() }; Builtin::ALL.len()];
        match (self.text(), self) {
            (Some(text), _) => READ[self as usize].get_or_init(|| read(text)).clone(),
            (None, Self::Ball) => self.made_of(Material::Rubber),
            (None, Self::Triangle) => self.made_of(Material::Cardboard),
            (None, _) => self.made_of(Material::Wood),
        }
    }

    /// For a piece of costume: the same shapes, with their points where they are seen from the front.
    pub fn seen_from_front(self) -> Option<Arc<Prop>> {
        static READ: [OnceLock<Arc<Prop>>; Builtin::ALL.len()] =
            [const { OnceLock::new() }; Builtin::ALL.len()];
        let text = match self {
            Self::Hat => include_str!("kit/front/hat.prop"),
            Self::Cap => include_str!("kit/front/cap.prop"),
            Self::Crown => include_str!("kit/front/crown.prop"),
            Self::Helmet => include_str!("kit/front/helmet.prop"),
            Self::Glasses => include_str!("kit/front/glasses.prop"),
            Self::Tie => include_str!("kit/front/tie.prop"),
            Self::Cape => include_str!("kit/front/cape.prop"),
            Self::ShortHair => include_str!("kit/front/short_hair.prop"),
            Self::LongHair => include_str!("kit/front/long_hair.prop"),
            _ => return None,
        };
        Some(READ[self as usize].get_or_init(|| Arc::new(read(text))).clone())
    }

    pub fn made_of(self, material: Material) -> Prop {
        let Tints { light, body, edge } = tints(material);
        let outline = Some(Stroke { color: edge, width: 2.0 });
        let solid = |geometry, fill| Shape::new(geometry, Some(fill), outline);
        let line = |points: &[(f64, f64)], color, width| {
            let path = Geometry::Line(points.iter().map(|&(x, y)| vec2(x, y)).collect());
            Shape::new(path, None, Some(Stroke { color, width }))
        };
        let polygon =
            |points: &[(f64, f64)]| Geometry::Polygon(points.iter().map(|&(x, y)| vec2(x, y)).collect());
        let rectangle = |w, h| Geometry::Polygon(Rect::centered(Vec2::ZERO, vec2(w, h)).corners().into());
        let circle = |x, radius| Geometry::Circle { center: vec2(x, 0.0), radius };
        let (name, shapes) = match self {
            Self::Crate => {
                let brace = [
                    (-36.0, 36.0),
                    (-36.0, 27.0),
                    (27.0, -36.0),
                    (36.0, -36.0),
                    (36.0, -27.0),
                    (-27.0, 36.0),
                ];
                let frame = solid(rectangle(96.0, 96.0), light);
                ("Crate", vec![frame, solid(rectangle(72.0, 72.0), body), solid(polygon(&brace), light)])
            }
            Self::Ball => {
                // The two light wedges show the ball turning.
                let wedge = |from: f64| {
                    let rim = (0..=9).map(|step| Vec2::from_degrees(from + f64::from(step) * 7.5) * 35.0);
                    Shape::new(Geometry::Polygon(rim.chain([Vec2::ZERO]).collect()), Some(light), None)
                };
                (
                    "Ball",
                    vec![
                        solid(circle(0.0, 36.0), body),
                        wedge(20.0),
                        wedge(200.0),
                        solid(circle(0.0, 6.0), light),
                    ],
                )
            }
            Self::Plank => {
                let grain = [
                    line(&[(-92.0, -4.0), (20.0, -4.0)], body, 2.0),
                    line(&[(-30.0, 4.0), (92.0, 4.0)], body, 2.0),
                ];
                let nails = [-108.0, 108.0].map(|x| solid(circle(x, 1.5), edge));
                (
                    "Plank",
                    [solid(rectangle(240.0, 24.0), light)].into_iter().chain(grain).chain(nails).collect(),
                )
            }
            Self::Triangle => {
                let outer = polygon(&[(0.0, -48.0), (48.0, 48.0), (-48.0, 48.0)]);
                let inner = polygon(&[(0.0, -23.0), (30.0, 37.0), (-30.0, 37.0)]);
                ("Triangle", vec![solid(outer, light), solid(inner, body)])
            }
            _ => {
                let prop = self.prop();
                let is_its_own = material == prop.material;
                let physique = if is_its_own { prop.physique } else { prop.physique.for_another_material() };
                return Prop { material, physique, ..prop };
            }
        };
        Prop::new(name.into(), material, shapes, Vec::new())
    }
}

fn read(text: &str) -> Prop {
    Document::new(text).read(prop::read).value.expect("a test reads each").prop
}

struct Tints {
    light: Color,
    body: Color,
    edge: Color,
}

fn tints(material: Material) -> Tints {
    let [light, body, edge] = match material {
        Material::None => [0xc9ced8ff, 0x9da4b2ff, 0x454b57ff],
        Material::Wood => [0xd19a58ff, 0xa9713aff, 0x54341aff],
        Material::Rubber => [0xffd9d2ff, 0xe5484dff, 0x741c22ff],
        Material::Cardboard => [0xe6c795ff, 0xcba66bff, 0x70552cff],
        Material::Metal => [0xb4c2d1ff, 0x7f90a4ff, 0x36414fff],
    }
    .map(Color::hex);
    Tints { light, body, edge }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_worn_has_as_many_points_from_the_front_as_from_the_side() {
        let counts =
            |prop: &Prop| Vec::from_iter(prop.shapes.iter().map(|shape| shape.geometry.points().len()));
        for builtin in Builtin::ALL {
            let from_side = builtin.prop().worn_on().map(|_| counts(&builtin.prop()));
            assert_eq!(builtin.seen_from_front().as_deref().map(counts), from_side, "{builtin}");
        }
    }

    #[test]
    fn the_kit_has_every_sample_and_each_of_its_props_is_clean() {
        for entry in std::fs::read_dir("props").unwrap() {
            let path = entry.unwrap().path();
            let builtin = Builtin::parse(&format!("kit://{}", path.file_stem().unwrap().display()));
            assert_eq!(builtin.and_then(Builtin::text), Some(&*std::fs::read_to_string(&path).unwrap()));
        }
        for text in Builtin::ALL.iter().filter_map(|builtin| builtin.text()) {
            let (prop, findings) = Prop::parse(text).unwrap();
            assert_eq!(findings, []);
            assert!(prop.collider().is_some(), "{}", prop.name);
        }
    }
}
