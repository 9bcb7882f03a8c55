//! The edits of every section as text, for sharing a look.

use bevy::prelude::*;

use super::{PanelSection, SectionState, snapshot::Snapshot};

const MOST_BYTES: usize = 64 << 10;

impl PanelSection {
    /// Every setting in the panel that is not as the game set it up, one to a line.
    pub fn edits(world: &mut World) -> String {
        let registry = world.resource::<AppTypeRegistry>().clone();
        let mut text = String::new();
        for (section, SectionState { history, .. }) in world.query::<(&Self, &SectionState)>().iter(world) {
            for (path, setting) in history.now.changes_from(&history.first) {
                let line = Snapshot::text_of(setting, &registry.read())
                    .map(|value| format!("{}{path}={value};\n", section.title));
                text.extend(line);
            }
        }
        text
    }

    /// Makes those edits, all or none, in the sections that have the same titles. The text may be 64 KiB long.
    pub fn apply_edits(world: &mut World, text: &str) -> Result<(), String> {
        if text.len() > MOST_BYTES {
            return Err(format!("it is longer than {} KiB", MOST_BYTES >> 10));
        }
        let registry = world.resource::<AppTypeRegistry>().clone();
        let sections: Vec<_> = world.query::<&Self>().iter(world).cloned().collect();
        let mut subjects: Vec<_> = (sections.iter())
            .filter_map(|section| {
                (section.register)(&mut registry.write());
                let value = (section.read)(world)?;
                Some((section, Snapshot::of(value.as_partial_reflect()), value, false))
            })
            .collect();
        for line in text.lines().filter(|line| !line.is_empty()) {
            let (name, value) = line.split_once('=').unwrap_or((line, ""));
            let mut read = || {
                let value = value.strip_suffix(';').ok_or("it is cut short")?;
                let owners = subjects.iter_mut().filter(|(section, ..)| name.starts_with(&section.title));
                let owner = owners.max_by_key(|(section, ..)| section.title.len());
                let (section, settings, _, is_edited) = owner.ok_or("there is no such section")?;
                *is_edited = true;
                settings.read(&name[section.title.len()..], value, &registry.read())
            };
            read().map_err(|cause| format!("{name:.80}: {cause:.200}"))?;
        }
        for (section, settings, mut value, _) in subjects.into_iter().filter(|(.., is_edited)| *is_edited) {
            settings.restore(value.as_partial_reflect_mut());
            (section.write)(world, value);
        }
        Ok(())
    }
}
