//! Shader-db lines, as Mesa's drivers print them and its scripts read them.

use crate::read::fields::SCHEDULED;
use crate::text::printable;
use crate::{Outcome, Table, Value, stage};
use std::io::{self, Write};

pub fn write(table: &Table, to: &mut impl Write) -> io::Result<()> {
    for row in table.rows().filter(|row| row.outcome == Outcome::Compiled) {
        let stage = stage::label((&row.stage, &row.variant));
        let line = format!("{} - {stage} shader: {}", row.shader, fields(&row.metrics));
        writeln!(to, "{}", printable(&line))?;
    }
    let (seconds, rows) = (table.cpu_seconds(), table.compiled_count());
    writeln!(
        to,
        "Thread 0 took {seconds:.6} seconds and compiled {rows} shaders"
    )
}

fn fields(metrics: &[(String, Value)]) -> String {
    let mut fields = Vec::new();
    let mut metrics = metrics.iter().peekable();
    while let Some((name, value)) = metrics.next() {
        let value = text(value);
        fields.push(
            match metrics.next_if(|(next, _)| name == "spills" && next == "fills") {
                Some((_, fills)) => format!("{value}:{} spills:fills", text(fills)),
                None if name == SCHEDULED => format!("scheduled with mode {value}"),
                None => format!("{value} {name}"),
            },
        );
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
