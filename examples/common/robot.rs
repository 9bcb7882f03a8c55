//! A small skinned robot, built from primitives, that walks on the spot.

use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::{
    camera::visibility::NoFrustumCulling,
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

use super::courtyard::rgb;

const BODY: usize = 0;
const HEAD: usize = 1;
/// Each limb is two joints: its root, then its bend. Left arm, right arm, left leg, right leg.
const LIMBS: [usize; 4] = [2, 4, 6, 8];
const STEPS_PER_SECOND: f32 = 1.1;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, animate);
}

/// On the robot's root.
#[derive(Component)]
pub struct Robot {
    /// From 0, standing, to 1, in full stride.
    pub stride: f32,
    joints: Vec<Entity>,
}

impl Robot {
    /// The bones of the right arm: its shoulder, then its elbow. Both hang down their own −Y.
    pub fn right_arm(&self) -> [Entity; 2] {
        [0, 1].map(|bend| self.joints[LIMBS[1] + bend])
    }
}

/// Where each joint is at rest, and its parent.
fn skeleton() -> Vec<(Vec3, Option<usize>)> {
    let mut joints = vec![(Vec3::Y * 0.75, None), (Vec3::Y * 1.35, Some(BODY))];
    for root in [
        Vec3::new(0.47, 1.22, 0.0),
        Vec3::new(-0.47, 1.22, 0.0),
        Vec3::new(0.19, 0.68, 0.0),
        Vec3::new(-0.19, 0.68, 0.0),
    ] {
        joints.extend([(root, Some(BODY)), (root - Vec3::Y * 0.29, Some(joints.len()))]);
    }
    joints
}

/// Binds a shape to `joint`, and below the height `bend` to the next one.
fn bound(shape: impl Into<Mesh>, place: Transform, joint: usize, bend: Option<f32>) -> Mesh {
    let mesh = shape.into().transformed_by(place);
    let heights = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .and_then(VertexAttributeValues::as_float3)
        .into_iter()
        .flatten();
    let lower = |height: f32| bend.map_or(0.0, |bend| ((bend - height) / 0.2 + 0.5).clamp(0.0, 1.0));
    let weights: Vec<_> = heights.map(|[_, y, _]| [1.0 - lower(*y), lower(*y), 0.0, 0.0]).collect();
    let joints = vec![[joint as u16, (joint + usize::from(bend.is_some())) as u16, 0, 0]; weights.len()];
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(joints))
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights)
}

fn parts() -> Vec<(StandardMaterial, Vec<Mesh>)> {
    let blob = |at: [f32; 3], radii: [f32; 3], joint| {
        let place = Transform::from_translation(at.into()).with_scale(radii.into());
        bound(Sphere::new(1.0).mesh().uv(32, 20), place, joint, None)
    };
    let mut shell = vec![bound(Capsule3d::new(0.37, 0.22), Transform::from_xyz(0.0, 1.0, 0.0), BODY, None)];
    let mut cream = vec![
        blob([0.0, 1.76, 0.0], [0.5, 0.41, 0.43], HEAD),
        blob([0.0, 0.98, 0.24], [0.24, 0.26, 0.16], BODY),
    ];
    let mut dark = vec![
        blob([0.0, 1.76, 0.19], [0.39, 0.25, 0.28], HEAD),
        bound(Cylinder::new(0.02, 0.26), Transform::from_xyz(0.0, 2.26, 0.0), HEAD, None),
    ];
    let mut trim = vec![blob([0.0, 2.42, 0.0], [0.08; 3], HEAD)];
    let mut eyes = Vec::new();
    for side in [-1.0, 1.0] {
        eyes.push(blob([0.15 * side, 1.78, 0.43], [0.055, 0.085, 0.035], HEAD));
        let ear = Transform::from_xyz(0.49 * side, 1.76, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
        shell.push(bound(Cylinder::new(0.14, 0.12), ear, HEAD, None));
    }
    for limb in LIMBS {
        let root = skeleton()[limb].0;
        let tube = Capsule3d::new(0.095, 0.5).mesh().rings(10);
        cream.push(bound(
            tube,
            Transform::from_translation(root - Vec3::Y * 0.26),
            limb,
            Some(root.y - 0.29),
        ));
        if limb < LIMBS[2] {
            shell.push(blob([root.x * 0.95, root.y, 0.0], [0.15; 3], limb));
            trim.push(blob([root.x, root.y - 0.56, 0.0], [0.135; 3], limb + 1));
        } else {
            dark.push(blob([root.x, 0.11, 0.07], [0.15, 0.11, 0.24], limb + 1));
        }
    }
    let glow = StandardMaterial { emissive: rgb(0xa8f6ff).into(), ..rgb(0x70e0ff).into() };
    vec![
        (rgb(0xe8432e).into(), shell),
        (rgb(0xf4ead8).into(), cream),
        (rgb(0x232a45).into(), dark),
        (rgb(0xffc226).into(), trim),
        (glow, eyes),
    ]
}

/// Spawns the robot at the origin, facing +Z.
pub fn spawn(commands: &mut Commands, assets: &AssetServer) -> Entity {
    let root = commands.spawn((Transform::default(), Visibility::default())).id();
    let (skeleton, mut joints) = (skeleton(), Vec::new());
    for (place, parent) in &skeleton {
        let (origin, parent) =
            parent.map_or((Vec3::ZERO, root), |parent| (skeleton[parent].0, joints[parent]));
        joints.push(
            commands
                .spawn((Transform::from_translation(place - origin), Visibility::default(), ChildOf(parent)))
                .id(),
        );
    }
    let poses: Vec<_> = skeleton.iter().map(|(place, _)| Mat4::from_translation(-*place)).collect();
    let skin = SkinnedMesh {
        inverse_bindposes: assets.add(SkinnedMeshInverseBindposes::from(poses)),
        joints: joints.clone(),
    };
    for (material, pieces) in parts() {
        let merge = |mut whole: Mesh, piece| {
            whole.merge(&piece).map(|()| whole).expect("primitives have the same attributes")
        };
        let mesh = Mesh3d(assets.add(pieces.into_iter().reduce(merge).expect("each material has a piece")));
        let material = MeshMaterial3d(assets.add(material));
        commands.spawn((mesh, material, skin.clone(), NoFrustumCulling, ChildOf(root)));
    }
    commands.entity(root).insert(Robot { stride: 1.0, joints }).id()
}

/// Poses every robot for this moment.
pub fn animate(time: Res<Time>, robots: Query<&Robot>, mut transforms: Query<&mut Transform>) {
    let phase = (time.elapsed_secs_f64() * f64::from(STEPS_PER_SECOND)).fract() as f32 * TAU + 1.2;
    for Robot { stride, joints } in &robots {
        let mut turns = vec![
            Quat::from_rotation_y(0.12 * stride * phase.sin()),
            Quat::from_rotation_z(0.08 * phase.sin()),
        ];
        for (limb, way) in [1.0, -1.0, -1.0, 1.0].into_iter().enumerate() {
            let (swing, lift) = (way * stride * phase.sin(), (-way * phase.cos()).max(0.0) * stride);
            turns.extend(match limb {
                0 | 1 => [
                    Quat::from_euler(EulerRot::XYZ, 0.8 * swing, 0.0, 0.22 * way),
                    Quat::from_rotation_x(-0.25 - 0.45 * stride),
                ],
                _ => [Quat::from_rotation_x(0.6 * swing - 0.3 * lift), Quat::from_rotation_x(0.9 * lift)],
            });
        }
        for (index, (joint, turn)) in joints.iter().zip(turns).enumerate() {
            if let Ok(mut transform) = transforms.get_mut(*joint) {
                transform.rotation = turn;
                if index == BODY {
                    transform.translation.y = 0.75 - 0.06 * stride * phase.sin().powi(2);
                }
            }
        }
    }
}
