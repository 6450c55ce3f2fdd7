//! Names the frames that a driver's worker printed as it crashed.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use shaderstat_common::row::{BACKTRACE, CALLER};
use shaderstat_common::text::FRAME_MARK;

const MOST_FRAMES: usize = 8;

/// Takes the frames out of what a worker printed, and gives them as the end of a reason.
pub fn take(printed: &mut Vec<u8>) -> String {
    let text = String::from_utf8_lossy(printed).into_owned();
    let Some(start) = text.find(FRAME_MARK) else { return String::new() };
    *printed = text[..start].trim_end().into();
    let frames =
        text[start..].lines().filter_map(|line| line.strip_prefix(FRAME_MARK)?.split_once(' '));
    // The C library only raises the signal, and this program only calls the driver.
    let frames =
        frames.filter(|(_, library)| library.contains(".so") && !library.contains("/libc.so"));
    let frames = Vec::from_iter(frames.take(MOST_FRAMES));
    let named = frames
        .chunk_by(|a, b| a.1 == b.1)
        .flat_map(|run| names(run[0].1, run.iter().map(|it| it.0.to_owned()).collect()));
    match Vec::from_iter(named.take(MOST_FRAMES)) {
        named if named.is_empty() => String::new(),
        named => format!("{BACKTRACE}{}", named.join(CALLER)),
    }
}

/// `function (file:line)` for each offset in a library, and for each function that is inlined there.
fn names(library: &str, offsets: Vec<String>) -> Vec<String> {
    /// Thousands of shaders may crash in one place.
    static KNOWN: Mutex<BTreeMap<Vec<String>, Vec<String>>> = Mutex::new(BTreeMap::new());
    let look_up = || {
        let mut addr2line = Command::new("addr2line");
        addr2line.args(["--functions", "--inlines", "--demangle", "--exe", library]).args(&offsets);
        let output =
            addr2line.stdin(Stdio::null()).output().map(|it| it.stdout).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let lines = Vec::from_iter(output.lines());
        let named = lines
            .as_chunks()
            .0
            .iter()
            .filter(|[_, place]| !place.starts_with("??") && !place.ends_with('?'));
        let named = Vec::from_iter(named.map(|[function, place]| frame(function, place)));
        let file = Path::new(library).file_name().unwrap_or_default().display();
        if named.is_empty() {
            offsets.iter().map(|offset| format!("{file}+0x{offset}")).collect()
        } else {
            named
        }
    };
    let key = [&offsets[..], &[library.to_owned()]].concat();
    KNOWN.lock().expect("no thread panicked").entry(key).or_insert_with(look_up).clone()
}

/// Leaves out the parameters, and the folders that differ from one machine to the next.
fn frame(function: &str, place: &str) -> String {
    let function = function.rsplit_once('(').map_or(function, |(name, _)| name);
    let place = place.split(" (discriminator").next().unwrap_or(place);
    let start = place.rfind("/src/").or(place.rfind('/')).map_or(0, |slash| slash + 1);
    format!("{function} ({})", &place[start..])
}
