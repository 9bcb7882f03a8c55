//! `WarmUp`.

use bevy::prelude::*;
use bevy_shaderworks::prelude::*;

use crate::{
    harness::{Setup, Stage},
    pitfalls::{IN_WORLD, effects, prepare},
};

#[derive(Resource, Default)]
struct Ready(usize);

#[test]
fn a_warmed_effect_is_never_seen_and_then_draws_in_its_first_frames() {
    let mut stage = Stage::with(Setup { background_compilation: true, ..default() });
    let show = prepare(&mut stage);
    stage.init_resource::<Ready>();
    stage.add_observer(|_: On<WarmedUp>, mut ready: ResMut<Ready>| ready.0 += 1);
    stage.shot();
    for (index, effect) in effects(IN_WORLD).enumerate() {
        let warming = (effect.spawn)(&mut stage, show);
        stage.put(warming, WarmUp::default());
        for _ in 0..20_000 {
            assert!(stage.frame(0.05).drawn().is_empty(), "{} shows while warming", effect.name);
            if stage.get_entity(warming).is_err() {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        assert_eq!(stage.resource::<Ready>().0, index + 1, "{}", effect.name);
        let compiled = stage.pipeline_count();
        assert!(
            effect.with(&mut stage, show, |stage, _| stage.frame(0.0).drawn().len()) > 100,
            "{} is late",
            effect.name
        );
        assert_eq!(stage.pipeline_count(), compiled, "{} needed another shader", effect.name);
    }
}
