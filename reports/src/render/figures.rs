//! Numbers as Mesa's scripts print them.

use crate::number::Number;

/// An integer when the fraction is under 0.01, else two decimals.
pub fn total(number: Number) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Decimal(value) if value.abs().fract() < 0.01 => {
            format!("{:.0}", value.trunc() + 0.0)
        }
        Number::Decimal(value) => format!("{value:.2}"),
    }
}

/// A fraction as a percentage with no plus sign.
pub fn percent(fraction: f64) -> String {
    if fraction != 0.0 && fraction.abs() < 0.0001 {
        "<.01%".into()
    } else {
        format!("{:.2}%", fraction * 100.0)
    }
}

/// `40 -> 30 (-25.00%)`, with no percentage when either side is zero.
pub fn change(before: Number, after: Number) -> String {
    let (old, new) = (total(before), total(after));
    if before == Number::ZERO || after == Number::ZERO {
        format!("{old} -> {new}")
    } else {
        format!("{old} -> {new} ({})", percent(before.growth(after)))
    }
}

/// The shortest digits that give `value` back, in Python's notation.
pub fn shortest(value: f64) -> String {
    let text = format!("{value:?}");
    match text
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}
