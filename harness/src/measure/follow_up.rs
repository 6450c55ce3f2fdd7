//! What is too costly to find out for every shader, and so is found out once the counts are known.

use anyhow::Result;
use shaderstat_common::text::printable;
use shaderstat_reports::{Outcome, Survey};

use super::{Affected, Experiment, Measured, Measurement};
use crate::side::{Kind, Probe, SideSpec, Sight};

impl Experiment<'_> {
    /// Compiles again where that tells more. `base` is what the sides are held against, with the
    /// experiment that gave it, unless that is each platform's first side.
    pub fn follow_up(
        &self,
        measured: &mut Measurement,
        mut base: Option<(&Self, &mut Measurement)>,
    ) -> Result<()> {
        for index in (0..self.platforms.len()).filter(|_| !self.is_timed) {
            let sides = &measured.platforms[index].1;
            let first = base.as_ref().map_or(&sides[0], |(_, base)| &base.platforms[index].1[0]);
            let catalogue = &self.session.launcher.config.catalogue;
            let others = &sides[usize::from(base.is_none())..];
            let surveys = Vec::from_iter(
                others.iter().flat_map(|it| Survey::of([&first.table, &it.table], catalogue)),
            );
            let (part, mut probe) = (self.on(index), self.probe);
            let lacks_code =
                |it: &Measured| matches!(it.side.kind, Kind::Saved(_)) && !it.table.has_code();
            if surveys.iter().any(|it| it.needs_code)
                && part.gives_more_code()
                && !sides.iter().any(lacks_code)
            {
                probe.sight = Sight::Hashes;
                if let Some((experiment, base)) =
                    base.as_mut().filter(|(_, it)| !it.platforms[index].1[0].table.has_code())
                {
                    base.platforms[index] =
                        experiment.on(index).measure_with(probe, None)?.platforms.remove(0);
                }
                measured.platforms[index] = part.measure_with(probe, None)?.platforms.remove(0);
            }
            let sides = &measured.platforms[index].1;
            let first = base.as_ref().map_or(&sides[0], |(_, base)| &base.platforms[index].1[0]);
            let last = &sides[sides.len() - 1];
            if !probe.validates && part.finds_invalid_nir([first, last])? {
                probe.validates = true;
                measured.platforms[index] = part.measure_with(probe, None)?.platforms.remove(0);
            }
        }
        Ok(())
    }

    /// Warns of the shaders whose code the first side does not even repeat, since no change is to blame
    /// for those.
    pub fn check_determinism(&self, measured: &mut Measurement) -> Result<()> {
        let catalogue = &self.session.launcher.config.catalogue;
        for (index, (_, sides)) in measured.platforms.iter_mut().enumerate() {
            let Some(changed) =
                self.changed([&sides[0], &sides[1]]).filter(|_| sides[0].side.compiler().is_some())
            else {
                continue;
            };
            let mut first = self.on(index);
            first.platforms[0].1.truncate(1);
            let again = self.session.measure(first.start(self.probe)?, Some(&changed), false)?;
            let mut once = sides[0].table.clone();
            once.retain(|name| changed.contains(name))?;
            let names = Survey::of([&once, &again.platforms[0].1[0].table], catalogue)
                .map_or(Vec::new(), |it| it.affected);
            if !names.is_empty() {
                let (count, some) = (names.len(), names[..names.len().min(10)].join(", "));
                sides[0].table.warn(format!("the compiler is not deterministic: compiled again, {count} of the shaders gave other code: {}", printable(&some)));
            }
        }
        Ok(())
    }

    fn measure_with(&self, probe: Probe, only: Option<&Affected>) -> Result<Measurement> {
        self.session.measure(self.start(probe)?, only, true)
    }

    fn gives_more_code(&self) -> bool {
        self.probe.sight == Sight::Counts
            && self.specs().filter_map(SideSpec::compiler).all(|it| it.prints_code(Sight::Hashes))
    }

    fn changed(&self, sides: [&Measured; 2]) -> Option<Affected> {
        let survey =
            Survey::of(sides.map(|it| &it.table), &self.session.launcher.config.catalogue).ok()?;
        (!survey.affected.is_empty()).then(|| Affected(survey.affected.into_iter().collect()))
    }

    /// Whether the last side crashes on a changed shader once its NIR is validated.
    fn finds_invalid_nir(&self, sides: [&Measured; 2]) -> Result<bool> {
        let mut last = self.clone();
        last.platforms[0].1 = Vec::from_iter(self.specs().last().cloned());
        let Some(changed) =
            last.compiles_with(|it| it.may_validate()).then(|| self.changed(sides)).flatten()
        else {
            return Ok(false);
        };
        let checked =
            last.measure_with(Probe { validates: true, ..Probe::default() }, Some(&changed))?;
        let crashes = |it: &Measured| {
            it.table
                .rows()
                .filter(|row| row.outcome == Outcome::Crashed && changed.contains(&row.shader))
                .count()
        };
        Ok(crashes(&checked.platforms[0].1[0]) > crashes(sides[1]))
    }
}
