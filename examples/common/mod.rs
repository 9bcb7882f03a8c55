//! What every example shares: its flags, its window or screenshot, and its camera.

#![allow(dead_code, reason = "each example uses a part of this")]

#[cfg(not(target_arch = "wasm32"))]
mod capture;
pub mod character;
pub mod courtyard;
mod flags;
#[cfg(not(target_arch = "wasm32"))]
mod headless;
pub mod stroke;
pub mod weather;

use std::{fmt::Display, path::Path};

use bevy::{
    asset::{AssetMetaCheck, UnapprovedPathMode},
    camera::SubCameraView,
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
};
use bevy_egui::{EguiContexts, EguiPlugin, egui};
use bevy_panorbit_camera::{EguiFocusIncludesHover, PanOrbitCamera, PanOrbitCameraPlugin};
use bevy_shaderworks::prelude::*;

pub use flags::Flags;

/// Ends the program with one line.
pub fn fail(message: impl Display) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

/// An app with every effect, and with a window and the panel unless a screenshot is wanted.
pub fn app(flags: &Flags) -> App {
    let mut app = App::new();
    let assets = || AssetPlugin {
        file_path: if cfg!(target_arch = "wasm32") {
            "assets"
        } else {
            concat!(env!("CARGO_MANIFEST_DIR"), "/assets")
        }
        .into(),
        // For files named on the command line or dropped on the window.
        unapproved_path_mode: UnapprovedPathMode::Allow,
        meta_check: AssetMetaCheck::Never,
        watch_for_changes_override: Some(!cfg!(target_arch = "wasm32") && flags.output().is_none()),
        ..default()
    };
    #[cfg(not(target_arch = "wasm32"))]
    {
        headless::check_driver().unwrap_or_else(|message| fail(message));
        flags.add_preset_source(&mut app);
        if flags.output().is_some() {
            app.add_plugins(headless::plugins(false).set(assets()).disable::<bevy::winit::WinitPlugin>())
                .add_plugins(capture::plugin);
        }
    }
    if flags.output().is_none() {
        let window = Window {
            title: env!("CARGO_CRATE_NAME").into(),
            resolution: flags.size.into(),
            fit_canvas_to_parent: true,
            ..default()
        };
        app.add_plugins(
            DefaultPlugins.set(assets()).set(WindowPlugin { primary_window: Some(window), ..default() }),
        )
        .add_plugins((EguiPlugin::default(), PanelPlugin, PanOrbitCameraPlugin))
        .insert_resource(EguiFocusIncludesHover(true))
        .add_systems(Update, make_room_for_panel.run_if(any_with_component::<PanelSection>))
        .add_systems(Last, skip_to_time.run_if(run_once));
    }
    app.add_plugins(ShaderworksPlugins).insert_resource(flags.clone()).init_resource::<Loading>();
    app
}

/// Assets that a screenshot waits for, and what else it needs.
#[derive(Resource, Default)]
pub struct Loading {
    pub assets: Vec<UntypedHandle>,
    /// True while the example is still putting its scene together.
    pub busy: bool,
    /// Seconds to play frame by frame before the picture, for what depends on its past.
    pub lead_in: f32,
}

/// Starts loading an asset that a screenshot must wait for.
pub fn load<A: Asset>(world: &mut World, path: impl Into<bevy::asset::AssetPath<'static>>) -> Handle<A> {
    let handle = world.load_asset(path.into());
    world.resource_mut::<Loading>().assets.push(handle.clone().untyped());
    handle
}

/// Reads a file that the user named, refusing at once one that is too large.
pub fn read_file(path: &Path, max_megabytes: u64) -> Result<Vec<u8>, String> {
    let describe = |error| format!("cannot read {}: {error}", path.display());
    if path.metadata().map_err(describe)?.len() > max_megabytes << 20 {
        return Err(format!("{} is larger than {max_megabytes} MiB", path.display()));
    }
    std::fs::read(path).map_err(describe)
}

/// The files dropped on the window this frame.
pub fn dropped_files(mut drops: MessageReader<FileDragAndDrop>) -> Vec<std::path::PathBuf> {
    let path = |drop: &FileDragAndDrop| match drop {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    drops.read().filter_map(path).collect()
}

/// Invites a drop, or says why the last one failed. A web page takes no drops.
pub fn drop_hint(ui: &mut egui::Ui, failure: Option<&str>, invitation: &str) {
    if !cfg!(target_arch = "wasm32") {
        ui.label(failure.unwrap_or(invitation));
    }
}

/// Centres a camera's view or a UI node in what the panel leaves of the window.
#[derive(Component)]
pub struct BesidePanel;

fn make_room_for_panel(
    window: Single<&Window>,
    mut camera: Single<&mut Camera, With<BesidePanel>>,
    mut nodes: Query<&mut UiTransform, With<BesidePanel>>,
) {
    let (size, shift) = (window.size().as_uvec2().max(UVec2::ONE), (0.18 * window.width()).min(170.0));
    let view = Some(SubCameraView { full_size: size, offset: Vec2::X * shift, size });
    if camera.sub_camera_view != view {
        camera.sub_camera_view = view;
    }
    for mut node in &mut nodes {
        node.set_if_neq(UiTransform::from_translation(Val2::px(-shift, 0.0)));
    }
}

fn skip_to_time(flags: Res<Flags>, mut time: ResMut<Time<Virtual>>) {
    time.advance_by(flags.time);
}

/// Runs the window, or takes the screenshot.
pub fn run(mut app: App) -> AppExit {
    #[cfg(not(target_arch = "wasm32"))]
    if let Some(file) = app.world().resource::<Flags>().output() {
        if let Err(message) = capture::run(&mut app, &file) {
            // Bevy may log a failed load a frame before the example hears of it, and says it better.
            app.update();
            fail(message);
        }
        return AppExit::Success;
    }
    app.run()
}

/// A damped orbit camera with no tonemapping, as in the classic scenes.
pub fn orbit_camera(eye: Vec3, focus: Vec3, fov_degrees: f32) -> impl Bundle {
    (game_camera(eye, focus, fov_degrees), Tonemapping::None)
}

/// WebGL2 cannot draw [`InkLines`] under MSAA.
pub const MSAA_FOR_LINES: Msaa = if cfg!(target_arch = "wasm32") { Msaa::Off } else { Msaa::Sample4 };

/// Bevy's default camera, with a damped orbit.
pub fn game_camera(eye: Vec3, focus: Vec3, fov_degrees: f32) -> impl Bundle {
    (
        Camera3d::default(),
        Projection::from(PerspectiveProjection { fov: fov_degrees.to_radians(), ..default() }),
        Transform::from_translation(eye).looking_at(focus, Vec3::Y),
        PanOrbitCamera { focus, ..default() },
        BesidePanel,
    )
}

/// A small window of the example's own controls, in the bottom-left corner.
pub fn controls(contexts: &mut EguiContexts, contents: impl FnOnce(&mut egui::Ui)) -> Result {
    egui::Window::new("Scene")
        .anchor(egui::Align2::LEFT_BOTTOM, [10.0, -10.0])
        .resizable(false)
        .show(contexts.ctx_mut()?, contents);
    Ok(())
}

/// A colour from `0xrrggbb`.
pub const fn rgb(value: u32) -> Color {
    let [_, red, green, blue] = value.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

/// A line of text at a place on the screen, given in percent, and centred there.
pub fn label(text: impl Into<String>, x: f32, y: f32, size: f32) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        left: percent(x - 50.0),
        top: percent(y),
        width: percent(100),
        ..default()
    };
    (
        node,
        Text::new(text),
        TextFont::from_font_size(size),
        TextLayout::justify(Justify::Center),
        Pickable::IGNORE,
        BesidePanel,
    )
}
