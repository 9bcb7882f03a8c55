//! The egui tuning panel. It knows effects only through reflection.

mod editor;
mod ramp;
mod rust_code;
mod subject;
mod toolbar;
mod widgets;

use std::sync::Arc;

use bevy::{
    camera::RenderTarget,
    ecs::component::Mutable,
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext, egui,
};

use crate::base::{AppExt, ShaderworksSystems, check_plugin, needs_plugin};

/// Shows a window with a section for each [`PanelSection`] entity. It needs the feature `egui`,
/// and the app must add bevy_egui's `EguiPlugin` itself.
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_shaderworks::prelude::*;
/// fn spawn(mut commands: Commands, mut materials: ResMut<Assets<HalftoneMaterial>>) {
///     let material = materials.add(HalftoneMaterial::default());
///     commands.spawn(PanelSection::asset("Halftone", &material));
///     commands.spawn(PanelSection::resource::<ClearColor>("Background"));
/// }
///
/// App::new()
///     .add_plugins((DefaultPlugins, bevy_egui::EguiPlugin::default(), ShaderworksPlugins, PanelPlugin))
///     .add_systems(Startup, spawn)
///     .run();
/// ```
///
/// Any reflected type can be tuned. The fields in which its presets differ come first, and each
/// shows its documentation on hover. A number gets a slider if its field declares a range, as
/// `#[reflect(@0.0..=1.0_f32)]`; click its value to type one outside that range. Nothing is
/// written until a value changes. "Copy as Rust" gives the fields that differ from the nearest preset.
pub struct PanelPlugin;

impl Plugin for PanelPlugin {
    fn build(&self, app: &mut App) {
        app.provide_anywhere::<PanelSection>()
            .add_systems(EguiPrimaryContextPass, show_panel.in_set(ShaderworksSystems::Panel))
            .add_systems(
                PostUpdate,
                keep_a_context
                    .run_if(any_with_component::<PanelSection>)
                    .after(EguiPostUpdateSet::PostProcessOutput),
            )
            .configure_sets(PostUpdate, ShaderworksSystems::Effects.after(EguiPostUpdateSet::EndPass));
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            warn!("`PanelPlugin` shows nothing without bevy_egui's `EguiPlugin`; add that to the app");
        }
    }
}

/// bevy_egui gives its context to the first camera only, so the panel would go with that camera.
fn keep_a_context(
    mut commands: Commands,
    contexts: Query<(), With<PrimaryEguiContext>>,
    cameras: Query<(Entity, &Camera, &RenderTarget), Without<EguiContext>>,
    settings: Option<Res<EguiGlobalSettings>>,
    mut had_one: Local<bool>,
) {
    *had_one |= !contexts.is_empty();
    let active = cameras.iter().filter(|(_, camera, _)| camera.is_active);
    let on_top =
        active.max_by_key(|(_, camera, target)| (matches!(target, RenderTarget::Window(_)), camera.order));
    let (Some((camera, ..)), Some(settings), true) = (on_top, settings, *had_one && contexts.is_empty())
    else {
        return;
    };
    *had_one = false;
    if settings.auto_create_primary_context {
        commands.entity(camera).try_insert(PrimaryEguiContext);
    } else {
        warn!("the panel's camera has gone; put `PrimaryEguiContext` on another to show it again");
    }
}

type Read = dyn Fn(&World) -> Option<Box<dyn Reflect>> + Send + Sync;
type Write = dyn Fn(&mut World, Box<dyn Reflect>) -> Option<()> + Send + Sync;

/// One section of the [`PanelPlugin`]'s window. Spawn it on an entity of its own, or on the one
/// that it tunes. It is hidden while its subject is missing.
#[derive(Component, Clone)]
#[require(SectionState)]
#[component(on_add = check_plugin::<Self>)]
pub struct PanelSection {
    title: String,
    read: Arc<Read>,
    write: Arc<Write>,
    register: fn(&mut TypeRegistry),
}

needs_plugin!(PanelSection, "PanelPlugin");

#[derive(Component, Default)]
struct SectionState {
    /// Its place in the window: the order in which sections were first seen.
    order: Option<u32>,
    /// The value when it was first shown, for Reset.
    first: Option<Box<dyn Reflect>>,
    toolbar: toolbar::Toolbar,
}

impl PanelSection {
    /// Tunes an asset, such as a material.
    pub fn asset<A: Asset + Reflect + GetTypeRegistration + Clone>(
        title: impl Into<String>,
        asset: impl Into<AssetId<A>>,
    ) -> Self {
        let id = asset.into();
        Self::new(
            title,
            move |world| world.get_resource::<Assets<A>>()?.get(id).cloned(),
            move |world, value| world.get_resource_mut::<Assets<A>>()?.insert(id, value).ok(),
        )
    }

    /// Tunes a component of this entity.
    pub fn component<C: Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Clone>(
        title: impl Into<String>,
        entity: Entity,
    ) -> Self {
        Self::new(
            title,
            move |world| world.get::<C>(entity).cloned(),
            move |world, value| world.get_mut::<C>(entity).map(|mut component| *component = value),
        )
    }

    /// Tunes a resource.
    pub fn resource<R: Resource + Component<Mutability = Mutable> + Reflect + GetTypeRegistration + Clone>(
        title: impl Into<String>,
    ) -> Self {
        Self::new(
            title,
            |world| world.get_resource::<R>().cloned(),
            |world, value| world.get_resource_mut::<R>().map(|mut resource| *resource = value),
        )
    }

    fn new<T: Reflect + GetTypeRegistration>(
        title: impl Into<String>,
        read: impl Fn(&World) -> Option<T> + Send + Sync + 'static,
        write: impl Fn(&mut World, T) -> Option<()> + Send + Sync + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            read: Arc::new(move |world| Some(Box::new(read(world)?))),
            write: Arc::new(move |world, value| write(world, *value.downcast().ok()?)),
            register: TypeRegistry::register::<T>,
        }
    }
}

fn show_panel(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
    sections: &mut QueryState<(Entity, &PanelSection, &mut SectionState)>,
    mut seen: Local<u32>,
) {
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone()) else { return };
    let registry = world.resource::<AppTypeRegistry>().clone();
    let mut listed = Vec::new();
    for (entity, section, mut state) in
        sections.iter_mut(world).sort_by_key::<Entity, _>(|entity| entity.index_u32())
    {
        let order = *state.order.get_or_insert_with(|| {
            (section.register)(&mut registry.write());
            *seen += 1;
            *seen
        });
        listed.push((order, entity, section.clone()));
    }
    if listed.is_empty() {
        return;
    }
    listed.sort_by_key(|(order, ..)| *order);

    let height = context.content_rect().height() - 70.0;
    let window = egui::Window::new("Tuning")
        .pivot(egui::Align2::RIGHT_TOP)
        .default_pos(context.content_rect().right_top() + egui::vec2(-10.0, 10.0));
    window
        .resizable(false)
        .default_width(widgets::PANEL_WIDTH)
        .default_height(height)
        .max_height(height)
        .show(&context, |ui| {
            ui.set_width(widgets::PANEL_WIDTH);
            egui::ScrollArea::vertical().max_height(height).show(ui, |ui| {
                for (_, entity, section) in listed {
                    ui.push_id(entity, |ui| show_section(ui, world, entity, &section, &registry.read()));
                }
            });
        });
}

/// Edits a copy, so that the original is touched only when something changed.
fn show_section(
    ui: &mut egui::Ui,
    world: &mut World,
    entity: Entity,
    section: &PanelSection,
    registry: &TypeRegistry,
) -> Option<()> {
    let mut value = (section.read)(world)?;
    let first = world.get::<SectionState>(entity)?.first.is_none().then(|| (section.read)(world));
    let mut state = world.get_mut::<SectionState>(entity)?;
    let state = &mut *state;
    state.first = state.first.take().or(first.flatten());

    let title = egui::RichText::new(&section.title).strong();
    let changed = egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, |ui| {
        let reset = state.toolbar.show(ui, value.as_partial_reflect_mut(), state.first.as_deref(), registry);
        reset | editor::Editor { registry }.section(ui, value.as_partial_reflect_mut())
    });
    ui.separator();
    changed.body_returned?.then(|| (section.write)(world, value))?
}
