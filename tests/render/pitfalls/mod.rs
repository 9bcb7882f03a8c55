//! What breaks effects in real games. Each test runs over [`EFFECTS`], so a new effect joins them
//! all with one line.

mod apps;
mod bad_values;
mod cameras;
mod cost;
mod crowds;
mod daylight;
mod edits;
mod entities;
mod fine_things;
mod jobs;
mod many_cameras;
mod meshes;
mod order;
mod overlap;
mod passes;
mod renderer;
pub mod scenery;
mod scenes;
mod thrift;
mod time;
mod trails;
mod two_d;

use bevy::{asset::uuid::Uuid, math::uvec2, prelude::*};
use bevy_shaderworks::prelude::*;

use crate::harness::{Stage, props};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Opaque, on a mesh of the game's.
    Solid,
    /// Blended, on a mesh of the game's.
    Decal,
    /// Makes its own geometry.
    Shape,
    /// A component of the camera.
    Screen,
}

/// What to show an effect with. It fills about −1..1 of the XY plane, and covers the origin.
#[derive(Clone, Copy)]
pub struct Show {
    pub camera: Entity,
    pub additive: bool,
    /// Changes the settings before they are spawned.
    pub edit: fn(&mut dyn PartialReflect, f32),
    pub value: f32,
    /// Gives its assets ids that a scene file can hold.
    pub savable: bool,
}

pub struct Effect {
    pub name: &'static str,
    pub kind: Kind,
    pub plugin: fn(&mut App),
    pub spawn: fn(&mut World, Show) -> Entity,
}

impl Show {
    pub fn new(camera: Entity) -> Self {
        Self { camera, additive: false, edit: |_, _| {}, value: 0.0, savable: false }
    }

    /// A server has no store for some assets.
    fn store<A: Asset>(&self, world: &mut World, asset: A) -> Handle<A> {
        let Some(mut assets) = world.get_resource_mut::<Assets<A>>() else { return default() };
        if !self.savable {
            return assets.add(asset);
        }
        let handle = Handle::from(Uuid::from_u128(assets.len() as u128 + 1));
        assets.insert(&handle, asset).unwrap();
        handle
    }

    fn edited<T: PartialReflect>(&self, mut settings: T) -> T {
        (self.edit)(&mut settings, self.value);
        settings
    }

    fn blending(&self) -> Blending {
        if self.additive { Blending::Additive } else { Blending::Normal }
    }

    fn on_mesh<M: Material + PartialReflect>(&self, world: &mut World, material: M) -> Entity {
        let material = MeshMaterial3d(self.store(world, self.edited(material)));
        let mesh = Mesh3d(self.store(world, props::wall(2.0)));
        world.spawn((mesh, material)).id()
    }

    fn lit<S: Style>(&self, world: &mut World, style: S) -> Entity {
        let alpha_mode = if self.additive { AlphaMode::Add } else { AlphaMode::Opaque };
        self.on_mesh(world, LitMaterial::new(Surface { alpha_mode, ..ORANGE.into() }, style))
    }

    fn ring(&self) -> RingMaterial {
        RingMaterial { ramp: Ramp::even([ORANGE, GREY]), blending: self.blending(), ..default() }
    }

    fn line(&self, world: &mut World, form: LineForm, pixels: f32) -> Entity {
        world.spawn(self.line_look(form, pixels)).id()
    }

    fn routes(&self, world: &mut World, crowding: Crowding) -> Entity {
        let mut routes = FlyRoutes { crowding, ..FlyRoutes::new(self.line_look(LineForm::Ribbon, 12.0)) };
        routes.insert(7, FlyRoute::new(FlyPath::arc(Vec3::NEG_X, Vec3::X, 0.0)));
        world.spawn(routes).id()
    }

    fn line_look(&self, form: LineForm, pixels: f32) -> FlyLine {
        let playback = Playback { phase: 0.6, ..Playback::looping(10.0) };
        let line = FlyLine::new(FlyPath::polyline([Vec3::NEG_X, Vec3::X]));
        let line = FlyLine {
            form,
            width: LineWidth::Pixels(pixels),
            head_glow: 0.0,
            tail: 0.5,
            taper: 0.3,
            ramp: Ramp::even([GREY]),
            pace: LinePace::Duration,
            blending: self.blending(),
            playback,
            ..line
        };
        self.edited(line)
    }
}

const ORANGE: Color = Color::srgb(0.6, 0.4, 0.2);
const FLASH_COVER: f32 = 0.5;
const GREY: Color = Color::srgb(0.7, 0.7, 0.7);

macro_rules! effect {
    ($name:literal, $kind:ident, $plugin:expr, $spawn:expr) => {
        Effect { name: $name, kind: Kind::$kind, plugin: |app| _ = app.add_plugins($plugin), spawn: $spawn }
    };
}

#[rustfmt::skip]
pub const EFFECTS: &[Effect] = &[
    effect!("halftone", Solid, HalftonePlugin, |world, show| show.lit(world, Halftone::default())),
    effect!("halftone in inks", Solid, HalftonePlugin, |world, show| show.lit(world, Halftone { anchor: DotAnchor::Surface, layers: Halftone::comic().layers, ..Halftone::risograph() })),
    effect!("blinn-phong", Solid, BlinnPhongPlugin, |world, show| show.lit(world, BlinnPhong::plastic())),
    effect!("blinn-phong per vertex", Solid, BlinnPhongPlugin, |world, show| show.lit(world, BlinnPhong::gouraud())),
    effect!("restyled and tinted", Solid, HalftonePlugin, restyled),
    effect!("fade", Solid, BlinnPhongPlugin, fade),
    effect!("flash", Solid, BlinnPhongPlugin, flash),
    effect!("liquid", Solid, LiquidPlugin, |world, show| show.on_mesh(world, LiquidMaterial::marble())),
    effect!("lit liquid", Solid, LiquidPlugin, |world, show| show.on_mesh(world, LiquidMaterial { lit: true, roughness: 1.0, keep_proportions: true, motion: LiquidMotion::Forward, ..LiquidMaterial::marble() })),
    effect!("fluid", Solid, FluidPlugin, |world, show| show.on_mesh(world, dye())),
    effect!("gradient", Decal, PatternsPlugin, |world, show| show.on_mesh(world, GradientMaterial { ramp: Ramp::even([ORANGE, GREY]), blending: show.blending(), ..default() })),
    effect!("sector", Decal, PatternsPlugin, |world, show| show.on_mesh(world, SectorMaterial { ramp: Ramp::even([ORANGE, GREY]), rotation_speed: 0.6, blending: show.blending(), ..default() })),
    effect!("ring", Decal, PatternsPlugin, |world, show| show.on_mesh(world, show.ring())),
    effect!("ring on the ground", Decal, PatternsPlugin, on_ground),
    effect!("pulse", Shape, PatternsPlugin, pulse),
    effect!("ribbon", Shape, FlyLinePlugin, |world, show| show.line(world, LineForm::Ribbon, 12.0)),
    effect!("routes", Shape, FlyLinePlugin, |world, show| show.routes(world, Crowding::Auto)),
    effect!("routes by density", Shape, FlyLinePlugin, |world, show| show.routes(world, Crowding::Density)),
    effect!("beam", Shape, BeamPlugin, beam),
    effect!("trail", Shape, MotionTrailPlugin, trail),
    effect!("points", Shape, FlyLinePlugin, |world, show| show.line(world, LineForm::Points(40), 12.0)),
    effect!("particles", Shape, ParticlesPlugin, particles),
    effect!("background", Screen, LiquidPlugin, |world, show| world.entity_mut(show.camera).insert(LiquidBackground(show.edited(LiquidMaterial::marble()))).id()),
    effect!("fluid background", Screen, FluidPlugin, |world, show| world.entity_mut(show.camera).insert(FluidBackground(show.edited(dye()))).id()),
    effect!("ink lines", Screen, InkLinesPlugin, ink_lines),
    effect!("print filter", Screen, HalftonePlugin, |world, show| world.entity_mut(show.camera).insert(PrintFilter(show.edited(Inks::newsprint()))).id()),
    effect!("print page", Screen, HalftonePlugin, |world, show| world.entity_mut(show.camera).insert(show.edited(PrintPage { horizon_glow: 0.0, ..PrintPage::risograph() })).id()),
];

fn restyled(world: &mut World, show: Show) -> Entity {
    let alpha_mode = if show.additive { AlphaMode::Add } else { AlphaMode::Opaque };
    let mesh = show.on_mesh(world, StandardMaterial { alpha_mode, ..props::matte(ORANGE) });
    world.entity_mut(mesh).insert((Restyle(Halftone::default()), Tint::new(Color::srgb(0.9, 1.0, 1.0)))).id()
}

/// Large dots, so that the one at the origin covers what the tests measure there.
fn fade(world: &mut World, show: Show) -> Entity {
    let mesh = show.lit(world, BlinnPhong::plastic());
    let fade = Fade { dot_spacing: 20.0, to: Some(0.45), playback: Playback::looping(1.7), ..Fade::new(0.1) };
    world.entity_mut(mesh).insert(show.edited(fade)).id()
}

fn flash(world: &mut World, show: Show) -> Entity {
    let mesh = show.lit(world, BlinnPhong::plastic());
    let flash = Flash { color: GREY.with_alpha(FLASH_COVER), playback: Playback::looping(1.7), ..default() };
    world.entity_mut(mesh).insert(show.edited(flash)).id()
}

fn flash_color() -> Vec3 {
    GREY.to_linear().to_vec3()
}

fn dye() -> FluidMaterial {
    let fluid = Fluid { quality: FluidQuality::Low, ..default() };
    FluidMaterial { background: ORANGE, tonemapped: true, fluid, ..default() }
}

fn on_ground(world: &mut World, show: Show) -> Entity {
    scenery::supply(world);
    let mesh = show.on_mesh(world, show.ring());
    world.entity_mut(mesh).insert(show.edited(OnGround::default())).id()
}

fn trail(world: &mut World, show: Show) -> Entity {
    scenery::supply(world);
    let trail = MotionTrail {
        emitting: false,
        lifetime: scenery::TRAIL_LIFETIME,
        clock: Clock::Real,
        width: LineWidth::Pixels(12.0),
        taper: 0.0,
        softness: 0.2,
        ramp: Ramp::even([GREY]),
        blending: show.blending(),
        teleport_distance: 100.0,
        ..default()
    };
    world.spawn(show.edited(trail)).id()
}

fn ink_lines(world: &mut World, show: Show) -> Entity {
    scenery::supply(world);
    world.entity_mut(show.camera).insert(show.edited(InkLines::new(GREY, 12.0))).id()
}

fn beam(world: &mut World, show: Show) -> Entity {
    let beam = Beam {
        width: LineWidth::Pixels(16.0),
        core: 0.5,
        color: ORANGE,
        core_color: GREY,
        surge: 1.0,
        blending: show.blending(),
        playback: Playback::looping(1.7),
        ..Beam::new(Vec3::NEG_X * 0.8, Vec3::X * 0.8)
    };
    world.spawn(show.edited(beam)).id()
}

fn pulse(world: &mut World, show: Show) -> Entity {
    let pulse = RingPulse {
        width: 0.8,
        softness: 0.2,
        life: Ramp::even([ORANGE]),
        blending: show.blending(),
        playback: Playback { phase: 0.1, ..Playback::looping(10.0) },
        ..default()
    };
    world
        .spawn((
            show.edited(pulse),
            Transform::from_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)),
        ))
        .id()
}

fn particles(world: &mut World, show: Show) -> Entity {
    let picture = show.store(world, props::picture(2, 2, |_, _| [255; 4]));
    let particles = PictureParticles {
        size: 2.0,
        density: 7,
        tint: ORANGE,
        drift: 0.05,
        blending: show.blending(),
        ..PictureParticles::new(picture)
    };
    world.spawn(show.edited(particles)).id()
}

impl Effect {
    /// Shows the effect for the length of `check`.
    pub fn with<T>(&self, stage: &mut Stage, show: Show, check: impl FnOnce(&mut Stage, Entity) -> T) -> T {
        let entity = (self.spawn)(stage, show);
        let result = check(stage, entity);
        self.remove(stage, entity);
        result
    }

    /// Gives a trail the frames that it needs in order to be laid, beyond those of any other effect.
    pub fn catch_up(&self, stage: &mut Stage) {
        if self.name == "trail" {
            stage.step(0.0);
        }
    }

    /// The share of its colour that is a flash, which lies over the finished picture.
    fn flash_cover(&self) -> f32 {
        if self.name == "flash" { FLASH_COVER } else { 0.0 }
    }

    fn beneath_flash(&self, color: Vec3) -> Vec3 {
        (color - flash_color() * self.flash_cover()) / (1.0 - self.flash_cover())
    }

    fn assert_draws(&self, stage: &mut Stage, show: Show) {
        assert!(self.with(stage, show, |stage, _| stage.shot().drawn().len()) > 100, "{}", self.name);
    }

    pub fn remove(&self, world: &mut World, entity: Entity) {
        match self.kind {
            Kind::Screen => {
                _ = world.entity_mut(entity).remove::<(
                    LiquidBackground,
                    FluidBackground,
                    InkLines,
                    PrintFilter,
                    PrintPage,
                )>()
            }
            _ => _ = world.despawn(entity),
        }
    }
}

pub fn effects(kinds: &[Kind]) -> impl Iterator<Item = &'static Effect> {
    EFFECTS.iter().filter(|effect| kinds.contains(&effect.kind))
}

pub const IN_WORLD: &[Kind] = &[Kind::Solid, Kind::Decal, Kind::Shape];
pub const ON_MESHES: &[Kind] = &[Kind::Solid, Kind::Decal];

/// Adds light and a camera.
pub fn prepare(stage: &mut Stage) -> Show {
    stage.ambient(0.2);
    stage.sun(Vec3::new(0.3, 0.4, 1.0), false);
    Show::new(stage.camera())
}

const COLUMNS: u32 = 5;

/// Every effect in the world at once, each in a cell of a square grid that fills the view, from its top left.
fn spawn_grid(stage: &mut Stage, show: Show) -> Vec<Entity> {
    assert!(effects(IN_WORLD).count() <= COLUMNS.pow(2) as usize);
    let side = 4.0 / COLUMNS as f32;
    let spawn = |(effect, index): (&Effect, u32)| {
        let entity = (effect.spawn)(stage, show);
        let cell = (uvec2(index % COLUMNS, index / COLUMNS).as_vec2() + 0.5) * side - 2.0;
        let mut transform = stage.get_mut::<Transform>(entity).unwrap();
        (transform.translation, transform.scale) = (vec3(cell.x, -cell.y, 0.0), Vec3::splat(0.45 * side));
        entity
    };
    effects(IN_WORLD).zip(0..).map(spawn).collect()
}

/// Edits the settings of a running effect, whatever holds them.
pub fn edit_settings(stage: &mut Stage, entity: Entity, mut visit: impl FnMut(&mut dyn PartialReflect)) {
    macro_rules! try_each {
        ($($component:ty),*; $($material:ty),*) => {
            $(stage.get_mut::<$component>(entity).into_iter().for_each(|mut effect| walk(&mut *effect, &mut visit));)*
            $(if stage.entity(entity).contains::<MeshMaterial3d<$material>>() {
                stage.edit::<$material>(entity, |material| walk(material, &mut visit));
            })*
        };
    }
    try_each!(
        RingPulse, FlyLine, FlyRoutes, Beam, MotionTrail, PictureParticles, Fade, Flash, OnGround,
        LiquidBackground, FluidBackground, InkLines, PrintFilter, PrintPage;
        HalftoneMaterial, BlinnPhongMaterial, LiquidMaterial, FluidMaterial, GradientMaterial, SectorMaterial, RingMaterial
    );
}

/// Edits every `T` in those settings.
pub fn edit_each<T: Reflect>(stage: &mut Stage, entity: Entity, edit: impl Fn(&mut T)) {
    edit_settings(stage, entity, |part| part.try_downcast_mut().into_iter().for_each(&edit));
}

/// Calls `visit` on every part of a value, outermost first.
pub fn walk(value: &mut dyn PartialReflect, visit: &mut dyn FnMut(&mut dyn PartialReflect)) {
    use bevy::reflect::ReflectMut::*;
    visit(value);
    match value.reflect_mut() {
        Struct(parts) => {
            (0..parts.field_len()).for_each(|index| walk(parts.field_at_mut(index).unwrap(), visit))
        }
        Enum(parts) => {
            (0..parts.field_len()).for_each(|index| walk(parts.field_at_mut(index).unwrap(), visit))
        }
        TupleStruct(parts) => {
            (0..parts.field_len()).for_each(|index| walk(parts.field_mut(index).unwrap(), visit))
        }
        List(parts) => (0..parts.len()).for_each(|index| walk(parts.get_mut(index).unwrap(), visit)),
        _ => {}
    }
}
