//! Groups the platforms on which a change had similar results.

mod profile;

pub use profile::{Caveat, ChangeProfile};

use crate::Error;
use crate::spool::{Spool, Spooled};
use crate::text::printable;
use std::io::{self, Write};

/// The report on one platform.
pub struct PlatformReport {
    pub text: String,
    /// `None` for one side shown alone, which is never grouped.
    pub profile: Option<ChangeProfile>,
    /// Whether the text has a heading of its own that names the platform.
    pub has_heading: bool,
}

impl PlatformReport {
    pub fn new(text: String, profile: Option<ChangeProfile>) -> Self {
        Self { text, profile, has_heading: false }
    }
}

/// The platforms of a report in one of Mesa's formats, in groups with similar results.
#[derive(Debug, Default)]
pub struct Platforms {
    groups: Vec<Group>,
}

/// Platforms that are all like each other.
#[derive(Debug)]
struct Group {
    /// Whether the input was Fossilize's, whatever the format of the report.
    is_csv: bool,
    names: Vec<String>,
    /// One for each platform; none for one side shown alone, which is never grouped.
    profiles: Vec<ChangeProfile>,
    /// The report on the first platform. No other is shown, so no other is kept.
    text: Spooled,
    has_heading: bool,
}

impl Platforms {
    /// The platform joins the first group in which it is like every member.
    pub fn add(
        &mut self,
        (name, is_csv): (&str, bool),
        PlatformReport { text, profile, has_heading }: PlatformReport,
        spool: &mut Spool,
    ) -> Result<(), Error> {
        let name = printable(name).into_owned();
        let fits = |group: &&mut Group| {
            let is_like = |own: &ChangeProfile| group.profiles.iter().all(|each| own.is_like(each));
            group.is_csv == is_csv
                && driver(&group.names[0]) == driver(&name)
                && !group.profiles.is_empty()
                && profile.as_ref().is_some_and(is_like)
        };
        if let Some(group) = self.groups.iter_mut().find(fits) {
            group.names.push(name);
            group.profiles.extend(profile);
        } else {
            let (profiles, text) = (Vec::from_iter(profile), spool.store(text)?);
            self.groups.push(Group { is_csv, names: vec![name], profiles, text, has_heading });
        }
        Ok(())
    }

    /// Writes a heading and one platform's text for each group, then the paragraphs of `after`.
    pub fn write(&self, after: &[String], to: &mut dyn Write) -> io::Result<()> {
        let mut separator = "";
        if let [only] = &self.groups[..]
            && only.names == [""]
        {
            let text = only.text.read()?;
            if after.is_empty() || text.is_empty() {
                to.write_all(text.as_bytes())?;
            } else {
                write!(to, "{}\n\n", text.trim_end_matches('\n'))?;
            }
        } else {
            for (section, is_csv) in [("shader-db", false), ("fossil-db", true)] {
                let groups = self.groups.iter().filter(|group| group.is_csv == is_csv);
                if (1..self.groups.len()).contains(&groups.clone().count()) {
                    writeln!(to, "{separator}{section}:")?;
                    separator = "\n";
                }
                for group in groups {
                    write!(to, "{separator}")?;
                    if !group.has_heading || group.names.len() > 1 {
                        writeln!(to, "{}", heading(&group.names))?;
                    }
                    writeln!(to, "{}", group.text.read()?.trim_end_matches('\n'))?;
                    separator = "\n";
                }
            }
        }
        for paragraph in after {
            writeln!(to, "{separator}{}", paragraph.trim_end_matches('\n'))?;
            separator = "\n";
        }
        Ok(())
    }
}

/// `iris`, of a platform that is named after its target, as `iris:tgl` is.
fn driver(platform: &str) -> Option<&str> {
    Some(platform.split_once(':')?.0)
}

fn heading(names: &[String]) -> String {
    let list = match names {
        [first, second] => format!("{first} and {second}"),
        [others @ .., last] if !others.is_empty() => format!("{}, and {last}", others.join(", ")),
        _ => return names.concat(),
    };
    format!("{list} had similar results. ({} shown)", names[0])
}
