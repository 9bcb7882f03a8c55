//! A game's own meshes.

use bevy::{
    mesh::morph::{MeshMorphWeights, MorphWeights},
    prelude::*,
};

use super::{Kind, ON_MESHES, effects, prepare};
use crate::harness::{CENTER, Picture, Stage, in_own_process, props};

/// Draws `subject`'s material on two skinned balls in different poses, and on two morphed ones.
fn posed(stage: &mut Stage, subject: Entity) -> Picture {
    let copies = [(); 4].map(|()| stage.entity_mut(subject).clone_and_spawn());
    stage.put(subject, Visibility::Hidden);
    for (copy, (x, bend)) in copies.into_iter().zip([(-1.0, 0.8), (1.0, -1.1)]) {
        let mesh = Mesh3d(stage.add_asset(props::ball()));
        stage.put(copy, (mesh, Transform::from_xyz(x, 0.8, 0.0).with_scale(Vec3::splat(0.6))));
        let joint = stage.skin(copy);
        stage.put(joint, Transform::from_xyz(0.0, 0.5, 0.0).with_rotation(Quat::from_rotation_z(bend)));
    }
    let mesh = Mesh3d(stage.add_asset(props::morphing(props::ball())));
    for (copy, x, weight) in [(copies[2], -0.5, 0.9), (copies[3], 1.4, -0.5)] {
        let weights = (MorphWeights::new(vec![weight], None).unwrap(), MeshMorphWeights::Reference(copy));
        stage.put(
            copy,
            (mesh.clone(), weights, Transform::from_xyz(x, -1.0, 0.0).with_scale(Vec3::splat(0.6))),
        );
    }
    let picture = stage.shot();
    copies.into_iter().for_each(|copy| _ = stage.despawn(copy));
    picture
}

#[test]
fn skins_and_morphs_have_the_standard_silhouette() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let standard = stage.quad(props::unlit(Color::WHITE));
    let wanted = posed(&mut stage, standard);
    assert!(wanted.crop([0, 72], [94, 56]).bounds().width() > 68.0, "the morph applies");
    // A sector is a disc, and so never fills a mesh. A marker takes only its size from one.
    for effect in effects(ON_MESHES).filter(|effect| !["sector", "ring on the ground"].contains(&effect.name))
    {
        let picture = effect.with(&mut stage, show, posed);
        let holes = if effect.name == "fade" { wanted.drawn().len() - picture.drawn().len() } else { 0 };
        let difference = picture.silhouette_difference(&wanted) - holes;
        assert!(
            difference <= 4 && holes < wanted.drawn().len() / 5,
            "{} differs in {difference} pixels",
            effect.name
        );
    }
}

#[test]
fn meshes_without_uvs_or_normals_or_with_odd_scales_are_drawn() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    let bare = stage.add_asset(
        props::wall(2.0)
            .with_removed_attribute(Mesh::ATTRIBUTE_UV_0)
            .with_removed_attribute(Mesh::ATTRIBUTE_NORMAL),
    );
    let (ball, wall) = (stage.add_asset(props::ball()), stage.add_asset(props::wall(2.0)));
    for effect in effects(ON_MESHES) {
        effect.with(&mut stage, show, |stage, entity| {
            let usual = stage.shot().around(CENTER, 12).brightness();
            // A marker's mesh must be flat.
            let ball = if effect.name == "ring on the ground" { &wall } else { &ball };
            let cases = [
                ("bare", &bare, Vec3::ONE),
                ("stretched", ball, Vec3::new(1.8, 1.2, 0.1)),
                ("mirrored", ball, Vec3::new(-1.8, 1.2, 0.1)),
            ];
            for (case, mesh, scale) in cases {
                stage.put(entity, (Mesh3d(mesh.clone()), Transform::from_scale(scale)));
                let ratio = stage.shot().around(CENTER, 12).brightness() / usual;
                let lit = effect.kind == Kind::Solid && effect.name != "liquid";
                assert!(
                    if lit { (0.8..1.25).contains(&ratio) } else { ratio > 0.3 },
                    "{} is {ratio} times as bright on a {case} mesh",
                    effect.name
                );
            }
        });
    }
}

#[test]
fn a_shape_whose_origin_is_off_screen_still_shows_what_is_on_it() {
    in_own_process!();
    let mut stage = Stage::only_3d(128);
    let show = prepare(&mut stage);
    for effect in effects(&[Kind::Shape]) {
        effect.with(&mut stage, show, |stage, entity| {
            stage.get_mut::<Transform>(entity).unwrap().translation.x = 2.2;
            assert!(stage.shot().drawn().len() > 20, "{}", effect.name);
        });
    }
}

#[cfg(bevy_0_20)]
fn compressed(mesh: &Mesh) -> Mesh {
    let mut mesh = mesh.clone();
    mesh.compress_positions().unwrap().compress_normals().unwrap().compress_uv0().unwrap().compress_indices();
    mesh
}

/// Oblong, off its origin and with part of the UV square, so that every range matters.
#[cfg(bevy_0_20)]
fn awkward_wall() -> Mesh {
    let mut mesh = props::wall(2.0).scaled_by(vec3(1.5, 0.8, 1.0)).translated_by(vec3(0.2, -0.1, 0.0));
    if let Some(bevy::mesh::VertexAttributeValues::Float32x2(uvs)) = mesh.attribute_mut(Mesh::ATTRIBUTE_UV_0)
    {
        uvs.iter_mut().for_each(|uv| *uv = [0.1 + 0.5 * uv[0], 0.05 + 0.9 * uv[1]]);
    }
    mesh
}

#[test]
#[cfg(bevy_0_20)]
fn a_compressed_mesh_looks_like_the_plain_one() {
    in_own_process!();
    use bevy_shaderworks::prelude::*;
    fn assert_alike<C: Component + From<Handle<Mesh>>>(
        stage: &mut Stage,
        entity: Entity,
        mesh: &Mesh,
        case: &str,
    ) {
        let [plain, packed] = [mesh.clone(), compressed(mesh)].map(|mesh| {
            let mesh = C::from(stage.add_asset(mesh));
            stage.put(entity, mesh);
            stage.shot()
        });
        let difference = packed.difference(&plain);
        assert!(plain.drawn().len() > 100 && difference < 0.3, "{case} differs by {difference}");
    }
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    stage.put(
        show.camera,
        (bevy::core_pipeline::prepass::DepthPrepass, bevy::core_pipeline::prepass::NormalPrepass),
    );
    for effect in effects(ON_MESHES) {
        // A marker's mesh must be flat.
        let ball = (effect.name != "ring on the ground").then(props::ball);
        for mesh in [awkward_wall()].into_iter().chain(ball) {
            effect.with(&mut stage, show, |stage, entity| {
                assert_alike::<Mesh3d>(stage, entity, &mesh, effect.name)
            });
        }
    }

    let backdrop = stage.mesh(props::wall(8.0), props::unlit(Color::BLACK));
    stage.put(backdrop, Transform::from_xyz(0.0, 0.0, -0.5));
    let marking = stage.quad(RingMaterial::default());
    stage.put(marking, OnGround::default());
    assert_alike::<Mesh3d>(&mut stage, marking, &awkward_wall(), "a ring on the ground");

    stage.despawn(show.camera);
    stage.camera_2d();
    let gradient = MeshMaterial2d::<GradientMaterial>(stage.add_asset(GradientMaterial::default()));
    let sprite = stage.spawn((gradient, Transform::from_scale(Vec3::splat(32.0)))).id();
    assert_alike::<Mesh2d>(&mut stage, sprite, &awkward_wall(), "a 2D gradient");
}
