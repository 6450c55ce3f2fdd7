//! The fields of a driver's line of statistics.

/// One field of a driver's line.
pub struct Metric {
    pub name: &'static str,
    pub count: Count,
    /// If set, the count is divided by this, and printed as a decimal.
    pub divisor: Option<u32>,
}

/// Something that the `statistics` module counts in final code.
#[derive(Clone, Copy)]
pub enum Count {
    /// Every operation and branch, whether or not it shares an instruction word.
    Operations,
    /// Instruction words.
    Words,
    /// The size of code that has one scheduling word for every three instructions.
    GroupedBytes,
    Threads,
    Loops,
    /// Entries of the uniform table.
    Uniforms,
    Spills,
    Fills,
    TextureRequests,
    /// Requests to memory, and the messages that read and write a vertex.
    MemoryRequests,
    InterpolatedWords,
    /// Messages other than spills and fills.
    Sends,
    SharedBytes,
    ScratchBytes,
    SpecialFunctionStalls,
    Clauses,
    Quadwords,
    ArithmeticTuples,
    RegistersUsed,
    /// The most registers that hold a value at once.
    MostLive,
    /// Absent when `cycle-estimate` is off.
    EstimatedCycles,
    /// The largest of these, each the cycles of one unit. Absent when `cycle-estimate` is off.
    BusiestUnit(&'static [Metric]),
}

impl Metric {
    pub const fn whole(name: &'static str, count: Count) -> Self {
        Metric { name, count, divisor: None }
    }

    pub const fn per(self, divisor: u32) -> Self {
        Metric { divisor: Some(divisor), ..self }
    }
}
