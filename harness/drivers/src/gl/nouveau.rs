//! Takes nouveau's machine code from what it hands to its shader cache, through
//! `EGL_ANDROID_blob_cache`. The cache never answers, so every shader is compiled.
#![expect(unsafe_code, reason = "EGL is a C interface")]

use std::ffi::c_void;
use std::io::Read;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::display::Display;
use crate::capture;

/// A thread of Mesa's, which has the lowest priority, compresses each entry before it comes here.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// The entries since the last shader's, once the cache is watched. Each is its size as four bytes,
/// then its compressed contents.
static ENTRIES: Mutex<Option<Vec<Vec<u8>>>> = Mutex::new(None);
static HAS_GROWN: Condvar = Condvar::new();

type Put = extern "system" fn(*const c_void, isize, *const u8, isize);
type Get = extern "system" fn(*const c_void, isize, *mut c_void, isize) -> isize;

pub fn watch_cache(display: &Display) {
    type SetFunctions = unsafe extern "system" fn(*mut c_void, Put, Get);
    let Some(set) = display.egl.get_proc_address("eglSetBlobCacheFuncsANDROID") else { return };
    *ENTRIES.lock().expect("no thread panicked") = Some(Vec::new());
    // SAFETY: the signatures are the extension's.
    unsafe {
        let set = std::mem::transmute::<extern "system" fn(), SetFunctions>(set);
        set(display.handle.as_ptr(), put, get);
    }
}

extern "system" fn put(_: *const c_void, _: isize, entry: *const u8, size: isize) {
    if let Some(entries) = &mut *ENTRIES.lock().expect("no thread panicked") {
        // SAFETY: Mesa passes a buffer of this size.
        entries.push(unsafe { std::slice::from_raw_parts(entry, size as usize) }.to_vec());
        HAS_GROWN.notify_all();
    }
}

extern "system" fn get(_: *const c_void, _: isize, _: *mut c_void, _: isize) -> isize {
    0
}

/// Prints the code that a message of statistics is about, as nouveau does for Tesla. Gives the message
/// as it is with no cache.
pub fn print_code(message: String) -> String {
    let Some((statistics, _)) = message.split_once(", cached: ") else { return message };
    let number =
        |name: &str| message.split(", ").find_map(|it| it.strip_prefix(name)?.parse().ok());
    let [Some(local), Some(shared), Some(bytes), Some(cached @ 1..)] =
        ["local: ", "shared: ", "bytes: ", "cached: "].map(number)
    else {
        return message;
    };
    let entry = take_entry(cached).unwrap_or_default();
    if let Some(code) = code_in(&entry, [local, shared, bytes]) {
        capture::print(&format!("program binary\n{}\n", as_words(code)));
    }
    format!("{statistics}, cached: 0")
}

/// Waits for the entry of this size, and unpacks it.
fn take_entry(size: u32) -> Option<Vec<u8>> {
    let is_wanted = |entry: &Vec<u8>| entry.starts_with(&size.to_ne_bytes());
    let is_late =
        |all: &mut Option<Vec<_>>| all.as_ref().is_some_and(|it| !it.iter().any(is_wanted));
    let (mut all, _) =
        HAS_GROWN.wait_timeout_while(ENTRIES.lock().ok()?, LONGEST_WAIT, is_late).ok()?;
    let entry = all.as_mut()?.drain(..).rfind(is_wanted)?;
    // Mesa uses zlib only if it was built without Zstandard.
    let (packed, mut unpacked) = (&entry[4..], Vec::new());
    match ruzstd::decoding::StreamingDecoder::new(packed) {
        Ok(mut decoder) => decoder.read_to_end(&mut unpacked).ok()?,
        Err(_) => flate2::read::ZlibDecoder::new(packed).read_to_end(&mut unpacked).ok()?,
    };
    Some(unpacked)
}

/// An entry has the compiler's input first. The code follows the sizes of its local memory, its shared
/// memory and itself, and is followed by other facts.
fn code_in(entry: &[u8], sizes: [u32; 3]) -> Option<&[u8]> {
    let (header, length) = (sizes.map(u32::to_ne_bytes).concat(), sizes[2] as usize);
    let last_place = entry.len().checked_sub(length).filter(|_| length > 0)?;
    let start = entry[..last_place].windows(header.len()).rposition(|it| it == header)?;
    Some(&entry[start + header.len()..][..length])
}

/// Eight bytes a line, which is one instruction from Fermi to Pascal.
fn as_words(code: &[u8]) -> String {
    let word = |bytes: &[u8; 4]| format!("{:08x} ", u32::from_le_bytes(*bytes));
    code.as_chunks()
        .0
        .chunks(2)
        .map(|line| String::from_iter(line.iter().map(word)) + "\n")
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_is_found_by_its_sizes_even_if_the_input_holds_them_too() {
        let entry = [0, 16, 8, 1, 2, 0, 16, 8, 0xa, 0xb, 1].map(u32::to_le_bytes).concat();
        assert_eq!(code_in(&entry, [0, 16, 8]).map(as_words).unwrap(), "0000000a 0000000b \n");
        assert_eq!(code_in(&entry, [0, 16, 800]), None);
    }
}
