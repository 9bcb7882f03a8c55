//! A game's own meshes.

use bevy::{
    mesh::morph::{MeshMorphWeights, MorphWeights},
    prelude::*,
};

use super::{Kind, ON_MESHES, effects, prepare};
use crate::harness::{CENTER, Picture, Stage, props};

/// Draws `subject`'s material on two skinned balls in different poses, and on a morphed one.
fn posed(stage: &mut Stage, subject: Entity) -> Picture {
    let copies = [(); 3].map(|()| stage.entity_mut(subject).clone_and_spawn());
    stage.put(subject, Visibility::Hidden);
    for (copy, (x, bend)) in copies.into_iter().zip([(-1.0, 0.8), (1.0, -1.1)]) {
        let mesh = Mesh3d(stage.add_asset(props::ball()));
        stage.put(copy, (mesh, Transform::from_xyz(x, 0.8, 0.0).with_scale(Vec3::splat(0.6))));
        let joint = stage.skin(copy);
        stage.put(joint, Transform::from_xyz(0.0, 0.5, 0.0).with_rotation(Quat::from_rotation_z(bend)));
    }
    let mesh = Mesh3d(stage.add_asset(props::morphing_ball()));
    let weights = (MorphWeights::new(vec![0.9], None).unwrap(), MeshMorphWeights::Reference(copies[2]));
    stage.put(copies[2], (mesh, weights, Transform::from_xyz(0.0, -1.0, 0.0).with_scale(Vec3::splat(0.6))));
    let picture = stage.shot();
    copies.into_iter().for_each(|copy| _ = stage.despawn(copy));
    picture
}

#[test]
fn skins_and_morphs_have_the_standard_silhouette() {
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    let standard = stage.quad(props::unlit(Color::WHITE));
    let wanted = posed(&mut stage, standard);
    assert!(wanted.crop([0, 72], [128, 56]).bounds().width() > 68.0, "the morph applies");
    // A sector is a disc, and so never fills a mesh.
    for effect in effects(ON_MESHES).filter(|effect| effect.name != "sector") {
        let difference = effect.with(&mut stage, show, posed).silhouette_difference(&wanted);
        assert!(difference <= 4, "{} differs in {difference} pixels", effect.name);
    }
}

#[test]
fn meshes_without_uvs_or_normals_or_with_odd_scales_are_drawn() {
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    let bare = stage.add_asset(
        props::wall(2.0)
            .with_removed_attribute(Mesh::ATTRIBUTE_UV_0)
            .with_removed_attribute(Mesh::ATTRIBUTE_NORMAL),
    );
    let ball = stage.add_asset(props::ball());
    for effect in effects(ON_MESHES) {
        effect.with(&mut stage, show, |stage, entity| {
            let usual = stage.shot().around(CENTER, 12).brightness();
            let cases = [
                ("bare", &bare, Vec3::ONE),
                ("stretched", &ball, Vec3::new(1.8, 1.2, 0.1)),
                ("mirrored", &ball, Vec3::new(-1.8, 1.2, 0.1)),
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
    let mut stage = Stage::new();
    let show = prepare(&mut stage);
    for effect in effects(&[Kind::Shape]) {
        effect.with(&mut stage, show, |stage, entity| {
            stage.get_mut::<Transform>(entity).unwrap().translation.x = 2.2;
            assert!(stage.shot().drawn().len() > 20, "{}", effect.name);
        });
    }
}
