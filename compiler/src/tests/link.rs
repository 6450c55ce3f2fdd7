//! What happens between the stages, which `--verify` takes as given: linking, and the viewport.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;

use super::{options, parse, random::seeds};
use crate::ir::texture::TextureMode;
use crate::ir::{BUILT_IN_BASE, DataHint, Op, ResourceId, Shader, Space};
use crate::link::{Side, plan};
use crate::pass::Context;
use crate::read::{Interface, Varying};
use crate::target::Viewport;
use crate::verify::environment::{Address, Environment};
use crate::verify::execute::Machine;
use crate::viewport;

/// Words by their addresses.
type Words = BTreeMap<u32, u32>;

/// A stage's inputs. The nth word of any uniform buffer is n + 2, as a float.
struct Inputs(Words);

impl Environment for Inputs {
    fn word(&mut self, (.., index): Address, _: Space, _: DataHint, _: bool) -> u32 {
        (index as f32 + 2.0).to_bits()
    }

    fn input(&self, address: u32, _: usize, _: DataHint, _: [u32; 2]) -> u32 {
        self.0[&address]
    }

    fn texel(&self, _: Op, _: ResourceId, _: TextureMode, _: u16, _: &[u32]) -> u32 {
        unreachable!("no shader here has a texture")
    }
}

fn outputs(shader: &Shader, inputs: Words) -> Words {
    let mut inputs = Inputs(inputs);
    let mut machine = Machine::interpreter(shader, &mut inputs, 10_000);
    assert!(machine.run_lanes(1).is_ok());
    machine.memory.effects.outputs.iter().map(|(&(address, _), &bits)| (address, bits)).collect()
}

const LOCATIONS: u32 = 4;

/// A vector at each location, named by what `name` makes of the location.
fn varyings(name: impl Fn(u32) -> u32) -> Vec<Varying> {
    let varying = |at: u32| Varying {
        words: 4,
        name: Some(name(at).to_string()),
        addresses: 16 * at..16 * at + 16,
        interpolation: Some(name(at) as u8 % 2),
    };
    (0..LOCATIONS).map(varying).collect()
}

/// Outputs that are constants, uniforms and values, some of them twice, and a reader of half of them.
fn program(rng: &mut Rng) -> [Shader; 2] {
    let mut vertex = String::from("vertex\n @0 = uniform\n b0:\n v0 = input 0\n");
    let mut fragment = String::from("fragment\n b0:\n");
    for n in 1..8 {
        writeln!(vertex, "v{n} = iadd v0, {n}\n v{} = load @0 #{} 0, 0", n + 10, 4 * n).unwrap();
    }
    for word in 0..4 * LOCATIONS {
        let (n, address) = (rng.u32(1..8), 4 * word);
        let sources = [format!("{n}"), format!("v{}", n + 10), format!("v{n}"), format!("v{n}")];
        writeln!(vertex, "output #{address} {}", sources[rng.usize(..4)]).unwrap();
        writeln!(fragment, "v{word} = input #{address} 0").unwrap();
        if rng.bool() {
            writeln!(fragment, "output #{address} v{word}").unwrap();
        }
    }
    [vertex, fragment].map(|text| parse(&(text + "return")))
}

#[test]
fn a_linked_program_gives_the_same_colours_with_each_value_passed_once() {
    let options = options("");
    for seed in seeds(200) {
        let (shaders, by_name) = (program(&mut Rng::with_seed(seed)), seed % 2 == 0);
        // The fragment shader has its names in the other order.
        let mirrored = |location| LOCATIONS - 1 - location;
        let writer = Interface { outputs: varyings(|at| at), ..Interface::default() };
        let reader = Interface { inputs: varyings(mirrored), ..Interface::default() };
        let attributes = Words::from([(0, 100)]);
        let passed = outputs(&shaders[0], attributes.clone()).into_iter().map(|(address, bits)| {
            (if by_name { 16 * mirrored(address / 16) + address % 16 } else { address }, bits)
        });
        let expected = outputs(&shaders[1], passed.collect());

        let vertex = Side { shader: &shaders[0], interface: &writer };
        let fragment = Side { shader: &shaders[1], interface: &reader };
        let plan = plan(&vertex, &fragment, by_name, &Context::new(&options, true)).unwrap();
        let mut linked = shaders.clone();
        linked.iter_mut().for_each(|shader| plan.apply(shader));
        let passed = outputs(&linked[0], attributes);
        assert_eq!(outputs(&linked[1], passed.clone()), expected, "seed {seed}");

        // Only computed values pass, once for each way in which they are interpolated.
        let computed = expected.iter().filter(|(_, bits)| (101..108).contains(*bits));
        let needed: std::collections::BTreeSet<_> =
            computed.map(|(address, bits)| (address / 16 % 2, bits)).collect();
        assert_eq!(passed.len(), needed.len(), "seed {seed}");
    }
}

#[test]
fn nothing_is_linked_if_outputs_are_captured_or_inputs_are_indexed() {
    let [shader, direct] = program(&mut Rng::with_seed(0));
    let indexed = parse("fragment\n b0:\n v0 = input 0\n v1 = input v0\n output v1\n return");
    let reader = Interface { inputs: varyings(|at| at), ..Interface::default() };
    for (fragment, is_captured, links) in
        [(&direct, false, true), (&direct, true, false), (&indexed, false, false)]
    {
        let writer = Interface { outputs: varyings(|at| at), is_captured, ..Interface::default() };
        let vertex = Side { shader: &shader, interface: &writer };
        let fragment = Side { shader: fragment, interface: &reader };
        let plan = plan(&vertex, &fragment, true, &Context::new(&options(""), true));
        assert_eq!(plan.is_some(), links);
    }
}

#[test]
fn the_viewport_transform_divides_scales_and_offsets() {
    let position = [8.0_f32, -3.0, 1.0, 4.0];
    let words = position.iter().zip((BUILT_IN_BASE..).step_by(4));
    let text: String = words.map(|(word, at)| format!("output #{at} {word:?}\n")).collect();
    let transformed = |viewport, is_binning| {
        let mut shader = parse(&format!("vertex\n b0:\n {text} return"));
        viewport::append(&mut shader, viewport, is_binning);
        Vec::from_iter(outputs(&shader, Words::new()).into_values())
    };
    let position = position.map(f32::to_bits);
    assert_eq!(transformed(Viewport::FixedFunction, false), position);
    // The scales are 2, 3 and 4, and the offsets 6, 7 and 8.
    assert_eq!(transformed(Viewport::Float, false), [10.0, 4.75, 9.0, 0.25].map(f32::to_bits));
    // The scales are 2, 6 and 10, and the offset of z is 14.
    let window = [4, -5_i32 as u32, 16.5_f32.to_bits(), 0.25_f32.to_bits()];
    assert_eq!(transformed(Viewport::FixedPoint, false), [position, window].concat());
    assert_eq!(transformed(Viewport::FixedPoint, true), [&position[..], &window[..2]].concat());
}
