//! Turns a stream, gzipped or not, into blocks of whole lines of plain text.

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use memchr::{memchr, memrchr};
use std::borrow::Cow;
use std::io::{self, Read};

/// Small enough to be parsed while it is still in the processor's cache.
const BLOCK_BYTES: usize = 256 << 10;
const MAX_LINE_MIB: usize = 4;

/// A stream that is read in blocks of whole lines.
pub struct Blocks<'a> {
    source: Box<dyn Read + Send + 'a>,
    /// The start of a line that the last block could not finish.
    carried: Vec<u8>,
}

impl<'a> Blocks<'a> {
    pub fn new(mut source: impl Read + Send + 'a) -> io::Result<Self> {
        let mut magic = Vec::new();
        source.by_ref().take(2).read_to_end(&mut magic)?;
        let gzipped = magic == [0x1f, 0x8b];
        let source = io::Cursor::new(magic).chain(source);
        let bytes: Box<dyn Read + Send> = match gzipped {
            true => Box::new(MultiGzDecoder::new(source)),
            false => Box::new(source),
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Ok(Self { source: Box::new(text), carried: Vec::new() })
    }

    /// Up to `count` blocks; none at the end of the stream.
    pub fn batch(&mut self, count: usize) -> io::Result<Vec<Vec<u8>>> {
        std::iter::from_fn(|| self.next_block().transpose()).take(count).collect()
    }

    fn next_block(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut block = std::mem::take(&mut self.carried);
        while block.len() <= MAX_LINE_MIB << 20 {
            block.reserve(BLOCK_BYTES);
            if self.source.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut block)? < BLOCK_BYTES
            {
                return Ok(Some(block).filter(|block| !block.is_empty()));
            }
            // A carriage return in the last byte may be the first half of a line's end.
            let end = memrchr(b'\n', &block).or_else(|| memrchr(b'\r', &block[..block.len() - 1]));
            if let Some(end) = end {
                self.carried = block.split_off(end + 1);
                return Ok(Some(block));
            }
        }
        Err(io::Error::other(format!("it has a line of over {MAX_LINE_MIB} MiB")))
    }
}

/// The text of a block, with plain line ends and no terminal colours.
pub fn plain_text(block: &[u8]) -> Cow<'_, str> {
    let (mut text, _) = encoding_rs::UTF_8.decode_without_bom_handling(block);
    if memchr(0x1b, block).is_some() {
        text = anstream::adapter::strip_str(&text).collect();
    }
    if memchr(b'\r', block).is_some() {
        // A return before a line feed is dropped, and one alone becomes a line feed.
        let mut plain = String::with_capacity(text.len());
        for (index, piece) in text.split('\r').enumerate() {
            if index > 0 && !piece.is_empty() && !piece.starts_with('\n') {
                plain.push('\n');
            }
            plain.push_str(piece);
        }
        if text.ends_with('\r') {
            plain.push('\n');
        }
        text = plain.into();
    }
    text
}

/// The lines of a block's text.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let unfinished = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).chain(unfinished).map(move |end| {
        let line = &text[start..end];
        start = end + 1;
        line
    })
}
