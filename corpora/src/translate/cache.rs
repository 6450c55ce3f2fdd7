//! Keeps what translators make, so that each source is translated once.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use shaderstat_common::system::{create_ignored_folder, store::Store};

use tempfile::TempDir;

use crate::{ContentHash, Options, Problem};

#[derive(Debug)]
pub(super) struct Cache {
    /// The folder of all translations, if they are kept.
    folder: Option<PathBuf>,
    /// Stands for `folder` in a cache that lasts for one run. It is made when first needed.
    temporary: Option<OnceLock<Option<TempDir>>>,
    /// The name of this cache's own folder in it.
    name: &'static str,
    /// Opened when the first shader needs it.
    store: OnceLock<Store>,
    /// A note for the user, once a write has failed.
    pub fault: OnceLock<String>,
    /// A lock for each key under way, so that identical jobs wait for the first.
    running: Mutex<HashMap<ContentHash, Arc<Mutex<()>>>>,
}

impl Cache {
    pub fn new(options: &Options, name: &'static str) -> Self {
        let folder = options.cache_folder.as_ref().filter(|_| options.cache_translations);
        Self {
            folder: folder.map(|folder| folder.join("translations-v1")),
            temporary: None,
            name,
            store: OnceLock::new(),
            fault: OnceLock::new(),
            running: Mutex::default(),
        }
    }

    pub fn temporary() -> Self {
        let unkept = Self::new(&Options::default(), "shaders");
        Self { folder: None, temporary: Some(OnceLock::new()), ..unkept }
    }

    /// A crash or a time-out may be the machine's fault, so it is not kept.
    pub fn get_or_make(
        &self,
        key: ContentHash,
        make: impl FnOnce() -> Result<Vec<u8>, Problem>,
    ) -> Result<Vec<u8>, Problem> {
        let running = || self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let lock = running().entry(key).or_default().clone();
        let _turn = lock.lock();
        let value = self.stored(key, make);
        running().remove(&key);
        value.map_err(Problem::transient)
    }

    fn stored(
        &self,
        key: ContentHash,
        make: impl FnOnce() -> Result<Vec<u8>, Problem>,
    ) -> Result<Vec<u8>, Problem> {
        let temporary = self.temporary.iter().flat_map(|it| it.get_or_init(|| TempDir::new().ok()));
        let Some(folder) = temporary.map(TempDir::path).next().or(self.folder.as_deref()) else {
            return make();
        };
        let store = self.store.get_or_init(|| {
            // If this fails then so does the first write, which reports it.
            _ = create_ignored_folder(folder);
            Store::open(folder.join(self.name))
        });
        if let Some(value) = store.get(key.0).next() {
            return Ok(value);
        }
        let value = make()?;
        if let Err(cause) = store.put(key.0, &value) {
            self.fault.get_or_init(|| {
                format!("translations cannot be kept in {}: {cause}", folder.display())
            });
        }
        Ok(value)
    }
}
