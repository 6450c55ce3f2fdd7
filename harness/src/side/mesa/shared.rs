//! What the sides of one run have in common when they come from Mesa.

use anyhow::{Result, ensure};
use shaderstat_build::Method;
use shaderstat_build::mesa::MesaBuild;
use shaderstat_common::note;
use shaderstat_common::text::printable;

use super::Mesa;
use crate::side::CompilerSpec;

/// Gives every side that is built from a checkout the drivers of them all, so that one build of a
/// revision serves each target, and the sides are configured alike.
pub fn share_builds(specs: Vec<&mut CompilerSpec>) -> Result<()> {
    let sides = specs.iter().filter_map(|spec| spec.mesa.as_ref());
    let (built, others): (Vec<_>, Vec<_>) =
        sides.partition(|it| matches!(it.mesa, Mesa::Checkout(_)));
    ensure!(
        built.windows(2).all(|pair| pair[0].meson == pair[1].meson),
        "both sides are built with the same Meson options, so give meson.NAME=VALUE with --set"
    );
    ensure!(
        others
            .iter()
            .all(|other| other.meson.is_empty() || built.iter().any(|it| it.meson == other.meson)),
        "meson.NAME=VALUE would have no effect, since it is not given to a Mesa checkout"
    );
    let mut shared = MesaBuild::default();
    specs.iter().filter_map(|spec| build_of(spec)).try_for_each(|build| shared.include(build))?;
    for recipe in specs.into_iter().filter_map(|spec| spec.recipe.as_mut()) {
        if let Method::Mesa(build) = &mut recipe.method {
            build.clone_from(&shared);
        }
    }
    Ok(())
}

/// Says on standard error which Mesa these sides measure, if any.
pub fn announce<'a>(specs: impl Iterator<Item = &'a CompilerSpec>) {
    let mut all = Vec::new();
    for description in specs.filter_map(describe) {
        if !all.contains(&description) {
            all.push(description);
        }
    }
    if !all.is_empty() {
        note!("measuring {}", printable(&all.join(", and ")));
    }
}

pub fn build_of(spec: &CompilerSpec) -> Option<&MesaBuild> {
    if let Method::Mesa(build) = &spec.recipe.as_ref()?.method { Some(build) } else { None }
}

fn describe(spec: &CompilerSpec) -> Option<String> {
    Some(match &spec.mesa.as_ref()?.mesa {
        Mesa::Found if super::installed::shell_points_elsewhere() => {
            "the Mesa that this shell's variables point at".to_owned()
        }
        Mesa::Found | Mesa::Installed => "the installed Mesa".to_owned(),
        Mesa::Prefix(root) => format!("the Mesa that is installed in {}", root.display()),
        Mesa::Checkout(repository) => {
            let (top, configuration) = (repository.top.display(), &build_of(spec)?.configuration);
            let with = if configuration.has_assertions() { "with" } else { "without" };
            format!(
                "the Mesa checkout {top}, as a {} build {with} assertions",
                configuration.build_type()
            )
        }
    })
}

impl CompilerSpec {
    /// Has a checkout of Mesa built as its users run it, so that its times mean something.
    pub fn prefer_speed(&mut self) {
        if let Some(Method::Mesa(build)) = self.recipe.as_mut().map(|recipe| &mut recipe.method) {
            build.configuration.prefer_speed();
        }
    }
}
