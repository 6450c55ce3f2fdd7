//! Modules that pass for SPIR-V, for workers that do not read them.

/// A fragment shader of `size` bytes, at least 80. Its entry point's name has under 20.
pub fn module(entry: &str, size: usize) -> Vec<u8> {
    let mut entry = entry.as_bytes().to_vec();
    entry.resize(20, 0);
    let mut words = vec![0x0723_0203, 0x1_0000, 0, 4, 0];
    words.extend([8 << 16 | 15, 4, 1]); // OpEntryPoint
    words.extend(entry.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)));
    words.extend([5 << 16 | 54, 2, 1, 0, 3]); // OpFunction
    // Instructions of four words, as is usual in real shaders.
    while words.len() + 4 < size / 4 {
        words.extend([4 << 16 | 83, 2, 1, 1]); // OpCopyObject
    }
    words.resize(size / 4 - 1, 1 << 16); // OpNop
    words.push(1 << 16 | 56); // OpFunctionEnd
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
