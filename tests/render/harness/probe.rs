//! Shows what the prepasses hold.

use bevy::{asset::uuid_handle, prelude::*, render::render_resource::AsBindGroup, shader::ShaderRef};

use super::Stage;

const SHADER: Handle<Shader> = uuid_handle!("7f0c2d54-91ab-4e36-b8d2-3c5e6a1f9047");
const SOURCE: &str = "
#import bevy_pbr::prepass_utils::{prepass_depth, prepass_motion_vector, prepass_normal}
@fragment
fn fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
    let depth = prepass_depth(at, 0u);
    let motion = prepass_motion_vector(at, 0u);
    let held = vec3(30.0 * depth, 0.5 + 0.5 * prepass_normal(at, 0u).x, 0.5 + 6.0 * (motion.x + 0.5 * motion.y));
    return vec4(held * sign(depth), 1.0);
}";

/// Red is depth, green the normal and blue the motion. Add its `MaterialPlugin`.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct Probe {}

impl Material for Probe {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }
}

impl Stage {
    /// Gives the camera all three prepasses, and covers its view with a [`Probe`].
    pub fn probe(&mut self, camera: Entity) -> Entity {
        use bevy::core_pipeline::prepass::{DepthPrepass, MotionVectorPrepass, NormalPrepass};
        self.shader(&SHADER, SOURCE);
        self.put(camera, (DepthPrepass, NormalPrepass, MotionVectorPrepass));
        let probe = self.quad(Probe {});
        self.put(probe, (Transform::from_xyz(0.0, 0.0, -0.5), ChildOf(camera), bevy::light::NotShadowCaster))
    }
}

impl Stage {
    /// The number of samples of each camera's depth that shaders may read.
    pub fn readable_depths(&mut self) -> Vec<u32> {
        let renderer = self.app.sub_app_mut(bevy::render::RenderApp).world_mut();
        #[cfg(not(bevy_0_20))]
        let textures: Vec<_> = renderer
            .query::<&bevy::render::view::ViewDepthTexture>()
            .iter(renderer)
            .map(|depth| &depth.texture)
            .collect();
        #[cfg(bevy_0_20)]
        let textures: Vec<_> = renderer
            .query::<&bevy::render::view::ViewDepthStencilTexture>()
            .iter(renderer)
            .map(|depth| depth.texture())
            .collect();
        let readable = textures.iter().filter(|depth| {
            depth.usage().contains(bevy::render::render_resource::TextureUsages::TEXTURE_BINDING)
        });
        readable.map(|depth| depth.sample_count()).collect()
    }
}
