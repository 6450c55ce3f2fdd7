//! The statistics of one row that moved.

use shaderstat_reports::Value;

use super::{Pair, SIDES};

pub fn heading(label: &str, rows: Pair) -> String {
    match rows.iter().position(Option::is_none) {
        Some(missing) => format!("{label}: only {}", SIDES[1 - missing]),
        None if changes(rows).is_empty() => format!("{label}: no statistic moved"),
        None => format!("{label}:"),
    }
}

/// A line for each metric that is not the same on both sides, hashes aside.
pub fn changes(rows: Pair) -> Vec<String> {
    let [Some(before), Some(after)] = rows else {
        return Vec::new();
    };
    let sides = [&before.metrics, &after.metrics];
    let mut moved: Vec<(&str, String)> = Vec::new();
    for (name, _) in sides.into_iter().flatten() {
        let values =
            sides.map(|metrics| metrics.iter().find(|(known, _)| known == name).map(|it| &it.1));
        let is_hash = name.to_lowercase().split(' ').next_back() == Some("hash");
        if values[0] != values[1] && !is_hash && moved.iter().all(|(known, _)| known != name) {
            moved.push((name, change(values)));
        }
    }
    let width = moved.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    moved.iter().map(|(name, change)| format!("  {name:width$}  {change}")).collect()
}

fn change(values: [Option<&Value>; 2]) -> String {
    let json = values.map(|value| serde_json::json!(value));
    let [before, after] = json.each_ref().map(shown);
    match json.map(|value| value.as_f64()) {
        [Some(old), Some(new)] if old != 0.0 => {
            format!("{before} -> {after} ({:+.2}%)", (new - old) / old.abs() * 100.0)
        }
        _ => format!("{before} -> {after}"),
    }
}

/// A metric's value as text.
pub fn shown(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::Null => "none".to_owned(),
        serde_json::Value::String(label) => label.clone(),
        number => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use shaderstat_common::protocol::ReplyRow;

    fn row(metrics: &str) -> ReplyRow {
        let text = format!(r#"{{"stage":"FS","outcome":"compiled","metrics":{metrics}}}"#);
        serde_json::from_str(&text).unwrap()
    }

    #[test]
    fn only_what_moved_is_listed() {
        let before = row(r#"[["inst",40],["loops",1],["spills",0],["Hash",7],["mode","lifo"]]"#);
        let after = row(r#"[["inst",30],["loops",1],["spills",2],["Hash",8],["nops",1.5]]"#);
        let expected = [
            "  inst    40 -> 30 (-25.00%)",
            "  spills  0 -> 2",
            "  mode    lifo -> none",
            "  nops    none -> 1.5",
        ];
        assert_eq!(changes([Some(&before), Some(&after)]), expected);
        assert_eq!(heading("FS", [Some(&before); 2]), "FS: no statistic moved");
        assert_eq!(heading("FS SIMD32", [Some(&before), None]), "FS SIMD32: only before");
    }
}
