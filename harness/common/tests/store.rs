//! The store of bytes by key.
#![cfg(feature = "system")]

use std::fs;

use shaderstat_common::system::digest::digest;
use shaderstat_common::system::store::Store;

#[test]
fn a_record_that_is_cut_damaged_or_under_another_key_is_none() {
    let (key, folder) = (digest(["one"]), tempfile::tempdir().unwrap());
    let open = || Store::open(folder.path().to_owned());
    open().put(key, b"reply").unwrap();
    assert_eq!(open().get(key).collect::<Vec<_>>(), [b"reply"]);
    assert!(open().get(digest(["two"])).next().is_none());
    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    let bytes = fs::read(&file).unwrap();
    for index in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0x80;
        for contents in [&bytes[..index], &damaged] {
            fs::write(&file, contents).unwrap();
            assert!(open().get(key).next().is_none());
        }
    }
}

#[test]
fn a_process_reads_its_own_records_and_those_of_earlier_ones() {
    let (key, folder) = (digest(["one"]), tempfile::tempdir().unwrap());
    Store::open(folder.path().to_owned()).put(key, b"old").unwrap();
    let store = Store::open(folder.path().to_owned());
    store.put(digest(["two"]), b"other").unwrap();
    store.put(key, b"new").unwrap();
    assert_eq!(store.get(key).collect::<Vec<_>>(), [b"old", b"new"]);
}
