//! Keys as a short text, which the player's `unpackKeys` turns back into SVG's attributes. Nothing is lost.
//!
//! It is a row of whole numbers: the decimals of a time, those of a value, how many numbers a value has, and then each
//! key's time and numbers, as differences from the key before. Each is in the Base64 VLQ of source maps.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MORE: u64 = 32;

fn push(text: &mut String, number: i64) {
    let mut rest = number.unsigned_abs() << 1 | u64::from(number < 0);
    while rest >= MORE {
        text.push(DIGITS[(rest % MORE + MORE) as usize].into());
        rest /= MORE;
    }
    text.push(DIGITS[rest as usize].into());
}

/// A minus sign parts two numbers by itself.
fn numbers(value: &str) -> Vec<String> {
    value.replace('-', " -").split_whitespace().map(String::from).collect()
}

fn most_decimals<'a>(numbers: impl Iterator<Item = &'a String>) -> usize {
    numbers.filter_map(|number| Some(number.split_once('.')?.1.len())).max().unwrap_or(0)
}

/// In units of its last decimal place. What would lose digits in a script is refused.
fn whole(number: &str, decimals: usize) -> Option<i64> {
    let (before, after) = number.split_once('.').unwrap_or((number, ""));
    format!("{before}{after:0<decimals$}").parse().ok().filter(|whole: &i64| whole.unsigned_abs() < 1 << 50)
}

/// `None` unless each value is as many numbers as the first.
pub(super) fn packed(times: &[String], values: &[String]) -> Option<String> {
    let values = Vec::from_iter(values.iter().map(|value| numbers(value)));
    let count = values.first()?.len();
    let time_decimals = most_decimals(times.iter());
    let decimals = most_decimals(values.iter().flatten());
    let mut text = String::new();
    for number in [time_decimals, decimals, count] {
        push(&mut text, number as i64);
    }
    let mut last = vec![0; count + 1];
    for (time, value) in times.iter().zip(&values) {
        if value.len() != count {
            return None;
        }
        let key = [whole(time, time_decimals)].into_iter().chain(value.iter().map(|it| whole(it, decimals)));
        for (last, number) in last.iter_mut().zip(key) {
            let number = number?;
            push(&mut text, number - *last);
            *last = number;
        }
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack(times: [&str; 2], values: [&str; 2]) -> Option<String> {
        packed(&times.map(String::from), &values.map(String::from))
    }

    #[test]
    fn numbers_are_packed_as_differences_and_words_are_not() {
        // 1, 1, 2; then 0, 15, -5; then 5, 1, -15.
        assert_eq!(pack(["0", ".5"], ["1.5-.5", "1.6 -2"]).unwrap(), "CCEAeLKCf");
        assert_eq!(pack(["0", "1"], ["16", "0"]).unwrap(), "AACAgBChB");
        assert_eq!(pack(["0", "1"], ["#102030", "#000000"]), None);
        assert_eq!(pack(["0", "1"], ["none", "inline"]), None);
    }
}
