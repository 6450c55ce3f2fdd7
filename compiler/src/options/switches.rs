//! The passes and features that can be switched off.

macro_rules! switches {
    ($($switch:ident $name:literal $about:literal,)*) => {
        /// A pass or feature that is on unless it is set to `off`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Switch { $($switch,)* }

        impl Switch {
            pub const ALL: &[Switch] = &[$(Switch::$switch,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Switch::$switch => $name,)* }
            }

            pub const fn about(self) -> &'static str {
                match self { $(Switch::$switch => $about,)* }
            }
        }
    };
}

switches! {
    LinkStages "link-stages" "link a vertex shader with its fragment shader",
    ViewportTransform "viewport-transform" "end a vertex shader with it (v3d, bifrost)",
    Promote "promote" "keep local variables in registers",
    Fold "fold" "compute constant expressions",
    Algebra "algebra" "apply exact identities",
    CopyPropagation "copy-propagation" "read through moves",
    Cse "cse" "reuse common subexpressions",
    DeadCode "dead-code" "remove what nothing needs",
    SimplifyFlow "simplify-flow" "take constant branches, dissolve needless constructs",
    IfConvert "if-convert" "turn short branches into selects",
    ConstantTables "constant-tables" "ship constant arrays with the code",
    Unroll "unroll" "unroll loops with a known trip count",
    Fuse "fuse" "form multiply-adds",
    Modifiers "modifiers" "fold negations, absolute values and clamps into arithmetic",
    SortLoads "sort-loads" "gather and sort loads of constant buffers",
    Vectorise "vectorise" "combine accesses to neighbouring words",
    Schedule "schedule" "reorder for latency and pressure",
    Pipelining "pipelining" "send requests ahead of their turn",
    SinkUniforms "sink-uniforms" "load each uniform just before its first use",
    ScratchCleanup "scratch-cleanup" "the next three, after allocation",
    SpillToFill "spill-to-fill" "replace a fill whose spilled register is intact",
    FillToFill "fill-to-fill" "replace a fill that an earlier fill still holds",
    DeadSpills "dead-spills" "remove a spill that a later one covers",
    Accumulators "accumulators" "give short-lived values the accumulators (v3d)",
    MergeInstructions "merge-instructions" "pack operations into words (v3d, bifrost)",
    CycleEstimate "cycle-estimate" "estimate cycles",
}
