//! The container of a `.foz` file: a header, then entries that each have a tag, a hash and a payload.

use std::{
    collections::HashSet,
    io::{self, BufReader, Read, Seek, SeekFrom},
};

use flate2::read::ZlibDecoder;
use shaderstat_common::pipeline::{Key, tag};

use crate::{
    Problem, files,
    formats::{Listed, Listing, Source},
};

const MAGIC: &[u8; 15] = b"\x81FOSSILIZEDB\0\0\0";
const ENTRY_HEADER_BYTES: usize = 56;
/// The largest payloads, stored or unpacked.
const MAX_MODULE_BYTES: u64 = 128 << 20;
const MAX_OTHER_BYTES: u64 = 8 << 20;

/// Where a payload is, and what its header says of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct EntryHeader {
    pub tag: u64,
    pub hash: u64,
    offset: u64,
    stored_size: u32,
    pub size: u32,
    checksum: u32,
    compressed: bool,
    /// Whether the stored size runs into the next entry.
    overruns: bool,
}

#[derive(Default)]
pub(super) struct Index {
    /// The objects, in the order of the file. Of several with one tag and hash, only the first.
    pub entries: Vec<EntryHeader>,
    /// How many entries only name an object.
    markers: usize,
    is_cut_off: bool,
    /// Bytes that belong to no entry.
    stray_bytes: u64,
}

impl Index {
    /// What the user should know of the archive, before any of its pipelines is read.
    pub fn remarks(&self) -> Listing {
        let mut listing = Listing::default();
        let applications = self.entries.iter().filter(|entry| entry.tag == tag::APPLICATION);
        if let count @ 2.. = applications.count() {
            listing.notes.push(format!(
                "it names {count} applications; as in a replay, the one with the lowest hash counts"
            ));
        }
        if self.markers > 0 {
            let count = self.markers;
            listing.notes.push(format!("{count} entries only name an object, and are left out"));
        }
        if self.is_cut_off {
            listing.notes.push("the last entry is cut off, and is left out".to_owned());
            // A list of hashes has no pipelines to lose.
            let is_list = self.markers > 0 && self.entries.is_empty();
            listing.loss = (!is_list).then(|| "the archive is cut off".to_owned());
        }
        if self.stray_bytes > 0 {
            // A row of its own, because nobody can tell what was there.
            let bytes = self.stray_bytes;
            let loss =
                format!("{bytes} damaged bytes belong to no entry; pipelines may be missing");
            let source = Source::Refused(Problem::failed(&loss));
            listing.loss = Some(loss);
            listing.shaders.push(Listed { suffix: None, stage: None, source });
        }
        listing
    }
}

/// Reads the headers and skips the payloads. After damage it goes on from the next header.
pub(super) fn index(input: impl Read + Seek) -> Result<Index, Problem> {
    let mut scanner = Scanner::new(input)?;
    let mut index = Index::default();
    // A program that ends before it records anything leaves an empty file.
    if scanner.length == 0 {
        return Ok(index);
    }
    scanner.check_magic()?;
    let mut seen = HashSet::new();
    let mut expected = scanner.position;
    let mut next = scanner.search(expected)?;
    while let Some(mut entry) = next {
        index.stray_bytes += (entry.offset - ENTRY_HEADER_BYTES as u64).saturating_sub(expected);
        expected = entry.offset + u64::from(entry.stored_size);
        next = scanner.header_at(expected)?;
        if next.is_none() && expected != scanner.length {
            next = scanner.search(entry.offset)?;
            entry.overruns =
                next.is_some_and(|next| next.offset - (ENTRY_HEADER_BYTES as u64) < expected);
        }
        let is_whole = next.is_some() || expected <= scanner.length;
        if is_whole && entry.is_marker() {
            index.markers += 1;
        } else if is_whole && entry.is_object() && seen.insert(entry.key()) {
            index.entries.push(entry);
        }
    }
    match scanner.length.checked_sub(expected) {
        Some(rest) if rest >= ENTRY_HEADER_BYTES as u64 => index.stray_bytes += rest,
        rest => index.is_cut_off = rest != Some(0),
    }
    Ok(index)
}

struct Scanner<R> {
    input: BufReader<R>,
    position: u64,
    length: u64,
}

impl<R: Read + Seek> Scanner<R> {
    fn new(mut input: R) -> io::Result<Self> {
        let length = input.seek(SeekFrom::End(0))?;
        input.rewind()?;
        Ok(Self { input: BufReader::new(input), position: 0, length })
    }

    /// False if the file ends too soon.
    fn read_at(&mut self, position: u64, bytes: &mut [u8]) -> io::Result<bool> {
        let end = position + bytes.len() as u64;
        if end > self.length {
            return Ok(false);
        }
        self.input.seek_relative(position as i64 - self.position as i64)?;
        self.input.read_exact(bytes)?;
        self.position = end;
        Ok(true)
    }

    fn check_magic(&mut self) -> Result<(), Problem> {
        let mut header = [0; 16];
        if !self.read_at(0, &mut header)? || !header.starts_with(MAGIC) {
            let mut start = [0; 23];
            let is_pointer = self.read_at(0, &mut start)? && files::is_lfs_pointer(&start);
            let instead =
                if is_pointer { format!(", but {}", files::LFS_POINTER) } else { "".into() };
            return Err(Problem::failed(format!("not a Fossilize archive{instead}")));
        }
        match header[15] {
            5 | 6 => Ok(()),
            version => Err(Problem::unsupported(format!(
                "Fossilize archive of version {version}; 5 and 6 are known"
            ))),
        }
    }

    fn header_at(&mut self, position: u64) -> io::Result<Option<EntryHeader>> {
        let mut header = [0; ENTRY_HEADER_BYTES];
        Ok(if self.read_at(position, &mut header)? {
            EntryHeader::parse(&header, position)
        } else {
            None
        })
    }

    /// The first header at or after a position.
    fn search(&mut self, mut position: u64) -> io::Result<Option<EntryHeader>> {
        let mut block = [0; 4096];
        while position + ENTRY_HEADER_BYTES as u64 <= self.length {
            let block = &mut block[..(self.length - position).min(4096) as usize];
            self.read_at(position, block)?;
            let mut headers = block.array_windows().zip(position..);
            if let Some(entry) =
                headers.find_map(|(header, position)| EntryHeader::parse(header, position))
            {
                return Ok(Some(entry));
            }
            position += (block.len() - ENTRY_HEADER_BYTES + 1) as u64;
        }
        Ok(None)
    }
}

impl EntryHeader {
    fn parse(header: &[u8; ENTRY_HEADER_BYTES], position: u64) -> Option<Self> {
        let (digits, numbers) = header.split_at(40);
        let number = |index: usize| u32::from_le_bytes(numbers.as_chunks().0[index]);
        if !matches!(number(1), 1 | 2) || !digits.iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        let hexadecimal = |digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        Some(Self {
            tag: hexadecimal(&digits[8..24])?,
            hash: hexadecimal(&digits[24..])?,
            offset: position + ENTRY_HEADER_BYTES as u64,
            stored_size: number(0),
            compressed: number(1) == 2,
            checksum: number(2),
            size: number(3),
            overruns: false,
        })
    }

    pub fn key(&self) -> Key {
        (self.tag, self.hash)
    }

    /// Where its payload ends.
    pub fn end(&self) -> u64 {
        self.offset + u64::from(self.stored_size)
    }

    fn is_object(&self) -> bool {
        self.tag <= tag::COMPUTE_PIPELINE || self.tag == tag::RAY_TRACING_PIPELINE
    }

    /// Whitelists and other lists of objects have no payloads, and logs of use have only a time.
    fn is_marker(&self) -> bool {
        !self.overruns && matches!((self.size, self.stored_size), (0 | 8, ..32))
    }

    /// The payload, checked and unpacked. No more is unpacked than the header declares.
    pub fn read(&self, mut input: impl Read + Seek) -> Result<Vec<u8>, Problem> {
        if self.overruns {
            return Err(Problem::failed("its stored size runs into the next entry"));
        }
        let limit = if self.tag == tag::MODULE { MAX_MODULE_BYTES } else { MAX_OTHER_BYTES };
        files::check_size(self.size.max(self.stored_size).into(), limit)?;
        let mut stored = vec![0; self.stored_size as usize];
        input.seek(SeekFrom::Start(self.offset))?;
        input.read_exact(&mut stored)?;
        if self.checksum != 0 && self.checksum != crc32fast::hash(&stored) {
            return Err(Problem::failed("its checksum is wrong"));
        }
        let payload = if self.compressed {
            let mut payload = Vec::new();
            let unpacked = ZlibDecoder::new(&stored[..])
                .take(u64::from(self.size) + 1)
                .read_to_end(&mut payload);
            unpacked.map_err(|cause| Problem::failed(format!("it does not unpack: {cause}")))?;
            payload
        } else {
            stored
        };
        if payload.len() != self.size as usize {
            return Err(Problem::failed(format!(
                "it does not have its declared size of {} bytes",
                self.size
            )));
        }
        Ok(payload)
    }
}
