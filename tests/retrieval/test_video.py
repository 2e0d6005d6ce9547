from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from retrieval import open_query_image
from retrieval.data.video import frame_at, frames_of


def film(file, codec, first=0, rotation=0, stretch=1):
    """Four seconds. The left half gets brighter with each frame."""
    with av.open(file, "w") as video:
        stream = video.add_stream(codec, rate=25, width=64, height=32, bit_rate=500_000)
        video.metadata["title"], stream.codec_context.sample_aspect_ratio = "Camera", Fraction(stretch)
        if rotation:
            stream.set_display_rotation(rotation)
        for number in range(100):
            image = Image.new("RGB", (64, 32))
            image.paste((2 * number + 30,) * 3, (0, 0, 32, 32))
            frame = av.VideoFrame.from_image(image)
            frame.pts, frame.time_base = first + number, Fraction(1, 25)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return file


@pytest.mark.parametrize(
    ("name", "codec", "first"), [("a.mpg", "mpeg2video", 0), ("a.ts", "mpeg2video", 92_500), ("a.mp4", "mpeg4", 0)]
)
def test_a_hit_has_its_own_frame_and_time(tmp_path, name, codec, first):
    frames = list(frames_of(file := film(tmp_path / name, codec, first), 1))[:4]
    assert [seconds for _, seconds in frames] == pytest.approx([0, 1, 2, 3])
    for image, seconds in frames:
        assert image.getpixel((8, 8))[0] == pytest.approx(50 * seconds + 30, abs=4)
        assert frame_at(file, seconds).tobytes() == image.tobytes()


def test_a_rotation_tag_is_followed(tmp_path):
    file = film(tmp_path / "phone.mp4", "mpeg4", rotation=-90)  # clockwise, so the left half becomes the top
    for image in (list(frames_of(file, 1))[2][0], frame_at(file, 2)):
        assert image.size == (32, 64)
        assert image.getpixel((8, 8))[0] > 100 > image.getpixel((8, 56))[0]


def test_sixteen_bits_are_scaled(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)).save(tmp_path / "deep.png")
    assert open_query_image(tmp_path / "deep.png").getpixel((0, 0)) == (100, 100, 100)


def test_a_clock_that_starts_again_is_reported(tmp_path):
    (joined := tmp_path / "b.ts").write_bytes(2 * film(tmp_path / "a.ts", "mpeg2video").read_bytes())
    with pytest.raises(OSError, match="runs backwards"):
        list(frames_of(joined, 1))


def test_narrow_pixels_are_widened_and_a_tag_may_be_in_any_encoding(tmp_path):
    file = film(tmp_path / "recorder.avi", "mpeg4", stretch=2)
    file.write_bytes(file.read_bytes().replace(b"Camera", b"Cam\xe9ra"))
    assert {image.size for image, _ in frames_of(file, 1)} == {(128, 32)}
