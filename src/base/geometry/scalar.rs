//! Wrapping, snapping and rounding of single numbers.

/// Wraps an angle into [-180, 180). One that is already inside keeps its exact value.
pub(crate) fn wrap_degrees(degrees: f64) -> f64 {
    // The remainder is exact, and so is moving it by one turn towards zero.
    match degrees % 360.0 {
        turn if turn >= 180.0 => turn - 360.0,
        turn if turn < -180.0 => turn + 360.0,
        turn => turn + 0.0,
    }
}

/// The nearest multiple of `step`, with halves going towards +∞. A step of zero snaps nothing.
pub(crate) fn snap(value: f64, step: f64) -> f64 {
    if step == 0.0 { value } else { (value / step + 0.5).floor() * step }
}

/// Eases from 0 to 1, starting and ending slowly.
pub(crate) fn smoothstep(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}

/// Rounds a computed value to nine decimals, so that `0.1 + 0.2` is written as `0.3`.
pub(crate) fn tidy(value: f64) -> f64 {
    // Past a million, an `f64` has no ninth decimal to round. Adding zero turns -0 into 0.
    if value.abs() > 1e6 { value } else { snap(value * 1e9, 1.0) / 1e9 + 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::tests::godot_cases;

    #[test]
    fn wrapping_agrees_with_godot() {
        for case in godot_cases("wrap") {
            let wrapped = wrap_degrees(case["input"].as_f64().unwrap());
            assert!((wrapped - case["expected"].as_f64().unwrap()).abs() < 1e-5, "{case}: {wrapped}");
        }
    }

    #[test]
    fn snapping_agrees_with_godot() {
        for case in godot_cases("snap") {
            let [value, step] = ["value", "step"].map(|key| case["input"][key].as_f64().unwrap());
            assert!((snap(value, step) - case["expected"].as_f64().unwrap()).abs() < 1e-5, "{case}");
        }
    }

    #[test]
    fn an_angle_in_range_keeps_its_bits() {
        for degrees in [0.570710678118, -180.0, 179.99999999999997, -1e-300] {
            assert_eq!(wrap_degrees(degrees), degrees);
        }
    }

    #[test]
    fn tidy_removes_arithmetic_noise() {
        assert_eq!(tidy(0.1 + 0.2), 0.3);
        assert_eq!(tidy(697.07 - 720.0), -22.93);
        assert_eq!(tidy(-1e-17).to_string(), "0");
        assert_eq!(tidy(1e308), 1e308);
    }
}
