//! Simple movement, for showing things off.

use bevy::prelude::*;

use crate::{
    base::{
        AppExt, Private, Runtime, SchedulePlugin, ShaderworksSystems, check_plugin, ever_spawned,
        needs_plugin, sanitize,
    },
    settings::{Clocks, Playback},
};

/// Runs [`Spin`] and [`Orbit`].
pub struct MotionPlugin;

impl Plugin for MotionPlugin {
    fn build(&self, app: &mut App) {
        app.add_once(SchedulePlugin)
            .register_type::<Spin>()
            .provide_anywhere::<Spin>()
            .register_type::<Orbit>()
            .provide_anywhere::<Orbit>()
            .add_systems(
                PostUpdate,
                (spin.run_if(ever_spawned::<Spin>), orbit.run_if(ever_spawned::<Orbit>))
                    .chain()
                    .before(ShaderworksSystems::Effects)
                    .before(TransformSystems::Propagate),
            );
    }
}

/// Tumbles an entity by steadily growing XYZ Euler angles, on top of the rotation that it has.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::motion"]
pub struct Spin {
    /// Radians per second about X, Y and Z.
    #[reflect(@-3.0..=3.0_f32)]
    pub rotation_speed: Vec3,
    /// Its speed, pause and clock apply.
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub turned: Runtime<EulerAngles>,
}

needs_plugin!(Spin, "MotionPlugin");

#[derive(Clone, Default)]
pub struct EulerAngles(bevy::math::DVec3);

impl EulerAngles {
    fn rotation(&self) -> Quat {
        bevy::math::DQuat::from_euler(EulerRot::XYZ, self.0.x, self.0.y, self.0.z).as_quat()
    }
}

impl Default for Spin {
    fn default() -> Self {
        Self::new(Vec3::new(-0.1, 0.2, 0.0))
    }
}

impl Spin {
    /// Spins at this many radians per second about X, Y and Z.
    pub fn new(rotation_speed: Vec3) -> Self {
        Self { rotation_speed, playback: default(), turned: default() }
    }
}

/// Carries an entity around an axis, from wherever it is. Its rotation is left alone.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[component(on_add = check_plugin::<Self>)]
#[type_path = "bevy_shaderworks::motion"]
pub struct Orbit {
    /// A point on the axis, in the parent's space.
    pub center: Vec3,
    /// The direction of the axis. Zero stops the orbit.
    #[reflect(@-1.0..=1.0_f32)]
    pub axis: Vec3,
    /// Radians per second, anticlockwise as seen from the axis's tip.
    #[reflect(@-3.0..=3.0_f32)]
    pub rotation_speed: f32,
    /// Its speed, pause and clock apply.
    pub playback: Playback,
    #[doc(hidden)]
    #[reflect(ignore)]
    pub _private: Private,
}

needs_plugin!(Orbit, "MotionPlugin");

impl Default for Orbit {
    fn default() -> Self {
        Self::new(Vec3::Y, -core::f32::consts::FRAC_PI_2)
    }
}

impl Orbit {
    /// Circles `axis` through the origin, at this many radians per second.
    pub fn new(axis: Vec3, rotation_speed: f32) -> Self {
        Self { center: Vec3::ZERO, axis, rotation_speed, playback: default(), _private: default() }
    }
}

fn spin(clocks: Clocks, mut spinning: Query<(&mut Spin, &mut Transform)>) {
    for (mut spin, mut transform) in &mut spinning {
        let spin = spin.bypass_change_detection();
        let turn = spin.rotation_speed.map(sanitize::finite).as_dvec3() * spin.playback.tick(&clocks);
        if spin.rotation_speed != Vec3::ZERO && spin.playback.is_running(&clocks) {
            clocks.frames.request_another();
        }
        if turn != default() {
            let angles = &mut *spin.turned;
            let own = transform.rotation * angles.rotation().inverse();
            angles.0 += turn;
            transform.rotation = (own * angles.rotation()).normalize();
        }
    }
}

fn orbit(clocks: Clocks, mut orbiting: Query<(&mut Orbit, &mut Transform)>) {
    for (mut orbit, mut transform) in &mut orbiting {
        let orbit = orbit.bypass_change_detection();
        let angle = f64::from(sanitize::finite(orbit.rotation_speed)) * orbit.playback.tick(&clocks);
        if orbit.rotation_speed != 0.0 && orbit.axis != Vec3::ZERO && orbit.playback.is_running(&clocks) {
            clocks.frames.request_another();
        }
        if let Some(axis) = orbit.axis.as_dvec3().try_normalize().filter(|_| angle != 0.0) {
            let center = orbit.center.map(sanitize::finite).as_dvec3();
            let arm = transform.translation.as_dvec3() - center;
            transform.translation = (center + arm.rotate_axis(axis, angle)).as_vec3();
        }
    }
}
