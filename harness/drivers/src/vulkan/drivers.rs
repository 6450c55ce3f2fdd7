//! Keeps a device open for each of the latest applications.

use super::application::Application;
use super::driver::Driver;
use super::settings::Settings;
use crate::problem::{Problem, Result};

/// Pipelines come archive by archive, so an application that is left is seldom met again.
const MAX_OPEN: usize = 3;

/// The open devices, with the one that was used last at the end.
pub struct Drivers(Vec<(Application, Driver)>);

impl Drivers {
    pub fn open(settings: &Settings) -> anyhow::Result<Self> {
        let application = Application::of_stages(None).with_robustness(settings.robustness);
        let driver = Driver::open(settings, &application)?;
        Ok(Self(vec![(application, driver)]))
    }

    pub fn latest(&self) -> &Driver {
        &self.0.last().expect("one is always open").1
    }

    pub fn get(&mut self, settings: &Settings, application: Application) -> Result<&mut Driver> {
        let application = application.with_robustness(settings.robustness);
        let driver = match self.0.iter().position(|(open, _)| *open == application) {
            Some(place) => self.0.remove(place).1,
            None => {
                // What a driver prints as it starts would be shown, and cached, as its output for one job.
                let opened = crate::capture::capturing(|| Driver::open(settings, &application));
                let opened = opened.map_err(Problem::failed)?.0;
                opened.map_err(|error| Problem::failed(format!("{error:#}")))?
            }
        };
        if self.0.len() == MAX_OPEN {
            self.0.remove(0);
        }
        Ok(&mut self.0.push_mut((application, driver)).1)
    }
}
