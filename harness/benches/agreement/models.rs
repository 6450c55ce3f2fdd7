//! Each target of the built-in compiler, and the Mesa driver that it models.

pub struct Model {
    pub name: &'static str,
    /// The driver's `--target`.
    pub driver: &'static str,
    /// The settings without and with the Mesa change that the model has.
    pub change: [&'static str; 2],
    /// The model's name for each metric, and the names that the driver has had for it.
    pub metrics: &'static [(&'static str, &'static [&'static str])],
}

pub const MODELS: [Model; 4] = [
    Model {
        name: "v3d",
        driver: "v3d:default",
        change: ["sink-uniforms=off", "sink-uniforms=on"],
        metrics: &[("inst", &["inst"]), ("max-temps", &["max-temps"])],
    },
    Model {
        name: "bifrost",
        driver: "panfrost:default",
        change: ["pair-uniforms=off", "pair-uniforms=components"],
        metrics: &[("inst", &["instrs", "inst"]), ("tuples", &["tuples"]), ("cycles", &["cycles"])],
    },
    Model {
        name: "xe",
        driver: "iris:skl",
        change: ["scratch-cleanup=off", "scratch-cleanup=on"],
        metrics: &[("inst", &["inst"]), ("cycles", &["cycles"]), ("sends", &["sends"])],
    },
    Model {
        name: "maxwell",
        driver: "nouveau:124",
        change: ["cycle-estimate=off", "cycle-estimate=on"],
        metrics: &[("inst", &["inst"]), ("gpr", &["gpr"])],
    },
];

/// Panfrost has come to call the varying half of a vertex shader by the name of the whole.
pub fn common_stage(stage: &str) -> &str {
    if stage == "MESA_SHADER_VARYING" { "MESA_SHADER_VERTEX" } else { stage }
}
