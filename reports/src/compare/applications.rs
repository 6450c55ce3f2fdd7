//! Which application each shader belongs to.

use crate::fossil;
use crate::naming::Naming;
use crate::table::{Names, Table};
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

/// The applications of two tables.
pub struct Applications {
    /// The names that reports show, in alphabetical order.
    pub names: Vec<String>,
    /// For each side, the index in `names` of each of its shaders.
    of_shader: [Vec<u32>; 2],
}

/// Ends the origin of a shader in a folder. The path of a fossil never ends in it.
const FOLDER_END: char = '/';

impl Applications {
    pub fn new(tables: [&Table; 2], naming: Naming) -> Self {
        // Shaders are many, but the fossils and folders that they come from are few.
        let (before, after) = rayon::join(|| origins(tables[0]), || origins(tables[1]));
        let all: BTreeSet<&str> = before.0.iter().chain(after.0.iter()).collect();
        let (folders, fossils): (Vec<&str>, Vec<&str>) =
            all.into_iter().partition(|origin| origin.is_empty() || origin.ends_with(FOLDER_END));
        let named = folders
            .iter()
            .zip(folder_names(&folders))
            .chain(fossils.iter().zip(fossil_names(&fossils)));
        let named: HashMap<&str, Cow<str>> =
            named.map(|(origin, name)| (*origin, naming.application(name))).collect();
        let names = Vec::from_iter(BTreeSet::from_iter(named.values().map(Cow::as_ref)));
        let of_shader = [&before, &after].map(|(origins, of_shader)| {
            let place = |origin| names.partition_point(|name| *name < &*named[origin]) as u32;
            let places: Vec<u32> = origins.iter().map(place).collect();
            of_shader.iter().map(|&origin| places[origin as usize]).collect()
        });
        Self { names: names.into_iter().map(str::to_owned).collect(), of_shader }
    }

    #[inline]
    pub fn of(&self, tables: [&Table; 2], side: usize, row: u32) -> usize {
        self.of_shader[side][tables[side].shader_ids[row as usize] as usize] as usize
    }
}

/// The application that a report gives each of these shaders, if they are all that it covers.
pub fn application_names<'a>(shaders: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut table = Table::new();
    let rows: Vec<u32> = shaders.into_iter().map(|name| table.add_row(name, "", "")).collect();
    let tables = [&table, &Table::new()];
    let all = Applications::new(tables, Naming::new(None));
    rows.into_iter().map(|row| all.names[all.of(tables, 0, row)].clone()).collect()
}

/// The fossils and folders of a table, and which of them each shader comes from.
fn origins(table: &Table) -> (Names, Vec<u32>) {
    let mut origins = Names::default();
    let mut last = 0;
    let of_shader = table.shaders.iter().map(|name| {
        let folder = || name.rfind(FOLDER_END).map_or("", |end| &name[..=end]);
        let origin = fossil::split(name).map_or_else(folder, |(path, _)| path);
        if !origins.has_at(last, origin) {
            last = origins.intern(origin);
        }
        last
    });
    let of_shader = of_shader.collect();
    (origins, of_shader)
}

/// The length of the whole folders with which all paths start.
fn shared_prefix(paths: &[&str]) -> usize {
    let first = paths.first().copied().unwrap_or_default();
    let shared = paths.iter().fold(first.len(), |shared, path| {
        first.bytes().zip(path.bytes()).take(shared).take_while(|(a, b)| a == b).count()
    });
    memchr::memrchr(b'/', &first.as_bytes()[..shared]).map_or(0, |end| end + 1)
}

/// The first folder below the shared prefix or, with none, the prefix's last folder.
fn folder_names<'a>(folders: &[&'a str]) -> Vec<&'a str> {
    let prefix = shared_prefix(folders);
    let name = |folder: &&'a str| {
        let below = folder[prefix..].split('/').find(|name| !name.is_empty());
        below.or_else(|| folder.rsplit('/').find(|name| !name.is_empty())).unwrap_or(".")
    };
    folders.iter().map(name).collect()
}

/// The path below the shared prefix, with extensions removed for as long as it stays unique.
fn fossil_names<'a>(fossils: &[&'a str]) -> Vec<&'a str> {
    let stem = |path: &'a str| {
        let file = path.rfind('/').map_or(0, |end| end + 1);
        path[file..].rfind('.').filter(|&dot| dot > 0).map_or(path, |dot| &path[..file + dot])
    };
    let mut names = fossils.to_vec();
    // Real names have three extensions; the bound keeps a name made of dots from being slow.
    for _ in 0..16 {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for name in &names {
            *uses.entry(stem(name)).or_default() += 1;
        }
        let shorten = |&name: &&'a str| {
            if uses[stem(name)] == 1 { stem(name) } else { name }
        };
        let shorter: Vec<&str> = names.iter().map(shorten).collect();
        if shorter == std::mem::replace(&mut names, shorter.clone()) {
            break;
        }
    }
    let prefix = shared_prefix(&names);
    names.iter().map(|name| &name[prefix..]).collect()
}
