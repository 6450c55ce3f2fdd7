//! The ways in which targets differ that are neither a number nor a function.

/// How code gets its uniforms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UniformRule {
    /// An instruction loads each uniform from a stream, which has an entry for each load.
    Streamed,
    /// Every uniform is in the table, and is read as an operand.
    Direct,
    /// This many words are in the table, in slots of two. The rest are loaded from memory.
    Pushed(usize),
}

/// The programs that a vertex shader becomes, by the names that the driver gives them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VertexParts {
    Whole,
    /// A position shader and a varying shader.
    Halves([&'static str; 2]),
    /// The whole shader, and a copy that only sorts primitives into tiles.
    WholeAndBinning(&'static str),
}

/// What turns a position into the window's coordinates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewport {
    FixedFunction,
    /// The vertex shader, in floats.
    Float,
    /// The vertex shader, with x and y in fixed point. It writes the position as well.
    FixedPoint,
}

/// How a stage's inputs and outputs come and go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StageIo {
    /// One instruction for each word.
    Registers,
    /// Word by word, through vertex memory and a stream of varyings that the shader interpolates.
    Words,
    /// In one message for each location.
    Messages,
}

/// What float arithmetic does to its sources and its result at no cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modifiers {
    AbsoluteSources,
    SignsAndClamps,
}

/// What orders a block before registers are allocated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheduler {
    /// The source order, with instructions moved up to hide latency.
    Latency,
    /// The critical path, until three quarters of the registers are in use.
    CriticalPath,
}
