//! The template engine. Whatever a template prints is escaped, unless it is marked `safe`.

use crate::render::markup::escaped;
use crate::text::{clipped, counted};
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Error, Output, State, UndefinedBehavior, Value};
use std::sync::LazyLock;

/// A longer text is printed without its middle.
const MAX_CHARACTERS: usize = 1000;

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!($path))),*] };
}

static ENGINE: LazyLock<Environment> = LazyLock::new(|| {
    let mut engine = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    engine.set_syntax(syntax.expect("the delimiters are the usual ones"));
    engine.set_undefined_behavior(UndefinedBehavior::Strict);
    engine.set_formatter(print);
    engine.add_filter("counted", counted);
    engine.add_filter("backtick_parts", backtick_parts);
    engine.add_filter("lines", |text: &str| text.lines().collect::<Value>());
    engine.add_global("version", env!("CARGO_PKG_VERSION"));
    for (path, source) in files![
        "templates/base.html",
        "templates/by-platform.html",
        "templates/causes.html",
        "templates/common.html",
        "templates/compile-time.html",
        "templates/heat.html",
        "templates/platform.html",
        "templates/plots.html",
        "templates/report.html",
        "templates/shaders.html",
        "templates/totals.html",
        "templates/trend.html",
        "templates/trend-event.html",
        "templates/trend-plot.html",
        "templates/verdict.html",
    ] {
        let name = path.trim_start_matches("templates/");
        engine.add_template(name, source).expect("the templates are valid");
    }
    engine
});

pub fn fill(template: &str, context: Value) -> String {
    let page = ENGINE.get_template(template).and_then(|template| template.render(context));
    page.expect("a template is given all that it uses") + "\n"
}

fn print(out: &mut Output, _: &mut State, value: &Value) -> Result<(), Error> {
    match value.as_str() {
        Some(markup) if value.is_safe() => out.write_str(markup)?,
        _ => out.write_str(&escaped(&clipped(&value.to_string(), MAX_CHARACTERS)))?,
    }
    Ok(())
}

/// Splits a sentence so that every second part is what it quotes in backticks.
fn backtick_parts(sentence: &str) -> Value {
    clipped(sentence, MAX_CHARACTERS).split('`').collect()
}

/// The first `most` items, each as `show` gives it, and the number of the rest.
pub fn first<T>(items: &[T], most: usize, show: impl FnMut(&T) -> Value) -> Value {
    minijinja::context! {
        shown => items.iter().take(most).map(show).collect::<Value>(),
        left_out => items.len().saturating_sub(most),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_escapes_without_being_told_to() {
        let context = minijinja::context! { name => "<b>\"\x1b" };
        let text = ENGINE.render_str("{{ name }} {{ [name] | join }}", context).unwrap();
        assert_eq!(text, r"&lt;b&gt;&quot;\u{1b} &lt;b&gt;&quot;\u{1b}");
    }
}
