//! Makes shader sources from a package's files, by the Jinja templates of a manifest.
//!
//! Templates see the kept files and the manifest's data, and nothing else of the machine.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Write,
    path::Path,
    sync::Arc,
};

use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value, value::Serde};
use regex_lite::Regex;

use super::{
    Fault, Manifest,
    manifest::FileRule,
    unpack::{Files, stays_inside},
};
use crate::preprocess;

const MAX_FILES: usize = 100_000;
/// Instructions of one template.
const FUEL: u64 = 10_000_000;

type Names = BTreeMap<String, Value>;

pub(super) fn write(manifest: &Manifest, files: Files, folder: &Path) -> Result<(), Fault> {
    let mut names: Names = manifest
        .contents
        .data
        .iter()
        .map(|(name, value)| (name.clone(), Value::from(Serde(value))))
        .collect();
    names.insert("variants".to_owned(), Value::from(Serde(&manifest.variants)));
    let mut writer = Writer { environment: environment(Arc::new(files)), folder, written: 0 };
    for (rule, number) in manifest.contents.files.iter().zip(1..) {
        let written = writer.written;
        writer
            .expand(rule, &rule.axes, &mut names.clone())
            .map_err(|fault| format!("[[files]] number {number}: {fault}"))?;
        if writer.written == written {
            return Err(format!("[[files]] number {number} makes no file").into());
        }
    }
    Ok(())
}

struct Writer<'a> {
    environment: Environment<'static>,
    folder: &'a Path,
    written: usize,
}

impl Writer<'_> {
    fn expand(&mut self, rule: &FileRule, axes: &[String], names: &mut Names) -> Result<(), Fault> {
        let Some((axis, later_axes)) = axes.split_first() else {
            return self.write(rule, Value::from(names.clone()));
        };
        let (name, expression) =
            axis.split_once(" in ").ok_or_else(|| format!("`{axis}` is not NAME in EXPRESSION"))?;
        let values = self
            .environment
            .compile_expression_owned(expression.to_owned())?
            .eval(Value::from(names.clone()))?;
        for value in values.try_iter()? {
            names.insert(name.trim().to_owned(), value);
            self.expand(rule, later_axes, names)?;
        }
        Ok(())
    }

    fn write(&mut self, rule: &FileRule, names: Value) -> Result<(), Fault> {
        self.written += 1;
        if self.written > MAX_FILES {
            return Err(format!("more than the limit of {MAX_FILES} files").into());
        }
        let name = self.environment.render_str(&rule.name, names.clone())?;
        if !stays_inside(Path::new(&name)) {
            return Err(format!("the name {name} climbs out of the corpus's folder").into());
        }
        let write = || -> Result<(), Fault> {
            let path = self.folder.join(&name);
            fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
            Ok(File::create_new(path)?
                .write_all(self.environment.render_str(&rule.text, names)?.as_bytes())?)
        };
        Ok(write().map_err(|fault| format!("{name}: {fault}"))?)
    }
}

fn environment(files: Arc<Files>) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_fuel(Some(FUEL));
    let kept = files.clone();
    environment.add_function("file", move |path: &str| text_of(&kept, path).map_err(fault));
    let kept = files.clone();
    environment.add_function("paths", move |pattern: &str| {
        let regex = regex(&format!("^(?:{pattern})$"))?;
        Ok::<Vec<Value>, Error>(kept.keys().flat_map(|path| matches(&regex, path)).collect())
    });
    environment.add_filter("find", |text: &str, pattern: &str| {
        Ok::<_, Error>(matches(&regex(pattern)?, text))
    });
    environment.add_filter("sub", |text: &str, pattern: &str, replacement: &str| {
        Ok::<_, Error>(regex(pattern)?.replace_all(text, replacement).into_owned())
    });
    environment.add_filter("preprocess", move |text: &str, folder: &str, defined: Vec<String>| {
        let defined: Vec<&str> = defined.iter().map(String::as_str).collect();
        preprocess::expand(text, &defined, &|name| {
            text_of(&files, &format!("{folder}/{name}.wgsl"))
        })
        .map_err(fault)
    });
    environment
}

fn text_of(files: &Files, path: &str) -> Result<String, String> {
    files.get(path).cloned().ok_or_else(|| format!("no package keeps {path}"))
}

/// For each match, a list of its whole text and its groups.
fn matches(regex: &Regex, text: &str) -> Vec<Value> {
    let groups = |found: regex_lite::Captures| {
        found.iter().map(|group| Value::from(group.map_or("", |group| group.as_str()))).collect()
    };
    regex.captures_iter(text).map(groups).collect()
}

fn regex(pattern: &str) -> Result<Regex, Error> {
    Regex::new(pattern).map_err(|cause| fault(format!("the pattern {pattern}: {cause}")))
}

fn fault(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}
