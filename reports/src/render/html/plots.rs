//! A metric's two plots: the distribution of its changes, and before against after.

use super::{text, tone};
use crate::summary::{BIN_EDGES, GRID, MetricSummary, Plots};

const HEIGHT: f64 = 320.0;
const BAR: f64 = 38.0;

pub fn render(metric: &MetricSummary, plots: &Plots) -> String {
    let (name, tones) = (text(&metric.name), [-1.0, 1.0].map(|way| tone(metric.helps(way))));
    format!(
        "<figure><figcaption>{name}: how many rows changed by how much</figcaption>\n{}</figure>\n\
         <figure><figcaption>{name}: before against after, in the rows that changed</figcaption>\n\
         {}</figure>\n",
        distribution(plots, tones),
        scatter(plots, tones)
    )
}

fn word(tone: &str) -> &str {
    if tone == "hurt" { "HURT" } else { tone }
}

fn distribution(plots: &Plots, [fall, rise]: [&str; 2]) -> String {
    let falls = plots.falls.iter().rev().map(|&count| (count, fall));
    let bars: Vec<_> = falls.chain(plots.rises.map(|count| (count, rise))).collect();
    let tallest = bars.iter().map(|bar| bar.0).max().unwrap_or(1) as f64;
    let (width, floor) = (BAR * bars.len() as f64, HEIGHT + 10.0);
    let middle = width / 2.0;
    let mut svg = format!(
        r#"<svg width="{width}" viewBox="0 0 {width} 375" role="img" aria-label="Distribution of changes">"#
    );
    for (place, &(count, tone)) in bars.iter().enumerate().filter(|(_, bar)| bar.0 > 0) {
        let height = (count as f64 / tallest * (HEIGHT - 35.0)).max(1.0);
        let count = match count {
            ..10_000 => count.to_string(),
            _ => format!("{:.0}k", count as f64 / 1000.0),
        };
        let (x, top) = (place as f64 * BAR, floor - height);
        say!(
            svg,
            r#"<rect class="{tone}" x="{}" y="{top:.1}" width="{}" height="{height:.1}"/><text x="{}" y="{:.1}">{count}</text>"#,
            x + 2.0,
            BAR - 4.0,
            x + BAR / 2.0,
            top - 5.0
        );
    }
    say!(svg, r#"<path class="axis" d="M0 {floor}H{width}M{middle} 0V{floor}"/>"#);
    let mut label =
        |x: f64, y: f64, label: &str| say!(svg, r#"<text x="{x}" y="{y}">{label}</text>"#);
    label(middle, floor + 16.0, "0");
    for (way, tone) in [(-1.0, fall), (1.0, rise)] {
        for (place, edge) in (1..).zip(BIN_EDGES) {
            let x = middle + way * BAR * f64::from(place);
            label(x, floor + 16.0, &format!("{:+}", way * edge * 100.0));
        }
        label(middle + way * middle / 2.0, 14.0, word(tone));
    }
    label(middle, floor + 38.0, "change, %");
    svg + "</svg>"
}

fn scatter(plots: &Plots, [fall, rise]: [&str; 2]) -> String {
    let mut svg = String::from(
        r#"<svg width="410" viewBox="-68 -10 410 375" role="img" aria-label="Before against after">"#,
    );
    let scale = plots.scale();
    for tick in ticks(plots) {
        let (x, y) = (scale(tick) * HEIGHT, (1.0 - scale(tick)) * HEIGHT);
        let label = if tick.abs() < 1e6 { format!("{tick}") } else { format!("{tick:e}") };
        say!(
            svg,
            r#"<path class="grid" d="M{x:.1} 0V{HEIGHT}M0 {y:.1}H{HEIGHT}"/><text x="{x:.1}" y="336">{label}</text><text class="end" x="-6" y="{:.1}">{label}</text>"#,
            y + 4.0
        );
    }
    say!(svg, r#"<path class="axis" d="M0 0V{HEIGHT}H{HEIGHT}M0 {HEIGHT}L{HEIGHT} 0"/>"#);
    for (cells, tone) in [(&plots.fell, fall), (&plots.rose, rise)] {
        let at = |cell: usize| (cell as f64 * HEIGHT / (GRID - 1) as f64).round();
        let dot = |&(x, y): &(usize, usize)| format!("M{} {}h0", at(x), HEIGHT - at(y));
        let dots: String = cells.iter().map(dot).collect();
        say!(svg, r#"<path class="dots {tone}" d="{dots}"/>"#);
    }
    svg + &format!(
        r#"<text x="40" y="20">{}</text><text x="280" y="306">{}</text><text x="160" y="358">before</text><text transform="rotate(-90)" x="-160" y="-54">after</text></svg>"#,
        word(rise),
        word(fall)
    )
}

/// Round values in range, the roundest first, that leave room for their labels.
fn ticks(plots: &Plots) -> Vec<f64> {
    let (scale, (low, high)) = (plots.scale(), plots.range);
    let round = [1.0, 5.0, 2.0, 3.0, 4.0, 7.0].into_iter();
    let round = round.flat_map(|digit| (0..20).map(move |power| digit * 10_f64.powi(power)));
    let mut ticks: Vec<f64> = Vec::new();
    for tick in [0.0].into_iter().chain(round).chain([low.ceil(), high.floor()]) {
        let is_clear = ticks.iter().all(|&t| (scale(t) - scale(tick)).abs() > 0.12);
        if (low..=high).contains(&tick) && is_clear {
            ticks.push(tick);
        }
    }
    ticks
}
