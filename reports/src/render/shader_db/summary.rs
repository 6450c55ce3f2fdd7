//! The paragraph for one metric: totals, statistics, intervals and a verdict.

use super::Section;
use crate::Style;
use crate::catalogue::Better;
use crate::compare::{Changes, Metric, Pair, relative};
use crate::number::Number;
use crate::render::figures::{change, percent, shortest};
use crate::statistics::{Interval, Spread, mean};

/// `decimal` says that the input has a decimal value somewhere, which makes all extremes decimal.
pub fn render(section: &Section, style: Style, decimal: bool) -> String {
    let Section { name, metric, changes } = section;
    let (helped, hurt) = (changes.helped.len(), changes.hurt.len());
    let mut text = String::new();
    let (shared, affected) = (changes.shared, changes.affected);
    say!(text, "total {name} in shared programs: {}", change(shared.before, shared.after));
    say!(text, "{name} in affected programs: {}", change(affected.before, affected.after));
    let separator = if style == Style::Compact { " / " } else { "\n" };
    say!(text, "helped: {helped}{separator}HURT: {hurt}");
    // A few shaders hold nearly all spills, so their means say little.
    if style != Style::Full || matches!(metric.entry.id.as_str(), "spills" | "fills") {
        return text;
    }

    let sides = [("helped", "", &changes.helped), ("HURT", "  ", &changes.hurt)];
    for (word, padding, pairs) in sides {
        if (pairs.len() > 2 || (helped > 0 && hurt > 0))
            && let Some((absolute, relative)) = magnitudes(metric, pairs, decimal)
        {
            say!(text, "{word} stats (abs){padding} {absolute}");
            say!(text, "{word} stats (rel){padding} {relative}");
        }
    }

    let affected = changes.helped.iter().chain(&changes.hurt).filter_map(|&p| metric.values(p));
    let (values, fractions): (Vec<_>, Vec<_>) =
        affected.map(|(old, new)| ((new - old).to_f64(), relative(old, new))).unzip();
    if values.len() > 3
        && let Some((value, fraction)) =
            Interval::of_mean(&values).zip(Interval::of_mean(&fractions))
    {
        let start = format!("95% mean confidence interval for {name}");
        let [low, high] = ends(changes, value);
        say!(text, "{start} value: {low} {high}");
        say!(text, "{start} %-change: {} {}", percent(fraction.low), percent(fraction.high));
        say!(text, "{}", verdict(name, metric.entry.better, value, fraction));
    }
    text
}

/// The sizes of the changes in `pairs`, absolute and relative.
fn magnitudes(metric: &Metric, pairs: &[Pair], decimal: bool) -> Option<(String, String)> {
    let values = || pairs.iter().filter_map(|&pair| metric.values(pair));
    let mut sizes: Vec<Number> = values().map(|(old, new)| (new - old).abs()).collect();
    let Spread { min, max, twice_median } = Spread::of(&mut sizes)?;
    let [min, max] = [min, max].map(|size| match size {
        Number::Integer(size) if !decimal => size.to_string(),
        _ => shortest(size.to_f64()),
    });
    let median = match twice_median {
        Number::Integer(twice) => (twice / 2).to_string(),
        Number::Decimal(twice) => format!("{:.0}", (twice / 2.0).trunc()),
    };
    let absolute = statistics(&min, &max, &mean_size(&sizes), &median);

    let fractions: Vec<f64> = values().map(|(old, new)| relative(old, new).abs()).collect();
    sizes.clear();
    sizes.extend(fractions.iter().copied().map(Number::Decimal));
    let Spread { min, max, twice_median } = Spread::of(&mut sizes)?;
    let [min, max, mean, median] =
        [min.to_f64(), max.to_f64(), mean(&fractions), twice_median.to_f64() / 2.0].map(percent);
    Some((absolute, statistics(&min, &max, &mean, &median)))
}

fn statistics(min: &str, max: &str, mean: &str, median: &str) -> String {
    format!("min: {min} max: {max} x\u{304}: {mean} x\u{303}: {median}")
}

/// The mean in exact hundredths, if it is too large for a float to hold two decimals.
fn huge_mean(sum: Number, count: usize) -> Option<i128> {
    let (Number::Integer(sum), count) = (sum, count as i128) else {
        return None;
    };
    (sum.abs() / count >= 1 << 44).then(|| (sum * 100 + sum.signum() * count / 2) / count)
}

fn hundredths(value: i128) -> String {
    let sign = if value < 0 { "-" } else { "" };
    format!("{sign}{}.{:02}", value.abs() / 100, value.abs() % 100)
}

fn mean_size(sizes: &[Number]) -> String {
    let sum = sizes.iter().fold(Number::ZERO, |sum, &size| sum + size);
    huge_mean(sum, sizes.len()).map(hundredths).unwrap_or_else(|| {
        format!("{:.2}", mean(&sizes.iter().map(|size| size.to_f64()).collect::<Vec<_>>()))
    })
}

fn ends(changes: &Changes, interval: Interval) -> [String; 2] {
    let sum = changes.affected.after - changes.affected.before;
    let margin = ((interval.high - interval.low) * 50.0).round() as i128;
    match huge_mean(sum, changes.helped.len() + changes.hurt.len()) {
        Some(mean) => [mean - margin, mean + margin].map(hundredths),
        None => [interval.low, interval.high].map(|end| format!("{end:.2}")),
    }
}

fn verdict(name: &str, better: Better, value: Interval, fraction: Interval) -> String {
    let fell = value.low < 0.0;
    let doubt = if value.straddles_zero() {
        "value mean confidence interval includes 0"
    } else if fraction.straddles_zero() {
        "%-change mean confidence interval includes 0"
    } else if fell != (fraction.low < 0.0) {
        "value mean confidence interval and %-change mean confidence interval disagree"
    } else {
        let mut letters = name.chars();
        let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
        let word = if fell == (better == Better::Lower) { "helped" } else { "HURT" };
        return format!("{first}{} are {word}.", letters.as_str().to_lowercase());
    };
    format!("Inconclusive result ({doubt}).")
}
