//! Which application each shader of a corpus belongs to.

use std::collections::HashMap;

/// The first folder below the prefix that all names share or, with none, that prefix's last
/// folder. A fossil is an application of its own, named by its path below the fossils' prefix.
pub fn of<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let origins: Vec<(bool, &str)> = names.iter().map(|name| origin(name)).collect();
    let prefix = |of_fossils: bool| {
        let paths = origins.iter().filter(|origin| origin.0 == of_fossils).map(|origin| origin.1);
        paths.reduce(shared_start).and_then(|shared| shared.rfind('/')).map_or(0, |end| end + 1)
    };
    let (fossil_prefix, folder_prefix) = (prefix(true), prefix(false));
    let mut owners = HashMap::new();
    for &(_, path) in origins.iter().filter(|origin| origin.0) {
        let owner = owners.entry(without_extensions(path)).or_insert(Some(path));
        *owner = owner.filter(|&owner| owner == path);
    }
    let application = |&(is_fossil, path): &(bool, &'a str)| {
        if is_fossil {
            let short = without_extensions(path);
            return &(if owners[short].is_some() { short } else { path })[fossil_prefix..];
        }
        let mut folders = path[folder_prefix..].split('/').chain(path.rsplit('/'));
        folders.find(|folder| !folder.is_empty()).unwrap_or(".")
    };
    origins.iter().map(application).collect()
}

/// Whether a shader is from a fossil, and the path of that fossil or else of its folder.
fn origin(name: &str) -> (bool, &str) {
    match name.rsplit_once(':') {
        Some((path, _)) if path.ends_with(".foz") => (true, path),
        _ => (false, name.rfind('/').map_or("", |end| &name[..=end])),
    }
}

fn without_extensions(path: &str) -> &str {
    let file = path.rfind('/').map_or(0, |end| end + 1);
    path[file..].find('.').filter(|&dot| dot > 0).map_or(path, |dot| &path[..file + dot])
}

fn shared_start<'a>(a: &'a str, b: &str) -> &'a str {
    let length = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    &a[..a.floor_char_boundary(length)]
}
