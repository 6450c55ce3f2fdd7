//! Numbers as the gate and the formats other than Mesa's print them.

use super::{Number, Totals};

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
