//! A headless app with one render target, for asserting on pixels.

#[path = "../../../examples/common/headless.rs"]
pub mod headless;
pub mod other_compilers;
mod picture;
mod pointers;
mod probe;
pub mod props;
pub mod scene_files;
#[path = "../../../examples/common/version.rs"]
pub mod version;

use std::{
    ops::{Deref, DerefMut},
    sync::{Mutex, MutexGuard},
};

use bevy::{
    asset::UnapprovedPathMode,
    camera::{RenderTarget, Viewport},
    core_pipeline::{
        core_3d::Transparent3d,
        tonemapping::{DebandDither, Tonemapping},
    },
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    log::Level,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_phase::ViewSortedRenderPhases,
        render_resource::{
            CachedPipeline, CachedPipelineState, FragmentState, PipelineCache, PipelineDescriptor,
            RenderPipelineDescriptor, TextureFormat,
        },
        renderer::RenderDevice,
        settings::{WgpuLimits, WgpuSettings, WgpuSettingsPriority},
    },
    shader::ShaderDefVal,
    sprite_render::SpriteRenderPlugin,
    ui_render::UiRenderPlugin,
};
use bevy_shaderworks::prelude::*;

use headless::Headless;
pub use picture::{Picture, encode};
pub use probe::Probe;

pub const SIZE: UVec2 = UVec2::splat(128);
pub const CENTER: UVec2 = UVec2::splat(64);

/// Logs are global, so only one app may run at a time if each is to answer for its own.
pub fn exclusive() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    headless::take_logs(Level::ERROR);
    headless::take_logs(Level::WARN);
    turn
}

/// Runs the calling test again in a new process with this environment variable, for what Bevy
/// decides only once. True there, and false here. Other tests go on meanwhile.
pub fn is_own_process(variable: &str, value: &str) -> bool {
    if std::env::var(variable).is_ok_and(|found| found == value) {
        return true;
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again
        .args(["--exact", std::thread::current().name().unwrap()])
        .env(variable, value)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "{report}{}", String::from_utf8_lossy(&output.stderr));
    false
}

/// Begins a test that draws much. Mesa 22 leaks a copy of some shaders at each draw, which one process
/// for all tests would keep.
macro_rules! in_own_process {
    () => {
        if !crate::harness::is_own_process("OWN_PROCESS", "1") {
            return;
        }
    };
}
pub(crate) use in_own_process;

/// A stage under WebGL2's limits, in the process that [`is_own_process`] starts.
pub fn webgl2_stage() -> Option<Stage> {
    is_own_process("WGPU_SETTINGS_PRIO", "webgl2").then(|| {
        let stage = Stage::new();
        assert_eq!(stage.resource::<RenderDevice>().limits().max_storage_buffers_per_shader_stage, 0);
        stage
    })
}

/// In a scene this small, handing systems to other threads takes a third of each frame.
fn run_on_one_thread(app: &mut App) {
    for sub_app in app.sub_apps_mut().iter_mut() {
        for (label, schedule) in sub_app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
            // As Bevy had it: the renderer applies those commands later.
            schedule.set_apply_final_deferred(label != &ExtractSchedule as &dyn ScheduleLabel);
        }
    }
}

/// How to set a [`Stage`] up.
pub struct Setup {
    pub size: UVec2,
    /// As in a game, where a mesh is not drawn until its shader is ready.
    pub background_compilation: bool,
    /// As in a game, where systems share threads and the renderer has its own. Frames then come by `Readback`.
    pub pipelined: bool,
    /// Whether Bevy draws sprites, 2D meshes and UI. Their systems take time in each frame, used or not.
    pub draws_2d: bool,
    /// Those of the device, which then has none of the optional features.
    pub limits: Option<WgpuLimits>,
    /// Keeps values above 1, and NaN.
    pub float_target: bool,
    /// The assets folder, which is then watched for edits. By default there is none.
    pub assets: Option<String>,
    pub plugins: fn(&mut App),
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            size: SIZE,
            background_compilation: false,
            pipelined: false,
            draws_2d: true,
            limits: None,
            float_target: false,
            assets: None,
            plugins: |app| _ = app.add_plugins(ShaderworksPlugins),
        }
    }
}

/// Dereferences to its `World`. Any error logged while it draws fails the test.
pub struct Stage {
    pub app: App,
    pub target: Handle<Image>,
    pub size: UVec2,
    _turn: MutexGuard<'static, ()>,
}

impl Deref for Stage {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if !std::thread::panicking() && self.app.get_sub_app(RenderApp).is_some() {
            other_compilers::check(self, self.compiled()).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}

impl Stage {
    pub fn new() -> Self {
        Self::with(default())
    }

    pub fn sized(width: u32, height: u32) -> Self {
        Self::with(Setup { size: UVec2::new(width, height), ..default() })
    }

    /// A square one for a long test, with no 2D or UI renderer.
    pub fn only_3d(side: u32) -> Self {
        Self::with(Setup { size: UVec2::splat(side), draws_2d: false, ..default() })
    }

    pub fn with(setup: Setup) -> Self {
        let turn = exclusive();
        headless::check_driver().unwrap();

        let assets = AssetPlugin {
            watch_for_changes_override: Some(setup.assets.is_some()),
            file_path: setup.assets.unwrap_or("no-such-folder".into()),
            unapproved_path_mode: UnapprovedPathMode::Allow,
            ..default()
        };
        let mut app = App::new();
        let bevy =
            headless::plugins(setup.background_compilation).set(assets).disable::<bevy::winit::WinitPlugin>();
        let bevy = match setup.limits {
            Some(limits) => bevy.set(RenderPlugin {
                render_creation: WgpuSettings { priority: WgpuSettingsPriority::WebGPU, limits, ..default() }
                    .into(),
                synchronous_pipeline_compilation: !setup.background_compilation,
                ..default()
            }),
            None => bevy,
        };
        let bevy = match setup.draws_2d {
            true => bevy,
            false => bevy.disable::<SpriteRenderPlugin>().disable::<UiRenderPlugin>(),
        };
        app.add_plugins(if setup.pipelined { bevy.enable::<PipelinedRenderingPlugin>() } else { bevy });
        (setup.plugins)(app.add_plugins((version::plugin, crate::pitfalls::scenery::plugin)));
        app.insert_resource(ClearColor(Color::BLACK)).insert_resource(GlobalAmbientLight::NONE).start();
        if !setup.pipelined {
            run_on_one_thread(&mut app);
        }

        let format =
            if setup.float_target { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8UnormSrgb };
        let target = app.world_mut().add_asset(headless::target_image(setup.size, format));
        let mut stage = Self { app, target, size: setup.size, _turn: turn };
        stage.step(0.0);
        stage.warnings();
        stage
    }

    /// A plain 3D camera at `eye` that looks at the origin.
    pub fn camera_at(&mut self, eye: Vec3) -> Entity {
        let up = if eye.xz() == Vec2::ZERO { Vec3::NEG_Z } else { Vec3::Y };
        let view = (
            Camera3d::default(),
            version::sees_through_glass(),
            Transform::from_translation(eye).looking_at(Vec3::ZERO, up),
        );
        self.plain_camera(view)
    }

    /// A camera on +Z whose view of the XY plane runs from −2 to 2: 32 pixels to a unit.
    pub fn camera(&mut self) -> Entity {
        self.camera_at(Vec3::Z * 2.0 / std::f32::consts::FRAC_PI_8.tan())
    }

    /// A [`camera`](Self::camera) for the left half of the stage, and one for the right.
    pub fn split_screen(&mut self) -> [Entity; 2] {
        let half = self.size / UVec2::new(2, 1);
        [0, 1].map(|side| {
            let camera = self.camera();
            let viewport =
                Viewport { physical_position: UVec2::X * half.x * side, physical_size: half, ..default() };
            self.put(camera, Camera { viewport: Some(viewport), order: side as isize, ..default() })
        })
    }

    /// Gives the stage's image this many physical pixels to a logical one, for the cameras so far.
    pub fn scale(&mut self, scale_factor: f32) {
        for mut target in self.query::<&mut RenderTarget>().iter_mut(self) {
            if let RenderTarget::Image(image) = &mut *target {
                image.scale_factor = scale_factor;
            }
        }
    }

    pub fn camera_2d(&mut self) -> Entity {
        self.plain_camera(Camera2d)
    }

    fn plain_camera(&mut self, view: impl Bundle) -> Entity {
        let target = RenderTarget::from(self.target.clone());
        self.spawn((view, target, Msaa::Off, Tonemapping::None, DebandDither::Disabled, IsDefaultUiCamera))
            .id()
    }

    pub fn mesh<M: Material>(&mut self, mesh: impl Into<Mesh>, material: M) -> Entity {
        let parts = (Mesh3d(self.add_asset(mesh)), MeshMaterial3d::<M>(self.add_asset(material)));
        self.spawn(parts).id()
    }

    /// A square from −1 to 1.
    pub fn quad<M: Material>(&mut self, material: M) -> Entity {
        self.mesh(Rectangle::from_length(2.0), material)
    }

    pub fn shader(&mut self, handle: &Handle<Shader>, source: impl Into<String>) {
        let shader = Shader::from_wgsl(source.into(), format!("{}.wgsl", handle.id()));
        self.resource_mut::<Assets<Shader>>().insert(handle, shader).unwrap();
    }

    pub fn put(&mut self, entity: Entity, bundle: impl Bundle) -> Entity {
        self.entity_mut(entity).insert(bundle).id()
    }

    pub fn edit<M: Material>(&mut self, entity: Entity, edit: impl FnOnce(&mut M)) {
        let id = self.get::<MeshMaterial3d<M>>(entity).unwrap().id();
        edit(&mut self.resource_mut::<Assets<M>>().get_mut(id).unwrap());
    }

    pub fn step(&mut self, seconds: f64) {
        self.app.step(seconds).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Plays for `seconds` at this many frames a second.
    pub fn play(&mut self, seconds: f64, rate: u32) {
        (0..(seconds * f64::from(rate)).round() as u32).for_each(|_| self.step(1.0 / f64::from(rate)));
    }

    pub fn wait_until(&mut self, done: impl Fn(&mut World) -> bool) {
        self.app.settle_for(3, done).unwrap_or_else(|error| panic!("{error}"));
    }

    /// This moment, once every shader has compiled.
    pub fn shot(&mut self) -> Picture {
        self.wait_until(|_| true);
        self.last_frame()
    }

    /// Exactly the next frame.
    pub fn frame(&mut self, seconds: f64) -> Picture {
        self.step(seconds);
        self.last_frame()
    }

    pub fn last_frame(&self) -> Picture {
        Picture::from_bytes(self.size, &self.app.read(&self.target))
    }

    fn pipelines(&self) -> impl Iterator<Item = &CachedPipeline> {
        self.app.sub_app(RenderApp).world().resource::<PipelineCache>().pipelines()
    }

    fn compiled(&self) -> impl Iterator<Item = &RenderPipelineDescriptor> {
        self.pipelines().filter_map(|pipeline| match (&pipeline.descriptor, &pipeline.state) {
            (PipelineDescriptor::RenderPipelineDescriptor(render), CachedPipelineState::Ok(_)) => {
                Some(&**render)
            }
            _ => None,
        })
    }

    /// How many entities have a 3D mesh, which includes the helpers that draw for an effect.
    pub fn mesh_count(&mut self) -> usize {
        self.query::<&Mesh3d>().iter(self).count()
    }

    pub fn pipeline_count(&self) -> usize {
        self.pipelines().count()
    }

    /// The batches of see-through 3D meshes in the last frame.
    pub fn see_through_draws(&self) -> usize {
        let phases = self.app.sub_app(RenderApp).world().resource::<ViewSortedRenderPhases<Transparent3d>>();
        let mut draws = 0;
        for phase in phases.values() {
            let mut index = 0;
            while let Some((_, first)) = phase.items.get_index(index) {
                index += first.batch_range.len().max(1);
                draws += usize::from(!first.batch_range.is_empty());
            }
        }
        draws
    }

    /// The defs of every pipeline so far whose fragment shader is this file.
    pub fn shader_defs(&self, file: &str) -> Vec<ShaderDefVal> {
        let fragments = self.compiled().filter_map(|pipeline| pipeline.fragment.as_ref());
        let is_file = |fragment: &&FragmentState| {
            self.resource::<Assets<Shader>>()
                .get(&fragment.shader)
                .is_some_and(|shader| shader.path.ends_with(file))
        };
        fragments.filter(is_file).flat_map(|fragment| fragment.shader_defs.clone()).collect()
    }

    /// The warnings logged since the last call.
    pub fn warnings(&mut self) -> Vec<String> {
        headless::take_logs(Level::WARN)
    }
}
