//! Numbers as reports print them. `total`, `percent` and `change` round as Mesa's scripts do.

use crate::number::Number;
use crate::summary::MetricSummary;

pub use crate::number::text::{movement, precise, signed, to_places};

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

/// A change of time, with enough digits to bear out the percentage: three of each time, and more if
/// they would look equal. The times in shader-db's logs are whole hundredths, and print as in Mesa's
/// script.
pub fn change_of_seconds(before: f64, after: f64) -> String {
    const NANOSECONDS: usize = 9;
    let [old, new] = [before, after].map(Number::Decimal);
    let is_hundredths = |time: f64| (time - (time * 100.0).round() / 100.0).abs() <= time * 1e-10;
    if is_hundredths(before) && is_hundredths(after) {
        return change(old, new);
    }
    let least = [before, after].into_iter().filter(|&time| time > 0.0).fold(1.0, f64::min);
    let fewest = (2.0 - least.log10().floor()) as usize;
    let texts = |places: usize| [before, after].map(|time| format!("{time:.places$}"));
    let distinct = (fewest..=NANOSECONDS).map(texts).find(|[first, second]| first != second);
    let times = distinct.unwrap_or_else(|| texts(fewest)).join(" -> ");
    match before > 0.0 && after > 0.0 {
        true => format!("{times} ({})", percent(old.growth(new))),
        false => times,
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

/// The geometric mean of a metric's ratios as a change, or nothing.
pub fn geometric_mean(metric: &MetricSummary) -> String {
    metric.geometric_mean.as_ref().map_or(String::new(), |mean| signed(mean.ratio - 1.0))
}

/// `-1.20% to +0.35%`, or nothing.
pub fn interval(metric: &MetricSummary) -> String {
    metric.interval().map_or(String::new(), |ratios| {
        format!("{} to {}", signed(ratios.low - 1.0), signed(ratios.high - 1.0))
    })
}
