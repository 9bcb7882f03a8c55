//! `Restyle` and `Tint`.

use bevy::{mesh::MeshTag, prelude::*, render::RenderPlugin};
use bevy_shaderworks::prelude::*;

use crate::harness::{CENTER, Setup, Stage, props};

const LEFT: [u32; 2] = [32, 64];
const RIGHT: [u32; 2] = [96, 64];

/// A style that shows a surface at this share of its colour, in a scene with no light.
fn glowing(share: f32) -> BlinnPhong {
    BlinnPhong { lighting: Lighting::Rig(LightRig::new(share, [])), ..default() }
}

/// Two instances of a scene whose meshes share one material, on the left and the right.
fn two_instances(stage: &mut Stage) -> ([Entity; 2], Handle<StandardMaterial>) {
    stage.camera();
    let material = stage.add_asset(props::matte(Color::WHITE));
    let mut scene = World::new();
    let mesh = (Mesh3d(stage.add_asset(props::wall(1.0))), MeshMaterial3d(material.clone()));
    scene.spawn((
        Transform::default(),
        Visibility::default(),
        children![mesh.clone(), (mesh, Transform::from_xyz(0.0, 1.2, 0.0))],
    ));
    let scene = stage.add_asset(WorldAsset::new(scene));
    (
        [-1.0, 1.0]
            .map(|x| stage.spawn((WorldAssetRoot(scene.clone()), Transform::from_xyz(x, 0.0, 0.0))).id()),
        material,
    )
}

fn first_mesh(stage: &Stage, root: Entity) -> Entity {
    let first_child = |entity| stage.get::<Children>(entity).unwrap()[0];
    first_child(first_child(root))
}

fn assert_shows(stage: &mut Stage, pixel: [u32; 2], wanted: Vec3) {
    let found = stage.shot().at(pixel);
    assert!(found.distance(wanted) < 0.02, "{found}, not {wanted}");
}

#[test]
fn one_instance_is_restyled_edited_and_restored() {
    let mut stage = Stage::new();
    let ([left, right], material) = two_instances(&mut stage);
    stage.put(left, Restyle(glowing(0.5)));
    assert_shows(&mut stage, LEFT, Vec3::splat(0.5));
    assert_shows(&mut stage, RIGHT, Vec3::ZERO);
    let mesh = first_mesh(&stage, left);
    assert_eq!(stage.get::<Restyled>(mesh).unwrap().original(), &material);

    stage.put(right, Restyle(glowing(0.5)));
    assert_shows(&mut stage, RIGHT, Vec3::splat(0.5));
    assert_eq!(stage.resource::<Assets<BlinnPhongMaterial>>().len(), 1, "four meshes share one material");

    stage.get_mut::<Restyle<BlinnPhong>>(left).unwrap().ambient = 0.5;
    assert_shows(&mut stage, LEFT, Vec3::splat(0.25));
    assert_shows(&mut stage, RIGHT, Vec3::splat(0.5));

    stage.resource_mut::<Assets<StandardMaterial>>().get_mut(&material).unwrap().base_color = props::RED;
    assert_shows(&mut stage, RIGHT, Vec3::X * 0.5);
    let blue = MeshMaterial3d::<StandardMaterial>(stage.add_asset(props::BLUE));
    stage.put(mesh, blue.clone());
    assert_shows(&mut stage, LEFT, Vec3::Z * 0.25);

    stage.entity_mut(left).remove::<Restyle<BlinnPhong>>();
    assert_shows(&mut stage, LEFT, Vec3::ZERO);
    assert_eq!(stage.get::<MeshMaterial3d<StandardMaterial>>(mesh), Some(&blue));
    assert!(!stage.entity(mesh).contains::<Restyled>());
}

#[test]
fn the_nearest_restyle_or_marker_decides_as_the_hierarchy_changes() {
    let mut stage = Stage::new();
    let ([left, right], material) = two_instances(&mut stage);
    let level = stage
        .spawn((Transform::default(), Visibility::default(), Restyle(glowing(1.0))))
        .add_children(&[left, right])
        .id();
    stage.put(left, Restyle(glowing(0.25)));
    stage.put(right, KeepMaterials);
    assert_shows(&mut stage, LEFT, Vec3::splat(0.25));
    assert_shows(&mut stage, RIGHT, Vec3::ZERO);

    stage.put(left, Restyle(Halftone { lighting: glowing(0.6).lighting, layers: vec![], ..default() }));
    assert_shows(&mut stage, LEFT, Vec3::splat(0.6));
    assert!(!stage.entity(left).contains::<Restyle<BlinnPhong>>());

    stage.entity_mut(left).remove::<Restyle<Halftone>>();
    stage.entity_mut(right).remove::<KeepMaterials>();
    assert_shows(&mut stage, LEFT, Vec3::ONE);
    assert_shows(&mut stage, RIGHT, Vec3::ONE);

    stage.entity_mut(right).remove::<ChildOf>();
    assert_shows(&mut stage, RIGHT, Vec3::ZERO);
    let mesh = Mesh3d(stage.add_asset(props::wall(0.5)));
    stage.spawn((mesh, MeshMaterial3d(material), ChildOf(level)));
    assert_eq!(stage.frame(0.0).at(CENTER), Vec3::ONE, "a new child is styled in its first frame");
}

#[test]
fn a_material_that_loads_late_is_restyled() {
    let mut stage = Stage::new();
    stage.camera();
    let material = stage.resource::<Assets<StandardMaterial>>().reserve_handle();
    let mesh = Mesh3d(stage.add_asset(props::wall(4.0)));
    stage.spawn((mesh, MeshMaterial3d(material.clone()), Restyle(glowing(1.0))));
    assert_shows(&mut stage, LEFT, Vec3::ZERO);
    stage.resource_mut::<Assets<StandardMaterial>>().insert(&material, props::GREEN.into()).unwrap();
    assert_shows(&mut stage, LEFT, Vec3::Y);
}

#[test]
fn a_mesh_never_blinks_out_while_shaders_compile_in_the_background() {
    let mut stage = Stage::with(Setup { background_compilation: true, ..default() });
    assert!(!stage.app.get_added_plugins::<RenderPlugin>()[0].synchronous_pipeline_compilation);
    stage.camera();
    stage.ambient(0.8);
    let mesh = stage.quad(props::matte(Color::WHITE));
    stage.put(mesh, Restyle(glowing(1.0)));
    stage.shot();
    let changes: [fn(&mut EntityWorldMut); 4] = [
        |mesh| _ = mesh.insert(Restyle(Halftone::comic())),
        |mesh| mesh.get_mut::<Restyle<Halftone>>().unwrap().anchor = DotAnchor::Surface,
        |mesh| _ = mesh.remove::<Restyle<Halftone>>(),
        |mesh| _ = mesh.insert(Restyle(BlinnPhong::gouraud())),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        change(&mut stage.entity_mut(mesh));
        (0..4).for_each(|frame| {
            assert!(stage.frame(0.0).around(CENTER, 8).brightness() > 0.3, "frame {frame} of change {index}")
        });
    }
    stage.get_mut::<Restyle<BlinnPhong>>(mesh).unwrap().shading = ShadingRate::Flat;
    (0..4).for_each(|_| assert!(stage.frame(0.0).at(CENTER).x > 0.3));
}

#[test]
fn a_tint_colours_one_goblin_and_gives_its_tag_back() {
    let mut stage = Stage::new();
    let (roots, _) = two_instances(&mut stage);
    roots.into_iter().for_each(|root| _ = stage.put(root, Restyle(glowing(0.5))));
    stage.shot();
    let mesh = first_mesh(&stage, roots[0]);
    stage.put(mesh, props::mesh_tag(7));

    stage.put(roots[0], Tint::new(props::RED));
    let picture = stage.frame(0.0);
    assert!(
        picture.at(LEFT).distance(Vec3::X * 0.5) < 0.01
            && picture.at(RIGHT).distance(Vec3::splat(0.5)) < 0.01
    );
    for alpha in [1.0, 0.5] {
        stage.get_mut::<Tint>(roots[0]).unwrap().flash = props::BLUE.with_alpha(alpha);
        assert!(stage.frame(0.0).at(LEFT).distance((Vec3::X * 0.5).lerp(Vec3::Z, alpha)) < 0.01);
    }
    stage.entity_mut(roots[0]).remove::<Tint>();
    assert!(stage.frame(0.0).at(LEFT).distance(Vec3::splat(0.5)) < 0.01);
    assert_eq!(stage.get::<MeshTag>(mesh), Some(&props::mesh_tag(7)));
}

#[test]
#[cfg(not(bevy_0_20))]
fn bevy_mod_outline_inks_a_restyled_skinned_mesh() {
    use bevy_mod_outline::{OutlinePlugin, OutlineVolume};
    let mut stage = Stage::with(Setup {
        plugins: |app| _ = app.add_plugins((ShaderworksPlugins, OutlinePlugin::EXTRUDE_VERTEX)),
        ..default()
    });
    stage.camera();
    stage.ambient(1.0);
    let ball = stage.mesh(props::ball(), props::matte(props::GREEN));
    let joint = stage.skin(ball);
    stage.put(joint, Transform::from_xyz(0.0, 0.6, 0.0));
    stage.put(ball, Restyle(Halftone::comic()));
    let bare = stage.shot();
    stage.put(ball, OutlineVolume { visible: true, width: 4.0, colour: props::BLUE });
    let inked = stage.shot();
    let (outline, body) = (inked.bounds(), bare.bounds());
    assert!(
        body.height() > 78.0
            && (outline.min - body.min + 4.0).length() < 1.5
            && (outline.max - body.max - 4.0).length() < 1.5
    );
    assert!(inked.around(CENTER, 16) == bare.around(CENTER, 16));
}
