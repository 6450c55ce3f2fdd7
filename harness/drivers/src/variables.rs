//! Learns which variables a driver reads, by standing in for the C library's `getenv`.
//!
//! The dynamic linker looks in the program before its libraries, so a driver's calls come here.
#![expect(unsafe_code, reason = "getenv is a C interface")]

use std::collections::BTreeSet;
use std::ffi::{CStr, c_char};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether this process is a driver's worker. Any other only needs its answer.
static IS_WATCHING: AtomicBool = AtomicBool::new(false);
/// The names that were asked for and found.
static READ: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

unsafe extern "C" {
    static environ: *const *const c_char;
}

/// # Safety
///
/// `name` must be a C string, and no other thread may be changing the environment.
#[unsafe(no_mangle)]
unsafe extern "C" fn getenv(name: *const c_char) -> *const c_char {
    // SAFETY: `environ` is null, or an array of C strings that ends in null.
    unsafe {
        let (name, mut entry) = (CStr::from_ptr(name).to_bytes(), environ);
        while !entry.is_null() && !(*entry).is_null() {
            let text = CStr::from_ptr(*entry).to_bytes();
            if text.strip_prefix(name).is_some_and(|rest| rest.starts_with(b"=")) {
                if IS_WATCHING.load(Relaxed)
                    && let Ok(mut read) = READ.lock()
                {
                    read.insert(String::from_utf8_lossy(name).into_owned());
                }
                return (*entry).add(name.len() + 1);
            }
            entry = entry.add(1);
        }
    }
    std::ptr::null()
}

/// This program has no privileges, so the two do the same.
///
/// # Safety
///
/// The conditions are those of [`getenv`].
#[unsafe(no_mangle)]
unsafe extern "C" fn secure_getenv(name: *const c_char) -> *const c_char {
    unsafe { getenv(name) }
}

pub fn watch() {
    IS_WATCHING.store(true, Relaxed);
}

/// Gives the names that were read so far, and starts a new list.
pub fn take() -> Vec<String> {
    std::mem::take(&mut *READ.lock().expect("no thread panicked")).into_iter().collect()
}

/// The names that were read since [`take`]. A driver reads many only once, for its first job, and
/// they hold for the later ones too.
pub fn read() -> Vec<String> {
    READ.lock().expect("no thread panicked").iter().cloned().collect()
}
