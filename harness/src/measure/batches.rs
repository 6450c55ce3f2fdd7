//! Cuts jobs into the batches that threads take.

use std::collections::HashSet;

use shaderstat_common::system::digest::digest;

use crate::backend::Job;

/// A batch that could be larger is no smaller than this, since each costs the start of a compiler.
const MIN_JOBS: usize = 32;
/// Well inside any system's limit on a command's arguments.
const MAX_PATH_BYTES: usize = 96 << 10;
/// The most jobs that a thread takes at once for workers that queue. They wait only between such runs.
const MAX_RUN: usize = 16;
/// A preview loses the batches that it stops.
const MAX_PREVIEW_JOBS: usize = 8;

pub struct Batch {
    /// Places in the list of jobs.
    pub places: Vec<usize>,
    pub is_slow: bool,
}

/// Keeps the order of `places`. `batch_size` gives the largest batch that a job may be in.
pub fn for_preview(
    jobs: &[Job],
    places: &[usize],
    batch_size: impl Fn(&Job) -> usize,
) -> Vec<Batch> {
    let size = jobs.iter().map(batch_size).fold(MAX_PREVIEW_JOBS, usize::min);
    places.chunks(size).map(|places| Batch { places: places.to_vec(), is_slow: false }).collect()
}

/// Starts with the `slow` jobs, unless they share a process with others.
pub fn cut(
    jobs: &[Job],
    mut slow: Vec<usize>,
    threads: usize,
    queues: bool,
    batch_size: impl Fn(&Job) -> usize,
) -> Vec<Batch> {
    let is_alone = |place: &usize| batch_size(&jobs[*place]) == 1;
    let (mut alone, mut rest): (Vec<_>, Vec<_>) = (0..jobs.len()).partition(is_alone);
    slow.retain(is_alone);
    let taken: HashSet<_> = slow.iter().collect();
    alone.retain(|place| !taken.contains(place));
    // Slow shaders come in clusters, which a scattered order spreads over the batches.
    rest.sort_by_cached_key(|&place| *digest([&*jobs[place].name()]).as_bytes());
    let least = MIN_JOBS.min(rest.len().div_ceil(threads));
    let folder_bytes = std::env::current_dir().map_or(0, |folder| folder.as_os_str().len());
    let mut batches = Vec::new();
    while !rest.is_empty() {
        // Batches shrink towards the end, so that all threads finish together.
        let mut size = least.max(rest.len() / (2 * threads - 1));
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(place) = rest.pop_if(|_| batch.len() < size && bytes < MAX_PATH_BYTES) {
            size = size.min(batch_size(&jobs[place]));
            bytes += folder_bytes + jobs[place].path().as_os_str().len();
            batch.push(place);
        }
        batch.sort_unstable();
        batches.push(batch);
    }
    let mut alone = &alone[..];
    while !alone.is_empty() {
        let size = if queues { (alone.len() / (4 * threads)).clamp(1, MAX_RUN) } else { 1 };
        batches.extend(alone.split_off(..size).map(<[usize]>::to_vec));
    }
    let slow = slow.into_iter().map(|place| Batch { places: vec![place], is_slow: true });
    slow.chain(batches.into_iter().map(|places| Batch { places, is_slow: false })).collect()
}
