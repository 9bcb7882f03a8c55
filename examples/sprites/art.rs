//! The pixel art, drawn in letters.

use bevy::{
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

const SIDE: u32 = 16;

#[derive(Clone, Copy)]
pub enum Figure {
    Wizard,
    Slime,
    Ghost,
    Chest,
    Coin,
    Bolt,
}

/// One figure under the other. The slime is grey, for a `Tint` to colour.
const SHEET: &str = "
......kk........ .....kPpk....... ....kPPppk...c.. ....kPpppk..cwc. ...kPPppppk..c.. .kkyyyyyyyykkb.. kPPPpppppppppb.. .kkksssksskkkb..
...ksssksskk.b.. ...kwwsssswk.b.. ..kpwwwwwwwkss.. ..kPpwwwwwpppb.. .kPPppwwwppkkb.. .kPPpppwpppk.b.. .kPPpppppppk.b.. ..kkkkkkkkk..b..
................ ................ ................ ......kkkk...... ....kkggggkk.... ...kgwwggggGk... ..kgwwggggggGk.. ..kgwgggggggGk..
.kgggggggggggGk. .kggkgggkgggGGk. kgggkgggkgggGGGk kgggggggggggGGGk kGgggkkkgggGGGGk kGGggggggGGGGGGk .kGGGGGGGGGGGGk. ..kkkkkkkkkkkk..
.....hhhhhh..... ...hhhhhhhhhh... ..hhhhhhhhhhHH.. ..hhhhhhhhhhhH.. .hhkkhhhkkhhhHH. .hhkkhhhkkhhhHH. .hhkkhhhkkhhhHH. .hhhhhhhhhhhhHH.
hhhhhkkkhhhhHHHH hhhhhkkkhhhhHHHH .hhhhhhhhhhhHHH. .hhhhhhhhhhHHHH. .hhhhhhhhhHHHHH. .hhhhhhhhHHHHHH. .hh.hhhH.HHH.HH. .h...hH...H...H.
................ ................ ................ ..kkkkkkkkkkkk.. .kyBBBBBBBBBByk. kyyBbBBbBBbBByyk kyybbbbbbbbbbyyk kyybbbbyybbbbyyk
kYYYYYYywYYYYYYk kkkkkkkyykkkkkkk kyyBBBBykBBBByyk kyybBbbyybbBbyyk kyybbbbbbbbbbyyk kyybbbbbbbbbbyyk kYYYYYYYYYYYYYYk .kkkkkkkkkkkkkk.
................ .....kkkkkk..... ...kkyyyyyykk... ..kyywwyyyyyYk.. ..kywyyYYyyyYk.. .kyywyYyyYyyyYk. .kyyyyYyywyyyYk. .kyyyyYyywyyyYk.
.kyyyyYyywyyyYk. .kyyyyYyywyyyYk. .kyyyyYyywyyYYk. ..kyyyywwyyyYk.. ..kYyyyyyyYYYk.. ...kkYYYYYYkk... .....kkkkkk..... ................
................ ................ ................ ................ ................ ................ .......cc....... ......cwwc......
......cwwc...... .......cc....... ................ ................ ................ ................ ................ ................";

fn color_of(letter: u8) -> u32 {
    match letter {
        b'k' => 0x1a1228ff,
        b'p' => 0x5a44c8ff,
        b'P' => 0x8a70f0ff,
        b's' => 0xf8c098ff,
        b'w' => 0xffffffff,
        b'y' => 0xffd048ff,
        b'Y' => 0xd08828ff,
        b'b' => 0x7a4428ff,
        b'B' => 0xa86438ff,
        b'c' => 0x50e0ffff,
        b'g' => 0xe0e0e0ff,
        b'G' => 0xa0a0b0ff,
        b'h' => 0xe8f4ffd0,
        b'H' => 0xa0b8f0d0,
        _ => 0,
    }
}

fn paint(width: u32, height: u32, color: impl Fn(u32, u32) -> u32) -> Image {
    let texels =
        (0..width * height).flat_map(|index| color(index % width, index / width).to_be_bytes()).collect();
    let size = Extent3d { width, height, ..default() };
    let image = Image::new(size, TextureDimension::D2, texels, TextureFormat::Rgba8UnormSrgb, default());
    Image { sampler: ImageSampler::nearest(), ..image }
}

#[derive(Resource)]
pub struct Art {
    sheet: Handle<Image>,
    layout: Handle<TextureAtlasLayout>,
    pub bricks: Handle<Image>,
    pub flagstones: Handle<Image>,
    /// A mask for a `Fade`.
    pub spiral: Handle<Image>,
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let rows: Vec<_> = SHEET.split_whitespace().map(str::as_bytes).collect();
        // Beside each figure is its second frame, whose upper half has sunk by a texel.
        let sheet = paint(2 * SIDE, rows.len() as u32, |x, y| match (x / SIDE, y % SIDE) {
            (1, 0) => 0,
            (1, 1..12) => color_of(rows[y as usize - 1][(x % SIDE) as usize]),
            _ => color_of(rows[y as usize][(x % SIDE) as usize]),
        });
        let masonry = |size: UVec2, [mortar, light, stone, dark]: [u32; 4]| {
            paint(4 * size.x, 4 * size.y, move |x, y| {
                let x = (x + y / size.y * size.x / 2) % (4 * size.x);
                match (x % size.x, y % size.y) {
                    (0, _) | (_, 0) => mortar,
                    (_, 1) => light,
                    _ if (x / size.x * 3 + y / size.y * 2) % 5 < 2 => dark,
                    _ => stone,
                }
            })
        };
        let spiral = paint(64, 64, |x, y| {
            let point = vec2(x as f32, y as f32) / 32.0 - 1.0;
            let level = (point.to_angle() / std::f32::consts::TAU + 0.5 + point.length()).fract();
            u32::from_be_bytes([(255.0 * level) as u8; 4])
        });
        Self {
            sheet: world.add_asset(sheet),
            layout: world.add_asset(TextureAtlasLayout::from_grid(
                UVec2::splat(SIDE),
                2,
                rows.len() as u32 / SIDE,
                None,
                None,
            )),
            bricks: world
                .add_asset(masonry(UVec2::new(12, 6), [0x14102cff, 0x342c5cff, 0x282248ff, 0x211c3eff])),
            flagstones: world
                .add_asset(masonry(UVec2::new(20, 9), [0x2a2844ff, 0x4c4c70ff, 0x424264ff, 0x3c3b5cff])),
            spiral: world.add_asset(spiral),
        }
    }
}

impl Art {
    fn atlas(&self, figure: Figure) -> TextureAtlas {
        TextureAtlas { layout: self.layout.clone(), index: 2 * figure as usize }
    }

    pub fn sprite(&self, figure: Figure) -> Sprite {
        Sprite::from_atlas_image(self.sheet.clone(), self.atlas(figure))
    }

    pub fn icon(&self, figure: Figure) -> ImageNode {
        ImageNode::from_atlas_image(self.sheet.clone(), self.atlas(figure))
    }
}
