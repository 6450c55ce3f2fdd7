//! Triangles after the vertex stage, and the colour that they give one pixel.
//!
//! Only pixels that a test probes are shaded, each along with the patch that it lies in.

use std::collections::BTreeMap;

use shaderstat_compiler::simulator::{LANES, Slot};
use spirv::BuiltIn;

use crate::{
    Outcome,
    reflect::Port,
    script::Colour,
    skip,
    stage::{Memory, Stage, built_in},
};

#[derive(Clone)]
pub struct Corner {
    /// The window's x, y and z, and the reciprocal of w.
    position: [f64; 4],
    /// By the slot of the fragment shader that reads it.
    varyings: BTreeMap<Slot, u32>,
}

impl Corner {
    pub fn new(clip: [f32; 4], size: [u32; 2], varyings: BTreeMap<Slot, u32>) -> Outcome<Self> {
        let [x, y, z, w] = clip.map(f64::from);
        if w < 0.0 {
            return skip("runner: vertices behind the eye");
        }
        let window = |at: f64, size: u32| (at / w + 1.0) / 2.0 * f64::from(size);
        let position = [window(x, size[0]), window(y, size[1]), window(z, 1), 1.0 / w];
        Ok(Self { position, varyings })
    }
}

pub struct Triangle(pub [Corner; 3]);

impl Triangle {
    /// Twice the signed area that a point makes with the edge opposite each corner.
    fn areas(&self, pixel: [u32; 2]) -> [f64; 3] {
        let [x, y] = pixel.map(|at| f64::from(at) + 0.5);
        [(1, 2), (2, 0), (0, 1)].map(|(from, to)| {
            let (a, b) = (self.0[from].position, self.0[to].position);
            (a[0] - x) * (b[1] - y) - (b[0] - x) * (a[1] - y)
        })
    }

    fn weights(&self, pixel: [u32; 2]) -> [f64; 3] {
        let areas = self.areas(pixel);
        areas.map(|area| area / areas.iter().sum::<f64>())
    }

    /// Interpolates linearly in the window.
    fn blend(&self, pixel: [u32; 2], value: impl Fn(&Corner) -> f64) -> f64 {
        let corners = self.0.iter().zip(self.weights(pixel));
        corners.map(|(corner, weight)| value(corner) * weight).sum()
    }

    pub fn covers(&self, pixel: [u32; 2]) -> bool {
        let depth = || self.blend(pixel, |corner| corner.position[2]) as f32;
        self.weights(pixel).iter().all(|&weight| weight >= 0.0) && (0.0..=1.0).contains(&depth())
    }

    pub fn input(&self, port: &Port, pixel: [u32; 2]) -> u32 {
        let word = |corner: &Corner| corner.varyings.get(&port.slot).copied().unwrap_or(0);
        let number = |corner: &Corner| f64::from(f32::from_bits(word(corner)));
        let is_even = || self.0.iter().all(|corner| word(corner) == word(&self.0[2]));
        let value = match built_in(port) {
            Some(BuiltIn::FrontFacing) => {
                return (self.areas(pixel).iter().sum::<f64>() > 0.0).into();
            }
            Some(_) => self.blend(pixel, |corner| corner.position[port.component as usize]),
            None if port.is_flat || is_even() => return word(&self.0[2]),
            None if port.has_perspective => {
                self.blend(pixel, |corner| number(corner) * corner.position[3])
                    / self.blend(pixel, |corner| corner.position[3])
            }
            None => self.blend(pixel, number),
        };
        (value as f32).to_bits()
    }

    /// `None` if the shader discards the pixel.
    pub fn shade(
        &self,
        stage: &Stage,
        [x, y]: [u32; 2],
        uniforms: &Memory,
        storage: &Memory,
    ) -> Outcome<Option<Colour>> {
        let pixel = |lane: usize| [x / 2 * 2 + lane as u32 % 2, y / 4 * 4 + lane as u32 / 2];
        let lane = (y % 4 * 2 + x % 2) as usize;
        let input = |port: &Port, lane| self.input(port, pixel(lane));
        let results = stage.run(LANES, input, uniforms, storage)?;
        if !results.stores.is_empty() {
            return skip("runner: fragment shaders that write memory");
        }
        // A channel that is not written matches no expected value.
        let channel = |component| {
            let word = results.outputs.get(&(Slot::Location(0, component), lane));
            word.map_or(f32::NAN, |&bits| f32::from_bits(bits))
        };
        Ok((results.discarded >> lane & 1 == 0).then(|| [0, 1, 2, 3].map(channel)))
    }
}
