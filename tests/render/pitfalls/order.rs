//! Random runs of what a game does to entities. Each must end in the picture of fresh entities with the
//! same components. `ORDER_RUNS` and `ORDER_SEED` ask for more runs, and for others.

use std::cell::RefCell;

use bevy::{
    asset::uuid::Uuid,
    camera::{ScalingMode, visibility::RenderLayers},
    ecs::{component::Mutable, entity_disabling::Disabled},
    prelude::*,
};
use bevy_shaderworks::prelude::*;
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};

use crate::harness::{
    Picture, Stage, in_own_process, props,
    scene_files::{load, save},
};

const CELLS: usize = 4;

/// Something that an entity may have, in several forms.
struct Part {
    name: &'static str,
    /// With whether to assign it in place, if the entity has one.
    put: fn(&mut EntityWorldMut, u8, bool),
    take: fn(&mut EntityWorldMut),
}

macro_rules! part {
    ($component:ty, |$form:ident| $value:expr) => {
        Part {
            name: stringify!($component),
            put: |entity, $form, in_place| put::<$component>(entity, $value, in_place),
            take: |entity| _ = entity.remove::<$component>(),
        }
    };
}

fn put<C: Component<Mutability = Mutable>>(entity: &mut EntityWorldMut, value: C, in_place: bool) {
    match entity.get_mut::<C>().filter(|_| in_place) {
        Some(mut current) => *current = value,
        None => _ = entity.insert(value),
    }
}

/// Assets have ids that a scene file can hold.
fn asset<A: Asset>(id: u8) -> Handle<A> {
    Uuid::from_u128(u128::from(id) + 1).into()
}

fn held(phase: f32) -> Playback {
    Playback { phase, paused: true, ..Playback::looping(1.0) }
}

fn color(form: u8) -> Color {
    Color::hsl(100.0 * f32::from(form), 0.8, 0.4)
}

fn low() -> Fluid {
    Fluid { quality: FluidQuality::Low, idle: FluidIdle::Still, ..default() }
}

/// Shapes add light, so that their order among themselves does not show.
fn line(form: u8) -> FlyLine {
    FlyLine {
        form: [LineForm::Ribbon, LineForm::Points(12), LineForm::Dashes][usize::from(form % 3)],
        color: color(form),
        blending: Blending::Additive,
        playback: held(0.7),
        ..FlyLine::arc(Vec3::X * -0.4, Vec3::X * 0.4)
    }
}

type Materials = (
    MeshMaterial3d<StandardMaterial>,
    MeshMaterial3d<HalftoneMaterial>,
    MeshMaterial3d<BlinnPhongMaterial>,
    MeshMaterial3d<RingMaterial>,
    MeshMaterial3d<LiquidMaterial>,
    MeshMaterial3d<FluidMaterial>,
);

fn put_mesh(entity: &mut EntityWorldMut, form: u8, in_place: bool) {
    fn swap<M: Material>(entity: &mut EntityWorldMut, id: u8, in_place: bool) {
        if !entity.contains::<MeshMaterial3d<M>>() {
            entity.remove::<Materials>();
        }
        put(entity, MeshMaterial3d::<M>(asset(id)), in_place);
    }
    put(entity, Mesh3d(asset(u8::from(form >= 5))), in_place);
    match form {
        0..=2 => swap::<StandardMaterial>(entity, form % 2, in_place),
        3 => swap::<HalftoneMaterial>(entity, 0, in_place),
        4 => swap::<BlinnPhongMaterial>(entity, 0, in_place),
        5 => swap::<RingMaterial>(entity, 0, in_place),
        6 | 7 => swap::<LiquidMaterial>(entity, form % 2, in_place),
        _ => swap::<FluidMaterial>(entity, 0, in_place),
    }
}

fn put_style(entity: &mut EntityWorldMut, form: u8, in_place: bool) {
    match form % 3 {
        0 => put(entity, Restyle(Halftone::comic()), in_place),
        form => put(
            entity,
            Restyle(BlinnPhong { shininess: 3.0 * f32::from(form), ..BlinnPhong::plastic() }),
            in_place,
        ),
    }
}

#[rustfmt::skip]
const PARTS: &[Part] = &[
    Part { name: "Mesh3d", put: put_mesh, take: |entity| _ = entity.remove::<(Mesh3d, Materials)>() },
    Part { name: "Restyle", put: put_style, take: |entity| _ = entity.remove::<(Restyle<Halftone>, Restyle<BlinnPhong>)>() },
    part!(KeepMaterials, |_form| KeepMaterials),
    part!(Tint, |form| Tint::new(color(form))),
    part!(Flash, |form| Flash { color: color(form).with_alpha(0.6), playback: held(0.2), ..default() }),
    part!(Fade, |form| Fade { form: FadeForm::Dither, ..Fade::new(0.3 * f32::from(form % 3)) }),
    part!(OnGround, |_form| OnGround::default()),
    part!(NotGround, |_form| NotGround),
    part!(Outlined, |form| Outlined::new(color(form), f32::from(form % 3))),
    part!(XRay, |form| XRay::new(color(form))),
    part!(Shade, |form| Shade { shift: 0.3 * f32::from(form % 3) - 0.5, ..Shade::new(color(form)) }),
    part!(SpotInk, |_form| SpotInk),
    part!(Progress, |form| Progress(0.1 + 0.1 * f32::from(form))),
    part!(Beam, |form| Beam { width: LineWidth::Pixels(5.0), color: color(form), blending: Blending::Additive, playback: held(0.3), ..Beam::new(Vec3::Z * -0.5, Vec3::Z * 0.5) }),
    part!(RingPulse, |form| RingPulse { width: 0.3, life: Ramp::even([color(form)]), blending: Blending::Additive, playback: held(0.7), ..RingPulse::once(0.45) }),
    part!(FlyLine, |form| line(form)),
    part!(FlyRoutes, |form| {
        let mut routes = FlyRoutes::new(line(3 * form));
        routes.extend((0..=form % 3).map(|key| (key.into(), FlyRoute::arc(Vec3::ZERO, Quat::from_rotation_y(key.into()) * Vec3::X * 0.45))));
        routes
    }),
    part!(PictureParticles, |form| PictureParticles { size: 0.7, density: 5, tint: color(form), blending: Blending::Additive, playback: held(0.0), ..PictureParticles::new(asset(0)) }),
    part!(MotionTrail, |_form| MotionTrail { lifetime: 0.2, ..default() }),
    part!(Fluid, |_form| low()),
    Part { name: "MeshTag", put: |entity, form, in_place| put(entity, props::mesh_tag(form.into()), in_place), take: |entity| _ = entity.remove::<bevy::mesh::MeshTag>() },
    Part { name: "Visibility", put: |entity, form, _| _ = entity.insert(if form < 3 { Visibility::Hidden } else { Visibility::Inherited }), take: |entity| _ = entity.insert(Visibility::Inherited) },
    part!(RenderLayers, |form| RenderLayers::layer(usize::from(form < 3))),
];

#[derive(Clone, Copy, Debug)]
enum Change {
    Frame,
    Insert(&'static str, u8),
    Assign(&'static str, u8),
    Remove(&'static str),
    EditMaterials(u8),
    Sleep,
    Wake,
    Parent(usize),
    Orphan,
    CloneOver(usize),
    SaveAndLoad,
    Despawn,
}

fn any_change() -> impl Strategy<Value = (usize, Change)> {
    // Meshes and styles, which come first, are changed most.
    let part =
        || (0..PARTS.len() + 6).prop_map(|index| PARTS[index.checked_sub(6).unwrap_or(index % 2)].name);
    let change = prop_oneof![
        7 => Just(Change::Frame),
        10 => (part(), 0..9_u8).prop_map(|(part, form)| Change::Insert(part, form)),
        4 => (part(), 0..9_u8).prop_map(|(part, form)| Change::Assign(part, form)),
        7 => part().prop_map(Change::Remove),
        1 => (0..3_u8).prop_map(Change::EditMaterials),
        2 => Just(Change::Sleep),
        2 => Just(Change::Wake),
        2 => (0..CELLS).prop_map(Change::Parent),
        1 => Just(Change::Orphan),
        1 => (0..CELLS).prop_map(Change::CloneOver),
        1 => Just(Change::SaveAndLoad),
        1 => Just(Change::Despawn),
    ];
    (0..CELLS, change)
}

/// What the game means an entity to be.
#[derive(Clone, Copy)]
struct Cell {
    entity: Entity,
    forms: [Option<u8>; PARTS.len()],
    parent: Option<usize>,
    /// Bevy itself misses what is done to a sleeper's `StandardMaterial`.
    needs_touch: bool,
}

struct Game {
    stage: Stage,
    cells: [Cell; CELLS],
}

fn place(cell: usize) -> Vec3 {
    vec3((cell % 2) as f32 - 0.5, 0.004 * cell as f32, 1.4 * ((cell / 2) as f32 - 0.5))
}

impl Game {
    fn new() -> Self {
        let mut stage = Stage::only_3d(56);
        stage.ambient(0.2);
        stage.sun(vec3(0.2, 1.0, 0.3), false);
        let camera = stage.camera_at(vec3(0.0, 3.0, 3.0));
        let scaling_mode = ScalingMode::FixedVertical { viewport_height: 2.0 };
        stage.put(
            camera,
            Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }),
        );
        let floor =
            stage.mesh(Plane3d::new(Vec3::Y, Vec2::splat(3.0)), props::unlit(Color::srgb(0.1, 0.1, 0.1)));
        stage.put(floor, Transform::from_xyz(0.0, -0.35, 0.0));
        let cells = [(); CELLS].map(|()| Self::empty_cell(&mut stage));
        let mut game = Self { stage, cells };
        game.store(0, Sphere::new(0.3).mesh().uv(10, 6));
        game.store(1, Mesh::from(Plane3d::new(Vec3::Y, Vec2::splat(0.35))));
        game.store(0, props::halves([255; 4], [128, 128, 128, 255]));
        game
    }

    fn empty_cell(stage: &mut Stage) -> Cell {
        let entity = stage.spawn((Transform::default(), Visibility::default())).id();
        Cell { entity, forms: [None; PARTS.len()], parent: None, needs_touch: false }
    }

    fn store<A: Asset>(&mut self, id: u8, value: A) {
        self.stage.resource_mut::<Assets<A>>().insert(&asset(id), value).unwrap();
    }

    /// The last form needs other shaders.
    fn edit_materials(&mut self, form: u8) {
        let alpha_mode = if form == 2 { AlphaMode::Mask(0.5) } else { AlphaMode::Opaque };
        let surface = |id: u8| StandardMaterial { alpha_mode, ..props::matte(color(form + id)) };
        let lava = LiquidMaterial {
            playback: held(0.3),
            quality: LiquidQuality::Low,
            seed: form.into(),
            ..LiquidMaterial::lava()
        };
        for id in [0, 1] {
            self.store(id, surface(id));
            self.store(id, LiquidMaterial { lit: id == 1, ..lava.clone() });
        }
        self.store(0, HalftoneMaterial::new(&surface(2), Halftone::comic()));
        self.store(0, BlinnPhongMaterial::new(&surface(3), BlinnPhong::plastic()));
        let ramp = Ramp::even(vec![color(form); usize::from(form) + 1]);
        self.store(
            0,
            RingMaterial {
                ramp,
                blending: Blending::Additive,
                playback: held(0.3),
                ..RingMaterial::target()
            },
        );
        self.store(0, FluidMaterial { background: color(form), fluid: low(), ..default() });
    }

    fn family(&self, root: usize) -> Vec<usize> {
        let is_beneath = |cell: &usize| {
            std::iter::successors(Some(*cell), |at| self.cells[*at].parent).any(|at| at == root)
        };
        (0..CELLS).filter(is_beneath).collect()
    }

    fn sleeps(&self, cell: usize) -> bool {
        self.stage.entity(self.cells[cell].entity).contains::<Disabled>()
    }

    /// Puts each entity in its own cell, beneath its parent.
    fn arrange(&mut self) {
        for (index, cell) in self.cells.into_iter().enumerate() {
            let mut entity = self.stage.entity_mut(cell.entity);
            let at = place(index) - cell.parent.map_or(Vec3::ZERO, place);
            entity.get_mut::<Transform>().unwrap().set_if_neq(Transform::from_translation(at));
            match cell.parent.map(|parent| ChildOf(self.cells[parent].entity)) {
                parent if parent.as_ref() == entity.get() => {}
                Some(parent) => _ = entity.insert(parent),
                None => _ = entity.remove::<ChildOf>(),
            }
        }
    }

    fn wake(&mut self, cell: usize) {
        let mut entity = self.stage.entity_mut(self.cells[cell].entity);
        let was_asleep = entity.take::<Disabled>().is_some();
        if was_asleep {
            // Or Bevy would not move, show or hide what is beneath it.
            entity.get_mut::<Transform>().unwrap().set_changed();
            entity.get_mut::<Visibility>().unwrap().set_changed();
        }
        // One that is awake may yet fall asleep before Bevy has seen it.
        let needs_touch = self.cells[cell].needs_touch;
        self.cells[cell].needs_touch &= !was_asleep;
        if needs_touch && let Some(mut material) = entity.get_mut::<MeshMaterial3d<StandardMaterial>>() {
            material.set_changed();
        }
    }

    fn apply(&mut self, index: usize, change: Change) {
        let (cell, family) = (self.cells[index], self.family(index));
        let find = |name| PARTS.iter().position(|part| part.name == name).unwrap();
        let can_be_copied = family.len() == 1 && !self.sleeps(index);
        match change {
            Change::Frame => self.stage.step(0.05),
            Change::Insert(name, form) | Change::Assign(name, form) => {
                (PARTS[find(name)].put)(
                    &mut self.stage.entity_mut(cell.entity),
                    form,
                    matches!(change, Change::Assign(..)),
                );
                self.cells[index].forms[find(name)] = Some(form);
                self.cells[index].needs_touch |= name == "Mesh3d";
            }
            Change::Remove(name) => {
                (PARTS[find(name)].take)(&mut self.stage.entity_mut(cell.entity));
                self.cells[index].forms[find(name)] = None;
            }
            Change::EditMaterials(form) => {
                self.edit_materials(form);
                self.cells.iter_mut().for_each(|cell| cell.needs_touch = true);
            }
            Change::Sleep => {
                family.into_iter().for_each(|cell| _ = self.stage.put(self.cells[cell].entity, Disabled))
            }
            Change::Wake if cell.parent.is_none_or(|parent| !self.sleeps(parent)) => {
                family.into_iter().for_each(|cell| self.wake(cell))
            }
            // Bevy moves nothing beneath a sleeping parent.
            Change::Parent(parent)
                if !family.contains(&parent) && (!self.sleeps(parent) || self.sleeps(index)) =>
            {
                self.cells[index].parent = Some(parent)
            }
            // Bevy would show one that lost its parent and gained a hidden one in the same frame.
            Change::Orphan => {
                self.cells[index].parent = None;
                self.arrange();
                self.stage.step(0.05);
            }
            Change::CloneOver(other) if can_be_copied && other != index && self.family(other).len() == 1 => {
                self.stage.despawn(self.cells[other].entity);
                let entity = self.stage.entity_mut(cell.entity).clone_and_spawn();
                self.cells[other] = Cell { entity, needs_touch: true, ..cell };
            }
            Change::SaveAndLoad if can_be_copied => {
                self.stage.entity_mut(cell.entity).remove::<ChildOf>();
                let (text, layers) =
                    (save(&self.stage, [cell.entity]), self.stage.get::<RenderLayers>(cell.entity).cloned());
                self.stage.despawn(cell.entity);
                let entity = load(&mut self.stage, &text, default())[&cell.entity];
                layers.into_iter().for_each(|layers| _ = self.stage.put(entity, layers));
                self.cells[index] = Cell { entity, needs_touch: true, ..cell };
            }
            Change::Despawn => {
                self.stage.despawn(cell.entity);
                family.into_iter().for_each(|cell| self.cells[cell] = Self::empty_cell(&mut self.stage));
            }
            _ => {}
        }
        self.arrange();
    }

    fn replace_all(&mut self, keeps_parts: bool) {
        for index in 0..CELLS {
            _ = self.stage.try_despawn(self.cells[index].entity);
            let (fresh, cell) = (Self::empty_cell(&mut self.stage), &mut self.cells[index]);
            *cell = if keeps_parts { Cell { entity: fresh.entity, ..*cell } } else { fresh };
            for (part, form) in PARTS.iter().zip(cell.forms) {
                form.into_iter()
                    .for_each(|form| (part.put)(&mut self.stage.entity_mut(fresh.entity), form, false));
            }
        }
        self.arrange();
    }

    /// Once trails have faded.
    fn picture(&mut self) -> Picture {
        self.stage.play(0.6, 4);
        self.stage.shot()
    }

    /// The picture after these changes, and that of fresh entities.
    fn run(&mut self, changes: &[(usize, Change)]) -> [Picture; 2] {
        self.replace_all(false);
        self.edit_materials(0);
        changes.iter().for_each(|&(cell, change)| self.apply(cell, change));
        (0..CELLS).for_each(|cell| self.wake(cell));
        let lived = self.picture();
        self.replace_all(true);
        [lived, self.picture()]
    }
}

#[test]
fn any_run_of_changes_ends_in_the_picture_of_fresh_entities() {
    in_own_process!();
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let config = Config {
        cases: number("ORDER_RUNS", 10),
        rng_seed: RngSeed::Fixed(number("ORDER_SEED", 19).into()),
        max_shrink_time: 60_000,
        max_shrink_iters: 2000,
        failure_persistence: None,
        ..default()
    };
    let game = RefCell::new(Game::new());
    let outcome = TestRunner::new(config).run(&prop::collection::vec(any_change(), 1..140), |changes| {
        let [lived, fresh] = game.borrow_mut().run(&changes);
        prop_assert!(
            lived.difference(&fresh) < 0.05,
            "it differs by {} in {:?}",
            lived.difference(&fresh),
            lived.changes(&fresh).bounds()
        );
        Ok(())
    });
    outcome.map_err(|failure| format!("{failure:?}")).unwrap();
}
