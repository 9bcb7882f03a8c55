//! What is compared with what.

mod flashes;
mod fluid;
mod lines;
mod liquid;
mod lit;
mod outlines;
mod particles;
mod pulses;
mod trails;
mod upkeep;

use bevy::{
    camera::RenderTarget,
    picking::pointer::{Location, PointerAction, PointerId, PointerInput},
    prelude::*,
};
use bevy_shaderworks::prelude::*;

pub use upkeep::shrink_view;

use crate::side::{SIZE, Scene, scale_factor};

pub struct Case {
    pub name: &'static str,
    pub ours: Scene,
    pub baseline: Scene,
    /// Whether it has a count that can be multiplied.
    pub scales: bool,
}

/// Marks the entities that make up a case's count.
#[derive(Component, Clone)]
pub struct Counted;

const fn case(name: &'static str, ours: Scene, baseline: Scene, scales: bool) -> Case {
    Case { name, ours, baseline, scales }
}

/// A scene in an app with every one of our plugins.
pub const fn ours(spawn: fn(&mut World, f32)) -> Scene {
    Scene { plugins: |app| _ = app.add_plugins(ShaderworksPlugins), spawn }
}

const fn plain(spawn: fn(&mut World, f32)) -> Scene {
    Scene { plugins: |_| {}, spawn }
}

/// The same as [`ours`], with a pointer that circles the middle of the view.
const fn pointed(spawn: fn(&mut World, f32)) -> Scene {
    Scene {
        plugins: |app| {
            _ = app.add_plugins(ShaderworksPlugins).add_systems(Update, circle).world_mut().spawn(POINTER)
        },
        spawn,
    }
}

pub const CASES: &[Case] = &[
    case("halftone_lit", ours(lit::comic), plain(lit::standard), false),
    case("comic_page", ours(lit::comic_page), plain(lit::standard), false),
    case("phong_fragment", ours(lit::per_fragment), plain(lit::standard), false),
    case("restyle_materials", ours(lit::crowd::<500, true>), plain(lit::crowd::<500, false>), true),
    case("particles_1m", pointed(particles::picture::<1000, 180>), particles::hanabi::<1000, 180>(), true),
    case("particles_discs", pointed(particles::picture::<142, 200>), particles::hanabi::<142, 200>(), false),
    case("fly_lines_10k", ours(lines::fly_lines), lines::GIZMOS, true),
    case("trails_1k", trails::TRAILS, trails::GIZMOS, true),
    case("pulses_1k", ours(pulses::pulses), pulses::TAGGED, true),
    case("liquid", pointed(liquid::usual), liquid::direct::<0x64564>(), false),
    case("fluid", fluid::OURS, fluid::TEXTBOOK, false),
    case("flash_crowd", ours(flashes::meshes::<true>), ours(flashes::meshes::<false>), true),
    case("flash_sprites", ours(flashes::sprites::<true>), ours(flashes::sprites::<false>), true),
    case("restyle_edited", upkeep::TWEENED_LEVEL, upkeep::STILL_LEVEL, false),
    case("fluids_hidden", ours(upkeep::hidden_fluids), ours(|world, _| shrink_view(world)), false),
    case("halftone_classic", ours(lit::classic), lit::FLAT_COLOR, false),
    case("phong_vertex", ours(lit::per_vertex), ours(lit::per_fragment), false),
    case("restyle_crowd", ours(lit::crowd::<50, true>), plain(lit::crowd::<50, false>), false),
    case("outline_one", ours(outlines::boxes::<1>), ours(outlines::boxes::<0>), false),
    case("outlines_200", ours(outlines::boxes::<200>), ours(outlines::boxes::<1>), false),
    case("particles_icons", ours(particles::icons::<400, 8>), ours(particles::icons::<1, 160>), true),
    case("fly_routes_10k", ours(lines::routes), lines::GIZMOS, true),
    case("fly_lines_replaced", lines::REPLACED, ours(lines::fly_lines), false),
    case("plain_quads_10k", plain(lines::plain_quads), plain(|_, _| {}), true),
    case("liquid_mesh", ours(liquid::on_mesh), liquid::direct::<0x64564>(), false),
    case("liquid_low", pointed(liquid::low), liquid::direct::<0x31222>(), false),
    case("idle", ours(|_, _| {}), plain(|_, _| {}), false),
];

const POINTER: PointerId = PointerId::Custom(bevy::asset::uuid::Uuid::nil());

fn circle(time: Res<Time>, target: Single<&RenderTarget>, mut input: MessageWriter<PointerInput>) {
    if let Some(target) = target.normalize(None) {
        let position = SIZE.as_vec2() / 2.0 + 200.0 * Vec2::from_angle(5.0 * time.elapsed_secs());
        input.write(PointerInput::new(
            POINTER,
            Location { target, position },
            PointerAction::Move { delta: Vec2::ONE },
        ));
    }
}

/// Evenly scattered values from 0 to 1, the same in every run.
pub fn scatter(index: usize) -> Vec4 {
    (bevy::math::DVec4::new(0.856_674_883_9, 0.733_891_856_6, 0.628_706_721, 0.538_597_257_2) * index as f64)
        .fract()
        .as_vec4()
}

/// A point of the XY plane that the camera sees.
pub fn in_view(share: Vec2) -> Vec3 {
    ((share - 0.5) * Vec2::new(19.0, 10.5)).extend(0.0)
}

/// Theirs is in physical pixels.
fn set_gizmo_width(world: &mut World, width: LineWidth) {
    if let LineWidth::Pixels(pixels) = width {
        world.resource_mut::<GizmoConfigStore>().config_mut::<DefaultGizmoConfigGroup>().0.line.width =
            pixels * scale_factor();
    }
}

/// A quad that covers the view.
fn cover<M: Material>(world: &mut World, material: M) {
    let half_height = 18.0 * 17.5_f32.to_radians().tan();
    let look = (
        Mesh3d(world.add_asset(Rectangle::new(2.0 * half_height * 16.0 / 9.0, 2.0 * half_height))),
        MeshMaterial3d::<M>(world.add_asset(material)),
    );
    world.spawn(look);
}

/// Declares a baseline's `Material`, with a fragment shader from this folder, and a plugin for it.
macro_rules! baseline_material {
    ($material:ident, $shader:literal, $uuid:literal, $alpha:expr) => {
        const SHADER: Handle<Shader> = bevy::asset::uuid_handle!($uuid);

        impl Material for $material {
            fn fragment_shader() -> bevy::shader::ShaderRef {
                SHADER.into()
            }

            fn alpha_mode(&self) -> AlphaMode {
                $alpha
            }
        }

        fn add_material(app: &mut App) -> &mut App {
            bevy::shader::load_shader_library!(app, "finish.wgsl");
            bevy::asset::load_internal_asset!(app, SHADER, $shader, Shader::from_wgsl);
            app.add_plugins(MaterialPlugin::<$material>::default())
        }
    };
}
use baseline_material;
