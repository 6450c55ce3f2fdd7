//! Finds the fetched corpus that an argument names, and builds it again if another release made it.

use std::path::{Component, Path, PathBuf};

use super::{
    Manifest,
    store::{PUBLIC, Store, is_from_other_release},
};
use crate::{Error, Options};

/// The folder of the corpus, with notes on what was built again and on what is lacking.
pub(crate) fn resolve(argument: &Path, options: &Options) -> Result<(PathBuf, Vec<String>), Error> {
    let missing = || Error::Missing(argument.to_owned());
    let [Component::Normal(name)] = argument.components().collect::<Vec<_>>()[..] else {
        return Err(missing());
    };
    let name = name.to_str().ok_or_else(missing)?;
    let store = Store::new(options).map_err(|_| missing())?;
    let mut public = Manifest::public();
    public.retain(|manifest| name == PUBLIC || name == manifest.name());
    let folder = match &public[..] {
        [manifest] => store.folder(manifest),
        _ => store.corpora().join(name),
    };
    if !folder.is_dir() {
        return Err(if public.is_empty() { missing() } else { Error::NotFetched(name.to_owned()) });
    }
    let mut notes = Vec::new();
    if public.is_empty() && is_from_other_release(&folder) {
        let manifest = Manifest::read_copy(name, &folder);
        let manifest = manifest.map_err(|_| Error::OutOfDate(format!("{name}.toml")))?;
        notes.push(build_again(&manifest, &store, options)?);
    }
    for manifest in public.iter().filter(|it| is_from_other_release(&store.folder(it))) {
        notes.push(build_again(manifest, &store, options)?);
    }
    public.retain(|manifest| store.shaders(manifest).is_none());
    if !public.is_empty() {
        let lacking = Vec::from_iter(public.iter().map(Manifest::name)).join(" ");
        notes.push(format!(
            "part of `{name}` is missing or out of date; run `shaderstat corpus fetch {lacking}`"
        ));
    }
    Ok((folder, notes))
}

/// Gives a note for the user. Only `corpus fetch` downloads, so the packages must be in the cache.
fn build_again(manifest: &Manifest, store: &Store, options: &Options) -> Result<String, Error> {
    let name = manifest.name();
    if !manifest.contents.packages.iter().all(|package| store.has_archive(package)) {
        let extension = if manifest.is_public { "" } else { ".toml" };
        return Err(Error::OutOfDate(format!("{name}{extension}")));
    }
    // The settings of one run must not reach a corpus that is kept.
    manifest.fetch(&options.only_tools(), |_| ())?;
    Ok(format!("the corpus `{name}` came from another release, and was built again"))
}
