//! The `mode` of texture instructions.

bitflags::bitflags! {
    /// Which channels are returned, and what the sources after the coordinates are.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TextureMode: u16 {
        /// One bit for each channel that has a result, in order.
        const CHANNELS = 0xf;
        const BIAS = 1 << 4;
        const LOD = 1 << 5;
        const GRADIENTS = 1 << 6;
        const OFFSET = 1 << 7;
        const COMPARE = 1 << 8;
        const GATHER = 1 << 9;
        const SAMPLE_INDEX = 1 << 10;
        const MIN_LOD = 1 << 11;
        /// The coordinates are whole texels.
        const TEXELS = 1 << 12;
        /// The results are integers.
        const INTEGER = 1 << 13;
        /// Asks for the level of detail, or the number of levels, in place of texels or a size.
        const LEVELS = 1 << 14;
        /// The sources were sent through a queue, so they need no run of registers. Float channels
        /// come back as halves, the first two in one result and the last two in another.
        const QUEUED = 1 << 15;
    }
}

impl TextureMode {
    /// The channel of each result.
    pub fn channels(self) -> impl Iterator<Item = u16> {
        (0..4).filter(move |channel| self.bits() >> channel & 1 == 1)
    }

    /// The first channel of each pair that has a result, when channels come back as halves.
    pub fn pairs(self) -> impl Iterator<Item = u16> {
        [0, 2].into_iter().filter(move |first| self.bits() >> first & 3 != 0)
    }
}
