//! Plays the game from its title, through Bevy's own input.

use bevy::{
    camera::{RenderTarget, ShadowLodOrigin},
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    picking::pointer::{Location, PointerAction, PointerButton, PointerId, PointerInput},
    prelude::*,
    render::render_resource::TextureFormat,
    window::PrimaryWindow,
};
use bevy_shaderworks::prelude::*;

use super::{
    Level,
    common::{
        headless::{self, Headless},
        version::{self, OnAdd},
    },
    game,
    hero::Hero,
    land::on_land,
    slimes::{Slime, Struck},
    title::{self, Title},
};

const SIZE: UVec2 = uvec2(192, 108);
const POINTER: PointerId = PointerId::Custom(bevy::asset::uuid::Uuid::nil());
const FRAME: f64 = 0.1;

#[derive(Resource, Default)]
struct Blows(Vec<Entity>);

struct Player {
    app: App,
    target: Handle<Image>,
}

impl Player {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins(headless::plugins(false).disable::<bevy::winit::WinitPlugin>());
        let target = app.world_mut().add_asset(headless::target_image(SIZE, TextureFormat::Rgba8UnormSrgb));
        let image = RenderTarget::from(target.clone());
        app.add_plugins((version::plugin, game, title::plugin))
            .init_resource::<Blows>()
            .add_observer(|struck: On<Struck>, mut blows: ResMut<Blows>| blows.0.push(struck.0))
            .add_observer(move |added: OnAdd<Camera>, mut commands: Commands| {
                commands.entity(added.entity).insert((image.clone(), IsDefaultUiCamera, ShadowLodOrigin));
            });
        app.insert_resource(bevy::light::DirectionalLightShadowMap { size: 256 });
        // Bevy's UI picking needs a primary window, even for images.
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        app.world_mut().spawn(POINTER);
        app.start();
        // Mesa 22 leaks megabytes at each draw call, so of the level only the hero and the slimes are ever drawn.
        let hide = |mut level: Single<&mut Visibility, With<Level>>| **level = Visibility::Hidden;
        app.add_systems(PostStartup, hide);
        Self { app, target }
    }

    fn switch_camera(&mut self, is_on: bool) {
        let world = self.app.world_mut();
        world.query::<&mut Camera>().single_mut(world).unwrap().is_active = is_on;
    }

    fn count<C: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&C>().iter(self.app.world()).count()
    }

    /// Draws nothing meanwhile, which saves time and memory.
    fn wait(&mut self, seconds: f64) {
        self.switch_camera(false);
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.app.step(FRAME).unwrap());
        self.switch_camera(true);
        self.app.step(0.0).unwrap();
    }

    fn hero(&mut self) -> Vec2 {
        let world = self.app.world_mut();
        world.query_filtered::<&Transform, With<Hero>>().single(world).unwrap().translation.xz()
    }

    fn click(&mut self, point: Vec3) {
        let world = self.app.world_mut();
        let (camera, place) = world.query::<(&Camera, &GlobalTransform)>().single(world).unwrap();
        let position = camera.world_to_viewport(place, point).unwrap();
        let location =
            Location { target: RenderTarget::from(self.target.clone()).normalize(None).unwrap(), position };
        let button = PointerButton::Primary;
        for action in [
            PointerAction::Move { delta: Vec2::ONE },
            PointerAction::Press(button),
            PointerAction::Release(button),
        ] {
            self.app.world_mut().write_message(PointerInput::new(POINTER, location.clone(), action));
            self.app.step(0.0).unwrap();
        }
    }

    fn press_space(&mut self) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let (key_code, logical_key, window) = (KeyCode::Space, Key::Space, Entity::PLACEHOLDER);
            self.app.world_mut().write_message(KeyboardInput {
                key_code,
                logical_key,
                state,
                text: None,
                repeat: false,
                window,
            });
            self.app.step(0.0).unwrap();
        }
    }

    /// Without its top rows, which have the hint.
    fn look(&mut self) -> Vec<u8> {
        let world = self.app.world_mut();
        let mut actors = world.query_filtered::<&mut Visibility, Or<(With<Hero>, With<Slime>)>>();
        actors.iter_mut(world).for_each(|mut shown| *shown = Visibility::Visible);
        self.app.settle(|_| true).unwrap();
        self.app.read(&self.target).split_off(4 * 10 * SIZE.x as usize)
    }
}

fn colored_pixels(picture: &[u8]) -> usize {
    picture
        .chunks(4)
        .filter(|pixel| pixel[0].abs_diff(pixel[1]).max(pixel[1].abs_diff(pixel[2])) > 12)
        .count()
}

#[test]
fn a_player_starts_walks_fights_and_changes_the_look() {
    let mut player = Player::new();
    player.app.settle(|world| world.query::<&WarmUp>().iter(world).count() == 0).unwrap();
    let start = player.hero();
    player.wait(1.5);
    assert!(player.count::<Title>() == 1 && player.app.world().resource::<Blows>().0.is_empty());
    player.click(Vec3::Y * 3.0);
    assert_eq!(player.count::<Title>(), 0);
    player.wait(0.2);
    assert_eq!(player.hero(), start, "the title's click is no order to walk");

    let goal = vec2(-3.0, 1.0);
    let pulses = player.count::<RingPulse>();
    player.click(on_land(goal.x, goal.y).with_y(0.0));
    assert_eq!(player.count::<RingPulse>(), pulses + 1);
    player.wait(1.2);
    assert!(player.hero().distance(goal) < 0.1 && player.count::<Beam>() == 1, "{}", player.hero());

    player.wait(4.0);
    let first = player.app.world().resource::<Blows>().0[0];
    assert!(player.app.world().get_entity(first).is_err(), "the first to be struck has burnt away");
    assert!(player.app.world().resource::<Blows>().0.len() >= 4 && player.count::<Slime>() > 0);

    let comic = player.look();
    player.press_space();
    let manga = player.look();
    assert!(colored_pixels(&comic) > 10_000);
    assert_eq!(colored_pixels(&manga), 0, "with the sky, lightning and markers in view");

    // The looks between are not drawn, which would only compile their shaders.
    player.switch_camera(false);
    (0..PrintPage::presets().len()).for_each(|_| player.press_space());
    assert_eq!(
        player.count::<PrintPage>()
            + player.count::<Restyle<Halftone>>()
            + player.count::<Restyle<BlinnPhong>>(),
        0
    );
    player.press_space();
    player.switch_camera(true);
    let again = player.look();
    assert!(
        again.iter().zip(&comic).filter(|(now, then)| now.abs_diff(**then) > 8).count() < comic.len() / 100
    );
}
