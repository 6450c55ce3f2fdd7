//! Cuts jobs into the batches that threads take.

use shaderstat_common::system::digest::digest;

use crate::backend::Job;

/// A batch that could be larger is no smaller than this, since each costs the start of a compiler.
const MIN_JOBS: usize = 32;
/// Well inside any system's limit on a command's arguments.
const MAX_PATH_BYTES: usize = 96 << 10;

/// Lists of places in `jobs`. `batch_size` gives the largest batch that a job may be in.
pub fn cut(
    jobs: &[Job],
    threads: usize,
    batch_size: impl Fn(&Job) -> usize,
) -> impl Iterator<Item = Vec<usize>> {
    let (alone, mut rest): (Vec<_>, Vec<_>) =
        (0..jobs.len()).partition(|&place| batch_size(&jobs[place]) == 1);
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
    batches.into_iter().chain(alone.into_iter().map(|place| vec![place]))
}
