//! Shader-db lines, as Mesa's drivers print them and its scripts read them.

use crate::catalogue::SCHEDULED;
use crate::read::fields::NOUVEAU_STAGES;
use crate::read::marks;
use crate::text::printable;
use crate::{Outcome, Row, Table, Value, stage};
use std::io::{self, Write};

/// Labels that say how a row was compiled. They are left out, because no driver prints them and
/// Mesa's script would add them up.
const NOT_IN_LINES: [&str; 2] = ["compile strategy", "compile attempts"];

pub fn write(table: &Table, to: &mut impl Write) -> io::Result<()> {
    for mark in marks::of(table) {
        writeln!(to, "{}", printable(&mark))?;
    }
    for mut row in table.rows().filter(|row| row.outcome == Outcome::Compiled) {
        row.metrics.retain(|(name, _)| !NOT_IN_LINES.contains(&name.as_str()));
        let message = nouveau(&row).unwrap_or_else(|| {
            let stage = stage::label((&row.stage, &row.variant));
            format!("{stage} shader: {}", fields(&row.metrics))
        });
        writeln!(to, "{}", printable(&format!("{} - {message}", row.shader)))?;
    }
    let (seconds, rows) = (table.cpu_seconds(), table.compiled_count());
    writeln!(to, "Thread 0 took {seconds:.6} seconds and compiled {rows} shaders")
}

/// The message in nouveau's layout, if the row's first metrics are nouveau's.
fn nouveau(row: &Row) -> Option<String> {
    let names = row.metrics.iter().map(|(name, _)| name.as_str());
    let is_nouveau = names.take(3).eq(["local", "shared", "gpr"]) && row.variant.is_empty();
    let number = NOUVEAU_STAGES.iter().position(|&stage| is_nouveau && stage == row.stage)?;
    let fields = row.metrics.iter().map(|(name, value)| format!(", {name}: {}", text(value)));
    Some(format!("type: {number}{}", String::from_iter(fields)))
}

fn fields(metrics: &[(String, Value)]) -> String {
    let mut fields = Vec::new();
    let mut metrics = metrics.iter().peekable();
    while let Some((name, value)) = metrics.next() {
        let value = text(value);
        fields.push(match metrics.next_if(|(next, _)| name == "spills" && next == "fills") {
            Some((_, fills)) => format!("{value}:{} spills:fills", text(fills)),
            None if name == SCHEDULED => format!("scheduled with mode {value}"),
            None => format!("{value} {name}"),
        });
    }
    fields.join(", ")
}

pub fn text(value: &Value) -> String {
    match value {
        Value::Unsigned(value) => value.to_string(),
        Value::Signed(value) => value.to_string(),
        Value::Decimal(value) => format!("{value:.6}"),
        Value::Label(label) => label.clone(),
    }
}
