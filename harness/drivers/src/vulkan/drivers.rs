//! Keeps a device open for each of the latest applications.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

use rustix::stdio::dup2_stderr;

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
                let opened = silently(|| Driver::open(settings, &application));
                opened.map_err(|error| Problem::failed(format!("{error:#}")))?
            }
        };
        if self.0.len() == MAX_OPEN {
            self.0.remove(0);
        }
        Ok(&mut self.0.push_mut((application, driver)).1)
    }
}

/// What a driver prints as it starts would be shown, and cached, as its output for one job.
fn silently(open: impl FnOnce() -> anyhow::Result<Driver>) -> anyhow::Result<Driver> {
    let stderr = io::stderr().as_fd().try_clone_to_owned()?;
    dup2_stderr(File::create("/dev/null")?)?;
    let opened = open();
    dup2_stderr(stderr)?;
    opened
}
