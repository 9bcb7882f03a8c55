//! The egui tuning panel. It knows effects only through reflection.

mod editor;
mod edits;
mod history;
mod ramp;
mod rust_code;
mod saving;
mod snapshot;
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

pub use history::ShownPreset;
pub use saving::PanelFolders;

use crate::base::{AppExt, ShaderworksSystems, check_plugin, needs_plugin};

/// In egui's points. On a narrower screen the panel would cover the picture, and so starts closed.
const NARROW: f32 = 700.0;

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
///
/// Each section can undo 200 steps, changes of preset included. "Save…" offers the file that a
/// [`UsePreset`](crate::UsePreset) loaded, or else one in the assets folder. In a browser it downloads.
pub struct PanelPlugin;

impl Plugin for PanelPlugin {
    fn build(&self, app: &mut App) {
        app.provide_anywhere::<PanelSection>()
            .add_plugins(saving::plugin)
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
    /// The entity that is tuned, if it is one.
    subject: Option<Entity>,
    read: Arc<Read>,
    write: Arc<Write>,
    register: fn(&mut TypeRegistry),
}

needs_plugin!(PanelSection, "PanelPlugin");

#[derive(Component, Default)]
struct SectionState {
    /// Its place in the window: the order in which sections were first seen.
    order: Option<u32>,
    history: history::History,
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
        let section = Self::new(
            title,
            move |world| world.get::<C>(entity).cloned(),
            move |world, value| world.get_mut::<C>(entity).map(|mut component| *component = value),
        );
        Self { subject: Some(entity), ..section }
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
            subject: None,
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
    (mut seen, mut last_edited): (Local<u32>, Local<Option<Entity>>),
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

    let registry = &*registry.read();
    let is_typing = context.memory(|memory| memory.focused().is_some());
    let is_editing = is_typing || context.input(|input| input.pointer.any_down());
    let undoes = context.input(|input| {
        (input.modifiers.command && input.key_pressed(egui::Key::Z)).then_some(!input.modifiers.shift)
    });
    // Each is a copy, so that the original is touched only when something changed.
    let mut open = Vec::new();
    for (_, entity, section) in listed {
        let Some((mut value, mut state)) = (section.read)(world).zip(world.get_mut::<SectionState>(entity))
        else {
            continue;
        };
        let mut state = core::mem::take(&mut *state);
        if state.history.follow(value.as_partial_reflect_mut(), registry) {
            *last_edited = Some(entity);
        }
        let undoes = undoes.filter(|_| !is_typing && *last_edited == Some(entity));
        undoes.into_iter().for_each(|is_back| state.history.go(is_back, value.as_partial_reflect_mut()));
        open.push(OpenSection { entity, section, state, value, is_changed: undoes.is_some() });
    }

    let (height, is_narrow) =
        (context.content_rect().height() - 70.0, context.content_rect().width() < NARROW);
    let window =
        egui::Window::new("Tuning").id(egui::Id::new(if is_narrow { "Tuning, narrow" } else { "Tuning" }));
    (window.anchor(egui::Align2::RIGHT_TOP, [-10.0, 10.0]).default_open(!is_narrow).resizable(false))
        .default_width(widgets::PANEL_WIDTH)
        .default_height(height)
        .max_height(height)
        .show(&context, |ui| {
            ui.set_width(widgets::PANEL_WIDTH);
            egui::ScrollArea::vertical().max_height(height).show(ui, |ui| {
                open.iter_mut().for_each(|section| {
                    _ = ui.push_id(section.entity, |ui| section.show(ui, world, registry))
                });
            });
        });

    for OpenSection { entity, section, mut state, mut value, is_changed } in open {
        if is_changed {
            state.history.record(value.as_partial_reflect_mut(), registry);
            (section.write)(world, value);
            *last_edited = Some(entity);
        }
        if !is_editing {
            state.history.end_step();
        }
        let mut entity = world.entity_mut(entity);
        if let Some(shown) = state.history.shown.filter(|shown| entity.get() != Some(shown)) {
            entity.insert(shown);
        }
        entity.get_mut::<SectionState>().into_iter().zip([state]).for_each(|(mut kept, state)| *kept = state);
    }
}

/// A section for the length of one frame.
struct OpenSection {
    entity: Entity,
    section: PanelSection,
    state: SectionState,
    value: Box<dyn Reflect>,
    is_changed: bool,
}

impl OpenSection {
    fn show(&mut self, ui: &mut egui::Ui, world: &World, registry: &TypeRegistry) {
        let (title, value) =
            (egui::RichText::new(&self.section.title).strong(), self.value.as_partial_reflect_mut());
        egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, |ui| {
            self.is_changed |= toolbar::show_looks(ui, value, &mut self.state.history, registry);
            self.state.toolbar.show(ui, value, (world, self.section.subject), registry);
            self.is_changed |= editor::Editor { registry }.section(ui, value);
        });
        ui.separator();
    }
}
