//! What the examples and tests need in order to run on both versions of Bevy.

#[cfg(bevy_0_20)]
#[allow(dead_code, reason = "only the crate itself names modules")]
#[path = "../../src/version/wesl.rs"]
mod wesl;

pub use bevys::*;

#[cfg(not(bevy_0_20))]
mod bevys {
    use bevy::prelude::*;

    pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
    pub type OnAdd<'w, 't, C> = On<'w, 't, Add, C>;

    pub fn plugin(_: &mut App) {}

    /// What a camera needs in order to see through glass.
    pub fn sees_through_glass() -> impl Bundle {}
}

#[cfg(bevy_0_20)]
mod bevys {
    use bevy::{prelude::*, shader::Source};

    pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    pub type OnAdd<'w, 't, C> = On<'w, 't, Add<C>>;

    /// Lets one shader file serve both versions. A game on Bevy 0.20 writes its own in WESL.
    pub fn plugin(app: &mut App) {
        app.add_systems(Last, translate_shaders);
    }

    pub fn sees_through_glass() -> impl Bundle {
        bevy::pbr::ScreenSpaceTransmission::default()
    }

    fn translate_shaders(mut events: MessageReader<AssetEvent<Shader>>, mut shaders: ResMut<Assets<Shader>>) {
        for event in events.read() {
            if let AssetEvent::Added { id } | AssetEvent::Modified { id } = *event
                && let Some(Shader { source: Source::Wgsl(wgsl), path, .. }) = shaders.get(id)
            {
                let path = path.clone();
                match super::wesl::translate(wgsl) {
                    Ok(wesl) => _ = shaders.insert(id, Shader::from_wesl(wesl.source, path)),
                    Err(refusal) => error!("{path}: {refusal}"),
                }
            }
        }
    }
}
