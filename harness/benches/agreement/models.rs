//! Each target of the built-in compiler, and the Mesa drivers that it is held against.

pub struct Model {
    pub name: &'static str,
    /// The built-in compiler's `--target`.
    pub target: &'static str,
    /// The driver's `--target`.
    pub driver: &'static str,
    /// The settings without and with the Mesa change that the model has.
    pub change: [&'static str; 2],
    /// The model's name for each metric, and the names that the driver has had for it. ` + ` adds
    /// two metrics.
    pub metrics: &'static [(&'static str, &'static [&'static str])],
    /// Whether shaders with and without loops are judged apart.
    pub parts_by_loops: bool,
}

const V3D: Model = Model {
    name: "v3d",
    target: "v3d",
    driver: "v3d:default",
    change: ["sink-uniforms=off", "sink-uniforms=on"],
    metrics: &[("inst", &["inst"]), ("max-temps", &["max-temps"])],
    parts_by_loops: false,
};

const MAXWELL: Model = Model {
    name: "maxwell",
    target: "maxwell",
    driver: "nouveau:124",
    change: ["cycle-estimate=off", "cycle-estimate=on"],
    metrics: &[("inst", &["inst"]), ("gpr", &["gpr"])],
    parts_by_loops: false,
};

pub const MODELS: [Model; 6] = [
    V3D,
    Model {
        name: "v3d-strategy",
        change: ["strategy=first-fit", "strategy=lowest-spill"],
        metrics: &[("spills + fills", &["spills + fills"])],
        ..V3D
    },
    Model {
        name: "bifrost",
        target: "bifrost",
        driver: "panfrost:default",
        change: ["pair-uniforms=off", "pair-uniforms=components"],
        metrics: &[("inst", &["instrs", "inst"]), ("tuples", &["tuples"]), ("cycles", &["cycles"])],
        parts_by_loops: false,
    },
    Model {
        name: "xe",
        target: "xe",
        driver: "iris:skl",
        change: ["scratch-cleanup=off", "scratch-cleanup=on"],
        metrics: &[("inst", &["inst"]), ("cycles", &["cycles"]), ("sends", &["sends"])],
        parts_by_loops: false,
    },
    MAXWELL,
    Model {
        name: "maxwell-cycles",
        driver: "nvk:124",
        metrics: &[("cycles", &["Static cycle count"])],
        parts_by_loops: true,
        ..MAXWELL
    },
];

/// One name for a stage that compilers spell differently. Panfrost has come to call the varying
/// half of a vertex shader by the name of the whole.
pub fn common_stage(stage: &str) -> &str {
    match stage {
        "MESA_SHADER_VARYING" | "MESA_SHADER_VERTEX" | "VS" | "vertex" => "vertex",
        "MESA_SHADER_FRAGMENT" | "FS" | "fragment" => "fragment",
        "MESA_SHADER_COMPUTE" | "CS" | "compute" => "compute",
        other => other,
    }
}
