//! The tables of the change in compile time.

use crate::render::html::engine::first;
use crate::timing::{CompileTime, Estimate, Measure, NamedEstimate, Unit};
use minijinja::{Value, context};

pub fn context(time: &CompileTime, most_applications: usize) -> Value {
    let measure = |Measure { unit, total, applications, moved_most }: &Measure| {
        let part = |part: &NamedEstimate| row(*unit, &part.name, &part.estimate, part.result());
        context! {
            name => unit.name(),
            total => row(*unit, "total", total, total.result()),
            applications => first(applications, most_applications, part),
            moved_most => moved_most.iter().map(part).collect::<Value>(),
        }
    };
    context! { method => time.method(), measures => time.measures().map(measure).collect::<Value>() }
}

fn row(unit: Unit, name: &str, estimate: &Estimate, result: &str) -> Value {
    context! {
        name,
        before => unit.amount(estimate.before),
        after => unit.amount(estimate.after),
        change => unit.change(estimate),
        interval => unit.interval(estimate),
        result,
    }
}
