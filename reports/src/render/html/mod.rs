//! The `html` format: one file that asks the network for nothing. Only the table of shaders needs
//! its script. Every text of a user's goes through [`text`], or into the page as data.

mod heat;
mod intervals;
mod plots;
mod shaders;
mod verdict;

use super::markup::escaped;
use crate::gate::GateResult;
use crate::summary::Summary;
use crate::text::{clipped, counted};

const MAX_BYTES: usize = 9_000_000;

/// The most that the page shows of each thing. It is halved until the page is small enough.
#[derive(Clone, Copy)]
struct Detail {
    shaders_a_metric: usize,
    groups: usize,
    plotted_metrics: usize,
    platforms: usize,
}

impl Detail {
    const FULL: Self =
        Self { shaders_a_metric: 1 << 15, groups: 300, plotted_metrics: 64, platforms: 256 };

    /// Gives up first what a reader misses least.
    fn halved(mut self) -> Option<Self> {
        let amounts = [
            (&mut self.shaders_a_metric, 16),
            (&mut self.groups, 16),
            (&mut self.plotted_metrics, 4),
            (&mut self.platforms, 1),
        ];
        let (amount, _) = amounts.into_iter().find(|(now, least)| **now > *least)?;
        *amount /= 2;
        Some(self)
    }
}

/// A ruling that is not binding is the default policy's, which nobody asked for.
pub fn render(summaries: &[Summary], ruling: &GateResult, is_binding: bool) -> String {
    let verdict = verdict::render(ruling, is_binding);
    let mut detail = Detail::FULL;
    loop {
        let body = body(summaries, detail);
        match detail.halved() {
            Some(less) if verdict.len() + body.len() > MAX_BYTES => detail = less,
            _ => {
                return format!(
                    include_str!("page.html"),
                    style = include_str!("page.css"),
                    script = include_str!("page.js"),
                    version = env!("CARGO_PKG_VERSION"),
                    verdict = verdict,
                    body = body,
                );
            }
        }
    }
}

fn body(summaries: &[Summary], detail: Detail) -> String {
    let shown = &summaries[..summaries.len().min(detail.platforms)];
    let mut html = String::new();
    if summaries.len() > 1 {
        html += &heat::platforms(shown);
        html += &left_out(summaries.len() - shown.len(), "more platform");
        say!(html, r#"<nav hidden aria-label="Platforms"></nav>"#);
    }
    html.extend(shown.iter().map(|summary| platform(summary, detail)));
    html
}

fn platform(summary: &Summary, detail: Detail) -> String {
    let mut html = String::from("<section class=\"platform\">\n");
    let title = match summary.name.as_str() {
        "" => "Totals",
        name => name,
    };
    let names = || [&summary.before, &summary.after].map(|side| side.name.clone());
    let [before, after] = summary.differences().unwrap_or_else(names);
    let (before, after) = (text(&before), text(&after));
    say!(html, "<h2>{}</h2>", text(title));
    say!(html, r#"<p class="sides">{before} → {after}</p>"#);
    if let Some(partial) = &summary.partial {
        say!(html, "<p><strong>Note: {partial}.</strong></p>");
    }
    say!(html, "<p>{}</p>", summary.overview);
    html += &intervals::render(summary);
    if summary.changed().next().is_some() {
        html += &heat::groups(summary, "application", &summary.applications, detail.groups);
        html += &heat::groups(summary, "stage", &summary.stages, detail.groups);
        html += &shaders::render(summary, detail);
    }
    html += &shaders::absentees(summary, detail.groups);
    let notes = summary.notes.iter().map(|note| prose(note));
    html += &folded(&counted(summary.notes.len(), "note"), &list(notes));
    html + "</section>\n"
}

/// A user's text, safe between tags or in an attribute.
fn text(text: &str) -> String {
    escaped(&clipped(text, 1000))
}

/// A sentence, with what it quotes in backticks as code.
fn prose(sentence: &str) -> String {
    let parts = text(sentence);
    let parts = parts.split('`').zip([false, true].into_iter().cycle());
    let part = |(part, is_quoted): (&str, bool)| match is_quoted {
        true => format!("<code>{part}</code>"),
        false => part.into(),
    };
    parts.map(part).collect()
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    let items = items.into_iter().map(|item| format!("<li>{item}</li>\n"));
    match items.collect::<String>() {
        items if items.is_empty() => items,
        items => format!("<ul>\n{items}</ul>\n"),
    }
}

fn folded(title: &str, inside: &str) -> String {
    match inside {
        "" => String::new(),
        _ => format!("<details><summary>{title}</summary>\n{inside}</details>\n"),
    }
}

fn left_out(count: usize, noun: &str) -> String {
    match count {
        0 => String::new(),
        _ => hint(&format!("Left out for size: {}.", counted(count, noun))),
    }
}

fn hint(html: &str) -> String {
    format!("<p class=\"hint\">{html}</p>\n")
}

/// The class that colours a change.
fn tone(helps: bool) -> &'static str {
    if helps { "helped" } else { "hurt" }
}
