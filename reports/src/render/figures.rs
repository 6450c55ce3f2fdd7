//! Numbers as reports print them.

use crate::compare::Totals;
use crate::number::Number;
use crate::summary::MetricSummary;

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

/// A fraction as a percentage with its sign, and with enough decimals to show that it is not zero.
pub fn signed(fraction: f64) -> String {
    let percentage = fraction * 100.0;
    match percentage.abs() {
        0.0 => "0%".into(),
        f64::INFINITY => "from zero".into(),
        0.005..1e7 => format!("{percentage:+.2}%"),
        0.0005..0.005 => format!("{percentage:+.3}%"),
        0.00005..0.0005 => format!("{percentage:+.4}%"),
        _ => format!("{percentage:+.0e}%"),
    }
}

/// A value or total, with up to six decimals if it is small, else two.
pub fn precise(number: Number) -> String {
    to_places(number, if number.to_f64().abs() < 100.0 { 6 } else { 2 })
}

/// A number with no zeros at the end of its decimals.
pub fn to_places(number: Number, places: usize) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Decimal(value) => {
            let digits = format!("{:.places$}", value + 0.0);
            digits.trim_end_matches('0').trim_end_matches('.').into()
        }
    }
}

/// `40 -> 50 (+25.00%)`.
pub fn movement(totals: Totals) -> String {
    let (before, after) = (precise(totals.before), precise(totals.after));
    format!("{before} -> {after} ({})", signed(totals.growth()))
}

/// The geometric mean of a metric's ratios as a change, or nothing.
pub fn geometric_mean(metric: &MetricSummary) -> String {
    (metric.geometric_mean.as_ref()).map_or(String::new(), |mean| signed(mean.ratio - 1.0))
}

/// `-1.20% to +0.35%`, or nothing.
pub fn interval(metric: &MetricSummary) -> String {
    metric.interval().map_or(String::new(), |ratios| {
        format!("{} to {}", signed(ratios.low - 1.0), signed(ratios.high - 1.0))
    })
}
