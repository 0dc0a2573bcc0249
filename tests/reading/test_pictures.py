import numpy as np
import pytest
from PIL import Image

import hopfield_sim as hs

INK = np.random.default_rng(0).random((5, 4)) < 0.5
LARGE = INK.repeat(8, 0).repeat(8, 1)


def ink_of(path, **options):
    patterns = hs.read_patterns(path, **options)
    return (patterns.values.reshape(patterns.shape) > 0).tolist()


@pytest.mark.parametrize("name", ["p.png", "p.gif"])
@pytest.mark.parametrize(
    ("ground", "options"), [((250, 240, 200), {}), ((0, 0, 0), {"transparency": 0})]
)
def test_a_palette_picture_is_read_by_its_colours(tmp_path, name, ground, options):
    picture = Image.fromarray(INK.astype(np.uint8))
    picture.putpalette([*ground, 20, 20, 120])
    picture.save(tmp_path / name, **options)
    assert ink_of(tmp_path / name) == INK.tolist()


def test_a_lossy_jpeg_is_read_resized_and_inverted(tmp_path):
    colours = np.where(LARGE[..., None], (90, 20, 20), (200, 220, 240)).astype(np.uint8)
    Image.fromarray(colours).save(path := tmp_path / "p.jpg", quality=60)
    assert ink_of(path) == LARGE.tolist()
    assert ink_of(path, resize=(5, 4)) == INK.tolist()
    assert ink_of(path, invert=True) == (~LARGE).tolist()


@pytest.mark.parametrize(("threshold", "on"), [(0.2, 1), (0.9, 3), (100, 2)])
def test_a_threshold_is_a_share_or_out_of_255(tmp_path, threshold, on):
    Image.fromarray(np.array([[0, 80, 160, 255]], np.uint8)).save(path := tmp_path / "p.png")
    assert ink_of(path, threshold=threshold) == [[True] * on + [False] * (4 - on)]


def test_pictures_of_different_sizes_need_resize(tmp_path):
    Image.fromarray(~INK).save(tmp_path / "a.png")
    Image.fromarray(~LARGE).save(tmp_path / "b.png")
    with pytest.raises(hs.InputError, match=r"b\.png is 40 × 32.*resize"):
        hs.read_patterns(tmp_path)
    assert ((hs.read_patterns(tmp_path, resize=(5, 4)).values > 0) == INK.ravel()).all()


def test_the_colour_of_a_thin_line_is_found(tmp_path):
    pixels = np.zeros((256, 256, 4), np.uint8)
    pixels[4] = 255
    Image.fromarray(pixels).save(path := tmp_path / "p.png")
    assert hs.FileOptions(path=path).original().look.ink == (255, 255, 255, 255)
